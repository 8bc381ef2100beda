//! Moodle.

mod download;

use super::{Label, Listing, Site};

#[derive(Debug)]
pub struct Moodle;

impl Site for Moodle {
    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        listing.names.iter().map(|name| download::label(name, listing.roster)).collect()
    }
}
