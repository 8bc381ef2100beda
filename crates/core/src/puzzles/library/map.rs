//! The library's grid, and the rules of walking on it.

use std::fmt;

pub const SIDE: u8 = 9;
pub const FILCH_REACH: u8 = 2;
pub const NORRIS_REACH: u8 = 1;

/// `[x,y]` on the grid, with the origin at bottom left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

impl Cell {
    pub const ORIGIN: Self = Self { x: 0, y: 0 };

    /// The cell, unless it lies off the grid.
    pub fn new(x: i64, y: i64) -> Option<Self> {
        let on_grid = |value: i64| u8::try_from(value).ok().filter(|&value| value < SIDE);
        Some(Self { x: on_grid(x)?, y: on_grid(y)? })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| Self { x, y }))
    }

    /// The number of steps to `other` on an empty grid.
    pub fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.x, self.y)
    }
}

/// What Harry perceives from where he stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scenario {
    /// Scenario 1: the eight neighbours.
    Near,
    /// Scenario 2: the twelve cells two steps away, corners and neighbours left out.
    Far,
}

impl Scenario {
    pub const ALL: [Self; 2] = [Self::Near, Self::Far];

    pub fn from_number(number: i64) -> Option<Self> {
        Self::ALL.into_iter().find(|scenario| i64::from(scenario.number()) == number)
    }

    pub fn number(self) -> u8 {
        match self {
            Self::Near => 1,
            Self::Far => 2,
        }
    }

    pub fn perceives(self, from: Cell, cell: Cell) -> bool {
        match self {
            Self::Near => from.distance(cell) == 1,
            Self::Far => from.distance(cell) == 2 && from.x.abs_diff(cell.x) != from.y.abs_diff(cell.y),
        }
    }
}

/// The book and the cloak lie outside the zones, and the exit is neither on an inspector nor on the
/// book. Anything else may coincide, and Harry or the exit may lie in a zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Map {
    pub harry: Cell,
    pub filch: Cell,
    pub norris: Cell,
    pub book: Cell,
    pub cloak: Cell,
    pub exit: Cell,
    pub scenario: Scenario,
}

impl Map {
    pub fn new(positions: [Cell; 6], scenario: Scenario) -> Self {
        let [harry, filch, norris, book, cloak, exit] = positions;
        Self { harry, filch, norris, book, cloak, exit, scenario }
    }

    /// In the order of the file.
    pub fn positions(&self) -> [Cell; 6] {
        [self.harry, self.filch, self.norris, self.book, self.cloak, self.exit]
    }

    pub fn in_zone(&self, cell: Cell) -> bool {
        cell.distance(self.filch) <= FILCH_REACH || cell.distance(self.norris) <= NORRIS_REACH
    }

    pub fn has_inspector(&self, cell: Cell) -> bool {
        cell == self.filch || cell == self.norris
    }

    /// Names the place where Harry is caught, as in "Filch's zone".
    pub fn danger_at(&self, cell: Cell, cloaked: bool) -> &'static str {
        match cloaked {
            true if cell == self.filch => "Filch's own cell",
            true => "Mrs Norris's own cell",
            false if cell.distance(self.filch) <= FILCH_REACH => "Filch's zone",
            false => "Mrs Norris's zone",
        }
    }

    /// Whether Harry loses on entering `cell`.
    pub fn catches(&self, cell: Cell, cloaked: bool) -> bool {
        if cloaked { self.has_inspector(cell) } else { self.in_zone(cell) }
    }
}
