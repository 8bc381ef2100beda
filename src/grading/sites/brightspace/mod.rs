//! Brightspace.

mod download;

use super::{Label, Listing, Site};

#[derive(Debug)]
pub struct Brightspace;

impl Site for Brightspace {
    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }

    fn uploads_add_up(&self) -> bool {
        true
    }
}
