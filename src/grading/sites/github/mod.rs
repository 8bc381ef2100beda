//! GitHub Classroom.

mod download;

use super::{Label, Listing, Site};

#[derive(Debug)]
pub struct GitHub;

impl Site for GitHub {
    fn name(&self) -> &'static str {
        "GitHub Classroom"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }
}
