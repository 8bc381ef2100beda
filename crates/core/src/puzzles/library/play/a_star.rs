//! The A* player: picks the best cell to search next, anywhere on the grid, and plans the way there.
//!
//! The book is as likely to be on one unsearched cell as on another, so the best cell is a nearest one,
//! and among those the one with the fewest unsearched neighbours, since a cell that is left behind alone
//! costs a way back. That is Warnsdorff's rule for the knight's tour.

use super::cells::Cells;
use super::knowledge::Knowledge;
use super::route::{self, Route};

pub fn next_route(knowledge: &Knowledge) -> Option<Route> {
    let (here, safe, unsearched) = (knowledge.position, knowledge.safe(), knowledge.unsearched());
    let nearest = Cells::from(here).rings(safe).find(|ring| ring.meets(unsearched))? & unsearched;
    let target = nearest.iter().min_by_key(|&cell| (Cells::around(cell) & unsearched).len())?;
    route::plan(here, target, safe)
}
