//! What the start of a text shows: how much it is like a file of this puzzle, and which of the two.

use std::collections::HashSet;

use super::answer::AnswerReader;
use super::clause::clauses;
use super::phrasebook::Phrasebook;
use super::row::is_space;
use super::source_code::{is_program, leads_to_array};
use super::wording::{Meaning, Sign, meaning};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Likeness, MAX_TITLE_LINES, Role};
use crate::puzzles::fifteen::board::{Direction, MAX_SIDE, USUAL_BLOCKS, USUAL_HIGHEST, USUAL_SIDE};
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::text::{Line, Span, Text};

/// Besides titles, a count line, a board's number and a heading may stand above the first board.
const MOST_LINES_ABOVE: usize = MAX_TITLE_LINES + 3;
/// The first count may follow a copy of the whole problem. It is sought this far.
const SEARCHED_BYTES: usize = 256 << 10;
const SEARCHED_WORDED_LINES: usize = 1000;
/// Only a file on one line has more boards than this near its top.
const MOST_RATED_BOARDS: usize = 100;
/// So few bytes have room for a count line, and none for the start of another puzzle.
const EVIDENT_BYTES: usize = 12;
const DAYS_IN_WEEK: usize = 7;
const MOST_DAYS_IN_MONTH: i64 = 31;

pub struct Opening {
    pub likeness: Likeness,
    pub role: Role,
}

impl Opening {
    pub fn of(text: &Text, budget: &Budget) -> Result<Self, OutOfTime> {
        let boards = first_boards(text, budget)?;
        let mut best: Option<(Likeness, &PrintedBoard)> = None;
        for board in &boards {
            budget.check()?;
            let likeness = likeness(board, text);
            if best.is_none_or(|(earlier, _)| likeness > earlier) {
                best = Some((likeness, board));
            }
            if likeness >= Likeness::Sound {
                break;
            }
        }
        let Some((likeness, board)) = best else {
            let mut with_sign = text.lines().take(SEARCHED_WORDED_LINES).filter(|line| line.text.contains(" = "));
            let role = if with_sign.any(is_reverse_count) { Role::Answer } else { Role::Problem };
            return Ok(Self { likeness: Likeness::None, role });
        };
        let has_counts = has_counts_below(board, likeness, text, budget)?;
        let role = if has_counts { Role::Answer } else { Role::Problem };
        let above = text.lines_in(Span::new(text.body_span().start, boards[0].first_row().start));
        let likeness = match has_counts {
            _ if above.clone().any(leads_to_array) || is_program(text) => Likeness::None,
            true => Likeness::Evident,
            false => likeness,
        };
        Ok(Self { likeness, role })
    }
}

/// The boards, sound or broken, that begin near the top. Text with no rows there is given up at once.
fn first_boards(text: &Text, budget: &Budget) -> Result<Vec<PrintedBoard>, OutOfTime> {
    let (mut reader, mut rows) = (AnswerReader::new(text, budget), text.rows());
    let mut phrasebook = Phrasebook::default();
    let (mut lines, mut widest, mut top_end) = (0, 0, usize::MAX);
    while let Some(row) = rows.next_row() {
        reader.take(&row, &mut phrasebook)?;
        lines += 1;
        if lines <= MOST_LINES_ABOVE + 1 {
            (top_end, widest) = (row.span().end, widest.max(row.tokens.len()));
        }
        let other_lines = lines.saturating_sub(reader.wide_rows);
        // A table may have a rule under each row.
        let has_strayed = other_lines > MOST_LINES_ABOVE + reader.wide_rows;
        let is_past_any_board = reader.wide_rows > MOST_LINES_ABOVE + widest.min(MAX_SIDE);
        if has_strayed || is_past_any_board {
            break;
        }
    }
    let (mut boards, _) = reader.finish();
    boards.retain(|board| board.first_row().start < top_end);
    boards.truncate(MOST_RATED_BOARDS);
    Ok(boards)
}

/// How much one board, without its counts, speaks for this puzzle.
fn likeness(printed: &PrintedBoard, text: &Text) -> Likeness {
    let grid = Grid::from(printed, text);
    let has_count_line = printed.numbers_above()[0].is_some_and(|number| !number.is_labelled);
    match printed.board() {
        // Any three numbers make a 2×2 board, so it must stand by itself.
        Ok(board) if board.side == 2 && !has_count_line && !grid.opens_text => Likeness::None,
        // So many distinct labels are too large for the grades of another puzzle's grid.
        Ok(board) if board.side >= USUAL_SIDE && has_count_line && printed.first_row().start < EVIDENT_BYTES => {
            Likeness::Evident
        }
        Ok(_) => Likeness::Sound,
        Err(_) if grid.is_calendar => Likeness::None,
        Err(_) if has_count_line && grid.begins_with_usual_board => Likeness::Outline,
        Err(_) if grid.has_outline || (grid.has_usual_labels && !grid.runs_on) => Likeness::Outline,
        Err(_) => Likeness::None,
    }
}

