//! Canvas: Download Submissions, the gradebook, and Re-Upload Submissions.

mod download;
mod gradebook;

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::Student;

use crate::columns::{Entries, Target};
use crate::site::{FeedbackEntry, Label, Listing, Site};
use crate::upload::{Results, Upload};

#[derive(Debug)]
pub struct Canvas;

impl Site for Canvas {
    fn name(&self) -> &'static str {
        "Canvas"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }

    fn name_for_matching(&self, rest: &str) -> String {
        download::without_copy_number(rest)
    }

    fn is_header(&self, row: &Row, below: &[Row]) -> bool {
        gradebook::is_header(row, below)
    }

    fn entries<'s>(&self, sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
        gradebook::entries(sheet, target)
    }

    fn upload(&self, results: &Results) -> Result<Upload, InputError> {
        gradebook::upload(results)
    }

    /// Canvas shows the file under the name of the student's own, so an HTML page would not open as one.
    fn feedback_entry(&self, _student: &Student, label: &Label) -> Option<FeedbackEntry> {
        download::feedback_name(label).map(FeedbackEntry::Text)
    }
}
