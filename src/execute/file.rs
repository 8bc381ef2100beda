//! One file, from its bytes to its published record.

use std::sync::Arc;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::{self, Document, JobOptions, Outcome, ProblemFile, Source, Status, Summary};
use puzzledrop_core::puzzle::{Role, Terms, Verdict};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::{ContentId, Item, Key, ReadError, RelPath};

use super::error::{FIRST_TRY_BYTES, TaskError};
use super::executor::Executor;
use crate::config::Settings;
use crate::key::FileInputs;
use crate::outbox::{Outputs, Slot};
use crate::results::FileResult;

pub struct FileJob<'f> {
    pub item: &'f Item,
    pub settings: &'f Settings,
    pub pairing: Pairing<'f>,
    /// Whether the file may still be written to. Only `solved` and `correct` are published then.
    pub is_early: bool,
    pub has_name_clash: bool,
    /// Whether an assignment sets it as a problem, even if it looks like an answer.
    pub is_given_as_problem: bool,
    /// Whether its result must stay out of the log.
    pub is_private: bool,
}

#[derive(Clone, Copy)]
pub enum Pairing<'p> {
    /// An answer is only identified, so that it can be paired.
    NotYet,
    Alone,
    With(&'p FileResult, &'p Item),
}

impl FileJob<'_> {
    fn key(&self, content: &ContentId, kind: Option<Kind>, problem: Option<&Source>) -> Key {
        let inputs = FileInputs { content, problem, is_given_as_problem: self.is_given_as_problem };
        crate::key::of_file(&inputs, kind, self.settings)
    }

    /// The key that a stored result must have. Until the file is paired, its stored problem is trusted.
    fn expected_key(&self, content: &ContentId, stored: &Summary) -> Key {
        let problem = match self.pairing {
            Pairing::NotYet => stored.problem.clone(),
            Pairing::Alone => None,
            Pairing::With(problem, _) => Some(problem.summary.source()),
        };
        self.key(content, stored.kind, problem.as_ref())
    }

    fn unpublished(&self, summary: Summary) -> FileResult {
        let (path, arrived) = (self.item.path.clone(), self.item.arrived());
        FileResult { path, place: None, outputs: Vec::new(), arrived, summary, weight: 0 }
    }

    fn outputs(&self, document: &Document, outcome: Outcome, budget: &Budget) -> Outputs {
        Outputs::new(document, outcome, &self.settings.output.pictures, budget)
    }
}

impl Executor {
    pub fn file(&self, file_job: &FileJob, budget: &Budget) -> Result<Arc<FileResult>, TaskError> {
        self.file_by(file_job, budget, |document, slot, budget| self.outputs(file_job, document, slot, budget))
    }

    /// `work` is a parameter so that tests can inject faults.
    fn file_by(
        &self,
        file_job: &FileJob,
        budget: &Budget,
        work: impl FnOnce(&Document, &Slot, &Budget) -> Result<Outputs, TaskError>,
    ) -> Result<Arc<FileResult>, TaskError> {
        let FileJob { item, settings, .. } = *file_job;
        let bytes = match item.read() {
            Ok(bytes) => Ok(bytes),
            Err(ReadError::Refused(why)) => Err(why),
            Err(unsettled) => return Err(TaskError::of(&unsettled, &item.path)),
        };
        let content = ContentId::of(bytes.as_deref());
        let slot = self.outbox.slot(&item.path, file_job.has_name_clash);
        let current = self.outbox.current(&slot, |stored| file_job.expected_key(&content, stored));
        if let Some(stored) = current.filter(|stored| stored.summary.status.is_final()) {
            self.logger.detail(|| format!("{}: unchanged", item.path));
            let (place, outputs) = (Some(slot.place.clone()), stored.files());
            return Ok(Arc::new(FileResult { place, outputs, ..file_job.unpublished(stored.summary.clone()) }));
        }

        let mut weight = 0;
        let read_and_work = || {
            let (input, budget) = (item.path.to_string(), budget.within(settings.time_limit()));
            // An archive's time may be used up before an entry's turn.
            if budget.check().is_err() && bytes.is_ok() {
                let source = Source { input, sha256: content.hash() };
                let headline = "time ran out for the whole archive, which proves nothing".to_owned();
                return Ok(Outputs::bare(Summary::bare(source, Status::Undecided, headline)));
            }
            let document = match bytes {
                Ok(bytes) => Document::new(input, content.hash(), bytes, &settings.job_options(), &budget),
                Err(why) => Document::unread(input, why),
            };
            weight = document.weight();
            if budget.is_brief() && weight > FIRST_TRY_BYTES {
                let identity = FileResult { weight, ..file_job.unpublished(Summary::identify(&document)) };
                return Err(TaskError::NeedsLonger(Some(Arc::new(identity))));
            }
            work(&document, &slot, &budget)
        };
        let outputs = job::contained(read_and_work).unwrap_or_else(|fault| Ok(failed(&item.path, &content, fault)))?;
        let summary = &outputs.summary;
        if summary.role == Some(Role::Answer) && matches!(file_job.pairing, Pairing::NotYet) {
            return Ok(Arc::new(file_job.unpublished(outputs.summary)));
        }
        if budget.was_interrupted() {
            // The answers to a slow problem can be checked before it is solved.
            let is_known_problem = summary.role == Some(Role::Problem) && summary.shape.is_some();
            let identity = is_known_problem.then(|| Arc::new(file_job.unpublished(outputs.summary)));
            return Err(TaskError::NeedsLonger(identity));
        }
        if file_job.is_early && summary.status != Status::Solved && summary.verdict != Some(Verdict::Correct) {
            return Err(TaskError::TooEarly);
        }
        if !item.is_unchanged() {
            return Err(TaskError::Changed(item.path.clone()));
        }
        // Solutions and pictures are rendered as they are written, so publishing can panic too.
        let published = job::contained(|| self.publish(file_job, &content, outputs))
            .unwrap_or_else(|fault| self.publish(file_job, &content, failed(&item.path, &content, fault)))?;
        Ok(Arc::new(FileResult { weight, ..published }))
    }

