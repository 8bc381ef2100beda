use std::time::Duration;

use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::puzzles::ohno::board::{MAX_SIDE, grades};
use crate::testing::{rng, seeded};

/// A board from the numbers of its file.
fn board_of<const SIDE: usize>(rows: [[i64; SIDE]; SIDE]) -> Board {
    Grid::from_fn(SIDE, SIDE, |point| match rows[point.row][point.col] {
        -1 => Given::Red,
        0 => Given::Empty,
        grade => Given::Blue(grade as u32),
    })
}

/// A solvable board and its painting: `red` percent of the cells are red, and `clues` percent of
/// the blue ones are given.
fn planted(seed: u64, side: usize, red: u32, clues: u32) -> (Board, Painting) {
    let mut rng = rng(seed);
    let grades = grades(&Grid::from_fn(side, side, |_| !rng.random_ratio(red, 100)));
    let board = Grid::from_fn(side, side, |point| match grades[point] {
        grade if grade > 0 && rng.random_ratio(clues, 100) => Given::Blue(grade),
        _ => Given::Empty,
    });
    (board, Grid::from_fn(side, side, |point| grades[point] > 0))
}

/// The rules, word for word.
fn meets_rules(board: &Board, painting: &Painting) -> bool {
    let sees = |from: Point| -> usize {
        let along = |direction| {
            std::iter::successors(board.step(from, direction), |&at| board.step(at, direction))
                .take_while(|&at| painting[at])
                .count()
        };
        Direction::ALL.into_iter().map(along).sum()
    };
    board.points().all(|point| match board[point] {
        Given::Red => !painting[point],
        Given::Empty => !painting[point] || sees(point) > 0,
        Given::Blue(grade) => painting[point] && sees(point) == grade as usize,
    })
}

/// Every solution, found by trying every painting of the empty cells.
pub fn all_solutions(board: &Board) -> Vec<Painting> {
    let side = board.width();
    let empty: Vec<Point> = board.points().filter(|&point| board[point] == Given::Empty).collect();
    let mut painting = Grid::from_fn(side, side, |point| board[point] != Given::Red);
    let mut solutions = Vec::new();
    for colours in 0..1_u32 << empty.len() {
        for (bit, &point) in empty.iter().enumerate() {
            painting[point] = colours >> bit & 1 == 1;
        }
        if meets_rules(board, &painting) {
            solutions.push(painting.clone());
        }
    }
    solutions
}

fn solved(board: &Board) -> Option<Painting> {
    let solution = solve(board, &Budget::unlimited()).unwrap();
    assert!(solution.iter().all(|painting| meets_rules(board, painting)), "{board:?}");
    solution
}

fn unique(board: &Board, solution: &Painting) -> bool {
    let Some(differing) = difference(board, solution, &Budget::unlimited()).unwrap() else { return true };
    let other = Grid::from_fn(board.width(), board.height(), |at| solution[at] != differing.contains(&at));
    assert!(other != *solution && meets_rules(board, &other), "{board:?}");
    false
}

/// A small board has too few conflicts to get a forecast unasked.
fn solves_with_forecast(board: &Board) -> bool {
    let budget = Budget::unlimited();
    let mut solver = Solver::without_lone_blues(board, &budget).unwrap();
    solver.follow_forecast(board).unwrap();
    let is_solvable = solver.search(None).unwrap();
    let painting = Grid::from_fn(board.width(), board.height(), |point| solver.holds(blue(board.offset(point))));
    assert!(!is_solvable || meets_rules(board, &painting), "{board:?}");
    is_solvable
}

/// Holds both questions against the oracle, and returns the number of solutions.
fn cross_check(board: &Board) -> usize {
    let solutions = all_solutions(board);
    assert_eq!(solved(board).is_some(), !solutions.is_empty(), "{board:?}");
    assert_eq!(solves_with_forecast(board), !solutions.is_empty(), "{board:?}");
    for solution in solutions.iter().take(3) {
        assert_eq!(unique(board, solution), solutions.len() == 1, "{board:?}");
    }
    solutions.len()
}

fn deduction_refutes(board: &Board) -> bool {
    Solver::new(board, &Budget::unlimited()).unwrap().deduce() == Ok(false)
}

#[test]
fn solves_the_example() {
    let board = board_of([[0, 0, 1, 0], [0, 4, 0, 3], [0, 0, -1, 1], [2, 0, 2, 0]]);
    let solution = solved(&board).unwrap();
    assert_eq!(grades(&solution).cells(), [0, 0, 1, 0, 0, 4, 3, 3, 0, 2, 0, 1, 2, 4, 2, 0]);
    assert!(unique(&board, &solution));
}

#[test]
fn a_cell_that_could_only_be_a_lone_blue_is_red() {
    assert_eq!(cross_check(&board_of([[0]])), 1);
    assert_eq!(cross_check(&board_of([[0, -1], [-1, 0]])), 1);
}

#[test]
fn finds_a_second_solution_that_differs_in_two_cells() {
    assert_eq!(cross_check(&board_of([[0, 0], [-1, -1]])), 2);
    assert_eq!(cross_check(&board_of([[1, 0], [0, -1]])), 2);
}

#[test]
fn a_grade_too_large_for_the_board_is_unsolvable() {
    assert!(solved(&board_of([[2, 0], [0, 0]])).is_some());
    for grade in [3, 4, 1 << 31, u32::MAX.into()] {
        assert_eq!(solved(&board_of([[grade, 0], [0, 0]])), None);
    }
    assert_eq!(solved(&board_of([[1]])), None);
}

