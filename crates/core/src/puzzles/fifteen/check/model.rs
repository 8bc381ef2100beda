//! What a program would print for a board, under each reading of the rules and with any slips.
//!
//! It shares no arithmetic with the solver, so the tests can hold each against the other.

use std::cell::OnceCell;

use num_bigint::BigInt;

use super::slip::{Reach, Slip};
use crate::puzzle::{self, Convention};
use crate::puzzles::fifteen::board::{Board, Direction, Labels, USUAL_SIDE};
use crate::puzzles::fifteen::count::{Factorials, SMALL_FACTORIALS};
use crate::puzzles::fifteen::quantity::{Quantity, Section};
use crate::puzzles::fifteen::value::Value;
use crate::puzzles::fifteen::whole::Whole;
use crate::puzzles::fifteen::{FULL_LINES_ONLY, SHORT_LINES_COUNT, STATED_RUN_LENGTH};

/// No search of a student's finds more lines than this.
const MOST_SEARCHED: i128 = 1 << 30;

/// A reading of the assignment: what the four counts are taken to be of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CountingRule {
    AllLines,
    FullLines,
    StatedRuns,
}

impl CountingRule {
    pub const ALL: [Self; 3] = [Self::FullLines, Self::AllLines, Self::StatedRuns];

    /// Its name, where it is not the settings' own.
    pub fn convention(self) -> Convention {
        match self {
            Self::AllLines => SHORT_LINES_COUNT,
            Self::FullLines => FULL_LINES_ONLY,
            Self::StatedRuns => STATED_RUN_LENGTH,
        }
    }
}

/// A program that an author may have written.
#[derive(Clone, Copy)]
pub struct Theory {
    pub rule: CountingRule,
    pub slips: &'static [Slip],
}

impl Theory {
    pub fn names(self) -> impl Iterator<Item = puzzle::Slip> {
        self.slips.iter().map(|slip| slip.described())
    }
}

/// The windows that a value counts: those in a full line, and in the short one if it counts.
#[derive(Clone, Copy)]
struct Windows {
    full: Window,
    short: Option<Window>,
}

/// A right program has `run` equal to `blocks`.
#[derive(Clone, Copy)]
struct Window {
    /// The length of the runs that are sought for it.
    run: usize,
    /// How many blocks it takes.
    blocks: usize,
    /// How many places it has in its line.
    places: usize,
}

impl Windows {
    /// Windows of these lengths, at every place in the lines of a board of side `n`.
    #[inline]
    fn sliding(n: usize, full: usize, short: Option<usize>) -> Self {
        let within = |line: usize, k| Window { run: k, blocks: k, places: (line + 1).saturating_sub(k) };
        Self { full: within(n, full), short: short.map(|k| within(n - 1, k)) }
    }

    /// These windows, in a program that works with runs of length `k`.
    fn with_length(self, n: usize, k: usize, reach: Reach) -> Self {
        let changed = |change: fn(Window, usize) -> Window, short_by: usize| Self {
            full: change(self.full, k),
            short: self.short.map(|short| change(short, (k - short_by).max(1))),
        };
        match reach {
            Reach::Sought => changed(|window, run| Window { run, ..window }, 1),
            Reach::SoughtOnce => changed(|window, run| Window { run, ..window }, 0),
            Reach::Lines => changed(|window, run| Window { run, blocks: run, ..window }, 1),
            // That would only leave out the short line, which is a reading and no slip.
            _ if k == n => self,
            Reach::Places => Self::sliding(n, k, self.short.map(|_| k)),
            Reach::Partials => Self::sliding(n, k, Some(k)),
        }
    }
}

/// The longest stretches of consecutive labels that a program finds.
struct Stretches {
    lengths: Vec<usize>,
    /// The length of the one that ends at the highest label.
    highest: usize,
}

pub struct Model<'b> {
    pub board: Board<'b>,
    /// The length of run that the file says its counts are of.
    pub run_length: Option<usize>,
    /// The settings' rule.
    usual: CountingRule,
    /// Without and with the space, each in the sorted labels and in reading order.
    stretches: OnceCell<Box<[[OnceCell<Stretches>; 2]; 2]>>,
    /// The labels as a set of bits, where they are small enough. Their runs are then found without sorting.
    bits: Option<u64>,
}

impl<'b> Model<'b> {
    #[inline]
    pub fn new(board: Board<'b>, usual: CountingRule, run_length: Option<usize>) -> Self {
        Self { board, usual, run_length, stretches: OnceCell::new(), bits: board.labels.as_bits() }
    }

