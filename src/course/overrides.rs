//! The overrides: the sheets in which graders write their decisions, one to a row.

use std::collections::BTreeSet;

use puzzledrop_core::job::pairing::stem;
use puzzledrop_core::text::{Finding, excerpt, listed};
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_files::{Folder, InputError, Item};
use puzzledrop_grading::{Class, Decision, EVERYBODY, Id, Part, Points, Ruling, SubmissionTime, Version, Warning};
use puzzledrop_sites::dates::Calendar;
use puzzledrop_sites::lookup::{find_student, unknown};

use super::layout::{OVERRIDES, TOTAL};

pub const COLUMNS: [&str; 12] = [
    "id",
    "problem",
    "points",
    "comment",
    "file",
    "why",
    "submitted",
    "maximum",
    "version",
    "row",
    "replaces",
    "rubric",
];
/// The columns of the `review.csv` of formats 1 and 2.
const OLD_COLUMNS: usize = 6;

/// One row, by column.
#[derive(Default, Clone)]
pub struct Cells {
    pub id: String,
    pub problem: String,
    pub points: String,
    pub comment: String,
    pub file: String,
    /// Only a question has one. Its wording means nothing to us.
    pub why: String,
    pub submitted: String,
    pub maximum: String,
    pub version: String,
    /// The names of the decisions that it was copied from, or asks about. A new ruling in this row replaces them.
    pub row: String,
    pub replaces: String,
    pub rubric: String,
}

/// The decisions in the one sheet at the top, and in each sheet of the folder. `class` gains a warning for any other
/// file there.
pub fn read(folder: &Folder, class: &mut Class) -> Result<Vec<Decision>, InputError> {
    let mut decisions = Vec::new();
    for item in Sheet::find(folder, OVERRIDES)?.into_iter().chain(folder.below(OVERRIDES)) {
        match Sheet::stem(&String::from_utf8_lossy(item.path.name())) {
            _ if item.is_folder() => {}
            Some(author) => decisions.extend(read_sheet(item, author, class)?),
            None => class.warnings.push(Warning::for_a_person(format!("{} is not used. Save it as CSV.", item.path))),
        }
    }
    Ok(decisions)
}

fn read_sheet(item: &Item, author: &str, class: &Class) -> Result<Vec<Decision>, InputError> {
    let mut decisions: Vec<Decision> = Vec::new();
    let Some(sheet) = Sheet::read(item, &|row, _| missing_columns(row).is_empty(), &no_header)? else {
        return Ok(decisions);
    };
    let columns = COLUMNS.map(|name| sheet.column(name));
    let is_old_format = columns.iter().enumerate().all(|(at, column)| column.is_some() == (at < OLD_COLUMNS));
    for row in sheet.body() {
        let [_, problem, points, comment, file, why, submitted, maximum, version, names, replaces, rubric] =
            columns.map(|column| sheet::unguarded(column.map_or("", |column| row.cell(column))).to_owned());
        // A question that was left open says nothing, even if its student has left since.
        if [&points, &comment, &file, &submitted, &replaces, &rubric].iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let id = sheet::id_in(&sheet, row, columns[0].unwrap_or(0))?.to_owned();
        let cells = Cells {
            id,
            problem,
            points,
            comment,
            file,
            why,
            submitted,
            maximum,
            version,
            row: names,
            replaces,
            rubric,
        };
        for mut decision in cells.decisions(author, class).map_err(|why| sheet.stop(row, why))? {
            // In the old format, a question stood below the decision that it asked about, and only it had a `why`.
            if is_old_format && !cells.why.is_empty() && decision.ruling.is_some() {
                let is_asked_about = |old: &&Decision| old.ruling.is_some() && old.is_about_the_same(&decision);
                decision.replaces = decisions.iter().filter(is_asked_about).map(Decision::name).collect();
            }
            decisions.push(decision);
        }
    }
    Ok(decisions)
}

impl Cells {
    /// The row that reads as this decision again.
    pub fn of(decision: &Decision) -> Self {
        let mut cells = Self {
            id: decision.id.clone(),
            problem: decision.part.clone().unwrap_or_else(|| TOTAL.to_owned()),
            comment: decision.comment.clone(),
            maximum: decision.maximum.map_or_else(String::new, |maximum| maximum.to_string()),
            version: decision.version.clone().unwrap_or_default().0,
            row: decision.name(),
            replaces: Vec::from_iter(decision.replaces.iter().cloned()).join(" "),
            ..Self::default()
        };
        let cell = match decision.ruling {
            Some(Ruling::File(_)) => &mut cells.file,
            Some(Ruling::Rubric(_)) => &mut cells.rubric,
            Some(Ruling::Submitted(_)) => &mut cells.submitted,
            _ => &mut cells.points,
        };
        *cell = decision.ruling.as_ref().map_or_else(String::new, Ruling::to_string);
        cells
    }

    /// In the order of [`COLUMNS`].
    pub fn written(&self) -> Vec<String> {
        let Self { id, problem, points, comment, file, why, submitted, maximum, version, row, replaces, rubric } = self;
        let cells = [id, problem, points, comment, file, why, submitted, maximum, version, row, replaces, rubric];
        cells.map(|cell| sheet::guarded(cell)).to_vec()
    }

