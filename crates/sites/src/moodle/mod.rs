//! Moodle: the download of all submissions, the grading worksheet, and the zip of feedback files.

mod columns;
mod download;
mod status;
mod worksheet;

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::Student;

use crate::columns::{Entries, Target};
use crate::site::{FeedbackEntry, Label, Listing, Site};
use crate::upload::{Results, Upload};

#[derive(Debug)]
pub struct Moodle;

impl Site for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        listing.names.iter().map(|name| download::label(name, listing)).collect()
    }

    fn is_header(&self, row: &Row, below: &[Row]) -> bool {
        worksheet::is_header(row, below)
    }

    fn entries<'s>(&self, sheet: &'s Sheet, _target: &Target) -> Result<Entries<'s>, InputError> {
        worksheet::entries(sheet)
    }

    fn upload(&self, results: &Results) -> Result<Upload, InputError> {
        worksheet::upload(results)
    }

    fn feedback_entry(&self, student: &Student, _label: &Label) -> Option<FeedbackEntry> {
        download::feedback_name(student).map(FeedbackEntry::Html)
    }
}