/// The looks of a board's rows, which tell a broken board from an unrelated list of numbers.
struct Grid {
    /// Whether no row of numbers stands above it.
    opens_text: bool,
    /// Whether it has as many rows as columns, with the space last and at most one more 0.
    has_outline: bool,
    /// Whether its numbers are mostly distinct, not much higher than it has blocks, and fill a good part of it.
    has_usual_labels: bool,
    /// Whether its first numbers are the labels of a 4×4 board, however they are broken into rows.
    begins_with_usual_board: bool,
    /// Whether full rows go on past the end of a board.
    runs_on: bool,
    /// Whether its rows are weeks: seven wide, and counting up through the days of a month.
    is_calendar: bool,
}

impl Grid {
    fn from(printed: &PrintedBoard, text: &Text) -> Self {
        let side = printed.side();
        let (mut rows, mut lengths, mut labels) = (text.rows_in(printed.extent()), Vec::new(), Vec::new());
        while let Some(row) = rows.next_values().filter(|_| lengths.len() <= side) {
            let ends_in_space = row.tokens.last().is_some_and(|last| is_space(text, last));
            if lengths.len() < side {
                labels.extend(row.tokens.iter().filter_map(|token| token.number));
            }
            lengths.push(row.tokens.len() - usize::from(ends_in_space));
            if row.tokens.len() >= USUAL_BLOCKS && row.tokens.len() > side {
                break;
            }
        }
        let highest = (2 * side * side).max(USUAL_HIGHEST as usize) as i64;
        let usual: HashSet<_> = labels.iter().filter(|label| (1..=highest).contains(label)).collect();
        let mut above = text.rows_in(Span::new(text.body_span().start, printed.first_row().start));
        let full_rows = lengths.iter().take_while(|&&length| length == side).count();
        let (mut rows, mut first_numbers) = (text.rows_in(printed.extent()), Vec::new());
        while let Some(row) = rows.next_values().filter(|_| first_numbers.len() < USUAL_BLOCKS) {
            first_numbers.extend(row.tokens.iter().map(|token| token.number.unwrap_or(0)));
        }
        let is_label = |number: &&i64| (1..=USUAL_HIGHEST.into()).contains(*number);
        let first_labels: HashSet<_> = first_numbers.iter().take(USUAL_BLOCKS).filter(is_label).collect();
        Self {
            begins_with_usual_board: first_labels.len() == USUAL_BLOCKS,
            opens_text: std::iter::from_fn(|| above.next_row().map(|row| row.is_numbers()))
                .all(|is_numbers| !is_numbers),
            has_outline: full_rows + 1 == side
                && lengths.get(full_rows) == Some(&full_rows)
                && labels.iter().filter(|&&label| label == 0).count() <= 2,
            has_usual_labels: 4 * usual.len() >= 3 * labels.len() && 4 * labels.len() >= side * side.min(MAX_SIDE / 2),
            runs_on: full_rows > side,
            is_calendar: side == DAYS_IN_WEEK
                && labels.iter().all(|&day| day <= MOST_DAYS_IN_MONTH)
                && labels.windows(2).all(|days| days[1] == days[0] + 1 || days[1] == 1),
        }
    }
}

/// Whether counts stand below a board. Where the board is doubtful, only a reverse count will do.
fn has_counts_below(board: &PrintedBoard, likeness: Likeness, text: &Text, budget: &Budget) -> Result<bool, OutOfTime> {
    let is_telling = |clause: Line| match meaning(clause) {
        Meaning::Count(count) if count.is_number && count.direction.is_reverse() => true,
        _ if likeness == Likeness::None => false,
        Meaning::Count(count) => {
            // `Rows: 12` may be a remark on a 15-File.
            let value = text.slice(count.value);
            let is_remark = value.parse() == Ok(board.side()) || (count.sign != Sign::Equals && value.len() <= 2);
            // `row = TODO` is an answer that is not finished.
            (count.is_number || count.sign == Sign::Equals || count.direction.is_reverse())
                && count.is_plain
                && !is_remark
        }
        Meaning::Partial { .. } => clause.text.contains('='),
        Meaning::Prose { .. } => clause.text.trim_end().strip_suffix('=').is_some_and(|name| {
            Direction::ALL.iter().any(|direction| name.trim().eq_ignore_ascii_case(direction.name()))
        }),
        Meaning::Unclear { .. } => false,
    };
    let start = board.first_row().start;
    let searched = if likeness == Likeness::None { board.extent().end } else { start + SEARCHED_BYTES };
    let lines = text.lines_in(Span::new(start, text.body_span().end)).take_while(|line| line.start <= searched);
    let worded = lines.filter(|line| line.text.bytes().any(|byte| byte >= b':'));
    for clause in worded.take(SEARCHED_WORDED_LINES).flat_map(|line| clauses(line).take(SEARCHED_WORDED_LINES)) {
        budget.check()?;
        if is_telling(clause) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a line gives a reverse count, which hardly any other output does.
pub fn is_reverse_count(line: Line) -> bool {
    matches!(meaning(line), Meaning::Count(count) if count.is_number && count.direction.is_reverse())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_calendar_is_no_board_cut_short() {
        let likeness = |saved: &str| Opening::of(&Text::from(saved), &Budget::unlimited()).unwrap().likeness;
        assert_eq!(likeness("May\n3 4 5 6 7 8 9\n10 11 12 13 14 15 16\n17 18 19 20 21 22 23\n"), Likeness::None);
        assert_eq!(likeness("1 2 3 4\n5 6 7 8\n9 10 11 12\n"), Likeness::Outline);
    }
}
