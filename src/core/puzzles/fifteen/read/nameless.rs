//! Counts whose names are missing, or in a language that we do not know.
//!
//! From 3×3 up a board's four counts are equal, so four equal values under it need no names.

use crate::core::puzzle::Account;
use crate::core::puzzles::fifteen::solution_file::{PrintedBoard, telling_numbers};
use crate::core::text::{Line, Span, Text};

/// A further number of this length could be the real count, where a timing is shorter.
const RIVAL_DIGITS: usize = 6;

pub fn take_nameless_counts(boards: &mut [PrintedBoard], account: &mut Account, text: &Text) {
    let mut end = text.body_span().end;
    for board in boards.iter_mut().rev() {
        if board.side > 2
            && !board.has_values()
            && board.board().is_ok()
            && let Some(counts) = four_equal_values(Span::new(board.extent.end, end), text)
        {
            board.counts = counts.map(|(_, value)| Some(value));
            board.extent.end = counts[3].0.end;
            counts.into_iter().for_each(|(line, _)| account.mark_used(line));
        }
        end = board.first_row.start;
    }
}

/// The first four lines with their values, if all give the same one and nothing after them could be a count.
fn four_equal_values(below: Span, text: &Text) -> Option<[(Span, Span); 4]> {
    let mut lines = text.lines_in(below).filter(|line| line.text.contains(char::is_alphanumeric));
    let mut next = || lines.next().and_then(|line| Some((line.span(), only_value(line)?)));
    let counts = [next()?, next()?, next()?, next()?];
    let are_equal = counts.iter().all(|&(_, value)| text.slice(value) == text.slice(counts[0].1));
    let has_rival = lines.any(|line| telling_numbers(line.text).any(|digits| digits.len() >= RIVAL_DIGITS));
    (are_equal && !has_rival).then_some(counts)
}

fn only_value(line: Line) -> Option<Span> {
    let digits = line.text.trim_matches(|c: char| !c.is_ascii_digit());
    let (before, after) = line.text.split_once(digits)?;
    let is_plain = telling_numbers(digits).next() == Some(digits) && !before.ends_with('-') && !after.starts_with('!');
    let start = line.start + before.len();
    is_plain.then(|| Span::new(start, start + digits.len()))
}
