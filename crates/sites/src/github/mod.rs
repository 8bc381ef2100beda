//! GitHub Classroom: cloned repositories, and the roster or the sheet of grades. It takes no upload.

mod download;
mod roster;

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};

use crate::columns::{Entries, Target};
use crate::site::{Label, Listing, Site};

#[derive(Debug)]
pub struct GitHub;

impl Site for GitHub {
    fn name(&self) -> &'static str {
        "GitHub Classroom"
    }

    fn labels(&self, listing: &Listing) -> Vec<Option<Label>> {
        download::labels(listing)
    }

    fn is_header(&self, row: &Row, _below: &[Row]) -> bool {
        roster::is_header(row)
    }

    fn entries<'s>(&self, sheet: &'s Sheet, _target: &Target) -> Result<Entries<'s>, InputError> {
        roster::entries(sheet)
    }
}
