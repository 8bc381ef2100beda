//! What a program would print for a board, under each reading of the rules and with any slips.
//!
//! It shares no arithmetic with the solver, so the tests can hold each against the other.

use std::cell::OnceCell;

use num_bigint::BigInt;

use super::value::Value;
use super::wording::Section;
use crate::core::puzzle::Convention;
use crate::core::puzzles::fifteen::board::{Board, Sort};
use crate::core::puzzles::fifteen::count::Factorials;
use crate::core::puzzles::fifteen::slip::Slip;

/// What the four counts are taken to be of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    AllLines,
    FullLines,
    StatedRuns,
}

impl Reading {
    pub const ALL: [Self; 3] = [Self::FullLines, Self::AllLines, Self::StatedRuns];

    /// Its name, where it is not the settings' own.
    pub fn convention(self) -> Convention {
        match self {
            Self::AllLines => crate::core::puzzles::fifteen::SHORT_LINES_COUNT,
            Self::FullLines => crate::core::puzzles::fifteen::FULL_LINES_ONLY,
            Self::StatedRuns => crate::core::puzzles::fifteen::STATED_RUN_LENGTH,
        }
    }
}

/// One value of a board's solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Count(Sort),
    Partial(Section, usize),
}

/// The three sorts of value. Slips are sought for each apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Counts,
    Partials(Section),
}

impl Family {
    pub fn of(item: Item) -> Self {
        match item {
            Item::Count(_) => Self::Counts,
            Item::Partial(section, _) => Self::Partials(section),
        }
    }

    /// Every set of slips that could touch these values: the smallest first, ties in the slips' order.
    pub fn slip_sets(self) -> Vec<Vec<Slip>> {
        use Slip::{LabelsNotSorted, NotHalved, OneDirection, Overflow32, Overflow64, SpaceAsBlock, StartOnly};
        let slips: &[Slip] = match self {
            Self::Counts => &[NotHalved, Overflow32, Overflow64, StartOnly, SpaceAsBlock, LabelsNotSorted],
            Self::Partials(Section::Here) => &[SpaceAsBlock],
            Self::Partials(Section::OverTurns) => {
                &[NotHalved, OneDirection, Overflow32, Overflow64, StartOnly, SpaceAsBlock, LabelsNotSorted]
            }
        };
        let chosen = |bits: usize| {
            slips.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1).map(|(_, &slip)| slip).collect()
        };
        let mut sets: Vec<Vec<Slip>> = (0..1 << slips.len()).map(chosen).collect();
        sets.sort_by_key(|set| (set.len(), set.clone()));
        sets
    }
}

/// The windows that a value counts: their length in a full line, and in the short one if it counts.
#[derive(Clone, Copy)]
struct Windows {
    full: usize,
    short: Option<usize>,
}

pub struct Model<'b> {
    pub board: Board<'b>,
    /// Stands in for [`Reading::StatedRuns`] where the file states no length that suits this board.
    usual: Reading,
    run_length: Option<usize>,
    /// The lengths of the longest runs: without and with the space, in the set and in reading order.
    run_lengths: [[OnceCell<Vec<usize>>; 2]; 2],
}

impl<'b> Model<'b> {
    pub fn new(board: Board<'b>, usual: Reading, run_length: Option<usize>) -> Self {
        let run_length = run_length.filter(|k| (2..=board.side).contains(k));
        Self { board, usual, run_length, run_lengths: Default::default() }
    }

    pub fn run_length(&self) -> Option<usize> {
        self.run_length
    }

    /// Whether a program with these slips could have printed `given`.
    pub fn explains(
        &self,
        given: &Value,
        item: Item,
        reading: Reading,
        slips: &[Slip],
        factorials: &mut Factorials,
    ) -> bool {
        let computed = self.value(item, reading, slips, factorials);
        let overflowed = |slip, size: u64, wrap| slips.contains(&slip) && wraps_to(&computed, given, size, wrap);
        given.is(&computed) || overflowed(Slip::Overflow32, 48, 31) || overflowed(Slip::Overflow64, 80, 63)
    }

