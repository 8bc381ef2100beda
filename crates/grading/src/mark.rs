//! One student's mark for one part, and all that is needed to defend it.

use puzzledrop_core::job::{Located, Summary};
use serde::{Deserialize, Serialize};

use crate::cache::Picture;
use crate::class::Origin;
use crate::doubt::ReviewReason;
use crate::points::Points;
use crate::program_report::ProgramReport;

/// One file of a submission, and what became of it.
#[derive(Serialize, Deserialize)]
pub struct FileUse {
    pub name: String,
    /// Where it lies in the inbox.
    pub path: String,
    pub origin: Origin,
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
    #[serde(skip_deserializing)]
    pub program: Option<Box<ProgramReport>>,
    /// Whether the answer earned all of the points by itself.
    pub has_full_score: bool,
    pub picture: Option<Picture>,
    /// Our own solution, where the assignment shows it.
    pub expected: Option<String>,
    /// Two students have the same hash exactly when they have the same answer, or the same program but for names.
    pub content_hash: Option<String>,
    /// The [paths](FileUse::path) of the files that it is based on.
    pub files: Vec<String>,
    /// The grader's comment, if the mark is overridden.
    pub comment: Option<String>,
    /// The working of the work by itself, where a decision is in doubt.
    pub own_working: Option<String>,
    /// What cannot be a mark, but is worth a look. The student is not told.
    pub staff_notes: Vec<String>,
}

/// The file that a mark is based on, and what the checker said of it.
#[derive(Serialize, Deserialize)]
pub struct JudgedAnswer {
    pub summary: Summary,
    pub findings: Vec<Located>,
    pub notes: Vec<String>,
}

impl Mark {
    pub(crate) fn for_review(reason: impl Into<ReviewReason>) -> Self {
        let reason = reason.into();
        Self { working: reason.for_student(), review: Some(reason), ..Self::default() }
    }

    /// Keeps what the checker said, for the person who must decide.
    pub(crate) fn doubted(self, reason: ReviewReason) -> Self {
        let Self { answer, program, quoted, files, .. } = self;
        Self { answer, program, quoted, files, ..Self::for_review(reason) }
    }

    pub(crate) fn nothing_handed_in() -> Self {
        Self { points: Some(Points::ZERO), working: "nothing was handed in".to_owned(), ..Self::default() }
    }

    /// The working, or the reason for the review, as the staff are told it.
    pub fn working_for_staff(&self) -> String {
        let own = self.own_working.as_ref().map_or(String::new(), |own| format!(" (without the override: {own})"));
        self.review.as_ref().map_or_else(|| self.working.clone(), |reason| format!("{reason}{own}"))
    }

    pub fn is_right(&self) -> bool {
        self.points.is_some() && self.has_full_score
    }
}
