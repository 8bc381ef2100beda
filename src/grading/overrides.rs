//! The grader's own decisions, which win over ours.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display, Formatter};

use puzzledrop_core::job::pairing::stem;
use puzzledrop_core::text::{Finding, excerpt, listed};
use puzzledrop_core::toml_file::nearest;

use super::assignment::TOTAL;
use super::id::Id;
use super::sheet::{self, Row, Sheet};
use super::submissions::Submission;
use super::{Column, Folder, InputError, OVERRIDES, Points};

const EXCUSED: &str = "EX";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Decision {
    Points(Points),
    /// Judge this one of the student's files as the answer to the task with that index.
    File {
        task: usize,
        name: String,
    },
    Excused,
}

impl Display for Decision {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => points.fmt(f),
            Self::File { name, .. } => name.fmt(f),
            Self::Excused => EXCUSED.fmt(f),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Override {
    pub decision: Decision,
    pub comment: String,
    /// The `why` of the row in `review.csv` that the grader filled in. It is empty for any other row.
    pub question: String,
}

impl Override {
    /// How a review names this override.
    pub fn mention(&self) -> String {
        format!("overridden with `{}`", self.decision)
    }

    /// `review.csv` carries an override along even when it asks about it, so the answer must win. It asks when the
    /// work has changed, and when the file that was picked gives no mark.
    fn replaces(&self, earlier: &Self) -> bool {
        let is_after_a_pick = matches!(earlier.decision, Decision::File { .. }) && !self.question.is_empty();
        is_after_a_pick || self.question.contains(&earlier.mention())
    }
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

/// All that the grader has said about one student.
#[derive(Debug, Default)]
pub struct Rulings {
    /// By the name of a column or [`TOTAL`], each with the index of its row.
    overrides: BTreeMap<String, (usize, Override)>,
    /// From the rows that decide nothing.
    pub comments: Vec<String>,
}

impl Rulings {
    pub fn on(&self, column: &str) -> Option<&Override> {
        self.overrides.get(column).map(|(_, ruled)| ruled)
    }

    /// Without the rows' places in the sheet, which change no mark.
    pub fn all(&self) -> Vec<(&String, &Override)> {
        self.overrides.iter().map(|(column, (_, ruled))| (column, ruled)).collect()
    }

    pub fn decide_anything(&self) -> bool {
        !self.overrides.is_empty()
    }
}

#[derive(Default)]
pub struct Overrides {
    by_student: HashMap<Id, Rulings>,
    /// `None` where a later row has replaced it.
    rows: Vec<Option<OverrideRow>>,
}

impl Overrides {
    pub fn read(folder: &Folder, columns: &[Column], students: &[Submission]) -> Result<Self, InputError> {
        let mut overrides = Self::default();
        let Some(item) = Sheet::find(folder, OVERRIDES)? else { return Ok(overrides) };
        let Some(sheet) = Sheet::read(item, &|row, _| missing_columns(row).is_empty(), &no_header)? else {
            return Ok(overrides);
        };
        let [id, problem, points, comment, file, why] =
            ["id", "problem", "points", "comment", "file", "why"].map(|name| sheet.column(name));
        for row in sheet.body() {
            let cell = |column: Option<usize>| unguarded(column.map_or("", |column| row.cell(column))).to_owned();
            // A question of review.csv that was left open says nothing, even if its student has left since.
            if [points, comment, file].into_iter().all(|column| cell(column).is_empty()) {
                continue;
            }
            let given = OverrideRow {
                id: sheet::id_in(&sheet, row, id.unwrap_or(0))?.to_owned(),
                problem: cell(problem),
                points: cell(points),
                comment: cell(comment),
                file: cell(file),
            };
            overrides.add(given, cell(why), columns, students).map_err(|why| sheet.stop(row, why))?;
        }
        Ok(overrides)
    }

    fn add(
        &mut self,
        row: OverrideRow,
        question: String,
        columns: &[Column],
        students: &[Submission],
    ) -> Result<(), Finding> {
        let rulings = self.by_student.entry(find_student(&row.id, students)?).or_default();
        let column = row.column(columns)?;
        let Some(decision) = row.decision(column)? else {
            let about = column.map_or(String::new(), |column| format!("{}: ", column.name));
            rulings.comments.push(about + &row.comment);
            self.rows.push(Some(row));
            return Ok(());
        };
        let name = column.map_or(TOTAL, |column| column.name);
        let new = Override { decision, comment: row.comment.clone(), question };
        if let Some((index, old)) = rulings.overrides.get(name) {
            if new.replaces(old) {
                self.rows[*index] = None;
            } else if new.decision == old.decision {
                return Ok(());
            } else {
                return Err(refusal(
                    "an earlier row rules otherwise on this student and problem",
                    "keep one of the two",
                ));
            }
        }
        rulings.overrides.insert(name.to_owned(), (self.rows.len(), new));
        self.rows.push(Some(row));
        Ok(())
    }

