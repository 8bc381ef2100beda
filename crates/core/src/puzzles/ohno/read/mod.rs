//! Reading a 0h n0 file: its rows of cells first, and from those a board or an answer.

mod answer;
mod cells;
mod problem;

use std::collections::HashSet;

pub use answer::{Block, PaintedGrids};
pub use cells::{Cell, Value};

use self::cells::{CellRow, Gap};
use super::Unpainted;
use super::board::MAX_SIDE;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Answer, Claims, Likeness, MAX_TITLE_LINES, Reading, Role};
use crate::text::Text;

const FEWEST_SUDOKU_CLUES: usize = 17;

pub fn read(text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
    let rows = cells::rows(text, budget)?;
    let start = problem::Start::find(&rows, text);
    let likeness = start.map_or(Likeness::None, |start| likeness(&rows, start, text));
    if role != Some(Role::Problem) {
        budget.check()?;
        let answer = PaintedGrids::new(&rows);
        let is_set_out_as_problem = start.is_some_and(|start| start.is_set_out_as_problem(&rows));
        let denies =
            || Claims::among_unused(answer.account(), text, budget).map(|claims| claims.denies_below(answer.account()));
        let is_answer = (start.is_some() && !is_set_out_as_problem) || answer.has_painted_grid() || denies()?;
        if role.is_some() || is_answer {
            return Ok(Reading::answer(likeness, answer));
        }
    }
    let board = problem::board(&rows, start, text, budget);
    // The search for the cause of a refusal stops early when time runs out.
    budget.check()?;
    Ok(Reading::problem(likeness, board.map(Unpainted::new)))
}

/// What marks a board out among grids of numbers is its red and empty cells, and grades that are all small.
fn likeness(rows: &[CellRow], start: problem::Start, text: &Text) -> Likeness {
    let first = &rows[start.first_row];
    if first.lines_above > MAX_TITLE_LINES {
        return Likeness::None;
    }
    let side = start.side.clamp(1, MAX_SIDE);
    let grid: Vec<Vec<Cell>> = start.rows(rows, text).take(side + 1).map(|(_, cells)| cells).collect();
    let cells: Vec<&Cell> = grid.iter().take(side).flatten().collect();
    if side == 1 {
        let is_one_cell =
            grid.len() == 1 && (start.size_line.is_some() || (first.gap != Gap::Words && cells[0].is_red()));
        return if is_one_cell && cells.len() == 1 && cells[0].fits(2) { Likeness::Sound } else { Likeness::None };
    }
    let Some(width) = grid.first().map(Vec::len) else { return Likeness::None };
    let is_declared = start.size_line.is_some();
    let is_square = grid.len() >= side && grid[..side].iter().all(|row| row.len() == side);
    // A 0 or a -1 in the last cell alone is common to other puzzles on grids.
    let before_last = &cells[..cells.len().min(side * side - 1)];
    let has_red_or_empty = before_last.iter().any(|cell| cell.is_red() || cell.is_empty());
    let has_small_grades = cells.iter().filter(|cell| cell.fits(width)).count() * 4 >= cells.len() * 3;
    let has_reds = grid.len() > 1 && cells.iter().any(|cell| cell.is_red());

    // Under a line of words, with no size line and no red cell, zeros make a table of marks or an array in a program.
    let has_zeros = cells.iter().any(|cell| cell.value == Value::Number(0));
    if !is_declared && !has_reds && has_zeros && first.gap == Gap::Words && !first.is_in_list {
        return Likeness::None;
    }
    // A table runs on past the square, where an answer below its problem would have a red cell or a gap.
    let runs_on = start.rows(rows, text).nth(side).is_some_and(|(row, _)| row.gap == Gap::None && row.width() == side);
    let is_table = !is_declared && has_zeros && runs_on && !rows.iter().flat_map(|row| &row.cells).any(Cell::is_red);
    if is_table || (is_square && is_another_puzzle(&cells, side)) {
        return Likeness::None;
    }
    let is_declared_board = is_declared && has_red_or_empty && width == side && grid.len() <= side;
    let is_graded = has_small_grades && (is_square || has_reds || (is_declared && has_red_or_empty));
    let has_numbers =
        is_declared || cells.iter().any(|cell| text.slice(cell.span).contains(|c: char| c.is_ascii_digit()));
    match (has_numbers && (is_declared_board || is_graded), start.is_sheet) {
        // Without its empty cells, the rest of a sheet could pass for something else.
        (true, true) if is_declared_board && is_graded => Likeness::Evident,
        (true, _) => Likeness::Sound,
        (false, _) => Likeness::None,
    }
}

/// Sliding tiles, a table of distances and a sudoku have the outline of a board too, but not its clues.
fn is_another_puzzle(cells: &[&Cell], side: usize) -> bool {
    let clue = |(at, cell): (usize, &&Cell)| match cell.value {
        Value::Number(clue @ 1..) => Some((at / side, at % side, clue as usize)),
        _ => None,
    };
    let clues = || cells.iter().enumerate().filter_map(clue);
    let are_distinct_in = |group: fn(usize, usize) -> usize| {
        let mut seen = HashSet::new();
        clues().all(|(row, col, clue)| seen.insert((group(row, col), clue)))
    };
    let are_tiles =
        clues().count() + 1 == cells.len() && clues().all(|(.., clue)| clue < cells.len()) && are_distinct_in(|_, _| 0);
    let too_large = clues().filter(|&(.., clue)| clue > 2 * (side - 1)).count();
    let is_sudoku = || {
        side == 9
            && clues().filter(|&(.., clue)| clue <= side).count() >= FEWEST_SUDOKU_CLUES
            && are_distinct_in(|row, _| row)
            && are_distinct_in(|_, col| col)
            && are_distinct_in(|row, col| row / 3 * 3 + col / 3)
    };
    let has_reds = cells.iter().any(|cell| cell.is_red());
    (are_tiles && (side > 2 || !has_reds))
        || (!has_reds && ((too_large > side && 4 * too_large > cells.len()) || is_sudoku()))
}
