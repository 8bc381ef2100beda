//! `history.json`, and the history that formats 1 and 2 kept in `grades.json`.

use std::collections::BTreeMap;

use puzzledrop_core::job::Source;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{InputError, ReadError, RelPath, platform};
use puzzledrop_grading::{Binding, History, Id, Points, RightAnswer, StudentHistory, Version};
use serde::Deserialize;

use super::{GRADES_JSON, HISTORY};
use crate::course::layout::TOTAL;
use crate::outbox::Outbox;

#[derive(Deserialize)]
struct OldGrades {
    students: Vec<OldStudent>,
    problems: Vec<OldProblem>,
    cache: OldCache,
}

#[derive(Deserialize)]
struct OldStudent {
    id: String,
    total: Option<Points>,
    marks: BTreeMap<String, OldMark>,
}

#[derive(Deserialize)]
struct OldMark {
    answer: Option<OldAnswer>,
}

#[derive(Deserialize)]
struct OldAnswer {
    sha256: Option<String>,
    score: Option<f64>,
}

#[derive(Deserialize)]
struct OldProblem {
    name: String,
    problem: Option<Source>,
}

#[derive(Deserialize)]
struct OldCache {
    /// By id and part, the hashes of a decision and of the work that it was made for.
    #[serde(default)]
    students: BTreeMap<Id, BTreeMap<String, [String; 2]>>,
}

impl Outbox {
    /// Grading on without a damaged history could put an old mark on new work.
    pub fn history(&self, place: &RelPath) -> Result<History, InputError> {
        let path = place.join(HISTORY);
        let damaged = |cause: String| {
            let why = Finding::new("cannot-open", format!("this file of the results cannot be read: {cause}"));
            InputError::invalid(&path, &why.hint("restore it from a backup, or remove it to begin anew"), None)
        };
        match self.read_if_there(&path).map_err(|error| match error.cause {
            cause if platform::may_pass(&cause) => {
                ReadError::Unavailable(format!("cannot read {path} for now: {cause}")).into()
            }
            cause => damaged(cause.to_string()),
        })? {
            Some(bytes) => serde_json::from_slice(&bytes).map_err(|error| damaged(error.to_string())),
            None => Ok(self.read_json(&place.join(GRADES_JSON)).map(migrated).unwrap_or_default()),
        }
    }
}

fn migrated(old: OldGrades) -> History {
    let hashes: BTreeMap<String, String> =
        old.problems.into_iter().filter_map(|stored| Some((stored.name, stored.problem?.sha256?))).collect();
    let mut history = History { problems: hashes.values().cloned().collect(), ..History::default() };
    for OldStudent { id, total, marks } in old.students {
        let right = |(part, mark): (String, OldMark)| {
            let answer = mark.answer.filter(|answer| answer.score == Some(1.0))?.sha256;
            Some((part.clone(), RightAnswer { problem: hashes.get(&part)?.clone(), answer, work: Version::default() }))
        };
        let mut student = StudentHistory { right: marks.into_iter().filter_map(right).collect(), ..Default::default() };
        student.uploads.totals.extend(total);
        history.students.insert(Id::new(&id), student);
    }
    for (id, records) in old.cache.students {
        let binding = |(part, [decision, work]): (String, [String; 2])| Binding {
            part: Some(part).filter(|part| part != TOTAL),
            decision,
            version: Version::of_hash(&work),
            maximum: None,
        };
        history.students.entry(id).or_default().bindings = records.into_iter().map(binding).collect();
    }
    history
}
