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
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::{Document, Outcome};
pub use puzzledrop_files::{Folder, InputError};
use puzzledrop_files::{ReadError, RelPath, sheet};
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

fn not_a_problem(file: &RelPath, outcome: &Outcome, document: &Document) -> InputError {
    InputError::Invalid {
        summary: format!("{file}: {}", outcome.headline(document)),
        message: outcome.report(document),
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
) -> Result<Gradebook, InputError> {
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
