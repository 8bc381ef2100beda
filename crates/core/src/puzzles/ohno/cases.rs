//! The families of test boards, and their shrinking. A size is the side of the board.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Given, Painting, grades};
use super::draw::problem_text;
use super::plain::{Course, course};
use super::{generate, search as solver};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Grid, Point};
use crate::puzzle::{Family, Sizes, Smaller, Testing, cuts, search};

const LARGEST: usize = 9;
const DEDUCED: Course = Course::Deduced { is_solvable: true };

pub const TESTING: Testing = Testing {
    extras: &["grade-too-large", "unsolvable", "deeply-unsolvable"],
    ..Testing::with_probes([("deduction", 4), ("deduction", 3), ("given-reds", 5)])
};

pub static FAMILIES: [Family; 10] = [
    Family {
        name: "deduction",
        aim: "There is one solution, and no guess is needed.",
        sizes: &[1, 2, 3, 4, 6, 9],
        possible_sizes: 1..=LARGEST,
        make: |side, rng, budget| {
            let board = search(budget, || {
                Ok(Some(generate::board(side, rng, budget)?).filter(|board| course(board).is_some()))
            })?;
            Ok(problem_text(&board))
        },
    },
    Family {
        name: "given-reds",
        aim: "A given red cell stays red, and blocks the view.",
        sizes: &[3, 4, 5, 7],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, budget| {
            case(
                budget,
                || planted(side, 4, 50, rng),
                |board| {
                    let without_reds =
                        Grid::from_fn(side, side, |at| if board[at] == Given::Red { Given::Empty } else { board[at] });
                    course(board) == Some(DEDUCED) && course(&without_reds) != Some(DEDUCED)
                },
            )
        },
    },
    Family {
        name: "walled-in",
        aim: "An empty cell with only red ones beside it must be red.",
        sizes: &[2, 4, 5],
        possible_sizes: 2..=LARGEST,
        make: |side, rng, budget| {
            let make = || {
                let mut painting = painting(side, 4, rng);
                let cell = painting.point(rng.random_range(0..side * side));
                painting.neighbours(cell).for_each(|beside| painting[beside] = false);
                with_clues(&painting, |at| {
                    at != cell && (cell.row.abs_diff(at.row) + cell.col.abs_diff(at.col) == 1 || rng.random())
                })
            };
            case(budget, make, |board| course(board).is_some())
        },
    },
    Family {
        name: "red-taken-back",
        aim: "Deduction stalls, and guessing red for the first open cell must be taken back.",
        sizes: &[4, 4, 5],
        possible_sizes: 4..=LARGEST,
        make: |side, rng, budget| guessed(side, Course::Guessed { red_works: false, blue_works: true }, rng, budget),
    },
    Family {
        name: "blue-taken-back",
        aim: "Deduction stalls, and guessing blue for the first open cell must be taken back.",
        sizes: &[4, 4, 5],
        possible_sizes: 4..=LARGEST,
        make: |side, rng, budget| guessed(side, Course::Guessed { red_works: true, blue_works: false }, rng, budget),
    },
    Family {
        name: "several-solutions",
        aim: "Any one solution is right, but every cell must be painted.",
        sizes: &[2, 3, 5],
        possible_sizes: 2..=LARGEST,
        make: |side, rng, budget| guessed(side, Course::Guessed { red_works: true, blue_works: true }, rng, budget),
    },
    Family {
        name: "two-digits",
        aim: "A grade may have two digits.",
        sizes: &[6, 7, 9],
        possible_sizes: 6..=LARGEST,
        make: |side, rng, budget| {
            let has_two_digits = |board: &Board| board.cells().iter().any(|given| matches!(given, Given::Blue(10..)));
            case(budget, || planted(side, 7, 60, rng), |board| has_two_digits(board) && course(board) == Some(DEDUCED))
        },
    },
    Family {
        name: "grade-too-large",
        aim: "A cell cannot see more than its row and its column, so there is no solution.",
        sizes: &[1, 2, 4],
        possible_sizes: 1..=LARGEST,
        make: |side, rng, _| {
            let mut board = Grid::filled(side, side, Given::Empty);
            board.cells_mut()[rng.random_range(0..side * side)] = Given::Blue(2 * side as u32 - 1);
            Ok(problem_text(&board))
        },
    },
    Family {
        name: "unsolvable",
        aim: "Deduction ends in a contradiction, so the answer is `No solution.`",
        sizes: &[2, 3, 6],
        possible_sizes: 2..=LARGEST,
        make: |side, rng, budget| unsolvable(side, Course::Deduced { is_solvable: false }, rng, budget),
    },
    Family {
        name: "deeply-unsolvable",
        aim: "Only trying both colours shows that there is no solution.",
        sizes: &[4, 5],
        possible_sizes: 4..=LARGEST,
        make: |side, rng, budget| {
            unsolvable(side, Course::Guessed { red_works: false, blue_works: false }, rng, budget)
        },
    },
];

