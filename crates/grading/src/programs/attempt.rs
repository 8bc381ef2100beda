//! Building and running one program, as far as its journal does not tell the result already.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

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
use puzzledrop_runner::results::{CaseMark, Failure, SuiteResult};
use puzzledrop_runner::sandbox::Sandbox;
use puzzledrop_runner::search::find_way;
use puzzledrop_runner::trial::{Trial, is_skipped};

use super::error::ProgramError;
use super::journal::{Approach, Entry, Journal, Known};
use super::project::Project;
use crate::assignment::{Assignment, ProgramTask};
use crate::cache::{Cache, Picture};
use crate::doubt::ProgramDoubt;
use crate::program_report::FailingCase;
use crate::resources::{GradingError, Resources};

/// The count ends most shrinking, so that feedback does not depend on the machine. The time is for a slow program.
const SHRINKING_TRIES: usize = 100;
const SHRINKING_TIME: Duration = Duration::from_secs(10);
const MOST_SHOWN_CASES: usize = 4;

/// What all attempts at one program share.
pub struct Bench<'b> {
    assignment: &'b Assignment,
    name: &'b str,
    pub task: &'b ProgramTask,
    pub suite: Suite,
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

/// What came of a program that was built.
pub struct Results {
    pub approach: Approach,
    pub suite: SuiteResult,
    pub failures: Vec<FailingCase>,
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
        let terms =
            (task.kind(), options, conventions, task.limits, &task.generated.sizes.0, task.adapts, &sandbox.settings);
        let key = Key::of(&(project.hash()?, &project.settings, terms));
        Ok(Self { bench, project, journal: Journal { cache, key } })
    }

    pub fn results(&self) -> Result<Results, ProgramError> {
        let known = self.journal.open(&self.bench.installation);
        if let Some((why, messages)) = known.not_built {
            return Err(not_built(why, messages));
        }
        self.recall(&known).map_or_else(|| self.run(&known), Ok)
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
    fn recall(&self, known: &Known) -> Option<Results> {
        let marks = self.known_marks(known);
        let is_settled =
            |index: usize| marks[index].is_some() || is_skipped(&self.bench.suite.cases, &marks, index, None);
        let failures = self.bench.cases_to_show(&marks).into_iter().map(|index| self.shown_before(known, index));
        let (approach, failures) = (known.approach.clone()?, failures.collect::<Option<_>>()?);
        (0..marks.len()).all(is_settled).then_some(Results {
            approach,
            suite: SuiteResult { marks, first_failure: None },
            failures,
        })
    }

    fn shown_before(&self, known: &Known, index: usize) -> Option<FailingCase> {
        let is_secret = self.bench.task.is_secret(&self.bench.suite.cases[index]);
        Some(FailingCase { is_secret, ..known.shown.get(&self.bench.case_hashes[index])?.clone() })
    }

    fn run(&self, known: &Known) -> Result<Results, ProgramError> {
        let &Bench { assignment, task, sandbox, budget, jobs, .. } = self.bench;
        let folder = self.project.laid_out()?;
        let program = self.build(folder.path())?;
        let runner = Runner::new(&program, sandbox, task.limits);
        let mut trial = Trial::new(runner, task.kind(), &assignment.options, &assignment.scoring.conventions, jobs);
        let approach =
            known.approach.clone().map_or_else(|| self.find_approach(&trial), Ok).map_err(|halt| self.halted(halt))?;
        approach.way.call().into_iter().for_each(|call| trial.call.clone_from(call));

        let record = |index: usize, mark: &CaseMark| {
            self.journal.add(&Entry::Case(self.bench.case_hashes[index].clone(), mark.clone()));
        };
        let mut suite = trial
            .run(&self.bench.suite, &self.known_marks(known), budget, &record)
            .map_err(|halt| self.halted(halt))?;
        let mut failures = Vec::new();
        for index in self.bench.cases_to_show(&suite.marks) {
            let tries = SHRINKING_TRIES / (1 + failures.len());
            failures.extend(match self.shown_before(known, index) {
                None => self.show(&trial, index, tries, &mut suite).map_err(|halt| self.halted(halt))?,
                shown => shown,
            });
        }
        Ok(Results { approach, suite, failures })
    }

    fn find_approach(&self, trial: &Trial) -> Result<Approach, CaseError> {
        let way = find_way(trial, &self.bench.task.generated.sizes, self.bench.task.adapts, self.bench.budget)?;
        let warning = trial.runner.program.caution.as_ref().map(|caution| shortened(&caution.warning));
        let approach = Approach { way, warning };
        self.journal.add(&Entry::Approach(approach.clone()));
        Ok(approach)
    }

    fn build(&self, folder: &Path) -> Result<Program, ProgramError> {
        let built = build(folder, Some(self.bench.name), &self.project.settings, self.bench.sandbox, self.bench.budget);
        self.bench.budget.check().map_err(ReadError::from)?;
        let (why, messages) = match built {
            Ok(program) => return Ok(program),
            Err(BuildError::MissingTool(tool)) if self.is_ours_to_provide(&tool) => {
                return Err(ProgramError::Grading(GradingError::MissingTool(tool)));
            }
            Err(BuildError::System(cause)) => return Err(cause.into()),
            Err(BuildError::NoProgram) => ("none of the files has a `main`".to_owned(), String::new()),
            Err(BuildError::Several(files)) => {
                (format!("{} could each be the program", listed(files.iter().map(|file| shown(file)))), String::new())
            }
            Err(BuildError::Failed { command, messages }) => {
                let lines = [format!("$ {command}")].into_iter().chain(messages.lines().map(str::to_owned));
                ("the build failed".to_owned(), lines.map(|line| shortened(&line) + "\n").collect())
            }
            Err(missing @ (BuildError::MissingTool(_) | BuildError::NoSuchProject(_))) => {
                (missing.to_string(), String::new())
            }
        };
        self.journal.add(&Entry::NotBuilt { why: why.clone(), messages: messages.clone() });
        Err(not_built(why, messages))
    }

    /// `None` if the program does not fail on that case a second time.
    fn show(
        &self,
        trial: &Trial,
        index: usize,
        tries: usize,
        result: &mut SuiteResult,
    ) -> Result<Option<FailingCase>, CaseError> {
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
            let (sizes, effort) = (&self.bench.task.generated.sizes, Effort { batch: 1, tries });
            failure = trial.shrink(failure, sizes, effort, &budget.within(SHRINKING_TIME), &|_| ());
        }
        let picture =
            trial.picture(&failure, Picture::MOST_BYTES, budget).map(|svg| Picture::keep(&svg, self.bench.cache));
        budget.check().map_err(|_| CaseError::Interrupted)?;
        let shown = FailingCase::new(&failure, picture, self.bench.task.is_secret(case));
        self.journal.add(&Entry::Shown(self.bench.case_hashes[index].clone(), shown.clone()));
        Ok(Some(shown))
    }

    /// A tool that only one student's program.toml asks for must not stop the whole class.
    fn is_ours_to_provide(&self, tool: &str) -> bool {
        TOOLS.contains(&tool) || self.bench.task.defaults.words().any(|word| word == tool)
    }

    fn halted(&self, halt: CaseError) -> ProgramError {
        match halt {
            CaseError::Interrupted => ReadError::Interrupted.into(),
            CaseError::Trouble(cause) => cause.into(),
            CaseError::CannotStart { program, cause }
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
    /// One case for each kind of failure. Those in doubt come first, since a person must see them, and secret ones last.
    fn cases_to_show(&self, marks: &[Option<CaseMark>]) -> Vec<usize> {
        let all = marks.iter().enumerate().filter_map(|(at, mark)| Some((at, mark.as_ref()?)));
        let mut failed: Vec<(usize, &CaseMark)> = all.filter(|(_, mark)| !mark.outcome.is_pass()).collect();
        failed.sort_by_key(|&(at, mark)| (!mark.is_in_doubt, self.task.is_secret(&self.suite.cases[at])));
        let mut kinds = HashSet::new();
        failed.retain(|(_, mark)| kinds.insert((mark.outcome.to_string(), &mark.code)));
        failed.iter().take(MOST_SHOWN_CASES).map(|&(at, _)| at).collect()
    }
}
