//! Many files as one task: a zip's entries, or an assignment's problems. They are all there at once,
//! so they need no planner to wait for arrivals.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_files::platform::names;
use puzzledrop_files::{Folder, Item, ReadError, RelPath, archive_stem};

use super::error::{FIRST_TRY, FIRST_TRY_BYTES, TaskError, TaskResult};
use super::executor::Executor;
use super::file::{FileJob, Pairing};
use crate::config::Settings;
use crate::course::layout::{connected_folders, is_assignment};
use crate::outbox::clashing_input;
use crate::results::{FileResult, Results, StaleAnswer, stale_answers};

pub struct Batch<'b> {
    pub executor: &'b Executor,
    pub budget: &'b Budget,
    pub is_long: bool,
}

/// Lets the other entries go on after one has failed. The task then fails, and is tried again.
#[derive(Default)]
struct FirstFailure(Option<TaskError>);

impl FirstFailure {
    fn pass_over<T>(&mut self, result: Result<T, TaskError>) -> Result<Option<T>, TaskError> {
        match result {
            Err(failed @ TaskError::Failed(_)) => {
                self.0.get_or_insert(failed);
                Ok(None)
            }
            // Which problem an entry is means nothing to the planner, which knows only the whole.
            Err(TaskError::NeedsLonger(_)) => Err(TaskError::NeedsLonger(None)),
            other => other.map(Some),
        }
    }

    fn or<T>(self, value: T) -> Result<T, TaskError> {
        self.0.map_or(Ok(value), Err)
    }
}

fn folders(items: &[Item]) -> BTreeSet<RelPath> {
    items.iter().flat_map(|item| item.path.folders().chain(item.is_folder().then(|| item.path.clone()))).collect()
}

/// Assignments, each with its items; and the items that are in none.
type Partition = (BTreeMap<RelPath, Vec<Item>>, Vec<Item>);

pub fn partition(items: Vec<Item>) -> Partition {
    let (folders, files) = (
        folders(&items),
        items.iter().filter(|item| !item.is_folder()).map(|item| item.path.clone()).collect::<BTreeSet<_>>(),
    );
    let holds = |folder: &RelPath, name: &str, is_folder| {
        if is_folder { &folders } else { &files }.contains(&folder.join(name))
    };
    let connected: HashSet<RelPath> = connected_folders(&items).collect();
    let roots: HashSet<&RelPath> = folders
        .iter()
        .filter(|folder| connected.contains(*folder) || is_assignment(|name, is_folder| holds(folder, name, is_folder)))
        .collect();
    let (mut assignments, mut loose) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for item in items {
        let root = item.path.folders().find(|folder| roots.contains(folder));
        match root {
            Some(root) => assignments.entry(root).or_default().push(item),
            None if item.is_folder() => {}
            None => loose.push(item),
        }
    }
    (assignments, loose)
}

/// Lists a zip's entries. Any other file is listed as itself.
pub fn contents(item: &Item, budget: &Budget) -> Result<Partition, ReadError> {
    // An assignment's own zips stay closed, for the grading to open.
    let (assignments, rest) =
        partition(item.is_archive().then(|| item.open_archive().ok()).flatten().unwrap_or_default());
    let mut loose = Vec::new();
    for item in if assignments.is_empty() { vec![item.clone()] } else { rest } {
        loose.extend(item.unfold(budget)?);
    }
    Ok((assignments, loose))
}

