//! What a checker says of an answer.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::Conflict;
use crate::picture::{Scene, TooLarge};
use crate::text::{Finding, Span};

const MAX_FINDINGS: usize = 50;
/// Of so many findings past the cap, the code is still noted.
const MAX_OMITTED_CODES: usize = 2000;
/// Answers are compared with each other on this many parts each.
pub const MAX_PART_RESULTS: usize = 1000;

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

/// Another reading of an assignment, under which an answer can be right. Each puzzle lists its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Convention {
    pub name: &'static str,
    /// Ends the sentence "right, if ...".
    pub condition: &'static str,
    /// Whether it earns points where an assignment does not say.
    pub earns_credit: bool,
}

/// A known mistake that reproduces an answer's wrong values. Each puzzle lists its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slip {
    pub name: &'static str,
    pub explanation: &'static str,
}

impl Serialize for Convention {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl Serialize for Slip {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// Shows an enum's variant by the name that it has in JSON, so that each name is spelt once.
#[macro_export]
macro_rules! display_as_serialized {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}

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

/// What an answer says of one of its parts, for comparing answers with each other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartResult {
    pub size: usize,
    /// Equal just when two parts of one size ask the same question.
    pub key: String,
    /// Which of the part's further values this is. `None` for the main ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What the answer gives. Equal just when the values are.
    pub given: String,
    /// What it should give, by the settings' reading.
    pub expected: String,
    /// Whether it is right by the file's own reading.
    pub is_right: bool,
}

impl PartResult {
    /// Stands between the main values, where they differ.
    pub const BETWEEN: &str = " / ";

    /// Those of the main values that are left out, or have words in their place. `names` are those of all of them.
    pub fn lacking(&self, names: &[&'static str]) -> Vec<&'static str> {
        let values = names.iter().zip(self.given.split(Self::BETWEEN).cycle()).filter(|_| self.name.is_none());
        values.filter(|(_, value)| !value.contains(|c: char| c.is_ascii_digit())).map(|(&name, _)| name).collect()
    }
}

/// Something about how a right answer came about, which means little in one case and much in most of a program's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    pub what: String,
    /// Otherwise the case gave occasion for it, and it did not show.
    pub is_seen: bool,
}

#[derive(Debug)]
pub struct Judgement {
    /// `None` when the answer could not be read, which is never a zero.
    pub score: Option<Score>,
    pub summary: String,
    pub conventions: Vec<Convention>,
    pub slips: Vec<Slip>,
    /// Sentences on how far the slips can be trusted, or on what the values have in common where none fits.
    pub caveats: Vec<String>,
    pub findings: Vec<Finding>,
    /// How many findings there were past the cap.
    pub omitted: usize,
    pub omitted_codes: BTreeSet<&'static str>,
    pub notes: Vec<String>,
    pub observations: Vec<Observation>,
    pub details: serde_json::Value,
    pub scene: Option<Result<Scene, TooLarge>>,
    pub parts: Vec<PartResult>,
    /// Those that show only beside the problem. The reader's own are in its account.
    pub conflicts: Vec<Conflict>,
    /// Where the answer says that there is no solution, if that is what was judged.
    pub claim: Option<Span>,
}

impl Default for Judgement {
    fn default() -> Self {
        Self::new()
    }
}

impl Judgement {
    /// Right, until the checker says otherwise.
    pub fn new() -> Self {
        Self {
            score: Some(Score::all_or_nothing(true)),
            summary: String::new(),
            conventions: Vec::new(),
            slips: Vec::new(),
            caveats: Vec::new(),
            findings: Vec::new(),
            omitted: 0,
            omitted_codes: BTreeSet::new(),
            notes: Vec::new(),
            observations: Vec::new(),
            details: serde_json::json!({}),
            scene: None,
            parts: Vec::new(),
            conflicts: Vec::new(),
            claim: None,
        }
    }

    pub fn unreadable(why: Finding) -> Self {
        Self { score: None, summary: why.message.clone(), findings: vec![why], ..Self::new() }
    }

    /// Adds a finding. Past the cap only its code is kept, and far past the cap it is only counted.
    pub fn find(&mut self, finding: impl FnOnce() -> Finding) {
        if self.findings.len() < MAX_FINDINGS {
            self.findings.push(finding());
        } else {
            self.omitted += 1;
            self.omitted_codes.extend((self.omitted <= MAX_OMITTED_CODES).then(|| finding().code));
        }
    }

    /// The codes of the findings, as far as they are known.
    pub fn codes(&self) -> impl Iterator<Item = &'static str> {
        self.findings.iter().map(|finding| finding.code).chain(self.omitted_codes.iter().copied())
    }

    /// A sentence for each slip, and then the caveats.
    pub fn causes(&self) -> impl Iterator<Item = String> {
        let slips = self.slips.iter().map(|slip| format!("Slip {slip}: {}.", slip.explanation));
        slips.chain(self.caveats.iter().cloned())
    }

    pub fn are_all_codes_known(&self) -> bool {
        self.omitted <= MAX_OMITTED_CODES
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
