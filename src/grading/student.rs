//! One student's marks, and all that is needed to defend them.

use std::collections::{BTreeMap, HashMap};

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::{Located, Summary};
use puzzledrop_files::platform::names;
use puzzledrop_files::{Item, RelPath, sha256};
use serde::{Deserialize, Serialize};

use super::policy::OverrideRecord;
use super::review::{Review, ReviewReason};
use super::sites::Label;
use super::submissions::Submission;
use super::{Points, ProgramReport};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StudentStatus {
    Graded,
    #[default]
    Missing,
    Review,
    Excused,
}

puzzledrop_core::puzzle::display_as_serialized!(StudentStatus);

/// Serialising it gives an entry of the cache, and not `grades.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub status: StudentStatus,
    /// One for each of the assignment's columns.
    pub marks: Vec<Mark>,
    /// Why a person must look.
    pub reviews: Vec<Review>,
    pub notes: Vec<String>,
    /// Each file's name, and what the grading did with it.
    pub files: Vec<FileUse>,
    /// How the course's rules lead from the marks to the total, a sentence for each step.
    pub arithmetic: Vec<String>,
    /// The grader's comments that belong to no overridden mark.
    pub comments: Vec<String>,
    /// What the course site's names for the student's files say.
    #[serde(skip)]
    pub labels: Vec<Label>,
    /// The files as they were handed in, with their archives closed.
    #[serde(skip)]
    pub(super) uploads: Vec<Item>,
    /// One of those that somebody had open for writing.
    #[serde(skip)]
    pub(super) open_file: Option<RelPath>,
    /// Whether another try at the same files may give other marks.
    #[serde(skip)]
    pub(super) is_provisional: bool,
    pub group: Option<String>,
    /// The total, where a penalty or the grader has put it in place of the sum of the marks.
    pub(super) adjusted_total: Option<Points>,
    /// By the name of a column, or `*` for the total.
    pub(super) override_records: BTreeMap<String, OverrideRecord>,
}

/// One file of a submission, and what became of it.
#[derive(Serialize, Deserialize)]
pub struct FileUse {
    pub name: String,
    /// Where it lies in the inbox.
    pub path: String,
    pub outcome: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Mark {
    /// `None` while a person must decide.
    pub points: Option<Points>,
    /// The arithmetic, or why there is none.
    pub working: String,
    /// Why there are no points.
    pub review: Option<ReviewReason>,
    /// The lines that could not be read, with their numbers, from the first file that the review names.
    pub quoted: Vec<(usize, String)>,
    pub answer: Option<JudgedAnswer>,
    #[serde(skip)]
    pub program: Option<Box<ProgramReport>>,
    /// Whether the answer earned all of the points by itself.
    pub has_full_score: bool,
    pub picture: Option<String>,
    /// Our own solution, where the assignment shows it.
    pub expected: Option<String>,
    /// Two students have the same hash exactly when they have the same answer.
    pub content_hash: Option<String>,
    /// The grader's comment, if the mark is overridden.
    pub comment: Option<String>,
}

/// The file that a mark is based on, and what the checker said of it.
#[derive(Serialize, Deserialize)]
pub struct JudgedAnswer {
    pub summary: Summary,
    pub findings: Vec<Located>,
    pub notes: Vec<String>,
}

impl Mark {
    pub(super) fn for_review(reason: ReviewReason) -> Self {
        Self { working: reason.to_string(), review: Some(reason), ..Self::default() }
    }

    pub(super) fn nothing_handed_in() -> Self {
        Self { points: Some(Points::ZERO), working: "nothing was handed in".to_owned(), ..Self::default() }
    }

    pub fn is_right(&self) -> bool {
        self.points.is_some() && self.has_full_score
    }
}

impl Student {
    pub(super) fn with_uploads_of(self, submission: &Submission) -> Self {
        let uploads = submission.files.iter().map(|file| file.item.clone()).collect();
        Self { labels: submission.labels.clone(), uploads, ..self }
    }

    /// The student's files by their [`FileUse::path`]. Archives are opened again, since an open one takes memory.
    pub fn open_files(&self, budget: &Budget) -> HashMap<String, Item> {
        let unfolded = self.uploads.iter().flat_map(|item| item.unfold(budget).unwrap_or_default());
        self.uploads.iter().cloned().chain(unfolded).map(|item| (item.path.to_string(), item)).collect()
    }

    /// Once the feedback page is made, nothing needs them.
    pub(super) fn drop_pictures(&mut self) {
        for mark in &mut self.marks {
            mark.picture = None;
            mark.program.iter_mut().flat_map(|program| &mut program.failure).for_each(|case| case.picture = None);
        }
    }

    /// `None` under review, and for a student who is excused.
    pub fn total(&self) -> Option<Points> {
        match self.status {
            StudentStatus::Graded | StudentStatus::Missing => self.adjusted_total.or_else(|| self.sum_of_marks()),
            StudentStatus::Review | StudentStatus::Excused => None,
        }
    }

    /// `None` while any mark is open.
    pub(super) fn sum_of_marks(&self) -> Option<Points> {
        self.marks.iter().map(|mark| mark.points).sum()
    }

    pub fn uploadable(&self) -> Option<Points> {
        self.total().filter(|_| self.status == StudentStatus::Graded)
    }

    pub fn remarks(&self) -> String {
        self.reviews.iter().map(Review::to_string).chain(self.notes.iter().cloned()).collect::<Vec<_>>().join("; ")
    }

    /// The name of the feedback page: the id, with a hash where it has what no file name should.
    pub fn page(&self) -> String {
        let is_safe = |c: char| c.is_alphanumeric() || "-_.@ ".contains(c);
        let safe: String = self.id.chars().map(|c| if is_safe(c) { c } else { '_' }).take(50).collect();
        let safe = safe.trim_start_matches('.');
        if safe == self.id && names::can_stand(safe.as_bytes()) {
            format!("{safe}.html")
        } else {
            format!("{}~{}.html", names::as_stem(safe), &sha256(self.id.as_bytes())[..12])
        }
    }
}
