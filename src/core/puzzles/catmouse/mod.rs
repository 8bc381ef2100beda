//! Deciding which walls may go, so that the mouse reaches the food and the cat never reaches the mouse.

mod check;
mod draw;
mod generate;
mod parse;
mod solve;
#[cfg(test)]
mod tests;
mod wall;

use std::io::{self, Write};

use rand_chacha::ChaCha8Rng;
use serde_json::json;

use self::draw::Floor;
use self::wall::{Decision, MAX_SIDE, Proposals};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::picture::{Scene, TooLarge};
use crate::core::puzzle::whole::*;
use crate::core::puzzle::*;
use crate::core::text::{Text, counted};
use std::sync::Arc;

pub struct CatMouse;

const ABOUT: About = About {
    noun: "a cat-and-mouse file",
    extensions: &["catmouse"],
    has_png: true,
    may_be_unsolvable: false,
    answer_holds_problem: false,
    // Larger files would pass the default limit on a file's size.
    conventions: &[],
    slips: &[],
    options: &[],
    typed_input: None,
    parts: None,
    generator: GeneratorLimits::by_size(2..=MAX_SIDE / 2, 10),
};

impl Puzzle for CatMouse {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        let likeness = { if check::begins_with_letters(text) { Likeness::Evident } else { parse::likeness(text) } };

        if role.unwrap_or_else(|| if check::begins_with_letters(text) { Role::Answer } else { Role::Problem })
            == Role::Answer
        {
            let answer = text;
            return Ok(Reading::answer(
                likeness,
                Whole::new(text, Shape::of_size(check::letters(answer.lines()).count()), None),
            ));
        }
        let problem = || -> Result<_, Stop> { Ok(parse::proposals(text, budget)?) };
        Ok(Reading::problem(likeness, Stop::split(problem())?))
    }

    fn generate(&self, order: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        generate::proposals(order.size, rng, budget)
    }
}

impl Problem for Proposals {
    fn shape(&self) -> Shape {
        Shape::of_size(self.walls.len())
    }

    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(Box::new(Decided { decisions: solve::decide(&self, budget)?, proposals: self }))
    }
}

impl Checker for Proposals {
    type Answer = Whole;

    fn check(&self, _: &Whole, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(self, answer, terms)
    }
}

struct Decided {
    proposals: Arc<Proposals>,
    decisions: Vec<Decision>,
}

impl Decided {
    /// The number of the proposal that lets the mouse reach the food.
    fn done_at(&self) -> Option<usize> {
        self.decisions.iter().position(|&decision| decision == Decision::Done).map(|index| index + 1)
    }

    fn floor(&self) -> Floor {
        let decided = self.proposals.walls.iter().zip(&self.decisions);
        Floor::new(self.proposals.side, decided.filter(|(_, decision)| decision.removes()).map(|(&wall, _)| wall))
    }
}

impl Solution for Decided {
    fn summary(&self) -> String {
        let (side, proposals) = (self.proposals.side, counted(self.decisions.len(), "proposal"));
        let outcome = self.done_at().map_or("not done".to_owned(), |number| format!("done at {number}"));
        format!("{side}x{side} rooms, {proposals}, {outcome}")
    }

    fn details(&self, _: &Budget) -> serde_json::Value {
        let removed = self.decisions.iter().filter(|decision| decision.removes()).count();
        let (side, proposals) = (self.proposals.side, self.decisions.len());
        json!({ "side": side, "proposals": proposals, "removed": removed, "done_at": self.done_at() })
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        self.decisions.chunks(32 << 10).try_for_each(|block| {
            let lines: Vec<[u8; 2]> = block.iter().map(|&decision| [decision as u8, b'\n']).collect();
            out.write_all(lines.as_flattened())
        })
    }

    fn scene(&self) -> Option<Result<Scene, TooLarge>> {
        Some(draw::canvas(self.summary(), self.proposals.side).map(|canvas| self.floor().draw(canvas)))
    }

    fn built_maze(&self) -> Option<String> {
        Some(self.floor().into_text())
    }
}
