//! Counts whose names are missing, or in a language that we do not know.
//!
//! From 3×3 up a board's four counts are equal, so four equal values under it need no names.

use super::used::UsedParts;
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::fifteen::board::Direction;
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::puzzles::fifteen::solution_file::telling_numbers;
use crate::text::{Line, Span, Text};

/// A further number of this length could be the real count, where a timing is shorter.
const RIVAL_DIGITS: usize = 6;

/// Returns the lines that were taken.
pub fn take_nameless_counts(boards: &mut [PrintedBoard], text: &Text, budget: &Budget) -> Result<UsedParts, OutOfTime> {
    let mut used = UsedParts::default();
    for index in 0..boards.len() {
        budget.check_at(index)?;
        let end = boards.get(index + 1).map_or(text.body_span().end, |next| next.first_row().start);
        let board = &mut boards[index];
        if board.side() > 2
            && !board.has_values()
            && board.board().is_ok()
            && let Some(counts) = four_equal_values(Span::new(board.extent().end, end), text)
        {
            for (direction, (line, value)) in Direction::ALL.into_iter().zip(counts) {
                board.set_count(direction, value);
                board.extend_to(line.end);
                used.mark(line, text);
            }
        }
    }
    Ok(used)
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
