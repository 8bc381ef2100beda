//! Who is in the class, and the course site's own sheet with the grades filled in.

mod join;

use std::collections::BTreeMap;

use jiff::civil::DateTime;

pub use self::join::{Resolved, name_words};
use super::id::{Id, is_number};
use super::sheet::{self, Row, Sheet};
use super::{GradingError, Points, Student};
use crate::core::text::Finding;
use crate::inbox::RelPath;

const PLAIN: &[&str] = &["id", "name"];
const CANVAS: &[&str] = &["Student", "ID", "Section"];
const MOODLE: &[&str] = &["Identifier", "Grade"];

#[derive(Debug, Default)]
pub struct Member {
    /// As the roster spells it.
    pub id: String,
    pub name: String,
    /// What else a download may call them.
    pub username: Option<Id>,
    pub group: Option<String>,
    /// The site holds work of theirs that they have not submitted.
    pub is_draft: bool,
    /// The site says that they submitted something.
    pub has_submitted: bool,
    pub submitted_at: Option<DateTime>,
    pub is_late: bool,
    pub is_excused: bool,
}

enum Site {
    None,
    /// The column for this assignment, unless one must be added.
    Canvas(Option<usize>),
    Moodle {
        grade: usize,
        maximum: Option<usize>,
    },
}

pub struct Roster {
    pub members: BTreeMap<Id, Member>,
    sheet: Sheet,
    site: Site,
    id_column: usize,
}

impl Roster {
    pub fn parse(path: &RelPath, bytes: Vec<u8>, title: &str) -> Result<Self, GradingError> {
        let sheet = Sheet::parse(path, bytes, &[PLAIN, CANVAS, MOODLE, &["id"]])?;
        let columns = |names: &[&str]| names.iter().map(|name| sheet.column(name)).collect::<Option<Vec<usize>>>();
        let (site, id_column, name_column) = match (columns(MOODLE).as_deref(), columns(CANVAS).as_deref()) {
            (Some(&[id, grade]), _) => {
                (Site::Moodle { grade, maximum: sheet.column("Maximum Grade") }, id, sheet.column("Full name"))
            }
            (_, Some(&[name, id, _])) => (Site::Canvas(canvas_column(&sheet, title)?), id, Some(name)),
            _ => (
                Site::None,
                sheet.column("id").unwrap_or(0),
                ["name", "full name", "student"].iter().find_map(|name| sheet.column(name)),
            ),
        };
        let mut roster = Self { members: BTreeMap::new(), sheet, site, id_column };
        let mut lines = BTreeMap::new();
        for row in roster.sheet.body() {
            let (id, name) = (roster.id_in(row)?, name_column.map_or("", |column| row.cell(column)));
            let refuse =
                |why: String, mend: &str| Err(roster.sheet.stop(row, Finding::new("bad-sheet", why).mend(mend)));
            if id.is_empty() {
                // Canvas has rows of its own under the header.
                if matches!(roster.site, Site::Canvas(_)) && roster.members.is_empty() {
                    continue;
                }
                return refuse("this row has no id".to_owned(), "give it one, or remove the row");
            }
            if let Site::Moodle { maximum: Some(column), .. } = roster.site
                && Points::parse(row.cell(column)).is_none()
            {
                return refuse("the maximum grade is not a number".to_owned(), "export the sheet again");
            }
            let member = roster.members.entry(Id::new(id)).or_insert_with(|| Member {
                id: id.to_owned(),
                name: name.to_owned(),
                ..Member::default()
            });
            let first = lines.entry(Id::new(id)).or_insert(Sheet::line_number(row));
            if member.name != name {
                return refuse(
                    format!("this id belongs to somebody else in line {first}"),
                    "give each student an id of their own",
                );
            }
        }
        if roster.members.is_empty() {
            let why = Finding::new("bad-sheet", "the roster has no students").mend("add them, or remove the file");
            return Err(roster.sheet.stop(&roster.sheet.rows[roster.sheet.header], why));
        }
        Ok(roster)
    }

    /// Whether this is the sheet that the site of that name exports.
    pub fn is_from(&self, site: &str) -> bool {
        matches!((&self.site, site), (Site::Canvas(_), "Canvas") | (Site::Moodle { .. }, "Moodle"))
    }

    fn id_in<'r>(&self, row: &'r Row) -> Result<&'r str, GradingError> {
        let id = sheet::id_in(&self.sheet, row, self.id_column)?;
        // "Participant 4567", in the site's language.
        let number = &id[id.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        Ok(if matches!(self.site, Site::Moodle { .. }) && !number.is_empty() { number } else { id })
    }

    /// What Canvas holds this assignment to be worth.
    pub fn points_possible(&self) -> Option<Points> {
        let Site::Canvas(Some(column)) = self.site else { return None };
        let is_it = |row: &&Row| row.cells.iter().any(|cell| cell.trim().eq_ignore_ascii_case("Points Possible"));
        Points::parse(self.sheet.body().find(is_it)?.cell(column))
    }

    /// The same sheet with the totals filled in, and all else untouched. `None` for a plain roster.
    pub fn upload(&self, students: &[Student], title: &str, max: Points) -> Option<Vec<u8>> {
        let (header, width) = (self.sheet.header, self.sheet.rows[self.sheet.header].cells.len());
        let column = match self.site {
            Site::None => return None,
            Site::Canvas(column) => column.unwrap_or(width),
            Site::Moodle { grade, .. } => grade,
        };
        let totals: BTreeMap<Id, Points> =
            students.iter().filter_map(|student| Some((Id::new(&student.id), student.uploadable()?))).collect();
        let decimal_mark = if self.sheet.has_decimal_comma() { "," } else { "." };
        let filled = |(index, row): (usize, &Row)| {
            let total = self.id_in(row).ok().and_then(|id| totals.get(&Id::new(id))).filter(|_| index > header);
            let grade = total.map(|&total| match self.site {
                Site::Moodle { maximum: Some(maximum), .. } => {
                    Points::parse(row.cell(maximum)).map_or(total, |maximum| maximum.times(total.of(max)))
                }
                _ => total,
            });
            let mut cells = row.cells.clone();
            if index >= header && (grade.is_some() || column == width) {
                cells.resize(cells.len().max(column + 1), String::new());
            }
            match grade {
                Some(grade) => cells[column] = grade.to_string().replace('.', decimal_mark),
                None if index == header && column == width => cells[column] = sheet::as_text(title),
                None => {}
            }
            cells
        };
        Some(self.sheet.write_like(&self.sheet.rows.iter().enumerate().map(filled).collect::<Vec<_>>()))
    }
}

/// The column named exactly the title, or the title and ` (NUMBER)`.
fn canvas_column(sheet: &Sheet, title: &str) -> Result<Option<usize>, GradingError> {
    let header = &sheet.rows[sheet.header];
    let is_numbered =
        |rest: &str| rest.strip_prefix(" (").and_then(|rest| rest.strip_suffix(')')).is_some_and(is_number);
    let is_it = |&column: &usize| {
        header.cell(column).strip_prefix(title).is_some_and(|rest| rest.is_empty() || is_numbered(rest))
    };
    match (0..header.cells.len()).filter(is_it).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [column] => Ok(Some(column)),
        _ => {
            let why = Finding::new("bad-sheet", "more than one column bears this assignment's title");
            Err(sheet.stop(
                header,
                why.mend("in assignment.toml, add the right column's number to the title, as in \"Homework (8)\""),
            ))
        }
    }
}
