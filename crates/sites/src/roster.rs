//! The roster: a course site's grade sheet or a plain list.

use std::collections::BTreeMap;

use jiff::Timestamp;
use puzzledrop_core::text::{Finding, listed};
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_files::{Folder, InputError};
use puzzledrop_grading::{Gradebook, Id, Student, Warning};

use crate::all_sites;
use crate::columns::{Entries, Target};
use crate::layout::ROSTER;
use crate::members::{Member, Members};
use crate::site::Site;
use crate::upload::{Results, Upload};

pub struct Roster {
    pub members: Members,
    site: &'static Site,
    sheet: Sheet,
    target: Target,
    saved_at: Timestamp,
    /// Whose row begins in each line of the sheet.
    ids_by_line: BTreeMap<usize, Id>,
}

impl Roster {
    /// `None` if the assignment's folder has no roster.
    pub fn read(folder: &Folder, target: Target, groups: Option<bool>) -> Result<Option<Self>, InputError> {
        let Some(item) = Sheet::find(folder, ROSTER)? else { return Ok(None) };
        let is_header = |row: &Row, below: &[Row]| all_sites::with_header(row, below).is_some();
        let no_header = |_: &Row| {
            Finding::new("bad-sheet", "this sheet has no ID column")
                .hint("name the column of the students' ids `id`, or use the course site's grade sheet as it came")
        };
        let no_students = Finding::new("bad-sheet", "the roster has no students").hint("add them, or remove the file");
        let Some(sheet) = Sheet::read(item, &is_header, &no_header)? else {
            return Err(InputError::invalid(&item.path, &no_students, None));
        };

        let header = &sheet.rows[sheet.header];
        let site = all_sites::with_header(header, &sheet.rows[sheet.header + 1..]);
        let site = site.ok_or_else(|| sheet.stop(header, no_header(header)))?;
        let entries = (site.entries)(&sheet, &target)?;
        if entries.is_empty() {
            return Err(sheet.stop(header, no_students));
        }
        let ids_by_line = entries.iter().map(|(row, member)| (Sheet::line_number(row), Id::new(&member.id))).collect();
        let are_groups_teams = if site.lists_only_teams { Some(true) } else { groups };
        let saved_at = Timestamp::from_nanosecond(item.arrived().into()).unwrap_or_default();
        let members = Members { by_id: by_id(&sheet, entries)?, site: site.name, are_groups_teams };
        Ok(Some(Self { members, site, sheet, target, saved_at, ids_by_line }))
    }

    /// The site's sheet with the totals filled in. A plain list gives no file.
    pub fn upload(&self, book: &mut Gradebook, may_overwrite: bool) -> Result<Upload, InputError> {
        let by_id: BTreeMap<Id, &Student> =
            book.students.iter().map(|student| (Id::new(&student.id), student)).collect();
        let students = self.ids_by_line.iter().filter_map(|(&line, id)| Some((line, *by_id.get(id)?))).collect();
        let mut results = Results {
            site: self.site.name,
            assignment: &book.assignment,
            sheet: &self.sheet,
            target: &self.target,
            students,
            history: &mut book.history,
            may_overwrite,
            saved_at: self.saved_at,
            graded_by_a_person: Vec::new(),
        };
        let mut upload = (self.site.upload)(&mut results)?;
        if !results.graded_by_a_person.is_empty() {
            upload.warnings.push(Warning::for_a_person(format!(
                "upload.csv leaves out {}, whose grade on {} is not ours. To keep such a grade, give it as the \
                 student's total in the overrides. To replace them all, use --overwrite.",
                listed(&results.graded_by_a_person),
                self.site.name
            )));
        }
        Ok(upload)
    }
}

/// A student may be listed twice, as for two sections, but the rows must agree.
fn by_id(sheet: &Sheet, entries: Entries) -> Result<BTreeMap<Id, Member>, InputError> {
    let mut members: BTreeMap<Id, (usize, Member)> = BTreeMap::new();
    for (row, member) in entries {
        let refuse = |why: String, hint: &str| Err(sheet.stop(row, Finding::new("bad-sheet", why).hint(hint)));
        match members.get(&Id::new(&member.id)) {
            _ if member.id.is_empty() => {
                return refuse("this row has no id".to_owned(), "give it one, or remove the row");
            }
            Some((line, first)) if first.name != member.name => {
                let why = format!("this id belongs to somebody else in line {line}");
                return refuse(why, "give each student an id of their own");
            }
            Some((line, first)) if first.group != member.group => {
                return refuse(
                    format!("this student is in another group in line {line}"),
                    "remove one of the two rows",
                );
            }
            Some(_) => {}
            None => {
                members.insert(Id::new(&member.id), (Sheet::line_number(row), member));
            }
        }
    }
    Ok(members.into_iter().map(|(id, (_, member))| (id, member)).collect())
}
