//! The 0h n0 board: paint every cell so that each blue one sees as many as its grade says.

mod board;
mod check;
mod draw;
mod generate;
mod parse;
mod search;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use rand_chacha::ChaCha8Rng;
use serde_json::json;

use self::board::{Board, MAX_SIDE, Painting};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::picture::{Scene, TooLarge};
use crate::core::puzzle::{
    About, Judgement, Likeness, NO_SOLUTION, Order, Orders, Problem, Puzzle, Role, Shape, Solution, Stop, Terms,
    has_no_solution_line,
};
use crate::core::text::Text;

pub struct OhNo;

const ABOUT: About = About {
    noun: "a 0h n0 board",
    extensions: &["ohno", "0hn0"],
    has_png: false,
    may_be_unsolvable: true,
    answer_holds_problem: false,
    orders: Orders::by_size(1..=MAX_SIDE, 9),
};

impl Puzzle for OhNo {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn likeness(&self, text: &Text) -> Likeness {
        parse::likeness(text)
    }

    fn role(&self, text: &Text) -> Role {
        if parse::is_painted(text) || has_no_solution_line(text) { Role::Answer } else { Role::Problem }
    }

    fn read(&self, text: &Text, _: &Budget) -> Result<Box<dyn Problem>, Stop> {
        Ok(Box::new(Unpainted(parse::board(text)?)))
    }

    fn answer_shape(&self, answer: &Text) -> Shape {
        check::side(answer).map_or_else(Shape::default, Shape::of_size)
    }

    fn generate(&self, order: Order, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        Ok(draw::problem_text(&generate::board(order.size, rng, budget)?))
    }
}

struct Unpainted(Board);

impl Problem for Unpainted {
    fn shape(&self) -> Shape {
        Shape::of_size(self.0.width())
    }

    fn solve(self: Box<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(Box::new(Painted { painting: search::solve(&self.0, budget)?, board: self.0 }))
    }

    fn check(&self, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(&self.0, answer, terms)
    }
}

struct Painted {
    board: Board,
    painting: Option<Painting>,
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
        let unique = match &self.painting {
            Some(painting) => search::is_unique(&self.board, painting, budget).ok(),
            None => Some(false),
        };
        json!({ "side": self.board.width(), "unique": unique })
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        match &self.painting {
            Some(painting) => out.write_all(draw::grid_text(&draw::printed(painting)).as_bytes()),
            None => writeln!(out, "{NO_SOLUTION}"),
        }
    }

    fn scene(&self) -> Option<Result<Scene, TooLarge>> {
        Some(draw::scene(self.summary(), &self.board, self.painting.as_ref().map(draw::printed).as_ref()))
    }
}
