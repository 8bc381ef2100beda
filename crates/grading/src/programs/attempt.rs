//! Building and running one program, as far as its journal does not tell the result already.

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::Effort;
use puzzledrop_core::job::suite::Suite;
use puzzledrop_core::text::listed;
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Key, ReadError, sha256};
use puzzledrop_runner::Program;
use puzzledrop_runner::build::{BuildError, TOOLS, build};
use puzzledrop_runner::case::{CaseError, Outcome, Runner};
use puzzledrop_runner::excerpt::shortened;
use puzzledrop_runner::folder::WorkFolder;
use puzzledrop_runner::results::{CaseMark, Failure, SuiteResult};
use puzzledrop_runner::sandbox::Sandbox;
use puzzledrop_runner::trial::{Halt, Trial, is_skipped};

use super::error::ProgramError;
use super::journal::{Entry, Journal, Known};
use super::project::Project;
use crate::assignment::{Assignment, ProgramTask};
use crate::cache::{Cache, Picture};
use crate::doubt::ProgramDoubt;
use crate::program_report::{FailingCase, ProgramReport};
use crate::resources::{GradingError, Resources};

/// Shrinking is bounded by a count, and not by the clock, so that feedback does not depend on the machine.
const SHRINKING: Effort = Effort { batch: 1, tries: 100 };

/// What all attempts at one program share.
pub struct Bench<'b> {
    assignment: &'b Assignment,
    name: &'b str,
    pub task: &'b ProgramTask,
    suite: Suite,
    /// Of the suite's cases, in their order.
    case_hashes: Vec<String>,
    sandbox: &'b Sandbox,
    installation: Vec<i64>,
    /// How many cases of one program run at once.
    jobs: usize,
    cache: &'b dyn Cache,
    pub budget: &'b Budget,
}

impl<'b> Bench<'b> {
    pub fn new(
        assignment: &'b Assignment,
        name: &'b str,
        task: &'b ProgramTask,
        students: usize,
        seed: u64,
        &Resources { cache, sandbox, budget, workers, .. }: &'b Resources,
    ) -> Result<Self, GradingError> {
        let (sandbox, suite) =
            (sandbox.ok_or_else(|| GradingError::MissingTool("bwrap".to_owned()))?, task.suite(seed, budget)?);
        let case_hashes = suite.cases.iter().map(|case| sha256(case.text.as_bytes())).collect();
        let (installation, jobs) = (sandbox.installation(), (workers / students.max(1)).max(1));
        Ok(Self { assignment, name, task, suite, case_hashes, sandbox, installation, jobs, cache, budget })
    }
}

pub struct Attempt<'a> {
    bench: &'a Bench<'a>,
    project: &'a Project,
    journal: Journal<'a>,
}

impl<'a> Attempt<'a> {
    pub fn new(bench: &'a Bench, project: &'a Project) -> Result<Self, ProgramError> {
        let &Bench { assignment, task, sandbox, cache, .. } = bench;
        let (options, conventions) = (assignment.options.puzzles.options(task.kind()), &assignment.scoring.conventions);
        let terms = (task.kind(), options, conventions, task.limits, &task.generated.sizes.0, &sandbox.settings);
        let key = Key::of(&(project.hash()?, &project.settings, terms));
        Ok(Self { bench, project, journal: Journal { cache, key } })
    }

    pub fn results(&self) -> Result<(SuiteResult, ProgramReport), ProgramError> {
        let known = self.journal.open(&self.bench.installation);
        if let Some((why, messages)) = known.not_built {
            return Err(not_built(why, messages));
        }
        let (result, failure) = match self.recall(&known) {
            Some(recalled) => recalled,
            None => self.run(&known)?,
        };
        let is_secret = |index: usize| self.bench.task.is_secret(&self.bench.suite.cases[index]);
        let is_secret = self.bench.case_to_show(&result.marks).is_some_and(is_secret);
        let failure = failure.map(|failure| FailingCase { is_secret, ..failure });
        let report = ProgramReport::new(&self.bench.suite, &result, failure);
        Ok((result, report))
    }

    /// The marks that the journal holds, without those that time-outs rule out.
    fn known_marks(&self, known: &Known) -> Vec<Option<CaseMark>> {
        let mut marks: Vec<_> = self.bench.case_hashes.iter().map(|hash| known.marks.get(hash).cloned()).collect();
        for index in 0..marks.len() {
            if is_skipped(&self.bench.suite.cases, &marks, index, None) {
                marks[index] = None;
            }
        }
        marks
    }

    /// `None` if anything is left to run.
    fn recall(&self, known: &Known) -> Option<(SuiteResult, Option<FailingCase>)> {
        let marks = self.known_marks(known);
        let is_settled =
            |index: usize| marks[index].is_some() || is_skipped(&self.bench.suite.cases, &marks, index, None);
        let failure = match self.bench.case_to_show(&marks) {
            Some(index) => Some(known.shown.get(&self.bench.case_hashes[index])?.clone()),
            None => None,
        };
        (0..marks.len()).all(is_settled).then_some((SuiteResult { marks, first_failure: None }, failure))
    }

