//! Brightspace: the download of an assignment, the export of the grades, and Add Feedback Files.

mod download;
mod grades;

use crate::site::{FeedbackEntry, PLAIN, Site};

pub const SITE: Site = Site {
    name: "Brightspace",
    labels: download::labels,
    uploads_add_up: true,
    is_header: grades::is_header,
    entries: grades::entries,
    upload: grades::upload,
    feedback_entry: |label| download::feedback_name(label).map(FeedbackEntry::Html),
    ..PLAIN
};
