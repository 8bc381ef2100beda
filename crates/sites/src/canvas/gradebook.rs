//! The gradebook's export, and the upload made from it.

use puzzledrop_core::text::is_number;
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_grading::{Points, StudentStatus};

use crate::columns::{self, Entries, GradeColumn, Identity, Target, cell, header, says_excused};
use crate::upload::{Results, Upload, cells_of};

const ID: &str = "ID";
const SECTION: &str = "Section";
/// The columns by which the import finds a student.
const NAMING: [&str; 9] =
    ["Student", "LastName", "FirstName", ID, "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", SECTION];
const POINTS_POSSIBLE: &str = "Points Possible";
const EXCUSED: &str = "EX";

pub fn is_header(row: &Row, below: &[Row]) -> bool {
    let Some(id) = row.position(ID) else { return false };
    let has_points_row = below.first().is_some_and(|row| row.cell(id).is_empty());
    let has_assignment = row.cells.iter().any(|cell| without_number(cell.trim()).is_some());
    let is_classic = row.has(SECTION) && row.has("Student");
    let has_split_name = row.has(SECTION) && row.cells.iter().any(|cell| cell == "LastName");
    is_classic || has_split_name || (has_assignment && (has_points_row || row.has(SECTION)))
}

/// `Homework 1` for `Homework 1 (4711)`.
fn without_number(header: &str) -> Option<&str> {
    let (title, number) = header.strip_suffix(')')?.rsplit_once(" (")?;
    is_number(number).then_some(title)
}

fn identity(sheet: &Sheet) -> Identity {
    let mut identity = Identity::with_id(header(sheet), sheet.column(ID).unwrap_or_default());
    if identity.name.is_empty() {
        identity.name = (0..identity.id).rev().collect();
    }
    identity
}

/// In a translated sheet, these are all that stand before the first assignment.
fn naming_columns(header: &Row) -> Vec<usize> {
    let all = 0..header.cells.len();
    let first_assignment = all.clone().find(|&at| without_number(header.cell(at)).is_some());
    let is_naming = |&at: &usize| match (header.position(SECTION), first_assignment) {
        (Some(section), _) => at < section || NAMING.iter().any(|name| header.position(name) == Some(at)),
        (None, first) => first.is_some_and(|first| at < first),
    };
    all.filter(is_naming).filter(|&at| without_number(header.cell(at)).is_none()).collect()
}

fn other_columns(header: &Row) -> Vec<GradeColumn<'_>> {
    let naming = naming_columns(header);
    let column = |index| GradeColumn { index, title: without_number(header.cell(index)).unwrap_or(header.cell(index)) };
    (0..header.cells.len()).filter(|at| !naming.contains(at)).map(column).collect()
}

/// Canvas's own rows, between the header and the first student.
fn preamble(sheet: &Sheet) -> Vec<&Row> {
    let id = identity(sheet).id;
    sheet.body().take_while(|row| row.cell(id).is_empty()).collect()
}

pub fn entries<'s>(sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
    let grades = target.find(sheet, &other_columns(header(sheet)))?;
    let mut entries = identity(sheet).entries(sheet)?.split_off(preamble(sheet).len());
    for (row, member) in &mut entries {
        member.is_excused = says_excused(cell(row, grades));
    }
    Ok(entries)
}

/// The import takes every cell that differs as a change, so other assignments' columns are left out.
pub fn upload(results: &Results) -> Result<Upload, InputError> {
    let Results { sheet, target, .. } = results;
    let mut others = other_columns(header(sheet));
    let grades = target.find(sheet, &others)?;
    let preamble = preamble(sheet);
    let points_row = preamble.iter().find(|row| row.has(POINTS_POSSIBLE)).or(preamble.last());
    let maximum = points_row.and_then(|row| Points::parse(&columns::without_thousands_mark(cell(row, grades))));

    let (naming, names, spell) = (naming_columns(header(sheet)), identity(sheet).name, results.speller());
    let with_last_cell = |row: &Row, last: String| [cells_of(row, &naming, &names), vec![last]].concat();
    let title = grades.map_or_else(|| sheet::as_text(&target.column), |at| header(sheet).cells[at].clone());
    let mut rows = vec![with_last_cell(header(sheet), title)];
    for row in sheet.body() {
        let current = cell(row, grades);
        let is_excused = results.student(row).is_some_and(|student| student.status == StudentStatus::Excused);
        let grade = match results.grade(row, current, maximum) {
            Some(grade) => spell(grade),
            None if is_excused => EXCUSED.to_owned(),
            None => current.to_owned(),
        };
        rows.push(with_last_cell(row, grade));
    }
    others.retain(|column| without_number(header(sheet).cell(column.index)).is_some());
    let added = grades.is_none().then(|| target.not_among(sheet, &others, "upload.csv adds one, as a new assignment"));
    Ok(Upload { file: Some(sheet.write_like(rows)), warnings: added.into_iter().collect() })
}
