//! From one student's source code to a mark.
//!
//! `project` finds the program's files, `attempt` builds and runs them, `journal` remembers what has run, and
//! `report` turns the results into a score.

mod attempt;
mod journal;
mod project;
mod report;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job;
use puzzledrop_core::text::{Finding, counted};
use puzzledrop_core::version::VERSION;
use puzzledrop_files::{ReadError, sha256};
use puzzledrop_runner::build::{MOST_BYTES, MOST_FILES};
use puzzledrop_runner::results::{CaseMark, SuiteResult};
use puzzledrop_runner::sandbox::Sandbox;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::attempt::Attempt;
use self::journal::Journal;
use self::project::{Project, Work};
use self::report::FailingCase;
pub use self::report::{FamilyResult, ProgramReport};
use super::review::ReviewReason;
use super::submissions::Submission;
use super::{Assignment, Folder, InputError, Mark, Points, ProgramTask, SETTINGS_FILE, Store};

/// Why a program gets no mark without a person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum ProgramDoubt {
    #[error("no C, C++, Java or Python program was found among the files")]
    NoProgram,
    #[error("no folder or source file is named `{0}`, and no program.toml names its kind")]
    NotToldApart(String),
    #[error("the program has over {MOST_FILES} files or {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("{0}")]
    NotBuilt(String),
    #[error("the program could not be run: {0}")]
    CannotRun(String),
    #[error("the program gave no readable answer to any case, so it may have been called wrongly ({0})")]
    NeverAnswered(String),
    #[error("the program gave the same answer to every case, so it may not have read them")]
    AlwaysTheSame,
    #[error("the program may have read its own {0} in place of the cases")]
    MayReadOwnFile(String),
    #[error("the program's output for {} could not be read; the other cases earn {least}", counted(*.cases, "case"))]
    NotUnderstood { cases: usize, least: Points },
    #[error("the student's own files earn {0}, which is more than the mended ones do")]
    BetterThanMended(Points),
}

impl From<ProgramDoubt> for ReviewReason {
    fn from(doubt: ProgramDoubt) -> Self {
        Self::Program(doubt)
    }
}

/// Why a program has no results.
enum Setback {
    Review { reason: ReviewReason, messages: String },
    MissingTool(String),
    Unsettled(ReadError),
}

impl Setback {
    fn review(reason: ReviewReason) -> Self {
        Self::Review { reason, messages: String::new() }
    }

    fn doubt(doubt: ProgramDoubt) -> Self {
        Self::review(doubt.into())
    }
}

impl From<ReadError> for Setback {
    fn from(unsettled: ReadError) -> Self {
        Self::Unsettled(unsettled)
    }
}

pub struct ProgramMarker<'m> {
    folder: &'m Folder<'m>,
    assignment: &'m Assignment,
    budget: &'m Budget,
    sandbox: Sandbox,
    installation: Vec<i64>,
    /// How many cases of one program run at once.
    jobs: usize,
    /// For each of the assignment's programs, the hash of each case.
    case_hashes: Vec<Vec<String>>,
    store: Option<&'m dyn Store>,
}

impl<'m> ProgramMarker<'m> {
    /// `None` if the assignment asks for no program. `students` is how many are graded side by side.
    pub fn new(
        folder: &'m Folder<'m>,
        assignment: &'m Assignment,
        store: Option<&'m dyn Store>,
        students: usize,
        budget: &'m Budget,
    ) -> Result<Option<Self>, InputError> {
        if assignment.programs.is_empty() {
            return Ok(None);
        }
        let sandbox = Sandbox::open(
            &assignment.settings.programs,
            &[&assignment.settings.inbox, &assignment.settings.outbox],
            budget,
        );
        budget.check().map_err(ReadError::from)?;
        let sandbox = sandbox.map_err(|why| InputError::invalid(&folder.path.join(SETTINGS_FILE), &why, None))?;
        let hashes = |task: &ProgramTask| task.suite.cases.iter().map(|case| sha256(case.text.as_bytes())).collect();
        Ok(Some(Self {
            folder,
            assignment,
            budget,
            installation: sandbox.installation(),
            sandbox,
            jobs: (assignment.settings.workers() / students.max(1)).max(1),
            case_hashes: assignment.programs.iter().map(hashes).collect(),
            store,
        }))
    }

