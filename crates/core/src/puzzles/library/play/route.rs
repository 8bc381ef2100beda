//! Route planning by A*.
//!
//! The estimate is the distance on an empty grid. It never overestimates and changes by at most one a
//! step, so the first route on which a cell leaves the queue is a shortest one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter;

use super::cells::Cells;
use crate::puzzles::library::map::{Cell, SIDE};

/// The cells to enter, in order: the one that Harry stands on is left out.
pub type Route = Vec<Cell>;

/// The derived order is the priority. Among equal totals, the cell nearest the goal comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    estimated_total: u8,
    estimated_rest: u8,
    cell: Cell,
    previous: Cell,
}

/// A shortest route from `start` to `goal` over `open`.
pub fn plan(start: Cell, goal: Cell, open: Cells) -> Option<Route> {
    let candidate = |cell: Cell, previous, walked| {
        let estimated_rest = cell.distance(goal);
        Reverse(Candidate { estimated_total: walked + estimated_rest, estimated_rest, cell, previous })
    };
    let mut came_from = [[start; SIDE as usize]; SIDE as usize];
    let mut settled = Cells::NONE;
    let mut queue = BinaryHeap::from([candidate(start, start, 0)]);
    while let Some(Reverse(Candidate { estimated_total, estimated_rest, cell, previous })) = queue.pop() {
        if settled.contains(cell) {
            continue;
        }
        settled = settled | cell.into();
        came_from[usize::from(cell.y)][usize::from(cell.x)] = previous;
        if cell == goal {
            let backwards =
                iter::successors(Some(goal), |cell| Some(came_from[usize::from(cell.y)][usize::from(cell.x)]));
            let mut route: Route = backwards.take_while(|&cell| cell != start).collect();
            route.reverse();
            return Some(route);
        }
        let walked = estimated_total - estimated_rest;
        let neighbours = Cells::around(cell) & (open - settled);
        queue.extend(neighbours.iter().map(|next| candidate(next, cell, walked + 1)));
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{select, subsequence};

    use super::*;
    use crate::testing::seeded;

    fn grid() -> Vec<Cell> {
        Cell::all().collect()
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn is_as_short_as_breadth_first_search_finds(
            start in select(grid()),
            goal in select(grid()),
            open in subsequence(grid(), 30..=81).prop_map(Cells::from_iter),
        ) {
            let route = plan(start, goal, open);
            let distance = Cells::from(start).rings(open).position(|ring| ring.contains(goal));
            prop_assert_eq!(route.as_ref().map(Vec::len), distance);

            let Some(route) = route else { return Ok(()) };
            let mut here = start;
            for cell in route {
                prop_assert!(open.contains(cell) && here.distance(cell) == 1);
                here = cell;
            }
            prop_assert_eq!(here, goal);
        }
    }
}
