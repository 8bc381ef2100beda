//! When work is due for each student, and what lateness costs them.

use std::collections::HashMap;

use jiff::civil::DateTime;
use puzzledrop_core::text::{Finding, counted, excerpt};

use crate::grading::assignment::Schedule;
use crate::grading::id::Id;
use crate::grading::overrides::find_student;
use crate::grading::sheet::{self, Row, Sheet};
use crate::grading::submissions::{Submission, SubmissionTime};
use crate::grading::times::{readings, shown};
use crate::grading::{Assignment, EXTENSIONS, Folder, InputError, Points, Warning};

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

#[derive(Default)]
pub struct Deadlines {
    schedule: Schedule,
    /// Each student's own due date.
    extensions: HashMap<Id, DateTime>,
    /// Kept so that a misspelt id can be shown in its line once the class is known.
    sheet: Option<Sheet>,
}

/// Work that was handed in after its due date.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lateness {
    pub handed_in: DateTime,
    pub due: DateTime,
    /// Each day begun counts.
    pub days: u64,
    /// In percent of the points earned. `None` where the assignment sets no penalty.
    pub per_day: Option<Points>,
}

impl Lateness {
    /// In percent of the points earned.
    pub fn penalty(&self) -> Option<Points> {
        self.per_day.map(|per_day| per_day.saturating_mul(self.days).min(Points::HUNDRED))
    }

    pub fn brief(&self) -> String {
        let penalty = self.penalty().map_or(String::new(), |percent| format!(", {percent}% off"));
        format!("{} late{penalty}", counted(self.days as usize, "day"))
    }

    pub fn sentence(&self) -> String {
        let (handed_in, due, days) = (shown(self.handed_in), shown(self.due), counted(self.days as usize, "day"));
        let cost = self.per_day.zip(self.penalty()).map_or(String::new(), |(per_day, percent)| {
            format!(" At {per_day}% for each day begun, that costs {percent}% of the points earned.")
        });
        format!("The work was due at {due} and handed in at {handed_in}, which counts as {days} late.{cost}")
    }
}

impl Deadlines {
    pub fn read(folder: &Folder, assignment: &Assignment) -> Result<Self, InputError> {
        let mut deadlines = Self { schedule: assignment.schedule, ..Self::default() };
        let Some(item) = Sheet::find(folder, EXTENSIONS)? else { return Ok(deadlines) };
        let Some(sheet) = Sheet::read(item, &|row, _| row.has("id") && row.has("due"), &no_header)? else {
            return Ok(deadlines);
        };
        for entry in entries(&sheet) {
            let (row, id, due) = entry?;
            deadlines.extend(id, due).map_err(|why| sheet.stop(row, why))?;
        }
        Ok(Self { sheet: Some(sheet), ..deadlines })
    }

    fn extend(&mut self, student: &str, written: &str) -> Result<(), Finding> {
        let refuse = |why: String, hint: &str| Err(Finding::new("bad-sheet", why).hint(hint));
        let Some(usual) = self.schedule.due.or(self.schedule.closes) else {
            return refuse("there is no deadline to extend".to_owned(), "set `due` in assignment.toml");
        };
        let (all, quoted) = (readings(written), excerpt(written));
        let later: Vec<DateTime> = all.iter().copied().filter(|&due| due >= usual).collect();
        let form = "write it like 2026-03-05 12:00";
        match later[..] {
            [] if all.is_empty() => refuse(format!("`{quoted}` is not a date"), form),
            [] => refuse(format!("`{quoted}` is before everybody's deadline, {}", shown(usual)), form),
            [due] if *self.extensions.entry(Id::new(student)).or_insert(due) == due => Ok(()),
            [_] => refuse("an earlier row gives this student another date".to_owned(), "keep one of the two"),
            _ => refuse(format!("`{quoted}` may begin with the day or with the month"), form),
        }
    }

    /// An extension under a misspelt id would leave its student with a penalty.
    pub fn refuse_unknown_students(&self, students: &[Submission]) -> Result<(), InputError> {
        let Some(sheet) = &self.sheet else { return Ok(()) };
        for entry in entries(sheet) {
            let (row, id, _) = entry?;
            find_student(id, students).map_err(|why| sheet.stop(row, why))?;
        }
        Ok(())
    }

    pub fn extension_for(&self, student: &Id) -> Option<DateTime> {
        self.extensions.get(student).copied()
    }

