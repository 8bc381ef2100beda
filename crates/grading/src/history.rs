//! What earlier gradings kept. It is a stored format, not a cache: losing it can change a mark.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::class::Class;
use crate::decision::Version;
use crate::id::Id;

/// Among fewer students than this, a change of all the ids may be no more than a renaming.
const SMALLEST_CLASS: usize = 3;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// The hashes of the set problems' files.
    pub problems: BTreeSet<String>,
    pub students: BTreeMap<Id, StudentHistory>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StudentHistory {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<Binding>,
}

/// The version of the work to which a decision that names none first applied.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Binding {
    /// `None` for the total.
    pub part: Option<String>,
    /// A hash of the ruling and its comment.
    pub decision: String,
    pub version: Version,
}

impl History {
    pub(crate) fn of(&self, student: &Id) -> &StudentHistory {
        static NONE: StudentHistory = StudentHistory { bindings: Vec::new() };
        self.students.get(student).unwrap_or(&NONE)
    }

    /// Whether these are the records of other people, which must have no part in this class's marks.
    ///
    /// A class keeps its students and its problems when it is moved. In the same place, only a wholly new set of
    /// students is another class.
    pub fn is_of_another_class(&self, class: &Class, has_moved: bool) -> bool {
        let shared = class.submissions.iter().filter(|student| self.students.contains_key(&student.key)).count();
        let smaller = class.submissions.len().min(self.students.len());
        if !has_moved {
            return shared == 0 && smaller >= SMALLEST_CLASS;
        }
        let problems = problem_hashes(&class.assignment);
        let both_set_problems = !problems.is_empty() && !self.problems.is_empty();
        let has_other_students = !self.students.is_empty() && 2 * shared <= smaller;
        has_other_students || (both_set_problems && problems.is_disjoint(&self.problems))
    }
}

pub fn problem_hashes(assignment: &Assignment) -> BTreeSet<String> {
    assignment.parts.iter().filter_map(|part| part.set()?.problem_file.source.sha256.clone()).collect()
}
