//! Who is in the class, and what each of them handed in.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::civil::DateTime;
use puzzledrop_core::budget::Budget;
use puzzledrop_files::{Item, RelPath};
use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::doubt::SubmissionDoubt;
use crate::id::Id;
use crate::schedule::Deadline;

pub struct Class {
    pub assignment: Arc<Assignment>,
    /// Sorted by key, with everybody on the roster.
    pub submissions: Vec<Submission>,
    /// The staff's own solution. It is marked like a student's work, and appears in no sheet.
    pub model: Option<Submission>,
    /// For the grader, on the assignment as a whole.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}

/// Something odd about the assignment as a whole.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    /// Whether the marks may be wrong until somebody has looked.
    pub needs_a_person: bool,
}

impl Warning {
    /// One that leaves no doubt about the marks.
    pub fn notice(message: impl Into<String>) -> Self {
        Self { message: message.into(), needs_a_person: false }
    }

    pub fn for_a_person(message: impl Into<String>) -> Self {
        Self { message: message.into(), needs_a_person: true }
    }
}

/// One student, and what they handed in, which may be nothing.
#[derive(Clone, Default)]
pub struct Submission {
    pub key: Id,
    /// As it is shown.
    pub id: String,
    pub name: String,
    pub group: Option<String>,
    /// Whether there is a roster, and it lacks them.
    pub is_stranger: bool,
    pub is_excused_on_site: bool,
    /// Archives among them have not been opened yet.
    pub files: Vec<SubmittedFile>,
    /// When the work that counts was handed in.
    pub time: SubmissionTime,
    pub deadline: Deadline,
    /// Each of these holds up every mark.
    pub doubts: Vec<SubmissionDoubt>,
    pub notes: Vec<String>,
    /// The student is not told these.
    pub staff_notes: Vec<String>,
}

impl Submission {
    /// Its files and all that is in its archives, by path. They are opened anew, since an open one takes memory.
    pub fn items(&self, budget: &Budget) -> HashMap<String, Item> {
        let packed = self.files.iter().map(|file| file.item.clone());
        let unfolded = self.files.iter().flat_map(|file| file.item.unfold(budget).unwrap_or_default());
        packed.chain(unfolded).map(|item| (item.path.to_string(), item)).collect()
    }
}

/// Ordered from the most favourable to the student to the least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SubmissionTime {
    /// Nothing gives a time, or says that the work is late.
    #[default]
    Unknown,
    At(DateTime),
    /// The earliest and the latest that a time with a zone can be, on a clock whose own zone is not known.
    Between(DateTime, DateTime),
    /// The course site gives a date that we cannot read.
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    /// The grader repaired it, or added it to the student's own.
    Mended,
    Current,
    /// From an earlier upload, where uploads add up. A higher number is older.
    Superseded(usize),
    /// It counts for nothing, but a problem that only it answers goes to review.
    EarlierAttempt,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Content {
    File,
    /// The course site's note of an attempt.
    Receipt,
    /// What the student typed into the site's form, taken from the receipt that `item` is.
    TypedText(String),
    /// What the student typed into the site's form, saved as an HTML page. It may be only a link.
    TypedPage,
}

impl SubmittedFile {
    /// A plain file of the latest attempt.
    pub fn new(item: &Item, name: String, matched_name: String) -> Self {
        Self { item: item.clone(), name, matched_name, origin: Origin::Current, content: Content::File }
    }

    /// Puts the file in a folder of that name, so that it can be told from another of its own name.
    #[must_use]
    pub fn under(self, folder: &str) -> Self {
        Self { name: format!("{folder}/{}", self.name), ..self }
    }

    /// The student's own name for this file, or for one that was unfolded from it.
    pub fn name_of(&self, item: &Item) -> String {
        RelPath::from(&*self.name).join(item.path.strip(&self.item.path).unwrap_or_default().as_bytes()).to_string()
    }

    /// Whether it is work that can earn points.
    pub fn counts(&self) -> bool {
        self.origin != Origin::EarlierAttempt && self.content != Content::Receipt
    }
}
