//! `review.csv`: the graders' decisions so far, and a row to fill in for each open question.

use puzzledrop_core::text::printable;
use puzzledrop_files::sheet;
use puzzledrop_grading::{Decision, Gradebook, Question};

use crate::course::layout::TOTAL;
use crate::course::overrides::{COLUMNS, Cells};

/// Saved as the overrides without an edit, it changes no mark.
pub fn review_csv(book: &Gradebook) -> Vec<u8> {
    let asking = |Question { student, part, why, .. }| Cells {
        id: student.id.clone(),
        problem: part.map_or(TOTAL, |at| &book.assignment.parts[at].name).to_owned(),
        why: printable(&why).into_owned(),
        maximum: student.basis(part).maximum.to_string(),
        version: student.basis(part).version.0.clone(),
        row: Vec::from_iter(student.basis(part).decisions.iter().cloned()).join(" "),
        ..Cells::default()
    };
    overrides_csv(book.decisions.iter().map(Cells::of).chain(book.questions().into_iter().map(asking)))
}

/// Saved among the overrides, it brings those decisions back. `None` if none has vanished.
pub fn withdrawn_csv(book: &Gradebook) -> Option<Vec<u8>> {
    let row = |decision: &Decision| Cells {
        why: format!("it was in the sheet {}", decision.author),
        row: String::new(),
        ..Cells::of(decision)
    };
    let withdrawn = &book.history.withdrawn;
    (!withdrawn.is_empty()).then(|| overrides_csv(withdrawn.iter().map(row)))
}

fn overrides_csv(rows: impl Iterator<Item = Cells>) -> Vec<u8> {
    let header = COLUMNS.map(str::to_owned).to_vec();
    sheet::write([header].into_iter().chain(rows.map(|row| row.written())), b',', true, false)
}
