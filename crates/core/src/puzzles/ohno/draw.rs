//! Boards as text and as pictures.

use super::board::{Board, Given, Painting, grades};
use crate::grid::{Grid, Point};
use crate::picture::{Ink, Marks, Scene, TooLarge};
use crate::text::counted;

pub const RED: i64 = -1;

fn number(given: Given) -> i64 {
    match given {
        Given::Red => RED,
        Given::Empty => 0,
        Given::Blue(grade) => grade.into(),
    }
}

/// A painting as a solution shows it.
pub fn printed(painting: &Painting) -> Grid<i64> {
    let grades = grades(painting);
    Grid::from_fn(painting.width(), painting.height(), |at| if painting[at] { grades[at].into() } else { RED })
}

pub fn grid_text(grid: &Grid<i64>) -> String {
    grid.rows().map(|row| row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n").collect()
}

pub fn problem_text(board: &Board) -> String {
    format!("{}\n{}", board.width(), grid_text(&Grid::from_fn(board.width(), board.height(), |at| number(board[at]))))
}

/// What was given is dark, and what was painted is light. Red cells bear no number.
pub fn scene(title: String, board: &Board, printed: Option<&Grid<i64>>) -> Result<Scene, TooLarge> {
    let mut scene = Scene::board(title, board.width(), board.height())?;
    let shown = |at: Point| printed.map_or(number(board[at]), |printed| printed[at]);
    for (ink, legend, is_given, sign) in [
        (Ink::Blue, "given blue", true, 1),
        (Ink::Red, "given red", true, -1),
        (Ink::Sky, "painted blue", false, 1),
        (Ink::PaleRed, "painted red", false, -1),
        (Ink::Mist, "empty", false, 0),
    ] {
        let cells = board
            .points()
            .filter(|&at| shown(at).signum() == sign && is_given == (sign != 0 && shown(at) == number(board[at])));
        let label = |at: Point| if sign > 0 { shown(at).min(9999).to_string() } else { String::new() };
        scene.add(ink, legend, Marks::Pieces(cells.map(|at| (at, label(at))).collect()));
    }
    Ok(scene)
}

/// What one step paints, and the cell that it reasons from.
pub struct Stroke {
    pub cells: Vec<Point>,
    pub is_blue: bool,
    pub subject: Option<Point>,
}

/// The board after some steps of reasoning, with the last of them framed.
pub fn part_way(board: &Board, strokes: &[Stroke]) -> Result<Scene, TooLarge> {
    let mut scene = scene(format!("After {}", counted(strokes.len(), "step")), board, None)?;
    for (ink, legend, is_blue) in [(Ink::Sky, "painted blue", true), (Ink::PaleRed, "painted red", false)] {
        let cells = strokes.iter().filter(|stroke| stroke.is_blue == is_blue).flat_map(|stroke| &stroke.cells);
        scene.add(ink, legend, Marks::Pieces(cells.map(|&at| (at, String::new())).collect()));
    }
    let (subject, cells) = strokes.last().map(|last| (last.subject, last.cells.clone())).unwrap_or_default();
    Ok(scene.with_frames(Ink::Green, "the reason", subject).with_frames(Ink::Black, "this step", cells))
}
