//! Carrying out what the planner asks of a worker.

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job;
use puzzledrop_files::{Folder, Item};

use super::task::{Partner, Task, Work};
use crate::execute::{Batch, Executor, FIRST_TRY, FileJob, Pairing, TaskError, TaskResult};
use crate::results::Results;

impl Executor {
    /// `cancel` is the task's whole budget. A panic is caught and reported as an error.
    pub(super) fn perform(&self, task: &Task, cancel: &Budget) -> TaskResult {
        let budget = if task.is_long { cancel.clone() } else { cancel.attempt(FIRST_TRY) };
        job::contained(|| self.attempt(task, &budget))
            .unwrap_or_else(|fault| Err(TaskError::Failed(format!("{}: {fault}", task.path))))
    }

    fn attempt(&self, task: &Task, budget: &Budget) -> TaskResult {
        if budget.was_interrupted() {
            return Err(TaskError::NeedsLonger(None));
        }
        if !self.outbox.is_in_place() {
            return Err(TaskError::Changed(task.path.clone()));
        }
        let is_open = |item: &Item| item.has_writer() != Some(false) && item.is_unchanged();
        if let Some(open) = self.inbox.items(&task.left_open).into_iter().find(is_open) {
            return Err(TaskError::BeingWritten(open.path));
        }
        let batch = Batch { executor: self, budget, is_long: task.is_long };
        match &task.work {
            Work::File { node, mode } => {
                let problem_item;
                let pairing = match &mode.partner {
                    Partner::NotPairedYet => Pairing::NotYet,
                    Partner::None => Pairing::Alone,
                    Partner::Problem(problem, node) => {
                        problem_item = self.inbox.item(problem.path.clone(), *node);
                        Pairing::With(problem, &problem_item)
                    }
                };
                let file_job = FileJob {
                    item: &self.inbox.item(task.path.clone(), *node),
                    settings: &self.settings,
                    pairing,
                    is_early: mode.is_early,
                    has_name_clash: mode.has_name_clash,
                    is_given_as_problem: false,
                    is_private: false,
                };
                Ok(Results::of_file(self.file(&file_job, budget)?))
            }
            Work::Archive(node) => batch.archive(self.inbox.item(task.path.clone(), *node)),
            Work::Assignment(listing) => {
                let is_unchanged = || self.inbox.scan(&task.path) == *listing;
                let (name, items) = (String::from_utf8_lossy(task.path.name()), self.inbox.items(listing));
                batch.assignment(&Folder { path: &task.path, name: &name, items: &items }, &is_unchanged)
            }
            Work::Overview { results, with_crosschecks } => {
                self.outbox.publish_overview(results, *with_crosschecks, self.is_live)?;
                Ok(Results::default())
            }
        }
    }
}
