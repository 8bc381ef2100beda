//! Trying one program on a whole suite, on all cores, and making its first failure small.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::{Case, Suite};
use puzzledrop_core::job::{self, Effort, JobOptions};
use puzzledrop_core::puzzle::{Convention, Sizes, Terms};
use puzzledrop_core::puzzles::Kind;

use super::case::{CaseError, CaseResult, Outcome, Runner};
use super::parallel::find_first;
use super::results::{CaseMark, Failure, SuiteResult};

/// After so many time-outs in a family, its larger cases are skipped.
const TIME_OUTS_IN_A_FAMILY: usize = 2;
/// A program that times out on so many of the smallest cases is not tried further.
const TIME_OUTS_AT_THE_START: usize = 4;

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

impl Trial<'_> {
    /// Runs the cases whose marks are not `known`. The result does not depend on how many run at once.
    ///
    /// `on_case` is told of each case that has run, by its place in the suite.
    pub fn run(
        &self,
        suite: &Suite,
        known: &[Option<CaseMark>],
        budget: &Budget,
        on_case: &(dyn Fn(usize, &CaseMark) + Sync),
    ) -> Result<SuiteResult, Halt> {
        let (cases, mut marks) = (&suite.cases, known.to_vec());
        marks.resize(cases.len(), None);
        let so_far = Mutex::new(SuiteResult { marks, first_failure: None });
        let is_to_run = |marks: &[Option<CaseMark>], index: usize| {
            marks[index].is_none() && !is_skipped(cases, marks, index, self.most_time_outs)
        };
        let halt = find_first(self.jobs, cases.len(), |index| {
            if !is_to_run(&so_far.lock().marks, index) {
                return None;
            }
            let add = |result: CaseResult| {
                on_case(index, &CaseMark::of(&result));
                so_far.lock().add(index, &cases[index], result);
            };
            self.run_one(&cases[index], budget).map(add).err()
        });
        if let Some((_, halt)) = halt {
            return Err(halt);
        }
        // A case may have started before the time-outs that rule it out were known. On one core it would not have run.
        let mut result = so_far.into_inner();
        for index in 0..cases.len() {
            if is_skipped(cases, &result.marks, index, self.most_time_outs) {
                result.marks[index] = None;
            }
        }
        Ok(result)
    }

    /// Makes the problem smaller for as long as the program fails on it with the same outcome and finding.
    ///
    /// `on_smaller` is shown each smaller problem that fails. If `budget` ends, the smallest so far is returned.
    pub fn shrink(
        &self,
        failure: Failure,
        sizes: &Sizes,
        effort: Effort,
        budget: &Budget,
        on_smaller: &dyn Fn(&str),
    ) -> Failure {
        let (start, fault) = (failure.case.text.clone(), (failure.result.outcome, failure.result.code));
        let (family, mut smallest) = (failure.case.family, failure);
        // Where a time-out is not the fault that is sought, it only costs time.
        let stray_time_outs = AtomicUsize::new(0);
        let mut first_failing = |candidates: &[String]| {
            let (_, (index, case, result)) = find_first(self.jobs, candidates.len(), |index| {
                let case = Case::new(family, candidates[index].clone());
                let is_worth_trying = stray_time_outs.load(Relaxed) < TIME_OUTS_IN_A_FAMILY;
                let result = is_worth_trying.then(|| self.run_one(&case, budget))?.ok()?;
                let is_same_fault = (result.outcome, result.code) == fault;
                stray_time_outs.fetch_add(usize::from(!is_same_fault && result.outcome == Outcome::TimedOut), Relaxed);
                is_same_fault.then_some((index, case, result))
            })?;
            on_smaller(&case.text);
            (smallest.case, smallest.result) = (case, result);
            Some(index)
        };
        job::shrink(self.kind, &start, sizes, &self.options.puzzles, budget, &mut first_failing, effort);
        smallest
    }

    pub fn run_one(&self, case: &Case, budget: &Budget) -> Result<CaseResult, Halt> {
        let options = self.options.with_kind(Some(self.kind));
        let terms = Terms { conventions: Some(self.conventions), ..Terms::open(budget) };
        let result = match case.problem(&options, budget) {
            Some(problem) => self.runner.run_case(&case.text, problem, &options, &terms).map_err(Halt::Case),
            None => Err(Halt::InvalidCase),
        };
        // A run that we cut short must not be taken for the program's failure.
        budget.check().map_err(|_| Halt::Stopped)?;
        result
    }

    /// As SVG: the answer with its faults if the checker drew it, and else our own solution.
    pub fn picture(&self, failure: &Failure, most_bytes: usize, budget: &Budget) -> Option<String> {
        let checked = failure.result.checked.as_ref();
        if let Some(Ok(scene)) = checked.and_then(|(checked, _)| checked.judgement.scene.as_ref()) {
            return scene.svg_within(most_bytes);
        }
        let (options, budget) = (self.options.with_kind(Some(self.kind)), budget.within(self.options.time_limit));
        let solution = failure.case.problem(&options, &budget)?.problem.clone().solve(&budget).ok()?;
        solution.scene(&budget)?.ok()?.svg_within(most_bytes)
    }
}

/// Whether the time-outs before a case rule it out.
pub fn is_skipped(cases: &[Case], marks: &[Option<CaseMark>], index: usize, most_time_outs: Option<usize>) -> bool {
    let has_timed_out = |&case: &usize| marks[case].as_ref().is_some_and(|mark| mark.outcome == Outcome::TimedOut);
    let time_outs = || (0..index).filter(has_timed_out);
    time_outs().filter(|&earlier| cases[earlier].family == cases[index].family).count() >= TIME_OUTS_IN_A_FAMILY
        || time_outs().take(TIME_OUTS_AT_THE_START).eq(0..TIME_OUTS_AT_THE_START)
        || most_time_outs.is_some_and(|most| time_outs().count() >= most)
}
