//! A 0h n0 board, and what its blue cells see once it is painted.

use crate::grid::{Grid, Point};

pub const MAX_SIDE: usize = 500;

/// What the problem says of one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Given {
    Red,
    Empty,
    /// A blue cell that must see this many others: at least 1, perhaps more than the board allows.
    Blue(u32),
}

/// Always square.
pub type Board = Grid<Given>;

/// True where a cell is blue.
pub type Painting = Grid<bool>;

/// How many other blue cells each blue cell sees; 0 for a red one.
pub fn grades(painting: &Painting) -> Grid<u32> {
    let side = painting.width();
    let mut grades = Grid::filled(side, side, 0);
    for line in 0..side {
        let across: Vec<Point> = (0..side).map(|col| Point::new(line, col)).collect();
        let down: Vec<Point> = (0..side).map(|row| Point::new(row, line)).collect();
        for cells in [across, down] {
            for run in cells.split(|&cell| !painting[cell]) {
                for &cell in run {
                    grades[cell] += run.len() as u32 - 1;
                }
            }
        }
    }
    grades
}
