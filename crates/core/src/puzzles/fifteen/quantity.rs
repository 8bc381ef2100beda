//! The values that a Solution-File gives for each board.

use super::board::Direction;

/// Which boards a list of partials is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// The given board.
    Here,
    /// Every board that turns reach.
    OverTurns,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    Count(Direction),
    /// The total of the partials of one length.
    Partial(Section, usize),
}

/// Programs work out these three by separate code, so each has slips of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Counts,
    Partials(Section),
}

impl Quantity {
    pub fn family(self) -> Family {
        match self {
            Self::Count(_) => Family::Counts,
            Self::Partial(section, _) => Family::Partials(section),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Count(direction) => format!("the {} count", direction.name()),
            Self::Partial(Section::Here, k) => format!("the total of {k}-partials on this board"),
            Self::Partial(Section::OverTurns, k) => format!("the total of {k}-partials over all turns"),
        }
    }
}
