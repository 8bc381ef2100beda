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
use puzzledrop_grading::{Assignment, Class, Gradebook, History, Student, Submission};

use self::columns::Target;
use self::extensions::Extensions;
pub use self::feedback::Reader;
use self::roster::Roster;
use self::site::Label;
use self::submissions::{Context, Gathered};

/// Where a class came from, and so how its grades and its feedback go back.
#[derive(Default)]
pub struct Download {
    roster: Option<Roster>,
    /// In the order of the class's submissions.
    labels: Vec<Vec<Label>>,
}

/// What the grader has said about the class.
#[derive(Default)]
pub struct ClassSettings {
    /// The assignment's column in the site's sheet, if its title does not name it.
    pub column: Option<String>,
    /// Whether the roster's groups hand in together.
    pub groups: Option<bool>,
}

pub fn read_class(
    folder: &Folder,
    assignment: Arc<Assignment>,
    ClassSettings { column, groups }: &ClassSettings,
    history: &History,
    budget: &Budget,
) -> Result<(Class, Download), InputError> {
    let target = Target {
        column: column.as_ref().unwrap_or(&assignment.title).clone(),
        is_chosen: column.is_some(),
        zone: assignment.schedule.zone.clone(),
    };
    let (roster, extensions) =
        (Roster::read(folder, target, *groups)?, &Extensions::read(folder, &assignment.schedule)?);
    let members = roster.as_ref().map(|roster| &roster.members);
    let context = Context { folder, assignment: &assignment, roster: members, extensions, history, budget };
    let Gathered { submissions, labels, notes } = submissions::gather(context)?;
    Ok((Class { assignment, submissions, model: None, notes, warnings: Vec::new() }, Download { roster, labels }))
}

/// Adds the folder's extensions and mended files to a class that came from a site's API. It is sorted by key.
pub fn complete_class(
    folder: &Folder,
    assignment: Arc<Assignment>,
    mut submissions: Vec<Submission>,
    history: &History,
    budget: &Budget,
) -> Result<(Class, Download), InputError> {
    let extensions = &Extensions::read(folder, &assignment.schedule)?;
    submissions::complete(
        Context { folder, assignment: &assignment, roster: None, extensions, history, budget },
        &mut submissions,
    )?;
    let download = Download { roster: None, labels: submissions.iter().map(|_| Vec::new()).collect() };
    Ok((Class { assignment, submissions, model: None, notes: Vec::new(), warnings: Vec::new() }, download))
}

/// Whether most of the `names` in the folder or archive called `around` are those of a course site's download.
pub fn are_of_a_download(around: &str, names: &[&str]) -> bool {
    2 * all_sites::label_all(around, names, None, &HashSet::new()).iter().flatten().count() > names.len()
}

impl Download {
    /// The site's sheet with the totals filled in, if the roster is such a sheet.
    ///
    /// The gradebook gains a record of the upload, and word of whatever does not go back.
    pub fn upload(&self, book: &mut Gradebook, may_overwrite: bool) -> Result<Option<Vec<u8>>, InputError> {
        book.notes.extend(feedback::note_on_those_left_out(book, &self.labels));
        let Some(roster) = &self.roster else { return Ok(None) };
        let upload = roster.upload(book, may_overwrite)?;
        book.warnings.splice(..0, upload.warnings);
        Ok(upload.file)
    }

    /// The graded students' feedback, as `html` or as `text`. `None` if the site takes none back.
    pub fn feedback_zip(
        &self,
        book: &Gradebook,
        html: &dyn Fn(&Student, Reader) -> io::Result<Vec<u8>>,
        text: &dyn Fn(&Student, Reader) -> String,
        earlier: Option<Vec<u8>>,
    ) -> io::Result<Option<Vec<u8>>> {
        feedback::feedback_zip(book, &self.labels, html, text, earlier)
    }
}
