//! Boards, and the lines on them.

use crate::core::puzzle::fingerprint;

pub const MAX_SIDE: usize = 100;
pub const USUAL_SIDE: usize = 4;
pub const USUAL_BLOCKS: usize = USUAL_SIDE * USUAL_SIDE - 1;
/// The highest label on a board of the usual side.
pub const USUAL_HIGHEST: u32 = 20;

/// The four ways to read a line, in the order of a Solution-File.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Row,
    Column,
    ReverseRow,
    ReverseColumn,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::ReverseRow, Self::ReverseColumn];

    pub fn is_reverse(self) -> bool {
        matches!(self, Self::ReverseRow | Self::ReverseColumn)
    }

    pub fn name(self) -> &'static str {
        ["row", "column", "reverse row", "reverse column"][self as usize]
    }
}

/// The blocks in reading order. The space at bottom right has no entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board<'b> {
    pub side: usize,
    pub labels: &'b [u32],
}

impl Board<'_> {
    pub fn fingerprint(self) -> u32 {
        fingerprint(self.labels.iter().map(|&label| label.into()))
    }

    /// How many windows of `length` neighbouring blocks are continuous in line `line` in that direction.
    pub fn continuous_windows(self, direction: Direction, line: usize, length: usize) -> u64 {
        let (first, stride) = match direction {
            Direction::Row | Direction::ReverseRow => (line * self.side, 1),
            Direction::Column | Direction::ReverseColumn => (line, self.side),
        };
        let rise = if matches!(direction, Direction::Row | Direction::Column) { 1 } else { -1 };
        let (mut windows, mut run, mut previous) = (0, 0, None);
        for &label in self.labels[first..].iter().step_by(stride).take(self.side) {
            run = if previous == Some(i64::from(label) - rise) { run + 1 } else { 1 };
            windows += u64::from(run >= length);
            previous = Some(i64::from(label));
        }
        windows
    }
}

/// Boards that follow each other in a file; flat, since there may be millions.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Boards {
    sides: Vec<u8>,
    labels: Vec<u32>,
}

impl Boards {
    /// With room for what so many bytes of text usually hold.
    pub fn for_text(bytes: usize) -> Self {
        Self { sides: Vec::new(), labels: Vec::with_capacity(bytes * 2 / 5) }
    }

    pub fn push(&mut self, side: usize, labels: &[u32]) {
        self.sides.push(side as u8);
        self.labels.extend_from_slice(labels);
    }

    pub fn len(&self) -> usize {
        self.sides.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Board<'_>> + Clone {
        self.sides.iter().scan(self.labels.as_slice(), |rest, &side| {
            let side = usize::from(side);
            let (labels, after) = rest.split_at(side * side - 1);
            *rest = after;
            Some(Board { side, labels })
        })
    }
}
