//! The grading worksheet, and the upload made from it.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use puzzledrop_core::text::Finding;
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::{Points, Warning};

use super::columns::{Columns, has_date, identifier_parts, points, scale_items};
use super::status;
use crate::columns::{Entries, Identity, Target, cell, header};
use crate::dates::Calendar;
use crate::upload::{Results, Upload, cells_of, scaled};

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

pub fn entries<'s>(sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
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

    let cut_off = columns.due.map(|due| due + 1);
    let dates = sheet.body().flat_map(|row| {
        let extension = status::extension_in(cell(row, columns.status));
        [columns.submitted_at, columns.due, cut_off].map(|column| cell(row, column)).into_iter().chain(extension)
    });
    let calendar = Calendar::of(dates).in_zone(target.zone.as_ref());
    let [usual_due, usual_cut_off] = [columns.due, cut_off].map(|column| commonest(sheet, column));

    let mut entries = identity.entries(sheet, target)?;
    for (row, member) in &mut entries {
        scale(sheet, row, &columns)?;
        if let Some((_, number)) = identifier_parts(&member.id) {
            member.id = number.to_owned();
        }
        member.possible_groups = unknown.iter().map(|&at| row.cell(at).to_owned()).collect();
        let (status, due) = (cell(row, columns.status), cell(row, columns.due));
        member.submitted_at = calendar.submission_time(cell(row, columns.submitted_at));
        status::note(member, status, due, &calendar);
        member.has_usual_due = due == usual_due && status::extension_in(status).is_none();
        member.closes =
            Some(cell(row, cut_off)).filter(|&own| own != usual_cut_off).and_then(|own| calendar.stamp(own));
    }
    Ok(entries)
}

fn commonest(sheet: &Sheet, column: Option<usize>) -> &str {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    sheet.body().for_each(|row| *counts.entry(cell(row, column)).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("", |(cell, _)| cell)
}

fn scale<'s>(sheet: &Sheet, row: &'s Row, columns: &Columns) -> Result<Scale<'s>, InputError> {
    let Some(column) = columns.maximum else { return Ok(Scale::UpTo(None)) };
    let items = scale_items(row.cell(column));
    if items.len() > 1 || sheet.column("Scale") == Some(column) {
        let numbers: Option<Vec<_>> = items.into_iter().map(|item| Some((points(item)?, item))).collect();
        return Ok(numbers.map_or(Scale::Words, Scale::Numbers));
    }
    points(row.cell(column)).map(|maximum| Scale::UpTo(Some(maximum))).ok_or_else(|| {
        sheet.stop(row, Finding::new("bad-sheet", "the maximum grade is not a number").hint("export the sheet again"))
    })
}

/// The import finds its columns by their translated headers, so they all go back.
pub fn upload(results: &mut Results) -> Result<Upload, InputError> {
    let sheet = results.sheet;
    let (columns, spell, mut changes) = (columns(sheet)?, results.speller(), Vec::new());
    for row in sheet.body() {
        let current = row.cell(columns.grade);
        let grade = match scale(sheet, row, &columns)? {
            Scale::UpTo(maximum) => results.grade(row, current, &|total, max| spell(scaled(total, max, maximum))),
            Scale::Numbers(items) => {
                let highest = items.iter().map(|item| item.0).max();
                results
                    .grade(row, current, &|total, max| nearest(&items, scaled(total, max, highest)).unwrap_or_default())
            }
            Scale::Words => {
                return Ok(Upload::withheld(Warning::notice(
                    "The assignment on Moodle has a scale of words, so there is no upload.csv. Choose each from grades.csv.",
                )));
            }
        };
        changes.extend(grade.map(|grade| (row, grade)));
    }

    let has_own_comment = |column: usize| changes.iter().any(|(row, _)| results.is_persons_comment(row, column));
    let (left_out, comments) = (columns.comments.filter(|&column| has_own_comment(column)), columns.comments);
    let kept: Vec<usize> = (0..header(sheet).cells.len()).filter(|&at| Some(at) != left_out).collect();
    let not_imported: Vec<usize> = kept.iter().copied().filter(|&at| at != columns.identifier).collect();
    let calendar = Calendar::of(sheet.body().map(|row| cell(row, columns.graded_at)));
    let mut rows = vec![cells_of(header(sheet), &kept, &[])];
    for (row, grade) in changes {
        let mut cells = cells_of(row, &kept, &not_imported);
        for (cell, &column) in cells.iter_mut().zip(&kept) {
            if column == columns.grade {
                cell.clone_from(&grade);
            } else if Some(column) == comments {
                *cell = results.comment(row);
            } else if Some(column) == columns.graded_at && has_date(cell) {
                *cell =
                    not_before(calendar.stamp(cell), results.saved_at).strftime("%Y-%m-%dT%H:%M:%S+00:00").to_string();
            }
        }
        rows.push(cells);
    }
    let warnings =
        [results.excused_by_hand(columns.grade), results.above_maximum("Moodle skips a grade above the maximum.")];
    Ok(Upload { file: Some(sheet.write_like(rows)), warnings: warnings.into_iter().flatten().collect() })
}

/// Moodle skips a row whose grade on the site is newer than the row says, and reads only English dates in its own zone.
/// So the row gets the latest moment that its date can mean in any zone, but none after the sheet was saved.
fn not_before(graded_at: Option<DateTime>, saved_at: Timestamp) -> Timestamp {
    let furthest_west = SignedDuration::from_mins(12 * 60 + 1);
    let latest = graded_at.and_then(|time| Offset::UTC.to_timestamp(time.saturating_add(furthest_west)).ok());
    latest.map_or(saved_at, |latest| latest.min(saved_at))
}

/// Halfway between two items, the student gets the higher.
fn nearest(items: &[(Points, &str)], grade: Points) -> Option<String> {
    let hundredths_off = |item: Points| ((f64::from(item) - f64::from(grade)).abs() * 100.0).round() as u64;
    let (_, spelling) = items.iter().min_by_key(|(item, _)| (hundredths_off(*item), std::cmp::Reverse(*item)))?;
    Some((*spelling).to_owned())
}
