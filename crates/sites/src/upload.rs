//! What the sites' uploads have in common: whose row gets which grade, and the comment beside it.

use std::collections::BTreeMap;

use puzzledrop_core::text::{listed, printable};
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_grading::{Assignment, Mark, Points, Student, StudentStatus, Warning};

use super::columns::says_excused;
use crate::columns::Target;

/// Begins our part of a comment, so that a later upload can replace that part and keep what a person wrote before it.
const COMMENT_START: &str = "Marks by problem: ";

/// The file that takes the grades to the site, and what the grader should know before importing it.
#[derive(Default)]
pub struct Upload {
    pub file: Option<Vec<u8>>,
    pub warnings: Vec<Warning>,
}

/// A site's sheet, and the results that belong in it.
pub struct Results<'r> {
    pub site: &'static str,
    pub assignment: &'r Assignment,
    pub sheet: &'r Sheet,
    pub target: &'r Target,
    /// By the line of their row.
    pub students: BTreeMap<usize, &'r Student>,
}

impl Upload {
    pub fn withheld(why: Warning) -> Self {
        Self { file: None, warnings: vec![why] }
    }
}

impl Results<'_> {
    pub fn student(&self, row: &Row) -> Option<&Student> {
        self.students.get(&Sheet::line_number(row)).copied()
    }

    /// The total to put in place of `current`, scaled to the site's maximum. `None` leaves the cell as it is.
    pub fn grade(&self, row: &Row, current: &str, maximum: Option<Points>) -> Option<Points> {
        let total = self.student(row)?.uploadable().filter(|_| !says_excused(current))?;
        // A site gives an assignment that is not counted a maximum of 0.
        let scale = maximum.filter(|&maximum| maximum != self.assignment.max() && maximum != Points::default());
        Some(scale.map_or(total, |maximum| maximum.times(total.of(self.assignment.max()))))
    }

    /// Spells points with the sheet's decimal mark.
    pub fn speller(&self) -> impl Fn(Points) -> String + use<> {
        let decimal_mark = if self.sheet.has_decimal_comma() { "," } else { "." };
        move |points| points.to_string().replace('.', decimal_mark)
    }

    /// The comment for a graded student, as HTML, after what `current` holds that is not ours.
    pub fn comment(&self, student: &Student, current: &str) -> String {
        let marks = self
            .assignment
            .parts
            .iter()
            .zip(&student.marks)
            .map(|(part, mark)| mark_in_brief(&part.name, part.points, mark));
        let mut sentences = vec![format!("{COMMENT_START}{}.", marks.collect::<Vec<_>>().join("; "))];
        sentences.extend(student.arithmetic.iter().cloned());
        sentences.extend(student.total().map(|total| format!("Total: {total} of {}.", self.assignment.max())));
        sentences.extend(student.comments.iter().cloned());
        let ours = printable(&sentences.join(" ")).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let theirs = current.split(COMMENT_START).next().unwrap_or_default().trim();
        sheet::guarded(format!("{theirs} {ours}").trim_start())
    }

    /// For a site whose import cannot excuse anybody. `grades` is the column that shows who is excused already.
    pub fn excused_by_hand(&self, grades: usize) -> Option<Warning> {
        let ids =
            self.ids(|row, student| student.status == StudentStatus::Excused && !says_excused(row.cell(grades)))?;
        Some(Warning::notice(format!("upload.csv cannot excuse a student. Excuse {ids} on {} by hand.", self.site)))
    }

    /// For a site that does not take more than full marks as they are.
    pub fn above_maximum(&self, consequence: &str) -> Option<Warning> {
        let ids = self.ids(|_, student| student.uploadable().is_some_and(|total| total > self.assignment.max()))?;
        Some(Warning::notice(format!("upload.csv gives more than full marks to {ids}. {consequence}")))
    }

    fn ids(&self, is_meant: impl Fn(&Row, &Student) -> bool) -> Option<String> {
        let meant = self.sheet.body().filter_map(|row| self.student(row).filter(|student| is_meant(row, student)));
        let ids: Vec<&str> = meant.map(|student| student.id.as_str()).collect();
        (!ids.is_empty()).then(|| listed(ids))
    }
}

fn mark_in_brief(name: &str, max: Points, mark: &Mark) -> String {
    let points = mark.points.map_or_else(|| "not marked".to_owned(), |points| format!("{points} of {max}"));
    let fault = mark.answer.as_ref().filter(|_| !mark.is_right()).map(|answer| &answer.summary.headline);
    match mark.comment.as_ref().or(fault).filter(|reason| !reason.is_empty()) {
        Some(reason) => format!("{name} {points} ({reason})"),
        None => format!("{name} {points}"),
    }
}

/// A row's cells in these columns, exactly as they were. Those in `names` are kept from becoming formulas.
pub fn cells_of(row: &Row, columns: &[usize], names: &[usize]) -> Vec<String> {
    let copy = |column: &usize| {
        let cell = row.cells.get(*column).map_or("", String::as_str);
        if names.contains(column) { sheet::guarded(cell) } else { cell.to_owned() }
    };
    columns.iter().map(copy).collect()
}
