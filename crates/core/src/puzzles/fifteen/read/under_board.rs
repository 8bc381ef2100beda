//! Choosing a board's values from the lines under it, which may hold remarks and timings too.

use super::used::UsedParts;
use super::wording::{NamedCount, Sign};
use crate::puzzles::fifteen::board::{Direction, MAX_SIDE};
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::puzzles::fifteen::quantity::{Quantity, Section};
use crate::puzzles::fifteen::solution_file::telling_numbers;
use crate::puzzles::fifteen::value::Expression;
use crate::text::{Span, Text};

/// Of a longer list of unclear values, only those at its ends can be near the counts, and are kept.
const MOST_UNCLEAR: usize = 4096;

/// What the headings above a line have said.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Headings {
    /// The latest section since the last board.
    pub section: Option<Section>,
    /// What the file last said its counts are of.
    pub run_length: Option<usize>,
}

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
    /// Forgets the last board, and begins the next with these values.
    pub fn start_again(&mut self, unclear: Vec<UnclearValue>) {
        self.best = [None; 4];
        self.unclear.clear();
        self.unclear.extend(unclear);
    }

    pub fn is_complete(&self) -> bool {
        self.best.iter().all(Option::is_some)
    }

    /// Gives up the unclear values from `offset` on, which turned out to stand under the next board.
    pub fn unclear_from(&mut self, offset: usize) -> Vec<UnclearValue> {
        self.unclear.drain(self.unclear.partition_point(|unclear| unclear.clause.start < offset)..).collect()
    }

    #[inline]
    pub fn take_count(
        &mut self,
        count: NamedCount,
        clause: Span,
        Headings { section, run_length }: Headings,
        board: &mut PrintedBoard,
        text: &Text,
    ) {
        let clarity = Clarity {
            is_number: count.is_number,
            differs_from_side: !is_written_as(board.side(), text.slice(count.value)),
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
                if is_same_name && board.has_all_counts() {
                    board.add_repeated_count(count.direction, count.value);
                } else {
                    // The second of two like names has lost its "reverse" to a typing error.
                    self.take_unclear(UnclearValue { value: count.value, clause, is_likely: true });
                }
            }
            weaker => {
                weaker.inspect(|weaker| self.pass_over(weaker.count.value, weaker.clause));
                self.best[index] = Some(Candidate { count, clarity, clause, run_length });
                board.set_count(count.direction, count.value);
                board.set_run_length(run_length);
            }
        }
    }

    /// A count that gives way to a clearer one may be the fourth, with its "reverse" misspelt.
    fn pass_over(&mut self, value: Span, clause: Span) {
        self.take_unclear(UnclearValue { value, clause, is_likely: false });
    }

    pub fn take_unclear(&mut self, unclear: UnclearValue) {
        if self.unclear.len() >= MOST_UNCLEAR {
            self.unclear.drain(MOST_UNCLEAR / 4..MOST_UNCLEAR * 3 / 4);
        }
        self.unclear.push(unclear);
    }

    /// Gives the board its fourth count, if an unclear one stands beside three clear ones.
    pub fn close(&self, board: &mut PrintedBoard, used: &mut UsedParts, text: &Text) {
        let clear = &self.best;
        let length = |span: Span| span.end - span.start;
        // A timing also follows the counts and has a name, but it does not look like them.
        let looks_like_a_count = |unclear: &&UnclearValue| {
            clear.iter().flatten().any(|other| length(other.count.value) == length(unclear.value))
        };
        let mut take = |board: &mut PrintedBoard, clause: Span, value: Span, is_bare: bool| {
            board.extend_to(clause.end);
            used.mark(if is_bare { clause } else { understood_part(clause, value, text) }, text);
        };
        for Candidate { clause, count, .. } in clear.iter().flatten() {
            take(board, *clause, count.value, count.is_bare);
        }
        let mut missing = (0..4).filter(|&index| clear[index].is_none());
        if let (Some(fourth), None) = (missing.next(), missing.next()) {
            let likely = self.unclear.iter().filter(|unclear| unclear.is_likely);
            let distance = |unclear: &&UnclearValue| {
                clear.iter().flatten().map(|other| other.clause.start.abs_diff(unclear.clause.start)).min()
            };
            let chosen =
                likely.min_by_key(distance).or(self.unclear.iter().filter(looks_like_a_count).min_by_key(distance));
            if let Some(chosen) = chosen {
                board.set_count(Direction::ALL[fourth], chosen.value);
                take(board, chosen.clause, chosen.value, false);
            }
        }
    }
}

/// A count is nearly always too long to be a side, which spares parsing it.
fn is_written_as(side: usize, value: &str) -> bool {
    (value.len() <= 4 || value.starts_with(['0', '+'])) && value.parse() == Ok(side)
}

/// A clause without the other numbers before or after its value, which may be counts that were not read.
fn understood_part(clause: Span, value: Span, text: &Text) -> Span {
    let holds_number =
        |part: &str| part.bytes().any(|byte| byte.is_ascii_digit()) && telling_numbers(part).next().is_some();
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
    board.add_partial(section, k, value);
    board.extend_to(value.end);
    true
}
