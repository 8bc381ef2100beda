//! One board of an answer. A file may hold millions, so a usual one takes 80 bytes and no allocation.
//!
//! It keeps where each value stands, not the value, because a few characters can mean thousands of digits.

use std::num::NonZeroU32;

use super::board::{Board, Direction, Labels, USUAL_BLOCKS};
use super::quantity::{Quantity, Section};
use crate::text::{Finding, Span};

/// A [`Span`] that does not end at 0, in half the room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    start: u32,
    end: NonZeroU32,
}

impl Place {
    #[inline]
    pub fn of(span: Span) -> Self {
        Self { start: span.start as u32, end: NonZeroU32::new(span.end as u32).unwrap_or(NonZeroU32::MIN) }
    }

    #[inline]
    pub fn span(self) -> Span {
        Span::new(self.start as usize, self.end.get() as usize)
    }
}

/// A number by itself, which may be the count of boards, a board's own number, or neither.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LoneNumber {
    pub value: usize,
    pub span: Span,
    pub is_labelled: bool,
}

/// The two lone numbers nearest above a board, the nearer first.
pub type NumbersAbove = [Option<LoneNumber>; 2];

/// The labels of a board, or why its rows make none.
#[derive(Debug, PartialEq, Eq)]
pub enum Blocks {
    Few([u8; USUAL_BLOCKS]),
    Many(Box<[u32]>),
    Broken(Box<Finding>),
}

impl Blocks {
    #[inline]
    pub fn of(labels: &[u32]) -> Self {
        if labels.len() > USUAL_BLOCKS || !Labels::fit_in_bytes(labels) {
            return Self::Many(labels.into());
        }
        let mut few = [0; USUAL_BLOCKS];
        few.iter_mut().zip(labels).for_each(|(byte, &label)| *byte = label as u8);
        Self::Few(few)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct PrintedBoard {
    blocks: Blocks,
    side: u16,
    first_row: Place,
    end: u32,
    run_length: Option<u8>,
    counts: [Option<Place>; 4],
    extras: Option<Box<Extras>>,
}

/// What most boards lack.
#[derive(Debug, Default, PartialEq, Eq)]
struct Extras {
    numbers_above: NumbersAbove,
    partials: Vec<(Section, u8, Place)>,
    repeated_counts: Vec<(Direction, Place)>,
}

impl PrintedBoard {
    /// A board without values, whose last row ends at `end`.
    #[inline]
    pub fn new(side: usize, blocks: Blocks, first_row: Span, end: usize) -> Self {
        let (side, first_row, end) = (side as u16, Place::of(first_row), end as u32);
        Self { blocks, side, first_row, end, run_length: None, counts: [None; 4], extras: None }
    }

    #[inline]
    pub fn board(&self) -> Result<Board<'_>, &Finding> {
        let side = self.side();
        match &self.blocks {
            Blocks::Few(labels) => Ok(Board { side, labels: Labels::Narrow(&labels[..side * side - 1]) }),
            Blocks::Many(labels) => Ok(Board::new(side, labels)),
            Blocks::Broken(fault) => Err(fault),
        }
    }

    #[inline]
    pub fn side(&self) -> usize {
        self.side.into()
    }

    pub fn first_row(&self) -> Span {
        self.first_row.span()
    }

    /// From the first row to the last value.
    pub fn extent(&self) -> Span {
        Span::new(self.first_row().start, self.end as usize)
    }

    pub fn extend_to(&mut self, end: usize) {
        self.end = self.end.max(end as u32);
    }

    /// The length of run that the file says its counts are of.
    pub fn run_length(&self) -> Option<usize> {
        self.run_length.map(usize::from)
    }

    pub fn set_run_length(&mut self, length: Option<usize>) {
        self.run_length = length.map(|length| length as u8);
    }

    pub fn numbers_above(&self) -> NumbersAbove {
        self.extras.as_ref().map_or([None; 2], |extras| extras.numbers_above)
    }

    #[inline]
    pub fn set_numbers_above(&mut self, numbers: NumbersAbove) {
        if numbers[0].is_some() || self.extras.is_some() {
            self.extras.get_or_insert_default().numbers_above = numbers;
        }
    }

    #[inline]
    pub fn count(&self, direction: Direction) -> Option<Span> {
        self.counts[direction as usize].map(Place::span)
    }

    pub fn set_count(&mut self, direction: Direction, value: Span) {
        self.counts[direction as usize] = Some(Place::of(value));
    }

    /// `k` is at most the longest side.
    pub fn add_partial(&mut self, section: Section, k: usize, value: Span) {
        self.extras.get_or_insert_default().partials.push((section, k as u8, Place::of(value)));
    }

    /// Counts that stand under it a second time.
    pub fn repeated_counts(&self) -> impl Iterator<Item = (Direction, Span)> {
        self.extras.iter().flat_map(|extras| &extras.repeated_counts).map(|&(name, place)| (name, place.span()))
    }

    pub fn add_repeated_count(&mut self, direction: Direction, value: Span) {
        self.extras.get_or_insert_default().repeated_counts.push((direction, Place::of(value)));
    }

    pub fn has_counts(&self) -> bool {
        self.counts.iter().any(Option::is_some)
    }

    pub fn has_all_counts(&self) -> bool {
        self.counts.iter().all(Option::is_some)
    }

    pub fn has_values(&self) -> bool {
        self.has_counts() || self.partials().next().is_some()
    }

    #[inline]
    pub fn partials(&self) -> impl Iterator<Item = (Quantity, Span)> {
        let partials = self.extras.as_ref().map_or(&[][..], |extras| &extras.partials);
        partials.iter().map(|&(section, k, place)| (Quantity::Partial(section, k.into()), place.span()))
    }

    /// Every value that stands under it.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = (Quantity, Span)> {
        let count = |&direction: &Direction| Some((Quantity::Count(direction), self.count(direction)?));
        Direction::ALL.iter().filter_map(count).chain(self.partials())
    }

    #[inline]
    pub fn value(&self, quantity: Quantity) -> Option<Span> {
        match quantity {
            Quantity::Count(direction) => self.count(direction),
            Quantity::Partial(..) => self.partials().find(|&(given, _)| given == quantity).map(|(_, span)| span),
        }
    }

    /// About how much memory it takes.
    #[inline]
    pub fn stored_bytes(&self) -> usize {
        let blocks = match &self.blocks {
            Blocks::Few(_) => 0,
            Blocks::Many(labels) => size_of_val(&**labels),
            Blocks::Broken(fault) => {
                size_of::<Finding>() + fault.message.capacity() + fault.hint.as_ref().map_or(0, String::capacity)
            }
        };
        let extras = self.extras.as_ref().map_or(0, |extras| {
            size_of::<Extras>() + size_of_val(&*extras.partials) + size_of_val(&*extras.repeated_counts)
        });
        size_of::<Self>() + blocks + extras
    }
}
