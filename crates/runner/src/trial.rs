//! Trying one program on a whole suite, on all cores, and making its first failure small.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::{self, Case, Suite};
use puzzledrop_core::job::{self, Effort, JobOptions};
use puzzledrop_core::puzzle::{Convention, Sizes, Terms};
use puzzledrop_core::puzzles::Kind;

use crate::call::Call;
use crate::case::{CaseError, CaseResult, Examiner, Order, Outcome, Remark, Run, Runner};
use crate::crowd;
use crate::parallel::find_first;
use crate::process::Limits;
use crate::results::{CaseMark, Failure, SuiteResult};

/// After so many time-outs in a family, its larger cases are skipped.
const TIME_OUTS_IN_A_FAMILY: usize = 2;
/// A program that times out on so many of the smallest cases is not tried further.
const TIME_OUTS_AT_THE_START: usize = 4;
/// A program that goes on to problems of its own is ended once it has printed so much, or more for a large problem.
const FIRST_ANSWER_BYTES: u64 = 64 << 10;

/// A program, and the terms on which it is run and judged.
pub struct Trial<'t> {
    pub runner: Runner<'t>,
    pub call: Call,
    pub kind: Kind,
    options: JobOptions,
    /// The other readings of the rules that count as right.
    conventions: &'t [Convention],
    /// How many cases run at once.
    pub jobs: usize,
    /// After so many time-outs in all, the rest of the suite is skipped. `None` gives every family its chance.
    pub most_time_outs: Option<usize>,
    /// A valid case, and all that the program says to it. An error message is known by being something else.
    usual_speech: OnceLock<(Case, String)>,
}

impl<'t> Trial<'t> {
    pub fn new(
        runner: Runner<'t>,
        kind: Kind,
        options: &JobOptions,
        conventions: &'t [Convention],
        jobs: usize,
    ) -> Self {
        let (call, options) = (runner.program.call.clone(), options.with_kind(Some(kind)));
        Self { runner, call, kind, options, conventions, jobs, most_time_outs: None, usual_speech: OnceLock::new() }
    }

    /// Runs the cases whose marks are not `known`. The result does not depend on how many run at once.
    ///
    /// `on_case` is told of each case whose mark is final, by its place in the suite.
    pub fn run(
        &self,
        suite: &Suite,
        known: &[Option<CaseMark>],
        budget: &Budget,
        on_case: &(dyn Fn(usize, &CaseMark) + Sync),
    ) -> Result<SuiteResult, CaseError> {
        let (cases, mut marks) = (&suite.cases, known.to_vec());
        marks.resize(cases.len(), None);
        let so_far = Mutex::new(SuiteResult { marks, first_failure: None });
        let settle = |index: usize, result: CaseResult| {
            on_case(index, &CaseMark::of(&result));
            so_far.lock().add(index, &cases[index], result);
        };
        let is_ruled_out = |index: usize| is_skipped(cases, &so_far.lock().marks, index, self.most_time_outs);
        // A time-out that does not come again frees the cases that it ruled out.
        while let mut doubtful = self.run_side_by_side(cases, &so_far, &settle, budget)?
            && !doubtful.is_empty()
        {
            doubtful.sort_unstable();
            let alone = crowd::attend(true, || {
                doubtful.iter().try_for_each(|&index| {
                    let first = so_far.lock().marks[index].take();
                    if !is_ruled_out(index) {
                        settle(index, self.run_again(&cases[index], first.map(|mark| mark.outcome), budget)?);
                    }
                    Ok(())
                })
            });
            alone.result?;
        }
        // A case may have started before the time-outs that rule it out were known. On one core it would not have run.
        for index in (0..cases.len()).filter(|&index| is_ruled_out(index)) {
            so_far.lock().marks[index] = None;
        }
        Ok(so_far.into_inner())
    }

    /// Returns the cases that failed in a way that chance, a neighbour or the machine may have caused.
    fn run_side_by_side(
        &self,
        cases: &[Case],
        so_far: &Mutex<SuiteResult>,
        settle: &(dyn Fn(usize, CaseResult) + Sync),
        budget: &Budget,
    ) -> Result<Vec<usize>, CaseError> {
        let doubtful = Mutex::new(Vec::new());
        let is_to_run = |marks: &[Option<CaseMark>], index: usize| {
            marks[index].is_none() && !is_skipped(cases, marks, index, self.most_time_outs)
        };
        let halt = find_first(self.jobs, cases.len(), |index| {
            if !is_to_run(&so_far.lock().marks, index) {
                return None;
            }
            let attended = crowd::attend(false, || self.run_as(&self.runner.program.command, &cases[index], budget));
            let is_chancy = |outcome: Outcome| {
                matches!(outcome, Outcome::Crashed | Outcome::TimedOut)
                    || (attended.was_disturbed && !outcome.is_pass())
            };
            match attended.result {
                Ok(result) if is_chancy(result.outcome) => {
                    so_far.lock().marks[index] = Some(CaseMark::of(&result));
                    doubtful.lock().push(index);
                }
                Ok(result) => settle(index, result),
                Err(CaseError::Trouble(_)) => doubtful.lock().push(index),
                Err(halt) => return Some(halt),
            }
            None
        });
        halt.map_or(Ok(doubtful.into_inner()), |(_, halt)| Err(halt))
    }

