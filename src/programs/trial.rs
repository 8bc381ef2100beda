//! Trying one program on a whole suite, on all cores, and making its first failure small.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use super::case::{CaseError, CaseResult, Outcome, Runner};
use crate::core::budget::Budget;
use crate::core::job::suite::{Case, Suite};
use crate::core::job::{self, Document, JobOptions, ProblemFile};
use crate::core::puzzle::{Convention, Sizes, Terms};
use crate::core::puzzles::Kind;

/// After so many time-outs in a family, its larger cases are skipped.
const TIME_OUTS_IN_A_FAMILY: usize = 2;
const SHRINKING_TIME: Duration = Duration::from_secs(20);

/// A program, and the terms on which it is run and judged.
pub struct Trial<'t> {
    pub runner: Runner<'t>,
    pub kind: Kind,
    pub options: &'t JobOptions,
    /// The other readings of the rules that count as right.
    pub conventions: &'t [Convention],
    /// How many cases run at once.
    pub jobs: usize,
    /// After so many time-outs in all, the rest of the suite is skipped. `None` gives every family its chance.
    pub most_time_outs: Option<usize>,
}

/// Why a trial has no result. None of these says anything about the program's answers.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Case(#[from] CaseError),
    #[error("stopped before the last case")]
    Stopped,
    #[error("a fault in puzzledrop, not in the program: it made a case that it cannot read")]
    InvalidCase,
}

/// What is kept of every case. Outputs can be large, so only the first failure keeps its own.
#[derive(Debug, Clone)]
pub struct Mark {
    pub outcome: Outcome,
    /// The other readings of the rules that the answer needed.
    pub conventions: Vec<Convention>,
}

/// A problem that the program failed on, and what it did.
pub struct Failure {
    /// The place in the suite of the case that the problem came from.
    pub case: usize,
    pub problem: String,
    pub result: CaseResult,
}

pub struct SuiteResult {
    /// In the suite's order, with `None` for a case that was skipped.
    pub marks: Vec<Option<Mark>>,
    pub first_failure: Option<Failure>,
}

impl Trial<'_> {
    /// The result does not depend on how many cases run at once. `on_case` is called as each is done with.
    pub fn run(&self, suite: &Suite, budget: &Budget, on_case: &(dyn Fn() + Sync)) -> Result<SuiteResult, Halt> {
        let cases = &suite.cases;
        let so_far = Mutex::new(SuiteResult { marks: vec![None; cases.len()], first_failure: None });
        let halt = self.find_first(cases.len(), |index| {
            if !self.is_skipped(cases, &so_far.lock().marks, index) {
                match self.run_one(&cases[index].text, budget) {
                    Ok(result) => so_far.lock().add(index, &cases[index], result),
                    Err(halt) => return Some(halt),
                }
            }
            on_case();
            None
        });
        if let Some((_, halt)) = halt {
            return Err(halt);
        }
        // A case may have started before the time-outs that rule it out were known. On one core it would not have run.
        let mut result = so_far.into_inner();
        for index in 0..cases.len() {
            if self.is_skipped(cases, &result.marks, index) {
                result.marks[index] = None;
            }
        }
        Ok(result)
    }

    /// Makes the problem smaller for as long as the program fails on it with the same outcome and finding.
    ///
    /// `on_smaller` is shown each smaller problem that fails. If `budget` ends, the smallest so far is returned.
    pub fn shrink(&self, failure: Failure, sizes: &Sizes, budget: &Budget, on_smaller: &dyn Fn(&str)) -> Failure {
        let budget = budget.within(SHRINKING_TIME);
        let (start, fault) = (failure.problem.clone(), (failure.result.outcome, failure.result.code));
        let mut smallest = failure;
        let mut first_failing = |candidates: &[String]| {
            let (index, result) = self.find_first(candidates.len(), |index| {
                let result = self.run_one(&candidates[index], &budget).ok()?;
                ((result.outcome, result.code) == fault).then_some(result)
            })?;
            (smallest.problem, smallest.result) = (candidates[index].clone(), result);
            on_smaller(&smallest.problem);
            Some(index)
        };
        job::shrink(self.kind, &start, sizes, &self.options.puzzles, &budget, &mut first_failing, self.jobs);
        smallest
    }

    fn run_one(&self, problem: &str, budget: &Budget) -> Result<CaseResult, Halt> {
        let options = self.options.with_kind(Some(self.kind));
        let document = Document::new("the case".to_owned(), None, problem.into(), &options, budget);
        let terms = Terms { conventions: Some(self.conventions), ..Terms::open(budget) };
        let result = ProblemFile::read(&document, &options, budget)
            .map_err(|_| Halt::InvalidCase)
            .and_then(|file| Ok(self.runner.run_case(problem, &file, &options, &terms)?));
        // A run that we cut short must not be taken for the program's failure.
        budget.check().map_err(|_| Halt::Stopped)?;
        result
    }

    fn is_skipped(&self, cases: &[Case], marks: &[Option<Mark>], index: usize) -> bool {
        let has_timed_out = |mark: &Option<Mark>| mark.as_ref().is_some_and(|mark| mark.outcome == Outcome::TimedOut);
        let time_outs = || (0..index).filter(|&earlier| has_timed_out(&marks[earlier]));
        let in_family = time_outs().filter(|&earlier| cases[earlier].family.name == cases[index].family.name);
        in_family.count() >= TIME_OUTS_IN_A_FAMILY
            || self.most_time_outs.is_some_and(|most| time_outs().count() >= most)
    }

    /// Calls `find` on `0..count` in order, several at once, and gives the lowest index at which it found something.
    ///
    /// Rayon would give each thread a stretch of its own, and so start large cases before the small ones are done.
    fn find_first<T: Send>(&self, count: usize, find: impl Fn(usize) -> Option<T> + Sync) -> Option<(usize, T)> {
        let (next, found) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = || {
            while found.lock().is_empty() {
                let index = next.fetch_add(1, Relaxed);
                if index >= count {
                    break;
                }
                if let Some(value) = find(index) {
                    found.lock().push((index, value));
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.jobs.min(count) {
                scope.spawn(work);
            }
            work();
        });
        found.into_inner().into_iter().min_by_key(|&(index, _)| index)
    }
}

impl SuiteResult {
    pub fn passed(&self) -> usize {
        self.marks.iter().flatten().filter(|mark| mark.outcome.is_pass()).count()
    }

    fn add(&mut self, index: usize, case: &Case, result: CaseResult) {
        let conventions =
            result.checked.iter().flat_map(|(checked, _)| checked.judgement.conventions.clone()).collect();
        self.marks[index] = Some(Mark { outcome: result.outcome, conventions });
        if !result.outcome.is_pass() && self.first_failure.as_ref().is_none_or(|first| index < first.case) {
            self.first_failure = Some(Failure { case: index, problem: case.text.clone(), result });
        }
    }
}
