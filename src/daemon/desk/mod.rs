//! Carrying tasks out: inbox → job → outbox.

mod assignment;
mod bundle;
mod file;
mod request;

use std::sync::Arc;

pub use assignment::inputs_hash;
pub use bundle::{Bundle, contents, partition};

use self::file::Filing;
use super::journal::Journal;
use super::task::{BRIEF, Partner, Report, Setback, Task, Work};
use crate::card::Results;
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::core::job;
use crate::inbox::Inbox;
use crate::outbox::Outbox;

/// What every worker shares.
pub struct Desk {
    pub inbox: Inbox,
    pub outbox: Outbox,
    pub settings: Settings,
    pub journal: Arc<Journal>,
    /// Whether the index should follow a daemon.
    pub is_live: bool,
}

impl Desk {
    /// `cancel` is the task's whole budget. Not even a panic gets past here.
    pub fn perform(&self, task: &Task, cancel: &Budget) -> Report {
        let budget = if task.is_long { cancel.clone() } else { cancel.attempt(BRIEF) };
        job::contained(|| self.attempt(task, &budget))
            .unwrap_or_else(|fault| Err(Setback::WriteFailed(format!("{}: {fault}", task.path))))
    }

    fn attempt(&self, task: &Task, budget: &Budget) -> Report {
        if budget.was_interrupted() {
            return Err(Setback::NeedsLonger(None));
        }
        if self.inbox.items(&task.suspects).iter().any(|item| item.has_writer() != Some(false) && item.is_unchanged()) {
            return Err(Setback::BeingWritten);
        }
        let bundle = Bundle { desk: self, budget, is_long: task.is_long };
        match &task.work {
            Work::File { node, how } => {
                let problem = if let Partner::Problem(card, node) = &how.partner {
                    Some((&**card, self.inbox.item(card.path.clone(), *node)))
                } else {
                    None
                };
                let filing = Filing {
                    item: &self.inbox.item(task.path.clone(), *node),
                    settings: &self.settings,
                    problem: (how.partner != Partner::NotSought)
                        .then_some(problem.as_ref().map(|(card, item)| (*card, item))),
                    is_early: how.is_early,
                    is_crowded: how.is_crowded,
                    is_given_as_problem: false,
                };
                Ok(Results { files: vec![self.file(&filing, budget)?], assignments: Vec::new() })
            }
            Work::Archive(node) => bundle.archive(self.inbox.item(task.path.clone(), *node)),
            Work::Assignment(listing) => {
                let is_unchanged = || self.inbox.scan(&task.path) == *listing;
                bundle.assignment(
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
