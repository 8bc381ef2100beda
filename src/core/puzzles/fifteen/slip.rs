//! The known mistakes in counting lines.

use crate::core::puzzle;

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
}

pub const DESCRIBED: [puzzle::Slip; 7] = [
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
];

impl Slip {
    pub fn described(self) -> puzzle::Slip {
        DESCRIBED[self as usize]
    }
}
