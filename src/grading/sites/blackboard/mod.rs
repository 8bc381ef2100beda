//! Blackboard.

mod download;

use super::{Label, Listing, Site};

#[derive(Debug)]
pub struct Blackboard;

impl Site for Blackboard {
    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }

    fn person_on<'r>(&self, receipt: &'r str) -> Option<(&'r str, &'r str)> {
        download::person_on(receipt)
    }

    fn typed_text(&self, receipt: &str) -> Option<String> {
        download::typed_text(receipt)
    }
}
