//! What Harry perceived and knew at each step of a walk.

use super::cells::Cells;
use super::knowledge::Knowledge;
use super::world::{Perception, World};
use crate::puzzles::library::map::{Cell, Map};

pub struct Moment {
    pub cell: Cell,
    pub is_new: bool,
    /// Whether the cell was not proved safe before he stepped on it.
    pub is_gamble: bool,
    /// `None` where the game ends.
    pub perception: Option<Perception>,
    /// The cells that this step proved to lie in a zone.
    pub ruled_out: Cells,
    pub safe: Cells,
    pub unsearched: Cells,
}

/// One for each cell of a path that [`super::play`] gave.
pub fn moments(map: &Map, path: &[Cell]) -> Vec<Moment> {
    let (mut world, mut knowledge) = (World::new(map), None::<Knowledge>);
    let moment = |&cell: &Cell| {
        let is_new = knowledge.as_ref().is_none_or(|known| !known.has_visited(cell));
        let is_gamble = knowledge.as_ref().is_some_and(|known| !known.safe().contains(cell));
        let zones_before = knowledge.as_ref().map_or(Cells::NONE, Knowledge::proved_zones);
        let perception = world.enter(cell).continue_value();
        match (&mut knowledge, perception) {
            (Some(known), Some(perception)) => known.absorb(perception),
            (None, Some(perception)) => knowledge = Some(Knowledge::new(map.exit, perception)),
            (_, None) => {}
        }
        let [zones, safe, unsearched] = knowledge
            .as_ref()
            .map_or([Cells::NONE; 3], |known| [known.proved_zones(), known.safe(), known.unsearched()]);
        Moment { cell, is_new, is_gamble, perception, ruled_out: zones - zones_before, safe, unsearched }
    };
    path.iter().map(moment).collect()
}