    /// The mark for the program at `index`, before any override or penalty.
    pub fn mark(&self, index: usize, submission: &Submission) -> Result<Mark, InputError> {
        if submission.files.is_empty() {
            return Ok(Mark::nothing_handed_in());
        }
        let mut work = Work::gather(&submission.files, self.budget)?;
        let mark = self.mark_work(index, &work)?;
        if work.mended.is_empty() || mark.points.is_none() || mark.is_right() {
            return Ok(mark);
        }
        // A mended file survives a new download, so it may hide better work that the student has handed in since.
        work.mended.clear();
        Ok(match self.mark_work(index, &work)?.points.filter(|&own| Some(own) > mark.points) {
            Some(own) => Mark { program: mark.program, ..Mark::for_review(ProgramDoubt::BetterThanMended(own).into()) },
            None => mark,
        })
    }

    fn mark_work(&self, index: usize, work: &Work) -> Result<Mark, InputError> {
        let (task, mut files) = (&self.assignment.programs[index], Vec::new());
        let tried = job::contained(|| {
            let project = Project::find(work, task, self.assignment)?;
            files.extend(project.files.values().map(|file| file.name.clone()));
            let journal = self.journal(task, &project)?;
            let attempt =
                Attempt { marker: self, task, case_hashes: &self.case_hashes[index], project: &project, journal };
            let (result, report) = attempt.results()?;
            Ok((self.award(task, &project, &result, &report), report))
        });
        let (mark, report) = match tried.unwrap_or_else(|fault| Err(Setback::doubt(ProgramDoubt::CannotRun(fault)))) {
            Ok(marked) => marked,
            Err(Setback::Review { reason, messages }) => {
                (Mark::for_review(reason), ProgramReport { messages, ..ProgramReport::default() })
            }
            Err(Setback::Unsettled(unread)) => return Err(unread.into()),
            Err(Setback::MissingTool(tool)) => {
                let why = Finding::new("missing-tool", format!("a program needs `{tool}`, which is not installed"))
                    .hint("install it, or add its folder to `programs.paths` in config.toml");
                return Err(InputError::invalid(&self.folder.path.join(SETTINGS_FILE), &why, None));
            }
        };
        Ok(Mark { program: Some(Box::new(ProgramReport { files, ..report })), ..mark })
    }

    /// The key holds all that the result of a case depends on, apart from the case.
    fn journal(&self, task: &ProgramTask, project: &Project) -> Result<Journal<'m>, Setback> {
        let Assignment { settings, conventions, .. } = self.assignment;
        let terms = (task.kind, settings.puzzles.options(task.kind), conventions, task.limits, &task.sizes.0);
        let everything = json!([VERSION, project.hash()?, project.settings, terms, settings.programs]);
        let key = sha256(everything.to_string().as_bytes());
        Ok(Journal { store: self.store, key })
    }

    fn award(&self, task: &ProgramTask, project: &Project, result: &SuiteResult, report: &ProgramReport) -> Mark {
        let score = report.score();
        let passed = format!("{} of {} passed", result.passed(), counted(result.marks.len(), "case"));
        let (points, working) = if score.is_full() {
            (task.points, passed)
        } else if self.assignment.partial_credit {
            let (points, percent) = (task.points.times(score), Points::HUNDRED.times(score));
            (points, format!("{passed}; with each family weighing the same, {percent}% × {} = {points}", task.points))
        } else {
            (Points::ZERO, format!("{passed}, and only a full score earns points"))
        };
        match doubt_about(result, report, project, points) {
            Some(doubt) => Mark::for_review(doubt.into()),
            None => Mark { points: Some(points), working, has_full_score: score.is_full(), ..Mark::default() },
        }
    }
}

/// Why the failures may be ours, for calling the program wrongly or for not understanding it.
fn doubt_about(
    result: &SuiteResult,
    report: &ProgramReport,
    project: &Project,
    points: Points,
) -> Option<ProgramDoubt> {
    let marks = || result.marks.iter().flatten();
    if result.passed() == result.marks.len() {
        return None;
    }
    if !marks().any(CaseMark::is_answered) {
        let first_failure = report.failure.as_ref().map(|failure| failure.message.clone());
        return Some(ProgramDoubt::NeverAnswered(first_failure.unwrap_or_default()));
    }
    if (result.passed() == 0 || result.is_constant())
        && let Some(file) = project.data_file_in_use()
    {
        return Some(ProgramDoubt::MayReadOwnFile(file));
    }
    if result.is_constant() {
        return Some(ProgramDoubt::AlwaysTheSame);
    }
    let cases = marks().filter(|mark| mark.is_in_doubt).count();
    (cases > 0).then_some(ProgramDoubt::NotUnderstood { cases, least: points })
}
