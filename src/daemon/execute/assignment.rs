//! Grading an assignment, and publishing its marks and the solutions to its problems.

use std::collections::HashSet;
use std::time::Duration;

use puzzledrop_files::{Item, RelPath};

use super::Batch;
use crate::config::Settings;
use crate::daemon::task::{TaskError, TaskResult};
use crate::grading::{self, Assignment, Folder, Gradebook, InputError, PROBLEMS, PreviousGrades, Warning};
use crate::outbox::{GradingStore, Publication, mirror};
use crate::results::{AssignmentResult, Results};

/// The marks or why there are none, and how the assignment's problems are to be solved.
struct Graded {
    book: Result<Gradebook, InputError>,
    settings: Settings,
    /// The files that the assignment sets as problems.
    problems: HashSet<RelPath>,
}

impl Batch<'_> {
    /// `is_unchanged` tells whether `items` are still all that the folder holds.
    pub fn assignment(
        &self,
        path: &RelPath,
        name: &str,
        items: &[Item],
        is_unchanged: &dyn Fn() -> bool,
    ) -> TaskResult {
        let (outbox, place) = (&self.executor.outbox, mirror(path));
        let folder = Folder { path, name, items };
        let source = outbox.source_id(&path.on_disk(self.executor.inbox.root()));

        let mut earlier = outbox.earlier_grading(&place);
        let mut store = outbox.grading_store(&place, true);
        let mut graded = self.grade(&folder, &earlier, &store);
        let is_another_class = graded.book.as_ref().is_ok_and(|book| outbox.holds_another_class(&place, book, &source));
        if is_another_class {
            // What is remembered of the other class must have no part in these marks.
            (earlier, store) = (PreviousGrades::default(), outbox.grading_store(&place, false));
            graded = self.grade(&folder, &earlier, &store);
        }
        if self.budget.was_interrupted() {
            return Err(TaskError::NeedsLonger(None));
        }
        if !is_unchanged() {
            return Err(TaskError::Changed(path.clone()));
        }

        outbox.withdraw_loose_results(path, &place)?;
        let key = crate::key::of_assignment(path, items, &self.executor.settings);
        let (published, summary, review, open_files) = match graded.book {
            Ok(mut book) => {
                if is_another_class {
                    book.warnings.push(moved_aside(&outbox.set_grades_aside(&place)?));
                }
                let (earlier, store) = (&earlier, &store);
                let published =
                    outbox.publish_grades(&Publication { place: &place, book: &book, earlier, store, key, source })?;
                // Somebody who runs a command hears the warnings each time, but the daemon does not repeat itself.
                if published.is_news || !self.executor.is_live {
                    book.warnings.iter().for_each(|warning| self.tell(name, warning));
                }
                (published, book.summary(), Some(book.needing_a_person()), book.open_files())
            }
            Err(InputError::Invalid { summary, message }) => {
                (outbox.publish_stop(&place, &message, &key)?, summary, None, Vec::new())
            }
            Err(InputError::Unsettled(unread)) => return Err(TaskError::of(&unread, path)),
        };
        let result = AssignmentResult {
            path: path.clone(),
            place,
            summary,
            review,
            outputs: published.files.into(),
            open_files,
        };
        if published.is_news {
            self.executor.logger.result(result.label(), name, &result.summary, result.needs_a_person());
        }
        // The marks come first, since one of the problems may be slow to solve.
        let files = self.files(self.problem_files(&folder)?, &graded.settings, &graded.problems, Duration::MAX)?;
        Ok(Results { files, assignments: vec![result], ..Results::default() })
    }

    fn grade(&self, folder: &Folder, earlier: &PreviousGrades, store: &GradingStore) -> Graded {
        let executor = self.executor;
        match Assignment::read(folder, &executor.settings, self.budget) {
            Ok(assignment) => {
                let settings = assignment.settings.clone();
                let problems = assignment.tasks.iter().filter_map(|task| Some(task.set()?.path.clone())).collect();
                let progress = |students, done| executor.logger.students_graded(students, done);
                let book = grading::grade(folder, assignment, earlier, Some(store), self.budget, &progress);
                Graded { book, settings, problems }
            }
            Err(error) => {
                let settings = Settings { kind: None, ..executor.settings.clone() };
                Graded { book: Err(error), settings, problems: HashSet::new() }
            }
        }
    }

    /// All that is in `problems/`, with its archives opened.
    fn problem_files(&self, folder: &Folder) -> Result<Vec<Item>, TaskError> {
        let problems = folder.path.join(PROBLEMS);
        let is_inside = |item: &Item| item.path.strip(&problems).is_some_and(|below| !below.is_root());
        let mut files = Vec::new();
        for item in folder.items.iter().filter(|item| is_inside(item) && item.refusal().is_none()) {
            let unfolded = item.unfold(self.budget);
            files.extend(unfolded.map_err(|unread| TaskError::of(&unread, folder.path))?);
        }
        Ok(files)
    }

    fn tell(&self, assignment: &str, warning: &Warning) {
        let line = format!("{assignment}: {}", warning.message);
        if warning.needs_a_person {
            self.executor.logger.warn(&line);
        } else {
            self.executor.logger.caution(&line);
        }
    }
}

fn moved_aside(folder: &str) -> Warning {
    let message = format!(
        "The marks of another class were in this place, and have been moved to {folder}/. \
         To keep two classes apart, give their folders different names, or use `grade -o`."
    );
    Warning { message, needs_a_person: false }
}
