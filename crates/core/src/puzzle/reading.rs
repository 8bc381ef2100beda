//! What a puzzle makes of a text. It is made once, and detection, pairing and checking all use it.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Account, Judgement, Score, Shape, Sizes, Smaller, Solution, Terms};
use crate::budget::{Budget, OutOfTime};
use crate::picture::{Scene, TooLarge};
use crate::text::{Finding, Line, Text};

/// More lines of prose than this above the data make a document that merely quotes a puzzle.
pub const MAX_TITLE_LINES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Problem,
    Answer,
    Request,
}

/// How well a text reads as one kind. The kind that reads it best is taken to be its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Nothing speaks for this kind.
    None,
    /// It could be the first line of this kind.
    Faint,
    /// It has the kind's outline but breaks its rules, and another kind may share the outline.
    Outline,
    /// It reads as this kind without a fault, though it might as another kind too.
    Sound,
    /// It has something that only this kind has, so no other kind need try.
    Evident,
}

pub struct Reading {
    pub likeness: Likeness,
    pub content: Content,
}

pub enum Content {
    /// A problem, or why it is refused.
    Problem(Result<Arc<dyn Problem>, Finding>),
    /// Reading an answer cannot fail: at worst, none of the text is used.
    Answer(Arc<dyn Answer>),
}

impl Reading {
    pub fn problem(likeness: Likeness, problem: Result<impl Problem + 'static, Finding>) -> Self {
        Self { likeness, content: Content::Problem(problem.map(|problem| Arc::new(problem) as _)) }
    }

    pub fn answer(likeness: Likeness, answer: impl Answer) -> Self {
        Self { likeness, content: Content::Answer(Arc::new(answer)) }
    }

    pub fn role(&self) -> Role {
        match self.content {
            Content::Problem(_) => Role::Problem,
            Content::Answer(_) => Role::Answer,
        }
    }
}

/// A problem that has been read and found to keep the rules.
pub trait Problem: AnyChecker + Any {
    fn shape(&self) -> Shape;

    /// About how many bytes solving and drawing it takes, for a kind in which a tiny file can ask for a great many.
    fn weight(&self) -> u64 {
        0
    }

    /// How many of its clues stand in an answer, where comparing shapes does not show that.
    fn clues_kept(&self, _answer: &dyn Answer) -> Option<Score> {
        None
    }

    /// The [`PartResult::key`](super::PartResult::key) of each of its first parts, for a kind that has parts.
    fn part_keys(&self) -> Vec<String> {
        Vec::new()
    }

    /// What a failing case is shrunk to. `text` is what this problem was read from.
    fn smaller<'p>(&'p self, text: &Text, sizes: &'p Sizes, budget: &Budget) -> Smaller<'p>;

    /// A solver may work in place if nobody else holds the problem.
    fn solve(self: Arc<Self>, budget: &Budget) -> Result<Box<dyn Solution>, OutOfTime>;
}

/// An answer as it was read, before anything is known of its problem.
pub trait Answer: Any + Send + Sync {
    /// What it shows of the problem that it belongs to.
    fn shape(&self) -> Shape;

    /// Which parts of the text were understood.
    fn account(&self) -> &Account;

    /// Whether it tries to solve the problem. An empty file and a bare copy of the problem do not.
    fn is_attempt(&self) -> bool;

    /// Whether a leftover line could be the part that `faults` find missing or wrong.
    ///
    /// It is asked about every leftover line of a wrong answer, and one yes sends the file to a person.
    /// Prompts, menus and timings must get a no.
    fn could_be_part(&self, unused: Line, text: &Text, faults: &[Finding]) -> bool;

    /// Names for what it answers, for a kind whose answers may be split over files.
    ///
    /// Texts that have no name in common can be joined, and read as one answer.
    fn portions(&self) -> Vec<String> {
        Vec::new()
    }

    /// The checker for the problem that the answer holds, or `None` for a kind whose answers hold none.
    fn own_checker(&self, _text: &Text) -> Option<Result<Box<dyn AnyChecker>, Finding>> {
        None
    }
}

/// What refutes the claim that a problem has no solution.
pub struct Witness {
    /// Ends the sentence "There is one: ...".
    pub words: String,
    pub scene: Option<Result<Scene, TooLarge>>,
}

/// Judges answers by the rules, never by comparing them with our own solution.
pub trait Checker: Send + Sync {
    type Answer: Answer;

    /// Judges the answer as it was read. What was left over is weighed afterwards, by one rule for all kinds.
    fn check(&self, answer: &Self::Answer, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime>;

    /// It is asked only of the kinds that may be unsolvable.
    fn is_solvable(&self, _budget: &Budget) -> Result<bool, OutOfTime> {
        Ok(true)
    }

    /// A solution to show, for such a kind, if there is time to find one.
    fn witness(&self, _terms: &Terms) -> Option<Witness> {
        None
    }
}

/// A [`Checker`] of any kind.
pub trait AnyChecker: Send + Sync {
    fn check_any(&self, answer: &dyn Answer, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime>;

    fn has_solution(&self, budget: &Budget) -> Result<bool, OutOfTime>;

    fn any_witness(&self, terms: &Terms) -> Option<Witness>;
}

impl<C: Checker> AnyChecker for C {
    fn check_any(&self, answer: &dyn Answer, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
        match (answer as &dyn Any).downcast_ref() {
            Some(answer) => self.check(answer, text, terms),
            None => Ok(Judgement::unreadable(Finding::new("other-kind", "this answers another kind of puzzle"))),
        }
    }

    fn has_solution(&self, budget: &Budget) -> Result<bool, OutOfTime> {
        self.is_solvable(budget)
    }

    fn any_witness(&self, terms: &Terms) -> Option<Witness> {
        self.witness(terms)
    }
}
