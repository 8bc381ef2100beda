//! `grades.json`: the marks, for scripts.

use std::collections::BTreeMap;

use puzzledrop_core::job::Summary;
use puzzledrop_core::puzzle::Score;
use puzzledrop_core::version::{SCHEMA, VERSION};
use puzzledrop_files::Key;
use puzzledrop_grading::{FamilyResult, Gradebook, Mark, Part, Points, Student, statistics};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::json::pretty;
use crate::pages;

/// The field `cache`. It is not interface, but every later version must read it.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GradesCache {
    /// The hash of each sheet as we wrote it, to notice when a grader has edited one.
    pub sheets: BTreeMap<String, String>,
    /// The key by which `status` knows whether the marks are current.
    pub inputs: Key,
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
    alike: Vec<Value>,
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

pub fn grades_json(book: &Gradebook, sheets: BTreeMap<String, String>, inputs: Key) -> String {
    let parts = &book.assignment.parts;
    let cache = GradesCache { sheets, inputs, summary: book.summary(), review: book.needing_a_person() };
    let problem = |part: &Part| {
        let source = part.set().map(|set| &set.problem_file.source);
        json!({ "name": part.name, "kind": part.kind(), "points": part.points, "problem": source })
    };
    let student = |student: &Student| {
        let marks: serde_json::Map<_, _> =
            parts.iter().map(|part| part.name.clone()).zip(student.marks.iter().map(mark_json)).collect();
        let Student { id, name, status, reviews, .. } = student;
        let feedback = format!("feedback/{}", pages::feedback_name(student));
        json!({
        "id": id,
        "name": name,
        "status": status,
        "total": student.total(),
        "marks": marks,
        "review": reviews.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "notes": student.all_notes(),
        "feedback": feedback,
        })
    };
    let alike = |(part, students): (&Part, Vec<&Student>)| json!({ "problem": part.name, "students": students.iter().map(|student| &student.id).collect::<Vec<_>>() });
    pretty(&GradesJson {
        schema: SCHEMA,
        version: VERSION,
        title: &book.assignment.title,
        max: book.assignment.max(),
        problems: parts.iter().map(problem).collect(),
        students: Students(&book.students, &student),
        alike: statistics::programs_alike(book).into_iter().map(alike).collect(),
        notes: book.warnings.iter().map(|warning| &warning.message).chain(&book.notes).collect(),
        cache,
    })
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
    let mut json = json!({ "points": mark.points, "working": mark.working_for_staff(), "overridden": mark.comment.is_some(), "answer": answer });
    if let Some(program) = &mark.program {
        let family = |FamilyResult { family, tally }: &FamilyResult| json!({ "name": family.name, "cases": tally.cases, "passed": tally.passed });
        json["families"] = program.families.iter().map(family).collect();
    }
    json
}
