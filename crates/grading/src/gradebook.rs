//! The result of a grading. Every sheet, page and upload is made from it afterwards.

use std::collections::BTreeMap;
use std::sync::Arc;

use puzzledrop_core::text::counted;
use puzzledrop_files::RelPath;
use serde::Serialize;

use crate::assignment::Assignment;
use crate::class::{Class, Warning};
use crate::decision::{Basis, Decision, Version};
use crate::doubt::Review;
use crate::history::{History, StudentHistory, problem_hashes};
use crate::id::Id;
use crate::mark::{FileUse, Mark};
use crate::points::Points;

pub struct Gradebook {
    pub assignment: Arc<Assignment>,
    /// In the order of the class's submissions.
    pub students: Vec<Student>,
    /// For the grader, on the assignment as a whole.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// Those that have not been replaced, each with the version that it is about.
    pub decisions: Vec<Decision>,
    /// For the next grading.
    pub history: History,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StudentStatus {
    Graded,
    #[default]
    Missing,
    Review,
    Excused,
}

puzzledrop_core::display_as_serialized!(StudentStatus);

/// Serialising it gives all that their feedback depends on.
#[derive(Default, Serialize)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub group: Option<String>,
    pub status: StudentStatus,
    /// One for each of the assignment's parts.
    pub marks: Vec<Mark>,
    /// Why a person must look.
    pub reviews: Vec<Review>,
    pub notes: Vec<String>,
    pub files: Vec<FileUse>,
    /// How the course's rules lead from the marks to the total, a sentence for each step.
    pub arithmetic: Vec<String>,
    /// The grader's comments that belong to no overridden mark.
    pub comments: Vec<String>,
    /// The total, where a penalty or the grader has put it in place of the sum of the marks.
    pub adjusted_total: Option<Points>,
    /// One for each mark, and then one for the total.
    #[serde(skip)]
    pub(crate) bases: Vec<Basis>,
    /// A file that was not judged, because somebody had it open for writing.
    #[serde(skip)]
    pub open_file: Option<RelPath>,
    /// The decisions about them that have not been replaced, by position, each with the version that it is about.
    #[serde(skip)]
    pub(crate) decisions: Vec<(usize, Option<Version>)>,
    #[serde(skip)]
    pub(crate) history: StudentHistory,
}

impl Gradebook {
    pub(crate) fn new(class: &Class, mut students: Vec<Student>, decisions: &[Decision]) -> Self {
        let in_force: BTreeMap<_, _> = students.iter().flat_map(|student| student.decisions.clone()).collect();
        let histories = students.iter_mut().map(|student| (Id::new(&student.id), std::mem::take(&mut student.history)));
        Self {
            assignment: class.assignment.clone(),
            notes: class.notes.clone(),
            warnings: class.warnings.clone(),
            decisions: in_force
                .into_iter()
                .map(|(at, version)| Decision { version, ..decisions[at].clone() })
                .collect(),
            history: History { problems: problem_hashes(&class.assignment), students: histories.collect() },
            students,
        }
    }

    /// The students under review, and the warnings that may mean wrong marks.
    pub fn needing_a_person(&self) -> usize {
        self.count(StudentStatus::Review) + self.warnings.iter().filter(|warning| warning.needs_a_person).count()
    }

    pub fn count(&self, status: StudentStatus) -> usize {
        self.students.iter().filter(|student| student.status == status).count()
    }

    pub fn summary(&self) -> String {
        let [graded, missing, review] =
            [StudentStatus::Graded, StudentStatus::Missing, StudentStatus::Review].map(|status| self.count(status));
        let excused = match self.count(StudentStatus::Excused) {
            0 => String::new(),
            count => format!(", {count} excused"),
        };
        let class = counted(self.students.len(), "student");
        format!("{class}: {graded} graded, {missing} missing{excused}, {review} for review")
    }
}

impl Student {
    /// `None` under review, and for a student who is excused.
    pub fn total(&self) -> Option<Points> {
        match self.status {
            StudentStatus::Graded | StudentStatus::Missing => self.adjusted_total.or_else(|| self.sum_of_marks()),
            StudentStatus::Review | StudentStatus::Excused => None,
        }
    }

    /// `None` while any mark is open.
    pub fn sum_of_marks(&self) -> Option<Points> {
        self.marks.iter().map(|mark| mark.points).sum()
    }

    pub fn uploadable(&self) -> Option<Points> {
        self.total().filter(|_| self.status == StudentStatus::Graded)
    }

    pub fn remarks(&self) -> String {
        self.reviews.iter().map(Review::to_string).chain(self.notes.iter().cloned()).collect::<Vec<_>>().join("; ")
    }

    /// For the mark at that position, or for the total.
    pub fn basis(&self, part: Option<usize>) -> &Basis {
        &self.bases[part.unwrap_or(self.marks.len())]
    }
}
