//! Test cases for students' programs: families that each aim at one rule, and ways to make a case smaller.

use std::ops::{Range, RangeInclusive};

use rand_chacha::ChaCha8Rng;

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
