//! Test cases for students' programs: families that each aim at one rule, and ways to make a case smaller.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::budget::{Budget, OutOfTime};

/// Cases that are all aimed at one rule or boundary of the assignment.
pub struct Family {
    /// As `--families` takes it.
    pub name: &'static str,
    /// What a program must get right to pass, in one sentence for the student.
    pub aim: &'static str,
    /// The sizes that a suite takes unless others are asked for, smallest first. A size may stand twice.
    pub sizes: &'static [usize],
    /// The sizes at which the family has cases.
    pub possible_sizes: RangeInclusive<usize>,
    pub make: MakeCase,
}

/// Gives the text of a problem of that size which is certain to be of the family.
pub type MakeCase = fn(size: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime>;

pub type MakeShaped = Box<dyn Fn(&mut ChaCha8Rng, &Budget) -> Result<String, OutOfTime>>;

/// What a kind knows about the programs that students write for it.
pub struct Testing {
    /// Families that ask for more than the assignment's text does. They are used only on request.
    pub extras: &'static [&'static str],
    /// The family and the size of three small cases, on which a way to call a program is tried.
    pub probes: [(&'static str, usize); 3],
    /// The one size that many programs are written for.
    pub common_size: Option<usize>,
    pub forms: &'static [Form],
    /// Whether the assignment asks for an error message on invalid input.
    pub asks_for_error_message: bool,
}

impl Testing {
    pub const fn with_probes(probes: [(&'static str, usize); 3]) -> Self {
        Self { extras: &[], probes, common_size: None, forms: &[], asks_for_error_message: false }
    }
}

/// Another way to write a problem, which some programs need.
pub struct Form {
    pub name: &'static str,
    /// Ends the sentence "It needs the problem with ...".
    pub description: &'static str,
    pub apply: fn(&str) -> String,
}

/// The size that a case may have, as in `9` or `25x25`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Size {
    /// Of the longer side.
    Side(usize),
    /// Rows and columns.
    Shape(usize, usize),
}

impl Size {
    pub fn longer_side(self) -> usize {
        match self {
            Self::Side(side) => side,
            Self::Shape(rows, columns) => rows.max(columns),
        }
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.trim().parse().map_err(|_| "a size is a whole number such as 5, or a shape such as 25x25")
        };
        match text.split_once(['x', 'X', '×']) {
            Some((rows, columns)) => Ok(Self::Shape(number(rows)?, number(columns)?)),
            None => number(text).map(Self::Side),
        }
    }
}

impl TryFrom<toml::Value> for Size {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Side(side) => side.fmt(f),
            Self::Shape(rows, columns) => write!(f, "{rows}x{columns}"),
        }
    }
}

/// The sizes that a case may have. A student's program may only handle some.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sizes(
    /// `None` for any that the assignment allows.
    pub Option<Vec<Size>>,
);

impl Sizes {
    /// Whether a case may be shrunk to any shape with that longer side.
    pub fn allow(&self, side: usize) -> bool {
        self.0.as_ref().is_none_or(|sizes| sizes.contains(&Size::Side(side)))
    }
}

/// The texts of valid problems that are each a little simpler than one problem, the boldest cuts first.
///
/// Each is strictly simpler by some measure of the puzzle's own, so that shrinking always ends.
pub type Smaller<'p> = Box<dyn Iterator<Item = String> + 'p>;

/// The stretches that could be cut out of `length` things: halves first, then quarters, down to single ones.
pub fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = std::iter::successors((length > 1).then(|| length.div_ceil(2)), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    });
    // Later things come first, since a fault often shows without what follows it.
    widths.flat_map(move |width| (0..length).step_by(width).rev().map(move |start| start..length.min(start + width)))
}

/// `items` with a stretch cut out.
pub fn without<T: Clone>(items: &[T], cut: Range<usize>) -> Vec<T> {
    [&items[..cut.start], &items[cut.end..]].concat()
}

/// Calls `attempt` until it gives something. Each family is common enough for that to take moments.
pub fn search<T>(budget: &Budget, mut attempt: impl FnMut() -> Result<Option<T>, OutOfTime>) -> Result<T, OutOfTime> {
    loop {
        budget.check()?;
        if let Some(found) = attempt()? {
            return Ok(found);
        }
    }
}
