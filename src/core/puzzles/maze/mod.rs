//! A path through a maze drawn in text.

mod check;
mod draw;
mod generate;
mod locate;
mod plan;
mod route;
mod sketch;
mod solve;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::sync::OnceLock;

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::plan::Plan;
use self::sketch::{MAX_SIDE, Sketch};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::picture::{Scene, TooLarge};
use crate::core::puzzle::whole::*;
use crate::core::puzzle::*;
use crate::core::text::Text;
use std::sync::Arc;

/// The `[maze]` table of the settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Maze {
    pub method: Method,
    pub dead_ends: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Try east, south, west, north, and back out of dead ends
    #[default]
    Backtracking,
    /// Find a shortest path
    Shortest,
}

const DEAD_ENDS_SHOWN: Convention =
    Convention { name: "dead-ends-shown", condition: "dead ends may be shown", earns_credit: true };

const ABOUT: About = About {
    noun: "a maze",
    extensions: &["maze"],
    has_png: true,
    may_be_unsolvable: true,
    answer_holds_problem: true,
    conventions: &[DEAD_ENDS_SHOWN],
    slips: &[],
    options: &[
        OptionHelp {
            key: "method",
            help: "how the path is found",
            values: &[
                ("backtracking", "Try east, south, west, north, and back out of dead ends"),
                ("shortest", "Find a shortest path"),
            ],
        },
        OptionHelp { key: "dead_ends", help: "leave dead ends in the solution, as D", values: &[] },
    ],
    typed_input: None,
    parts: None,
    generator: GeneratorLimits::by_size(1..=MAX_SIDE / 2, 15),
};

impl Puzzle for Maze {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, _budget: &Budget) -> Result<Reading, OutOfTime> {
        let likeness = { locate::likeness(text) };
        let options = *self;
        if role.unwrap_or_else(|| {
            let is_marked = !sketch::is_plain(text.body())
                && Sketch::of_answer(text, |_| true).is_ok_and(|sketch| sketch.shows_a_path());
            if is_marked || says_no_solution(text) { Role::Answer } else { Role::Problem }
        }) == Role::Answer
        {
            let answer = text;
            return Ok(Reading::answer(
                likeness,
                Whole::new(
                    text,
                    Sketch::of_answer(answer, |_| true).map_or_else(|_| Shape::default(), |sketch| sketch.shape()),
                    Some(Box::new(move |text| {
                        let plan = Plan::under_marks(Sketch::of_answer(text, |_| true)?, text)?;
                        Ok(Box::new(MazeFile { plan, options, shortest: OnceLock::new() }))
                    })),
                ),
            ));
        }
        let problem = || -> Result<_, Stop> {
            Ok(MazeFile { plan: Plan::read(text)?, options: *self, shortest: OnceLock::new() })
        };
        Ok(Reading::problem(likeness, Stop::split(problem())?))
    }

    fn generate(&self, order: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        generate::maze(order.size, rng, budget)
    }
}

#[derive(Clone)]
struct MazeFile {
    plan: Plan,
    options: Maze,
    /// The length of a shortest path, kept since a class's answers all ask for it.
    shortest: OnceLock<Option<usize>>,
}

impl MazeFile {
    fn shortest(&self, budget: &Budget) -> Result<Option<usize>, OutOfTime> {
        if let Some(&known) = self.shortest.get() {
            return Ok(known);
        }
        let length = solve::shortest(&self.plan, budget)?.map(|path| path.len());
        Ok(*self.shortest.get_or_init(|| length))
    }
}

impl Problem for MazeFile {
    fn shape(&self) -> Shape {
        self.plan.sketch.shape()
    }

    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        let Self { mut plan, options, .. } = Arc::unwrap_or_clone(self);
        let length = solve::mark_path(&mut plan, options.method, budget)?;
        Ok(Box::new(Solved { plan, length, options }))
    }
}

impl Checker for MazeFile {
    type Answer = Whole;

    fn check(&self, _: &Whole, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(&self.plan, self.shortest(terms.budget)?, answer, terms)
    }
}

struct Solved {
    /// With the path and the dead ends marked in it.
    plan: Plan,
    length: Option<usize>,
    options: Maze,
}

impl Solution for Solved {
    fn is_solvable(&self) -> bool {
        self.length.is_some()
    }

    fn summary(&self) -> String {
        let size = format!("{}x{} maze", self.plan.sketch.width(), self.plan.sketch.height());
        match self.length {
            Some(length) => format!("{size}, a path of {length} cells"),
            None => format!("{size} with no way through"),
        }
    }

    fn details(&self, _: &Budget) -> serde_json::Value {
        let sketch = &self.plan.sketch;
        json!({ "rows": sketch.height(), "columns": sketch.width(), "length": self.length })
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        if self.is_solvable() {
            draw::write_text(&self.plan, self.options.dead_ends, out)
        } else {
            writeln!(out, "{NO_SOLUTION}")
        }
    }

    fn scene(&self) -> Option<Result<Scene, TooLarge>> {
        let cells = &self.plan.sketch.cells;
        // With no way through, what was searched shows why.
        let shows_dead_ends = self.options.dead_ends || !self.is_solvable();
        let (on_path, is_dead) = (|at| cells[at] == solve::PATH, |at| shows_dead_ends && cells[at] == solve::DEAD_END);
        Some(draw::scene(&self.plan, self.summary(), on_path, is_dead))
    }
}
