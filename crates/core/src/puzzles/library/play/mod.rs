//! Playing a map without seeing it.
//!
//! `world` keeps the map to itself and hands out perceptions. `knowledge` and `belief` turn them into
//! proofs of which cells are safe. `player` walks on those proofs, and leaves the order of the search
//! to `backtracking` or `a_star`.

mod a_star;
mod backtracking;
mod belief;
mod cells;
mod journal;
mod knowledge;
mod player;
mod route;
#[cfg(test)]
mod tests;
mod world;

use std::ops::ControlFlow::Break;

pub(super) use self::cells::Cells;
pub(super) use self::journal::{Moment, moments};
use self::world::World;
use super::map::{Cell, Map};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Algorithm {
    Backtracking,
    AStar,
}

impl Algorithm {
    pub const ALL: [Self; 2] = [Self::Backtracking, Self::AStar];

    pub fn name(self) -> &'static str {
        match self {
            Self::Backtracking => "Backtracking",
            Self::AStar => "A*",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Win,
    /// The path's last cell caught him. Starting in a zone is this, in 0 steps.
    Caught,
    /// He searched every cell that he could reach, and the book was on none.
    BookOutOfReach,
    /// He has the book, but can reach neither the exit nor the cloak.
    ExitOutOfReach,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub outcome: Outcome,
    /// The whole walk, search and start cell included.
    pub path: Vec<Cell>,
}

impl Run {
    pub fn steps(&self) -> usize {
        self.path.len().saturating_sub(1)
    }
}

/// Plays one game. The same map and algorithm always give the same run.
pub fn play(map: &Map, algorithm: Algorithm) -> Run {
    let (mut world, mut trail) = (World::new(map), Vec::new());
    let Break(outcome) = player::walk(&mut world, map.harry, map.exit, &mut |knowledge| match algorithm {
        Algorithm::Backtracking => backtracking::next_route(&mut trail, knowledge),
        Algorithm::AStar => a_star::next_route(knowledge),
    });
    Run { outcome, path: world.path }
}
