//! The backtracking player: explores depth first, and walks back out of dead ends.
//!
//! The trail is the stack of a depth-first search. Harry extends it while a safe neighbour is
//! unsearched. At a dead end he retraces it, cell by cell, to the last cell that still has one.

use super::cells::Cells;
use super::knowledge::Knowledge;
use super::player::Search;
use super::route::Route;
use super::sweep;
use crate::core::puzzles::library::map::Cell;

#[derive(Default)]
pub struct Backtracking {
    trail: Vec<Cell>,
}

impl Search for Backtracking {
    fn next_route(&mut self, knowledge: &Knowledge) -> Option<Route> {
        // At the start, and wherever scouting or a gamble has taken him, a new search is rooted.
        if self.trail.last() != Some(&knowledge.position()) {
            self.trail = vec![knowledge.position()];
        }
        let unsearched = knowledge.unsearched();
        let open = unsearched & knowledge.safe();
        let mut route = Route::new();
        let mut here = knowledge.position();
        loop {
            let branches = Cells::around(here) & open;
            if let Some(next) = sweep::most_hemmed_in(branches, unsearched) {
                self.trail.push(next);
                route.push(next);
                return Some(route);
            }
            self.trail.pop();
            here = *self.trail.last()?;
            route.push(here);
        }
    }
}
