//! Continuous lines of the 15-puzzle, summed over every board that turns can reach.

mod board;
mod board_index;
mod cases;
mod check;
mod count;
mod dialogue;
mod explain;
mod printed;
mod quantity;
mod read;
mod solution_file;
mod value;
mod whole;
mod write;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::board::{Board, Boards, Direction, MAX_SIDE};
use self::read::Opening;
use self::solution_file::SolutionFile;
use crate::budget::{Budget, OutOfTime};
use crate::picture::{Scene, TooLarge};
use crate::puzzle::{
    About, Checker, Choice, Convention, Dialogue, Explanation, Family, GeneratorLimits, GeneratorParams, Judgement,
    MAX_PART_RESULTS, OptionHelp, PartNouns, Problem, Puzzle, Reading, Role, Shape, Sizes, Sketch, Smaller, Solution,
    Stop, Terms,
};
use crate::text::{Text, counted, listed};

/// The `[fifteen]` table of the settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fifteen {
    pub full_lines_only: bool,
    pub partials: bool,
}

const FULL_LINES_ONLY: Convention =
    Convention { name: "full-lines-only", condition: "only full lines count", earns_credit: true };
const SHORT_LINES_COUNT: Convention =
    Convention { name: "short-lines-count", condition: "the short last row and column count too", earns_credit: true };
const STATED_RUN_LENGTH: Convention = Convention {
    name: "stated-run-length",
    condition: "the counts are of partials of the length that the file states",
    earns_credit: false,
};

const ABOUT: About = About {
    noun: "a 15-puzzle file",
    extensions: &["15", "fifteen"],
    has_png: false,
    may_be_unsolvable: false,
    answer_holds_problem: true,
    conventions: &[FULL_LINES_ONLY, SHORT_LINES_COUNT, STATED_RUN_LENGTH],
    slips: &check::SLIPS,
    faults: &[
        "wrong-count",
        "wrong-partial",
        "missing-value",
        "missing-board",
        "board-cut-short",
        "repeated-label",
        "misplaced-space",
        "row-length",
        "label-out-of-range",
        "not-a-number",
    ],
    options: &[
        OptionHelp { key: "partials", help: "also write, and score, the k-partials", values: &[] },
        OptionHelp {
            key: "full_lines_only",
            help: "leave the short last row and column out of the counts",
            values: &[],
        },
    ],
    typed_input: Some("4x4 boards, until Ctrl-D"),
    parts: Some(PartNouns {
        problem_file: "15-File",
        answer_file: "Solution-File",
        part: "board",
        key: "labels",
        values: &Direction::NAMES,
    }),
    generator: GeneratorLimits {
        count: Some(Choice { range: 1..=5_000_000, default: 10 }),
        size: Some(Choice { range: 2..=MAX_SIDE, default: 4 }),
        scenario: None,
        // About 250 MB of text.
        most_cells: 80_000_000,
    },
    testing: cases::TESTING,
    assignment: include_str!("assignment.toml"),
};

impl Puzzle for Fifteen {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        let opening = Opening::of(text, budget)?;
        if role.unwrap_or(opening.role) == Role::Answer {
            return Ok(Reading::answer(opening.likeness, read::solution_file(text, *self, budget)?));
        }
        let problem = Stop::split(read::boards(text, budget))?;
        Ok(Reading::problem(opening.likeness, problem.map(|stretches| FifteenFile { stretches, options: *self })))
    }

    fn marking_rules(&self) -> Option<String> {
        let lines = if self.full_lines_only { "only full lines count" } else { "the short lines count too" };
        let partials = if self.partials { "scored" } else { "not scored" };
        Some(format!("15-puzzle: {lines}, and partials are {partials}."))
    }

    fn dialogue(&self, _: ChaCha8Rng) -> Option<Box<dyn Dialogue>> {
        Some(Box::new(dialogue::BoardDialogue::default()))
    }

    fn families(&self) -> &'static [Family] {
        &cases::FAMILIES
    }

    fn generate(&self, order: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
        let blocks = order.size * order.size - 1;
        // Five labels to spare, as the assignment's 1..20 has.
        let mut pool: Vec<u32> = (1..=blocks as u32 + 5).collect();
        let mut boards = Boards::default();
        for _ in 0..order.count {
            budget.check()?;
            pool.shuffle(rng);
            boards.push(order.size, &pool[..blocks]);
        }
        Ok(write::fifteen_file(&boards))
    }
}

/// A 15-File. It serves as its own solution, because the counts are worked out as they are written.
struct FifteenFile {
    stretches: Vec<Boards>,
    options: Fifteen,
}

impl FifteenFile {
    fn boards(&self) -> impl Iterator<Item = Board<'_>> {
        self.stretches.iter().flat_map(Boards::iter)
    }

    fn sides(&self) -> BTreeSet<usize> {
        let mut is_used = [false; MAX_SIDE + 1];
        self.boards().for_each(|board| is_used[board.side] = true);
        (0..=MAX_SIDE).filter(|&side| is_used[side]).collect()
    }
}

fn shape_of<'b, Each: Iterator<Item = Board<'b>>>(boards: impl Fn() -> Each) -> Shape {
    let sketch = Sketch::of_labels(boards().flat_map(|board| board.labels.iter()));
    Shape::new(None, boards().map(Board::fingerprint)).with_sketch(sketch)
}

impl Problem for FifteenFile {
    fn shape(&self) -> Shape {
        shape_of(|| self.boards())
    }

    fn part_keys(&self) -> Vec<String> {
        self.boards().take(MAX_PART_RESULTS).map(check::label_set).collect()
    }

    fn smaller<'p>(&'p self, _: &Text, _: &'p Sizes, _: &Budget) -> Smaller<'p> {
        cases::smaller(self.boards())
    }

    fn solve(self: Arc<Self>, _: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(Box::new(self))
    }
}

impl Checker for FifteenFile {
    type Answer = SolutionFile;

    fn check(&self, answer: &SolutionFile, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(Some(&self.stretches), answer, text, self.options, terms)
    }
}

/// With no 15-File, the options alone judge an answer against its own boards.
impl Checker for Fifteen {
    type Answer = SolutionFile;

    fn check(&self, answer: &SolutionFile, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(None, answer, text, *self, terms)
    }
}

impl Solution for Arc<FifteenFile> {
    fn summary(&self) -> String {
        let sizes = listed(self.sides().iter().map(|side| format!("{side}x{side}")));
        format!("{}, {sizes}", counted(self.boards().count(), "board"))
    }

    fn details(&self, _: &Budget) -> serde_json::Value {
        json!({ "boards": self.boards().count(), "sides": self.sides() })
    }

    fn explain(&self, budget: &Budget) -> Explanation {
        explain::explain(self.boards(), self.options, budget)
    }

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        write::solution_file(&self.stretches, self.options, out)
    }

    fn scene(&self, _: &Budget) -> Option<Result<Scene, TooLarge>> {
        None
    }
}
