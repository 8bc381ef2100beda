//! All that Harry knows: what he was told, what he has perceived, and what follows by the rules.
//!
//! It assumes only what holds on every legal map, so a cell that it calls safe is safe.

use super::belief::{Belief, Hazard};
use super::cells::Cells;
use super::world::Perception;
use crate::puzzles::library::map::Cell;

pub struct Knowledge {
    pub position: Cell,
    pub exit: Cell,
    visited: Cells,
    pub has_book: bool,
    /// What catches him, which the cloak changes.
    hazard: Hazard,
    belief: Belief,
}

impl Knowledge {
    pub fn new(exit: Cell, at_start: Perception) -> Self {
        let mut belief = Belief::new();
        belief.learn(Hazard::Inspector, Cells::NONE, exit.into());
        let position = at_start.position;
        let mut knowledge =
            Self { position, exit, visited: Cells::NONE, has_book: false, hazard: Hazard::Zone, belief };
        knowledge.absorb(at_start);
        knowledge
    }

    /// Takes in a cell that Harry has entered without being caught.
    pub fn absorb(&mut self, perception: Perception) {
        let Perception { position, finds_book, finds_cloak, view, zones, inspectors } = perception;
        self.position = position;
        if self.has_visited(position) {
            return;
        }
        let here = Cells::from(position);
        // The book and the cloak never lie in a zone, and without the cloak he would have been caught.
        let outside_zones = finds_book || finds_cloak || self.hazard == Hazard::Zone;
        let clear = if outside_zones { view | here } else { view } - zones;
        self.belief.learn(Hazard::Zone, zones, clear);
        self.belief.learn(Hazard::Inspector, inspectors, (view | here) - inspectors);
        self.visited = self.visited | here;
        self.has_book |= finds_book;
        if finds_cloak {
            self.hazard = Hazard::Inspector;
        }
    }

    pub fn has_visited(&self, cell: Cell) -> bool {
        self.visited.contains(cell)
    }

    pub fn unvisited(&self) -> Cells {
        !self.visited
    }

    /// The cells proved not to catch him.
    pub fn safe(&self) -> Cells {
        !self.belief.possible(self.hazard)
    }

    /// The cells not proved to catch him.
    pub fn perhaps_safe(&self) -> Cells {
        !self.belief.certain(self.hazard)
    }

    /// The number of placements of the inspectors in which `cell` catches him.
    pub fn risk(&self, cell: Cell) -> u32 {
        self.belief.count(self.hazard, cell)
    }

    pub fn proved_zones(&self) -> Cells {
        self.belief.certain(Hazard::Zone)
    }

    /// The cells that may hold something he has yet to find.
    pub fn hiding_places(&self) -> Cells {
        self.unvisited() - self.proved_zones()
    }

    /// The hiding places worth searching. The exit is not one: it never holds the book.
    pub fn unsearched(&self) -> Cells {
        self.hiding_places() - self.exit.into()
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow::Continue;

    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::library::generate::any_legal_map;
    use crate::puzzles::library::play::world::World;
    use crate::puzzles::library::play::{Algorithm, play};
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn never_rules_out_the_truth(map in any_legal_map()) {
            let mut world = World::new(&map);
            let Continue(at_start) = world.enter(map.harry) else { return Ok(()) };
            let mut knowledge = Knowledge::new(map.exit, at_start);
            for &cell in &play(&map, Algorithm::AStar).path[1..] {
                let Continue(perception) = world.enter(cell) else { break };
                knowledge.absorb(perception);
                prop_assert!(knowledge.belief.allows(map.filch, map.norris));
                prop_assert!(knowledge.has_book || knowledge.unsearched().contains(map.book));
            }
        }
    }
}
