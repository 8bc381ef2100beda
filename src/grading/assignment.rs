//! What was set: `assignment.toml` and the problems.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use toml::Spanned;

use super::id::Id;
use super::{Folder, GradingError, PROBLEMS, Points, matching};
use crate::config::{Glob, Settings};
use crate::core::budget::Budget;
use crate::core::job::pairing::{Problems, could_answer, natural_order, stem};
use crate::core::job::{JobOptions, OtherFile, ProblemFile};
use crate::core::puzzle::{Choice, Convention, MAX_PART_RESULTS, Role, Score};
use crate::core::puzzles::Kind;
use crate::core::text::{Finding, Span, Text, listed, to_string};
use crate::core::toml_file::{nearest, parse_toml_with_options};
use crate::inbox::{Item, RelPath};

pub const SETTINGS_FILE: &str = "assignment.toml";
/// A longer solution is left out of the feedback.
const MOST_EXPECTED_BYTES: usize = 100_000;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AssignmentToml {
    title: Option<String>,
    partial_credit: bool,
    conventions: Vec<Convention>,
    show_expected: bool,
    problems: BTreeMap<Spanned<String>, TaskToml>,
}

impl Default for AssignmentToml {
    fn default() -> Self {
        let conventions = Convention::credited();
        Self { title: None, partial_credit: true, conventions, show_expected: false, problems: BTreeMap::new() }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskToml {
    points: Option<Points>,
    file: Option<Glob>,
    kind: Option<Kind>,
    #[serde(default)]
    own: bool,
    size: Option<usize>,
    at_least: Option<usize>,
}

/// One problem of an assignment.
pub struct Task {
    pub name: String,
    pub kind: Kind,
    pub points: Points,
    pub(super) glob: Option<globset::GlobMatcher>,
    pub source: TaskSource,
}

pub enum TaskSource {
    Set(Box<SetProblem>),
    /// Students bring at least so many boards of that side, with different sets of labels.
    Own {
        side: usize,
        at_least: usize,
    },
}

pub struct SetProblem {
    pub problem_file: ProblemFile,
    pub path: RelPath,
    /// Recognises a student's copy of the problem, however it was saved.
    pub(super) content_hash: String,
    expected: OnceLock<Option<String>>,
}

impl Task {
    pub fn set(&self) -> Option<&SetProblem> {
        match &self.source {
            TaskSource::Set(set) => Some(set),
            TaskSource::Own { .. } => None,
        }
    }
}

impl SetProblem {
    /// Our own solution, unless it is too long or too hard to show.
    pub fn expected(&self, budget: &Budget) -> Option<&str> {
        let solve = || {
            let mut written = vec![0; MOST_EXPECTED_BYTES];
            let mut room = written.as_mut_slice();
            self.problem_file.problem.clone().solve(budget).ok()?.write_repeatable(&mut room).ok()?;
            let length = MOST_EXPECTED_BYTES - room.len();
            str::from_utf8(&written[..length]).ok().map(str::to_owned)
        };
        self.expected.get_or_init(solve).as_deref()
    }
}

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
}

pub struct Assignment {
    pub title: String,
    /// The column of the course site's sheet, if it is not named by the title.
    pub column: Option<String>,
    /// By finding code, the share of the points that a wrong answer keeps.
    pub credit: BTreeMap<String, Score>,
    /// Sorted by name.
    pub manual: Vec<ManualPart>,
    /// The files of the assignment's folder that students may have been given.
    pub handouts: Vec<Item>,
    pub partial_credit: bool,
    /// The conventions that earn credit.
    pub conventions: Vec<Convention>,
    pub show_expected: bool,
    /// The settings from config.toml, overridden by those in assignment.toml.
    pub settings: Settings,
    /// Sorted by name.
    pub tasks: Vec<Task>,
    pub(super) problems: Problems,
    pub(super) notes: Vec<String>,
    /// The part of `settings` that jobs take.
    pub(super) options: JobOptions,
}

impl Assignment {
    pub fn read(folder: &Folder, settings: &Settings, budget: &Budget) -> Result<Self, GradingError> {
        let (path, bytes) =
            folder.read(SETTINGS_FILE)?.unwrap_or_else(|| (folder.path.join(SETTINGS_FILE), Vec::new()));
        let text = Text::verbatim(&to_string(bytes));
        let mut settings = Settings { kind: None, ..settings.clone() };
        // Only the kinds that are marked part by part have options that change a mark.
        let kinds = Kind::all().filter(|kind| kind.about().parts.is_some());
        let written: AssignmentToml = parse_toml_with_options(&text, kinds, &mut settings.puzzles)
            .map_err(|why| GradingError::stopped(&path, &why, Some(&text)))?;

        let options = settings.job_options();
        let (mut tasks, notes) = set_tasks(folder, &options, budget)?;
        for (name, entry) in written.problems {
            let span = Span::new(name.span().start, name.span().end);
            apply(&mut tasks, name.into_inner(), entry)
                .map_err(|why| GradingError::stopped(&path, &why.at(span), Some(&text)))?;
        }
        if tasks.is_empty() {
            let why = Finding::new("no-data", "the assignment has no problems")
                .mend("put their files in problems/, or set `own = true` on one");
            return Err(GradingError::stopped(&folder.path.join(PROBLEMS), &why, None));
        }
        tasks.sort_by_key(|task| natural_order(&task.name));
        let mut problems = Problems::default();
        for task in &tasks {
            match task.set() {
                Some(set) => problems.push(&task.name, task.kind, Some(&set.problem_file.problem.shape())),
                None => problems.push_open(&task.name, task.kind),
            }
        }
        let AssignmentToml { title, partial_credit, conventions, show_expected, .. } = written;
        let title = title.unwrap_or_else(|| folder.name.to_owned());
        Ok(Self {
            title,
            column: None,
            credit: BTreeMap::new(),
            manual: Vec::new(),
            handouts: folder.handouts().cloned().collect(),
            partial_credit,
            conventions,
            show_expected,
            settings,
            tasks,
            problems,
            notes,
            options,
        })
    }

