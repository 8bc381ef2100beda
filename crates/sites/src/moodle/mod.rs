//! Moodle: the download of all submissions, the grading worksheet, and the zip of feedback files.

mod columns;
mod download;
mod status;
mod worksheet;

use crate::site::{FeedbackEntry, PLAIN, Site};

pub const SITE: Site = Site {
    name: "Moodle",
    labels: |listing| listing.names.iter().map(|name| download::label(name, listing)).collect(),
    is_header: worksheet::is_header,
    entries: |sheet, _| worksheet::entries(sheet),
    upload: worksheet::upload,
    feedback_entry: |student, _| download::feedback_name(student).map(FeedbackEntry::Html),
    ..PLAIN
};
