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
    LabelsAssumed,
    EndsOnly,
    /// It gives no value of its own, so it is named only where nothing else fits.
    SearchCutOff,
    /// It is the last, so that it ends any set that holds it.
    OtherRunLength(Length, Reach),
}

/// The length of run that a program works with, in place of the side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    Fixed(u8),
    SidePlus(i8),
}

impl Length {
    const ALL: [Self; 8] = {
        use Length::{Fixed, SidePlus};
        [SidePlus(-1), SidePlus(0), SidePlus(1), Fixed(2), Fixed(3), Fixed(4), Fixed(5), Fixed(6)]
    };

    pub fn on(self, side: usize) -> usize {
        match self {
            Self::Fixed(length) => length.into(),
            Self::SidePlus(more) => side.saturating_add_signed(more.into()),
        }
    }
}

/// How much of the formula another length has got into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Runs of that length were sought for the full lines, and of one less for the short line.
    Sought,
    /// One number of runs served both sorts of line.
    SoughtOnce,
    /// The lines were taken to be that long, which changes the number of free blocks too.
    Lines,
    /// Such runs were counted at each place in the lines that count.
    Places,
    /// Likewise, and in the short line under either reading.
    Partials,
}

/// In the order of [`Slip`].
pub const SLIPS: [puzzle::Slip; 17] = [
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
    puzzle::Slip {
        name: "labels-assumed",
        explanation: "the labels were taken to be 1 to 15 (or 1 to the number of blocks), whatever the board holds",
    },
    puzzle::Slip {
        name: "ends-only",
        explanation: "only the two ends of a run were compared, on labels that were not sorted",
    },
    puzzle::Slip {
        name: "search-cut-off",
        explanation: "the values are far too small, as when a search stops before it has seen every board, or a factorial is left out",
    },
    puzzle::Slip { name: "other-run-length", explanation: "runs of another length than the line's were counted" },
];

/// One program hardly makes more slips than this in one formula.
const MOST_SLIPS: usize = 4;

impl Slip {
    /// Those without a parameter, in their order.
    const PLAIN: [Self; 16] = [
        Self::NotHalved,
        Self::OneDirection,
        Self::Overflow32,
        Self::Overflow64,
        Self::StartOnly,
        Self::SpaceAsBlock,
        Self::LabelsNotSorted,
        Self::RunsOnly,
        Self::OneLineOnly,
        Self::AllLinesFull,
        Self::SpaceMovesFreely,
        Self::ThreeFullLines,
        Self::LastRunMissed,
        Self::LabelsAssumed,
        Self::EndsOnly,
        Self::SearchCutOff,
    ];

    pub fn described(self) -> puzzle::Slip {
        SLIPS[Self::PLAIN.iter().position(|&plain| plain == self).unwrap_or(Self::PLAIN.len())]
    }

    fn can_touch(self, family: Family) -> bool {
        match family {
            Family::Counts => self != Self::OneDirection,
            Family::Partials(Section::Here) => self == Self::SpaceAsBlock,
            Family::Partials(Section::OverTurns) => !matches!(self, Self::OtherRunLength(..)),
        }
    }
}

/// How freely a set of slips can be fitted to values: a choice for each slip, and one more for a parameter.
pub fn freedom(slips: &[Slip]) -> usize {
    let of_one = |slip: &Slip| match slip {
        // No value agrees in 31 bits by chance.
        Slip::Overflow32 | Slip::Overflow64 => 0,
        Slip::OtherRunLength(..) => 2,
        _ => 1,
    };
    slips.iter().map(of_one).sum()
}

/// Every set of slips that one program could make in these values: the smallest first, ties in the slips' order.
pub fn slip_sets(family: Family) -> impl Iterator<Item = &'static [Slip]> {
    static SETS: LazyLock<Vec<Vec<Slip>>> = LazyLock::new(all_sets);
    SETS.iter().map(Vec::as_slice).filter(move |set| set.iter().all(|slip| slip.can_touch(family)))
}

/// The slips of a group exclude each other.
fn all_sets() -> Vec<Vec<Slip>> {
    use Slip::*;
    let in_finding_runs: [&[Slip]; 3] =
        [&[SpaceAsBlock], &[LabelsNotSorted, LabelsAssumed, EndsOnly], &[LastRunMissed]];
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
    sets.retain(|set| (1..=MOST_SLIPS).contains(&set.len()));
    let singles: Vec<Slip> = sets.iter().filter(|set| set.len() == 1).map(|set| set[0]).collect();
    for reach in [Reach::Sought, Reach::SoughtOnce, Reach::Lines, Reach::Places, Reach::Partials] {
        sets.extend(Length::ALL.iter().flat_map(|&length| combinations(&[OtherRunLength(length, reach)], &[&singles])));
    }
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
