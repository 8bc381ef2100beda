//! The bounds of every variable, and the record of how each came about.
//!
//! Taking back a guess removes only what was deduced from it, however many guesses have been made
//! since (dynamic backtracking). So a conflict costs the same on a large board as on a small one.

use std::collections::VecDeque;

use super::dependents::{Dependents, NOWHERE, Place};
use super::literal::{Literal, Term, Variable};

/// One more than the place of the latest guess that something rests on. What holds at level 0 rests
/// on none, and so holds in every solution.
pub type Level = u32;

/// The record is not compacted while it has fewer links than this. Tiny in the unit tests, so that
/// small boards are compacted too.
const FEWEST_LINKS_TO_COMPACT: usize = if cfg!(test) { 16 } else { 1 << 15 };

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
    /// The next weaker bound on the same term.
    before: Bound,
    is_retracted: bool,
}

#[derive(Debug, Clone, Copy)]
struct Bound {
    value: i32,
    /// The place of the event that set it, or `NOWHERE`.
    event: Place,
}

#[derive(Debug, Default)]
pub struct Trail {
    /// The lower bound of each term.
    bounds: Vec<Bound>,
    /// A fact that is found while no guess is in force needs no event.
    events: Vec<Event>,
    dependents: Dependents,
    /// How many guesses are in force.
    guesses: usize,
    /// How many links were left after the last compaction.
    compacted_links: usize,
    /// Terms whose bounds have risen since their consequences were last drawn.
    pending: VecDeque<Term>,
    is_pending: Vec<bool>,
}

impl Trail {
    pub fn add_variable(&mut self, least: i32, most: i32) {
        let term = Term::of(self.variables());
        self.bounds.extend([least, -most].map(|value| Bound { value, event: NOWHERE }));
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

    pub fn has_guesses(&self) -> bool {
        self.guesses > 0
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
        if self.dependents.links() > FEWEST_LINKS_TO_COMPACT.max(2 * self.compacted_links) {
            self.compact();
        }
        self.guesses += 1;
        self.record(literal, Reason::Assumed, self.events.len() as Level + 1);
    }

    /// Makes `literal` hold, since `first` and `second` do.
    #[inline]
    pub fn infer(&mut self, literal: Literal, [first, second]: [Literal; 2]) -> Result<(), Conflict> {
        if self.holds(literal) {
            return Ok(());
        }
        let premises = if first == second { &[first][..] } else { &[first, second] };
        self.set(literal, Reason::Pair(first, second), premises)
    }

    /// Makes `literal` hold for as long as `premises` do.
    pub fn set(&mut self, literal: Literal, reason: Reason, premises: &[Literal]) -> Result<(), Conflict> {
        if self.holds(!literal) {
            return Err(Conflict { literal, reason });
        }
        if self.holds(literal) {
            return Ok(());
        }
        let mut level = 0;
        for &premise in premises {
            if let Some(cause) = self.cause(premise)
                && self.events[cause].level > 0
            {
                level = level.max(self.events[cause].level);
                self.dependents.link(cause as Place, self.events.len() as Place);
            }
        }
        self.record(literal, reason, level);
        Ok(())
    }

    pub fn mark_pending(&mut self, term: Term) {
        if !std::mem::replace(&mut self.is_pending[term.index()], true) {
            self.pending.push_back(term);
        }
    }

    pub fn next_pending(&mut self) -> Option<Term> {
        let term = self.pending.pop_front()?;
        self.is_pending[term.index()] = false;
        Some(term)
    }

    /// The levels of the guesses in force, earliest first.
    pub fn levels(&self) -> Vec<Level> {
        let is_guess = |&(event, level): &(&Event, Level)| event.level == level && !event.is_retracted;
        self.events.iter().zip(1..).filter(is_guess).map(|(_, level)| level).collect()
    }

    /// Takes back the guess of `level`, if it is in force, and all that was deduced from it.
    /// `on_release` hears of each event that goes, with its variable's value if it had just one.
    pub fn retract(&mut self, level: Level, mut on_release: impl FnMut(&Event, Option<i32>)) {
        let guess = level - 1;
        if self.events[guess as usize].is_retracted {
            return;
        }
        self.guesses -= 1;
        let mut doomed = vec![guess];
        while let Some(place) = doomed.pop() {
            if std::mem::replace(&mut self.events[place as usize].is_retracted, true) {
                continue;
            }
            let event = &self.events[place as usize];
            on_release(event, self.value(event.literal.term.variable()));
            self.unlink(place);
            doomed.extend(self.dependents.of(place));
        }
    }

    /// Removes an event from among the bounds on its term. A stronger one may stay.
    fn unlink(&mut self, place: Place) {
        let Event { literal, before, .. } = self.events[place as usize];
        let strongest = &mut self.bounds[literal.term.index()];
        if strongest.event == place {
            *strongest = before;
            return;
        }
        let mut stronger = strongest.event as usize;
        while self.events[stronger].before.event != place {
            stronger = self.events[stronger].before.event as usize;
        }
        self.events[stronger].before = before;
    }

    /// Frees the places of the events that were taken back. The rest keep their order.
    fn compact(&mut self) {
        let mut new_places = vec![NOWHERE; self.events.len()];
        let mut kept = 0;
        for place in 0..self.events.len() {
            let mut event = self.events[place];
            if event.is_retracted {
                continue;
            }
            new_places[place] = kept as Place;
            if event.level > 0 {
                event.level = new_places[event.level as usize - 1] + 1;
            }
            if event.before.event != NOWHERE {
                event.before.event = new_places[event.before.event as usize];
            }
            // The last event on a term is its strongest.
            self.bounds[event.literal.term.index()].event = kept as Place;
            self.events[kept] = event;
            kept += 1;
        }
        self.events.truncate(kept);
        self.dependents.renumber(&new_places, kept);
        self.compacted_links = self.dependents.links();
    }

    fn record(&mut self, literal: Literal, reason: Reason, level: Level) {
        let has_guesses = self.has_guesses();
        let bound = &mut self.bounds[literal.term.index()];
        if has_guesses {
            let before = *bound;
            bound.event = self.events.len() as Place;
            self.events.push(Event { literal, reason, level, before, is_retracted: false });
            self.dependents.add_event();
        }
        bound.value = literal.bound;
        self.mark_pending(literal.term);
    }
}