    fn run(&self, known: &Known) -> Result<(SuiteResult, Option<FailingCase>), ProgramError> {
        let &Bench { assignment, task, sandbox, budget, .. } = self.bench;
        let folder = WorkFolder::new().map_err(|cause| self.halted(CaseError::Scratch(cause).into()))?;
        self.project.write_to(folder.path())?;
        let program = self.build(&folder)?;
        let trial = Trial {
            runner: Runner::new(&program, sandbox, task.limits),
            kind: task.kind(),
            options: &assignment.options,
            conventions: &assignment.scoring.conventions,
            jobs: self.bench.jobs,
            most_time_outs: None,
        };
        let record = |index: usize, mark: &CaseMark| {
            self.journal.add(&Entry::Case(self.bench.case_hashes[index].clone(), mark.clone()));
        };
        let mut result = trial
            .run(&self.bench.suite, &self.known_marks(known), budget, &record)
            .map_err(|halt| self.halted(halt))?;
        let failure = match self.bench.case_to_show(&result.marks) {
            Some(index) => match known.shown.get(&self.bench.case_hashes[index]) {
                Some(shown) => Some(shown.clone()),
                None => self.show(&trial, index, &mut result).map_err(|halt| self.halted(halt))?,
            },
            None => None,
        };
        Ok((result, failure))
    }

    fn build(&self, folder: &WorkFolder) -> Result<Program, ProgramError> {
        let built =
            build(folder.path(), Some(self.bench.name), &self.project.settings, self.bench.sandbox, self.bench.budget);
        self.bench.budget.check().map_err(ReadError::from)?;
        let (why, messages) = match built {
            Ok(program) => return Ok(program),
            Err(BuildError::MissingTool(tool)) if self.is_ours_to_provide(&tool) => {
                return Err(ProgramError::Grading(GradingError::MissingTool(tool)));
            }
            Err(BuildError::System(cause)) => {
                return Err(ProgramError::doubt(ProgramDoubt::CannotRun(cause.to_string())));
            }
            Err(BuildError::NoProgram) => ("none of the files has a `main`".to_owned(), String::new()),
            Err(BuildError::Several(files)) => {
                (format!("{} could each be the program", listed(files.iter().map(|file| shown(file)))), String::new())
            }
            Err(BuildError::Failed { command, messages }) => {
                let lines = [format!("$ {command}")].into_iter().chain(messages.lines().map(str::to_owned));
                ("the build failed".to_owned(), lines.map(|line| shortened(&line) + "\n").collect())
            }
            Err(missing @ BuildError::MissingTool(_)) => (missing.to_string(), String::new()),
        };
        self.journal.add(&Entry::NotBuilt { why: why.clone(), messages: messages.clone() });
        Err(not_built(why, messages))
    }

    /// `None` if the program does not fail on that case a second time.
    fn show(&self, trial: &Trial, index: usize, result: &mut SuiteResult) -> Result<Option<FailingCase>, Halt> {
        let (budget, case) = (self.bench.budget, &self.bench.suite.cases[index]);
        let mut failure = match result.first_failure.take().filter(|first| first.index == index) {
            Some(first) => first,
            None => Failure { index, case: case.copy(), result: trial.run_one(case, budget)? },
        };
        if failure.result.outcome.is_pass() {
            return Ok(None);
        }
        // Each try at a time-out takes the whole limit. What was not understood goes to a person as it was.
        let is_understood = !CaseMark::of(&failure.result).is_in_doubt;
        let has_answered = result.marks.iter().flatten().any(CaseMark::is_answered);
        if has_answered && is_understood && failure.result.outcome != Outcome::TimedOut {
            failure = trial.shrink(failure, &self.bench.task.generated.sizes, SHRINKING, budget, &|_| ());
        }
        let picture =
            trial.picture(&failure, Picture::MOST_BYTES, budget).map(|svg| Picture::keep(&svg, self.bench.cache));
        budget.check().map_err(|_| Halt::Stopped)?;
        let shown = FailingCase::new(&failure, picture);
        self.journal.add(&Entry::Shown(self.bench.case_hashes[index].clone(), shown.clone()));
        Ok(Some(shown))
    }

    /// A tool that only one student's program.toml asks for must not stop the whole class.
    fn is_ours_to_provide(&self, tool: &str) -> bool {
        TOOLS.contains(&tool) || self.bench.task.defaults.words().any(|word| word == tool)
    }

    fn halted(&self, halt: Halt) -> ProgramError {
        match halt {
            Halt::Stopped | Halt::Case(CaseError::Interrupted) => ReadError::Interrupted.into(),
            Halt::Case(CaseError::CannotStart { program, cause })
                if cause.kind() == std::io::ErrorKind::NotFound
                    && !program.contains('/')
                    && self.is_ours_to_provide(&program) =>
            {
                ProgramError::Grading(GradingError::MissingTool(program))
            }
            other => ProgramError::doubt(ProgramDoubt::CannotRun(other.to_string())),
        }
    }
}

fn not_built(why: String, messages: String) -> ProgramError {
    ProgramError::Review { reason: ProgramDoubt::NotBuilt(why).into(), messages }
}

impl Bench<'_> {
    /// The first case that is in doubt, since a person must see that. Else the first failure that may be shown.
    fn case_to_show(&self, marks: &[Option<CaseMark>]) -> Option<usize> {
        let failed = marks.iter().enumerate().filter_map(|(at, mark)| Some((at, mark.as_ref()?)));
        let rank = |&(at, mark): &(usize, &CaseMark)| (!mark.is_in_doubt, self.task.is_secret(&self.suite.cases[at]));
        failed.filter(|(_, mark)| !mark.outcome.is_pass()).min_by_key(rank).map(|(at, _)| at)
    }
}
