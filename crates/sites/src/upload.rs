//! What the sites' uploads have in common: whose row gets which grade, and the comment beside it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use puzzledrop_core::text::{as_html, listed, printable};
use puzzledrop_files::sha256;
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_grading::{Assignment, History, Id, Mark, Points, Student, StudentStatus, Uploads, Warning};

use crate::columns::{Target, says_excused, without_thousands_mark};

/// What sites write in place of a grade that nobody has given.
const NO_GRADE: [&str; 5] = ["", "-", "Needs Grading", "In Progress", "N/A"];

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
    /// It gains whatever the upload holds.
    pub history: &'r mut History,
    pub may_overwrite: bool,
    /// When the sheet last changed.
    pub saved_at: Timestamp,
    /// The students who are left out for a grade that a person gave them on the site.
    pub graded_by_a_person: Vec<String>,
}

impl Upload {
    pub fn withheld(why: Warning) -> Self {
        Self { file: None, warnings: vec![why] }
    }
}

impl<'r> Results<'r> {
    pub fn student(&self, row: &Row) -> Option<&'r Student> {
        self.students.get(&Sheet::line_number(row)).copied()
    }

    fn uploads(&mut self, student: &Student) -> &mut Uploads {
        &mut self.history.students.entry(Id::new(&student.id)).or_default().uploads
    }

    /// The grade to put in place of `current`, or `None` if the row must be left out.
    ///
    /// `written` gives the site's form of a total, out of our own maximum.
    pub fn grade(&mut self, row: &Row, current: &str, written: &dyn Fn(Points, Points) -> String) -> Option<String> {
        let (student, max) = (self.student(row)?, self.assignment.max());
        let total = student.uploadable().filter(|_| !says_excused(current))?;
        let is_settled = self.may_overwrite || student.is_total_overridden;
        let (uploads, shown) = (self.uploads(student), plain_grade(current));
        let is_ours = NO_GRADE.contains(&current)
            || uploads.overwritten.contains(&shown)
            || uploads.totals.iter().chain([&total]).any(|&ours| plain_grade(&written(ours, max)) == shown);
        if !is_ours && !is_settled {
            self.graded_by_a_person.push(format!("{} ({current})", student.id));
            return None;
        }
        uploads.overwritten.extend((!is_ours).then_some(shown));
        uploads.totals.insert(total);
        Some(written(total, max))
    }

    /// Whether the cell holds any text but a comment of ours.
    pub fn is_persons_comment(&self, row: &Row, column: usize) -> bool {
        let history = self.student(row).and_then(|student| self.history.students.get(&Id::new(&student.id)));
        let is_ours = history.is_some_and(|history| history.uploads.comments.contains(&letters_hash(row.cell(column))));
        !row.cell(column).is_empty() && !is_ours
    }

    /// Spells points with the sheet's decimal mark.
    pub fn speller(&self) -> impl Fn(Points) -> String + use<> {
        let decimal_mark = if self.sheet.has_decimal_comma() { "," } else { "." };
        move |points| points.to_string().replace('.', decimal_mark)
    }

    /// The comment for the row of a graded student, as HTML.
    pub fn comment(&mut self, row: &Row) -> String {
        let Some(student) = self.student(row) else { return String::new() };
        let marks = self.assignment.parts.iter().zip(&student.marks);
        let marks: Vec<String> = marks.map(|(part, mark)| mark_in_brief(&part.name, part.points, mark)).collect();
        let mut sentences = vec![format!("Marks by problem: {}.", marks.join("; "))];
        sentences.extend(student.arithmetic.iter().cloned());
        sentences.extend(student.total().map(|total| format!("Total: {total} of {}.", self.assignment.max())));
        sentences.extend(student.comments.iter().cloned());
        let text = printable(&sentences.join(" ")).into_owned();
        let html = as_html(&text);
        self.uploads(student).comments.extend([letters_hash(&text), letters_hash(&html)]);
        html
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

/// A total out of `ours`, as one out of the site's `maximum`.
pub fn scaled(total: Points, ours: Points, maximum: Option<Points>) -> Points {
    // A site gives an assignment that is not counted a maximum of 0.
    let maximum = maximum.filter(|&maximum| maximum != ours && maximum != Points::ZERO);
    maximum.map_or(total, |maximum| maximum.times(total.of(ours)))
}

/// A number has one form here, with the two decimals that sites keep.
fn plain_grade(cell: &str) -> String {
    Points::parse(&without_thousands_mark(cell))
        .map_or_else(|| cell.to_owned(), |points| points.less_percent(Points::ZERO).to_string())
}

/// A site gives a comment back with other gaps and punctuation.
fn letters_hash(text: &str) -> String {
    sha256(sheet::plain(text).as_bytes())[..16].to_owned()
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
