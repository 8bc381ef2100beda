//! Nogoods: sets of literals that cannot all hold.
//!
//! A nogood says nothing while two of its literals do not hold, so only its first two are watched,
//! and it is looked at only when one of those comes true. Backtracking needs no work here.

use std::ops::Range;

use super::literal::{Literal, Term};
use super::trail::{Conflict, Reason, Trail};

/// Some nogoods are forgotten whenever so many have been learned, which keeps deduction quick.
const NOGOODS_PER_ROUND: u64 = if cfg!(test) { 50 } else { 5_000 };
/// Likewise for their literals, which keeps memory bounded when nogoods are long.
const LITERALS_PER_ROUND: usize = 1_000_000;

#[derive(Debug)]
struct Nogood {
    start: u32,
    /// 0 once it is forgotten.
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
    /// The numbers of forgotten nogoods, to be used again.
    free: Vec<u32>,
    /// How many literals were left when nogoods were last forgotten, and the clock then.
    kept_literals: usize,
    forgotten_at: u64,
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
        let (start, length) = (self.literals.len() as u32, literals.len() as u32);
        let stored = Nogood { start, length, last_used: self.clock };
        self.literals.extend_from_slice(literals);
        let nogood = self.free.pop().unwrap_or(self.nogoods.len() as u32);
        match self.nogoods.get_mut(nogood as usize) {
            Some(forgotten) => *forgotten = stored,
            None => self.nogoods.push(stored),
        }
        self.watch(nogood, literals[0], literals[1]);
        self.watch(nogood, literals[1], literals[0]);
        Reason::Nogood(nogood)
    }

    pub fn make_all_permanent(&mut self) {
        self.permanent = self.nogoods.len();
        (self.kept_literals, self.forgotten_at) = (self.literals.len(), self.clock);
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
            // An escape can be taken back unnoticed. That may cost a learned nogood its effect, but a rule must hold.
            if watch.bound > least || (trail.holds(watch.escape) && watch.nogood as usize >= self.permanent) {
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
                trail.set(!other, Reason::Nogood(nogood), &literals[1..])?;
            }
        }
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.clock - self.forgotten_at > NOGOODS_PER_ROUND
            || self.literals.len() - self.kept_literals > LITERALS_PER_ROUND
    }

    /// Forgets the half of the idle nogoods that has gone unused for longer. A nogood is idle if it is
    /// learned, and is not the reason for anything on the trail.
    pub fn forget_half(&mut self, trail: &Trail) {
        let is_idle = |nogood: &Nogood| nogood.length > 0 && !trail.holds(!self.literals[nogood.start as usize]);
        let mut idle: Vec<usize> =
            (self.permanent..self.nogoods.len()).filter(|&at| is_idle(&self.nogoods[at])).collect();
        idle.sort_by_key(|&at| self.nogoods[at].last_used);
        let mut watched_terms = Vec::new();
        for &at in &idle[..idle.len() / 2] {
            watched_terms.extend(self.literals[self.nogoods[at].span()][..2].iter().map(|literal| literal.term));
            self.nogoods[at].length = 0;
            self.free.push(at as u32);
        }
        watched_terms.sort_unstable();
        watched_terms.dedup();
        for term in watched_terms {
            self.watches[term.index()].retain(|watch| self.nogoods[watch.nogood as usize].length > 0);
        }

        let scattered = std::mem::take(&mut self.literals);
        for nogood in &mut self.nogoods {
            let literals = &scattered[nogood.span()];
            nogood.start = self.literals.len() as u32;
            self.literals.extend_from_slice(literals);
        }
        (self.kept_literals, self.forgotten_at) = (self.literals.len(), self.clock);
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
