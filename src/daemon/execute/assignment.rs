//! Grading an assignment, and publishing its marks and the solutions to its problems.

use std::collections::HashSet;

use super::Batch;
use crate::config::Settings;
use crate::daemon::task::{TaskError, TaskResult};
use crate::grading::{self, Assignment, Folder, GradingError, PROBLEMS, StudentStatus};
use crate::inbox::{Item, RelPath};
use crate::key::ResultKey;
use crate::outbox::mirror;
use crate::results::{AssignmentResult, Results};

impl Batch<'_> {
    /// `is_unchanged` tells whether `items` are still all that the folder holds.
    pub fn assignment(
        &self,
        path: &RelPath,
        name: &str,
        items: &[Item],
        is_unchanged: &dyn Fn() -> bool,
    ) -> TaskResult {
        let (executor, place) = (self.executor, mirror(path));
        let (folder, earlier) =
            (Folder { inbox: &executor.inbox, path, name, items }, executor.outbox.earlier_grading(&place));
        let (mut settings, mut given) = (Settings { kind: None, ..executor.settings.clone() }, HashSet::new());
        let graded = Assignment::read(&folder, &executor.settings, self.budget).and_then(|assignment| {
            settings = assignment.settings.clone();
            given.extend(assignment.tasks.iter().filter_map(|task| Some(task.set()?.path.clone())));
            grading::grade(&folder, assignment, &earlier, self.budget, &|students| {
                executor.logger.student_graded(students)
            })
        });
        if self.budget.was_interrupted() {
            return Err(TaskError::NeedsLonger(None));
        }
        if !is_unchanged() {
            return Err(TaskError::Changed(path.clone()));
        }
        executor.outbox.withdraw_loose_results(path, &place)?;
        let key = ResultKey::of_assignment(path, items, &executor.settings);
        let (is_news, summary, review) = match graded {
            Ok(book) => {
                let is_news = executor.outbox.publish_grades(&place, &book, &earlier, key)?;
                (is_news, book.summary(), Some(book.count(StudentStatus::Review)))
            }
            Err(GradingError::Stopped { summary, message }) => {
                (executor.outbox.publish_stop(&place, &message, &key)?, summary, None)
            }
            Err(GradingError::Unsettled(unread)) => return Err(TaskError::of(&unread, path)),
        };
        let result = AssignmentResult { path: path.clone(), place, summary, review };
        if is_news {
            executor.logger.result(result.label(), name, &result.summary, result.needs_a_person());
        }
        // The marks come first, since one of the problems may be slow to solve.
        let (problem_folder, mut problems) = (path.join(PROBLEMS), Vec::new());
        for item in items.iter().filter(|item| {
            item.path.strip(&problem_folder).is_some_and(|below| !below.is_root()) && item.refusal().is_none()
        }) {
            problems.extend(
                executor.inbox.unfold(item.clone(), self.budget).map_err(|unread| TaskError::of(&unread, path))?,
            );
        }
        Ok(Results { files: self.files(problems, &settings, &given)?, assignments: vec![result] })
    }
}
