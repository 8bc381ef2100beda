//! Continuous lines of the 15-puzzle, summed over every board that turns can reach.

mod assemble;
mod board;
mod check;
mod count;
mod entry;
mod parse;
mod slip;
mod write;

use std::collections::BTreeSet;
use std::io::{self, Write};

pub use entry::Entry;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::board::{Board, Boards, MAX_SIDE};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::picture::{Scene, TooLarge};
use crate::core::puzzle::whole::*;
use crate::core::puzzle::*;
use crate::core::text::{Text, counted, listed};
use std::sync::Arc;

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
    slips: &slip::DESCRIBED,
    options: &[
        OptionHelp { key: "partials", help: "also write, and score, the k-partials", values: &[] },
        OptionHelp {
            key: "full_lines_only",
            help: "leave the short last row and column out of the counts",
            values: &[],
        },
    ],
    typed_input: Some("4x4 boards, until Ctrl-D"),
    parts: Some(PartNouns { problem_file: "15-File", answer_file: "Solution-File", part: "board", key: "labels" }),
    generator: GeneratorLimits {
        count: Some(Choice { range: 1..=5_000_000, default: 10 }),
        size: Some(Choice { range: 2..=MAX_SIDE, default: 4 }),
        scenario: None,
        // About 250 MB of text.
        most_cells: 80_000_000,
    },
};

impl Puzzle for Fifteen {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime> {
        let likeness = 'found: {
            let mut rows = text.sample_rows();
            let (mut titles, mut follows_number, mut likeness) = (0, false, Likeness::None);
            while let Some(row) = rows.next_row().filter(|_| titles <= MAX_TITLE_LINES) {
                if !assemble::is_board_row(&row) || row.tokens.len() == 1 {
                    titles += 1;
                } else if check::has_counts(text) {
                    break 'found Likeness::Evident;
                } else if row.tokens.len() >= 15 || assemble::goes_on(&row) {
                    break 'found Likeness::Outline;
                } else {
                    titles += 1;
                    likeness = if follows_number { Likeness::Faint } else { likeness };
                }
                follows_number = row.tokens.len() == 1 && row.is_numbers();
            }
            likeness
        };
        let options = *self;
        if role.unwrap_or_else(|| if check::has_counts(text) { Role::Answer } else { Role::Problem }) == Role::Answer {
            let answer = text;
            return Ok(Reading::answer(
                likeness,
                Whole::new(text, check::shape(answer), Some(Box::new(move |_| Ok(Box::new(options))))),
            ));
        }
        let problem =
            || -> Result<_, Stop> { Ok(FifteenFile { stretches: parse::boards(text, budget)?, options: *self }) };
        Ok(Reading::problem(likeness, Stop::split(problem())?))
    }

    fn dialogue(&self, _: ChaCha8Rng) -> Option<Box<dyn Dialogue>> {
        Some(Box::new(Entry::default()))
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

/// Its own solution too: the counts are worked out as they are written.
struct FifteenFile {
    stretches: Vec<Boards>,
    options: Fifteen,
}

impl FifteenFile {
    fn boards(&self) -> impl Iterator<Item = Board<'_>> {
        self.stretches.iter().flat_map(Boards::iter)
    }

    fn sides(&self) -> BTreeSet<usize> {
        self.boards().map(|board| board.side).collect()
    }
}

impl Problem for FifteenFile {
    fn shape(&self) -> Shape {
        Shape::new(None, self.boards().map(|board| board.fingerprint()))
    }

    fn solve(self: Arc<Self>, _: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(Box::new(self))
    }
}

impl Checker for FifteenFile {
    type Answer = Whole;

    fn check(&self, _: &Whole, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(Some(&self.stretches), answer, self.options, terms)
    }
}

impl Checker for Fifteen {
    type Answer = Whole;

    fn check(&self, _: &Whole, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(None, answer, *self, terms)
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

    fn write(&self, out: &mut dyn Write, _colour: bool) -> io::Result<()> {
        write::solution_file(&self.stretches, self.options, out)
    }

    fn scene(&self) -> Option<Result<Scene, TooLarge>> {
        None
    }
}
