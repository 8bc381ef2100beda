//! Canvas.

mod download;

use super::{Label, Listing, Site};

#[derive(Debug)]
pub struct Canvas;

impl Site for Canvas {
    fn name(&self) -> &'static str {
        "Canvas"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }

    fn name_for_matching(&self, rest: &str) -> String {
        download::without_copy_number(rest)
    }
}
