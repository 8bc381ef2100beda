//! Telling which course site a name or a sheet comes from.

use std::collections::HashSet;

use puzzledrop_files::sheet::Row;
use puzzledrop_grading::Id;

use crate::members::Members;
use crate::site::{Label, Listing, PLAIN, Site};
use crate::{blackboard, brightspace, canvas, github, moodle};

/// Sites whose names and sheets are the hardest to mistake come first.
const SITES: [&Site; 5] = [&moodle::SITE, &brightspace::SITE, &blackboard::SITE, &github::SITE, &canvas::SITE];

/// Labels the names that lie side by side in the folder or archive called `folder`. A plain name gets `None`.
pub fn label_all(folder: &str, names: &[&str], roster: Option<&Members>, known: &HashSet<Id>) -> Vec<Option<Label>> {
    let mut labels = vec![None; names.len()];
    for site in SITES {
        for (label, found) in labels.iter_mut().zip((site.labels)(&Listing { site, folder, names, roster, known })) {
            *label = label.take().or(found);
        }
    }
    labels
}

/// The site whose sheet has this row as its header.
pub fn with_header(row: &Row, below: &[Row]) -> Option<&'static Site> {
    SITES.into_iter().chain([&PLAIN]).find(|site| (site.is_header)(row, below))
}
