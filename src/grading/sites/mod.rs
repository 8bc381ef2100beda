//! The course sites. All that is particular to one of them stands in its own module, behind [`Site`].

mod blackboard;
mod brightspace;
mod canvas;
mod columns;
mod dates;
mod feedback;
mod github;
mod label;
mod moodle;
pub mod plain;
#[cfg(test)]
mod tests;
mod upload;

use std::collections::HashSet;
use std::fmt::Debug;

pub use self::columns::{Entries, Target};
use self::feedback::FeedbackEntry;
pub use self::feedback::feedback_zip;
use self::label::Listing;
pub use self::label::{Label, Owner, Role, Time};
pub use self::upload::{Results, Upload};
use super::id::Id;
use super::roster::Roster;
use super::sheet::{Row, Sheet};
use super::{InputError, Student};

/// Sites whose names and sheets are the hardest to mistake come first.
const SITES: [&dyn Site; 5] =
    [&moodle::Moodle, &brightspace::Brightspace, &blackboard::Blackboard, &github::GitHub, &canvas::Canvas];

pub trait Site: Debug + Sync {
    fn name(&self) -> &'static str;

    /// For each name of the listing, its label if it is one that this site gives.
    fn labels(&self, listing: &Listing) -> Vec<Option<Label>>;

    /// Whether a later upload adds to the earlier ones. Otherwise it replaces them.
    fn uploads_add_up(&self) -> bool {
        false
    }

    /// A student's name for a file, without what the site has added to it.
    fn name_for_matching(&self, rest: &str) -> String {
        rest.to_owned()
    }

    /// The name and the id of the student whose receipt this is.
    fn person_on<'r>(&self, _receipt: &'r str) -> Option<(&'r str, &'r str)> {
        None
    }

    /// What the student typed into the site's form, if the receipt holds any.
    fn typed_text(&self, _receipt: &str) -> Option<String> {
        None
    }

    /// Whether this row is the header of the sheet that the site exports.
    fn is_header(&self, row: &Row, below: &[Row]) -> bool;

    /// The students on that sheet.
    fn entries<'s>(&self, sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError>;

    /// That sheet with the grades filled in, made so that importing it changes nothing else.
    fn upload(&self, _results: &Results) -> Result<Upload, InputError> {
        Ok(Upload::default())
    }

    /// Where in `feedback.zip` the site looks for the feedback on the upload with this label.
    fn feedback_entry(&self, _student: &Student, _label: &Label) -> Option<FeedbackEntry> {
        None
    }
}

/// Labels the names that lie side by side in the folder or archive called `folder`. A plain name gets `None`.
pub fn label_all(folder: &str, names: &[&str], roster: Option<&Roster>, known: &HashSet<Id>) -> Vec<Option<Label>> {
    let listing = Listing { folder, names, roster, known };
    let mut labels = vec![None; names.len()];
    for site in SITES {
        for (label, found) in labels.iter_mut().zip(site.labels(&listing)) {
            *label = label.take().or(found);
        }
    }
    labels
}

/// The site whose sheet has this row as its header.
pub fn with_header(row: &Row, below: &[Row]) -> Option<&'static dyn Site> {
    SITES.into_iter().find(|site| site.is_header(row, below))
}
