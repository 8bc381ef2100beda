//! What was set: `assignment.toml` and the problems.

mod programs;
mod schedule;
mod settings_file;
mod tasks;

use std::collections::BTreeMap;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::JobOptions;
use puzzledrop_core::job::pairing::{Problems, natural_order};
use puzzledrop_core::puzzle::{Convention, Score, Stop};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Text, to_string};
use puzzledrop_core::toml_file::parse_toml_with_options;
use puzzledrop_files::{Item, ReadError};

pub use self::programs::ProgramTask;
pub use self::schedule::Schedule;
use self::settings_file::AssignmentToml;
pub use self::tasks::{Task, TaskSource};
use super::{Folder, InputError, PROBLEMS, Points, unused};
use crate::config::Settings;

pub const SETTINGS_FILE: &str = "assignment.toml";
/// Stands for a student's total wherever a column's name may stand.
pub const TOTAL: &str = "*";

/// A part of the assignment that a person marks.
pub struct ManualPart {
    pub name: String,
    pub points: Points,
}

/// Something for which every student gets a mark.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    pub name: &'a str,
    pub points: Points,
    /// `None` for a part that is marked by hand.
    pub kind: Option<Kind>,
    pub(super) source: MarkSource,
}

impl Column<'_> {
    /// The index of its task, if a file answers it.
    pub fn task(&self) -> Option<usize> {
        match self.source {
            MarkSource::Answer(task) => Some(task),
            MarkSource::Program(_) | MarkSource::Grader => None,
        }
    }
}

/// Where a column's marks come from.
#[derive(Debug, Clone, Copy)]
pub(super) enum MarkSource {
    /// The student's answer to the task with this index.
    Answer(usize),
    /// The student's code for the program with this index.
    Program(usize),
    Grader,
}

pub struct Assignment {
    pub title: String,
    /// The column of the course site's sheet, if it is not named by the title.
    pub column: Option<String>,
    pub partial_credit: bool,
    /// The conventions that earn credit.
    pub conventions: Vec<Convention>,
    /// By finding code, the share of the points that a wrong answer keeps.
    pub credit: BTreeMap<String, Score>,
    pub show_expected: bool,
    pub schedule: Schedule,
    /// The settings from config.toml, overridden by those in assignment.toml.
    pub settings: Settings,
    /// Sorted by name.
    pub tasks: Vec<Task>,
    /// Sorted by name.
    pub programs: Vec<ProgramTask>,
    /// Sorted by name.
    pub manual: Vec<ManualPart>,
    /// The files of the assignment's folder that students may have been given.
    pub handouts: Vec<Item>,
    pub(super) problems: Problems,
    pub(super) notes: Vec<String>,
    /// The part of `settings` that jobs take.
    pub(super) options: JobOptions,
}

impl Assignment {
    pub fn read(folder: &Folder, settings: &Settings, budget: &Budget) -> Result<Self, InputError> {
        let item = folder.file(SETTINGS_FILE);
        let path = item.map_or_else(|| folder.path.join(SETTINGS_FILE), |item| item.path.clone());
        let bytes =
            item.map(Item::read).transpose().map_err(|unread| InputError::unread(&path, unread))?.unwrap_or_default();
        let text = Text::verbatim(&to_string(bytes));
        let stop = |why: Finding| InputError::invalid(&path, &why, Some(&text));
        let mut settings = Settings { kind: None, ..settings.clone() };
        // Only the kinds that are marked part by part have options that change a mark.
        let kinds = Kind::all().filter(|kind| kind.about().parts.is_some());
        let mut written: AssignmentToml = parse_toml_with_options(&text, kinds, &mut settings.puzzles).map_err(stop)?;
        let schedule = Schedule::new(written.due.as_ref(), written.closes.as_ref(), written.late_per_day.as_ref())
            .map_err(stop)?;

        let options = settings.job_options();
        let (mut tasks, mut notes) = tasks::read_tasks(folder, &options, budget)?;
        let mut manual = written.apply_problem_tables(&mut tasks).map_err(stop)?;
        let taken = tasks.iter().map(|task| &task.name).chain(manual.iter().map(|part| &part.name));
        let programs = Stop::split(written.take_programs(taken, budget)).map_err(ReadError::from)?;
        let mut programs = programs.map_err(stop)?;
        notes.extend(programs::add_teachers_cases(&mut programs, folder, &options, budget)?);
        if tasks.is_empty() && programs.is_empty() {
            let why = Finding::new("no-data", "the assignment has no problems")
                .hint("put their files in problems/, set `own = true` on one, or add a table [programs.NAME]");
            return Err(InputError::invalid(&folder.path.join(PROBLEMS), &why, None));
        }
        tasks.sort_by_key(|task| natural_order(&task.name));
        programs.sort_by_key(|program| natural_order(&program.name));
        manual.sort_by_key(|part| natural_order(&part.name));
        Ok(Self {
            credit: written.credit_for(&tasks).map_err(stop)?,
            title: written.title.unwrap_or_else(|| folder.name.to_owned()),
            column: written.column,
            partial_credit: written.partial_credit,
            conventions: written.conventions,
            show_expected: written.show_expected,
            schedule,
            settings,
            problems: problems_of(&tasks),
            tasks,
            programs,
            manual,
            handouts: unused::handouts(folder),
            notes,
            options,
        })
    }

    /// How the options affect the marks, for each kind of puzzle in the assignment.
    pub fn marking_rules(&self) -> Vec<String> {
        let columns = self.columns();
        let kinds = Kind::all().filter(|&kind| columns.iter().any(|column| column.kind == Some(kind)));
        kinds.filter_map(|kind| self.options.puzzles.get(kind).marking_rules()).collect()
    }

    /// What is marked, in the order of a student's marks. The tasks come first, so a task's index is also its column's.
    pub fn columns(&self) -> Vec<Column<'_>> {
        let tasks = self.tasks.iter().enumerate().map(|(index, task)| Column {
            name: &task.name,
            points: task.points,
            kind: Some(task.kind),
            source: MarkSource::Answer(index),
        });
        let programs = self.programs.iter().enumerate().map(|(index, program)| Column {
            name: &program.name,
            points: program.points,
            kind: Some(program.kind),
            source: MarkSource::Program(index),
        });
        let manual = self.manual.iter().map(|part| Column {
            name: &part.name,
            points: part.points,
            kind: None,
            source: MarkSource::Grader,
        });
        tasks.chain(programs).chain(manual).collect()
    }

    pub fn max(&self) -> Points {
        self.columns().iter().map(|column| column.points).sum()
    }
}

fn problems_of(tasks: &[Task]) -> Problems {
    let mut problems = Problems::default();
    for task in tasks {
        match task.set() {
            Some(set) => problems.push(&task.name, task.kind, Some(&set.problem_file.problem.shape())),
            None => problems.push_open(&task.name, task.kind),
        }
    }
    problems
}
