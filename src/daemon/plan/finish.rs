//! Taking in what a worker reports, and deciding when a task that gave no result is tried again.

use std::time::Duration;

use puzzledrop_files::RelPath;

use super::snapshot::UnitKind;
use super::{Action, Now, OVERVIEW_PAUSE, Planner, Rules, SHORTEST_RETRY, State};
use crate::daemon::task::{Partner, TaskError, TaskResult};

impl Planner {
    pub(super) fn finish(&mut self, path: &RelPath, report: TaskResult, now: Now) {
        let Some(started) = self.started.remove(path) else { return };
        if path.is_root() {
            // A large index is rewritten less often, so that it never takes much of the time.
            self.overview_at =
                now.running + OVERVIEW_PAUSE.max(10 * (now.running - started.at)).min(30 * OVERVIEW_PAUSE);
            if let Err(TaskError::Failed(why)) = report {
                self.actions.push(Action::Warn(why));
                self.overview_at = self.overview_at.max(now.running + self.rules.rescan);
                (self.is_index_stale, self.are_crosschecks_stale) = (true, true);
            }
            return;
        }
        self.pairs.end_examining(path);
        // A unit that changed meanwhile is due again, and the report is about what it was before.
        let Some(unit) = self.units.get_mut(path).filter(|unit| unit.state == State::Running) else { return };
        match report {
            Ok(results) => {
                (unit.state, unit.retries) = (State::Done, 0);
                if unit.info.kind == UnitKind::File {
                    unit.identity = results.files.first().cloned();
                }
                // An answer that was only identified has no outputs to show yet.
                if results.files.iter().all(|result| result.place.is_some()) && results != unit.results {
                    let old = std::mem::replace(&mut unit.results, results.clone());
                    self.note_change(&old);
                    self.note_change(&results);
                }
                self.is_index_stale |= self.held_up.remove(path).is_some();
                self.learn(path);
            }
            Err(error) => self.retry(path, error, now),
        }
    }

    fn retry(&mut self, path: &RelPath, error: TaskError, now: Now) {
        let Rules { settle, rescan, persists } = self.rules;
        let quiet_at = self.quiet_at(path);
        let Some(unit) = self.units.get_mut(path) else { return };
        let backoff =
            |first: Duration, most: Duration| now.running + (first * (1 << unit.retries.min(16))).min(most.max(first));
        let at = match &error {
            TaskError::NeedsLonger(result) => {
                unit.is_long = true;
                if result.is_some() {
                    unit.identity.clone_from(result);
                    self.learn(path);
                }
                return self.schedule(path, now.running);
            }
            TaskError::TooEarly => return self.schedule(path, quiet_at),
            TaskError::BeingWritten(_) => Some(backoff(SHORTEST_RETRY, settle.max(OVERVIEW_PAUSE)))
                .filter(|_| persists)
                .or((now.running < settle).then_some(settle)),
            TaskError::Changed(changed) => {
                self.actions.extend(persists.then(|| Action::Scan(changed.clone())));
                persists.then(|| backoff(SHORTEST_RETRY, rescan))
            }
            TaskError::Failed(_) => persists.then(|| backoff(OVERVIEW_PAUSE, rescan)),
        };
        // Its problem may be what changed, so an answer is paired afresh.
        (unit.partner, unit.retries) = (Partner::NotPairedYet, unit.retries + 1);
        let (why, is_failure) = match &error {
            TaskError::Failed(why) => (why.clone(), true),
            TaskError::BeingWritten(file) if file != path => (format!("{file} is still being written"), false),
            _ => ("it is still being written".to_owned(), false),
        };
        let waiting_since = unit.waiting_since;
        match at {
            Some(at) => self.schedule(path, at),
            None => unit.state = State::GivenUp(error),
        }
        if is_failure || at.is_none() || self.is_overdue(waiting_since, now) {
            self.hold_up(path, why);
        }
    }
}
