//! Moodle: the download of all submissions, the grading worksheet, and the zip of feedback files.

mod columns;
mod download;
mod status;
mod worksheet;

use crate::site::{FeedbackEntry, PLAIN, Site};

pub const SITE: Site = Site {
    name: download::NAME,
    labels: |listing| listing.names.iter().map(|name| download::label(name, listing)).collect(),
    is_header: worksheet::is_header,
    entries: worksheet::entries,
    lists_only_teams: true,
    upload: worksheet::upload,
    feedback_entry: |label| download::feedback_name(label).map(FeedbackEntry::Html),
    ..PLAIN
};
