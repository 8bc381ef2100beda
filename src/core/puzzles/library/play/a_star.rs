//! The A* player: picks the best cell to search next, anywhere on the grid, and plans the way there.
//!
//! The book is as likely to be on one unsearched cell as on another, so the best cell is a nearest one,
//! and among those the one that leaves the rest easiest to sweep.

use super::cells::Cells;
use super::knowledge::Knowledge;
use super::player::Search;
use super::route::{self, Route};
use super::sweep;

pub struct AStar;

impl Search for AStar {
    fn next_route(&mut self, knowledge: &Knowledge) -> Option<Route> {
        let (here, safe, unsearched) = (knowledge.position(), knowledge.safe(), knowledge.unsearched());
        let nearest = Cells::from(here).rings(safe).find(|ring| ring.meets(unsearched))? & unsearched;
        let target = sweep::most_hemmed_in(nearest, unsearched)?;
        route::plan(here, target, safe)
    }
}
