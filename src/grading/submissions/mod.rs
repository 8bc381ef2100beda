//! Sorting what was handed in by student, and deciding which of it counts.
//!
//! `download` finds the uploads, `class` gives each to its student or group, `attempts` and `groups`
//! choose among them, and `mended` adds the grader's own files.

mod attempts;
mod class;
mod doubt;
mod download;
mod groups;
mod mended;
mod plain;
mod tree;
mod upload;

use jiff::civil::DateTime;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::pairing::only;
use puzzledrop_files::Item;

use self::class::Class;
pub use self::doubt::SubmissionDoubt;
use super::id::Id;
use super::policy::Deadlines;
use super::roster::Roster;
use super::sites::Label;
use super::{Assignment, Folder, InputError, PreviousGrades};

pub struct Submissions {
    /// Sorted by id, with everybody on the roster.
    pub submissions: Vec<Submission>,
    /// Notes on the files that belong to no student.
    pub notes: Vec<String>,
}

/// What one student handed in, which may be nothing.
#[derive(Clone)]
pub struct Submission {
    pub key: Id,
    pub id: String,
    pub name: String,
    pub is_on_roster: bool,
    pub notes: Vec<String>,
    /// Each of these holds up every mark.
    pub doubts: Vec<SubmissionDoubt>,
    /// Archives among them have not been opened yet.
    pub files: Vec<SubmittedFile>,
    pub group: Option<String>,
    /// When the work that counts was handed in.
    pub time: SubmissionTime,
    pub is_excused_on_site: bool,
    /// The names in the download of the work that counts, the latest first.
    pub labels: Vec<Label>,
    pub has_mended_files: bool,
}

/// Ordered from the most favourable to the student to the least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SubmissionTime {
    /// Nothing gives a time, or says that the work is late.
    #[default]
    Unknown,
    At(DateTime),
    /// The download gives a date that we cannot read.
    Unreadable,
    LateByUnknownTime,
}

#[derive(Clone)]
pub struct SubmittedFile {
    pub item: Item,
    /// The student's own name for it, with no trace of the download around it.
    pub name: String,
    /// The name as it is compared with the problems' names.
    pub matched_name: String,
    pub origin: Origin,
    pub content: Content,
}

/// How a file ranks among the student's others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The grader put it in `mended/`.
    Mended,
    Current,
    /// From an earlier upload, where uploads add up. A higher number is older.
    Superseded(usize),
    /// It counts for nothing, but a problem that only it answers goes to review.
    EarlierAttempt,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    File,
    /// The course site's note of an attempt.
    Receipt,
    /// What the student typed into the site's form, taken from the receipt that `item` is.
    TypedText(String),
    /// What the student typed into the site's form, saved as an HTML page. It may be only a link.
    TypedPage,
}

/// What every step of the sorting may need to consult.
#[derive(Clone, Copy)]
struct Context<'c> {
    folder: &'c Folder<'c>,
    assignment: &'c Assignment,
    roster: Option<&'c Roster>,
    budget: &'c Budget,
}

pub fn gather(
    folder: &Folder,
    assignment: &Assignment,
    roster: Option<&Roster>,
    deadlines: &Deadlines,
    earlier: &PreviousGrades,
    budget: &Budget,
) -> Result<Submissions, InputError> {
    let context = Context { folder, assignment, roster, budget };
    let (uploads, notes) = download::find_uploads(context, earlier)?;
    let mut submissions = Class::new(context, &uploads).submissions(deadlines).map_err(InputError::Unsettled)?;
    mended::lay_over(context, &mut submissions)?;
    Ok(Submissions { submissions, notes })
}

impl<'c> Context<'c> {
    /// The roster's group that `name` stands for, if there is just one.
    fn group_named(&self, name: &str) -> Option<&'c str> {
        only(self.roster?.groups_named(name).into_iter())
    }
}
