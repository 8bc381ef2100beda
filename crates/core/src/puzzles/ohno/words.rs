//! Cells and directions as a player names them.

use serde_json::{Value, json};

use super::board::{Board, Given};
use crate::grid::{Direction, Point};
use crate::text::listed;

const MOST_LISTED: usize = 12;

/// Such as "the 3 in row 1, column 2".
pub fn cell(board: &Board, at: Point) -> String {
    match board[at] {
        Given::Blue(grade) => format!("the {grade} in {}", at.place()),
        Given::Red => format!("the red cell in {}", at.place()),
        Given::Empty => format!("the cell in {}", at.place()),
    }
}

/// The first few, and how many more there are.
pub fn cells(board: &Board, points: &[Point]) -> String {
    let more = points.len().checked_sub(MOST_LISTED + 1).map(|more| format!("{} more", more + 1));
    listed(points.iter().take(MOST_LISTED).map(|&at| cell(board, at)).chain(more))
}

pub fn side(direction: Direction) -> &'static str {
    match direction {
        Direction::East => "to its right",
        Direction::South => "below it",
        Direction::West => "to its left",
        Direction::North => "above it",
    }
}

pub fn colour(is_blue: bool) -> &'static str {
    if is_blue { "blue" } else { "red" }
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// Each as `[row, column]`, from 1.
pub fn coordinates(points: &[Point]) -> Value {
    points.iter().map(|at| json!([at.row + 1, at.col + 1])).collect()
}