    pub fn of(&self, student: &Id) -> Option<&Rulings> {
        self.by_student.get(student)
    }

    /// The rows that are in force, in the sheet's order.
    pub fn into_rows(self) -> Vec<OverrideRow> {
        self.rows.into_iter().flatten().collect()
    }
}

impl OverrideRow {
    /// `None` for a row about the student as a whole.
    fn column<'c>(&self, columns: &[Column<'c>]) -> Result<Option<Column<'c>>, Finding> {
        let is_comment = self.points.is_empty() && self.file.is_empty();
        match self.problem.as_str() {
            TOTAL => Ok(None),
            "" if is_comment => Ok(None),
            "" => Err(refusal("this row names no problem", "name one, or write `*` for the total")),
            given => {
                let named = |name: &str| columns.iter().copied().find(|column| Id::new(column.name) == Id::new(name));
                let found = named(given).or_else(|| named(stem(given)));
                found.map(Some).ok_or_else(|| unknown("problem", given, columns.iter().map(|column| column.name)))
            }
        }
    }

    /// `None` for a row that only comments.
    fn decision(&self, column: Option<Column>) -> Result<Option<Decision>, Finding> {
        let is_excuse = [EXCUSED, "excused"].iter().any(|word| self.points.eq_ignore_ascii_case(word));
        let decision = match (self.points.as_str(), self.file.as_str()) {
            ("", "") => return Ok(None),
            ("", file) => match column.and_then(|column| column.task()) {
                Some(task) => Decision::File { task, name: file.replace('\\', "/") },
                None => {
                    return Err(refusal(
                        format!("no file answers `{}`", excerpt(&self.problem)),
                        "give points instead, or pick a file in a row of its own for each problem",
                    ));
                }
            },
            (_, "") if is_excuse && column.is_none() => Decision::Excused,
            (_, "") if is_excuse => {
                return Err(refusal(
                    "a student cannot be excused from one problem",
                    "give points, or write `*` as the problem",
                ));
            }
            (points, "") => Decision::Points(Points::parse(points).ok_or_else(|| {
                refusal(format!("`{}` is not a number of points", excerpt(points)), "write a number such as 2 or 1.5")
            })?),
            _ => return Err(refusal("this row gives both points and a file", "leave one of them blank")),
        };
        Ok(Some(decision))
    }
}

/// The student whom a row of the grader's sheets names. `students` is sorted by key.
pub fn find_student(given: &str, students: &[Submission]) -> Result<Id, Finding> {
    let key = Id::new(given);
    match students.binary_search_by(|submission| submission.key.cmp(&key)) {
        Ok(_) => Ok(key),
        Err(_) if given.is_empty() => Err(refusal("this row has no id", "fill it in, or remove the row")),
        Err(_) => Err(unknown("student", given, students.iter().map(|student| student.id.as_str()))),
    }
}

fn missing_columns(header: &Row) -> Vec<&'static str> {
    let says_something = ["points", "file", "comment"].iter().any(|name| header.has(name));
    let needed = ["id", "problem"].into_iter().chain((!says_something).then_some("points"));
    needed.filter(|name| !header.has(name)).collect()
}

fn no_header(likeliest: &Row) -> Finding {
    let missing = listed(missing_columns(likeliest).iter().map(|name| format!("no `{name}` column")));
    refusal(format!("the overrides have {missing}"), "begin with the row id,problem,points,comment")
}

/// A cell without the apostrophe that `review.csv` puts before text that a spreadsheet would take for a formula.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| text.starts_with(['=', '+', '-', '@', '\''])).unwrap_or(cell)
}

fn refusal(why: impl Into<String>, hint: impl Into<String>) -> Finding {
    Finding::new("bad-sheet", why.into()).hint(hint.into())
}

fn unknown<'n>(what: &str, given: &str, known: impl Iterator<Item = &'n str>) -> Finding {
    let hint = nearest(given, known).map_or("remove the row".to_owned(), |near| format!("did you mean `{near}`?"));
    refusal(format!("there is no {what} `{}`", excerpt(given)), hint)
}
