//! Deciding which walls may go, so that the mouse reaches the food and the cat never reaches the mouse.

mod cases;
mod check;
mod draw;
mod explain;
mod generate;
mod letters;
mod list;
mod parse;
mod plain;
mod referee;
mod solve;
#[cfg(test)]
mod tests;
mod wall;

use std::io::{self, Write};
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use serde_json::json;

use self::draw::Floor;
use self::letters::Letters;
use self::wall::{Decision, MAX_SIDE, Proposals};
use crate::budget::{Budget, OutOfTime};
use crate::picture::{Scene, TooLarge};
use crate::puzzle::{
    About, Checker, Explanation, Family, GeneratorLimits, GeneratorParams, Judgement, Problem, Puzzle, Reading, Role,
    Shape, Sizes, Smaller, Solution, Stop, Terms,
};
use crate::text::{Text, counted};

pub struct CatMouse;

const ABOUT: About = About {
    noun: "a cat-and-mouse file",
    extensions: &["catmouse"],
    has_png: true,
    may_be_unsolvable: false,
    answer_holds_problem: false,
    conventions: &[],
    slips: &[],
    faults: &["wrong-decision", "missing-decision", "surplus-decision"],
    options: &[],
    typed_input: None,
    parts: None,
    // Larger files would pass the default limit on a file's size.
    generator: GeneratorLimits::by_size(2..=MAX_SIDE / 2, 10),
    testing: cases::TESTING,
    assignment: include_str!("assignment.toml"),
};

impl Puzzle for CatMouse {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        let opening = parse::Opening::find(text, role.is_some(), budget)?;
        // A program may print the proposals before its decisions, so only their end shows what a file is.
        if role == Some(Role::Problem) || (role.is_none() && opening.is_found()) {
            let (problem, has_decisions) = parse::proposals(text, &opening, budget);
            if role.is_some() || !has_decisions {
                return Ok(Reading::problem(opening.likeness, Stop::split(problem)?));
            }
        }
        let letters = Letters::read(text, role.is_some() || opening.is_found(), budget)?;
        if role.is_none() && letters.list.all.is_empty() {
            return Ok(Reading::problem(opening.likeness, Stop::split(parse::proposals(text, &opening, budget).0)?));
        }
        Ok(Reading::answer(letters.likeness().max(opening.likeness), letters))
    }

    fn families(&self) -> &'static [Family] {
        &cases::FAMILIES
    }

    fn generate(&self, params: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        generate::proposals(params.size, rng, budget)
    }
}

impl Problem for Proposals {
    fn shape(&self) -> Shape {
        Shape::of_size(self.walls.len())
    }

    fn weight(&self) -> u64 {
        (2 * self.side as u64 + 1).pow(2)
    }

    fn smaller<'p>(&'p self, text: &Text, sizes: &'p Sizes, _: &Budget) -> Smaller<'p> {
        cases::smaller(self.side, parse::as_written(text, self.side), sizes)
    }

    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(Box::new(Decided { decisions: solve::decide(&self, budget)?, proposals: self }))
    }
}

impl Checker for Proposals {
    type Answer = Letters;

    fn check(&self, answer: &Letters, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(self, answer, text, terms)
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

    fn explain(&self, budget: &Budget) -> Explanation {
        explain::explain(self.proposals.clone(), budget)
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        self.decisions.chunks(32 << 10).try_for_each(|block| {
            let lines: Vec<[u8; 2]> = block.iter().map(|&decision| [decision as u8, b'\n']).collect();
            out.write_all(lines.as_flattened())
        })
    }

    fn scene(&self, _: &Budget) -> Option<Result<Scene, TooLarge>> {
        Some(draw::canvas(self.summary(), self.proposals.side).map(|canvas| self.floor().draw(canvas)))
    }

    fn built_maze(&self) -> Option<String> {
        Some(self.floor().into_text())
    }
}
