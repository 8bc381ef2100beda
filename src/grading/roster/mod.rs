//! Who is in the class, from a course site's grade sheet or a plain list.

mod join;

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use puzzledrop_core::text::Finding;

pub use self::join::{Resolved, name_words};
use super::id::Id;
use super::sheet::{Row, Sheet};
use super::sites::{self, Entries, Results, Site, Target, Upload, plain};
use super::{Assignment, Folder, InputError, ROSTER, Student};

#[derive(Debug, Default)]
pub struct Member {
    /// As the roster spells it.
    pub id: String,
    pub name: String,
    /// What else a download may call them.
    pub username: Option<Id>,
    pub group: Option<String>,
    /// Cells under headers that we cannot read. One counts as their group if a download has a folder of that name.
    pub possible_groups: Vec<String>,
    /// The site holds work of theirs that they have not submitted.
    pub is_draft: bool,
    /// The site says that they submitted something.
    pub has_submitted: bool,
    pub submitted_at: Option<DateTime>,
    pub is_late: bool,
    pub is_excused: bool,
}

pub struct Roster {
    pub members: BTreeMap<Id, Member>,
    /// `None` for a plain list.
    site: Option<&'static dyn Site>,
    sheet: Sheet,
    target: Target,
    /// Whose row begins in each line of the sheet.
    ids_by_line: BTreeMap<usize, Id>,
}

impl Roster {
    /// `None` if the assignment's folder has no roster.
    pub fn read(folder: &Folder, assignment: &Assignment) -> Result<Option<Self>, InputError> {
        let Some(item) = Sheet::find(folder, ROSTER)? else { return Ok(None) };
        let is_header = |row: &Row, below: &[Row]| plain::is_header(row) || sites::with_header(row, below).is_some();
        let no_header = |_: &Row| {
            Finding::new("bad-sheet", "this sheet has no ID column")
                .hint("name the column of the students' ids `id`, or use the course site's grade sheet as it came")
        };
        let no_students = Finding::new("bad-sheet", "the roster has no students").hint("add them, or remove the file");
        let Some(sheet) = Sheet::read(item, &is_header, &no_header)? else {
            return Err(InputError::invalid(&item.path, &no_students, None));
        };

        let (header, target) = (&sheet.rows[sheet.header], Target::of(assignment));
        let site = sites::with_header(header, &sheet.rows[sheet.header + 1..]);
        let entries = match site {
            Some(site) => site.entries(&sheet, &target)?,
            None if plain::is_header(header) => plain::entries(&sheet)?,
            None => return Err(sheet.stop(header, no_header(header))),
        };
        if entries.is_empty() {
            return Err(sheet.stop(header, no_students));
        }
        let ids_by_line = entries.iter().map(|(row, member)| (Sheet::line_number(row), Id::new(&member.id))).collect();
        let members = by_id(&sheet, entries)?;
        Ok(Some(Self { members, site, sheet, target, ids_by_line }))
    }

    /// Whether this is the sheet that the site of that name exports.
    pub fn is_from(&self, site: &str) -> bool {
        self.site.is_some_and(|own| own.name() == site)
    }

    /// The site's sheet with the totals filled in. A plain list gives no file.
    pub fn upload(&self, students: &[Student]) -> Result<Upload, InputError> {
        let Some(site) = self.site else { return Ok(Upload::default()) };
        let by_id: BTreeMap<Id, &Student> = students.iter().map(|student| (Id::new(&student.id), student)).collect();
        let students = self.ids_by_line.iter().filter_map(|(&line, id)| Some((line, *by_id.get(id)?))).collect();
        site.upload(&Results { sheet: &self.sheet, target: &self.target, students })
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