impl Batch<'_> {
    pub fn archive(&self, zip: Item) -> TaskResult {
        let (assignments, loose) = contents(&zip, self.budget).map_err(|unread| TaskError::of(&unread, &zip.path))?;
        // A zip that could not be opened earlier got a record of its own, which must go once it opens.
        let is_opened = loose.first().is_none_or(|item| item.path != zip.path);
        for path in folders(&loose).into_iter().chain(is_opened.then(|| zip.path.clone())).filter(RelPath::is_archive) {
            self.executor.outbox.withdraw_input(&path)?;
        }
        let (mut results, mut failure) = (Results::default(), FirstFailure::default());
        for (folder, items) in &assignments {
            let name = String::from_utf8_lossy(folder.name());
            let graded =
                self.assignment(&Folder { path: folder, name: archive_stem(&name), items }, &|| zip.is_unchanged());
            results.extend(&failure.pass_over(graded)?.unwrap_or_default());
        }
        let settings = &self.executor.settings;
        results.files.extend(self.files(loose, settings, None, settings.time_limit())?);
        failure.or(results)
    }

    /// An assignment's files come with `given`, the paths that are solved as problems, even if they look like answers.
    ///
    /// The problems may take `time_limit` together, and so may the answers.
    pub(super) fn files(
        &self,
        mut items: Vec<Item>,
        settings: &Settings,
        given: Option<&HashSet<RelPath>>,
        time_limit: Duration,
    ) -> Result<Vec<Arc<FileResult>>, TaskError> {
        let key = |path: &RelPath| names::key(path.as_bytes());
        let clashing: HashSet<_> = folders(&items).iter().filter_map(clashing_input).map(|input| key(&input)).collect();
        items.retain(|item| !item.is_folder());
        items.sort_by(|a, b| a.path.cmp(&b.path));
        let file_job = |index: usize| {
            let item = &items[index];
            let (has_name_clash, is_given_as_problem) =
                (clashing.contains(&key(&item.path)), given.is_some_and(|given| given.contains(&item.path)));
            FileJob {
                item,
                settings,
                pairing: Pairing::NotYet,
                is_early: false,
                has_name_clash,
                is_given_as_problem,
                is_private: given.is_some(),
            }
        };
        let mut failure = FirstFailure::default();
        let first = self.quick_ones_first((0..items.len()).map(file_job).collect(), time_limit, &mut failure)?;
        let (positions, mut file_results): (Vec<usize>, Vec<_>) =
            first.into_iter().enumerate().filter_map(|(position, result)| Some((position, result?))).unzip();

        let stale = stale_answers(&file_results);
        let check = |&StaleAnswer { answer, problem }: &StaleAnswer| {
            let pairing = problem.map_or(Pairing::Alone, |at| Pairing::With(&file_results[at], &items[positions[at]]));
            FileJob { pairing, ..file_job(positions[answer]) }
        };
        let checked = self.quick_ones_first(stale.iter().map(check).collect(), time_limit, &mut failure)?;
        for (StaleAnswer { answer: index, .. }, checked) in stale.into_iter().zip(checked) {
            if let Some(checked) = checked {
                file_results[index] = checked;
            }
        }
        failure.or(file_results)
    }

    /// Tries every entry briefly first, so that a slow one does not hold up the rest.
    ///
    /// The results keep the jobs' order, with `None` for an entry that failed.
    fn quick_ones_first(
        &self,
        file_jobs: Vec<FileJob>,
        time_limit: Duration,
        failure: &mut FirstFailure,
    ) -> Result<Vec<Option<Arc<FileResult>>>, TaskError> {
        let (budget, mut results, mut slow) = (self.budget.within(time_limit), vec![None; file_jobs.len()], Vec::new());
        for (position, file_job) in file_jobs.iter().enumerate() {
            self.budget.check().map_err(|_| TaskError::NeedsLonger(None))?;
            let is_small = file_job.item.size <= FIRST_TRY_BYTES || !file_job.item.is_within_limit();
            match is_small.then(|| self.executor.file(file_job, &budget.attempt(FIRST_TRY))) {
                None | Some(Err(TaskError::NeedsLonger(_))) => slow.push(position),
                Some(filed) => results[position] = failure.pass_over(filed)?,
            }
        }
        if !slow.is_empty() && !self.is_long {
            return Err(TaskError::NeedsLonger(None));
        }
        for position in slow {
            results[position] = failure.pass_over(self.executor.file(&file_jobs[position], &budget))?;
        }
        Ok(results)
    }
}
