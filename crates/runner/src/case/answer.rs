//! Finding the answer in what a program wrote and printed, and judging it.

use std::time::Duration;

use puzzledrop_core::job::{self, Checked, Document, JobOptions, ProblemFile};
use puzzledrop_core::puzzle::{Score, Terms};
use puzzledrop_files::platform::shown;

use super::{CaseError, CaseResult, Outcome, Remark, Run, failure};
use crate::call::Call;
use crate::process::{Ending, Finished, Limits};

/// `test --seconds` sets the program's time, which may be far less than a check needs.
const LEAST_CHECKING_TIME: Duration = Duration::from_secs(60);
/// An answer that other problems follow is looked for in so many of the first lines.
const FIRST_ANSWER_LINES: usize = 150;
/// A dialogue's answer is looked for on so many of its last screens.
const LAST_SCREENS: usize = 6;

/// Judges texts as answers to one problem.
pub struct Examiner<'e> {
    pub problem: &'e ProblemFile,
    pub options: &'e JobOptions,
    pub terms: Terms<'e>,
}

pub struct Judged<'t> {
    pub text: &'t [u8],
    pub checked: Box<Checked>,
    pub document: Document,
    /// Whether it tries to solve this problem, rightly or not.
    pub is_about: bool,
}

impl Judged<'_> {
    pub fn share(&self) -> f64 {
        self.checked.judgement.score.map_or(0.0, Score::share)
    }

    pub fn rank(&self) -> (f64, bool) {
        (self.share(), self.is_about)
    }
}

impl Examiner<'_> {
    pub fn judge<'t>(&self, text: &'t [u8]) -> Result<Judged<'t>, CaseError> {
        let budget = self.terms.budget.within(self.options.time_limit.max(LEAST_CHECKING_TIME));
        let document = Document::new("output".to_owned(), None, text.to_vec(), self.options, &budget);
        match job::check(&document, Some(self.problem), self.options, &Terms { budget: &budget, ..self.terms }) {
            job::Outcome::Checked(checked) => {
                Ok(Judged { text, is_about: checked.is_about(&*self.problem.problem), checked, document })
            }
            // With a problem to check against, only the end of a budget leaves an answer unjudged.
            _ if self.terms.budget.check().is_ok() => Err(CaseError::Undecided),
            _ => Err(CaseError::Interrupted),
        }
    }

    /// The whole text, unless one of its `parts` is better.
    fn best<'t>(
        &self,
        whole: &'t [u8],
        parts: impl Iterator<Item = &'t [u8]>,
        call: &Call,
    ) -> Result<Judged<'t>, CaseError> {
        let mut best = self.judge(whole)?;
        let faults = |judged: &Judged| {
            judged.checked.judgement.score.map_or(usize::MAX, |_| judged.checked.judgement.findings.len())
        };
        for part in parts.filter(|part| part.len() < whole.len() && !part.trim_ascii().is_empty()) {
            if best.checked.judgement.verdict().is_right() {
                break;
            }
            let judged = self.judge(part)?;
            // An answer that is cut short would be blamed for what it lacks, and not for its real fault.
            let is_more_of_it = call.first_answer
                && judged.checked.judgement.score.is_some()
                && (best.text.len() == whole.len() || faults(&judged) <= faults(&best));
            if judged.rank() > best.rank() || (judged.rank() == best.rank() && is_more_of_it) {
                best = judged;
            }
        }
        Ok(best)
    }

    pub fn in_file<'t>(&self, text: &'t [u8], call: &Call) -> Result<Judged<'t>, CaseError> {
        self.best(text, beginnings(text, call), call)
    }

    /// A menu's words around the answer must not count against it, so each screen is also tried alone.
    pub fn on_screen<'t>(&self, finished: &'t Finished, call: &Call) -> Result<Judged<'t>, CaseError> {
        let screens = finished.screens().rev().take(LAST_SCREENS);
        self.best(&finished.stdout, screens.chain(beginnings(&finished.stdout, call)), call)
    }

    /// Where the file and the screen disagree, the better counts.
    pub fn assess(&self, run: Run, call: &Call, limits: &Limits) -> Result<CaseResult, CaseError> {
        let Run { finished, written, .. } = run;
        let in_file = written.first().map(|(_, text)| self.in_file(text, call)).transpose()?;
        let (judged, remark) = match in_file {
            Some(right) if right.checked.judgement.verdict().is_right() => (right, None),
            Some(in_file) => match self.on_screen(&finished, call)? {
                better if better.rank() > in_file.rank() => (better, Some(Remark::ScreenWasBetter)),
                _ => (in_file, None),
            },
            None => (self.on_screen(&finished, call)?, None),
        };
        let Judged { text, checked, document, is_about } = judged;
        let verdict = checked.judgement.verdict();
        let missing_file = call.output.as_deref().filter(|_| written.is_empty() && !is_about);
        let (output, printed) = match missing_file {
            Some(_) => (Vec::new(), finished.stdout.clone()),
            None => (text.to_vec(), Vec::new()),
        };
        // What becomes of the program's own problems afterwards says nothing about this one.
        let ending = if call.first_answer && (is_about || finished.ending == Ending::TooMuchOutput) {
            Ending::Exited(0)
        } else {
            finished.ending
        };
        let stderr = finished.stderr.clone();
        let (cpu, memory_bytes) = (finished.cpu, finished.memory_bytes);
        let result = |outcome, message| CaseResult {
            output,
            printed,
            stderr,
            remark,
            is_about,
            cpu,
            memory_bytes,
            ..CaseResult::bare(outcome, message)
        };
        if let Some((outcome, message)) = failure::explain(ending, verdict, &finished.stderr, limits) {
            return Ok(result(outcome, message));
        }
        let message = missing_file.map_or_else(
            || checked.judgement.summary.clone(),
            |path| format!("the program did not write {}", shown(path)),
        );
        let code = checked.judgement.findings.first().map(|finding| finding.code).filter(|_| !verdict.is_right());
        Ok(CaseResult { code, checked: Some((checked, document)), ..result(Outcome::Judged(verdict), message) })
    }
}

/// Where only the first answer counts: the text up to each of its first lines.
fn beginnings<'t>(text: &'t [u8], call: &Call) -> impl Iterator<Item = &'t [u8]> + use<'t> {
    let lines = if call.first_answer { FIRST_ANSWER_LINES } else { 0 };
    memchr::memchr_iter(b'\n', text).take(lines).map(|end| &text[..=end])
}
