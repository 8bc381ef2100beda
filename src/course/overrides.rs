//! The overrides: the sheet in which graders write their decisions, one to a row.

use puzzledrop_core::job::pairing::stem;
use puzzledrop_core::text::{Finding, excerpt, listed};
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_files::{Folder, InputError};
use puzzledrop_grading::{Class, Decision, Id, Part, Points, Ruling, Version};
use puzzledrop_sites::lookup::{find_student, unknown};

use super::layout::{OVERRIDES, TOTAL};

pub const COLUMNS: [&str; 9] = ["id", "problem", "points", "comment", "file", "why", "version", "row", "replaces"];
/// The columns of the `review.csv` of formats 1 and 2.
const OLD_COLUMNS: usize = 6;

/// One row, by column.
#[derive(Default)]
pub struct Cells {
    pub id: String,
    pub problem: String,
    pub points: String,
    pub comment: String,
    pub file: String,
    /// Only a question has one. Its wording means nothing to us.
    pub why: String,
    pub version: String,
    /// The names of the decisions that it was copied from, or asks about. A new ruling in this row replaces them.
    pub row: String,
    pub replaces: String,
}

pub fn read(folder: &Folder, class: &Class) -> Result<Vec<Decision>, InputError> {
    let mut decisions: Vec<Decision> = Vec::new();
    let Some(item) = Sheet::find(folder, OVERRIDES)? else { return Ok(decisions) };
    let Some(sheet) = Sheet::read(item, &|row, _| missing_columns(row).is_empty(), &no_header)? else {
        return Ok(decisions);
    };
    let columns = COLUMNS.map(|name| sheet.column(name));
    let is_old_format = columns.iter().enumerate().all(|(at, column)| column.is_some() == (at < OLD_COLUMNS));
    for row in sheet.body() {
        let [_, problem, points, comment, file, why, version, names, replaces] =
            columns.map(|column| sheet::unguarded(column.map_or("", |column| row.cell(column))).to_owned());
        // A question that was left open says nothing, even if its student has left since.
        if [&points, &comment, &file, &replaces].iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let id = sheet::id_in(&sheet, row, columns[0].unwrap_or(0))?.to_owned();
        let cells = Cells { id, problem, points, comment, file, why, version, row: names, replaces };
        let mut decision = cells.decision(class).map_err(|why| sheet.stop(row, why))?;
        // In the old format, a question stood below the decision that it asked about, and only it had a `why`.
        if is_old_format && !cells.why.is_empty() && decision.ruling.is_some() {
            let is_asked_about = |earlier: &&Decision| earlier.ruling.is_some() && earlier.is_about_the_same(&decision);
            decision.replaces = decisions.iter().filter(is_asked_about).map(Decision::name).collect();
        }
        decisions.push(decision);
    }
    Ok(decisions)
}

impl Cells {
    /// The row that reads as this decision again.
    pub fn of(decision: &Decision) -> Self {
        let (points, file) = match &decision.ruling {
            Some(Ruling::File(name)) => (String::new(), name.clone()),
            ruling => (ruling.as_ref().map_or_else(String::new, Ruling::to_string), String::new()),
        };
        Self {
            id: decision.id.clone(),
            problem: decision.part.clone().unwrap_or_else(|| TOTAL.to_owned()),
            points,
            comment: decision.comment.clone(),
            file,
            why: String::new(),
            version: decision.version.clone().unwrap_or_default().0,
            row: decision.name(),
            replaces: Vec::from_iter(decision.replaces.iter().cloned()).join(" "),
        }
    }

    /// In the order of [`COLUMNS`].
    pub fn written(&self) -> Vec<String> {
        let Self { id, problem, points, comment, file, why, version, row, replaces } = self;
        [id, problem, points, comment, file, why, version, row, replaces].map(|cell| sheet::guarded(cell)).to_vec()
    }

    fn decision(&self, class: &Class) -> Result<Decision, Finding> {
        find_student(&self.id, &class.submissions)?;
        let names = |cell: &str| {
            cell.split([' ', ',', ';']).filter(|name| !name.is_empty()).map(str::to_lowercase).collect::<Vec<_>>()
        };
        let part = self.part(&class.assignment.parts)?;
        let mut decision = Decision {
            id: self.id.clone(),
            part: part.map(|part| part.name.clone()),
            ruling: self.ruling(part)?,
            comment: self.comment.clone(),
            version: (!self.version.is_empty()).then(|| Version(self.version.to_lowercase())),
            replaces: names(&self.replaces).into_iter().collect(),
        };
        if decision.ruling.is_some() && (names(&self.row) != [decision.name()] || !self.why.is_empty()) {
            decision.replaces.extend(names(&self.row));
        }
        Ok(decision)
    }

    /// `None` for a row about the student as a whole.
    fn part<'p>(&self, parts: &'p [Part]) -> Result<Option<&'p Part>, Finding> {
        match self.problem.as_str() {
            TOTAL => Ok(None),
            "" if self.points.is_empty() && self.file.is_empty() => Ok(None),
            "" => Err(refusal("this row names no problem", "name one, or write `*` for the total")),
            given => {
                let named = |name: &str| parts.iter().find(|part| Id::new(&part.name) == Id::new(name));
                let found = named(given).or_else(|| named(stem(given)));
                found.map(Some).ok_or_else(|| unknown("problem", given, parts.iter().map(|part| part.name.as_str())))
            }
        }
    }

    fn ruling(&self, part: Option<&Part>) -> Result<Option<Ruling>, Finding> {
        let is_excuse = ["EX", "excused"].iter().any(|word| self.points.eq_ignore_ascii_case(word));
        match (self.points.as_str(), self.file.as_str()) {
            ("", "") => Ok(None),
            ("", file) if part.and_then(Part::problem).is_some() => Ok(Some(Ruling::File(file.replace('\\', "/")))),
            ("", _) => Err(refusal(
                format!("no file answers `{}`", excerpt(&self.problem)),
                "give points instead, or pick a file in a row of its own for each problem",
            )),
            (_, "") if is_excuse && part.is_none() => Ok(Some(Ruling::Excused)),
            (_, "") if is_excuse => {
                Err(refusal("a student cannot be excused from one problem", "give points, or write `*` as the problem"))
            }
            (points, "") => Points::parse(points).map(|points| Some(Ruling::Points(points))).ok_or_else(|| {
                refusal(format!("`{}` is not a number of points", excerpt(points)), "write a number such as 2 or 1.5")
            }),
            _ => Err(refusal("this row gives both points and a file", "leave one of them blank")),
        }
    }
}

fn missing_columns(header: &Row) -> Vec<&'static str> {
    let says_something = ["points", "file", "comment"].iter().any(|name| header.has(name));
    let needed = ["id", "problem"].into_iter().chain((!says_something).then_some("points"));
    needed.filter(|name| !header.has(name)).collect()
}

fn no_header(likeliest: &Row) -> Finding {
    let missing = listed(missing_columns(likeliest).iter().map(|name| format!("no `{name}` column")));
    refusal(format!("the overrides have {missing}"), "begin with the row id,problem,points,comment")
}

fn refusal(why: impl Into<String>, hint: impl Into<String>) -> Finding {
    Finding::new("bad-sheet", why.into()).hint(hint.into())
}