    /// How the options affect the marks, for each kind of puzzle in the assignment.
    pub fn marking_rules(&self) -> Vec<String> {
        let kinds = Kind::all().filter(|&kind| self.tasks.iter().any(|task| task.kind == kind));
        kinds.filter_map(|kind| self.options.puzzles.get(kind).marking_rules()).collect()
    }

    /// What is marked, in the order of a student's marks. The tasks come first, so a task's index is also its column's.
    pub fn columns(&self) -> Vec<Column<'_>> {
        let tasks =
            self.tasks.iter().map(|task| Column { name: &task.name, points: task.points, kind: Some(task.kind) });
        let manual = self.manual.iter().map(|part| Column { name: &part.name, points: part.points, kind: None });
        tasks.chain(manual).collect()
    }

    pub fn max(&self) -> Points {
        self.columns().iter().map(|column| column.points).sum()
    }
}

fn apply(tasks: &mut Vec<Task>, name: String, entry: TaskToml) -> Result<(), Finding> {
    let refuse = |why: &str, mend: &str| Err(Finding::new("bad-setting", format!("problem `{name}` {why}")).mend(mend));
    let known = tasks.iter().position(|task| Id::new(&task.name) == Id::new(&name));
    let index = match (entry.own, known) {
        (true, Some(_)) => {
            return refuse("has a file, so students cannot bring their own", "remove the file, or `own`");
        }
        (true, None) => {
            let can_be_own = |kind: &Kind| kind.about().parts.is_some();
            let Some(kind) = entry.kind.or_else(|| Kind::all().find(can_be_own)).filter(can_be_own) else {
                let kinds = listed(Kind::all().filter(can_be_own).map(|kind| format!("`{kind}`")));
                return refuse("cannot be the students' own", &format!("only {kinds} can"));
            };
            let sizes = kind.about().generator.size.as_ref().unwrap_or(&Choice { range: 1..=usize::MAX, default: 1 });
            let (side, at_least) = (entry.size.unwrap_or(sizes.default), entry.at_least.unwrap_or(1));
            if !sizes.range.contains(&side) || !(1..=MAX_PART_RESULTS).contains(&at_least) {
                let (least, most) = (sizes.range.start(), sizes.range.end());
                let limits = format!("`size` goes from {least} to {most}, and `at_least` from 1 to {MAX_PART_RESULTS}");
                return refuse("is past the limits", &limits);
            }
            let source = TaskSource::Own { side, at_least };
            tasks.push(Task { name: name.clone(), kind, points: Points::ONE, glob: None, source });
            tasks.len() - 1
        }
        (false, None) => {
            let near = nearest(&name, tasks.iter().map(|task| task.name.as_str()));
            return refuse(
                "has no file in problems/",
                &near.map_or("add it, or set `own = true`".to_owned(), |near| format!("did you mean `{near}`?")),
            );
        }
        (false, Some(_)) if entry.size.or(entry.at_least).is_some() => {
            return refuse("is not the students' own", "remove `size` and `at_least`");
        }
        (false, Some(index)) if entry.kind.is_some_and(|kind| kind != tasks[index].kind) => {
            return refuse(
                &format!("reads as {}", tasks[index].kind),
                "mend `kind`, or begin the file with a line `kind: NAME`",
            );
        }
        (false, Some(index)) => index,
    };
    tasks[index].points = entry.points.unwrap_or(Points::ONE);
    tasks[index].glob = entry.file.map(|glob| glob.0.compile_matcher());
    Ok(())
}

