//! Rooms, the walls between them, and what is decided about a wall.

use crate::grid::{Direction, Point};
use crate::puzzle::Memo;

pub const MAX_SIDE: usize = 5000;

pub struct Proposals {
    pub side: usize,
    pub walls: Vec<Wall>,
    pub rulings: Memo<Vec<Ruling>>,
}

/// An inner wall, named by the room to its west or north, so that it has one name from both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wall(u32);

impl Wall {
    /// `None` for an outer wall.
    #[inline]
    pub fn new(room: Point, direction: Direction, side: usize) -> Option<Self> {
        // By table, since a branch on a random direction cannot be predicted.
        const BACK: [(usize, usize); 4] = [(0, 0), (0, 0), (0, 1), (1, 0)];
        let (up, left) = BACK[direction as usize];
        let (row, col, is_level) = (room.row.wrapping_sub(up), room.col.wrapping_sub(left), direction as usize % 2);
        let is_inner = (row < side - is_level) & (col < side + is_level - 1);
        is_inner.then(|| Self(((row * side + col) * 2 + is_level) as u32))
    }

    /// Distinct for each wall, and below twice the number of rooms.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The offsets of the two rooms that it parts.
    #[inline]
    pub fn rooms(self, side: usize) -> [usize; 2] {
        let first = self.index() / 2;
        [first, first + 1 + self.index() % 2 * (side - 1)]
    }

    pub fn points(self, side: usize) -> [Point; 2] {
        self.rooms(side).map(|room| Point::new(room / side, room % side))
    }
}

/// The offsets of the rooms where the three begin.
pub struct Homes {
    pub mouse: usize,
    pub cat: usize,
    pub food: usize,
}

impl Homes {
    pub fn new(side: usize) -> Self {
        Self { mouse: 0, cat: side - 1, food: side * side - 1 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Decision {
    Cat = b'C',
    Loop = b'X',
    Done = b'D',
    Knock = b'K',
}

impl Decision {
    pub fn removes(self) -> bool {
        matches!(self, Self::Done | Self::Knock)
    }
}

#[inline]
pub fn is_decision(letter: u8) -> bool {
    is_capital_decision(letter.to_ascii_uppercase())
}

/// Without a branch, so that loops over it compile to vector instructions.
#[inline]
pub fn is_capital_decision(letter: u8) -> bool {
    (letter == b'C') | (letter == b'X') | (letter == b'D') | (letter == b'K')
}

/// A decision, by the rule that gives it.
#[derive(Debug, Clone, Copy)]
pub enum Ruling {
    LetsCatIn,
    MakesLoop,
    JoinsLoop,
    ReachesFood,
    Harmless,
}

impl Ruling {
    pub fn decision(self) -> Decision {
        match self {
            Self::LetsCatIn => Decision::Cat,
            Self::MakesLoop | Self::JoinsLoop => Decision::Loop,
            Self::ReachesFood => Decision::Done,
            Self::Harmless => Decision::Knock,
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::LetsCatIn => "the cat could then reach the mouse",
            Self::MakesLoop => "the mouse can reach both rooms already, so its region would hold a loop",
            Self::JoinsLoop => "the mouse's region would join one that holds a loop",
            Self::ReachesFood => {
                "it brings neither the cat nor a loop to the mouse, and the mouse can then reach the food"
            }
            Self::Harmless => {
                "it brings neither the cat nor a loop to the mouse, and the mouse cannot reach the food yet"
            }
        }
    }
}

/// Each direction's letter, in the order of [`Direction::ALL`].
pub const LETTERS: [u8; 4] = *b"ESWN";

pub const BY_LETTER: [Option<Direction>; 256] = {
    let mut table = [None; 256];
    let mut index = 0;
    while index < LETTERS.len() {
        table[LETTERS[index] as usize] = Some(Direction::ALL[index]);
        table[LETTERS[index].to_ascii_lowercase() as usize] = Some(Direction::ALL[index]);
        index += 1;
    }
    table
};
