//! What the steps of marking one student's answers share.

use std::sync::Arc;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::Document;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{ReadError, sha256};

use super::candidate::{Candidate, Location};
use super::handouts::Handouts;
use crate::assignment::Assignment;
use crate::cache::Cache;

pub struct Marker<'m> {
    pub assignment: &'m Assignment,
    pub handouts: &'m Handouts,
    pub cache: &'m dyn Cache,
    /// This student's time.
    pub budget: Budget,
    pub most_answer_bytes: u64,
}

impl Marker<'_> {
    /// Whether the time for this student's work is used up, while the grading itself goes on.
    pub fn is_out_of_time(&self) -> bool {
        self.budget.check().is_err() && !self.budget.was_interrupted()
    }

    pub fn document(&self, label: &str, bytes: Vec<u8>) -> Document {
        let options = &self.assignment.options;
        Document::new(label.to_owned(), Some(sha256(&bytes)), bytes, options, &self.budget)
    }

    pub fn load(&self, candidate: &Candidate) -> Result<Arc<Document>, ReadError> {
        if self.is_out_of_time() {
            return Err(ReadError::Refused(Finding::new("too-large", "time ran out, which proves nothing")));
        }
        self.budget.check()?;
        if let Some(kept) = &candidate.kept {
            return Ok(kept.clone());
        }
        let bytes = match &candidate.location {
            Location::File(item) => item.read()?,
            Location::Typed(text) => text.as_bytes().to_vec(),
            Location::Excerpt { document, index, .. } => {
                let excerpts = document.extract().transpose()?.unwrap_or_default().excerpts;
                excerpts.into_iter().nth(*index).ok_or(ReadError::Changed)?.text.into_bytes()
            }
        };
        Ok(Arc::new(self.document(&candidate.label, bytes)))
    }
}
