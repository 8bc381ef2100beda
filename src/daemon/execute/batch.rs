//! Many files as one task: a zip's entries, or an assignment's problems. They are all there at once,
//! so they need no planner to wait for arrivals.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::{Executor, FileJob, Pairing};
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::daemon::task::{FIRST_TRY, FIRST_TRY_BYTES, TaskError, TaskResult};
use crate::grading::is_assignment;
use crate::inbox::{Inbox, Item, ReadError, RelPath, archive_stem};
use crate::outbox::clashing_input;
use crate::results::{FileResult, Results, StaleAnswer, stale_answers};

pub struct Batch<'b> {
    pub executor: &'b Executor,
    pub budget: &'b Budget,
    pub is_long: bool,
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
    let roots: HashSet<&RelPath> =
        folders.iter().filter(|folder| is_assignment(|name, is_folder| holds(folder, name, is_folder))).collect();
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
pub fn contents(inbox: &Inbox, item: &Item, budget: &Budget) -> Result<Partition, ReadError> {
    // An assignment's own zips stay closed, for the grading to open.
    let (assignments, rest) =
        partition(item.is_archive().then(|| inbox.open_archive(item).ok()).flatten().unwrap_or_default());
    let mut loose = Vec::new();
    for item in if assignments.is_empty() { vec![item.clone()] } else { rest } {
        loose.extend(inbox.unfold(item, budget)?);
    }
    Ok((assignments, loose))
}

impl Batch<'_> {
    pub(super) fn archive(&self, zip: Item) -> TaskResult {
        let (assignments, loose) =
            contents(&self.executor.inbox, &zip, self.budget).map_err(|unread| TaskError::of(&unread, &zip.path))?;
        // A zip that could not be opened earlier got a record of its own, which must go once it opens.
        let is_opened = loose.first().is_none_or(|item| item.path != zip.path);
        for path in folders(&loose).into_iter().chain(is_opened.then(|| zip.path.clone())).filter(RelPath::is_archive) {
            self.executor.outbox.withdraw_input(&path)?;
        }
        let mut results = Results::default();
        for (folder, items) in &assignments {
            let name = String::from_utf8_lossy(folder.name());
            results.extend(&self.assignment(folder, archive_stem(&name), items, &|| zip.is_unchanged())?);
        }
        results.files.extend(self.files(loose, &self.executor.settings, &HashSet::new())?);
        Ok(results)
    }

    /// The paths in `given` are solved as problems, even if they look like answers.
    pub(super) fn files(
        &self,
        mut items: Vec<Item>,
        settings: &Settings,
        given: &HashSet<RelPath>,
    ) -> Result<Vec<Arc<FileResult>>, TaskError> {
        let clashing: HashSet<RelPath> = folders(&items).iter().filter_map(clashing_input).collect();
        items.retain(|item| !item.is_folder());
        items.sort_by(|a, b| a.path.cmp(&b.path));
        let file_job = |index: usize| {
            let item = &items[index];
            let (has_name_clash, is_given_as_problem) = (clashing.contains(&item.path), given.contains(&item.path));
            FileJob { item, settings, pairing: Pairing::NotYet, is_early: false, has_name_clash, is_given_as_problem }
        };
        let mut file_results = self.quick_ones_first((0..items.len()).map(file_job).collect())?;

        let stale = stale_answers(&file_results);
        let check = |&StaleAnswer { answer, problem }: &StaleAnswer| {
            let pairing = problem.map_or(Pairing::Alone, |at| Pairing::With(&file_results[at].summary, &items[at]));
            FileJob { pairing, ..file_job(answer) }
        };
        let checked = self.quick_ones_first(stale.iter().map(check).collect())?;
        for (StaleAnswer { answer: index, .. }, checked) in stale.into_iter().zip(checked) {
            file_results[index] = checked;
        }
        Ok(file_results)
    }

    /// Tries every entry briefly first, so that a slow one does not hold up the rest. The results keep the jobs' order.
    fn quick_ones_first(&self, file_jobs: Vec<FileJob>) -> Result<Vec<Arc<FileResult>>, TaskError> {
        let mut quick = Vec::new();
        for file_job in &file_jobs {
            self.budget.check().map_err(|_| TaskError::NeedsLonger(None))?;
            let is_small = file_job.item.size <= FIRST_TRY_BYTES || !file_job.item.is_within_limit();
            quick.push(match is_small.then(|| self.executor.file(file_job, &self.budget.attempt(FIRST_TRY))) {
                None | Some(Err(TaskError::NeedsLonger(_))) => None,
                Some(filed) => Some(filed?),
            });
        }
        let finish = |(quick, file_job): (Option<Arc<FileResult>>, &FileJob)| match quick {
            Some(result) => Ok(result),
            None if self.is_long => self.executor.file(file_job, self.budget).map_err(|error| {
                if let TaskError::NeedsLonger(_) = error { TaskError::NeedsLonger(None) } else { error }
            }),
            None => Err(TaskError::NeedsLonger(None)),
        };
        quick.into_iter().zip(&file_jobs).map(finish).collect()
    }
}
