//! The referee: the only part of a game that sees the map.
//!
//! The map is a private field, so a player learns of it only through the [`Perception`] that each
//! cell gives him once he stands on it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::LazyLock;

use super::Outcome;
use super::cells::Cells;
use crate::puzzles::library::map::{Cell, Map, SIDE, Scenario};

/// What Harry learns on one cell.
#[derive(Debug, Clone, Copy)]
pub struct Perception {
    pub position: Cell,
    pub finds_book: bool,
    pub finds_cloak: bool,
    /// The cells that the scenario lets him perceive from here.
    pub view: Cells,
    /// The cells of the view that lie in a zone.
    pub zones: Cells,
    /// The cells of the view that hold an inspector.
    pub inspectors: Cells,
}

pub struct World<'a> {
    map: &'a Map,
    zones: Cells,
    pub path: Vec<Cell>,
    has_book: bool,
    cloaked: bool,
}

impl<'a> World<'a> {
    /// A world that Harry has yet to enter, at the map's start.
    pub fn new(map: &'a Map) -> Self {
        let zones = Cell::all().filter(|&cell| map.in_zone(cell)).collect();
        Self { map, zones, path: Vec::new(), has_book: false, cloaked: false }
    }

    /// Moves Harry to `cell`, and breaks if the game ends there.
    pub fn enter(&mut self, cell: Cell) -> ControlFlow<Outcome, Perception> {
        let map = self.map;
        let is_legal = self.path.last().map_or(cell == map.harry, |last| last.distance(cell) == 1);
        assert!(is_legal, "Harry cannot jump to {cell}");
        self.path.push(cell);
        if map.catches(cell, self.cloaked) {
            return Break(Outcome::Caught);
        }
        let (finds_book, finds_cloak) = (cell == map.book, cell == map.cloak);
        self.has_book |= finds_book;
        self.cloaked |= finds_cloak;
        if self.has_book && cell == map.exit {
            return Break(Outcome::Win);
        }
        let view = view(map.scenario, cell);
        let inspectors = view & Cells::from_iter([map.filch, map.norris]);
        Continue(Perception { position: cell, finds_book, finds_cloak, view, zones: view & self.zones, inspectors })
    }
}

fn view(scenario: Scenario, from: Cell) -> Cells {
    static VIEWS: [LazyLock<Vec<Cells>>; 2] =
        [LazyLock::new(|| views(Scenario::Near)), LazyLock::new(|| views(Scenario::Far))];
    VIEWS[usize::from(scenario.number() - 1)][usize::from(from.y * SIDE + from.x)]
}

fn views(scenario: Scenario) -> Vec<Cells> {
    Cell::all().map(|from| Cell::all().filter(|&cell| scenario.perceives(from, cell)).collect()).collect()
}