    /// To be called with nothing else running.
    fn run_again(&self, case: &Case, first: Option<Outcome>, budget: &Budget) -> Result<CaseResult, CaseError> {
        let (program, lacked_room) = (self.runner.program, crowd::lacks_room());
        let mut result = self.run_as(&program.command, case, budget)?;
        if first.is_some_and(|first| first != result.outcome) {
            result.remark = Some(Remark::DifferedAlone);
        }
        if let Some(caution) = program.caution.as_ref().filter(|_| result.outcome == Outcome::TimedOut) {
            let optimised = self.run_as(&caution.optimised, case, budget)?;
            result = if optimised.outcome.is_pass() { optimised } else { result };
        }
        if lacked_room && !result.outcome.is_pass() { Err(CaseError::Trouble(crowd::no_room())) } else { Ok(result) }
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

    pub fn run_one(&self, case: &Case, budget: &Budget) -> Result<CaseResult, CaseError> {
        crowd::attend(false, || self.run_as(&self.runner.program.command, case, budget)).result
    }

    fn run_as(&self, command: &[String], case: &Case, budget: &Budget) -> Result<CaseResult, CaseError> {
        let limits = self.runner.limits;
        let start = |case: &Case| {
            let problem = self.call.problem(self.kind, &case.text);
            let limits = limits_for(&self.call, case, limits);
            let order = Order { command, call: &self.call, problem: &problem, limits, watches_all_files: false };
            self.runner.run(&order, budget).map_err(|cause| CaseError::of(cause, command))
        };
        let result = match self.examiner(case, budget) {
            Err(CaseError::InvalidCase) if self.kind.about().testing.asks_for_error_message => {
                let (valid, usual) = self.usual_speech(&start, budget)?;
                self.examiner(valid, budget)?.assess_refusal(start(case)?, usual, &self.call, &limits)
            }
            examiner => match examiner?.assess(start(case)?, &self.call, &limits)? {
                blank if blank.is_blank() && self.kind.about().testing.asks_for_error_message => {
                    Ok(blank.with_refusal_told(&self.usual_speech(&start, budget)?.1))
                }
                result => Ok(result),
            },
        };
        // A run that we cut short must not be taken for the program's failure.
        budget.check().map_err(|_| CaseError::Interrupted)?;
        result
    }

    fn usual_speech(
        &self,
        start: &dyn Fn(&Case) -> Result<Run, CaseError>,
        budget: &Budget,
    ) -> Result<&(Case, String), CaseError> {
        if let Some(known) = self.usual_speech.get() {
            return Ok(known);
        }
        let probes = suite::probes(self.kind, &Sizes::default(), budget).map_err(|_| CaseError::Interrupted)?;
        let valid = probes.into_iter().next().ok_or(CaseError::InvalidCase)?;
        let speech = start(&valid)?.speech();
        Ok(self.usual_speech.get_or_init(|| (valid, speech)))
    }

    pub(crate) fn examiner<'e>(&'e self, case: &'e Case, budget: &'e Budget) -> Result<Examiner<'e>, CaseError> {
        let problem = case.problem(&self.options, budget);
        budget.check().map_err(|_| CaseError::Interrupted)?;
        let terms = Terms { conventions: Some(self.conventions), ..Terms::open(budget) };
        Ok(Examiner { problem: problem.ok_or(CaseError::InvalidCase)?, options: &self.options, terms })
    }

    /// As SVG: the answer with its faults if the checker drew it, and else our own solution.
    pub fn picture(&self, failure: &Failure, most_bytes: usize, budget: &Budget) -> Option<String> {
        let checked = failure.result.checked.as_ref();
        if let Some(Ok(scene)) = checked.and_then(|(checked, _)| checked.judgement.scene.as_ref()) {
            return scene.svg_within(most_bytes);
        }
        let budget = budget.within(self.options.time_limit);
        let solution = failure.case.problem(&self.options, &budget)?.problem.clone().solve(&budget).ok()?;
        solution.scene(&budget)?.ok()?.svg_within(most_bytes)
    }
}

fn limits_for(call: &Call, case: &Case, limits: Limits) -> Limits {
    let enough = if call.first_answer { FIRST_ANSWER_BYTES + 4 * case.text.len() as u64 } else { u64::MAX };
    Limits { output_bytes: limits.output_bytes.min(enough), ..limits }
}

/// Whether the time-outs before a case rule it out.
pub fn is_skipped(cases: &[Case], marks: &[Option<CaseMark>], index: usize, most_time_outs: Option<usize>) -> bool {
    let has_timed_out = |&case: &usize| marks[case].as_ref().is_some_and(|mark| mark.outcome == Outcome::TimedOut);
    let time_outs = || (0..index).filter(has_timed_out);
    time_outs().filter(|&earlier| cases[earlier].family == cases[index].family).count() >= TIME_OUTS_IN_A_FAMILY
        || time_outs().take(TIME_OUTS_AT_THE_START).eq(0..TIME_OUTS_AT_THE_START)
        || most_time_outs.is_some_and(|most| time_outs().count() >= most)
}
