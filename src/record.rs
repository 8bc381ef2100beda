//! The versioned JSON that says what became of a file. The records are the only state there is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::core::puzzle::{Convention, PartResult, Role, Score, Shape, Slip, Verdict};
use crate::core::puzzles::Kind;
use crate::core::text::{Finding, Text};

pub const SCHEMA: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A record ends in a hash of all that precedes it, so that damage shows even where it is valid JSON.
const SEAL_DIGITS: usize = 16;
const AFTER_SEAL: &str = "\"\n  }\n}\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Solved,
    Unsolvable,
    Checked,
    Generated,
    Unpaired,
    Unknown,
    Rejected,
    Undecided,
    Failed,
}

crate::core::puzzle::display_as_serialized!(Status);

impl Status {
    pub fn needs_a_person(self) -> bool {
        matches!(self, Self::Unpaired | Self::Rejected | Self::Undecided | Self::Failed)
    }
}

/// One of the files that an input may get.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Problem,
    Solution,
    Check,
    Error,
    StatsText,
    StatsCsv,
    StatsHtml,
    Maze,
    Svg,
    Png,
    Record,
}

impl Part {
    /// None of these endings is the end of another, so two inputs never want the same output.
    pub const ALL: [(Self, &str); 11] = [
        (Self::Problem, ".problem.txt"),
        (Self::Solution, ".solution.txt"),
        (Self::Check, ".check.txt"),
        (Self::Error, ".error.txt"),
        (Self::StatsText, ".stats.txt"),
        (Self::StatsCsv, ".stats.csv"),
        (Self::StatsHtml, ".stats.html"),
        (Self::Maze, ".maze.txt"),
        (Self::Svg, ".svg"),
        (Self::Png, ".png"),
        (Self::Record, ".result.json"),
    ];

    pub fn ending(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub schema: u32,
    pub version: String,
    pub input: String,
    pub sha256: Option<String>,
    pub kind: Option<Kind>,
    pub role: Option<Role>,
    pub status: Status,
    pub summary: String,
    pub problem: Option<Source>,
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub conventions: Vec<Convention>,
    pub slips: Vec<Slip>,
    pub findings: Vec<Located>,
    pub notes: Vec<String>,
    pub details: serde_json::Value,
    pub outputs: Vec<String>,
    pub cache: Cache,
}

/// The problem that an answer was checked against.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub input: String,
    pub sha256: Option<String>,
}

/// A finding, by line and column.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Located {
    pub code: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    pub mend: Option<String>,
}

/// What a restart needs. It is not interface.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cache {
    pub settings: String,
    pub hashes: BTreeMap<Part, String>,
    /// An answer's kind by its own content, where the record's is its problem's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<PartResult>,
    /// Must stay last.
    seal: String,
}

impl Located {
    pub fn new(finding: &Finding, text: Option<&Text>) -> Self {
        let position = text.zip(finding.span).map(|(text, span)| text.position(span.start));
        let (line, column) = position.map(|position| (position.line, position.column)).unzip();
        Self {
            code: finding.code.to_owned(),
            line,
            column,
            message: finding.message.clone(),
            mend: finding.mend.clone(),
        }
    }

    /// The message, after its line if it has one.
    pub fn brief(&self) -> String {
        self.line.map_or_else(|| self.message.clone(), |line| format!("line {line}: {}", self.message))
    }
}

impl Record {
    pub fn new(input: String, status: Status, summary: impl Into<String>) -> Self {
        Self {
            schema: SCHEMA,
            version: VERSION.to_owned(),
            input,
            sha256: None,
            kind: None,
            role: None,
            status,
            summary: summary.into(),
            problem: None,
            verdict: None,
            score: None,
            conventions: Vec::new(),
            slips: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            details: serde_json::json!({}),
            outputs: Vec::new(),
            cache: Cache { seal: "0".repeat(SEAL_DIGITS), ..Cache::default() },
        }
    }

    pub fn is_by_this_version(&self) -> bool {
        self.schema == SCHEMA && self.version == VERSION
    }

    pub fn source(&self) -> Source {
        Source { input: self.input.clone(), sha256: self.sha256.clone() }
    }

    /// The verdict where there is one, else the status.
    pub fn outcome(&self) -> String {
        self.verdict.map_or_else(|| self.status.to_string(), |verdict| verdict.to_string())
    }

    pub fn to_json(&self) -> String {
        let mut json = pretty(self);
        let seal = json.len().saturating_sub(AFTER_SEAL.len() + SEAL_DIGITS);
        json.replace_range(seal..seal + SEAL_DIGITS, &sha256(&json.as_bytes()[..seal])[..SEAL_DIGITS]);
        json
    }

    /// `None` for a damaged record.
    pub fn from_json(json: &[u8]) -> Option<Self> {
        let (sealed, rest) = json.split_at(json.len().checked_sub(AFTER_SEAL.len() + SEAL_DIGITS)?);
        let is_whole = rest.starts_with(&sha256(sealed).as_bytes()[..SEAL_DIGITS]);
        is_whole.then(|| serde_json::from_slice(json).ok())?
    }
}

/// Our own types as JSON. None has a map with keys that are no strings, so it cannot fail.
pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_survives_the_round_trip_and_damage_shows() {
        let json = Record::new("a.txt".to_owned(), Status::Solved, "4x4 board").to_json();
        assert_eq!(Record::from_json(json.as_bytes()).map(|record| record.to_json()), Some(json.clone()));
        assert_eq!(Record::from_json(json.replace("4x4", "5x5").as_bytes()), None);
        assert_eq!(Record::from_json(&json.as_bytes()[..10]), None);
    }

    #[test]
    fn no_ending_is_the_end_of_another() {
        for (part, ending) in Part::ALL {
            assert_eq!(part.ending(), ending);
            assert_eq!(Part::ALL.iter().filter(|(_, other)| other.ends_with(ending)).count(), 1, "{ending}");
        }
    }
}
