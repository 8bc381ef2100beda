//! Choosing a board's values from the lines under it, which may hold remarks and timings too.

use super::wording::{NamedCount, Sign};
use crate::core::puzzle::Account;
use crate::core::puzzles::fifteen::board::MAX_SIDE;
use crate::core::puzzles::fifteen::quantity::{Quantity, Section};
use crate::core::puzzles::fifteen::solution_file::{PrintedBoard, telling_numbers};
use crate::core::puzzles::fifteen::value::Expression;
use crate::core::text::{Span, Text};

/// How surely a line gives a count. The fields are compared in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clarity {
    is_number: bool,
    /// `Rows: 4` under a 4×4 board gives way to the real count.
    differs_from_side: bool,
    is_plain: bool,
    /// Some programs print the lines of the given board as well.
    is_over_turns: bool,
    sign: Sign,
}

#[derive(Clone, Copy)]
struct Candidate {
    count: NamedCount,
    clarity: Clarity,
    clause: Span,
    run_length: Option<usize>,
}

/// A value whose name does not say which count it is.
#[derive(Clone, Copy)]
pub struct UnclearValue {
    pub value: Span,
    pub clause: Span,
    /// Whether its name speaks of lines.
    pub is_likely: bool,
}

/// What has been read under one board so far.
#[derive(Default)]
pub struct UnderBoard {
    best: [Option<Candidate>; 4],
    unclear: Vec<UnclearValue>,
}

impl UnderBoard {
    pub fn starting_with(unclear: Vec<UnclearValue>) -> Self {
        Self { best: [None; 4], unclear }
    }

    /// Gives up the unclear values from `offset` on, which turned out to stand under the next board.
    pub fn unclear_from(&mut self, offset: usize) -> Vec<UnclearValue> {
        self.unclear.split_off(self.unclear.partition_point(|unclear| unclear.clause.start < offset))
    }

    /// `section` and `run_length` are what the headings above the count have said.
    pub fn take_count(
        &mut self,
        count: NamedCount,
        clause: Span,
        (section, run_length): (Option<Section>, Option<usize>),
        board: &mut PrintedBoard,
        text: &Text,
    ) {
        let clarity = Clarity {
            is_number: count.is_number,
            differs_from_side: text.slice(count.value).parse() != Ok(board.side),
            is_plain: count.is_plain,
            is_over_turns: section != Some(Section::Here),
            sign: count.sign,
        };
        let index = count.direction as usize;
        match self.best[index] {
            Some(best) if clarity < best.clarity => self.pass_over(count.value, clause),
            Some(best) if clarity == best.clarity => {
                let is_same_name =
                    text.slice(best.count.name) == text.slice(count.name) && best.run_length == run_length;
                if is_same_name && !board.counts.contains(&None) {
                    board.repeated_counts.push((count.direction, count.value));
                } else {
                    // The second of two like names has lost its "reverse" to a typing error.
                    self.unclear.push(UnclearValue { value: count.value, clause, is_likely: true });
                }
            }
            weaker => {
                weaker.inspect(|weaker| self.pass_over(weaker.count.value, weaker.clause));
                self.best[index] = Some(Candidate { count, clarity, clause, run_length });
                (board.counts[index], board.run_length) = (Some(count.value), run_length);
            }
        }
    }

    /// A count that gives way to a clearer one may be the fourth, with its "reverse" misspelt.
    fn pass_over(&mut self, value: Span, clause: Span) {
        self.unclear.push(UnclearValue { value, clause, is_likely: false });
    }

    pub fn take_unclear(&mut self, unclear: UnclearValue) {
        self.unclear.push(unclear);
    }

    /// Gives the board its fourth count, if an unclear one stands beside three clear ones.
    pub fn close(&self, board: &mut PrintedBoard, account: &mut Account, text: &Text) {
        let clear = &self.best;
        let length = |span: Span| span.end - span.start;
        // A timing also follows the counts and has a name, but it does not look like them.
        let looks_like_a_count = |unclear: &&UnclearValue| {
            clear.iter().flatten().any(|other| length(other.count.value) == length(unclear.value))
        };
        let mut clauses = clear.map(|candidate| candidate.map(|candidate| candidate.clause));
        let mut missing = (0..4).filter(|&index| clear[index].is_none());
        if let (Some(fourth), None) = (missing.next(), missing.next()) {
            let likely = self.unclear.iter().filter(|unclear| unclear.is_likely);
            let distance = |unclear: &&UnclearValue| {
                clear.iter().flatten().map(|other| other.clause.start.abs_diff(unclear.clause.start)).min()
            };
            let chosen =
                likely.min_by_key(distance).or(self.unclear.iter().filter(looks_like_a_count).min_by_key(distance));
            board.counts[fourth] = chosen.map(|unclear| unclear.value);
            clauses[fourth] = chosen.map(|unclear| unclear.clause);
        }
        let last_end = clauses.iter().flatten().map(|clause| clause.end).max();
        board.extent.end = board.extent.end.max(last_end.unwrap_or(0));
        for (clause, value) in clauses.into_iter().zip(board.counts).filter_map(|(clause, value)| clause.zip(value)) {
            account.mark_used(understood_part(clause, value, text));
        }
    }
}

/// A clause without the other numbers before or after its value, which may be counts that were not read.
fn understood_part(clause: Span, value: Span, text: &Text) -> Span {
    let holds_number = |part: &str| telling_numbers(part).next().is_some();
    let before = text.slice(Span::new(clause.start, value.start));
    let written = text.slice(value);
    let is_digits = written.bytes().all(|byte| byte.is_ascii_digit());
    let after = if is_digits { "" } else { Expression::read(written).map_or(written, |(_, after)| after) };
    let start = if holds_number(before) { value.start } else { clause.start };
    Span::new(start, if holds_number(after) { value.end - after.len() } else { clause.end })
}

/// Adds a partial to the board, unless it has that one already. Without headings, the board's own come first.
pub fn add_partial(board: &mut PrintedBoard, heading: Option<Section>, k: usize, value: Span) -> bool {
    let mut sections = heading.into_iter().chain([Section::Here, Section::OverTurns]);
    let section = sections.find(|&section| board.value(Quantity::Partial(section, k)).is_none());
    let Some(section) = section.filter(|_| (1..=MAX_SIDE).contains(&k)) else { return false };
    board.partials.push((section, k, value));
    board.extent.end = board.extent.end.max(value.end);
    true
}
