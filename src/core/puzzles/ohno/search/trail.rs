//! The bounds of every variable, and the record of how each came about.
//!
//! A deduction belongs to the level of the latest guess that it rests on, which may be far below
//! the level at which it was noticed. Taking guesses back therefore keeps whatever did not rest on
//! them, and on a large board that is nearly everything.

use std::collections::VecDeque;

use super::literal::{Literal, Term, Variable};

/// A count of guesses. What holds at level 0 holds in every solution.
pub type Level = u32;

/// Why a literal holds.
#[derive(Debug, Clone, Copy)]
pub enum Reason {
    /// A guess, or at level 0 a fact.
    Assumed,
    /// It follows from these two, which may be one and the same.
    Pair(Literal, Literal),
    /// Every other literal of the nogood at this place holds.
    Nogood(u32),
}

/// `literal` follows for `reason`, yet its opposite holds.
#[derive(Debug, Clone, Copy)]
pub struct Conflict {
    pub literal: Literal,
    pub reason: Reason,
}

/// One rise of a term's lower bound.
#[derive(Debug, Clone, Copy)]
pub struct Event {
    pub literal: Literal,
    pub reason: Reason,
    pub level: Level,
    before: Bound,
}

#[derive(Debug, Clone, Copy)]
struct Bound {
    value: i32,
    /// The place of the event that set it, or `NO_EVENT`.
    event: u32,
}

const NO_EVENT: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Trail {
    /// The lower bound of each term.
    bounds: Vec<Bound>,
    /// Empty until the first guess: facts need no explanation, and are never taken back.
    events: Vec<Event>,
    /// The place in `events` of each guess.
    guesses: Vec<usize>,
    /// Terms whose bounds have risen since their consequences were last drawn.
    pending: VecDeque<Term>,
    is_pending: Vec<bool>,
}

impl Trail {
    pub fn add_variable(&mut self, least: i32, most: i32) {
        let term = Term::of(self.variables());
        self.bounds.extend([least, -most].map(|value| Bound { value, event: NO_EVENT }));
        self.is_pending.extend([false; 2]);
        self.mark_pending(term);
        self.mark_pending(-term);
    }

    pub fn variables(&self) -> usize {
        self.bounds.len() / 2
    }

    pub fn least(&self, term: Term) -> i32 {
        self.bounds[term.index()].value
    }

    pub fn most(&self, term: Term) -> i32 {
        -self.least(-term)
    }

    /// The strongest literal about `term` that holds.
    pub fn known(&self, term: Term) -> Literal {
        term.at_least(self.least(term))
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.least(literal.term) >= literal.bound
    }

    /// The value of `variable`, if only one is left.
    pub fn value(&self, variable: Variable) -> Option<i32> {
        let term = Term::of(variable);
        (self.least(term) == self.most(term)).then(|| self.least(term))
    }

    pub fn level(&self) -> Level {
        self.guesses.len() as Level
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The place of the event that first made `literal` hold, unless it held before the first
    /// guess.
    pub fn cause(&self, literal: Literal) -> Option<usize> {
        debug_assert!(self.holds(literal));
        let mut place = self.bounds[literal.term.index()].event as usize;
        loop {
            let before = self.events.get(place)?.before;
            if before.value < literal.bound {
                return Some(place);
            }
            place = before.event as usize;
        }
    }

    pub fn level_of(&self, literal: Literal) -> Level {
        self.cause(literal).map_or(0, |place| self.events[place].level)
    }

    /// Opens a new level with `literal`, which is still undecided.
    pub fn guess(&mut self, literal: Literal) {
        debug_assert!(!self.holds(literal) && !self.holds(!literal));
        self.guesses.push(self.events.len());
        self.record(literal, Reason::Assumed, self.level());
    }

    /// Makes `literal` hold, since `first` and `second` do.
    #[inline]
    pub fn infer(&mut self, literal: Literal, [first, second]: [Literal; 2]) -> Result<(), Conflict> {
        if self.holds(literal) {
            return Ok(());
        }
        let level = self.level_of(first).max(self.level_of(second));
        self.set(literal, Reason::Pair(first, second), level)
    }

    /// Makes `literal` hold from `level` up.
    pub fn set(&mut self, literal: Literal, reason: Reason, level: Level) -> Result<(), Conflict> {
        if self.holds(!literal) {
            return Err(Conflict { literal, reason });
        }
        if !self.holds(literal) {
            self.record(literal, reason, level);
        }
        Ok(())
    }

    pub fn next_pending(&mut self) -> Option<Term> {
        let term = self.pending.pop_front()?;
        self.is_pending[term.index()] = false;
        Some(term)
    }

    /// Takes back all that lies above `level`. `on_release` hears of each variable that loses a
    /// bound, with its value if it had just one.
    ///
    /// Later events of lower levels stay, and are pending again: a consequence of theirs may have
    /// gone unrecorded because it already held, for a reason that is now gone.
    pub fn backtrack(&mut self, level: Level, mut on_release: impl FnMut(Variable, Option<i32>)) {
        let Some(&start) = self.guesses.get(level as usize) else { return };
        while self.next_pending().is_some() {}
        self.guesses.truncate(level as usize);
        let mut kept = Vec::new();
        for place in (start..self.events.len()).rev() {
            let event = self.events[place];
            let term = event.literal.term;
            on_release(term.variable(), self.value(term.variable()));
            self.bounds[term.index()] = event.before;
            if event.level <= level {
                kept.push(event);
            }
        }
        self.events.truncate(start);
        for event in kept.into_iter().rev() {
            self.record(event.literal, event.reason, event.level);
        }
    }

    fn record(&mut self, literal: Literal, reason: Reason, level: Level) {
        let bound = &mut self.bounds[literal.term.index()];
        if !self.guesses.is_empty() {
            let before = *bound;
            bound.event = self.events.len() as u32;
            self.events.push(Event { literal, reason, level, before });
        }
        bound.value = literal.bound;
        self.mark_pending(literal.term);
    }

    fn mark_pending(&mut self, term: Term) {
        if !std::mem::replace(&mut self.is_pending[term.index()], true) {
            self.pending.push_back(term);
        }
    }
}
