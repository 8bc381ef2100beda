//! What both algorithms do around their search: leave with the book, scout, and at last gamble.
//!
//! Harry learns nothing on a cell that he has visited, so he follows a route as far as its first new
//! cell and then thinks again. Every route has such a cell or wins, which bounds the game. He gives up
//! only when every cell that he could step on next is proved to catch him, so he never gives up on a
//! map that can be won.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break};

use super::Outcome;
use super::cells::Cells;
use super::knowledge::Knowledge;
use super::route::{self, Route};
use super::world::World;
use crate::puzzles::library::map::Cell;

/// A way of searching the library, which is where the algorithms differ. It gives a route proved safe to an unsearched
/// cell, if it has one to offer.
type Search<'s> = &'s mut dyn FnMut(&Knowledge) -> Option<Route>;

/// Walks until the world ends the game, or until there is nowhere left to go.
pub fn walk(world: &mut World, start: Cell, exit: Cell, search: Search) -> ControlFlow<Outcome, Infallible> {
    let mut knowledge = Knowledge::new(exit, world.enter(start)?);
    while let Some(route) = choose_route(&knowledge, search) {
        for cell in route {
            let is_new = !knowledge.has_visited(cell);
            knowledge.absorb(world.enter(cell)?);
            if is_new {
                break;
            }
        }
    }
    Break(if knowledge.has_book { Outcome::ExitOutOfReach } else { Outcome::BookOutOfReach })
}

fn choose_route(knowledge: &Knowledge, search: Search) -> Option<Route> {
    let (here, exit) = (knowledge.position, knowledge.exit);
    let may_leave = knowledge.has_book && Cells::from(here).flood(knowledge.perhaps_safe()).contains(exit);
    let safe_route = if may_leave {
        route::plan(here, exit, knowledge.safe()).or_else(|| scout(knowledge, exit.into()))
    } else {
        // With the book in hand and the exit cut off, this is a search for the cloak.
        search(knowledge).or_else(|| scout(knowledge, knowledge.hiding_places()))
    };
    safe_route.or_else(|| gamble(knowledge))
}

/// A safe route to the new cell that lies most nearly on the way to `goals`, to see more from there.
fn scout(knowledge: &Knowledge, goals: Cells) -> Option<Route> {
    let (here, safe) = (knowledge.position, knowledge.safe());
    let from_goals: Vec<Cells> = goals.rings(knowledge.perhaps_safe()).collect();
    let lookouts = Cells::from(here).rings(safe).enumerate().filter_map(|(walk, ring)| {
        let new = ring & knowledge.unvisited();
        let rest = from_goals.iter().position(|ring| ring.meets(new))?;
        Some((walk + rest, rest, new & from_goals[rest]))
    });
    let (.., best) = lookouts.min_by_key(|&(total, rest, _)| (total, rest))?;
    route::plan(here, best.iter().next()?, safe)
}

/// A route that is safe but for its last cell, the one least likely to catch him.
fn gamble(knowledge: &Knowledge) -> Option<Route> {
    let (here, safe) = (knowledge.position, knowledge.safe());
    let border = Cells::from(here).flood(safe).spread(1) - safe;
    let target = (border & knowledge.perhaps_safe()).iter().min_by_key(|&cell| knowledge.risk(cell))?;
    route::plan(here, target, safe | target.into())
}
