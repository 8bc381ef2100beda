//! A solved board, with the reason why it has no solution or several.

use std::io::{self, Write};
use std::sync::OnceLock;

use serde_json::json;

use super::board::{Board, Painting};
use super::conflict::Conflict;
use super::{draw, reasoning, search, words};
use crate::budget::{Budget, OutOfTime};
use crate::grid::Point;
use crate::picture::{Ink, Scene, TooLarge};
use crate::puzzle::{Explanation, NO_SOLUTION, Solution};

/// On a wider board, looking for a second solution can cost more than finding the first. So only the record asks.
const QUICKLY_COMPARED_SIDE: usize = 25;

pub struct Painted {
    board: Board,
    painting: Option<Painting>,
    conflict: OnceLock<Conflict>,
    difference: OnceLock<Result<Option<Vec<Point>>, OutOfTime>>,
}

impl Painted {
    pub fn new(board: Board, painting: Option<Painting>) -> Self {
        Self { board, painting, conflict: OnceLock::new(), difference: OnceLock::new() }
    }

    fn conflict(&self, budget: &Budget) -> &Conflict {
        self.conflict.get_or_init(|| Conflict::of(&self.board, budget))
    }

    fn difference(&self, painting: &Painting, budget: &Budget) -> &Result<Option<Vec<Point>>, OutOfTime> {
        self.difference.get_or_init(|| search::difference(&self.board, painting, budget))
    }

    /// Where another solution differs, if that is known or quickly found.
    fn known_difference(&self, painting: &Painting, budget: &Budget) -> Option<&[Point]> {
        let is_cheap = self.board.width() <= QUICKLY_COMPARED_SIDE || self.difference.get().is_some();
        is_cheap.then(|| self.difference(painting, budget))?.as_ref().ok()?.as_deref()
    }
}

impl Solution for Painted {
    fn is_solvable(&self) -> bool {
        self.painting.is_some()
    }

    fn summary(&self) -> String {
        let side = self.board.width();
        format!("{side}x{side} board{}", if self.is_solvable() { "" } else { " with no solution" })
    }

    fn details(&self, budget: &Budget) -> serde_json::Value {
        let side = self.board.width();
        match self.painting.as_ref().map(|painting| self.difference(painting, budget)) {
            None => {
                json!({ "side": side, "unique": false, "conflict": words::coordinates(&self.conflict(budget).cells) })
            }
            Some(Ok(Some(cells))) => json!({ "side": side, "unique": false, "differs": words::coordinates(cells) }),
            Some(Ok(None)) => json!({ "side": side, "unique": true }),
            Some(Err(OutOfTime)) => json!({ "side": side, "unique": null }),
        }
    }

    fn notes(&self, budget: &Budget) -> Vec<String> {
        let Some(painting) = &self.painting else { return vec![self.conflict(budget).sentences(&self.board)] };
        let note = |cells| {
            format!("There are several solutions. Another changes the colour of {}.", words::cells(&self.board, cells))
        };
        self.known_difference(painting, budget).map(note).into_iter().collect()
    }

    fn explain(&self, budget: &Budget) -> Explanation {
        match &self.painting {
            Some(painting) => reasoning::towards_solution(&self.board, painting, budget),
            None => reasoning::towards_breach(&self.board, self.conflict(budget), budget),
        }
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        match &self.painting {
            Some(painting) => out.write_all(draw::grid_text(&draw::printed(painting)).as_bytes()),
            None => writeln!(out, "{NO_SOLUTION}"),
        }
    }

    fn scene(&self, budget: &Budget) -> Option<Result<Scene, TooLarge>> {
        let (legend, framed) = match &self.painting {
            Some(painting) => {
                ("differs in another solution", self.known_difference(painting, budget).unwrap_or_default())
            }
            None => ("cannot all hold", self.conflict(budget).cells.as_slice()),
        };
        let scene = draw::scene(self.summary(), &self.board, self.painting.as_ref().map(draw::printed).as_ref());
        Some(scene.map(|scene| scene.with_frames(Ink::Black, legend, framed.iter().copied())))
    }
}