fn painting(side: usize, red_one_in: u32, rng: &mut ChaCha8Rng) -> Painting {
    Grid::from_fn(side, side, |_| !rng.random_ratio(1, red_one_in))
}

/// A board that `painting` solves. A blue cell that sees no other counts as red.
fn with_clues(painting: &Painting, mut is_given: impl FnMut(Point) -> bool) -> Board {
    let grades = grades(painting);
    Grid::from_fn(painting.width(), painting.height(), |at| match (is_given(at), grades[at]) {
        (false, _) => Given::Empty,
        (true, 0) => Given::Red,
        (true, grade) => Given::Blue(grade),
    })
}

fn planted(side: usize, red_one_in: u32, given_percent: u32, rng: &mut ChaCha8Rng) -> Board {
    with_clues(&painting(side, red_one_in, rng), |_| rng.random_ratio(given_percent, 100))
}

/// Every case has an empty cell, since a grid without one reads as an answer.
fn case(
    budget: &Budget,
    mut make: impl FnMut() -> Board,
    is_wanted: impl Fn(&Board) -> bool,
) -> Result<String, OutOfTime> {
    let board =
        search(budget, || Ok(Some(make()).filter(|board| board.cells().contains(&Given::Empty) && is_wanted(board))))?;
    Ok(problem_text(&board))
}

fn guessed(side: usize, wanted: Course, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
    case(budget, || planted(side, 4, 35, rng), |board| course(board) == Some(wanted))
}

fn unsolvable(side: usize, wanted: Course, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
    let make = || {
        let mut board = planted(side, 4, 35, rng);
        board.cells_mut()[rng.random_range(0..side * side)] = Given::Blue(rng.random_range(1..=side as u32));
        board
    };
    case(budget, make, |board| course(board) == Some(wanted))
}

/// Boards with fewer rows and columns, and then with fewer clues.
///
/// Cutting rows out spoils the grades. So each cut is also tried with the grades of a solution that is cut alike.
pub fn smaller<'b>(board: &'b Board, sizes: &'b Sizes, budget: &Budget) -> Smaller<'b> {
    let (side, solution) = (board.width(), solver::solve(board, budget).ok().flatten());
    let crops = cuts(side).flat_map(move |rows| cuts(side).map(move |columns| (rows.clone(), columns)));
    let crops = crops.filter(move |(rows, columns)| rows.len() == columns.len() && sizes.allow(side - rows.len()));
    let cropped = crops.flat_map(move |(rows, columns)| {
        let past = |at: usize, start: usize| if at < start { at } else { at + rows.len() };
        let (rest, source) =
            (side - rows.len(), |at: Point| Point::new(past(at.row, rows.start), past(at.col, columns.start)));
        let plain = Grid::from_fn(rest, rest, |at| board[source(at)]);
        let regraded = solution.as_ref().map(|solution| {
            with_clues(&Grid::from_fn(rest, rest, |at| solution[source(at)]), |at| plain[at] != Given::Empty)
        });
        regraded.into_iter().chain([plain])
    });
    let emptied = board.points().filter(|&at| board[at] != Given::Empty).map(|at| {
        let mut emptied = board.clone();
        emptied[at] = Given::Empty;
        emptied
    });
    Box::new(cropped.chain(emptied).map(|board| problem_text(&board)))
}
