//! Two classes whose folders have one name share a place in the outbox. Neither may replace the other's marks.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use puzzledrop_core::job::Source;
use puzzledrop_files::{RelPath, sha256};
use serde::Deserialize;

use super::edits::EDITED;
use super::manifest::MANIFEST;
use super::{CHANGES, FEEDBACK, FEEDBACK_ZIP, GRADES_JSON, REPORT, REVIEW, SHEETS};
use crate::grading::{Gradebook, PROBLEMS};
use crate::outbox::{Outbox, WriteError};

/// Among fewer students than this, a change of all the ids may be no more than a renaming.
const SMALLEST_CLASS: usize = 3;

/// The part of `grades.json` that tells whose marks it holds.
#[derive(Deserialize)]
struct StoredGrades {
    students: Vec<StoredStudent>,
    problems: Vec<StoredProblem>,
}

#[derive(Deserialize)]
struct StoredStudent {
    id: String,
}

#[derive(Deserialize)]
struct StoredProblem {
    problem: Option<Source>,
}

/// What a class is recognised by.
struct Class {
    ids: HashSet<String>,
    /// The hashes of the problems' files.
    problems: HashSet<String>,
}

impl Class {
    fn stored(grades: StoredGrades) -> Self {
        Self {
            ids: grades.students.iter().map(|student| student.id.to_lowercase()).collect(),
            problems: grades.problems.into_iter().filter_map(|stored| stored.problem?.sha256).collect(),
        }
    }

    fn graded(book: &Gradebook) -> Self {
        let problems = book.assignment.tasks.iter().filter_map(|task| task.set());
        Self {
            ids: book.students.iter().map(|student| student.id.to_lowercase()).collect(),
            problems: problems.filter_map(|problem| problem.problem_file.source.sha256.clone()).collect(),
        }
    }

    /// A class keeps its students and its problems when its folder is moved. In the same folder, only
    /// a wholly new set of students is another class.
    fn is_other_than(&self, earlier: &Self, is_from_another_folder: bool) -> bool {
        let shared = self.ids.intersection(&earlier.ids).count();
        let smaller = self.ids.len().min(earlier.ids.len());
        if !is_from_another_folder {
            return shared == 0 && smaller >= SMALLEST_CLASS;
        }
        let both_set_problems = !self.problems.is_empty() && !earlier.problems.is_empty();
        let has_other_students = !earlier.ids.is_empty() && 2 * shared <= smaller;
        has_other_students || (both_set_problems && self.problems.is_disjoint(&earlier.problems))
    }
}

impl Outbox {
    /// Stands for the folder that is graded. It hashes the way there from the outbox, which stays the
    /// same when the two are moved together.
    pub fn source_id(&self, folder: &Path) -> String {
        let [outbox, folder] = [&self.root, folder].map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let way = outbox.ancestors().enumerate().find_map(|(up, above)| Some((up, folder.strip_prefix(above).ok()?)));
        let (up, down) = way.unwrap_or((0, &folder));
        sha256(format!("{up} {}", down.display()).as_bytes())
    }

    /// Whether the marks at `place` are those of another class than `book`'s.
    pub fn holds_another_class(&self, place: &RelPath, book: &Gradebook, source: &str) -> bool {
        let Some(stored) = self.read_json(&place.join(GRADES_JSON)) else { return false };
        let is_from_another_folder = self.manifest(place).source.is_some_and(|earlier| earlier != source);
        Class::graded(book).is_other_than(&Class::stored(stored), is_from_another_folder)
    }

    /// Moves a gradebook's files into a new folder beside them, and returns that folder's name.
    pub fn set_grades_aside(&self, place: &RelPath) -> Result<String, WriteError> {
        let is_there = |path: &RelPath| path.on_disk(&self.root).symlink_metadata().is_ok();
        let mut names = (1u64..).map(|number| format!("earlier-{number}"));
        let aside = names.find(|name| !is_there(&place.join(name))).unwrap_or_default();
        self.make_folder(&place.join(&aside))?;

        let entries = fs::read_dir(place.on_disk(&self.root)).map_err(self.failed(place))?;
        let mut ours: Vec<String> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        ours.retain(|name| belongs_to_a_gradebook(name));
        // The two files that tell the class go last, so that after a crash the rest is moved aside too.
        ours.sort_by_key(|name| (name == MANIFEST, name == GRADES_JSON));
        for name in ours {
            let (from, to) = (place.join(&name), place.join(&aside).join(&name));
            fs::rename(from.on_disk(&self.root), to.on_disk(&self.root)).map_err(self.failed(&to))?;
        }
        Ok(aside)
    }
}

/// The place may be a folder of the grader's choice, so whatever else is in it stays.
fn belongs_to_a_gradebook(name: &str) -> bool {
    let stem = name.split_once(EDITED).map(|(stem, _)| stem).or(name.strip_suffix(".csv"));
    stem.is_some_and(|stem| SHEETS.contains(&stem))
        || [GRADES_JSON, CHANGES, REPORT, FEEDBACK, FEEDBACK_ZIP, REVIEW, PROBLEMS, MANIFEST].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is an id, or a problem's hash.
    fn class(ids: &str, problems: &str) -> Class {
        let [ids, problems] = [ids, problems].map(|letters| letters.chars().map(String::from).collect());
        Class { ids, problems }
    }

    #[test]
    fn a_class_is_told_by_its_students_and_its_problems() {
        let earlier = class("abcd", "pq");
        for (what, new, is_from_another_folder, is_other) in [
            ("moved", class("abcd", "pq"), true, false),
            ("downloaded again elsewhere, with late work", class("abcefghij", "pr"), true, false),
            ("another section, with one student in both", class("aefg", "pq"), true, true),
            ("another course with the same students", class("abcd", "rs"), true, true),
            ("new problems in the same folder", class("abcd", "rs"), false, false),
            ("a trial with one made-up student", class("x", "pq"), false, false),
            ("next year's class in the same folder", class("efgh", "pq"), false, true),
        ] {
            assert_eq!(new.is_other_than(&earlier, is_from_another_folder), is_other, "{what}");
        }
    }
}
