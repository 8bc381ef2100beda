//! Continuous lines of the 15-puzzle, summed over every board that turns can reach.

mod assemble;
mod board;
mod check;
mod count;
mod entry;
mod parse;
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
use crate::core::puzzle::{
    About, Choice, Judgement, Likeness, MAX_TITLE_LINES, Order, Orders, Problem, Puzzle, Role, Shape, Solution, Stop,
    Terms,
};
use crate::core::text::{Text, counted, listed};

/// The `[fifteen]` table of the settings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fifteen {
    pub full_lines_only: bool,
    pub partials: bool,
}

const ABOUT: About = About {
    noun: "a 15-puzzle file",
    extensions: &["15", "fifteen"],
    has_png: false,
    may_be_unsolvable: false,
    answer_holds_problem: true,
    orders: Orders {
        count: Some(Choice { range: 1..=5_000_000, default: 10 }),
        size: Some(Choice { range: 2..=MAX_SIDE, default: 4 }),
        has_scenario: false,
        // About 250 MB of text.
        most_cells: 80_000_000,
    },
};

impl Puzzle for Fifteen {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn likeness(&self, text: &Text) -> Likeness {
        let mut rows = text.sample_rows();
        let (mut titles, mut follows_number, mut likeness) = (0, false, Likeness::None);
        while let Some(row) = rows.next_row().filter(|_| titles <= MAX_TITLE_LINES) {
            if !assemble::is_board_row(&row) || row.tokens.len() == 1 {
                titles += 1;
            } else if check::has_counts(text) {
                return Likeness::Evident;
            } else if row.tokens.len() >= 15 || assemble::goes_on(&row) {
                return Likeness::Plausible;
            } else {
                titles += 1;
                likeness = if follows_number { Likeness::Faint } else { likeness };
            }
            follows_number = row.tokens.len() == 1 && row.is_numbers();
        }
        likeness
    }

    fn role(&self, text: &Text) -> Role {
        if check::has_counts(text) { Role::Answer } else { Role::Problem }
    }

    fn read(&self, text: &Text, budget: &Budget) -> Result<Box<dyn Problem>, Stop> {
        Ok(Box::new(FifteenFile { stretches: parse::boards(text, budget)?, options: *self }))
    }

    fn answer_shape(&self, answer: &Text) -> Shape {
        check::shape(answer)
    }

    fn check_alone(&self, answer: &Text, terms: &Terms) -> Option<Result<Judgement, OutOfTime>> {
        Some(check::judge(None, answer, *self, terms))
    }

    fn generate(&self, order: Order, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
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

    fn solve(self: Box<Self>, _: &Budget) -> Result<Box<dyn Solution>, OutOfTime> {
        Ok(self)
    }

    fn check(&self, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        check::judge(Some(&self.stretches), answer, self.options, terms)
    }
}

impl Solution for FifteenFile {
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
