//! The grading worksheet, and the upload made from it.

use puzzledrop_core::text::Finding;
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::{Points, Warning};

use super::columns::{Columns, identifier_parts, points};
use super::status;
use crate::columns::{Entries, Identity, cell, header};
use crate::upload::{Results, Upload, cells_of};

const PARTICIPANT: [&str; 5] = ["Participant", "Participante", "Partecipante", "Teilnehmer/in", "Deelnemer"];
const FEWEST_COLUMNS: usize = 5;

/// What grades an assignment takes.
enum Scale<'s> {
    /// Any number, up to the maximum if the sheet gives one.
    UpTo(Option<Points>),
    /// One of these items, in its exact spelling.
    Numbers(Vec<(Points, &'s str)>),
    Words,
}

pub fn is_header(row: &Row, below: &[Row]) -> bool {
    let body: Vec<&Row> = below.iter().filter(|row| !row.cell(0).is_empty()).collect();
    // An edited worksheet must stop the grading with its cause, and not pass for a plain list of odd ids.
    let is_participant =
        |row: &Row| identifier_parts(row.cell(0)).is_some_and(|(word, _)| PARTICIPANT.contains(&word.trim()));
    let lists_participants = !is_participant(row) && body.first().is_some_and(|first| is_participant(first));
    (lists_participants && row.cells.len() >= FEWEST_COLUMNS) || Columns::find(row, &body).is_some()
}

fn columns(sheet: &Sheet) -> Result<Columns, InputError> {
    Columns::find(header(sheet), &sheet.body().collect::<Vec<_>>()).ok_or_else(|| {
        let why = Finding::new(
            "bad-sheet",
            "this is Moodle's worksheet, but its columns were moved or its maximum grades or dates edited",
        );
        sheet.stop(header(sheet), why.hint("export the sheet again"))
    })
}

pub fn entries(sheet: &Sheet) -> Result<Entries<'_>, InputError> {
    let columns = columns(sheet)?;
    let identity = Identity {
        name: columns.name.into_iter().collect(),
        submitted_at: columns.submitted_at,
        ..Identity::with_id(header(sheet), columns.identifier)
    };
    // Where we do not know the headers' language, any column before the grade may be the one with the groups.
    let knows_language =
        columns.status.is_some() && (identity.group.is_some() || columns.status == columns.grade.checked_sub(1));
    let unknown: Vec<usize> = (1..columns.grade).filter(|&at| !knows_language && Some(at) != columns.name).collect();

    let mut entries = identity.entries(sheet)?;
    for (row, member) in &mut entries {
        scale(sheet, row, &columns)?;
        if let Some((_, number)) = identifier_parts(&member.id) {
            member.id = number.to_owned();
        }
        member.possible_groups = unknown.iter().map(|&at| row.cell(at).to_owned()).collect();
        status::note(member, cell(row, columns.status), cell(row, columns.submitted_at));
    }
    Ok(entries)
}

fn scale<'s>(sheet: &Sheet, row: &'s Row, columns: &Columns) -> Result<Scale<'s>, InputError> {
    let Some(column) = columns.maximum else { return Ok(Scale::UpTo(None)) };
    let items: Vec<&str> = row.cell(column).lines().map(str::trim).filter(|item| !item.is_empty()).collect();
    if items.len() > 1 || sheet.column("Scale") == Some(column) {
        let numbers: Option<Vec<_>> = items.into_iter().map(|item| Some((points(item)?, item))).collect();
        return Ok(numbers.map_or(Scale::Words, Scale::Numbers));
    }
    points(row.cell(column)).map(|maximum| Scale::UpTo(Some(maximum))).ok_or_else(|| {
        sheet.stop(row, Finding::new("bad-sheet", "the maximum grade is not a number").hint("export the sheet again"))
    })
}

/// The import finds its columns by their translated headers, so the sheet goes back whole.
pub fn upload(results: &Results) -> Result<Upload, InputError> {
    let sheet = results.sheet;
    let (columns, spell) = (columns(sheet)?, results.speller());
    let all: Vec<usize> = (0..header(sheet).cells.len()).collect();
    let imported = [Some(columns.identifier), Some(columns.grade), columns.comments];
    let not_imported: Vec<usize> = all.iter().copied().filter(|&at| !imported.contains(&Some(at))).collect();

    let mut rows = vec![header(sheet).cells.clone()];
    let mut has_words = false;
    for row in sheet.body() {
        let mut cells = cells_of(row, &all, &not_imported);
        let scaled_to = |maximum| results.grade(row, row.cell(columns.grade), maximum);
        let grade = match scale(sheet, row, &columns)? {
            Scale::UpTo(maximum) => scaled_to(maximum).map(&spell),
            Scale::Numbers(items) => {
                scaled_to(items.iter().map(|item| item.0).max()).and_then(|grade| nearest(&items, grade))
            }
            Scale::Words => {
                has_words = true;
                None
            }
        };
        if let Some(grade) = grade {
            cells[columns.grade] = grade;
        }
        let graded = results.student(row).filter(|student| student.uploadable().is_some());
        if let (Some(student), Some(column)) = (graded, columns.comments) {
            cells[column] = results.comment(student, row.cell(column));
        }
        rows.push(cells);
    }

    let words =
        "The assignment on Moodle has a scale of words, so upload.csv gives no grades. Choose each from grades.csv.";
    let warnings = [
        has_words.then(|| Warning::notice(words.to_owned())),
        results.excused_by_hand(columns.grade),
        results.above_maximum("Moodle skips a grade above the maximum."),
    ];
    Ok(Upload { file: Some(sheet.write_like(rows)), warnings: warnings.into_iter().flatten().collect() })
}

/// Halfway between two items, the student gets the higher.
fn nearest(items: &[(Points, &str)], grade: Points) -> Option<String> {
    let hundredths_off = |item: Points| ((f64::from(item) - f64::from(grade)).abs() * 100.0).round() as u64;
    let (_, spelling) = items.iter().min_by_key(|(item, _)| (hundredths_off(*item), std::cmp::Reverse(*item)))?;
    Some((*spelling).to_owned())
}