    /// A row that gives a mark and a time holds two.
    pub fn decisions(&self, author: &str, class: &Class) -> Result<Vec<Decision>, Finding> {
        let is_group = |group: &String| Id::new(group) == Id::new(&self.id);
        if self.id != EVERYBODY && !class.submissions.iter().flat_map(|student| &student.group).any(is_group) {
            find_student(&self.id, &class.submissions)?;
        }
        let part = self.part(&class.assignment.parts)?;
        let maximum = (!self.maximum.is_empty()).then(|| number(&self.maximum)).transpose()?;
        let on_the_mark = Decision {
            id: self.id.clone(),
            part: part.map(|part| part.name.clone()),
            ruling: self.ruling(part)?,
            comment: self.comment.clone(),
            version: (!self.version.is_empty()).then(|| Version(self.version.to_lowercase())),
            maximum,
            replaces: names(&self.replaces).collect(),
            author: author.to_owned(),
        };
        let decisions = match self.time(class)? {
            None => vec![on_the_mark],
            Some(time) if part.is_none() && on_the_mark.ruling.is_none() => {
                vec![Decision { ruling: Some(time), ..on_the_mark }]
            }
            time => {
                let on_the_time = Decision { id: self.id.clone(), ruling: time, ..Decision::default() };
                vec![on_the_mark, Decision { author: author.to_owned(), ..on_the_time }]
            }
        };
        Ok(decisions.into_iter().map(|decision| self.replacing_its_source(decision)).collect())
    }

    fn replacing_its_source(&self, mut decision: Decision) -> Decision {
        if decision.ruling.is_some() && (!names(&self.row).eq([decision.name()]) || !self.why.is_empty()) {
            decision.replaces.extend(names(&self.row));
        }
        decision
    }

    fn time(&self, class: &Class) -> Result<Option<Ruling>, Finding> {
        match Calendar::any().in_zone(class.assignment.schedule.zone.as_ref()).submission_time(&self.submitted) {
            _ if self.submitted.is_empty() => Ok(None),
            SubmissionTime::At(time) => Ok(Some(Ruling::Submitted(time))),
            _ => Err(refusal(
                format!("`{}` is not one certain time on the course's clock", excerpt(&self.submitted)),
                "write it like 2026-03-05 12:00",
            )),
        }
    }

    /// `None` for a row about the student as a whole.
    fn part<'p>(&self, parts: &'p [Part]) -> Result<Option<&'p Part>, Finding> {
        match self.problem.as_str() {
            TOTAL => Ok(None),
            "" if self.points.is_empty() && self.file.is_empty() && self.rubric.is_empty() => Ok(None),
            "" => Err(refusal("this row names no problem", "name one, or write `*` for the total")),
            given => {
                let named = |name: &str| parts.iter().find(|part| Id::new(&part.name) == Id::new(name));
                let found = named(given).or_else(|| named(stem(given)));
                found.map(Some).ok_or_else(|| unknown("problem", given, parts.iter().map(|part| part.name.as_str())))
            }
        }
    }

    fn rubric_items(&self, part: Option<&Part>) -> Result<Ruling, Finding> {
        let known = || part.into_iter().flat_map(|part| &part.rubric).map(|item| item.id.as_str());
        let find = |id: &str| {
            known()
                .find(|known| Id::new(known) == Id::new(id))
                .map(str::to_owned)
                .ok_or_else(|| unknown("rubric item", id, known()))
        };
        let ids: BTreeSet<String> =
            self.rubric.split([' ', ',', ';']).filter(|id| !id.is_empty()).map(find).collect::<Result<_, _>>()?;
        Ok(Ruling::Rubric(ids.into_iter().collect()))
    }

    fn ruling(&self, part: Option<&Part>) -> Result<Option<Ruling>, Finding> {
        let is_excuse = ["EX", "excused"].iter().any(|word| self.points.eq_ignore_ascii_case(word));
        match (self.points.as_str(), self.file.as_str()) {
            ("", "") if !self.rubric.is_empty() => self.rubric_items(part).map(Some),
            _ if !self.rubric.is_empty() => {
                Err(refusal("this row has rubric items beside points or a file", "leave one of them blank"))
            }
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
            (points, "") => Ok(Some(match points.strip_prefix(['+', '-', '−', '–', '＋']) {
                Some(unsigned) => number(unsigned.trim()).map(|_| Ruling::Signed(points.to_owned()))?,
                None => Ruling::Points(number(points)?),
            })),
            _ => Err(refusal("this row gives both points and a file", "leave one of them blank")),
        }
    }
}

fn number(cell: &str) -> Result<Points, Finding> {
    Points::parse(cell).ok_or_else(|| {
        refusal(format!("`{}` is not a number of points", excerpt(cell)), "write a number such as 2 or 1.5")
    })
}

/// The rows and the sheets that a cell names.
fn names(cell: &str) -> impl Iterator<Item = String> {
    let names = cell.split([' ', ',', ';']).filter(|name| !name.is_empty());
    names
        .map(|name| name.rsplit('/').next().unwrap_or(name))
        .map(|name| Sheet::stem(name).unwrap_or(name).to_lowercase())
}

fn missing_columns(header: &Row) -> Vec<&'static str> {
    let says_something = ["points", "file", "comment", "submitted", "rubric"].iter().any(|name| header.has(name));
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
