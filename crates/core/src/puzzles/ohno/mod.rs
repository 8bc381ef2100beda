//! The 0h n0 board: paint every cell so that each blue one sees as many as its grade says.

mod board;
mod cases;
mod check;
mod conflict;
mod desk;
mod draw;
mod generate;
mod plain;
mod read;
mod reasoning;
mod search;
mod solution;
#[cfg(test)]
mod tests;
mod words;

use std::any::Any;
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;

use self::board::{Board, MAX_SIDE, Painting};
use self::read::PaintedGrids;
use self::solution::Painted;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{
    About, Answer, Checker, Convention, Family, GeneratorLimits, GeneratorParams, Judgement, Memo, Problem, Puzzle,
    Reading, Role, Score, Shape, Sizes, Smaller, Solution, Terms, Witness,
};
use crate::text::Text;

pub struct OhNo;

/// A wider solution does not fit into a message.
const WIDEST_QUOTED: usize = 12;

const LONE_BLUE: Convention =
    Convention { name: "lone-blue", condition: "a blue cell may see no other", earns_credit: false };

const ABOUT: About = About {
    noun: "a 0h n0 board",
    extensions: &["ohno", "0hn0"],
    has_png: false,
    may_be_unsolvable: true,
    answer_holds_problem: false,
    conventions: &[LONE_BLUE],
    slips: &[],
    faults: &[
        "bad-cell",
        "wrong-size",
        "changed-clue",
        "unpainted",
        "lone-blue",
        "clue-unmet",
        "wrong-grade",
        "solution-exists",
    ],
    options: &[],
    typed_input: None,
    parts: None,
    generator: GeneratorLimits::by_size(1..=MAX_SIDE, 9),
    testing: cases::TESTING,
    assignment: include_str!("assignment.toml"),
};

impl Puzzle for OhNo {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        read::read(text, role, budget)
    }

    fn families(&self) -> &'static [Family] {
        &cases::FAMILIES
    }

    fn generate(&self, params: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        Ok(draw::problem_text(&generate::board(params.size, rng, budget)?))
    }
}

struct Unpainted {
    board: Board,
    /// Kept, since every answer in a class may ask for it.
    solution: Memo<Option<Painting>>,
}

impl Unpainted {
    fn new(board: Board) -> Self {
        Self { board, solution: Memo::default() }
    }

    fn solution(&self, budget: &Budget) -> Result<&Option<Painting>, OutOfTime> {
        self.solution.get(budget, || search::solve(&self.board, budget))
    }
}

impl Problem for Unpainted {
    fn shape(&self) -> Shape {
        Shape::of_size(self.board.width())
    }

    fn clues_kept(&self, answer: &dyn Answer) -> Option<Score> {
        check::clues_kept(&self.board, (answer as &dyn Any).downcast_ref()?)
    }

    fn smaller<'p>(&'p self, _: &Text, sizes: &'p Sizes, budget: &Budget) -> Smaller<'p> {
        cases::smaller(&self.board, sizes, budget)
    }

    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(Box::new(Painted::new(self.board.clone(), self.solution(budget)?.clone())))
    }
}

impl Checker for Unpainted {
    type Answer = PaintedGrids;

    fn check(&self, answer: &PaintedGrids, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(&self.board, answer, text, terms)
    }

    fn is_solvable(&self, budget: &Budget) -> Result<bool, OutOfTime> {
        Ok(self.solution(budget)?.is_some())
    }

    fn witness(&self, terms: &Terms) -> Option<Witness> {
        let printed = draw::printed(self.solution(terms.budget).ok()?.as_ref()?);
        let words = if printed.width() <= WIDEST_QUOTED {
            format!("its rows are {}", draw::grid_text(&printed).trim_end().replace('\n', " / "))
        } else {
            "`puzzledrop solve` prints it".to_owned()
        };
        let scene = terms.wants_picture.then(|| draw::scene("A solution".to_owned(), &self.board, Some(&printed)));
        Some(Witness { words, scene })
    }
}
