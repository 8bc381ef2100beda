//! The backtracking player: explores depth first, and walks back out of dead ends.
//!
//! The trail is the stack of a depth-first search. Harry extends it to the first safe, unsearched neighbour
//! in a fixed order. At a dead end he retraces it, cell by cell, to the last cell that still has one.

use super::knowledge::Knowledge;
use super::route::Route;
use crate::puzzles::library::map::Cell;

/// Clockwise from north.
const DIRECTIONS: [(i64, i64); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

pub fn next_route(trail: &mut Vec<Cell>, knowledge: &Knowledge) -> Option<Route> {
    // At the start, and wherever scouting or a gamble has taken him, a new search is rooted.
    if trail.last() != Some(&knowledge.position) {
        *trail = vec![knowledge.position];
    }
    let open = knowledge.unsearched() & knowledge.safe();
    let mut route = Route::new();
    let mut here = knowledge.position;
    loop {
        let mut neighbours =
            DIRECTIONS.iter().filter_map(|(x, y)| Cell::new(i64::from(here.x) + x, i64::from(here.y) + y));
        if let Some(next) = neighbours.find(|&cell| open.contains(cell)) {
            trail.push(next);
            route.push(next);
            return Some(route);
        }
        trail.pop();
        here = *trail.last()?;
        route.push(here);
    }
}
