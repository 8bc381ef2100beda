//! Nogoods: sets of literals that cannot all hold.
//!
//! A nogood says nothing while two of its literals do not hold, so only its first two are watched,
//! and it is looked at only when one of those comes true. Backtracking needs no work here.

use std::cmp::Reverse;
use std::ops::Range;

use super::literal::{Literal, Term};
use super::trail::{Conflict, Reason, Trail};

/// Keeps deduction quick.
const MAX_LEARNED_NOGOODS: usize = 10_000;
/// Keeps memory bounded when nogoods are long.
const MAX_LEARNED_LITERALS: usize = 2_000_000;

#[derive(Debug)]
struct Nogood {
    start: u32,
    length: u32,
    /// The clock when it last took part in a conflict.
    last_used: u64,
}

#[derive(Debug, Clone, Copy)]
struct Watch {
    /// The bound of the watched literal.
    bound: i32,
    nogood: u32,
    /// While this holds the nogood is harmless, which saves fetching it.
    escape: Literal,
}

#[derive(Debug, Default)]
pub struct Nogoods {
    nogoods: Vec<Nogood>,
    literals: Vec<Literal>,
    /// For each term.
    watches: Vec<Vec<Watch>>,
    /// How many at the front are rules of the puzzle, never to be forgotten.
    permanent: usize,
    /// How many nogoods have ever been added.
    clock: u64,
}

impl Nogoods {
    pub fn add_variable(&mut self) {
        self.watches.extend([Vec::new(), Vec::new()]);
    }

    /// Stores two or more literals, each about a different term, and watches the first two.
    pub fn add(&mut self, literals: &[Literal]) -> Reason {
        self.clock += 1;
        Reason::Nogood(self.store(literals, self.clock))
    }

    pub fn make_all_permanent(&mut self) {
        self.permanent = self.nogoods.len();
    }

    /// The literals that made `nogood` refute its first one.
    pub fn premises(&self, nogood: u32) -> &[Literal] {
        &self.literals[self.nogoods[nogood as usize].span()][1..]
    }

    pub fn note_use(&mut self, nogood: u32) {
        self.nogoods[nogood as usize].last_used = self.clock;
    }

    /// Refutes the last open literal of each nogood that the rise of `risen` leaves with only one.
    pub fn propagate(&mut self, trail: &mut Trail, risen: Term) -> Result<(), Conflict> {
        let least = trail.least(risen);
        let mut index = 0;
        while let Some(watch) = self.watches[risen.index()].get_mut(index) {
            index += 1;
            if watch.bound > least || trail.holds(watch.escape) {
                continue;
            }
            let nogood = watch.nogood;
            let literals = &mut self.literals[self.nogoods[nogood as usize].span()];
            if literals[0].term == risen {
                literals.swap(0, 1);
            }
            let other = literals[0];
            watch.escape = !other;
            if trail.holds(!other) {
                continue;
            }
            if let Some(open) = literals[2..].iter().position(|&literal| !trail.holds(literal)) {
                literals.swap(1, 2 + open);
                let replacement = literals[1];
                index -= 1;
                self.watches[risen.index()].swap_remove(index);
                self.watch(nogood, replacement, other);
            } else {
                let level = literals[1..].iter().map(|&literal| trail.level_of(literal)).max();
                trail.set(!other, Reason::Nogood(nogood), level.unwrap_or(0))?;
            }
        }
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.nogoods.get(self.permanent).is_some_and(|first_learned| {
            self.nogoods.len() - self.permanent > MAX_LEARNED_NOGOODS
                || self.literals.len() - first_learned.start as usize > MAX_LEARNED_LITERALS
        })
    }

    /// Forgets the half of the learned nogoods that has gone unused for longer. This renumbers the
    /// rest, so no guess may be in force.
    pub fn forget_half(&mut self) {
        let mut learned = self.nogoods.split_off(self.permanent);
        for watched in learned.iter().flat_map(|nogood| &self.literals[nogood.span()][..2]) {
            self.watches[watched.term.index()].retain(|watch| (watch.nogood as usize) < self.permanent);
        }
        learned.sort_by_key(|nogood| Reverse(nogood.last_used));
        learned.truncate(learned.len() / 2);

        let permanent_literals = self.nogoods.last().map_or(0, |nogood| nogood.span().end);
        let learned_literals = self.literals.split_off(permanent_literals);
        for nogood in learned {
            let start = nogood.start as usize - permanent_literals;
            self.store(&learned_literals[start..][..nogood.length as usize], nogood.last_used);
        }
    }

    fn store(&mut self, literals: &[Literal], last_used: u64) -> u32 {
        let nogood = self.nogoods.len() as u32;
        let (start, length) = (self.literals.len() as u32, literals.len() as u32);
        self.nogoods.push(Nogood { start, length, last_used });
        self.literals.extend_from_slice(literals);
        self.watch(nogood, literals[0], literals[1]);
        self.watch(nogood, literals[1], literals[0]);
        nogood
    }

    fn watch(&mut self, nogood: u32, watched: Literal, other: Literal) {
        self.watches[watched.term.index()].push(Watch { bound: watched.bound, nogood, escape: !other });
    }
}

impl Nogood {
    fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}
