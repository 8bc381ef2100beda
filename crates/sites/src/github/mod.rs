//! GitHub Classroom: cloned repositories, and the roster or the sheet of grades. It takes no upload.

mod download;
mod roster;

use crate::site::{PLAIN, Site};

pub const SITE: Site = Site {
    name: "GitHub Classroom",
    labels: download::labels,
    is_header: |row, _| roster::is_header(row),
    entries: roster::entries,
    lists_only_teams: true,
    ..PLAIN
};
