//! Grading an assignment, and publishing its marks and the solutions to its problems.

use std::collections::HashSet;
use std::time::Duration;

use puzzledrop_connect::{Connection, Link};
use puzzledrop_files::{Folder, InputError, Item};
use puzzledrop_grading::{Cache, Gradebook, Warning};

use super::batch::Batch;
use super::error::{TaskError, TaskResult};
use super::executor::Executor;
use super::opened::course_and_history;
use crate::config::Settings;
use crate::course::layout::PROBLEMS;
use crate::course::{Course, Setup};
use crate::key;
use crate::outbox::{Publication, Published, mirror};
use crate::results::{AssignmentResult, Results};

struct Graded {
    course: Course,
    book: Gradebook,
    upload: Option<Vec<u8>>,
    /// Whether the results that are there belong to other people.
    is_another_class: bool,
}

impl Batch<'_> {
    /// `is_unchanged` tells whether the folder still holds just what was scanned.
    pub fn assignment(&self, folder: &Folder, is_unchanged: &dyn Fn() -> bool) -> TaskResult {
        let Executor { inbox, outbox, settings, logger, is_live, polls } = self.executor;
        let (path, place) = (folder.path, mirror(folder.path));
        let key = key::of_assignment(path, folder.items, settings);
        if let Some(results) =
            polls.unchanged(path, &key, self.budget).filter(|results| outbox.census().has_all_of(results))
        {
            return Ok(results);
        }
        let (source, cache) = (outbox.source_id(&path.on_disk(inbox.root())), outbox.grading_cache(&place));
        outbox.make_private(&place)?;
        let setup = Setup::read(folder, settings, self.budget);
        let (solving, problems) = match &setup {
            Ok(setup) => (setup.settings.clone(), setup.problem_files.clone()),
            Err(_) => (Settings { kind: None, ..settings.clone() }, HashSet::new()),
        };
        let graded = setup.and_then(|setup| self.grade(folder, setup, &source, &cache));
        if self.budget.was_interrupted() {
            return Err(TaskError::NeedsLonger(None));
        }
        if !is_unchanged() {
            return Err(TaskError::Changed(path.clone()));
        }

        outbox.withdraw_loose_results(path, &place)?;
        let mut is_complete = false;
        let mut result = AssignmentResult { path: path.clone(), place: place.clone(), ..AssignmentResult::default() };
        let Published { is_news, files } = match graded {
            Ok(Graded { course, mut book, upload, is_another_class }) => {
                if is_another_class {
                    book.warnings.push(moved_aside(&outbox.set_grades_aside(&place)?));
                }
                let (place, book, course, upload, cache) = (&place, &book, &course, upload.as_deref(), &cache);
                let published = outbox.publish_grades(&Publication {
                    place,
                    book,
                    course,
                    upload,
                    cache,
                    key: key.clone(),
                    source,
                })?;
                // Somebody who runs a command hears the warnings each time, but the daemon does not repeat itself.
                if published.is_news || !is_live {
                    for Warning { message, needs_a_person } in &book.warnings {
                        logger.confide("warning", &format!("{}: {message}", folder.name), *needs_a_person);
                    }
                }
                let early = is_live.then(|| self.return_early_feedback(folder, course, &book.history));
                is_complete = early
                    .transpose()
                    .inspect_err(|why| {
                        logger.warn(&format!("{}: early feedback will be tried again: {why}", folder.name))
                    })
                    .is_ok();
                (result.summary, result.review) = (book.summary(), Some(book.needing_a_person()));
                result.open_files = book.students.iter().filter_map(|student| student.open_file.clone()).collect();
                published
            }
            Err(InputError::Invalid { summary, message }) => {
                result.summary = summary;
                outbox.publish_stop(&place, &message, &key)?
            }
            Err(InputError::Unsettled(unread)) => return Err(TaskError::of(&unread, path)),
        };
        result.outputs = files.into();
        if is_news {
            let summary = if result.review.is_some() { &result.summary } else { "error.txt has the cause" };
            logger.result(result.label(), folder.name, summary, result.needs_a_person());
        }
        // The marks come first, since one of the problems may be slow to solve.
        let files = self.files(self.problem_files(folder)?, &solving, Some(&problems), Duration::MAX)?;
        let results = Results { files, assignments: vec![result], ..Results::default() };
        if is_complete {
            polls.finish(path, key, &results);
        }
        Ok(results)
    }

    fn grade(&self, folder: &Folder, setup: Setup, source: &str, cache: &dyn Cache) -> Result<Graded, InputError> {
        let Executor { inbox, outbox, logger, is_live, polls, .. } = self.executor;
        let connect = |link: &Link| {
            if *is_live {
                polls.connect(folder.path, link, self.budget)
            } else {
                Connection::read(link.open(self.budget)?, self.budget)
            }
        };
        let (course, history) = course_and_history(folder, setup, outbox, source, &connect, self.budget)?;
        let (is_another_class, history) = (history.is_none(), history.unwrap_or_default());
        let on_progress = |done, students| {
            logger.students_graded(done, students);
            outbox.tell_progress(folder.name, Some((done, students)), *is_live);
        };
        let book = course.grade(&history, cache, &[inbox.root(), outbox.root()], self.budget, &on_progress);
        outbox.tell_progress(folder.name, None, *is_live);
        let mut book = book?;
        let upload = course.download.upload(&mut book, self.executor.settings.overwrite)?;
        Ok(Graded { course, book, upload, is_another_class })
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
}

fn moved_aside(folder: &str) -> Warning {
    let message = format!(
        "The marks of another class were in this place, and have been moved to {folder}/. \
         To keep two classes apart, give their folders different names, or use `grade -o`."
    );
    Warning::notice(message)
}
