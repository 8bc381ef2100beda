//! A Solution-File as it was read.
//!
//! It keeps where each value stands, not the value, because a few characters can mean thousands of digits.

use super::Fifteen;
use super::board::{Board, Direction};
use super::count::{Counter, Factorials};
use super::quantity::{Quantity, Section};
use crate::core::puzzle::{Account, Answer, AnyChecker, Shape};
use crate::core::text::{Finding, Line, Span, Text};

/// A shorter number turns up in any output by chance.
const TELLING_DIGITS: usize = 3;

/// The runs of digits that are long enough to be taken for counts.
pub fn telling_numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| digits.len() >= TELLING_DIGITS)
}

pub struct SolutionFile {
    /// The boards of the last run of the program.
    pub boards: Vec<PrintedBoard>,
    /// The boards of the runs that it was appended to.
    pub earlier_boards: Vec<PrintedBoard>,
    pub count_line: Option<LoneNumber>,
    pub account: Account,
    pub options: Fifteen,
}

/// One board of an answer, with the values under it.
pub struct PrintedBoard {
    pub side: usize,
    /// The labels, or why the rows make no board.
    pub labels: Result<Box<[u32]>, Box<Finding>>,
    pub first_row: Span,
    /// From the first row to the last value.
    pub extent: Span,
    /// The two lone numbers nearest above it, the nearer first.
    pub numbers_above: [Option<LoneNumber>; 2],
    /// The length of run that the file says its counts are of.
    pub run_length: Option<usize>,
    pub counts: [Option<Span>; 4],
    pub partials: Vec<(Section, usize, Span)>,
    /// Counts that stand under it a second time, by the very same name.
    pub repeated_counts: Vec<(Direction, Span)>,
}

/// A number by itself, which may be the count of boards, a board's own number, or neither.
#[derive(Debug, Clone, Copy)]
pub struct LoneNumber {
    pub value: usize,
    pub span: Span,
    pub is_labelled: bool,
}

impl PrintedBoard {
    pub fn board(&self) -> Result<Board<'_>, &Finding> {
        self.labels.as_ref().map(|labels| Board { side: self.side, labels }).map_err(Box::as_ref)
    }

    pub fn has_counts(&self) -> bool {
        self.counts.iter().any(Option::is_some)
    }

    pub fn has_values(&self) -> bool {
        self.has_counts() || !self.partials.is_empty()
    }

    /// Every value that stands under it.
    pub fn values(&self) -> impl Iterator<Item = (Quantity, Span)> {
        let counts = Direction::ALL.into_iter().zip(self.counts);
        let counts = counts.filter_map(|(direction, span)| Some((Quantity::Count(direction), span?)));
        counts.chain(self.partials.iter().map(|&(section, k, span)| (Quantity::Partial(section, k), span)))
    }

    pub fn value(&self, quantity: Quantity) -> Option<Span> {
        self.values().find(|&(given, _)| given == quantity).map(|(_, span)| span)
    }

    /// Whether a line holds the right value, by either usual reading, of a count that is missing here.
    fn is_completed_by(&self, line: Line) -> bool {
        let Some(board) = self.board().ok().filter(|_| self.counts.contains(&None)) else { return false };
        let written = line.text.replace(',', "");
        let numbers = || telling_numbers(&written);
        let is_written = |full_lines_only| {
            let mut right = Vec::new();
            Counter::new(board).lines(full_lines_only)[0].write(&mut Factorials::default(), &mut right);
            numbers().any(|digits| digits.as_bytes() == right)
        };
        numbers().next().is_some() && (is_written(false) || is_written(true))
    }
}

impl Answer for SolutionFile {
    fn shape(&self) -> Shape {
        Shape::new(None, self.boards.iter().filter_map(|printed| Some(printed.board().ok()?.fingerprint())))
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        self.boards.iter().any(PrintedBoard::has_counts)
    }

    /// A missing count may stand under a name that we do not know, and a missing board in a form that we do not.
    fn could_be_part(&self, unused: Line, _: &Text, faults: &[Finding]) -> bool {
        let has_fault = |code: &str| faults.iter().any(|fault| fault.code == code);
        let boards_above = self.boards.partition_point(|printed| printed.first_row.start < unused.start);
        match self.boards[..boards_above].last() {
            Some(above) => has_fault("missing-value") && above.is_completed_by(unused),
            None => has_fault("missing-board") && super::read::is_reverse_count(unused),
        }
    }

    fn own_checker(&self, _: &Text) -> Option<Result<Box<dyn AnyChecker>, Finding>> {
        Some(Ok(Box::new(self.options)))
    }
}
