//! Moodle: the download of all submissions, the grading worksheet, and the zip of feedback files.

mod columns;
mod download;
mod status;
mod worksheet;

use super::{Entries, FeedbackEntry, Label, Listing, Results, Site, Target, Upload};
use crate::grading::sheet::{Row, Sheet};
use crate::grading::{InputError, Student};

#[derive(Debug)]
pub struct Moodle;

impl Site for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        listing.names.iter().map(|name| download::label(name, listing.roster)).collect()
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
