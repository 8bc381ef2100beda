//! `review.csv`: the graders' decisions so far, and a row to fill in for each open question.

use puzzledrop_core::text::printable;
use puzzledrop_files::sheet;
use puzzledrop_grading::{Gradebook, Question};

use crate::course::layout::TOTAL;
use crate::course::overrides::{COLUMNS, Cells};

/// Saved as the overrides without an edit, it changes no mark.
pub fn review_csv(book: &Gradebook) -> Vec<u8> {
    let asking = |Question { student, part, why }| Cells {
        id: student.id.clone(),
        problem: part.map_or(TOTAL, |at| &book.assignment.parts[at].name).to_owned(),
        why: printable(&why).into_owned(),
        version: student.basis(part).version.0.clone(),
        row: Vec::from_iter(student.basis(part).decisions.iter().cloned()).join(" "),
        ..Cells::default()
    };
    let rows = book.decisions.iter().map(Cells::of).chain(book.questions().into_iter().map(asking));
    sheet::write(
        [COLUMNS.map(str::to_owned).to_vec()].into_iter().chain(rows.map(|row| row.written())),
        b',',
        true,
        false,
    )
}
