//! Trying one way to call a program on the probes, and keeping count of what that costs.

use std::path::PathBuf;
use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::{self, Case};
use puzzledrop_core::puzzle::Sizes;

use crate::call::Call;
use crate::case::{CaseError, Order, Run};
use crate::crowd;
use crate::process::{Ending, Limits};
use crate::trial::Trial;

/// A probe is so small that no program needs more.
const PROBE_CPU: Duration = Duration::from_secs(5);
const PROBE_OUTPUT_BYTES: u64 = 256 << 10;
/// Of the files that one run writes, so many are judged.
const MOST_JUDGED_FILES: usize = 8;

pub struct Prober<'p> {
    pub trial: &'p Trial<'p>,
    pub probes: Vec<Case>,
    budget: &'p Budget,
    pub spent: Spent,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Spent {
    pub runs: usize,
    pub time_outs: usize,
    /// CPU time and idle time, neither of which grows on a busy machine.
    pub time: Duration,
}

/// What a run on the first probe showed.
pub struct Sighting {
    pub run: Run,
    /// Where an answer about the probe is: in a file, or with `None` on the screen.
    pub answer: Option<Option<PathBuf>>,
    /// Whether there is something like an answer, if only to another problem.
    pub has_attempt: bool,
}

/// A call that gives answers about the probes.
#[derive(Clone)]
pub struct Find {
    pub call: Call,
    /// The sum of its shares of the probes.
    pub score: f64,
    pub is_perfect: bool,
}

impl<'p> Prober<'p> {
    pub fn new(trial: &'p Trial<'p>, sizes: &Sizes, budget: &'p Budget) -> Result<Self, CaseError> {
        let probes = suite::probes(trial.kind, sizes, budget).map_err(|_| CaseError::Interrupted)?;
        if probes.is_empty() {
            Err(CaseError::InvalidCase)
        } else {
            Ok(Self { trial, probes, budget, spent: Spent::default() })
        }
    }

    /// The size of the probes, if all have the same.
    pub fn side(&self) -> Option<usize> {
        self.probes[0].side.filter(|&side| self.probes.iter().all(|probe| probe.side == Some(side)))
    }

    fn limits(&self) -> Limits {
        let Limits { cpu, memory_bytes, output_bytes } = self.trial.runner.limits;
        let enough = PROBE_OUTPUT_BYTES + 64 * self.probes[0].text.len() as u64;
        Limits { cpu: cpu.min(PROBE_CPU), memory_bytes, output_bytes: output_bytes.min(enough) }
    }

    fn run(&mut self, call: &Call, probe: usize, watches_all_files: bool) -> Result<Run, CaseError> {
        let (runner, problem) = (&self.trial.runner, call.problem(self.trial.kind, &self.probes[probe].text));
        let order = Order {
            command: &runner.program.command,
            call,
            problem: &problem,
            limits: self.limits(),
            watches_all_files,
        };
        let run = crowd::reliably(|| runner.run(&order, self.budget), |_| true);
        let run = run.map_err(|cause| CaseError::of(cause, order.command))?;
        self.spent.runs += 1;
        self.spent.time += run.finished.cpu + run.finished.idle;
        self.spent.time_outs += usize::from(matches!(run.finished.ending, Ending::TimedOut | Ending::Stalled));
        Ok(run)
    }

    /// Looks at the screen and at every changed file. Of equal answers, a file's is taken.
    pub fn look(&mut self, call: &Call) -> Result<Sighting, CaseError> {
        let run = self.run(call, 0, true)?;
        let examiner = self.trial.examiner(&self.probes[0], self.budget)?;
        let mut best = (None, examiner.on_screen(&run.finished, call)?);
        let mut has_attempt = best.1.checked.is_attempt();
        for (path, text) in run.written.iter().take(MOST_JUDGED_FILES).rev() {
            let judged = examiner.in_file(text, call)?;
            has_attempt |= judged.checked.is_attempt();
            if judged.rank() >= best.1.rank() {
                best = (Some(path.clone()), judged);
            }
        }
        let answer = best.1.is_about.then_some(best.0);
        Ok(Sighting { run, answer, has_attempt })
    }

    /// Runs the probes as cases are run. It gives up once they cannot reach `least_score`, or most are not answered.
    pub fn confirm(&mut self, call: &Call, least_score: f64) -> Result<Option<Find>, CaseError> {
        let (count, mut score, mut unanswered) = (self.probes.len(), 0.0, 0);
        for probe in 0..count {
            let run = self.run(call, probe, false)?;
            let is_costly = !matches!(run.finished.ending, Ending::Exited(_) | Ending::Signalled(_) | Ending::Waiting);
            let result = self.trial.examiner(&self.probes[probe], self.budget)?.assess(run, call, &self.limits())?;
            score += result.checked.and_then(|(checked, _)| checked.judgement.score).map_or(0.0, |score| score.share());
            unanswered += usize::from(!result.is_about);
            let is_hopeless = score + ((count - probe - 1) as f64) < least_score || 2 * unanswered > count;
            if is_hopeless || (probe == 0 && is_costly && !result.is_about) {
                return Ok(None);
            }
        }
        Ok(Some(Find { call: call.clone(), score, is_perfect: score >= count as f64 }))
    }
}