    /// The settings' rule stands in for a stated length where the file states none.
    #[inline]
    pub fn effective(&self, rule: CountingRule) -> CountingRule {
        if rule == CountingRule::StatedRuns && self.run_length.is_none() { self.usual } else { rule }
    }

    /// Whether a program with these slips prints the same for both, which spares working out the second.
    #[inline]
    pub fn are_alike(&self, a: Quantity, b: Quantity, slips: &[Slip]) -> bool {
        let are_counts = matches!((a, b), (Quantity::Count(_), Quantity::Count(_)));
        are_counts && self.board.side > 2 && !slips.contains(&Slip::StartOnly)
    }

    /// What a program with these slips works out, before any overflow.
    pub fn value(&self, quantity: Quantity, rule: CountingRule, slips: &[Slip], factorials: &mut Factorials) -> Whole {
        let (n, has) = (self.board.side, |slip| slips.contains(&slip));
        let (directions, windows): (&[Direction], _) = match quantity {
            Quantity::Count(direction) => (&Direction::ALL[direction as usize..][..1], self.windows(rule, slips)),
            Quantity::Partial(_, k) => {
                let directions = if has(Slip::OneDirection) { 1 } else { 4 };
                (&Direction::ALL[..directions], Windows::sliding(n, k, Some(k)))
            }
        };
        let on = |labels: Labels| on_board(n, labels, directions, windows, has(Slip::SpaceAsBlock));
        if windows.full.places == 0 {
            return Whole::ZERO;
        }
        if matches!(quantity, Quantity::Partial(Section::Here, _)) || has(Slip::StartOnly) {
            return on(self.board.labels).into();
        }
        if has(Slip::RunsOnly) {
            return (self.runs(windows.full.run, slips) as u64).into();
        }
        let is_halved = !has(Slip::NotHalved);
        // The formula does not hold on 2×2, but the slips from `RunsOnly` on are made in applying it.
        if n == 2 && slips.iter().all(|&slip| slip < Slip::RunsOnly || slip == Slip::SearchCutOff) {
            let [a, b, c] = [0, 1, 2].map(|at| self.board.labels.at(at));
            let orders = [[a, b, c], [b, c, a], [c, a, b], [b, a, c], [a, c, b], [c, b, a]];
            return orders[..if is_halved { 3 } else { 6 }]
                .iter()
                .map(|order| on(Labels::Wide(order)))
                .sum::<u64>()
                .into();
        }
        let terms = self.over_all_orders(windows, slips).map(|(times, free)| (times * directions.len(), free));
        if terms.iter().all(|&(_, free)| free < SMALL_FACTORIALS.len()) {
            let sum: i128 = terms.iter().map(|&(times, free)| times as i128 * i128::from(SMALL_FACTORIALS[free])).sum();
            return Whole::Small(sum >> u32::from(is_halved));
        }
        let sum: BigInt = terms.iter().map(|&(times, free)| BigInt::from(factorials.of(free) * times)).sum();
        (sum >> u32::from(is_halved)).into()
    }

    /// The continuous windows in one direction, summed over every order of the blocks. There is a term for the full
    /// lines and one for the short line, each so many times the orders of so many free blocks.
    fn over_all_orders(&self, windows: Windows, slips: &[Slip]) -> [(usize, usize); 2] {
        let (n, has) = (self.board.side, |slip| slips.contains(&slip));
        let (full_lines, short) = if has(Slip::OneLineOnly) {
            (1, None)
        } else if has(Slip::AllLinesFull) {
            (n, None)
        } else if has(Slip::ThreeFullLines) {
            (USUAL_SIDE - 1, windows.short)
        } else {
            (n - 1, windows.short)
        };
        let arranged = self.board.labels.len() + usize::from(has(Slip::SpaceMovesFreely));
        let ways = |lines: usize, Window { run, blocks, places }| {
            (lines * places * self.runs(run, slips), arranged.saturating_sub(blocks))
        };
        [ways(full_lines, windows.full), short.map_or((0, 0), |short| ways(1, short))]
    }

    fn windows(&self, rule: CountingRule, slips: &[Slip]) -> Windows {
        let n = self.board.side;
        let windows = match (self.effective(rule), self.run_length) {
            (CountingRule::StatedRuns, Some(k)) => Windows::sliding(n, k, Some(k)),
            (CountingRule::FullLines, _) => Windows::sliding(n, n, None),
            _ => Windows::sliding(n, n, Some(n - 1)),
        };
        match slips.last() {
            Some(&Slip::OtherRunLength(length, reach)) => windows.with_length(n, length.on(n), reach),
            _ => windows,
        }
    }

