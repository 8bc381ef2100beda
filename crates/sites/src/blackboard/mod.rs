//! Blackboard Learn: the assignment file download, and the Grade Center's offline sheet.

mod download;
mod grade_center;

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};

use crate::columns::{Entries, Target};
use crate::site::{Label, Listing, Site};
use crate::upload::{Results, Upload};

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

    fn is_header(&self, row: &Row, _below: &[Row]) -> bool {
        grade_center::is_header(row)
    }

    fn entries<'s>(&self, sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
        grade_center::entries(sheet, target)
    }

    fn upload(&self, results: &Results) -> Result<Upload, InputError> {
        grade_center::upload(results)
    }
}
