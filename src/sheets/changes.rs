//! `changes.txt`: every change of a mark, dated.
//!
//! The marks to compare with are read from the file itself, so a stop between writing it and writing
//! the gradebook can neither lose a change nor note it twice.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use puzzledrop_files::sheet::as_text;
use puzzledrop_grading::{Gradebook, Mark, Points, Student, StudentStatus};

use crate::course::layout::TOTAL;

const HEADER: &str = "when\tid\tproblem\tfrom\tto\twhy\n";
const NO_MARK: &str = "-";

/// `earlier` with a line for each mark that has changed. A total is followed from the first time that it is not
/// simply the sum of the marks.
pub fn extend(earlier: &str, book: &Gradebook, when: &str) -> String {
    let mut marks: HashMap<(Cow<str>, Cow<str>), &str> = HashMap::new();
    for line in earlier.lines().filter(|line| *line != HEADER.trim_end()) {
        if let [_, id, problem, _, to, _] = line.split('\t').collect::<Vec<_>>()[..] {
            marks.insert((cell(id), cell(problem)), to);
        }
    }
    let mut lines = String::new();
    let mut note = |id: &str, problem: &str, from: &str, to: &str, why: &str| {
        if from != to {
            let _ = writeln!(lines, "{when}\t{id}\t{problem}\t{from}\t{to}\t{}", cell(why));
        }
    };
    let names: Vec<_> = book.assignment.parts.iter().map(|part| cell(&part.name)).collect();
    let ids: Vec<_> = book.students.iter().map(|student| cell(&student.id)).collect();
    for (student, id) in book.students.iter().zip(&ids) {
        for (mark, problem) in student.marks.iter().zip(&names) {
            let from = marks.remove(&(Cow::from(&**id), Cow::from(&**problem)));
            note(id, problem, from.unwrap_or(NO_MARK), &points_or_status(mark.points, student), &why_mark(mark));
        }
        let from = marks.remove(&(Cow::from(&**id), Cow::from(TOTAL)));
        if from.is_some() || student.adjusted_total.is_some() || student.status == StudentStatus::Excused {
            note(id, TOTAL, from.unwrap_or(NO_MARK), &points_or_status(student.total(), student), &why_total(student));
        }
    }
    for ((id, problem), from) in BTreeMap::from_iter(marks) {
        note(&id, &problem, from, NO_MARK, "the student or the problem is no longer in the assignment");
    }
    let gap = if earlier.is_empty() {
        HEADER
    } else if earlier.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    [earlier, gap, &lines].concat()
}

/// The file has no quoting, so a cell must not begin like a quotation either.
fn cell(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with('"') { as_text(&format!("'{text}")) } else { as_text(text) }.into()
}

fn points_or_status(points: Option<Points>, student: &Student) -> String {
    match (points, student.status) {
        (_, StudentStatus::Missing) | (None, StudentStatus::Review | StudentStatus::Excused) => {
            student.status.to_string()
        }
        (Some(points), _) => points.to_string(),
        // The grader has set the total, so this mark was never decided.
        (None, StudentStatus::Graded) => NO_MARK.to_owned(),
    }
}

fn why_mark(mark: &Mark) -> String {
    match mark.answer.as_ref().filter(|_| mark.points.is_some()) {
        Some(answer) => format!("{}: {}", answer.summary.input, mark.working),
        None => mark.working_for_staff(),
    }
}

fn why_total(student: &Student) -> String {
    match student.status {
        StudentStatus::Review => student.remarks(),
        _ if student.arithmetic.is_empty() => "the sum of the marks".to_owned(),
        _ => student.arithmetic.join(" "),
    }
}
