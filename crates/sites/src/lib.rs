//! Course sites: a [`Class`] from what a site lets one download, and a [`Gradebook`] back as files that it imports.
//!
//! [`read_class`] reads the roster, the extensions and the submissions in an assignment's folder. All that is
//! particular to one site stands in its own module, as a `Site`. Plain folders need no site.

mod all_sites;
mod blackboard;
mod brightspace;
mod canvas;
mod columns;
pub mod dates;
mod extensions;
mod feedback;
mod github;
pub mod layout;
pub mod lookup;
mod members;
mod moodle;
mod roster;
mod site;
mod submissions;
#[cfg(test)]
mod tests;
mod upload;

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use puzzledrop_core::budget::Budget;
use puzzledrop_files::{Folder, InputError};
use puzzledrop_grading::{Assignment, Class, Gradebook, History, Student};

use self::columns::Target;
use self::extensions::Extensions;
use self::roster::Roster;
use self::site::Label;
use self::submissions::{Context, Gathered};
pub use self::upload::Upload;

/// Where a class came from, and so how its grades and its feedback go back.
pub struct Download {
    roster: Option<Roster>,
    /// In the order of the class's submissions.
    labels: Vec<Vec<Label>>,
}

/// `column` names the assignment's column in the site's sheet, if its title does not.
pub fn read_class(
    folder: &Folder,
    assignment: Arc<Assignment>,
    column: Option<&str>,
    history: &History,
    budget: &Budget,
) -> Result<(Class, Download), InputError> {
    let target = Target { column: column.unwrap_or(&assignment.title).to_owned(), is_chosen: column.is_some() };
    let (roster, extensions) = (Roster::read(folder, target)?, &Extensions::read(folder, &assignment.schedule)?);
    let members = roster.as_ref().map(|roster| &roster.members);
    let context = Context { folder, assignment: &assignment, roster: members, extensions, history, budget };
    let Gathered { submissions, labels, notes } = submissions::gather(context)?;
    Ok((Class { assignment, submissions, notes, warnings: Vec::new() }, Download { roster, labels }))
}

/// Whether most of the `names` in the folder or archive called `around` are those of a course site's download.
pub fn are_of_a_download(around: &str, names: &[&str]) -> bool {
    2 * all_sites::label_all(around, names, None, &HashSet::new()).iter().flatten().count() > names.len()
}

impl Download {
    /// The site's sheet with the totals filled in. Without a site's sheet there is no file.
    pub fn upload(&self, book: &Gradebook) -> Result<Upload, InputError> {
        self.roster.as_ref().map_or_else(|| Ok(Upload::default()), |roster| roster.upload(book))
    }

    /// The graded students' feedback, as `html` or as `text`. `None` if the site takes none back.
    pub fn feedback_zip(
        &self,
        book: &Gradebook,
        html: &dyn Fn(&Student) -> io::Result<Vec<u8>>,
        text: &dyn Fn(&Student) -> String,
        earlier: Option<Vec<u8>>,
    ) -> io::Result<Option<Vec<u8>>> {
        feedback::feedback_zip(book, &self.labels, html, text, earlier)
    }
}
