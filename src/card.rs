//! What is remembered of a file once it has been dealt with.

use std::sync::Arc;

use crate::inbox::RelPath;
use crate::record::Record;

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub path: RelPath,
    /// The NAME of its outputs, with their folder. `None` while it has none.
    pub place: Option<RelPath>,
    /// In nanoseconds since 1970.
    pub arrived: i64,
    pub record: Record,
}

impl Card {
    /// Keeps what pairing, the cross-check and the index need, since a daemon holds one for every file.
    pub fn new(path: RelPath, place: Option<RelPath>, arrived: i64, mut record: Record) -> Self {
        (record.findings, record.notes, record.outputs) = (Vec::new(), Vec::new(), Vec::new());
        record.details = serde_json::Value::Null;
        record.cache.hashes.values_mut().for_each(|hash| *hash = String::new());
        Self { path, place, arrived, record }
    }
}

/// The same for an assignment.
#[derive(Debug, Clone, PartialEq)]
pub struct AssignmentCard {
    pub path: RelPath,
    /// Its folder in the outbox.
    pub place: RelPath,
    pub summary: String,
    /// How many students need a person; `None` if the grading stopped.
    pub review: Option<usize>,
}

impl AssignmentCard {
    pub fn outcome(&self) -> &'static str {
        self.review.map_or("stopped", |review| if review == 0 { "graded" } else { "review" })
    }

    pub fn needs_a_person(&self) -> bool {
        self.review != Some(0)
    }
}

/// What the outbox holds for some part of the inbox.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Results {
    pub files: Vec<Arc<Card>>,
    pub assignments: Vec<AssignmentCard>,
}

impl Results {
    pub fn extend(&mut self, more: &Self) {
        self.files.extend_from_slice(&more.files);
        self.assignments.extend_from_slice(&more.assignments);
    }

    /// How many files and assignments need a person.
    pub fn needing_a_person(&self) -> usize {
        let files = self.files.iter().filter(|card| card.record.status.needs_a_person());
        files.count() + self.assignments.iter().filter(|card| card.needs_a_person()).count()
    }
}
