//! Noticing that an override was made for other work than is handed in now.

use puzzledrop_files::{ReadError, sha256};

use crate::grading::overrides::Override;
use crate::grading::submissions::{Content, Origin, Submission};

/// How much of a fingerprint a review quotes.
const VERSION_DIGITS: usize = 8;

/// Hashes of an override, and of the work that it was made for. `grades.json` keeps them.
pub type OverrideRecord = [String; 2];

/// An override, compared with what an earlier grading recorded of it.
pub struct Standing {
    pub record: OverrideRecord,
    /// Set if the work has changed since the override was made. It is a short name for the present work.
    pub newer_version: Option<String>,
}

impl Standing {
    /// An override is made anew by changing its row, or by filling in the question that names the present version.
    pub fn of(ruled: &Override, earlier: Option<&OverrideRecord>, fingerprint: String) -> Self {
        let ruling = sha256(format!("{}\n{}", ruled.decision, ruled.comment).as_bytes());
        let version: String = fingerprint.chars().take(VERSION_DIGITS).collect();
        let is_outdated = |[then_ruling, then_work]: &&OverrideRecord| {
            *then_ruling == ruling && *then_work != fingerprint && !ruled.question.contains(&version)
        };
        match earlier.filter(is_outdated) {
            Some(record) => Self { record: record.clone(), newer_version: Some(version) },
            None => Self { record: [ruling, fingerprint], newer_version: None },
        }
    }
}

/// Changes when the student hands in other work. Names, receipts and the grader's mended files do not affect it.
pub fn fingerprint_of_all(submission: &Submission) -> Result<String, ReadError> {
    let mut hashes = Vec::new();
    for file in &submission.files {
        if matches!(file.origin, Origin::Mended | Origin::EarlierAttempt) {
            continue;
        }
        hashes.push(match (&file.content, file.item.hash()) {
            (Content::Receipt, _) => continue,
            (Content::TypedText(text), _) => sha256(text.as_bytes()),
            (_, Ok(hash)) => hash,
            (_, Err(ReadError::Refused(_))) => sha256(file.name.as_bytes()),
            (_, Err(unsettled)) => return Err(unsettled),
        });
    }
    hashes.sort();
    Ok(sha256(hashes.concat().as_bytes()))
}
