//! The known mistakes in counting lines.

use std::sync::LazyLock;

use crate::puzzle;
use crate::puzzles::fifteen::quantity::{Family, Section};

/// Ties go by this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    NotHalved,
    OneDirection,
    Overflow32,
    Overflow64,
    StartOnly,
    SpaceAsBlock,
    LabelsNotSorted,
    RunsOnly,
    OneLineOnly,
    AllLinesFull,
    SpaceMovesFreely,
    ThreeFullLines,
    LastRunMissed,
}

/// In the order of [`Slip`].
pub const SLIPS: [puzzle::Slip; 13] = [
    puzzle::Slip {
        name: "not-halved",
        explanation: "every arrangement was counted, though turns reach only half of them",
    },
    puzzle::Slip {
        name: "one-direction",
        explanation: "the partials over all turns were totalled for one direction of the four",
    },
    puzzle::Slip { name: "overflow-32", explanation: "a 32-bit integer overflowed on the way" },
    puzzle::Slip { name: "overflow-64", explanation: "a 64-bit integer overflowed on the way" },
    puzzle::Slip {
        name: "start-only",
        explanation: "only the given board was counted, not every board that turns reach",
    },
    puzzle::Slip { name: "space-as-block", explanation: "the space was taken for a block with label 0" },
    puzzle::Slip {
        name: "labels-not-sorted",
        explanation: "runs were sought in reading order, not in the sorted labels",
    },
    puzzle::Slip {
        name: "runs-only",
        explanation: "the runs of consecutive labels were counted, not the boards on which they form a line",
    },
    puzzle::Slip { name: "one-line-only", explanation: "one line of the board was counted, not all of them" },
    puzzle::Slip { name: "all-lines-full", explanation: "the short last line was counted as if it were a full one" },
    puzzle::Slip {
        name: "space-moves-freely",
        explanation: "the space was arranged like a block, though a turn ends with it at bottom right",
    },
    puzzle::Slip {
        name: "three-full-lines",
        explanation: "three full lines were counted at every size, as on a 4x4 board",
    },
    puzzle::Slip { name: "last-run-missed", explanation: "the run that ends at the highest label was not counted" },
];

impl Slip {
    pub fn described(self) -> puzzle::Slip {
        SLIPS[self as usize]
    }

    fn can_touch(self, family: Family) -> bool {
        match family {
            Family::Counts => self != Self::OneDirection,
            Family::Partials(Section::Here) => self == Self::SpaceAsBlock,
            Family::Partials(Section::OverTurns) => true,
        }
    }
}

/// Every set of slips that one program could make in these values: the smallest first, ties in the slips' order.
///
/// Slips that exclude each other never share a set, which leaves a few hundred of the 8,192 subsets.
pub fn slip_sets(family: Family) -> impl Iterator<Item = &'static [Slip]> {
    static SETS: LazyLock<Vec<Vec<Slip>>> = LazyLock::new(all_sets);
    SETS.iter().map(Vec::as_slice).filter(move |set| set.iter().all(|slip| slip.can_touch(family)))
}

fn all_sets() -> Vec<Vec<Slip>> {
    use Slip::{
        AllLinesFull, LabelsNotSorted, LastRunMissed, NotHalved, OneDirection, OneLineOnly, Overflow32, Overflow64,
        RunsOnly, SpaceAsBlock, SpaceMovesFreely, StartOnly, ThreeFullLines,
    };
    let in_finding_runs: [&[Slip]; 3] = [&[SpaceAsBlock], &[LabelsNotSorted], &[LastRunMissed]];
    let in_the_formula: [&[Slip]; 5] = [
        &[NotHalved],
        &[OneDirection],
        &[Overflow32, Overflow64],
        &[OneLineOnly, AllLinesFull, ThreeFullLines],
        &[SpaceMovesFreely],
    ];
    let mut sets = combinations(&[], &[&in_finding_runs[..], &in_the_formula].concat());
    // These two replace the formula, so its slips cannot go with them.
    sets.extend(combinations(&[RunsOnly], &in_finding_runs));
    sets.extend(combinations(&[StartOnly], &[&[SpaceAsBlock], &[OneDirection]]));
    sets.iter_mut().for_each(|set| set.sort_unstable());
    sets.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    sets
}

/// `base` with at most one slip from each group.
fn combinations(base: &[Slip], groups: &[&[Slip]]) -> Vec<Vec<Slip>> {
    let mut sets = vec![base.to_vec()];
    for group in groups {
        let larger: Vec<_> =
            sets.iter().flat_map(|set| group.iter().map(|&slip| [&set[..], &[slip]].concat())).collect();
        sets.extend(larger);
    }
    sets
}
