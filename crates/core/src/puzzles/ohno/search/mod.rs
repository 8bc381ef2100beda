//! Solves a board, and tells whether a solution is the only one.
//!
//! The rules narrow the bounds of what each clue sees, and that alone solves a board made for
//! people. Where it stalls the solver guesses, and each contradiction teaches it a nogood, so that
//! no dead end is entered twice (lazy clause generation). Where conflicts are many, a forecast of
//! each cell's colour steers the guesses.

mod dependents;
mod forecast;
mod learn;
mod literal;
mod model;
mod nogoods;
mod order;
mod rules;
mod solver;
#[cfg(test)]
pub mod tests;
mod trail;

use self::literal::Literal;
pub(super) use self::model::blue;
pub(super) use self::solver::Solver;
use super::board::{Board, Given, Painting};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Direction, Grid, Point};

/// A painting that meets every rule, or `None` if there is none.
pub fn solve(board: &Board, budget: &Budget) -> Result<Option<Painting>, OutOfTime> {
    let mut solver = Solver::new(board, budget)?;
    if !solver.solve(board)? {
        return Ok(None);
    }
    // No clue sees a lone blue cell, so it can be painted red afterwards.
    let is_blue = |point| solver.holds(blue(board.offset(point)));
    let has_company = |point| board.neighbours(point).any(is_blue);
    Ok(Some(Grid::from_fn(board.width(), board.height(), |point| is_blue(point) && has_company(point))))
}

/// Where another solution differs from `solution`, or `None` if that is the only one.
pub fn difference(board: &Board, solution: &Painting, budget: &Budget) -> Result<Option<Vec<Point>>, OutOfTime> {
    budget.check()?;
    if let Some(cell) = free_cell(board, solution) {
        return Ok(Some(vec![cell]));
    }
    let mut rivals = Rivals::new(board, solution, budget)?;
    // Each cell that cannot differ becomes a fact, which shortens the proofs for the rest.
    solution.points().find_map(|cell| rivals.differing_at(cell).transpose()).transpose()
}

/// Finds solutions other than a known one.
pub struct Rivals<'a> {
    solver: Solver<'a>,
    solution: &'a Painting,
}

impl<'a> Rivals<'a> {
    pub fn new(board: &Board, solution: &'a Painting, budget: &'a Budget) -> Result<Self, OutOfTime> {
        let mut solver = Solver::without_lone_blues(board, budget)?;
        solver.prefer(solution.cells());
        Ok(Self { solver, solution })
    }

    /// Admits only the solutions that agree at `cell` from now on.
    pub fn settle(&mut self, cell: Point) {
        self.solver.state(painted(self.solution.offset(cell), self.solution[cell]));
    }

    /// All the cells that differ in some solution in which `cell` does.
    pub fn differing_at(&mut self, cell: Point) -> Result<Option<Vec<Point>>, OutOfTime> {
        let opposite = |at: Point| painted(self.solution.offset(at), !self.solution[at]);
        if !self.solver.search(Some(opposite(cell)))? {
            return Ok(None);
        }
        let differing = self.solution.points().filter(|&at| self.solver.holds(opposite(at))).collect();
        self.solver.restart();
        self.solver.prefer(self.solution.cells());
        Ok(Some(differing))
    }
}

/// An empty cell that can change colour on its own, as one can on nearly every sparse board.
fn free_cell(board: &Board, solution: &Painting) -> Option<Point> {
    let in_sight = in_sight_of_clues(board, solution);
    let company = |point| board.neighbours(point).filter(|&other| solution[other]);
    let leaves_no_lone_blue = |point| {
        if solution[point] {
            company(point).all(|other| company(other).count() > 1)
        } else {
            company(point).count() > 0
        }
    };
    board.points().find(|&point| board[point] == Given::Empty && !in_sight[point] && leaves_no_lone_blue(point))
}

/// The blue cells that some clue sees, and the red ones that end a clue's view.
fn in_sight_of_clues(board: &Board, solution: &Painting) -> Grid<bool> {
    let is_clue = |point: Point| matches!(board[point], Given::Blue(_));
    let mut in_sight = Grid::filled(board.width(), board.height(), false);
    for clue in board.points().filter(|&point| is_clue(point)) {
        for direction in Direction::ALL {
            let mut point = clue;
            while let Some(next) = board.step(point, direction) {
                in_sight[next] = true;
                // The next clue looks on from here, so that no line is walked twice.
                if !solution[next] || is_clue(next) {
                    break;
                }
                point = next;
            }
        }
    }
    in_sight
}

fn painted(cell: usize, is_blue: bool) -> Literal {
    if is_blue { blue(cell) } else { !blue(cell) }
}
