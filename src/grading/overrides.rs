//! The grader's own decisions, which win over ours.

use std::collections::HashMap;

use super::id::Id;
use super::sheet::{self, Sheet};
use super::submissions::Submission;
use super::{Assignment, GradingError, Points};
use crate::core::job::pairing::stem;
use crate::core::text::{Finding, excerpt, to_string};
use crate::core::toml_file::nearest;
use crate::inbox::RelPath;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Decision {
    Points(Points),
    /// Judge this one of the student's files.
    File(String),
}

impl std::fmt::Display for Decision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Points(points) => points.fmt(f),
            Self::File(name) => name.fmt(f),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Override {
    pub ruling: Decision,
    pub comment: String,
}

/// A row of the overrides, as the grader gave it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OverrideRow {
    pub id: String,
    pub problem: String,
    pub points: String,
    pub comment: String,
    pub file: String,
}

/// By student, and by the problem's place in the assignment.
#[derive(Default)]
pub struct Overrides(HashMap<(Id, usize), Override>);

impl Overrides {
    pub fn parse(
        path: &RelPath,
        bytes: Vec<u8>,
        assignment: &Assignment,
        students: &[Submission],
    ) -> Result<Self, GradingError> {
        let mut overrides = Self::default();
        if to_string(bytes.clone()).trim().is_empty() {
            return Ok(overrides);
        }
        let sheet = Sheet::parse(path, bytes, &[&["id", "problem", "points"], &["id", "problem", "file"]])?;
        let [id, problem, points, comment, file] =
            ["id", "problem", "points", "comment", "file"].map(|name| sheet.column(name));
        for row in sheet.body() {
            let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
            let refuse = |why: String, mend: String| sheet.stop(row, Finding::new("bad-sheet", why).mend(mend));
            let unknown = |what: &str, given: &str, near: Option<&str>| {
                refuse(
                    format!("there is no {what} `{}`", excerpt(given)),
                    near.map_or("remove the row".to_owned(), |near| format!("did you mean `{near}`?")),
                )
            };
            let given = sheet::id_in(&sheet, row, id.unwrap_or(0))?;
            let student = Id::new(given);
            if students.binary_search_by(|submission| submission.key.cmp(&student)).is_err() {
                return Err(unknown(
                    "student",
                    given,
                    nearest(given, students.iter().map(|student| student.id.as_str())),
                ));
            }
            let names = || assignment.tasks.iter().map(|task| task.name.as_str());
            let is_named =
                |name: &str| [cell(problem), stem(cell(problem))].iter().any(|given| Id::new(given) == Id::new(name));
            let task = names()
                .position(is_named)
                .ok_or_else(|| unknown("problem", cell(problem), nearest(cell(problem), names())))?;
            let ruling = match (cell(points), cell(file)) {
                ("", "") => {
                    return Err(refuse(
                        "this row gives neither points nor a file".to_owned(),
                        "fill in one of them".to_owned(),
                    ));
                }
                ("", file) => Decision::File(file.replace('\\', "/")),
                (points, "") => Decision::Points(Points::parse(points).ok_or_else(|| {
                    refuse(
                        format!("`{}` is not a number of points", excerpt(points)),
                        "write a number such as 2 or 1.5".to_owned(),
                    )
                })?),
                _ => {
                    return Err(refuse(
                        "this row gives both points and a file".to_owned(),
                        "leave one of them blank".to_owned(),
                    ));
                }
            };
            let new = Override { ruling, comment: cell(comment).to_owned() };
            if overrides.0.entry((student, task)).or_insert_with(|| new.clone()).ruling != new.ruling {
                return Err(refuse(
                    "an earlier row rules otherwise on this student and problem".to_owned(),
                    "keep one of the two".to_owned(),
                ));
            }
        }
        Ok(overrides)
    }

    pub fn get(&self, student: &Id, task: usize) -> Option<&Override> {
        self.0.get(&(student.clone(), task))
    }
}
