//! What a checker says of an answer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::core::picture::{Scene, TooLarge};
use crate::core::text::Finding;

const MAX_FINDINGS: usize = 50;
/// Files are compared with each other on this many boards each.
pub const MAX_CLAIMS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Correct,
    Convention,
    Wrong,
    Unreadable,
}

impl Verdict {
    pub fn is_right(self) -> bool {
        matches!(self, Self::Correct | Self::Convention)
    }
}

/// Another reading of an assignment, under which an answer can be right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    FullLinesOnly,
    ShortLinesCount,
    StatedRunLength,
    DeadEndsShown,
    StepsCountCells,
    BlindLoss,
    LoneBlue,
}

impl Convention {
    pub const ALL: [Self; 7] = [
        Self::FullLinesOnly,
        Self::ShortLinesCount,
        Self::StatedRunLength,
        Self::DeadEndsShown,
        Self::StepsCountCells,
        Self::BlindLoss,
        Self::LoneBlue,
    ];

    /// Those that earn credit, unless an assignment says otherwise.
    pub const CREDITED: [Self; 4] =
        [Self::FullLinesOnly, Self::ShortLinesCount, Self::StepsCountCells, Self::DeadEndsShown];

    /// Ends the sentence "right, if ...".
    pub fn condition(self) -> &'static str {
        match self {
            Self::FullLinesOnly => "only full lines count",
            Self::ShortLinesCount => "the short last row and column count too",
            Self::StatedRunLength => "the counts are of partials of the length that the file states",
            Self::DeadEndsShown => "dead ends may be shown",
            Self::StepsCountCells => "steps count the cells of the path, not its moves",
            Self::BlindLoss => "a step into a zone that Harry could not perceive is a fair loss",
            Self::LoneBlue => "a blue cell may see no other",
        }
    }
}

/// A known mistake that reproduces wrong values. Ties go by this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slip {
    NotHalved,
    OneDirection,
    #[serde(rename = "overflow-32")]
    Overflow32,
    #[serde(rename = "overflow-64")]
    Overflow64,
    StartOnly,
    SpaceAsBlock,
    LabelsNotSorted,
}

impl Slip {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::NotHalved => "every arrangement was counted, though turns reach only half of them",
            Self::OneDirection => "the partials over all turns were totalled for one direction of the four",
            Self::Overflow32 => "a 32-bit integer overflowed on the way",
            Self::Overflow64 => "a 64-bit integer overflowed on the way",
            Self::StartOnly => "only the given board was counted, not every board that turns reach",
            Self::SpaceAsBlock => "the space was taken for a block with label 0",
            Self::LabelsNotSorted => "runs were sought in reading order, not in the sorted labels",
        }
    }
}

/// Shows an enum's variant by the name that it has in JSON, so that each name is spelt once.
macro_rules! display_as_serialized {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}

pub(crate) use display_as_serialized;

display_as_serialized!(Verdict, Convention, Slip);

/// A share, kept exact so that points round the same way everywhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub right: u64,
    pub of: u64,
}

impl Score {
    pub fn all_or_nothing(is_right: bool) -> Self {
        Self { right: u64::from(is_right), of: 1 }
    }

    pub fn is_full(self) -> bool {
        self.right == self.of
    }

    pub fn share(self) -> f64 {
        self.right as f64 / self.of.max(1) as f64
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.right, self.of)
    }
}

/// What a Solution-File says of one board, for comparing files with each other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub side: usize,
    /// The set of labels, as ranges. Equal just when the sets are.
    pub labels: String,
    /// The four counts: one value where they agree. Equal just when the values are.
    pub given: String,
    /// The same, by the settings' reading.
    pub expected: String,
    /// Whether they are right by the file's own reading.
    pub is_right: bool,
}

#[derive(Debug)]
pub struct Judgement {
    /// `None` when the answer could not be read, which is never a zero.
    pub score: Option<Score>,
    pub summary: String,
    pub conventions: Vec<Convention>,
    pub slips: Vec<Slip>,
    pub findings: Vec<Finding>,
    /// How many findings there were past the cap.
    pub omitted: usize,
    pub notes: Vec<String>,
    pub details: serde_json::Value,
    pub scene: Option<Result<Scene, TooLarge>>,
    pub claims: Vec<Claim>,
}

impl Judgement {
    /// Right, until the checker says otherwise.
    pub fn new() -> Self {
        Self {
            score: Some(Score::all_or_nothing(true)),
            summary: String::new(),
            conventions: Vec::new(),
            slips: Vec::new(),
            findings: Vec::new(),
            omitted: 0,
            notes: Vec::new(),
            details: serde_json::json!({}),
            scene: None,
            claims: Vec::new(),
        }
    }

    pub fn unreadable(why: Finding) -> Self {
        Self { score: None, summary: why.message.clone(), findings: vec![why], ..Self::new() }
    }

    /// The verdict on an answer that says that there is no solution.
    pub fn on_giving_up(is_solvable: bool) -> Self {
        let mut judgement = Self::new();
        if is_solvable {
            judgement.find(|| {
                Finding::new("solution-exists", "the answer says that there is no solution, but there is one")
            });
        }
        judgement.all_or_nothing("there is indeed no solution".to_owned())
    }

    /// Adds a finding. Past the cap it is only counted, and costs nothing to word.
    pub fn find(&mut self, finding: impl FnOnce() -> Finding) {
        if self.findings.len() < MAX_FINDINGS {
            self.findings.push(finding());
        } else {
            self.omitted += 1;
        }
    }

    pub fn add_convention(&mut self, convention: Convention) {
        if !self.conventions.contains(&convention) {
            self.conventions.push(convention);
        }
    }

    /// Scores 1 with `praise` as the summary, or 0 with the first finding.
    #[must_use]
    pub fn all_or_nothing(mut self, praise: String) -> Self {
        self.score = Some(Score::all_or_nothing(self.findings.is_empty()));
        self.summary = self.findings.first().map_or(praise, |finding| finding.message.clone());
        self
    }

    pub fn verdict(&self) -> Verdict {
        match self.score {
            None => Verdict::Unreadable,
            Some(score) if !score.is_full() => Verdict::Wrong,
            Some(_) if self.conventions.is_empty() => Verdict::Correct,
            Some(_) => Verdict::Convention,
        }
    }
}
