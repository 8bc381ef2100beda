//! What to guess next.
//!
//! The variables of recent conflicts come first, which keeps the search on one hard patch until it
//! is settled. Each is steered to the value that it last had, so that work taken back is redone
//! without a new search.

use super::literal::{Literal, Term, Variable};
use super::trail::Trail;

/// Each conflict counts this much more than the one before.
const GROWTH: f64 = 1.05;
const RESCALE_ABOVE: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Debug)]
pub struct Order {
    activity: Vec<f64>,
    increment: f64,
    /// Variables that have been in a conflict, as a binary heap by activity.
    heap: Vec<u32>,
    /// For each variable, its place in `heap`, or `ABSENT`.
    places: Vec<u32>,
    /// Every open variable outside the heap is this one or a later one.
    sweep: Variable,
    /// The value to try first. Cells start out blue, as most are.
    preferred: Vec<i32>,
}

impl Order {
    pub fn new(variables: usize) -> Self {
        Self {
            activity: vec![0.0; variables],
            increment: 1.0,
            heap: Vec::new(),
            places: vec![ABSENT; variables],
            sweep: 0,
            preferred: vec![1; variables],
        }
    }

    pub fn prefer(&mut self, variable: Variable, value: i32) {
        self.preferred[variable] = value;
    }

    /// Notes that `variable` may be open again.
    pub fn release(&mut self, variable: Variable) {
        if self.activity[variable] == 0.0 {
            self.sweep = self.sweep.min(variable);
        } else if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.sift_up(self.heap.len() - 1);
        }
    }

    /// Notes that `variable` took part in the current conflict.
    pub fn bump(&mut self, variable: Variable) {
        self.activity[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.sift_up(self.places[variable] as usize);
        }
    }

    pub fn end_conflict(&mut self) {
        self.increment *= GROWTH;
        if self.increment > RESCALE_ABOVE {
            self.increment /= RESCALE_ABOVE;
            self.activity.iter_mut().for_each(|activity| *activity /= RESCALE_ABOVE);
        }
    }

    /// An undecided literal, unless every variable is fixed.
    pub fn next_guess(&mut self, trail: &Trail) -> Option<Literal> {
        let variable = self.next_open(trail)?;
        let term = Term::of(variable);
        let value = self.preferred[variable].clamp(trail.least(term), trail.most(term));
        Some(if value > trail.least(term) { term.at_least(value) } else { term.at_most(value) })
    }

    fn next_open(&mut self, trail: &Trail) -> Option<Variable> {
        while let Some(&top) = self.heap.first() {
            if trail.value(top as usize).is_none() {
                return Some(top as usize);
            }
            self.remove_top();
        }
        self.sweep = (self.sweep..trail.variables()).find(|&variable| trail.value(variable).is_none())?;
        Some(self.sweep)
    }

    fn remove_top(&mut self) {
        let top = self.heap.swap_remove(0);
        self.places[top as usize] = ABSENT;
        let Some(&moved) = self.heap.first() else { return };
        let mut place = 0;
        loop {
            let left = 2 * place + 1;
            let prefers_right = left + 1 < self.heap.len() && self.activity_at(left + 1) > self.activity_at(left);
            let child = left + usize::from(prefers_right);
            if child >= self.heap.len() || self.activity_at(child) <= self.activity[moved as usize] {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, moved);
    }

    fn sift_up(&mut self, mut place: usize) {
        let moved = self.heap[place];
        while place > 0 {
            let parent = (place - 1) / 2;
            if self.activity_at(parent) >= self.activity[moved as usize] {
                break;
            }
            self.put(place, self.heap[parent]);
            place = parent;
        }
        self.put(place, moved);
    }

    fn activity_at(&self, place: usize) -> f64 {
        self.activity[self.heap[place] as usize]
    }

    fn put(&mut self, place: usize, variable: u32) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