#[test]
fn agrees_with_the_oracle_on_small_boards() {
    const MAX_EMPTY: usize = 12;
    let mut with_none_one_or_more = [0; 3];
    for seed in 0..1500 {
        let mut rng = rng(seed);
        let side = rng.random_range(1..=6);
        let (mut board, painting) = planted(seed, side, 30, 30);
        let grades = grades(&painting);
        let mut any_point = || Point::new(rng.random_range(0..side), rng.random_range(0..side));
        while board.cells().iter().filter(|&&given| given == Given::Empty).count() > MAX_EMPTY {
            let point = any_point();
            board[point] = if painting[point] { Given::Blue(grades[point]) } else { Given::Red };
        }
        if seed % 2 == 0 {
            let point = any_point();
            board[point] = Given::Blue(grades[point] + 1);
        }
        with_none_one_or_more[cross_check(&board).min(2)] += 1;
    }
    assert!(with_none_one_or_more.iter().all(|&boards| boards > 200), "{with_none_one_or_more:?}");
}

#[test]
fn refutes_boards_that_deduction_cannot() {
    let mut refuted_by_search = 0;
    for seed in 0..20_000 {
        let mut rng = rng(seed);
        let board = Grid::from_fn(4, 4, |_| match rng.random_ratio(1, 3) {
            true => Given::Blue(rng.random_range(2..=4)),
            false => Given::Empty,
        });
        if !deduction_refutes(&board) && solved(&board).is_none() {
            assert_eq!(all_solutions(&board), [], "{board:?}");
            refuted_by_search += 1;
        }
    }
    assert!(refuted_by_search >= 20, "{refuted_by_search}");
}

#[test]
fn solves_large_sparse_boards() {
    for (side, red, clues) in [(100, 25, 20), (100, 15, 14), (100, 12, 12), (100, 30, 30)] {
        let (board, _) = planted(1, side, red, clues);
        assert!(!unique(&board, &solved(&board).unwrap()));
    }
}

/// A board of side 100 takes about 20 steps for a cell.
#[test]
fn the_work_for_a_cell_does_not_grow_with_the_board() {
    for (red, clues) in [(25, 20), (12, 12)] {
        let ((board, _), budget) = (planted(0, 250, red, clues), Budget::unlimited());
        let mut solver = Solver::new(&board, &budget).unwrap();
        assert!(solver.solve(&board).unwrap());
        assert!(solver.steps < 24 * board.cells().len(), "{} steps", solver.steps);
    }
}

#[test]
fn the_forecast_is_nearly_always_right_where_it_is_clear() {
    let (board, painting) = planted(1, 60, 12, 12);
    let chances = forecast::chances_of_red(&board, &Budget::unlimited()).unwrap();
    let reds: Vec<usize> = forecast::clearest_cells(&chances).into_iter().filter(|&cell| chances[cell] > 0.5).collect();
    let wrong = reds.iter().filter(|&&cell| painting.cells()[cell]).count();
    assert!(reds.len() > 100 && 10 * wrong < reds.len(), "{wrong} of {}", reds.len());
}

#[test]
fn forgetting_nogoods_keeps_the_rules() {
    let (board, _) = planted(1, 80, 15, 14);
    let budget = Budget::unlimited();
    let mut solver = Solver::without_lone_blues(&board, &budget).unwrap();
    for _ in 0..3 {
        assert!(solver.search(None).unwrap());
        let painting = Grid::from_fn(80, 80, |point| solver.holds(blue(board.offset(point))));
        assert!(meets_rules(&board, &painting));
        solver.restart();
    }
}

#[test]
fn solves_the_largest_board_with_the_largest_grades() {
    let most = Given::Blue(2 * (MAX_SIDE as u32 - 1));
    let on_diagonal = |point: Point| if point.row == point.col { most } else { Given::Empty };
    let board = Grid::from_fn(MAX_SIDE, MAX_SIDE, on_diagonal);
    let solution = solve(&board, &Budget::unlimited()).unwrap().unwrap();
    assert!(solution.cells().iter().all(|&is_blue| is_blue));
    assert!(unique(&board, &solution));
}

#[test]
fn gives_up_on_a_spent_budget() {
    let (board, painting) = planted(1, 9, 25, 20);
    let spent = Budget::unlimited().within(Duration::ZERO);
    assert_eq!(solve(&board, &spent), Err(OutOfTime));
    assert_eq!(difference(&board, &painting, &spent), Err(OutOfTime));
}

#[test]
fn gives_up_in_the_middle_of_a_search() {
    let (board, _) = planted(1, 60, 25, 20);
    let budget = Budget::unlimited();
    let mut solver = Solver::new(&board, &budget).unwrap();
    solver.deduce().unwrap();
    budget.cancel();
    assert_eq!(solver.search(None), Err(OutOfTime));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn solves_planted_boards(seed: u64, side in 1..40_usize, red in 5..40_u32, clues in 5..40_u32) {
        let (board, _) = planted(seed, side, red, clues);
        prop_assert!(solved(&board).is_some());
        prop_assert!(side > 20 || solves_with_forecast(&board));
    }

    /// A nogood that is not true of every solution would, sooner or later, refute the planted one.
    #[test]
    fn learns_nothing_false(seed: u64) {
        let (board, painting) = planted(seed, 16, 25, 25);
        let budget = Budget::unlimited();
        let mut solver = Solver::without_lone_blues(&board, &budget).unwrap();
        for (cell, &is_blue) in painting.cells().iter().enumerate() {
            solver.search(Some(painted(cell, !is_blue))).unwrap();
            solver.restart();
            solver.state(painted(cell, is_blue));
        }
        prop_assert!(solver.search(None).unwrap());
    }
}