    pub fn value(&self, item: Item, reading: Reading, slips: &[Slip], factorials: &mut Factorials) -> BigInt {
        let n = self.board.side;
        let (sorts, windows): (&[Sort], _) = match item {
            Item::Count(sort) => (&Sort::ALL[sort as usize..][..1], self.windows(reading)),
            Item::Partial(_, k) if k > n => return BigInt::ZERO,
            Item::Partial(_, k) => {
                let directions = if slips.contains(&Slip::OneDirection) { 1 } else { 4 };
                (&Sort::ALL[..directions], Windows { full: k, short: Some(k) })
            }
        };
        let on = |labels: &[u32]| on_board(n, labels, sorts, windows, slips.contains(&Slip::SpaceAsBlock));
        if matches!(item, Item::Partial(Section::Here, _)) || slips.contains(&Slip::StartOnly) {
            return on(self.board.labels).into();
        }
        let is_halved = !slips.contains(&Slip::NotHalved);
        if let &[a, b, c] = self.board.labels {
            let orders = [[a, b, c], [b, c, a], [c, a, b], [b, a, c], [a, c, b], [c, b, a]];
            return orders[..if is_halved { 3 } else { 6 }].iter().map(|order| on(order)).sum::<u64>().into();
        }
        let mut ways = |places: usize, k: usize| factorials.of(n * n - 1 - k) * (places * self.runs(k, slips));
        let total = ways((n - 1) * (n + 1 - windows.full), windows.full)
            + windows.short.map(|k| ways(n - k, k)).unwrap_or_default();
        BigInt::from(total * sorts.len() / (1 + u32::from(is_halved)))
    }

    fn windows(&self, reading: Reading) -> Windows {
        let n = self.board.side;
        match (reading, self.run_length) {
            (Reading::AllLines, _) => Windows { full: n, short: Some(n - 1) },
            (Reading::FullLines, _) => Windows { full: n, short: None },
            (Reading::StatedRuns, Some(k)) => Windows { full: k, short: Some(k) },
            (Reading::StatedRuns, None) => self.windows(self.usual),
        }
    }

    /// R(k), as a program with these slips would find it.
    pub fn runs(&self, k: usize, slips: &[Slip]) -> usize {
        let (with_space, unsorted) = (slips.contains(&Slip::SpaceAsBlock), slips.contains(&Slip::LabelsNotSorted));
        let lengths = self.run_lengths[usize::from(with_space)][usize::from(unsorted)].get_or_init(|| {
            let mut labels: Vec<u32> = self.board.labels.iter().copied().chain(with_space.then_some(0)).collect();
            if !unsorted {
                labels.sort_unstable();
            }
            labels.chunk_by(|&a, &b| a.checked_add(1) == Some(b)).map(<[u32]>::len).collect()
        });
        lengths.iter().map(|length| (length + 1).saturating_sub(k)).sum()
    }
}

fn on_board(side: usize, labels: &[u32], sorts: &[Sort], windows: Windows, with_space: bool) -> u64 {
    let labels: Vec<u32> = labels.iter().copied().chain(with_space.then_some(0)).collect();
    let board = Board { side, labels: &labels };
    // With a block in the space, a whole last line is as long as the others.
    let last = windows.short.map(|short| if with_space { windows.full } else { short });
    let lengths = std::iter::repeat_n(windows.full, side - 1).chain(last).enumerate();
    lengths.flat_map(|(line, length)| sorts.iter().map(move |&sort| board.continuous_windows(sort, line, length))).sum()
}

/// Whether `given` is small, not 0, and off from `computed` by a multiple of 2^`wrap`.
fn wraps_to(computed: &BigInt, given: &Value, size: u64, wrap: u64) -> bool {
    let Value::Exact(given) = given else { return false };
    // A negative number that was printed as unsigned.
    let given = u64::try_from(given).map_or_else(|_| given.clone(), |bits| bits.cast_signed().into());
    given != BigInt::ZERO
        && given.bits() <= size
        && (computed - given).trailing_zeros().is_none_or(|zeros| zeros >= wrap)
}
