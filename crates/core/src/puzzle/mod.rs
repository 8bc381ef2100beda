//! What every kind of puzzle provides.
//!
//! Puzzles are pure: they take text, their options and a budget, and know no path, no other puzzle
//! and no output format but their own.

mod about;
mod account;
mod cases;
mod experiment;
mod explanation;
mod judgement;
mod memo;
mod no_solution;
mod reading;
mod shape;

use std::io::{self, Write};

pub use about::{About, Choice, GeneratorLimits, GeneratorParams, OptionHelp, PartNouns};
pub use account::{Account, Conflict, Usage};
pub use cases::{Family, Form, MakeCase, MakeShaped, Size, Sizes, Smaller, Testing, cuts, search, without};
pub use experiment::{Block, Experiment, Report, ReportPage, TableRow};
pub use explanation::{Explanation, MAX_STEPS, Step};
pub use judgement::{Convention, Judgement, MAX_PART_RESULTS, Observation, PartResult, Score, Slip, Verdict};
pub use memo::Memo;
pub use no_solution::{Claims, NO_SOLUTION};
use rand_chacha::ChaCha8Rng;
pub use reading::{Answer, AnyChecker, Checker, Content, Likeness, MAX_TITLE_LINES, Problem, Reading, Role, Witness};
pub use shape::{Shape, Sketch, fingerprint};

use crate::budget::{Budget, OutOfTime};
pub use crate::display_as_serialized;
use crate::picture::{Scene, TooLarge};
use crate::text::{Finding, Text};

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

impl Stop {
    /// Moves `OutOfTime` to an outer `Result`, so that `?` passes it on and the caller keeps a refusal as a value.
    pub fn split<T>(read: Result<T, Self>) -> Result<Result<T, Finding>, OutOfTime> {
        match read {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Refused(why)) => Ok(Err(why)),
            Err(Self::OutOfTime) => Err(OutOfTime),
        }
    }
}

/// One kind of puzzle. The value that implements it holds the kind's options.
pub trait Puzzle: Sync {
    fn about(&self) -> &'static About;

    /// Reads a text as a problem or as an answer: in `role`, or else as whichever its content shows.
    ///
    /// Detection gives every kind the start of every file. So a reader must give up soon on a text that
    /// is not its own, and its likeness must not suffer where the text is cut off.
    fn read(&self, text: &Text, role: Option<Role>, budget: &Budget) -> Result<Reading, OutOfTime>;

    fn generate(&self, params: GeneratorParams, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime>;

    /// The families of test cases for students' programs.
    fn families(&self) -> &'static [Family];

    /// How to make a case of a family with just so many rows and columns, if the family has any.
    fn shaped(&self, family: &'static Family, rows: usize, columns: usize) -> Option<MakeShaped> {
        (rows == columns)
            .then(|| Box::new(move |rng: &mut ChaCha8Rng, budget: &Budget| (family.make)(rows, rng, budget)) as _)
    }

    /// Whether [`Puzzle::generate`] takes a number of columns as well.
    fn generates_rectangles(&self) -> bool {
        false
    }

    /// The prompts of `enter`, for a kind that has [`About::typed_input`].
    fn dialogue(&self, _rng: ChaCha8Rng) -> Option<Box<dyn Dialogue>> {
        None
    }

    /// What `stats` runs, for a kind that has statistics.
    fn experiment(&self) -> Option<&'static dyn Experiment> {
        None
    }

    /// A sentence that tells students which options they were marked under, for a kind whose options change a mark.
    fn marking_rules(&self) -> Option<String> {
        None
    }
}

/// So many different parts of one size. Repeats and parts of other sizes are not scored.
#[derive(Debug, Clone, Copy)]
pub struct Quota {
    pub size: usize,
    pub at_least: usize,
}

/// The terms on which an answer is judged.
pub struct Terms<'t> {
    /// The other readings of the rules that count as right. `None` for all of them.
    pub conventions: Option<&'t [Convention]>,
    /// Whether findings may give the right answer away, or only point at the fault.
    pub show_expected: bool,
    /// What is asked of an answer whose parts the student chose. Without it, every part is scored.
    pub quota: Option<Quota>,
    /// Whether to draw [`Judgement::scene`], which can cost more than the verdict.
    pub wants_picture: bool,
    pub budget: &'t Budget,
}

impl<'t> Terms<'t> {
    /// Every convention counts, and nothing is held back.
    pub fn open(budget: &'t Budget) -> Self {
        Self { conventions: None, show_expected: true, quota: None, wants_picture: true, budget }
    }

    #[must_use]
    pub fn without_picture(self) -> Self {
        Self { wants_picture: false, ..self }
    }

    pub fn allow(&self, convention: Convention) -> bool {
        self.conventions.is_none_or(|allowed| allowed.contains(&convention))
    }
}

/// Writes itself on demand, since a solution may be many times the size of its problem.
pub trait Solution: Send {
    fn is_solvable(&self) -> bool {
        true
    }

    fn summary(&self) -> String;

    /// The record's `details`. They may cost more than the solution did.
    fn details(&self, budget: &Budget) -> serde_json::Value;

    fn notes(&self, _budget: &Budget) -> Vec<String> {
        Vec::new()
    }

    /// How the solution comes about, for `solve --explain`.
    fn explain(&self, budget: &Budget) -> Explanation;

    fn write(&self, out: &mut dyn Write, colour: bool) -> io::Result<()>;

    /// Like [`Solution::write`], but without what differs from one run to the next, such as timings.
    fn write_repeatable(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, false)
    }

    /// `None` for a kind that has no picture.
    fn scene(&self, budget: &Budget) -> Option<Result<Scene, TooLarge>>;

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

/// The refusal of input past one of the stated limits.
pub fn past_limit(message: String) -> Finding {
    Finding::new("too-large", message).hint("docs/limits.md lists every limit")
}
