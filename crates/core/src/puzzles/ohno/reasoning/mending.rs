//! Finds a second solution by changing one cell of the first, and mending what that breaks.
//!
//! It touches only the cell's surroundings, whereas the solver paints the whole board for each question.

use crate::grid::Point;
use crate::puzzles::ohno::board::Painting;
use crate::puzzles::ohno::desk::Desk;

/// What takes more guesses is left to the solver, which learns from its dead ends.
const MOST_GUESSES: usize = 300;

/// The cells that differ in some solution in which `cell` does. `None` proves nothing.
pub fn differing_at(desk: &mut Desk, solution: &Painting, cell: Point) -> Option<Vec<Point>> {
    let start = desk.painted().len();
    Mender { desk, solution, start, guesses_left: MOST_GUESSES }.guess(cell, !solution[cell])
}

struct Mender<'m, 'b> {
    desk: &'m mut Desk<'b>,
    solution: &'m Painting,
    /// How many cells were painted before the first guess.
    start: usize,
    guesses_left: usize,
}

impl Mender<'_, '_> {
    fn guess(&mut self, cell: Point, is_blue: bool) -> Option<Vec<Point>> {
        self.guesses_left = self.guesses_left.checked_sub(1)?;
        let before = self.desk.painted().len();
        self.desk.paint(cell, is_blue);
        let differing = self.mend();
        self.desk.take_back(before);
        differing
    }

    fn mend(&mut self) -> Option<Vec<Point>> {
        while self.desk.deduce().ok()?.is_some() {}
        let (desk, solution) = (&*self.desk, self.solution);
        let is_blue = |at: Point| desk.colour(at).unwrap_or(solution[at]);
        let guessed = desk.painted()[self.start..].iter().copied();
        let differing: Vec<Point> = guessed.filter(|&at| is_blue(at) != solution[at]).collect();
        let broken = differing.iter().flat_map(|&at| desk.concerned_with(at)).find(|&at| !desk.is_kept(at, is_blue));
        let Some(subject) = broken else { return Some(differing) };
        let cell = desk.open_cell_of(subject)?;
        self.guess(cell, solution[cell]).or_else(|| self.guess(cell, !solution[cell]))
    }
}
