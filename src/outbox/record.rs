//! `NAME.result.json`: the versioned JSON that says what became of a file.
//!
//! Only this file knows the format. The rest of the program writes [`Outputs`], and gets a
//! [`StoredResult`] back after a restart.

use std::collections::BTreeMap;

use puzzledrop_core::job::{Located, Source, Status, Summary};
use puzzledrop_core::puzzle::{Convention, PartResult, Role, Score, Shape, Slip, Verdict};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::version::{SCHEMA, VERSION};
use puzzledrop_files::{Key, sha256};
use serde::{Deserialize, Serialize};

use super::Outputs;
use crate::json::pretty;
use crate::results::OutputFile;

/// A record ends in a checksum of all that precedes it, so that damage shows even where it is valid JSON.
const CHECKSUM_DIGITS: usize = 16;
const AFTER_CHECKSUM: &str = "\"\n  }\n}\n";

pub type OutputHashes = BTreeMap<OutputFile, String>;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    schema: u32,
    version: String,
    input: String,
    sha256: Option<String>,
    kind: Option<Kind>,
    role: Option<Role>,
    status: Status,
    summary: String,
    problem: Option<Source>,
    verdict: Option<Verdict>,
    score: Option<f64>,
    conventions: Vec<Convention>,
    slips: Vec<Slip>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    caveats: Vec<String>,
    findings: Vec<Located>,
    notes: Vec<String>,
    details: serde_json::Value,
    outputs: Vec<String>,
    cache: Cache,
}

/// What a restart needs beyond the public fields. It may change between versions.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Cache {
    key: Key,
    hashes: OutputHashes,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<PartResult>,
    /// It must be the last field of the record.
    #[serde(rename = "seal")]
    checksum: String,
}

/// A result that is in the outbox. It may be out of date.
pub struct StoredResult {
    pub summary: Summary,
    pub(super) key: Key,
    pub(super) hashes: OutputHashes,
}

impl Record {
    /// `names` and `hashes` are those of the files that were written beside the record.
    pub fn new(outputs: &Outputs, names: Vec<String>, hashes: OutputHashes, key: Key) -> Self {
        let summary = outputs.summary.clone();
        Self {
            schema: SCHEMA,
            version: VERSION.to_owned(),
            input: summary.input,
            sha256: summary.sha256,
            kind: summary.kind,
            role: summary.role,
            status: summary.status,
            summary: summary.headline,
            problem: summary.problem,
            verdict: summary.verdict,
            score: summary.score.map(Score::share),
            conventions: summary.conventions,
            slips: summary.slips,
            caveats: summary.caveats,
            findings: outputs.findings.clone(),
            notes: outputs.notes.clone(),
            details: outputs.details.clone(),
            outputs: names,
            cache: Cache {
                key,
                hashes,
                own_kind: summary.own_kind,
                shape: summary.shape,
                score: summary.score,
                parts: summary.parts,
                checksum: "0".repeat(CHECKSUM_DIGITS),
            },
        }
    }

    pub fn to_json(&self) -> String {
        let mut json = pretty(self);
        let start = json.len().saturating_sub(AFTER_CHECKSUM.len() + CHECKSUM_DIGITS);
        json.replace_range(start..start + CHECKSUM_DIGITS, &sha256(&json.as_bytes()[..start])[..CHECKSUM_DIGITS]);
        json
    }
}

impl StoredResult {
    /// `None` for a damaged record.
    pub(super) fn from_json(json: &[u8]) -> Option<Self> {
        let (content, checksum) = json.split_at(json.len().checked_sub(AFTER_CHECKSUM.len() + CHECKSUM_DIGITS)?);
        if !checksum.starts_with(&sha256(content).as_bytes()[..CHECKSUM_DIGITS]) {
            return None;
        }
        let record: Record = serde_json::from_slice(json).ok()?;
        let summary = Summary {
            input: record.input,
            sha256: record.sha256,
            kind: record.kind,
            own_kind: record.cache.own_kind,
            role: record.role,
            shape: record.cache.shape,
            status: record.status,
            headline: record.summary,
            problem: record.problem,
            verdict: record.verdict,
            score: record.cache.score,
            conventions: record.conventions,
            slips: record.slips,
            caveats: record.caveats,
            parts: record.cache.parts,
        };
        Some(Self { summary, key: record.cache.key, hashes: record.cache.hashes })
    }

    pub fn files(&self) -> Vec<OutputFile> {
        self.hashes.keys().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_survives_the_round_trip_and_damage_shows() {
        let source = Source { input: "a.txt".to_owned(), sha256: Some("ab".to_owned()) };
        let summary = Summary {
            own_kind: Some(Kind::OhNo),
            shape: Some(Shape::of_size(4)),
            score: Some(Score { right: 1, of: 3 }),
            ..Summary::bare(source, Status::Checked, "4x4 board".to_owned())
        };
        let json = Outputs::bare(summary.clone()).json();
        let restored = |json: &str| StoredResult::from_json(json.as_bytes()).map(|stored| stored.summary);
        assert_eq!(restored(&json), Some(summary));
        assert_eq!(restored(&json.replace("4x4", "5x5")), None);
        assert_eq!(restored(&json[..10]), None);
    }
}