    fn publish(&self, file_job: &FileJob, content: &ContentId, outputs: Outputs) -> Result<FileResult, TaskError> {
        let summary = &outputs.summary;
        let key = file_job.key(content, summary.kind, summary.problem.as_ref());
        let place = self.outbox.publish(&file_job.item.path, file_job.has_name_clash, &outputs, &key)?;
        let against = summary.problem.as_ref().map_or(String::new(), |problem| format!(" (against {})", problem.input));
        let line = format!("{}{against}", summary.headline);
        if file_job.is_private {
            self.logger.confide(&summary.label(), &format!("{}: {line}", summary.input), false);
        } else {
            self.logger.result(&summary.label(), &summary.input, &line, summary.status.needs_a_person());
        }
        Ok(FileResult { place: Some(place), outputs: outputs.files(), ..file_job.unpublished(outputs.summary) })
    }

    fn outputs(
        &self,
        file_job: &FileJob,
        document: &Document,
        slot: &Slot,
        budget: &Budget,
    ) -> Result<Outputs, TaskError> {
        let options = file_job.settings.job_options();
        let outcome = match (document.role, file_job.pairing) {
            _ if file_job.is_given_as_problem => job::solve(document, &options, budget),
            (Some(Role::Request), _) => return Ok(self.request(document, slot, budget)),
            (Some(Role::Problem), _) | (None, Pairing::NotYet) => job::solve(document, &options, budget),
            (Some(Role::Answer), Pairing::NotYet) => Outcome::Unpaired,
            (_, Pairing::Alone) => job::check(document, None, &options, &Terms::open(budget)),
            (_, Pairing::With(FileResult { summary: problem, .. }, item)) => {
                let outcome = match read_problem(problem, item, &options, budget)? {
                    Some(problem_file) => job::check(document, Some(&problem_file), &options, &Terms::open(budget)),
                    None => Outcome::undecided(Some(Role::Answer), &options),
                };
                let mut outputs = file_job.outputs(document, outcome, budget);
                // An undecided answer names its problem too, or the planner would pair it again and again.
                outputs.summary.problem = Some(problem.source());
                return Ok(outputs);
            }
        };
        Ok(file_job.outputs(document, outcome, budget))
    }
}

/// Reads the problem that pairing picked. It was read without fault before, so `None` means that time ran out.
fn read_problem(
    problem: &Summary,
    item: &Item,
    options: &JobOptions,
    budget: &Budget,
) -> Result<Option<ProblemFile>, TaskError> {
    let document =
        item.document(problem.input.clone(), options, budget).map_err(|error| TaskError::of(&error, &item.path))?;
    if document.sha256 != problem.sha256 {
        return Err(TaskError::Changed(item.path.clone()));
    }
    Ok(ProblemFile::read(&document, options, budget).ok())
}

fn failed(path: &RelPath, content: &ContentId, fault: String) -> Outputs {
    Outputs::bare(Summary::bare(Source { input: path.to_string(), sha256: content.hash() }, Status::Failed, fault))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::log::{Logger, Verbosity};

    /// No input is known to cause a panic, so these faults are put in by hand.
    #[test]
    fn a_panic_and_a_change_in_mid_job_stay_with_their_file() {
        let scratch = tempfile::tempdir().unwrap();
        let settings =
            Settings { inbox: scratch.path().join("in"), outbox: scratch.path().join("out"), ..Settings::default() };
        let input = settings.inbox.join("a.txt");
        fs::create_dir(&settings.inbox).and_then(|()| fs::write(&input, "1 2\n3\n")).unwrap();
        let (executor, _lock) = Executor::open(settings, Arc::new(Logger::new(Verbosity::Quiet)), false).unwrap();
        let (item, budget) = (&executor.inbox.items(&executor.inbox.scan_top())[0], puzzledrop_files::clock::budget());
        let file_job = FileJob {
            item,
            settings: &executor.settings,
            pairing: Pairing::NotYet,
            is_early: false,
            has_name_clash: false,
            is_given_as_problem: false,
            is_private: false,
        };
        let published = || executor.outbox.slot(&item.path, false).stored.map(|stored| stored.summary.status);

        executor.file_by(&file_job, &budget, |_, _, _| panic!("a bug")).unwrap();
        assert_eq!(published(), Some(Status::Failed));
        executor.file(&file_job, &budget).unwrap();
        assert_eq!(published(), Some(Status::Solved), "a failure is tried again");

        fs::remove_file(executor.outbox.root().join("a.txt.result.json")).unwrap();
        let removing = |document: &Document, slot: &Slot, budget: &Budget| {
            fs::remove_file(&input).unwrap();
            executor.outputs(&file_job, document, slot, budget)
        };
        assert_eq!(
            (executor.file_by(&file_job, &budget, removing), published()),
            (Err(TaskError::Changed(item.path.clone())), None)
        );
    }
}