/// The problems in `problems/`, and a note for each file there that is none.
fn set_tasks(folder: &Folder, options: &JobOptions, budget: &Budget) -> Result<(Vec<Task>, Vec<String>), GradingError> {
    let (mut documents, mut notes) = (Vec::new(), Vec::new());
    let unfolded =
        folder.below(PROBLEMS).map(|item| folder.inbox.unfold(item.clone(), budget).map_err(GradingError::Unsettled));
    for item in unfolded.collect::<Result<Vec<Vec<Item>>, _>>()?.into_iter().flatten().filter(|item| !item.is_folder())
    {
        let input = item.path.to_string();
        match OtherFile::of(&input) {
            Some(OtherFile::Archive) => {
                return Err(GradingError::stopped(
                    &item.path,
                    &Finding::new("bad-archive", "only zips are opened").mend("unpack it"),
                    None,
                ));
            }
            Some(other_file) => notes.push(format!("{input} is no problem: it is {}.", other_file.noun())),
            None => documents.push((
                item.path.clone(),
                item.document(input, options, budget).map_err(|unread| GradingError::unread(&item.path, unread))?,
            )),
        }
    }
    // The problems come first, so that a model answer beside one is known for what it is.
    documents.sort_by_key(|(_, document)| document.role != Some(Role::Problem));
    let (mut tasks, mut names) = (Vec::<Task>::new(), Problems::default());
    for (path, document) in documents {
        let name = stem(&document.input).to_owned();
        let is_model_answer = document.role == Some(Role::Answer)
            && !names.named(&name, |_, kind| could_answer(document.kind, kind)).is_empty();
        let is_prose = !document.is_undecided && document.puzzle().err() == Some(None) && document.is_prose();
        if is_model_answer || is_prose {
            notes.push(format!(
                "{path} is no problem: it is {}.",
                if is_model_answer { "an answer to one" } else { "prose" }
            ));
            continue;
        }
        let problem_file =
            ProblemFile::read(&document, options, &budget.within(options.time_limit)).map_err(|outcome| {
                GradingError::Stopped {
                    summary: format!("{path}: {}", outcome.headline(&document)),
                    message: outcome.report(&document),
                }
            })?;
        if tasks.iter().any(|task| Id::new(&task.name) == Id::new(&name)) {
            return Err(GradingError::stopped(
                &path,
                &Finding::new("bad-setting", format!("two problems are named `{name}`")).mend("rename one"),
                None,
            ));
        }
        names.push(&name, problem_file.kind, None);
        let (kind, content_hash) = (problem_file.kind, document.text().map(matching::content_hash).unwrap_or_default());
        let set = SetProblem { problem_file, path, content_hash, expected: OnceLock::new() };
        tasks.push(Task { name, kind, points: Points::ONE, glob: None, source: TaskSource::Set(Box::new(set)) });
    }
    Ok((tasks, notes))
}
