//! Why a board has no solution: a set of its given cells that cannot all hold.
//!
//! Emptying a given cell never takes a solution away. So given cells are left out, many at a time and then one by
//! one, for as long as the board stays unsolvable. What remains is minimal.

use std::cmp::Reverse;
use std::time::Duration;

use super::board::{Board, Given};
use super::desk::Desk;
use super::{search, words};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Grid, Point};

/// The verdict is known by now, so its reason must not hold it up for long.
const TIME_LIMIT: Duration = Duration::from_secs(5);

pub struct Conflict {
    /// In reading order.
    pub cells: Vec<Point>,
    /// False if time ran out while some could still have been left out.
    pub is_minimal: bool,
}

impl Conflict {
    /// `board` has no solution.
    pub fn of(board: &Board, budget: &Budget) -> Self {
        let mut cells: Vec<Point> = board.points().filter(|&at| board[at] != Given::Empty).collect();
        let is_minimal = narrow(board, &mut cells, &budget.within(TIME_LIMIT)).is_ok();
        cells.sort_unstable();
        Self { cells, is_minimal }
    }

    pub fn sentences(&self, board: &Board) -> String {
        let (cells, side) = (words::cells(board, &self.cells), board.width());
        match (self.cells.len(), self.is_minimal) {
            (1, _) => {
                let most = 2 * (side - 1);
                words::capitalised(&format!(
                    "{cells} cannot hold: on a {side}x{side} board, a cell sees at most {most}."
                ))
            }
            (_, true) => format!("These cannot all hold: {cells}. Without any one of them, the others could."),
            (_, false) => format!("These cannot all hold: {cells}. Time ran out, so fewer of them may conflict too."),
        }
    }
}

/// The board with only those of its given cells.
pub fn reduced(board: &Board, kept: &[Point]) -> Board {
    let mut reduced = Grid::filled(board.width(), board.height(), Given::Empty);
    kept.iter().for_each(|&at| reduced[at] = board[at]);
    reduced
}

/// `cells` conflict at every moment, so they are of use even if time runs out.
fn narrow(board: &Board, cells: &mut Vec<Point>, budget: &Budget) -> Result<(), OutOfTime> {
    let conflicts = |kept: &[Point]| Ok(search::solve(&reduced(board, kept), budget)?.is_none());
    // Where the simple rules break down, the conflict is most likely near.
    if let Some(centre) = Desk::new(board).first_breach(budget)? {
        let distance = |at: &Point| at.row.abs_diff(centre.row).max(at.col.abs_diff(centre.col));
        cells.sort_by_key(|at| Reverse(distance(at)));
        let mut reach = 0;
        while let far @ 1.. = cells.partition_point(|at| distance(at) > reach) {
            if conflicts(&cells[far..])? {
                cells.drain(..far);
            }
            reach = 2 * reach + 1;
        }
    }
    let mut batch = cells.len();
    while batch > 1 {
        batch = batch.div_ceil(2);
        let mut start = 0;
        while start < cells.len() {
            let end = cells.len().min(start + batch);
            let rest = [&cells[..start], &cells[end..]].concat();
            if conflicts(&rest)? { *cells = rest } else { start = end }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_time_every_given_cell_is_named_with_a_note() {
        let board = Grid::from_cells(2, vec![Given::Blue(3), Given::Empty, Given::Red, Given::Empty]);
        let late = Conflict::of(&board, &Budget::unlimited().within(Duration::ZERO));
        assert_eq!(late.cells, [Point::new(0, 0), Point::new(1, 0)]);
        assert!(late.sentences(&board).contains("Time ran out"));
        assert_eq!(
            Conflict::of(&board, &Budget::unlimited()).sentences(&board),
            "The 3 in row 1, column 1 cannot hold: on a 2x2 board, a cell sees at most 2."
        );
    }
}
