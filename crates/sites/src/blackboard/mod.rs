//! Blackboard Learn: the assignment file download, and the Grade Center's offline sheet.

mod download;
mod grade_center;

use crate::site::{PLAIN, Site};

pub const SITE: Site = Site {
    name: "Blackboard",
    labels: download::labels,
    person_on: download::person_on,
    typed_text: download::typed_text,
    is_header: |row, _| grade_center::is_header(row),
    entries: grade_center::entries,
    upload: grade_center::upload,
    ..PLAIN
};
