//! What every kind of puzzle provides.
//!
//! Puzzles are pure: they take text, their options and a budget, and know no path, no other puzzle
//! and no output format but their own.

mod judgement;
mod shape;

use std::io::{self, Write};
use std::ops::RangeInclusive;

pub(crate) use judgement::display_as_serialized;
pub use judgement::{Claim, Convention, Judgement, MAX_CLAIMS, Score, Slip, Verdict};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
pub use shape::{Shape, fingerprint};

use crate::core::budget::{Budget, OutOfTime};
use crate::core::picture::{Scene, TooLarge};
use crate::core::text::{Finding, Text};

pub const NO_SOLUTION: &str = "No solution.";

/// More lines of prose than this above the data make a document that merely quotes a puzzle.
pub const MAX_TITLE_LINES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Problem,
    Answer,
    Request,
}

/// How strongly a file's content points to a kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Nothing speaks for this kind.
    None,
    /// It could be the first line of this kind.
    Faint,
    /// It has the kind's outline, which another kind may share.
    Plausible,
    /// It has something that only this kind has.
    Evident,
}

/// Why a puzzle gave no result.
#[derive(Debug)]
pub enum Stop {
    Refused(Finding),
    OutOfTime,
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self::Refused(finding)
    }
}

impl From<OutOfTime> for Stop {
    fn from(OutOfTime: OutOfTime) -> Self {
        Self::OutOfTime
    }
}

/// What stays the same about a kind, whatever the options.
pub struct About {
    /// "This is ..." in a message.
    pub noun: &'static str,
    pub extensions: &'static [&'static str],
    pub has_png: bool,
    /// Whether "No solution." can be a right answer.
    pub may_be_unsolvable: bool,
    /// Whether an answer holds its problem, and so can be checked alone.
    pub answer_holds_problem: bool,
    pub orders: Orders,
}

/// What [`Puzzle::generate`] accepts. `None` or `false` where the kind has no such choice.
pub struct Orders {
    pub count: Option<Choice>,
    pub size: Option<Choice>,
    pub has_scenario: bool,
    /// The limit on count × size².
    pub most_cells: usize,
}

impl Orders {
    /// For a kind whose files hold one problem each.
    pub const fn by_size(range: RangeInclusive<usize>, default: usize) -> Self {
        Self { count: None, size: Some(Choice { range, default }), has_scenario: false, most_cells: usize::MAX }
    }
}

pub struct Choice {
    pub range: RangeInclusive<usize>,
    pub default: usize,
}

/// What to generate, within the kind's [`Orders`].
#[derive(Debug, Clone, Copy)]
pub struct Order {
    pub count: usize,
    pub size: usize,
    pub scenario: i64,
}

/// One kind of puzzle. The value that implements it holds the kind's options.
pub trait Puzzle: Sync {
    fn about(&self) -> &'static About;

    /// How much `text` looks like this kind, judged by its first lines.
    fn likeness(&self, text: &Text) -> Likeness;

    /// Whether `text`, taken to be of this kind, is a problem or an answer.
    fn role(&self, text: &Text) -> Role;

    fn read(&self, text: &Text, budget: &Budget) -> Result<Box<dyn Problem>, Stop>;

    /// What an answer shows of the problem that it belongs to.
    fn answer_shape(&self, answer: &Text) -> Shape;

    /// Judges an answer that holds its problem. `None` for the kinds whose answers do not.
    fn check_alone(&self, _answer: &Text, _terms: &Terms) -> Option<Result<Judgement, OutOfTime>> {
        None
    }

    fn generate(&self, order: Order, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime>;
}

/// The terms on which an answer is judged.
pub struct Terms<'t> {
    /// The other readings of the rules that count as right.
    pub conventions: &'t [Convention],
    /// Whether findings may give the right answer away, or only point at the fault.
    pub show_expected: bool,
    pub budget: &'t Budget,
}

impl<'t> Terms<'t> {
    /// Every convention counts, and nothing is held back.
    pub fn open(budget: &'t Budget) -> Self {
        Self { conventions: &Convention::ALL, show_expected: true, budget }
    }

    pub fn allow(&self, convention: Convention) -> bool {
        self.conventions.contains(&convention)
    }
}

/// A problem that has been read and found to keep the rules.
pub trait Problem: Send + Sync {
    fn shape(&self) -> Shape;

    fn solve(self: Box<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime>;

    /// Judges by the rules, never by comparing with our own solution.
    fn check(&self, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime>;
}

/// Writes itself on demand, since a solution may be many times the size of its problem.
pub trait Solution: Send {
    fn is_solvable(&self) -> bool {
        true
    }

    fn summary(&self) -> String;

    /// The record's `details`. They may cost more than the solution did.
    fn details(&self, budget: &Budget) -> serde_json::Value;

    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    fn write(&self, out: &mut dyn Write, colour: bool) -> io::Result<()>;

    /// `None` for a kind that has no picture.
    fn scene(&self) -> Option<Result<Scene, TooLarge>>;

    /// The text maze that the solution leaves behind, for the kind that builds one.
    fn built_maze(&self) -> Option<String> {
        None
    }
}

/// A problem being typed by hand, line by line.
pub trait Dialogue {
    /// What to ask next, or `None` when the problem is complete.
    fn prompt(&self) -> Option<String>;

    /// Takes a typed line, keeps what is right in it, and returns what to say back.
    fn answer(&mut self, line: &Text) -> Vec<String>;

    /// What was begun but not completed.
    fn unfinished(&self) -> Option<String>;

    /// What has been completed, as a file.
    fn problem(&self) -> Option<String>;
}

/// Whether an answer says, in a few words and nothing else, that there is no solution.
pub fn says_no_solution(answer: &Text) -> bool {
    answer.body().split_whitespace().nth(16).is_none() && has_no_solution_line(answer)
}

/// Whether some line says so, and is neither an error message nor an author's remark.
pub fn has_no_solution_line(answer: &Text) -> bool {
    const PHRASES: &str = "no solution,no valid solution,no path,no way,no route,not solvable,unsolvable,impossible,\
                           cannot be solved,can't be solved,could not be solved,solution not found,path not found";
    const OTHER_MATTERS: [&str; 10] = ["i", "my", "we", "if", "when", "whether", "file", "open", "given", "argument"];
    answer.lines().filter(|line| (7..100).contains(&line.text.len()) && line.text.contains(['o', 'O'])).any(|line| {
        let lower = line.text.to_lowercase();
        let words: Vec<&str> =
            lower.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()).collect();
        let sentence = words.join(" ");
        words.len() <= 10
            && PHRASES.split(',').any(|phrase| sentence.contains(phrase))
            && !words.iter().any(|word| OTHER_MATTERS.contains(word))
    })
}

/// The refusal of input past one of the stated limits.
pub fn past_limit(message: String) -> Finding {
    Finding::new("too-large", message).mend("docs/limits.md lists every limit")
}
