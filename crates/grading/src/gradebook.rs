//! The result of a grading. Every sheet, page and upload is made from it afterwards.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use puzzledrop_core::text::counted;
use puzzledrop_files::RelPath;
use serde::Serialize;

use crate::assignment::Assignment;
use crate::class::{Class, Warning};
use crate::decision::{Basis, Decision, Version};
use crate::doubt::Review;
use crate::history::{History, StudentHistory};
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
    /// The student is not told these.
    pub staff_notes: Vec<String>,
    pub files: Vec<FileUse>,
    /// Whether some of the files may be a namesake's or a teammate's.
    pub has_files_of_others: bool,
    /// How the course's rules lead from the marks to the total, a sentence for each step.
    pub arithmetic: Vec<String>,
    /// The grader's comments that belong to no overridden mark.
    pub comments: Vec<String>,
    /// The total, where a penalty or the grader has put it in place of the sum of the marks.
    pub adjusted_total: Option<Points>,
    pub is_total_overridden: bool,
    /// One for each mark, and then one for the total.
    #[serde(skip)]
    pub(crate) bases: Vec<Basis>,
    /// A file that was not judged, because somebody had it open for writing.
    #[serde(skip)]
    pub open_file: Option<RelPath>,
    /// The decisions about them that have not been replaced, by position, each with its version and maximum.
    #[serde(skip)]
    pub(crate) decisions: Vec<(usize, Option<(Version, Points)>)>,
    #[serde(skip)]
    pub(crate) history: StudentHistory,
}

impl Gradebook {
    /// `history` gains the students' records.
    pub(crate) fn new(class: &Class, mut students: Vec<Student>, decisions: &[Decision], mut history: History) -> Self {
        let mut subjects = BTreeMap::new();
        for student in &mut students {
            history.students.insert(Id::new(&student.id), std::mem::take(&mut student.history));
            for (position, subject) in &student.decisions {
                // A group's row names a version only if it is every member's.
                let shared = subjects.entry(*position).or_insert_with(|| subject.clone());
                shared.take_if(|shared| Some(&*shared) != subject.as_ref());
            }
        }
        let mut seen = HashSet::new();
        let with_subject = |(position, subject): (usize, Option<(Version, Points)>)| {
            let (decision, (version, maximum)) = (decisions[position].clone(), subject.unzip());
            Decision { version: version.or(decision.version), maximum: maximum.or(decision.maximum), ..decision }
        };
        let mut decisions: Vec<Decision> = subjects.into_iter().map(with_subject).collect();
        decisions.retain(|decision| seen.insert((decision.name(), decision.version.clone().map(|version| version.0))));
        // If a decision vanishes and is brought back, it must still be about the same work.
        let names: HashMap<String, &Decision> = decisions.iter().map(|decision| (decision.name(), decision)).collect();
        for stored in &mut history.decisions {
            let bound = names.get(&stored.name()).filter(|_| stored.version.is_none());
            *stored =
                Decision { author: stored.author.clone(), ..bound.map_or(stored.clone(), |&bound| bound.clone()) };
        }
        let (assignment, notes, warnings) = (class.assignment.clone(), class.notes.clone(), class.warnings.clone());
        Self { assignment, students, notes, warnings, decisions, history }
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
        self.reviews.iter().map(Review::to_string).chain(self.all_notes()).collect::<Vec<_>>().join("; ")
    }

    pub fn all_notes(&self) -> Vec<String> {
        [&self.notes[..], &self.staff_notes].concat()
    }

    /// Those of the decisions that it was graded with which bear on the student, and which no other replaces.
    pub fn standing<'d>(&'d self, all: &'d [Decision]) -> impl Iterator<Item = &'d Decision> {
        self.decisions.iter().filter_map(|&(position, _)| all.get(position))
    }

    /// For the mark at that position, or for the total.
    pub fn basis(&self, part: Option<usize>) -> &Basis {
        &self.bases[part.unwrap_or(self.marks.len())]
    }
}
