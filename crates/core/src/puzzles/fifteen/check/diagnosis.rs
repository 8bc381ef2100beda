//! What was found out about one family of wrong values, and how far it can be trusted.

use super::model::Theory;
use super::pattern::Pattern;
use super::slip::{Slip, freedom};
use crate::puzzles::fifteen::quantity::{Family, Section};
use crate::text::listed;

/// Counts are small multiples of a few factorials, so some slip fits one or two of them by chance.
const TELLING_VALUES: usize = 3;

pub struct Diagnosis {
    pub family: Family,
    /// The side of the boards that it is about, where no theory fits the whole file.
    pub side: Option<usize>,
    /// Those that fit equally well, the likeliest first.
    pub theories: Vec<Theory>,
    pub support: Support,
    /// What the values have in common, where no theory fits.
    pub pattern: Option<Pattern>,
}

/// How much the wrong values can tell. Copies and zeros add nothing.
#[derive(Clone, Copy, Default)]
pub struct Support {
    /// How many different wrong values there are.
    pub values: usize,
    /// How many different right ones they stand for.
    pub questions: usize,
}

impl Support {
    /// Enough slips together fit anything. One value on different boards also shows that their labels played no part.
    pub fn most_freedom(self) -> usize {
        self.values + usize::from(self.questions > self.values)
    }
}

impl Diagnosis {
    pub fn none(family: Family) -> Self {
        Self { family, side: None, theories: Vec::new(), support: Support::default(), pattern: None }
    }

    pub fn is_unexplained(&self) -> bool {
        self.theories.is_empty() && self.support.values > 0
    }

    /// Whether it has a theory that chance would hardly give.
    pub fn is_well_founded(&self) -> bool {
        let Support { values, questions } = self.support;
        self.theories.first().is_some_and(|Theory { slips, .. }| {
            let choices = freedom(slips);
            choices == 0 || *slips == [Slip::SearchCutOff] || (questions >= TELLING_VALUES && values >= choices)
        })
    }

    /// Says so if its slips are rivals, rest on few values or fit boards of one size only, or if it has only a pattern.
    pub fn caveat(&self) -> Option<String> {
        let Some(first) = self.theories.first() else {
            return self.pattern.as_ref().map(|pattern| format!("No known slip fits, but {pattern}."));
        };
        let doubt = match (self.theories.len(), self.is_well_founded()) {
            (1, true) if self.side.is_none() => return None,
            (1, true) => "",
            (1, false) => ", but so few values may do that by chance; more boards would tell",
            _ => "; more boards would tell which",
        };
        let values = match self.family {
            Family::Counts => "counts",
            Family::Partials(Section::Here) => "partials on the given board",
            Family::Partials(Section::OverTurns) => "partials over all turns",
        };
        let boards = self.side.map(|side| format!(" of the {side}x{side} boards")).unwrap_or_default();
        let named = |theory: &Theory| match theory.rule == first.rule {
            true => listed(theory.names()),
            false => format!("{} (if {})", listed(theory.names()), theory.rule.convention().condition),
        };
        let either = if self.theories.len() > 1 { "either " } else { "" };
        let fitting = self.theories.iter().map(named).collect::<Vec<_>>().join(", or ");
        Some(format!("The {values}{boards} fit {either}{fitting}{doubt}."))
    }
}
