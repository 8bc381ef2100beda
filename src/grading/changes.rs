//! `changes.txt`: every change of a mark, dated.
//!
//! The marks to compare with are read from the file itself, so a stop between writing it and writing
//! the gradebook can neither lose a change nor note it twice.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Gradebook, StudentStatus};
use crate::core::text::printable;

const HEADER: &str = "when\tid\tproblem\tfrom\tto\twhy\n";
const NO_MARK: &str = "-";

/// `earlier` with a line for each mark that has changed.
pub fn extend(earlier: &str, book: &Gradebook, when: &str) -> String {
    let mut marks: BTreeMap<(&str, &str), &str> = BTreeMap::new();
    for line in earlier.lines().filter(|line| *line != HEADER.trim_end()) {
        if let [_, id, problem, _, to, _] = line.split('\t').collect::<Vec<_>>()[..] {
            marks.insert((id, problem), to);
        }
    }
    let mut lines = String::new();
    let mut note = |id: &str, problem: &str, from: &str, to: &str, why: &str| {
        if from != to {
            let _ = writeln!(lines, "{when}\t{id}\t{problem}\t{from}\t{to}\t{}", printable(why));
        }
    };
    let names: Vec<_> = book.assignment.tasks.iter().map(|task| printable(&task.name)).collect();
    let ids: Vec<_> = book.students.iter().map(|student| printable(&student.id)).collect();
    for (student, id) in book.students.iter().zip(&ids) {
        for (mark, problem) in student.marks.iter().zip(&names) {
            let to = match mark.points {
                _ if student.status == StudentStatus::Missing => student.status.to_string(),
                Some(points) => points.to_string(),
                None => StudentStatus::Review.to_string(),
            };
            let file = mark
                .answer
                .as_ref()
                .filter(|_| mark.points.is_some())
                .map_or(String::new(), |answer| format!("{}: ", answer.summary.input));
            note(id, problem, marks.remove(&(&**id, &**problem)).unwrap_or(NO_MARK), &to, &(file + &mark.working));
        }
    }
    for ((id, problem), from) in marks {
        note(id, problem, from, NO_MARK, "the student or the problem is no longer in the assignment");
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
