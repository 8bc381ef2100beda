//! Makes boards that have one solution, which deduction alone finds.
//!
//! A painting is drawn at random, and clues are placed until every blue cell is one or is seen by
//! one. Were all the red cells given too, each clue would need every cell left in its sight, and so
//! the painting would be forced. It is enough, then, to go through the red cells and give each that
//! cannot be deduced from what came before. That takes time linear in the board.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Given, grades};
use super::search::{Solver, blue};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Direction, Grid, Point};

/// One cell in this many is painted red.
const RED_ONE_IN: u32 = 4;
/// One in this many of the blue cells that need no clue gets one, so that fewer red ones are given.
const SPARE_CLUE_ONE_IN: u32 = 8;

/// A random board with exactly one solution, and with over half of its cells empty.
///
/// At side 2 just half are empty, since no single given cell forces the other three.
pub fn board(side: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<Board, OutOfTime> {
    let fewest_empty = if side == 2 { 2 } else { side * side / 2 + 1 };
    loop {
        let board = forced_board(side, rng, budget)?;
        if board.cells().iter().filter(|&&given| given == Given::Empty).count() >= fewest_empty {
            return Ok(board);
        }
    }
}

fn forced_board(side: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<Board, OutOfTime> {
    // A lone blue cell has grade 0, and so counts as red from here on.
    let grades = grades(&Grid::from_fn(side, side, |_| !rng.random_ratio(1, RED_ONE_IN)));
    budget.check()?;
    let mut points: Vec<Point> = grades.points().collect();
    points.shuffle(rng);
    let (blues, reds): (Vec<Point>, Vec<Point>) = points.iter().partition(|&&point| grades[point] > 0);

    let mut board = Grid::filled(side, side, Given::Empty);
    let mut is_seen = Grid::filled(side, side, false);
    for (round, &point) in blues.iter().enumerate() {
        budget.check_at(round)?;
        if !is_seen[point] || rng.random_ratio(1, SPARE_CLUE_ONE_IN) {
            board[point] = Given::Blue(grades[point]);
            seen_from(point, &grades).for_each(|seen| is_seen[seen] = true);
        }
    }

    let mut solver = Solver::without_lone_blues(&board, budget)?;
    solver.deduce()?;
    for point in reds {
        let is_red = !blue(board.offset(point));
        if !solver.holds(is_red) {
            board[point] = Given::Red;
            solver.state(is_red);
            solver.deduce()?;
        }
    }
    Ok(board)
}

/// The blue cell at `point`, and those that it sees.
fn seen_from(point: Point, grades: &Grid<u32>) -> impl Iterator<Item = Point> {
    Direction::ALL.into_iter().flat_map(move |direction| {
        std::iter::successors(Some(point), move |&from| grades.step(from, direction))
            .take_while(|&seen| grades[seen] > 0)
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::puzzles::ohno::search::{difference, solve};
    use crate::testing::rng;

    fn generated(side: usize, seed: u64) -> Board {
        board(side, &mut rng(seed), &Budget::unlimited()).unwrap()
    }

    #[test]
    fn boards_are_sparse_and_have_one_solution() {
        let budget = Budget::unlimited();
        for side in (1..=12).chain([30]) {
            for seed in 0..30 {
                let board = generated(side, seed);
                let solution = solve(&board, &budget).unwrap().unwrap();
                assert_eq!(difference(&board, &solution, &budget), Ok(None), "{board:?}");
                let empty = board.cells().iter().filter(|&&given| given == Given::Empty).count();
                assert!(2 * empty > side * side || (side, empty) == (2, 2), "{board:?}");
            }
        }
    }

    #[test]
    fn the_seed_decides_the_board() {
        use Given::{Blue, Empty, Red};
        let rows = [[Empty, Empty, Blue(2)], [Red, Empty, Blue(3)], [Empty, Red, Empty]];
        assert_eq!(generated(3, 1).cells(), rows.as_flattened());
        assert_ne!(generated(9, 1), generated(9, 2));
    }

    #[test]
    fn gives_up_on_a_spent_budget() {
        let spent = Budget::unlimited().within(Duration::ZERO);
        assert_eq!(board(9, &mut rng(1), &spent), Err(OutOfTime));
    }
}
