//! Grading a class. It reads an assignment's files and returns the marks. It writes only to a [`Store`].
//!
//! Whatever is wrong on the grader's side stops the grading, and whatever is unclear on a student's
//! side goes to review. Neither ever becomes a zero.

mod assignment;
pub mod changes;
mod gradebook;
mod id;
mod marking;
mod matching;
mod overrides;
mod parallel;
mod points;
mod policy;
mod programs;
mod questions;
mod review;
mod review_sheet;
mod roster;
mod sheet;
mod sites;
pub mod statistics;
mod store;
mod student;
mod submissions;
#[cfg(test)]
mod tests;
mod times;
mod unused;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub use assignment::{Assignment, Column, ProgramTask, SETTINGS_FILE, Task};
pub use gradebook::{Gradebook, PreviousGrades, Warning};
pub use overrides::OverrideRow;
pub use points::Points;
pub use programs::{FamilyResult, ProgramReport};
pub use questions::OpenQuestion;
pub use review::Review;
pub use sites::feedback_zip;
pub use store::{Checksum, Store};
pub use student::{FileUse, JudgedAnswer, Mark, Student, StudentStatus};

use self::overrides::Overrides;
use self::policy::{Deadlines, Policy};
use self::programs::ProgramMarker;
use self::roster::Roster;
use self::store::Memory;
use crate::core::budget::Budget;
use crate::core::job::{Document, Located, Outcome};
use crate::core::text::{Finding, Text, printable};
use crate::inbox::{Inbox, Item, ReadError, RelPath};

pub const PROBLEMS: &str = "problems";
pub const CASES: &str = "cases";
const SUBMISSIONS: &str = "submissions";
const SUBMISSIONS_ZIP: &str = "submissions.zip";
const MENDED: &str = "mended";
// A sheet may have the extension of any spreadsheet format.
const ROSTER: &str = "roster";
const OVERRIDES: &str = "overrides";
const EXTENSIONS: &str = "extensions";

/// The names whose presence makes a folder an assignment, and whether each must be a folder.
pub const MARKERS: [[(&str, bool); 2]; 2] =
    [[(SUBMISSIONS, true), (SUBMISSIONS_ZIP, false)], [(PROBLEMS, true), (SETTINGS_FILE, false)]];

/// `holds` tells whether there is a folder, or a file, of that name in it.
pub fn is_assignment(holds: impl Fn(&str, bool) -> bool) -> bool {
    MARKERS.iter().all(|either| either.iter().any(|&(name, is_folder)| holds(name, is_folder)))
}

/// Why there are no marks.
#[derive(Debug)]
pub enum GradingError {
    /// The grader must mend something. It holds a line for the log, and the whole message.
    Stopped { summary: String, message: String },
    /// A file is still changing, so the grading must be tried again later.
    Unsettled(ReadError),
}

impl From<ReadError> for GradingError {
    fn from(unsettled: ReadError) -> Self {
        Self::Unsettled(unsettled)
    }
}

impl GradingError {
    fn not_a_problem(file: &RelPath, outcome: &Outcome, document: &Document) -> Self {
        Self::Stopped { summary: format!("{file}: {}", outcome.headline(document)), message: outcome.report(document) }
    }

    fn stopped(file: &RelPath, why: &Finding, text: Option<&Text>) -> Self {
        let summary = format!("{file}: {}", Located::new(why, text).brief());
        Self::Stopped { summary, message: format!("{}\n{}", printable(&file.to_string()), why.render(text)) }
    }

    /// The error for a failed read of a file that the whole grading needs.
    pub fn unread(file: &RelPath, unread: ReadError) -> Self {
        match unread {
            ReadError::Refused(why) => Self::stopped(file, &why, None),
            unsettled => Self::Unsettled(unsettled),
        }
    }
}

/// An assignment's folder, as it was scanned.
pub struct Folder<'f> {
    pub inbox: &'f Inbox,
    pub path: &'f RelPath,
    /// The title, unless its settings give another.
    pub name: &'f str,
    pub items: &'f [Item],
}

impl Folder<'_> {
    /// A file at the top, in any letter case.
    pub fn file(&self, name: &str) -> Option<&Item> {
        let is_it = |item: &&Item| {
            item.path.name().eq_ignore_ascii_case(name.as_bytes()) && item.path.is_directly_in(self.path)
        };
        self.items.iter().filter(|item| !item.is_folder()).find(is_it)
    }

    /// A file of the grader's, decoded but not cleaned.
    fn read(&self, name: &str) -> Result<Option<(RelPath, Vec<u8>)>, GradingError> {
        let read = |item: &Item| {
            item.read()
                .map(|bytes| (item.path.clone(), bytes))
                .map_err(|unread| GradingError::unread(&item.path, unread))
        };
        self.file(name).map(read).transpose()
    }

    /// The folder `name` and all that is in it.
    pub fn below(&self, name: &str) -> impl Iterator<Item = &Item> {
        let folder = self.path.join(name);
        self.items.iter().filter(move |item| item.path.strip(&folder).is_some())
    }
}

/// `graded` is told how many students there are, and how many are done: at the start, and after each one.
pub fn grade(
    folder: &Folder,
    assignment: Assignment,
    earlier: &PreviousGrades,
    store: Option<&dyn Store>,
    budget: &Budget,
    graded: &(dyn Fn(usize, usize) + Sync),
) -> Result<Gradebook, GradingError> {
    let roster = Roster::read(folder, &assignment)?;
    let deadlines = Deadlines::read(folder, &assignment)?;
    let handed_in = submissions::gather(folder, &assignment, roster.as_ref(), &deadlines, earlier, budget)?;
    deadlines.refuse_unknown_students(&handed_in.submissions)?;
    let columns = assignment.columns();
    let overrides = Overrides::read(folder, &columns, &handed_in.submissions)?;

    let count = handed_in.submissions.len();
    let marker = marking::Marker::new(folder, &assignment, budget)?;
    let programs = ProgramMarker::new(folder, &assignment, store, count, budget)?;
    let policy = Policy {
        marker: &marker,
        programs: programs.as_ref(),
        columns: &columns,
        overrides: &overrides,
        deadlines: &deadlines,
        earlier,
        has_roster: roster.is_some(),
    };
    let done = AtomicUsize::new(0);
    graded(count, 0);
    let memory = store.map(|store| Memory::new(store, folder, &assignment));
    let students = parallel::try_map(&handed_in.submissions, assignment.settings.workers(), |submission| {
        budget.check().map_err(ReadError::from)?;
        let student =
            memory.as_ref().map_or_else(|| policy.student(submission), |memory| memory.student(&policy, submission));
        student.inspect(|_| graded(count, done.fetch_add(1, Relaxed) + 1))
    })?;

    let upload = roster.map(|roster| roster.upload(&students)).transpose()?.unwrap_or_default();
    let mut book = Gradebook::new(assignment, students, upload, handed_in.notes);
    book.overrides = overrides.into_rows();
    book.warnings.extend(unused::warnings(folder));
    book.warnings.extend(deadlines.warning(&handed_in.submissions));
    Ok(book)
}
