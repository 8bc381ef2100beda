//! The class as it is graded now, and the decisions that a grader makes on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use parking_lot::{Mutex, RwLock};
use puzzledrop_files::{InputError, Listing, clock};
use puzzledrop_grading::{Decision, Gradebook, Id, RubricItem, Ruling, Student};
use serde::Deserialize;

use super::{rubric, sheet};
use crate::course::Course;
use crate::course::layout::{SETTINGS_FILE, TOTAL};
use crate::course::overrides::Cells;
use crate::execute::Opened;

pub struct Desk {
    pub opened: Opened,
    pub grader: String,
    latest: RwLock<Arc<Grading>>,
    /// Held while grading or writing. For each decision made here, it has the rows that bring back what was before.
    undoing: Mutex<Vec<Vec<Undoing>>>,
}

/// A row that brings back what was decided before, but for what it must replace by then.
#[derive(Clone)]
struct Undoing {
    row: Cells,
    is_time: bool,
}

pub struct Grading {
    /// Grows with each grading.
    pub revision: u64,
    listing: Listing,
    pub course: Course,
    pub book: Gradebook,
}

/// One decision, on one or more students.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    targets: Vec<Target>,
    points: String,
    rubric: String,
    comment: String,
    file: String,
    submitted: String,
}

/// A mark or a total, as the grader saw it.
#[derive(Deserialize)]
struct Target {
    student: String,
    /// `None` for the total.
    part: Option<String>,
    version: String,
    seen: BTreeSet<String>,
}

#[derive(Deserialize)]
pub struct ItemRequest {
    part: String,
    /// `None` for a new item.
    id: Option<String>,
    points: String,
    text: String,
}

