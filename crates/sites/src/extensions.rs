//! The sheet that gives single students a later due date.

use std::collections::HashMap;

use jiff::civil::DateTime;
use puzzledrop_core::text::{Finding, excerpt};
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_files::{Folder, InputError};
use puzzledrop_grading::{Id, Schedule, Submission, shown_time};

use crate::dates::{Calendar, Zone, split_zone};
use crate::layout::EXTENSIONS;
use crate::lookup::find_student;

#[derive(Default)]
pub struct Extensions {
    due: HashMap<Id, DateTime>,
    /// Kept so that a misspelt id can be shown in its line once the class is known.
    sheet: Option<Sheet>,
}

impl Extensions {
    pub fn read(folder: &Folder, schedule: &Schedule) -> Result<Self, InputError> {
        let mut extensions = Self::default();
        let Some(item) = Sheet::find(folder, EXTENSIONS)? else { return Ok(extensions) };
        let Some(sheet) = Sheet::read(item, &|row, _| row.has("id") && row.has("due"), &no_header)? else {
            return Ok(extensions);
        };
        let calendar = Calendar::of(entries(&sheet)?.iter().map(|&(_, _, due)| due)).in_zone(schedule.zone.as_ref());
        for (row, id, due) in entries(&sheet)? {
            let due = extended_date(due, &calendar, schedule).map_err(|why| sheet.stop(row, why))?;
            if *extensions.due.entry(Id::new(id)).or_insert(due) != due {
                let why = Finding::new("bad-sheet", "an earlier row gives this student another date");
                return Err(sheet.stop(row, why.hint("keep one of the two")));
            }
        }
        Ok(Self { sheet: Some(sheet), ..extensions })
    }

    pub fn of(&self, student: &Id) -> Option<DateTime> {
        self.due.get(student).copied()
    }

    /// An extension under a misspelt id would leave its student with a penalty.
    pub fn refuse_unknown_students(&self, students: &[Submission]) -> Result<(), InputError> {
        let Some(sheet) = &self.sheet else { return Ok(()) };
        let check = |(row, id, _)| find_student(id, students).map(drop).map_err(|why| sheet.stop(row, why));
        entries(sheet)?.into_iter().try_for_each(check)
    }
}

/// A date that may begin with the day or the month is taken if only one of the two extends the deadline.
fn extended_date(written: &str, calendar: &Calendar, schedule: &Schedule) -> Result<DateTime, Finding> {
    let refuse = |why: String, hint: &str| Err(Finding::new("bad-sheet", why).hint(hint));
    let Some(usual) = schedule.due.or(schedule.closes) else {
        return refuse("there is no deadline to extend".to_owned(), "set `due` in assignment.toml");
    };
    let (all, quoted) = (calendar.deadlines(written), excerpt(written));
    let later: Vec<DateTime> = all.iter().copied().filter(|&due| due >= usual).collect();
    let form = "write it like 2026-03-05 12:00";
    match later[..] {
        [due] => Ok(due),
        [] if all.is_empty() && split_zone(written).1 != Zone::Unstated => {
            refuse(format!("`{quoted}` has a zone"), "set `timezone` in assignment.toml, or use the course's clock")
        }
        [] if all.is_empty() => refuse(format!("`{quoted}` is not a date"), form),
        [] => refuse(format!("`{quoted}` is before everybody's deadline, {}", shown_time(usual)), form),
        _ => refuse(format!("`{quoted}` may begin with the day or with the month"), form),
    }
}

/// Each row that gives a date, with its id and that date as written.
fn entries(sheet: &Sheet) -> Result<Vec<(&Row, &str, &str)>, InputError> {
    let [id, due] = ["id", "due"].map(|name| sheet.column(name).unwrap_or(0));
    let dated = sheet.body().filter(|row| !row.cell(due).is_empty());
    dated.map(|row| Ok((row, sheet::id_in(sheet, row, id)?, row.cell(due)))).collect()
}

fn no_header(likeliest: &Row) -> Finding {
    let missing = if likeliest.has("id") { "due" } else { "id" };
    Finding::new("bad-sheet", format!("the extensions have no `{missing}` column")).hint("begin with the row id,due")
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_date_is_taken_only_if_just_one_reading_extends() {
        let schedule = Schedule { due: Some(date(2026, 3, 1).at(23, 59, 0, 0)), ..Schedule::default() };
        let read = |written| extended_date(written, &Calendar::any(), &schedule).map_err(|why| why.message);
        assert_eq!(read("2/3/2026 12:00"), Ok(date(2026, 3, 2).at(12, 0, 0, 0)));
        assert!(read("3/5/2026").unwrap_err().contains("day or with the month"));
        assert!(read("2025-03-05").unwrap_err().contains("before"));
    }
}
