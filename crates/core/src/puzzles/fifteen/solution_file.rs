//! A Solution-File as it was read.

use super::Fifteen;
use super::count::Counter;
use super::printed::{LoneNumber, PrintedBoard};
use crate::puzzle::{Account, Answer, AnyChecker, Shape};
use crate::text::{Finding, Line, Text};

/// A shorter number turns up in any output by chance.
pub const TELLING_DIGITS: usize = 3;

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
    /// Why it was not read to its end.
    pub refusal: Option<Finding>,
}

/// Whether a line holds the right value, by either usual reading, of a count that the board lacks.
fn completes(line: Line, printed: &PrintedBoard) -> bool {
    let Some(board) = printed.board().ok().filter(|_| !printed.has_all_counts()) else { return false };
    let written = line.text.replace(',', "");
    // A count other than 0 is at least k!/2, which has k/2 digits or more.
    let fewest_digits = (board.labels.len() - board.side) / 2;
    telling_numbers(&written).filter(|digits| digits.len() >= fewest_digits).any(|digits| {
        let counter = Counter::new(board);
        [false, true].into_iter().any(|full_lines_only| counter.lines(full_lines_only)[0].is_written_as(digits))
    })
}

impl Answer for SolutionFile {
    fn shape(&self) -> Shape {
        super::shape_of(|| self.boards.iter().filter_map(|printed| printed.board().ok()))
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        self.refusal.is_some() || self.boards.iter().any(PrintedBoard::has_counts)
    }

    /// A missing count may stand under a name that we do not know, and a missing board in a form that we do not.
    fn could_be_part(&self, unused: Line, _: &Text, faults: &[Finding]) -> bool {
        let has_fault = |code: &str| faults.iter().any(|fault| fault.code == code);
        let boards_above = self.boards.partition_point(|printed| printed.first_row().start < unused.start);
        match self.boards[..boards_above].last() {
            Some(above) => has_fault("missing-value") && completes(unused, above),
            None => has_fault("missing-board") && super::read::is_reverse_count(unused),
        }
    }

    fn own_checker(&self, _: &Text) -> Option<Result<Box<dyn AnyChecker>, Finding>> {
        Some(Ok(Box::new(self.options)))
    }
}
