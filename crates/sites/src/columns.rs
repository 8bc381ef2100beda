//! What the sites' sheets have in common: finding columns, and reading a student's row.

use jiff::tz::TimeZone;
use puzzledrop_core::text::{Finding, listed};
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_grading::{Id, Points, SubmissionTime, Warning};

use crate::dates::Calendar;
use crate::members::{Member, name_words};

const FULL_NAME: &[&str] = &["name", "full name", "student", "student name"];
const FIRST_NAME: &[&str] = &["first name", "given name", "Vorname", "voornaam", "prénom", "nombre", "nome"];
const LAST_NAME: &[&str] = &[
    "last name",
    "surname",
    "family name",
    "Nachname",
    "achternaam",
    "nom de famille",
    "nom",
    "apellidos",
    "apellido",
    "sobrenome",
    "cognome",
];
pub const USERNAME: &[&str] = &[
    "username",
    "Benutzername",
    "gebruikersnaam",
    "nom d'utilisateur",
    "nombre de usuario",
    "nome de usuário",
    "nome utente",
];
pub const GROUP: &[&str] = &[
    "group",
    "group name",
    "Gruppe",
    "groep",
    "groupe",
    "grupo",
    "gruppo",
    "grupp",
    "grupa",
    "ryhmä",
    "skupina",
    "группа",
    "小组",
    "グループ",
];
/// What people type for a student who works alone.
const NO_GROUP: [&str; 5] = ["", "none", "na", "nogroup", "solo"];

/// The rows of a sheet that stand for students.
pub type Entries<'s> = Vec<(&'s Row, Member)>;

/// The assignment, as far as a site's sheet is concerned.
pub struct Target {
    /// The name of its column.
    pub column: String,
    /// Whether the grader has named the column. Otherwise the title stands in.
    pub is_chosen: bool,
    /// That of the course's clock.
    pub zone: Option<TimeZone>,
}

/// A column of a site's sheet that holds the grades of some assignment.
#[derive(Clone, Copy)]
pub struct GradeColumn<'s> {
    pub index: usize,
    /// The header without what the site appends to the assignment's name.
    pub title: &'s str,
}

impl Target {
    /// The one column that bears the assignment's name. Letter case and punctuation count only to tell two apart.
    pub fn find(&self, sheet: &Sheet, columns: &[GradeColumn]) -> Result<Option<usize>, InputError> {
        let those = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
            let is_named = |column: &&GradeColumn| is_it(column.title) || is_it(header(sheet).cell(column.index));
            columns.iter().filter(is_named).map(|column| column.index).collect()
        };
        let mut found = those(&|name| name == self.column);
        let words = name_words(&self.column);
        if found.is_empty() && !words.is_empty() {
            found = those(&|name| name_words(name) == words);
        }
        match found[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, ..] => {
                let why = Finding::new("bad-sheet", "more than one column bears this assignment's title");
                let example = header(sheet).cell(first);
                let hint = format!("in assignment.toml, give the right one's whole header, as in column = {example:?}");
                Err(sheet.stop(header(sheet), why.hint(hint)))
            }
        }
    }

    /// The warning that none of `columns` is this assignment's, and what follows from that.
    pub fn not_among(&self, sheet: &Sheet, columns: &[GradeColumn], consequence: &str) -> Warning {
        let advice = match columns {
            [] => "Export the sheet with this assignment's column.".to_owned(),
            _ => {
                let titles = columns.iter().map(|column| format!("\"{}\"", column.title));
                format!("It has {}. Name the right one as `column` in assignment.toml.", listed(titles))
            }
        };
        let message = format!("{} has no column \"{}\", so {consequence}. {advice}", sheet.path(), self.column);
        Warning { message, needs_a_person: self.is_chosen }
    }
}

pub fn header(sheet: &Sheet) -> &Row {
    &sheet.rows[sheet.header]
}

/// The column that bears the first of these names which the header has.
pub fn named(header: &Row, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.position(name))
}

/// The cell of a column that the sheet may lack.
pub fn cell(row: &Row, column: Option<usize>) -> &str {
    column.map_or("", |column| row.cell(column))
}

/// The first number in a header's remark, such as `Total Pts: 12,5 Score`.
pub fn first_number(text: &str) -> Option<Points> {
    let from_digit = &text[text.find(|c: char| c.is_ascii_digit())?..];
    let number = from_digit.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
    Points::parse(&without_thousands_mark(number))
}

/// Sites write points with at most two decimals, so `1,000` and `1.000,00` are both a thousand.
pub fn without_thousands_mark(number: &str) -> String {
    match number.split_once([',', '.']) {
        Some((thousands, rest)) if rest.len() > 3 && rest.contains([',', '.']) => format!("{thousands}{rest}"),
        Some((thousands, rest)) if rest.len() == 3 && number.contains(',') => format!("{thousands}{rest}"),
        _ => number.to_owned(),
    }
}

pub fn says_excused(grade: &str) -> bool {
    ["EX", "excused", "exempt"].iter().any(|word| grade.eq_ignore_ascii_case(word))
}

/// The columns that say who a student is.
pub struct Identity {
    pub id: usize,
    /// The parts of the name, first name first.
    pub name: Vec<usize>,
    pub username: Option<usize>,
    pub group: Option<usize>,
    pub submitted_at: Option<usize>,
}

impl Identity {
    /// Finds the other columns by their usual names.
    pub fn with_id(header: &Row, id: usize) -> Self {
        let name = match (named(header, FIRST_NAME), named(header, LAST_NAME), named(header, FULL_NAME)) {
            (Some(first), Some(last), _) => vec![first, last],
            (first, last, full) => full.or(last).or(first).into_iter().collect(),
        };
        Self { id, name, username: named(header, USERNAME), group: named(header, GROUP), submitted_at: None }
    }

    fn member(&self, sheet: &Sheet, row: &Row, calendar: &Calendar) -> Result<Member, InputError> {
        let name: Vec<&str> =
            self.name.iter().map(|&column| row.cell(column)).filter(|part| !part.is_empty()).collect();
        let group = Some(cell(row, self.group)).filter(|group| !NO_GROUP.contains(&sheet::plain(group).as_str()));
        let submitted_at = calendar.submission_time(cell(row, self.submitted_at));
        Ok(Member {
            id: sheet::id_in(sheet, row, self.id)?.to_owned(),
            name: name.join(" "),
            username: Some(cell(row, self.username)).filter(|username| !username.is_empty()).map(Id::new),
            group: group.map(str::to_owned),
            has_submitted: submitted_at != SubmissionTime::Unknown,
            submitted_at,
            ..Member::default()
        })
    }

    pub fn entries<'s>(&self, sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
        let calendar = Calendar::of(sheet.body().map(|row| cell(row, self.submitted_at))).in_zone(target.zone.as_ref());
        sheet.body().map(|row| Ok((row, self.member(sheet, row, &calendar)?))).collect()
    }
}
