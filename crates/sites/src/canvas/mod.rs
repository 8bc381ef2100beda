//! Canvas: Download Submissions, the gradebook, and Re-Upload Submissions.

mod download;
mod gradebook;

use crate::site::{FeedbackEntry, PLAIN, Site};

pub const SITE: Site = Site {
    name: "Canvas",
    labels: download::labels,
    name_for_matching: download::without_copy_number,
    is_header: gradebook::is_header,
    entries: gradebook::entries,
    upload: gradebook::upload,
    // Canvas shows the file under the name of the student's own, so an HTML page would not open as one.
    feedback_entry: |label| download::feedback_name(label).map(FeedbackEntry::Text),
    ..PLAIN
};
