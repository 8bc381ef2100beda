//! Boards, and the lines on them.

use std::hash::{Hash, Hasher};

use crate::puzzle::fingerprint;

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
    pub const NAMES: [&str; 4] = ["row", "column", "reverse row", "reverse column"];

    pub fn is_reverse(self) -> bool {
        matches!(self, Self::ReverseRow | Self::ReverseColumn)
    }

    #[inline]
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A board's labels. Nearly all fit in a byte, which quarters the memory for a large file.
#[derive(Debug, Clone, Copy)]
pub enum Labels<'b> {
    Narrow(&'b [u8]),
    Wide(&'b [u32]),
}

impl Labels<'_> {
    #[inline]
    pub fn fit_in_bytes(labels: &[u32]) -> bool {
        labels.iter().fold(0, |all, label| all | label) <= u8::MAX.into()
    }

    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Narrow(labels) => labels.len(),
            Self::Wide(labels) => labels.len(),
        }
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u32> + Clone {
        let (narrow, wide) = match self {
            Self::Narrow(labels) => (labels, &[][..]),
            Self::Wide(labels) => (&[][..], labels),
        };
        narrow.iter().map(|&label| u32::from(label)).chain(wide.iter().copied())
    }

    #[inline]
    pub fn at(self, index: usize) -> u32 {
        match self {
            Self::Narrow(labels) => labels[index].into(),
            Self::Wide(labels) => labels[index],
        }
    }

    pub fn to_vec(self) -> Vec<u32> {
        self.iter().collect()
    }

    /// The labels as a set of bits, if all are below 64.
    #[inline]
    pub fn as_bits(self) -> Option<u64> {
        let add = |(all, bits): (u32, u64), label: u32| (all | label, bits | 1_u64.wrapping_shl(label));
        let (all, bits) = match self {
            Self::Narrow(labels) => labels.iter().fold((0, 0), |so_far, &label| add(so_far, label.into())),
            Self::Wide(labels) => labels.iter().fold((0, 0), |so_far, &label| add(so_far, label)),
        };
        (all < u64::BITS).then_some(bits)
    }
}

impl PartialEq for Labels<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Narrow(labels), Self::Narrow(others)) => labels == others,
            _ => self.iter().eq(other.iter()),
        }
    }
}

impl Eq for Labels<'_> {}

impl Hash for Labels<'_> {
    /// Equal labels hash alike in either form.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        const CHUNK: usize = 64;
        match self {
            Self::Narrow(labels) => labels.chunks(CHUNK).for_each(|chunk| state.write(chunk)),
            Self::Wide(labels) if Self::fit_in_bytes(labels) => labels.chunks(CHUNK).for_each(|chunk| {
                let mut bytes = [0; CHUNK];
                bytes.iter_mut().zip(chunk).for_each(|(byte, &label)| *byte = label as u8);
                state.write(&bytes[..chunk.len()]);
            }),
            Self::Wide(labels) => labels.hash(state),
        }
    }
}

/// The blocks in reading order. The space at bottom right has no entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board<'b> {
    pub side: usize,
    pub labels: Labels<'b>,
}

impl<'b> Board<'b> {
    pub fn new(side: usize, labels: &'b [u32]) -> Self {
        Self { side, labels: Labels::Wide(labels) }
    }

    pub fn fingerprint(self) -> u32 {
        fingerprint(self.labels.iter().map(u64::from))
    }

    /// How many windows of `length` neighbouring blocks are continuous in line `line` in that direction.
    pub fn continuous_windows(self, direction: Direction, line: usize, length: usize) -> u64 {
        let (first, stride) = match direction {
            Direction::Row | Direction::ReverseRow => (line * self.side, 1),
            Direction::Column | Direction::ReverseColumn => (line, self.side),
        };
        let rise = if matches!(direction, Direction::Row | Direction::Column) { 1 } else { -1 };
        let (mut windows, mut run, mut previous) = (0, 0, None);
        for label in (first..self.labels.len()).step_by(stride).take(self.side).map(|at| self.labels.at(at)) {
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
    /// Each board's side, and whether its labels are among the narrow ones.
    sides: Vec<(u8, bool)>,
    narrow: Vec<u8>,
    wide: Vec<u32>,
}

impl Boards {
    /// With room for what so many bytes of text usually hold.
    pub fn for_text(bytes: usize) -> Self {
        Self { narrow: Vec::with_capacity(bytes * 2 / 5), ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, side: usize, labels: &[u32]) {
        let is_narrow = Labels::fit_in_bytes(labels);
        self.sides.push((side as u8, is_narrow));
        if is_narrow {
            self.narrow.extend(labels.iter().map(|&label| label as u8));
        } else {
            self.wide.extend_from_slice(labels);
        }
    }

    #[inline]
    pub fn push_usual(&mut self, labels: &[u8; USUAL_BLOCKS]) {
        self.sides.push((USUAL_SIDE as u8, true));
        self.narrow.extend_from_slice(labels);
    }

    pub fn len(&self) -> usize {
        self.sides.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Board<'_>> + Clone {
        let (mut narrow, mut wide) = (self.narrow.as_slice(), self.wide.as_slice());
        self.sides.iter().map_while(move |&(side, is_narrow)| {
            let side = usize::from(side);
            let blocks = ..side * side - 1;
            let labels = if is_narrow {
                Labels::Narrow(narrow.split_off(blocks)?)
            } else {
                Labels::Wide(wide.split_off(blocks)?)
            };
            Some(Board { side, labels })
        })
    }
}
