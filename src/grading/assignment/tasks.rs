//! The problems that students answer with files.

use std::sync::OnceLock;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::pairing::{Problems, could_answer, stem};
use puzzledrop_core::job::{JobOptions, OtherFile, ProblemFile};
use puzzledrop_core::puzzle::Role;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{Item, RelPath};

use crate::grading::id::Id;
use crate::grading::{Folder, InputError, PROBLEMS, Points, matching};

/// A longer solution is left out of the feedback.
const MOST_EXPECTED_BYTES: usize = 100_000;

/// One problem of an assignment.
pub struct Task {
    pub name: String,
    pub kind: Kind,
    pub points: Points,
    pub(in crate::grading) glob: Option<globset::GlobMatcher>,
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
    pub(in crate::grading) content_hash: String,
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

/// The problems in `problems/`, and a note for each file there that is none.
pub fn read_tasks(
    folder: &Folder,
    options: &JobOptions,
    budget: &Budget,
) -> Result<(Vec<Task>, Vec<String>), InputError> {
    let (mut documents, mut notes) = (Vec::new(), Vec::new());
    let unfolded = folder.below(PROBLEMS).map(|item| item.unfold(budget).map_err(InputError::Unsettled));
    for item in unfolded.collect::<Result<Vec<Vec<Item>>, _>>()?.into_iter().flatten().filter(|item| !item.is_folder())
    {
        let input = item.path.to_string();
        match OtherFile::never_a_puzzle(&input) {
            Some(OtherFile::Archive) => {
                return Err(InputError::invalid(
                    &item.path,
                    &Finding::new("bad-archive", "this kind of archive cannot be opened").hint("unpack it"),
                    None,
                ));
            }
            Some(other_file) => notes.push(format!("{input} is no problem: it is {}.", other_file.noun())),
            None => documents.push((
                item.path.clone(),
                item.document(input, options, budget).map_err(|unread| InputError::unread(&item.path, unread))?,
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
        let problem_file = ProblemFile::read(&document, options, &budget.within(options.time_limit))
            .map_err(|outcome| crate::grading::not_a_problem(&path, &outcome, &document))?;
        names.push(&name, problem_file.kind, None);
        let (kind, content_hash) = (problem_file.kind, document.text().map(matching::content_hash).unwrap_or_default());
        let set = SetProblem { problem_file, path, content_hash, expected: OnceLock::new() };
        refuse_repeat(&tasks, &name, &set)?;
        tasks.push(Task { name, kind, points: Points::ONE, glob: None, source: TaskSource::Set(Box::new(set)) });
    }
    Ok((tasks, notes))
}

/// A sync tool's copy of a problem would raise the maximum, and no answer could say which of the two it is for.
fn refuse_repeat(tasks: &[Task], name: &str, new: &SetProblem) -> Result<(), InputError> {
    let is_same =
        |set: &&SetProblem| set.problem_file.kind == new.problem_file.kind && set.content_hash == new.content_hash;
    let why = if let Some(first) = tasks.iter().filter_map(Task::set).find(is_same) {
        Finding::new("bad-setting", format!("this is the same problem as {}", first.path)).hint("remove one of the two")
    } else if tasks.iter().any(|task| Id::new(&task.name) == Id::new(name)) {
        Finding::new("bad-setting", format!("two problems are named `{name}`")).hint("rename one")
    } else {
        return Ok(());
    };
    Err(InputError::invalid(&new.path, &why, None))
}