impl Grading {
    fn new(opened: &Opened, revision: u64, on_progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Self, InputError> {
        let (listing, course, book) = opened.grade(&clock::budget(), on_progress)?;
        Ok(Self { revision, listing, course, book })
    }

    pub fn position_of(&self, id: &str) -> Result<usize> {
        self.book
            .students
            .iter()
            .position(|student| student.id == id)
            .with_context(|| format!("There is no student {id}."))
    }

    /// `None` for the total.
    pub fn part_named(&self, name: Option<&str>) -> Result<Option<usize>> {
        let position = |name| {
            self.book
                .assignment
                .parts
                .iter()
                .position(|part| part.name == name)
                .with_context(|| format!("There is no part {name}."))
        };
        name.map(position).transpose()
    }

    /// The student's own rows on a part that no other replaces.
    pub fn rows_on<'g>(&'g self, student: &'g Student, part: Option<usize>) -> impl Iterator<Item = &'g Decision> {
        let (id, name) = (Id::new(&student.id), part.map(|at| &self.book.assignment.parts[at].name));
        student.standing(&self.course.decisions).filter(move |row| row.part.as_ref() == name && Id::new(&row.id) == id)
    }
}

impl Desk {
    pub fn open(
        opened: Opened,
        grader: String,
        on_progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Self, InputError> {
        let latest = RwLock::new(Arc::new(Grading::new(&opened, 1, on_progress)?));
        Ok(Self { opened, grader, latest, undoing: Mutex::default() })
    }

    /// It does not wait for a grading that is under way.
    pub fn latest(&self) -> Arc<Grading> {
        self.latest.read().clone()
    }

    /// Grades again if any file has changed.
    pub fn current(&self) -> Result<Arc<Grading>> {
        let _turn = self.undoing.lock();
        self.regraded()
    }

    fn regraded(&self) -> Result<Arc<Grading>> {
        let latest = self.latest();
        if latest.listing == self.opened.scan() {
            return Ok(latest);
        }
        let grading = Grading::new(&self.opened, latest.revision + 1, &|_, _| ()).map_err(|error| match error {
            InputError::Invalid { message, .. } => anyhow!(message),
            InputError::Unsettled(_) => {
                anyhow!("Some of the assignment's files are still being written. Try again in a moment.")
            }
        })?;
        *self.latest.write() = Arc::new(grading);
        Ok(self.latest())
    }

    /// Nothing is written unless all of it can be.
    pub fn decide(&self, request: &Request) -> Result<()> {
        let mut undoing = self.undoing.lock();
        let (grading, mut rows, mut before) = (self.regraded()?, Vec::new(), Vec::new());
        for target in &request.targets {
            let (row, earlier) = self.row_for(&grading, request, target)?.unzip();
            rows.extend(row);
            before.extend(earlier);
        }
        if !rows.is_empty() {
            sheet::append(&self.opened.folder(), &self.grader, &rows).context("The decision was not saved")?;
            undoing.push(before);
        }
        Ok(())
    }

    /// The row, and the one that would undo it. `None` if just that has been decided already, as by a double press.
    fn row_for(&self, grading: &Grading, request: &Request, target: &Target) -> Result<Option<(Cells, Undoing)>> {
        let student = &grading.book.students[grading.position_of(&target.student)?];
        let part = grading.part_named(target.part.as_deref())?;
        let (basis, is_time) = (student.basis(part), !request.submitted.trim().is_empty());
        ensure!(basis.version.0 == target.version, "The work of {} has changed. Look at it again.", student.id);
        let subject = Cells {
            id: student.id.clone(),
            problem: target.part.clone().unwrap_or_else(|| TOTAL.to_owned()),
            ..Cells::default()
        };
        let [points, rubric, comment, file, submitted] =
            [&request.points, &request.rubric, &request.comment, &request.file, &request.submitted]
                .map(|cell| cell.trim().to_owned());
        let (maximum, version) = (basis.maximum.to_string(), basis.version.0.clone());
        let mut row = Cells { points, rubric, comment, file, submitted, maximum, version, ..subject.clone() };

        let read = row.decisions(&self.grader, &grading.course.class);
        let read = read.map_err(|why| anyhow!("{}; {}.", why.message, why.hint.unwrap_or_default()))?;
        let [decision] = &read[..] else { bail!("Give either points or a time.") };
        match decision.ruling {
            Some(Ruling::Signed(_)) => bail!("Give the points themselves, with no sign."),
            Some(Ruling::Points(points)) if points > basis.maximum && !grading.book.assignment.scoring.bonus => {
                bail!("That is more than the maximum of {}.", basis.maximum)
            }
            None if decision.comment.is_empty() => bail!("Give points, or write a comment."),
            _ => {}
        }

        let standing: Vec<&Decision> = grading.rows_on(student, part).collect();
        let says_the_same = |other: &Decision| {
            (&other.ruling, &other.comment, &other.version, other.maximum)
                == (&decision.ruling, &decision.comment, &decision.version, decision.maximum)
        };
        let rivals: Vec<&Decision> =
            standing.iter().copied().filter(|row| row.gives_the_time() == is_time && !says_nothing(row)).collect();
        if !rivals.is_empty() && rivals.iter().all(|rival| says_the_same(rival)) {
            return Ok(None);
        }
        if let Some(unseen) = rivals.iter().find(|rival| !target.seen.contains(&rival.name())) {
            bail!("{} has decided on {} meanwhile. Look at that first.", unseen.author, student.id);
        }
        row.replaces = replacing(&standing, is_time);
        let before = if let [only] = rivals[..] { Cells { row: String::new(), ..Cells::of(only) } } else { subject };
        Ok(Some((row, Undoing { row: before, is_time })))
    }

    /// Takes back the last decision made here, by a further row. Returns its student and part.
    pub fn undo(&self) -> Result<(String, String)> {
        let mut undoing = self.undoing.lock();
        let (grading, mut rows) = (self.regraded()?, undoing.last().cloned().context("There is nothing to undo.")?);
        for Undoing { row, is_time } in &mut rows {
            let part = grading.part_named(Some(&*row.problem).filter(|&name| name != TOTAL))?;
            let standing: Vec<&Decision> =
                grading.rows_on(&grading.book.students[grading.position_of(&row.id)?], part).collect();
            row.replaces = replacing(&standing, *is_time);
            let is_anothers =
                |other: &&&Decision| !other.author.starts_with(&self.grader) && row.replaces.contains(&other.name());
            if let Some(other) = standing.iter().find(is_anothers) {
                undoing.pop();
                bail!("{} has decided on {} since, so that is not undone.", other.author, row.id);
            }
        }
        let rows: Vec<Cells> = rows.into_iter().map(|undoing| undoing.row).collect();
        sheet::append(&self.opened.folder(), &self.grader, &rows).context("It was not undone")?;
        undoing.pop();
        Ok(rows.first().map(|row| (row.id.clone(), row.problem.clone())).unwrap_or_default())
    }

    pub fn save_item(&self, request: &ItemRequest) -> Result<()> {
        let (_turn, text) = (self.undoing.lock(), request.text.trim().to_owned());
        let grading = self.regraded()?;
        let part = grading.book.assignment.parts.iter().find(|part| part.name == request.part && part.is_by_hand());
        let part = part.context("Only a part that is marked by hand has a rubric.")?;
        let points = request
            .points
            .trim()
            .replace(',', ".")
            .replace('−', "-")
            .parse()
            .ok()
            .context("Give the item's points, such as -2.")?;
        let item = RubricItem { id: request.id.clone().unwrap_or_else(|| rubric::id_for(&text, part)), points, text };
        item.fault().map_or(Ok(()), |fault| Err(anyhow!("The item {fault}.")))?;
        ensure!(
            points <= 0.0 || request.points.trim().starts_with('+'),
            "Write the points with their sign, such as -2 or +1."
        );
        rubric::save(&self.opened.folder().join(SETTINGS_FILE), &part.name, &item).context("The item was not saved")
    }
}

/// Such a row has undone another.
fn says_nothing(row: &Decision) -> bool {
    row.ruling.is_none() && row.comment.is_empty()
}

/// Rows that only undo are replaced too. Otherwise a decision made anew would have the name of the one that was undone.
fn replacing(standing: &[&Decision], is_time: bool) -> String {
    let replaced = standing.iter().filter(|row| row.gives_the_time() == is_time || says_nothing(row));
    Vec::from_iter(replaced.map(|row| row.name()).collect::<BTreeSet<_>>()).join(" ")
}
