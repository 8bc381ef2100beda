//! Test cases for students' programs: families that each aim at one rule, and ways to make a case smaller.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;

use crate::core::budget::{Budget, OutOfTime};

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

/// The sizes that a case may have. A student's program may only handle some.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sizes(
    /// `None` for any that the assignment allows.
    pub Option<Vec<usize>>,
);

impl Sizes {
    pub fn allow(&self, size: usize) -> bool {
        self.0.as_ref().is_none_or(|sizes| sizes.contains(&size))
    }
}

/// The texts of valid problems that are each a little simpler than one problem, the boldest cuts first.
///
/// Each is strictly simpler by some measure of the puzzle's own, so that shrinking always ends.
pub type Smaller<'p> = Box<dyn Iterator<Item = String> + 'p>;
