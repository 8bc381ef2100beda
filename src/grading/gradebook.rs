//! The class's marks as `grades.csv` and `grades.json`.

use std::collections::BTreeMap;

use puzzledrop_core::job::Summary;
use puzzledrop_core::puzzle::Score;
use puzzledrop_core::text::counted;
use puzzledrop_core::version::{SCHEMA, VERSION};
use puzzledrop_files::{Key, RelPath};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::id::Id;
use super::policy::OverrideRecord;
use super::questions::{self, OpenQuestion};
use super::sheet::{self, as_text};
use super::sites::Upload;
use super::{Assignment, Column, FamilyResult, Mark, OverrideRow, Points, Student, StudentStatus};
use crate::json::pretty;

const FIXED_COLUMNS: [&str; 5] = ["id", "name", "status", "total", "max"];

pub struct Gradebook {
    pub assignment: Assignment,
    /// Sorted by id.
    pub students: Vec<Student>,
    /// For the grader, on the assignment as a whole.
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The grader's decisions that still hold, for `review.csv` to carry along.
    pub overrides: Vec<OverrideRow>,
    pub upload: Option<Vec<u8>>,
}

/// Something odd about the assignment as a whole.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    /// Whether the marks may be wrong until somebody has looked.
    pub needs_a_person: bool,
}

/// What the grading before this one left in `grades.json`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct PreviousGrades {
    pub cache: GradesCache,
    /// Whether there were marks, even if `grades.json` is lost.
    #[serde(skip)]
    pub has_sheet: bool,
}

/// The `cache` of `grades.json`. It is not interface, but every later version must read it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GradesCache {
    /// The hash of each sheet as we wrote it, to notice when a grader has edited one.
    pub sheets: BTreeMap<String, String>,
    /// The key by which `status` knows whether the marks are current.
    pub inputs: Key,
    /// By folded id, and then by the name of a column or `*`.
    students: BTreeMap<String, BTreeMap<String, OverrideRecord>>,
    pub summary: String,
    /// How many students and warnings need a person.
    pub review: usize,
}

#[derive(Serialize)]
struct GradesJson<'g> {
    schema: u32,
    version: &'static str,
    title: &'g str,
    max: Points,
    problems: Vec<Value>,
    students: Students<'g>,
    notes: Vec<&'g String>,
    cache: GradesCache,
}

/// Turns one student at a time into JSON, since a tree of the whole class takes far more memory than its text.
struct Students<'s>(&'s [Student], &'s dyn Fn(&Student) -> Value);

impl Serialize for Students<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(self.1))
    }
}

impl PreviousGrades {
    pub fn has_marks(&self) -> bool {
        self.has_sheet || !self.cache.students.is_empty()
    }

    pub(super) fn knows(&self, student: &Id) -> bool {
        self.cache.students.contains_key(student.as_str())
    }

    pub(super) fn override_records(&self, student: &Id) -> Option<&BTreeMap<String, OverrideRecord>> {
        self.cache.students.get(student.as_str()).filter(|records| !records.is_empty())
    }

    pub(super) fn override_record(&self, student: &Id, column: &str) -> Option<&OverrideRecord> {
        self.override_records(student)?.get(column)
    }
}

impl Gradebook {
    pub(super) fn new(
        mut assignment: Assignment,
        students: Vec<Student>,
        upload: Upload,
        mut notes: Vec<String>,
    ) -> Self {
        notes.append(&mut assignment.notes);
        Self { assignment, students, notes, warnings: upload.warnings, overrides: Vec::new(), upload: upload.file }
    }

    pub fn open_questions(&self) -> Vec<OpenQuestion> {
        let columns = self.assignment.columns();
        self.students.iter().flat_map(|student| questions::about(student, &columns)).collect()
    }

    /// The students under review, and the warnings that may mean wrong marks.
    pub fn needing_a_person(&self) -> usize {
        self.count(StudentStatus::Review) + self.warnings.iter().filter(|warning| warning.needs_a_person).count()
    }

    /// The students' files that were not judged, because somebody had them open for writing.
    pub fn open_files(&self) -> Vec<RelPath> {
        self.students.iter().filter_map(|student| student.open_file.clone()).collect()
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

    pub fn csv(&self) -> Vec<u8> {
        let heading = |name: &str| {
            if FIXED_COLUMNS.contains(&name) || name == "notes" { format!("{name} (problem)") } else { as_text(name) }
        };
        let problems = self.assignment.columns().into_iter().map(|column| heading(column.name));
        let header = FIXED_COLUMNS.map(str::to_owned).into_iter().chain(problems).chain(["notes".to_owned()]).collect();
        let number = |points: Option<Points>| points.map_or(String::new(), |points| points.to_string());
        let max = self.assignment.max().to_string();
        let row = |student: &Student| {
            let fixed = [
                as_text(&student.id),
                as_text(&student.name),
                student.status.to_string(),
                number(student.total()),
                max.clone(),
            ];
            fixed
                .into_iter()
                .chain(student.marks.iter().map(|mark| number(mark.points)))
                .chain([as_text(&student.remarks())])
                .collect()
        };
        sheet::write(
            &std::iter::once(header).chain(self.students.iter().map(row)).collect::<Vec<_>>(),
            b',',
            true,
            false,
        )
    }

    pub fn json(&self, sheets: BTreeMap<String, String>, inputs: Key) -> String {
        let columns = self.assignment.columns();
        let records = |student: &Student| (Id::new(&student.id).as_str().to_owned(), student.override_records.clone());
        let students = self.students.iter().map(records).collect();
        let cache = GradesCache { sheets, inputs, students, summary: self.summary(), review: self.needing_a_person() };
        let problem = |column: &Column| {
            let set = column.task().and_then(|task| self.assignment.tasks[task].set());
            let source = set.map(|set| &set.problem_file.source);
            json!({ "name": column.name, "kind": column.kind, "points": column.points, "problem": source })
        };
        let student = |student: &Student| {
            let marks: serde_json::Map<_, _> =
                columns.iter().map(|column| column.name.to_owned()).zip(student.marks.iter().map(mark_json)).collect();
            let Student { id, name, status, reviews, notes, .. } = student;
            let feedback = format!("feedback/{}", student.page());
            json!({
                "id": id,
                "name": name,
                "status": status,
                "total": student.total(),
                "marks": marks,
                "review": reviews.iter().map(ToString::to_string).collect::<Vec<_>>(),
                "notes": notes,
                "feedback": feedback,
            })
        };
        pretty(&GradesJson {
            schema: SCHEMA,
            version: VERSION,
            title: &self.assignment.title,
            max: self.assignment.max(),
            problems: columns.iter().map(problem).collect(),
            students: Students(&self.students, &student),
            notes: self.warnings.iter().map(|warning| &warning.message).chain(&self.notes).collect(),
            cache,
        })
    }
}

fn mark_json(mark: &Mark) -> Value {
    let answer = mark.answer.as_ref().map(|answer| {
        let Summary { input, sha256, verdict, score, conventions, slips, headline, .. } = &answer.summary;
        json!({
            "input": input,
            "sha256": sha256,
            "verdict": verdict,
            "score": score.map(Score::share),
            "conventions": conventions,
            "slips": slips,
            "summary": headline,
        })
    });
    let mut json = json!({ "points": mark.points, "working": mark.working, "overridden": mark.comment.is_some(), "answer": answer });
    if let Some(program) = &mark.program {
        let family = |FamilyResult { family, tally }: &FamilyResult| json!({ "name": family.name, "cases": tally.cases, "passed": tally.passed });
        json["families"] = program.families.iter().map(family).collect();
    }
    json
}