    /// The time after which the student's attempts do not count. An extension moves it as far as the due date.
    pub fn closes_for(&self, student: &Id) -> Option<DateTime> {
        let closes = self.schedule.closes?;
        let grace = closes.duration_since(self.schedule.due.unwrap_or(closes));
        Some(self.extension_for(student).map_or(closes, |due| due.saturating_add(grace)))
    }

    /// Tells the grader who has set a penalty that there is nothing to apply it by.
    pub fn warning(&self, students: &[Submission]) -> Option<Warning> {
        let has_no_times = students.iter().all(|student| matches!(student.time, SubmissionTime::Unknown));
        let message = "`late_per_day` costs nobody anything, since no submission has a time or is marked as late.";
        (self.has_penalty() && has_no_times).then(|| Warning { message: message.to_owned(), needs_a_person: false })
    }

    pub fn has_penalty(&self) -> bool {
        self.schedule.late_per_day.is_some()
    }

    /// `None` for work that is on time.
    pub fn lateness(&self, student: &Id, handed_in: DateTime) -> Option<Lateness> {
        let due = self.schedule.due.map(|usual| self.extension_for(student).unwrap_or(usual))?;
        let days = u64::try_from(handed_in.duration_since(due).as_secs()).ok()?.div_ceil(SECONDS_PER_DAY);
        (days > 0).then_some(Lateness { handed_in, due, days, per_day: self.schedule.late_per_day })
    }
}

/// Each row that gives a date, with its id and that date as written.
fn entries(sheet: &Sheet) -> impl Iterator<Item = Result<(&Row, &str, &str), InputError>> {
    let [id, due] = ["id", "due"].map(|name| sheet.column(name).unwrap_or(0));
    let dated = sheet.body().filter(move |row| !row.cell(due).is_empty());
    dated.map(move |row| Ok((row, sheet::id_in(sheet, row, id)?, row.cell(due))))
}

fn no_header(likeliest: &Row) -> Finding {
    let missing = if likeliest.has("id") { "due" } else { "id" };
    Finding::new("bad-sheet", format!("the extensions have no `{missing}` column")).hint("begin with the row id,due")
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn march(day: i8, hour: i8, minute: i8, second: i8) -> DateTime {
        date(2026, 3, day).at(hour, minute, second, 0)
    }

    fn deadlines() -> Deadlines {
        let (due, closes) = (Some(march(1, 23, 59, 0)), Some(march(8, 23, 59, 0)));
        Deadlines { schedule: Schedule { due, closes, late_per_day: Points::parse("30") }, ..Deadlines::default() }
    }

    #[test]
    fn each_day_begun_costs_until_nothing_is_left() {
        let brief = |time| deadlines().lateness(&Id::new("ana"), time).map(|lateness| lateness.brief());
        assert_eq!([march(1, 9, 0, 0), march(1, 23, 59, 0)].map(brief), [None, None]);
        assert_eq!(
            [march(1, 23, 59, 1), march(2, 23, 59, 0), march(2, 23, 59, 1), march(7, 0, 0, 0)]
                .map(|time| brief(time).unwrap()),
            ["1 day late, 30% off", "1 day late, 30% off", "2 days late, 60% off", "6 days late, 100% off"]
        );
    }

    #[test]
    fn an_extension_moves_both_dates_for_one_student() {
        let (mut deadlines, ana, ben) = (deadlines(), Id::new("ana"), Id::new("ben"));
        deadlines.extend("Ana", "2026-03-05 12:00").unwrap();
        assert_eq!(deadlines.closes_for(&ana), Some(march(12, 12, 0, 0)));
        assert_eq!(deadlines.closes_for(&ben), Some(march(8, 23, 59, 0)));
        assert_eq!(deadlines.lateness(&ana, march(5, 12, 0, 0)), None);
        assert_eq!(deadlines.lateness(&ben, march(5, 12, 0, 0)).map(|lateness| lateness.days), Some(4));
    }

    #[test]
    fn a_date_is_taken_only_if_just_one_reading_extends() {
        let mut deadlines = deadlines();
        deadlines.extend("ana", "2/3/2026 12:00").unwrap();
        assert_eq!(deadlines.extension_for(&Id::new("ana")), Some(march(2, 12, 0, 0)));
        assert!(deadlines.extend("ben", "3/5/2026").unwrap_err().message.contains("day or with the month"));
        assert!(deadlines.extend("ben", "2025-03-05").unwrap_err().message.contains("before"));
    }
}
