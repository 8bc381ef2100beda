//! Reading a board, and telling it from a 15-puzzle's.

use std::collections::HashSet;

use super::board::{Board, Given, MAX_SIDE};
use crate::core::grid::Grid;
use crate::core::puzzle::{Likeness, MAX_TITLE_LINES, past_limit};
use crate::core::text::{Finding, Row, Rows, Text, Token, counted};

/// Enough rows to see what a grid is made of.
const TELLING_ROWS: usize = 101;

/// The size line, and the first rows of the grid with a word as `None`.
fn outline(mut rows: Rows, most_rows: usize) -> (Option<i64>, Vec<Vec<Option<i64>>>) {
    let (mut grid, mut titles) = (Vec::new(), 0);
    while let Some(row) = rows.next_row().filter(|_| grid.len() <= most_rows && titles <= MAX_TITLE_LINES) {
        if row.is_prose() {
            titles += usize::from(grid.is_empty());
        } else {
            grid.push(row.tokens.iter().map(|token| token.number).collect::<Vec<_>>());
        }
    }
    match grid.first().map(Vec::as_slice) {
        Some(&[size @ Some(0..)]) => (size, grid.split_off(1)),
        _ => (None, grid),
    }
}

/// A 15-puzzle has distinct labels and one space. Here, grades repeat and reds are many.
pub fn likeness(text: &Text) -> Likeness {
    let (size, grid) = outline(text.sample_rows(), TELLING_ROWS);
    let Some(width) = grid.first().map(Vec::len) else { return Likeness::None };
    if width == 1 {
        let is_one_cell = grid.len() == 1 && (size == Some(1) || grid[0] == [Some(-1)]);
        return if is_one_cell { Likeness::Evident } else { Likeness::None };
    }
    let cells: Vec<i64> = grid.iter().take(width).flatten().flatten().copied().collect();
    let blanks = cells.iter().take(width * width - 1).filter(|&&cell| cell == 0 || cell == -1).count();
    let distinct = |cells: &[i64]| cells.iter().filter(|&&cell| cell > 0).collect::<HashSet<_>>().len();
    let labels = cells.iter().filter(|&&cell| cell > 0).count();
    let is_board_on_a_line = width <= 17 && distinct(&cells[..width.min(cells.len())]) >= 14;
    let is_labelled = is_board_on_a_line || (blanks <= 1 && distinct(&cells) * 4 >= labels * 3 && labels >= 3);
    let has_short_last_row = grid.get(width - 1).is_some_and(|last| last.len() == width - 1);
    let is_declared =
        size == Some(width as i64) && blanks > 0 && !is_board_on_a_line && (grid.len() <= width || !is_labelled);
    let reach = 2 * size.unwrap_or(0).max(width as i64).min(1 << 20);
    let are_grades = cells.iter().filter(|cell| (-1..=reach).contains(*cell)).count() * 4 >= cells.len() * 3;
    let is_graded =
        !is_labelled && are_grades && (size.is_some() || grid.len() > 1) && (blanks > 0 || !has_short_last_row);
    if is_declared || is_graded { Likeness::Evident } else { Likeness::None }
}

/// Whether it is an answer: a grid with no 0, or no size line.
pub fn is_painted(text: &Text) -> bool {
    let (size, grid) = outline(text.rows(), MAX_SIDE);
    !grid.is_empty() && (size.is_none() || !grid.iter().flatten().any(|&cell| cell == Some(0)))
}

/// The size line may be missing, where the file is known to be a problem.
pub fn board(text: &Text) -> Result<Board, Finding> {
    let (mut rows, mut cells) = (text.rows(), Vec::new());
    let mut known_side = None;
    while let Some(row) = rows.next_row() {
        if row.is_prose() && (known_side.is_none() || !row.tokens.iter().any(|token| token.number.is_some())) {
            continue;
        }
        let side = match (known_side, row.tokens) {
            (Some(side), _) => side,
            (None, [size]) if size.number != Some(-1) => {
                known_side = Some(side(size.number, size)?);
                continue;
            }
            (None, tokens) => *known_side.insert(side(Some(tokens.len() as i64), &tokens[0])?),
        };
        if cells.len() == side * side {
            if row.is_prose() {
                continue;
            }
            let finding = Finding::new("count-mismatch", format!("the board has its {} already", counted(side, "row")));
            return Err(finding.at(row.span()).mend("keep one board in a file, with as many rows as columns"));
        }
        for token in row.tokens {
            cells.push(given(&row, token)?);
        }
        if row.tokens.len() != side {
            let finding = Finding::new(
                "row-length",
                format!("this row has {}, but the side is {side}", counted(row.tokens.len(), "number")),
            );
            return Err(finding.at(row.span()).mend("write a number for every cell, and 0 for an empty one"));
        }
    }
    match known_side {
        Some(side) if cells.len() == side * side => Ok(Grid::from_cells(side, cells)),
        Some(side) => {
            let finding = Finding::new(
                "board-cut-short",
                format!("the board ends after {} of its {side} rows", cells.len() / side),
            );
            Err(finding.at(text.end()).mend("add the rows that are missing"))
        }
        None => Err(Finding::new("no-data", "there is no board in this file")
            .at(text.end())
            .mend("write the side n, then n rows of n numbers")),
    }
}

fn side(number: Option<i64>, at: &Token) -> Result<usize, Finding> {
    match number.map(usize::try_from) {
        Some(Ok(side @ 1..=MAX_SIDE)) => Ok(side),
        Some(Ok(1..)) => Err(past_limit(format!("the side is past the limit of {MAX_SIDE}")).at(at.span())),
        _ => Err(Finding::new("bad-size", "the side must be 1 or more").at(at.span())),
    }
}

fn given(row: &Row, token: &Token) -> Result<Given, Finding> {
    match token.number {
        Some(-1) => Ok(Given::Red),
        Some(0) => Ok(Given::Empty),
        Some(grade @ 1..) => Ok(Given::Blue(u32::try_from(grade).unwrap_or(u32::MAX))),
        _ => Err(no_cell(row, token)),
    }
}

pub fn no_cell(row: &Row, token: &Token) -> Finding {
    let finding = Finding::new("bad-cell", format!("`{}` is no cell", row.quote(token)));
    finding.at(token.span()).mend("write -1 for red, 0 for empty, or a blue cell's grade")
}
