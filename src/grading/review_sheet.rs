//! `review.csv`: the grader's decisions so far, and a row to fill in for each open question.

use puzzledrop_core::text::printable;

use super::{Gradebook, OpenQuestion, OverrideRow, sheet};

const COLUMNS: [&str; 6] = ["id", "problem", "points", "comment", "file", "why"];

impl Gradebook {
    /// Saved as the overrides without an edit, it changes no mark.
    pub fn review_csv(&self) -> Vec<u8> {
        let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
        for OverrideRow { id, problem, points, comment, file } in &self.overrides {
            rows.push(row([id, problem, points, comment, file, ""]));
        }
        for OpenQuestion { id, problem, why } in &self.open_questions() {
            rows.push(row([id, problem, "", "", "", &printable(why)]));
        }
        sheet::write(&rows, b',', true, false)
    }
}

fn row(cells: [&str; COLUMNS.len()]) -> Vec<String> {
    cells.map(guarded).to_vec()
}

/// Keeps a spreadsheet from taking the cell for a formula. The reader of the overrides takes the
/// apostrophe off again, and nothing else is changed, so a comment comes back as it was written.
fn guarded(cell: &str) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@', '\'']) { format!("'{cell}") } else { cell.to_owned() }
}
