//! What stays the same about a kind, whatever the options. The rest of the program knows a kind only by this.

use std::ops::RangeInclusive;

use super::{Convention, Slip, Testing};

pub struct About {
    /// Ends the sentence "This looks like ...".
    pub noun: &'static str,
    pub extensions: &'static [&'static str],
    /// Whether the outbox gets a PNG beside the SVG, since its pictures can be too large for an SVG.
    pub has_png: bool,
    /// Whether "No solution." can be a right answer.
    pub may_be_unsolvable: bool,
    /// Whether an answer holds its problem, and so can be checked alone.
    pub answer_holds_problem: bool,
    pub conventions: &'static [Convention],
    pub slips: &'static [Slip],
    /// The codes of the findings that make an answer wrong.
    pub faults: &'static [&'static str],
    /// The keys of its table in the settings, each of which is also a flag.
    pub options: &'static [OptionHelp],
    /// What `enter` takes, for a kind that can be typed in.
    pub typed_input: Option<&'static str>,
    /// For a kind whose answers are lists of parts that students choose themselves.
    pub parts: Option<PartNouns>,
    pub generator: GeneratorLimits,
    pub testing: Testing,
    /// The tables of an assignment.toml that asks what the assignment's own text does.
    pub assignment: &'static str,
}

pub struct OptionHelp {
    pub key: &'static str,
    pub help: &'static str,
    /// Each value and its help. A switch has none.
    pub values: &'static [(&'static str, &'static str)],
}

/// The assignment's own words for such a kind. Its answers can be cross-checked, and graded as students' own.
pub struct PartNouns {
    pub problem_file: &'static str,
    pub answer_file: &'static str,
    pub part: &'static str,
    /// What tells two parts apart.
    pub key: &'static str,
    /// The names of a part's main values, in their order.
    pub values: &'static [&'static str],
}

/// What a kind's generator accepts. `None` where it has no such choice.
pub struct GeneratorLimits {
    pub count: Option<Choice>,
    pub size: Option<Choice>,
    pub scenario: Option<Choice>,
    /// The limit on count × size².
    pub most_cells: usize,
}

impl GeneratorLimits {
    /// For a kind whose files hold one problem each.
    pub const fn by_size(range: RangeInclusive<usize>, default: usize) -> Self {
        Self { count: None, size: Some(Choice { range, default }), scenario: None, most_cells: usize::MAX }
    }
}

pub struct Choice {
    pub range: RangeInclusive<usize>,
    pub default: usize,
}

/// What to generate, within the kind's [`GeneratorLimits`].
#[derive(Debug, Clone, Copy)]
pub struct GeneratorParams {
    pub count: usize,
    pub size: usize,
    /// Where it is given, `size` is the number of rows.
    pub columns: Option<usize>,
    pub scenario: i64,
}
