//! The class as the page lists it.

use puzzledrop_core::text::printable;
use puzzledrop_grading::{Decision, Mark, Part, Question, Student};
use serde_json::{Value, json};

use super::desk::Grading;
use crate::course::overrides::Cells;

pub fn class(grading: &Grading, grader: &str) -> Value {
    let assignment = &grading.book.assignment;
    let part = |part: &Part| json!({ "name": part.name, "points": part.points, "isByHand": part.is_by_hand(), "isAnswer": part.problem().is_some(), "rubric": part.rubric });
    let question = |Question { student, part, why, reason }| {
        let (part, cause) = (part.unwrap_or(assignment.parts.len()), (!reason.is_hand_mark()).then(|| reason.cause()));
        json!({ "student": student.id, "part": part, "why": printable(&why), "reason": printable(&reason.to_string()), "cause": cause })
    };
    json!({
        "revision": grading.revision,
        "title": assignment.title,
        "grader": grader,
        "max": assignment.max(),
        "hasBonus": assignment.scoring.bonus,
        "parts": assignment.parts.iter().map(part).collect::<Vec<_>>(),
        "students": grading.book.students.iter().map(|one| student(grading, one)).collect::<Vec<_>>(),
        "questions": grading.book.questions().into_iter().map(question).collect::<Vec<_>>(),
        "warnings": grading.book.warnings.iter().map(|warning| &warning.message).collect::<Vec<_>>(),
    })
}

/// The total comes after the marks, as one more.
fn student(grading: &Grading, student: &Student) -> Value {
    let entry = |part: Option<usize>| {
        let mark = part.map(|at| &student.marks[at]);
        let rows: Vec<&Decision> = grading.rows_on(student, part).collect();
        let decided = rows.iter().rev().max_by_key(|row| (row.ruling.is_some(), !row.gives_the_time()));
        let Cells { points, rubric, comment, file, submitted, .. } =
            decided.map(|row| Cells::of(row)).unwrap_or_default();
        json!({
            "points": mark.map_or_else(|| student.total(), |mark| mark.points),
            "working": mark.map_or_else(|| student.arithmetic.join(" "), Mark::working_for_staff),
            "version": student.basis(part).version.0,
            "seen": rows.iter().map(|row| row.name()).collect::<Vec<_>>(),
            "author": decided.filter(|row| row.ruling.is_some()).map(|row| &row.author),
            "decided": { "points": points, "rubric": rubric, "comment": comment, "file": file, "submitted": submitted },
        })
    };
    json!({
        "id": student.id,
        "name": printable(&student.name),
        "group": student.group,
        "status": student.status,
        "notes": student.all_notes(),
        "marks": (0..student.marks.len()).map(Some).chain([None]).map(entry).collect::<Vec<_>>(),
    })
}
