//! Choosing a board's values from the lines under it, which may hold remarks and timings too.

use super::used::UsedParts;
use super::wording::{NamedCount, Sign};
use crate::puzzles::fifteen::board::{Direction, MAX_SIDE};
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::puzzles::fifteen::quantity::{Quantity, Section};
use crate::puzzles::fifteen::solution_file::{TELLING_DIGITS, telling_numbers};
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

impl Candidate {
    /// Whether it claims to be the same count as `best`. A remark such as `Rows: 12` does not.
    fn rivals(&self, best: &Self, text: &Text) -> bool {
        let scope = |of: &Self| (of.clarity.is_number, of.clarity.is_over_turns, of.run_length);
        let is_alike = text.slice(self.count.name).trim().eq_ignore_ascii_case(text.slice(best.count.name).trim());
        let is_long = text.slice(self.count.value).len() >= TELLING_DIGITS;
        let is_plain = self.clarity.is_plain && (self.clarity == best.clarity || is_long);
        scope(self) == scope(best) && (is_alike || is_plain)
    }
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
    /// Those that gave way to one with another value.
    others: Vec<Candidate>,
    unclear: Vec<UnclearValue>,
}

impl UnderBoard {
    /// Forgets the last board, and begins the next with these values.
    pub fn start_again(&mut self, unclear: Vec<UnclearValue>) {
        self.best = [None; 4];
        self.others.clear();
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
        let candidate = Candidate { count, clarity, clause, run_length };
        let (kept, other) = match self.best[index] {
            Some(best) if clarity <= best.clarity => (best, Some(candidate)),
            weaker => {
                self.best[index] = Some(candidate);
                board.set_count(count.direction, count.value);
                board.set_run_length(run_length);
                (candidate, weaker)
            }
        };
        let Some(other) = other else { return };
        // It may be the fourth count, with its "reverse" lost or misspelt.
        let is_likely = other.clarity == kept.clarity;
        self.take_unclear(UnclearValue { value: other.count.value, clause: other.clause, is_likely });
        if self.others.len() < MOST_UNCLEAR && text.slice(other.count.value) != text.slice(kept.count.value) {
            self.others.push(other);
        }
    }

    pub fn take_unclear(&mut self, unclear: UnclearValue) {
        if self.unclear.len() >= MOST_UNCLEAR {
            self.unclear.drain(MOST_UNCLEAR / 4..MOST_UNCLEAR * 3 / 4);
        }
        self.unclear.push(unclear);
    }

    /// Gives the board its fourth count, if an unclear one stands beside three clear ones, and its second values.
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
        for other @ Candidate { count, .. } in &self.others {
            let is_fourth = Direction::ALL.into_iter().any(|direction| board.count(direction) == Some(count.value));
            if !is_fourth && clear[count.direction as usize].is_some_and(|best| other.rivals(&best, text)) {
                board.add_repeated_count(count.direction, count.value);
            }
        }
        for Candidate { count, .. } in clear.iter().flatten().filter(|best| !best.count.is_bare) {
            if let Some(second) = alternative(count.value, text) {
                board.add_repeated_count(count.direction, second);
            }
        }
    }
}

/// The `7` of `5 or 7`.
fn alternative(value: Span, text: &Text) -> Option<Span> {
    let (_, after) = Expression::read(text.slice(value))?;
    let second = after.trim_start_matches([' ', ',', '(']).strip_prefix("or ")?;
    Expression::read(second).map(|(_, rest)| Span::new(value.end - second.len(), value.end - rest.len()))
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
