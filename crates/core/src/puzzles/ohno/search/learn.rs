//! Turns a conflict into a nogood that rules out its cause.
//!
//! The literals that clash are replaced by their premises, latest first, until just one is left
//! from the conflict's level (the first unique implication point). Without that level's guess the
//! others still hold, so the nogood refutes that one literal at once and the search moves on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::literal::Literal;
use super::nogoods::Nogoods;
use super::order::Order;
use super::trail::{Conflict, Level, Reason, Trail};

/// Scratch space, kept from one conflict to the next.
#[derive(Debug, Default)]
pub struct Learner {
    /// The level and place of each event that the conflict rests on, as far as it has been traced.
    frontier: BinaryHeap<(Level, usize)>,
    /// For each event in the frontier, how much of its bound the conflict needs.
    needed: Vec<Option<i32>>,
    nogood: Vec<Literal>,
}

impl Learner {
    /// A nogood whose literals all hold, by falling level. It is empty if the conflict rests on no
    /// guess.
    pub fn analyse(
        &mut self,
        conflict: Conflict,
        trail: &Trail,
        nogoods: &mut Nogoods,
        order: &mut Order,
    ) -> &[Literal] {
        self.needed.resize(self.needed.len().max(trail.events().len()), None);
        self.nogood.clear();

        self.require(!conflict.literal, trail);
        self.require_premises(conflict.reason, trail, nogoods);
        while let Some((level, place)) = self.frontier.pop() {
            let event = trail.events()[place];
            let bound = self.needed[place].take().unwrap_or(event.literal.bound);
            order.bump(event.literal.term.variable());
            let shares_level = self.frontier.peek().is_some_and(|&(next, _)| next == level);
            if shares_level && self.nogood.is_empty() {
                self.require_premises(event.reason, trail, nogoods);
            } else {
                self.nogood.push(event.literal.term.at_least(bound));
            }
        }
        order.end_conflict();

        // Of several bounds on one term, the strongest says it all.
        self.nogood.sort_unstable_by_key(|literal| (literal.term, Reverse(literal.bound)));
        self.nogood.dedup_by_key(|literal| literal.term);
        self.nogood.sort_by_cached_key(|&literal| Reverse(trail.level_of(literal)));
        &self.nogood
    }

    fn require_premises(&mut self, reason: Reason, trail: &Trail, nogoods: &mut Nogoods) {
        match reason {
            Reason::Assumed => {}
            Reason::Pair(first, second) => {
                self.require(first, trail);
                self.require(second, trail);
            }
            Reason::Nogood(nogood) => {
                nogoods.note_use(nogood);
                for &premise in nogoods.premises(nogood) {
                    self.require(premise, trail);
                }
            }
        }
    }

    /// Adds the cause of `literal` to the frontier, unless it holds in every solution.
    fn require(&mut self, literal: Literal, trail: &Trail) {
        let Some(place) = trail.cause(literal) else { return };
        let level = trail.events()[place].level;
        if level == 0 {
            return;
        }
        let needed = &mut self.needed[place];
        if needed.is_none() {
            self.frontier.push((level, place));
        }
        *needed = (*needed).max(Some(literal.bound));
    }
}