    /// R(k), as a program with these slips would find it.
    #[inline]
    pub fn runs(&self, k: usize, slips: &[Slip]) -> usize {
        let (with_space, unsorted) = (slips.contains(&Slip::SpaceAsBlock), slips.contains(&Slip::LabelsNotSorted));
        let misses_last = slips.contains(&Slip::LastRunMissed);
        if slips.contains(&Slip::LabelsAssumed) || slips.contains(&Slip::EndsOnly) {
            let starts = self.board.labels.len() + usize::from(with_space) + 1;
            let is_run = |&start: &usize| {
                let label = |at| if at < self.board.labels.len() { self.board.labels.at(at) as usize } else { 0 };
                slips.contains(&Slip::LabelsAssumed) || label(start) + k == label(start + k - 1) + 1
            };
            return (0..starts.saturating_sub(k + usize::from(misses_last))).filter(is_run).count();
        }
        if let Some(bits) = self.bits.filter(|_| !unsorted && k > 0) {
            let bits = bits | u64::from(with_space);
            let ends = (1..k).fold(bits, |ends, _| ends << 1 & bits);
            let missed = misses_last && ends.leading_zeros() == bits.leading_zeros();
            return ends.count_ones() as usize - usize::from(missed);
        }
        let stretches = self.stretches.get_or_init(Box::default)[usize::from(with_space)][usize::from(unsorted)]
            .get_or_init(|| {
                let mut labels: Vec<u32> = self.board.labels.iter().chain(with_space.then_some(0)).collect();
                if !unsorted {
                    labels.sort_unstable();
                }
                let stretches = || labels.chunk_by(|&a, &b| a.checked_add(1) == Some(b));
                let highest = stretches().max_by_key(|stretch| stretch.last()).map_or(0, <[u32]>::len);
                Stretches { lengths: stretches().map(<[u32]>::len).collect(), highest }
            });
        let missed = misses_last && stretches.highest >= k;
        stretches.lengths.iter().map(|length| (length + 1).saturating_sub(k)).sum::<usize>() - usize::from(missed)
    }
}

fn on_board(side: usize, labels: Labels, directions: &[Direction], windows: Windows, with_space: bool) -> u64 {
    let filled: Option<Vec<u32>> = with_space.then(|| labels.iter().chain([0]).collect());
    let board = Board { side, labels: filled.as_deref().map_or(labels, Labels::Wide) };
    // With a block in the space, a whole last line is as long as the others.
    let last = windows.short.map(|short| if with_space { windows.full.run } else { short.run });
    let lengths = std::iter::repeat_n(windows.full.run, side - 1).chain(last).enumerate();
    lengths
        .flat_map(|(line, length)| {
            directions.iter().map(move |&direction| board.continuous_windows(direction, line, length))
        })
        .sum()
}

/// Whether a program with these slips, having worked out `computed`, could have printed `given`.
#[inline]
pub fn prints_as(computed: &Whole, given: &Value, slips: &[Slip]) -> bool {
    if slips == [Slip::SearchCutOff] {
        return is_far_too_small(computed, given);
    }
    let overflowed = |slip, size: u64, wrap| slips.contains(&slip) && wraps_to(computed, given, size, wrap);
    given.is(computed) || overflowed(Slip::Overflow32, 48, 31) || overflowed(Slip::Overflow64, 80, 63)
}

/// Whether `given` is at most a hundredth of `computed`, and no more than a search could have come to.
fn is_far_too_small(computed: &Whole, given: &Value) -> bool {
    let &Value::Exact(Whole::Small(given @ 0..=MOST_SEARCHED)) = given else { return false };
    !matches!(computed, &Whole::Small(computed) if computed < 100 * given)
}

/// Whether `given` is below 2^`size`, and off from `computed` by a multiple of 2^`wrap`.
fn wraps_to(computed: &Whole, given: &Value, size: u64, wrap: u64) -> bool {
    let Value::Exact(given) = given else { return false };
    let &Whole::Small(given) = given else { return false };
    // A negative number may have been printed as unsigned.
    let given = u64::try_from(given).map_or(given, |bits| bits.cast_signed().into());
    let zeros = match computed {
        Whole::Small(computed) => Some(computed.wrapping_sub(given).trailing_zeros().into()),
        Whole::Large(computed) => (&**computed - given).trailing_zeros(),
    };
    given.unsigned_abs() >> size == 0 && zeros.is_none_or(|zeros| zeros >= wrap)
}
