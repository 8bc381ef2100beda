//! What earlier gradings kept. It is a stored format, not a cache: losing it can change a mark.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use crate::assignment::Assignment;
use crate::class::Class;
use crate::decision::{Decision, Version};
use crate::id::Id;
use crate::points::Points;

/// Among fewer students than this, a change of all the ids may be no more than a renaming.
const SMALLEST_CLASS: usize = 3;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// Of the cases of each program that sets none.
    pub seed: Option<u64>,
    /// The hashes of the set problems' files.
    pub problems: BTreeSet<String>,
    pub students: BTreeMap<Id, StudentHistory>,
    /// All that there were at the last grading.
    pub decisions: Vec<Decision>,
    /// Those that have vanished, and that no other decision replaces.
    pub withdrawn: Vec<Decision>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StudentHistory {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<Binding>,
    /// By part, the last answer that was right.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub right: BTreeMap<String, RightAnswer>,
    #[serde(skip_serializing_if = "Uploads::is_empty")]
    pub uploads: Uploads,
}

/// What a decision was about when it first applied, where it does not say so itself.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Binding {
    /// `None` for the total.
    pub part: Option<String>,
    /// A hash of the ruling and its comment.
    pub decision: String,
    pub version: Version,
    pub maximum: Option<Points>,
}

/// The hashes of a problem and of its answer, and the version of all the work.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RightAnswer {
    pub problem: String,
    pub answer: Option<String>,
    pub work: Version,
}

/// What on the course site is ours to replace. Anything else there is a person's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Uploads {
    /// Every total that an upload has held.
    pub totals: BTreeSet<Points>,
    /// Grades, as the site writes them, that the grader has let us overwrite.
    pub overwritten: BTreeSet<String>,
    /// A hash of every comment that an upload has held.
    pub comments: BTreeSet<String>,
}

impl Uploads {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl History {
    /// The history after a grading with these decisions, without its students' new records.
    pub(crate) fn followed_by(&self, assignment: &Assignment, decisions: &[Decision], seed: Option<u64>) -> Self {
        let replaced = decisions.iter().flat_map(|decision| decision.replaces.iter().cloned());
        let mut accounted_for: HashSet<String> = decisions.iter().map(Decision::name).chain(replaced).collect();
        let mut withdrawn = [&self.withdrawn[..], &self.decisions].concat();
        withdrawn.retain(|decision| accounted_for.insert(decision.name()));
        // Somebody who is missing from one download keeps what a decision or an upload rests on.
        let mut students = self.students.clone();
        students.retain(|_, student| !student.bindings.is_empty() || !student.uploads.is_empty());
        let (seed, problems) = (seed.or(self.seed), problem_hashes(assignment));
        Self { seed, problems, students, decisions: decisions.to_vec(), withdrawn }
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

fn problem_hashes(assignment: &Assignment) -> BTreeSet<String> {
    assignment.parts.iter().filter_map(|part| part.set()?.problem_file.source.sha256.clone()).collect()
}
