//! The gradebook's export, and the upload made from it.

use std::collections::{BTreeMap, BTreeSet};

use puzzledrop_core::text::{is_number, listed};
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_grading::{Points, StudentStatus, Warning};

use crate::columns::{self, Entries, GradeColumn, Identity, Target, cell, header, says_excused};
use crate::upload::{Results, Upload, cells_of, scaled};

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
    let mut entries = identity(sheet).entries(sheet, target)?.split_off(preamble(sheet).len());
    for (row, member) in &mut entries {
        member.is_excused = says_excused(cell(row, grades));
    }
    Ok(entries)
}

/// The import takes every cell that differs as a change, so other assignments' columns are left out.
pub fn upload(results: &mut Results) -> Result<Upload, InputError> {
    let (sheet, target) = (results.sheet, results.target);
    let mut others = other_columns(header(sheet));
    let grades = target.find(sheet, &others)?;
    let preamble = preamble(sheet);
    let points_row = preamble.iter().find(|row| row.has(POINTS_POSSIBLE)).or(preamble.last());
    let maximum = points_row.and_then(|row| Points::parse(&columns::without_thousands_mark(cell(row, grades))));

    let (naming, names, spell) = (naming_columns(header(sheet)), identity(sheet).name, results.speller());
    let with_last_cell = |row: &Row, last: String| [cells_of(row, &naming, &names), vec![last]].concat();
    let title = grades.map_or_else(|| sheet::as_text(&target.column), |at| header(sheet).cells[at].clone());
    let mut rows = vec![with_last_cell(header(sheet), title)];
    rows.extend(preamble.iter().map(|row| with_last_cell(row, cell(row, grades).to_owned())));
    let (divided, mut penalised) = (divided_teams(results), Vec::new());
    for row in sheet.body() {
        let (current, Some(student)) = (cell(row, grades), results.student(row)) else { continue };
        let grade = match student.status {
            _ if student.group.as_ref().is_some_and(|team| divided.contains(team)) => None,
            StudentStatus::Excused if !says_excused(current) => Some(EXCUSED.to_owned()),
            _ => results.grade(row, current, &|total, max| spell(scaled(total, max, maximum))),
        };
        if grade.is_some() && !student.is_total_overridden && student.total() < student.sum_of_marks() {
            penalised.push(&student.id);
        }
        rows.extend(grade.map(|grade| with_last_cell(row, grade)));
    }
    others.retain(|column| without_number(header(sheet).cell(column.index)).is_some());
    let warnings = [
        grades.is_none().then(|| target.not_among(sheet, &others, "upload.csv adds one, as a new assignment")),
        (!divided.is_empty()).then(|| {
            Warning::for_a_person(format!(
                "Canvas gives one member's grade to the whole group, so upload.csv leaves out {}, whose members differ. \
                 If the assignment grades students individually, use --overwrite.",
                listed(&divided)
            ))
        }),
        (!penalised.is_empty()).then(|| {
            Warning::notice(format!(
                "The grades of {} have `late_per_day` taken off. If the course has a late policy on Canvas, remove that key.",
                listed(penalised)
            ))
        }),
    ];
    Ok(Upload { file: Some(sheet.write_like(rows)), warnings: warnings.into_iter().flatten().collect() })
}

/// The teams in which some member has a total that another has not.
fn divided_teams(results: &Results) -> BTreeSet<String> {
    let mut totals: BTreeMap<&String, BTreeSet<Option<Points>>> = BTreeMap::new();
    let members = results.students.values().filter(|student| student.status != StudentStatus::Excused);
    for student in members.filter(|_| !results.may_overwrite) {
        student.group.iter().for_each(|team| _ = totals.entry(team).or_default().insert(student.uploadable()));
    }
    totals.into_iter().filter(|(_, totals)| totals.len() > 1).map(|(team, _)| team.clone()).collect()
}
