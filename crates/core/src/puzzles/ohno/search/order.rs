//! What to guess next.
//!
//! The variables of recent conflicts come first, which keeps the search on one hard patch until it
//! is settled. The rest are swept in a fixed sequence. Each is steered to the value that it last had,
//! so that work taken back is redone without a new search, or else to the value in a forecast.

use super::literal::{Literal, Term, Variable};
use super::trail::Trail;

/// Each conflict counts this much more than the one before.
const GROWTH: f64 = 1.05;
const RESCALE_ABOVE: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Order {
    activity: Vec<f64>,
    increment: f64,
    /// Variables that have been in a conflict, or have opened again behind the sweep, as a binary heap by activity.
    heap: Vec<u32>,
    /// For each variable, its place in `heap`, or `ABSENT`.
    places: Vec<u32>,
    /// Every variable, in the order of the sweep.
    sequence: Vec<u32>,
    /// For each variable, its place in `sequence`.
    ranks: Vec<u32>,
    /// Every open variable outside the heap has this rank or a later one.
    sweep: usize,
    /// The value to try first. Without one the lower bound is raised by 1, since most cells are blue.
    preferred: Vec<Option<i32>>,
    follows_forecast: bool,
}

impl Order {
    /// `sequence` names every variable, and the first mention of each counts.
    pub fn new(variables: usize, sequence: impl Iterator<Item = Variable>) -> Self {
        let mut order = Self {
            activity: vec![0.0; variables],
            increment: 1.0,
            places: vec![ABSENT; variables],
            sequence: Vec::with_capacity(variables),
            ranks: vec![ABSENT; variables],
            preferred: vec![None; variables],
            ..Self::default()
        };
        for variable in sequence {
            if order.ranks[variable] == ABSENT {
                order.ranks[variable] = order.sequence.len() as u32;
                order.sequence.push(variable as u32);
            }
        }
        debug_assert_eq!(order.sequence.len(), variables);
        order
    }

    /// An order that always tries these values first. A value that a variable last had may come from a
    /// wrong guess far away, so a forecast is the better guide.
    pub fn with_forecast(values: Vec<i32>, sequence: impl Iterator<Item = Variable>) -> Self {
        let order = Self::new(values.len(), sequence);
        Self { preferred: values.into_iter().map(Some).collect(), follows_forecast: true, ..order }
    }

    pub fn prefer(&mut self, variable: Variable, value: i32) {
        self.preferred[variable] = Some(value);
    }

    /// Notes that `variable` may be open again, and the value that it had if it had just one.
    pub fn release(&mut self, variable: Variable, value: Option<i32>) {
        if value.is_some() && !self.follows_forecast {
            self.preferred[variable] = value;
        }
        let is_left_to_sweep = self.ranks[variable] as usize >= self.sweep && self.activity[variable] == 0.0;
        if !is_left_to_sweep && self.places[variable] == ABSENT {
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
        let least = trail.least(term);
        let value = self.preferred[variable].unwrap_or(least + 1).clamp(least, trail.most(term));
        Some(if value > least { term.at_least(value) } else { term.at_most(value) })
    }

    fn next_open(&mut self, trail: &Trail) -> Option<Variable> {
        while let Some(&top) = self.heap.first() {
            if trail.value(top as usize).is_none() {
                return Some(top as usize);
            }
            self.remove_top();
        }
        loop {
            let variable = *self.sequence.get(self.sweep)? as usize;
            if trail.value(variable).is_none() {
                return Some(variable);
            }
            self.sweep += 1;
        }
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
