//! The search that a student's program makes. Test boards are chosen by what it has to do on them.

use super::board::{Board, Given};
use crate::grid::{Direction, Grid, Point};

/// A board that takes more guesses than this would test a program's speed, not its rules.
const MOST_GUESSES: usize = 40;

/// A painting in progress: blue, red, or not yet known.
type Partial = Grid<Option<bool>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Course {
    /// Deduction alone paints the board, or shows that it cannot be painted.
    Deduced { is_solvable: bool },
    /// Deduction stalls. Each says whether there is a solution with the first open cell in that colour.
    Guessed { red_works: bool, blue_works: bool },
}

/// `None` for a board that takes too many guesses.
pub fn course(board: &Board) -> Option<Course> {
    let colour = |at| (board[at] != Given::Empty).then(|| board[at] != Given::Red);
    let mut partial = Grid::from_fn(board.width(), board.height(), colour);
    let is_consistent = deduce(board, &mut partial);
    let Some(open) = first_open(&partial).filter(|_| is_consistent) else {
        return Some(Course::Deduced { is_solvable: is_consistent });
    };
    let mut guesses = 0;
    let red_works = guess(board, &partial, open, false, &mut guesses)?;
    Some(Course::Guessed { red_works, blue_works: guess(board, &partial, open, true, &mut guesses)? })
}

fn first_open(partial: &Partial) -> Option<Point> {
    partial.points().find(|&at| partial[at].is_none())
}

fn guess(board: &Board, partial: &Partial, at: Point, is_blue: bool, guesses: &mut usize) -> Option<bool> {
    *guesses = Some(*guesses + 1).filter(|&guesses| guesses <= MOST_GUESSES)?;
    let mut partial = partial.clone();
    partial[at] = Some(is_blue);
    if !deduce(board, &mut partial) {
        return Some(false);
    }
    let Some(next) = first_open(&partial) else { return Some(true) };
    Some(guess(board, &partial, next, false, guesses)? || guess(board, &partial, next, true, guesses)?)
}

/// Paints each cell whose other colour would at once break a clue. It returns false if a clue is broken.
fn deduce(board: &Board, partial: &mut Partial) -> bool {
    let clues: Vec<(Point, u32)> = board
        .points()
        .filter_map(|at| if let Given::Blue(grade) = board[at] { Some((at, grade)) } else { None })
        .collect();
    let mut has_painted = true;
    while std::mem::take(&mut has_painted) {
        for at in board.points() {
            let in_line = || clues.iter().filter(|(clue, _)| clue.row == at.row || clue.col == at.col);
            for is_blue in [false, true] {
                if partial[at].is_none() {
                    partial[at] = Some(is_blue);
                    let breaks_a_clue = !in_line().all(|&clue| may_hold(partial, clue));
                    partial[at] = breaks_a_clue.then_some(!is_blue);
                    has_painted |= breaks_a_clue;
                }
            }
        }
    }
    clues.iter().all(|&clue| may_hold(partial, clue))
}

fn may_hold(partial: &Partial, (clue, grade): (Point, u32)) -> bool {
    let (mut least, mut most) = (0, 0);
    for way in Direction::ALL {
        let (mut at, mut is_certain) = (clue, true);
        while let Some(next) = partial.step(at, way).filter(|&next| partial[next] != Some(false)) {
            is_certain &= partial[next].is_some();
            (least, most, at) = (least + u32::from(is_certain), most + 1, next);
        }
    }
    (least..=most).contains(&grade)
}
