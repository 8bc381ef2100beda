//! Carrying tasks out: inbox → job → outbox.

mod assignment;
mod batch;
mod file;
mod request;

use std::sync::Arc;

pub use batch::{Batch, contents, partition};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job;
use puzzledrop_files::{Inbox, Item};

use self::file::{FileJob, Pairing};
use super::logger::Logger;
use super::task::{FIRST_TRY, Partner, Task, TaskError, TaskResult, Work};
use crate::config::Settings;
use crate::outbox::Outbox;
use crate::results::Results;

/// What every worker shares.
pub struct Executor {
    pub inbox: Inbox,
    pub outbox: Outbox,
    pub settings: Settings,
    pub logger: Arc<Logger>,
    /// Whether a daemon is watching, so that the index should reload itself.
    pub is_live: bool,
}

impl Executor {
    /// `cancel` is the task's whole budget. A panic is caught and reported as an error.
    pub fn perform(&self, task: &Task, cancel: &Budget) -> TaskResult {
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
                };
                Ok(Results::of_file(self.file(&file_job, budget)?))
            }
            Work::Archive(node) => batch.archive(self.inbox.item(task.path.clone(), *node)),
            Work::Assignment(listing) => {
                let is_unchanged = || self.inbox.scan(&task.path) == *listing;
                batch.assignment(
                    &task.path,
                    &String::from_utf8_lossy(task.path.name()),
                    &self.inbox.items(listing),
                    &is_unchanged,
                )
            }
            Work::Overview { results, with_crosschecks } => {
                self.outbox.publish_overview(results, *with_crosschecks, self.is_live)?;
                Ok(Results::default())
            }
        }
    }
}
