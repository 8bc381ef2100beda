//! Brightspace: the download of an assignment, the export of the grades, and Add Feedback Files.

mod download;
mod grades;

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::Student;

use crate::columns::{Entries, Target};
use crate::site::{FeedbackEntry, Label, Listing, Site};
use crate::upload::{Results, Upload};

#[derive(Debug)]
pub struct Brightspace;

impl Site for Brightspace {
    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }

    fn uploads_add_up(&self) -> bool {
        true
    }

    fn is_header(&self, row: &Row, below: &[Row]) -> bool {
        grades::is_header(row, below)
    }

    fn entries<'s>(&self, sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
        grades::entries(sheet, target)
    }

    fn upload(&self, results: &Results) -> Result<Upload, InputError> {
        grades::upload(results)
    }

    fn feedback_entry(&self, _student: &Student, label: &Label) -> Option<FeedbackEntry> {
        download::feedback_name(label).map(FeedbackEntry::Html)
    }
}
