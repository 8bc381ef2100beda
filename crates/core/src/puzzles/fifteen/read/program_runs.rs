//! Sorting the boards of a file into the last run of the program, earlier runs, and copies of the problem.

use foldhash::HashSet;

use super::shelf::NO_BOARD;
use super::used::UsedParts;
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::fifteen::Fifteen;
use crate::puzzles::fifteen::board_index::BoardIndex;
use crate::puzzles::fifteen::printed::{LoneNumber, PrintedBoard};
use crate::puzzles::fifteen::solution_file::SolutionFile;
use crate::text::{Span, Text};

pub fn last_run(
    printed: Vec<PrintedBoard>,
    mut used: UsedParts,
    options: Fifteen,
    text: &Text,
    budget: &Budget,
) -> Result<SolutionFile, OutOfTime> {
    let mut earlier_boards = without_copies_and_strays(printed, &mut used, text, budget)?;
    let boards = match start_of_last_run(&earlier_boards) {
        Some(start) => earlier_boards.split_off(start),
        None => std::mem::take(&mut earlier_boards),
    };
    if let Some((first, last)) = earlier_boards.first().zip(earlier_boards.last()) {
        used.set_aside(Span::new(first.extent().start, last.extent().end), "an earlier run", text);
    }
    let mut account = used.into_account(text);
    let count_line = count_line(&boards);
    count_line.inspect(|number| account.mark_used(number.span));
    Ok(SolutionFile { boards, earlier_boards, count_line, account, options, refusal: None })
}

/// Leaves out the boards without values that are no part of the answer.
fn without_copies_and_strays(
    mut printed: Vec<PrintedBoard>,
    used: &mut UsedParts,
    text: &Text,
    budget: &Budget,
) -> Result<Vec<PrintedBoard>, OutOfTime> {
    if printed.iter().all(PrintedBoard::has_values) {
        return Ok(printed);
    }
    let answered = BoardIndex::new(&printed, budget)?;
    let sides: HashSet<_> = printed.iter().filter(|board| board.has_values()).map(PrintedBoard::side).collect();
    let what_else = |printed: &PrintedBoard| match printed.board() {
        _ if printed.has_values() => None,
        Ok(board) if answered.first(board).is_some() => Some("a copy of the problem"),
        // Only a sound board of 3×3 or more cannot come about by chance.
        Ok(board) if board.side > 2 => None,
        _ => (!sides.contains(&printed.side())).then_some(NO_BOARD),
    };
    let mut verdicts = printed.iter().map(what_else).collect::<Vec<_>>().into_iter();
    drop(answered);
    let mut numbers_above = [None; 2];
    printed.retain_mut(|board| {
        // A count line above a copy of the problem serves the answer too.
        if board.numbers_above()[0].is_some() && (board.has_values() || numbers_above[0].is_none()) {
            numbers_above = board.numbers_above();
        }
        let what = verdicts.next().flatten();
        match what {
            Some(what) => used.set_aside(board.extent(), what, text),
            None => board.set_numbers_above(std::mem::take(&mut numbers_above)),
        }
        what.is_none()
    });
    Ok(printed)
}

/// The number that counts these boards: one that agrees with them, or else the nearest that has a line to itself.
fn count_line(boards: &[PrintedBoard]) -> Option<LoneNumber> {
    let own_numbers = usize::from(are_numbered(boards) && number_of(&boards[0]) <= Some(1));
    let mut candidates = boards.first()?.numbers_above().into_iter().flatten().skip(own_numbers);
    let agreeing = candidates.clone().find(|number| number.value == boards.len());
    agreeing.or_else(|| candidates.find(|number| !number.is_labelled))
}

fn number_of(board: &PrintedBoard) -> Option<usize> {
    board.numbers_above()[0].map(|number| number.value)
}

/// Whether the first two boards bear numbers of their own, one after the other.
fn are_numbered(boards: &[PrintedBoard]) -> bool {
    matches!(boards, [first, second, ..] if number_of(first).is_some_and(|number| number_of(second) == Some(number + 1)))
}

/// Where the last of several whole runs begins.
fn start_of_last_run(boards: &[PrintedBoard]) -> Option<usize> {
    if count_line(boards).is_some_and(|count| count.value == boards.len()) {
        return None;
    }
    let start = after_last_count_line(boards).or_else(|| after_last_repetition(boards))?;
    boards[start..].iter().any(PrintedBoard::has_counts).then_some(start)
}

/// In a file with count lines, a whole run opens with the number of the boards that are left.
fn after_last_count_line(boards: &[PrintedBoard]) -> Option<usize> {
    boards.first()?.numbers_above()[0]?;
    (1..boards.len()).rev().find(|&start| {
        let (run, before) = (&boards[start..], &boards[start - 1..]);
        let is_own_number = are_numbered(before) && are_numbered(run);
        // A labelled number is too often something else, unless the boards start again with it.
        let starts_again = || boards[0].board().is_ok() && boards[0].board() == boards[start].board();
        count_line(run).is_some_and(|count| count.value == run.len() && (!count.is_labelled || starts_again()))
            && !is_own_number
    })
}

/// Without count lines, runs show as one list of several boards that is printed again and again.
fn after_last_repetition(boards: &[PrintedBoard]) -> Option<usize> {
    let first = boards.first()?.board().ok()?;
    let length = 1 + boards[1..].iter().position(|printed| printed.board() == Ok(first))?;
    let repeats =
        boards.iter().zip(&boards[length..]).all(|(earlier, later)| earlier.board().ok() == later.board().ok());
    (length > 1 && boards.len().is_multiple_of(length) && repeats).then(|| boards.len() - length)
}
