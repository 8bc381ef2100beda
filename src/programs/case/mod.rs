//! Running a program on one case, and judging its answer.

use std::{fmt, fs, io};

use super::Program;
use super::process::{self, Launcher, Limits};
use crate::core::job::{self, Checked, Document, JobOptions, ProblemFile};
use crate::core::puzzle::{Terms, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Judged(Verdict),
    Crashed,
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
}

impl Outcome {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Judged(verdict) if verdict.is_right())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Judged(verdict) => verdict.fmt(out),
            Self::Crashed => out.pad("crashed"),
            Self::TimedOut => out.pad("timed-out"),
            Self::OutOfMemory => out.pad("out-of-memory"),
            Self::TooMuchOutput => out.pad("too-much-output"),
        }
    }
}

pub struct CaseResult {
    pub outcome: Outcome,
    /// One line for people. It may quote the program, so it must be made printable.
    pub message: String,
    /// The first finding's, where the outcome is a verdict.
    pub code: Option<&'static str>,
    /// What was taken for the answer: a file, or standard output.
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The output as it was read and judged, where the outcome is a verdict.
    pub checked: Option<(Box<Checked>, Document)>,
}

/// Why a case has no result. None of these says anything about the program's answers.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error("cannot start {program}: {cause}")]
    CannotStart { program: String, cause: io::Error },
    #[error("cannot prepare a folder for the program: {0}")]
    Scratch(io::Error),
    /// The budget was cancelled, or ran out.
    #[error("the case was interrupted")]
    Interrupted,
}

/// Runs one program on any number of cases, from any number of threads.
pub struct Runner<'r> {
    program: &'r Program,
    launcher: &'r dyn Launcher,
    limits: Limits,
}

impl<'r> Runner<'r> {
    pub fn new(program: &'r Program, launcher: &'r dyn Launcher, limits: Limits) -> Self {
        Self { program, launcher, limits }
    }

    /// `text` is what `problem` was read from. The budget in `terms` bounds both the run and the check.
    pub fn run_case(
        &self,
        text: &str,
        problem: &ProblemFile,
        options: &JobOptions,
        terms: &Terms,
    ) -> Result<CaseResult, CaseError> {
        let Program { folder, command, input, .. } = self.program;
        fs::write(folder.join(input), text).map_err(CaseError::Scratch)?;
        let finished = process::run(self.launcher, command, folder, text.as_bytes(), &self.limits, terms.budget)
            .map_err(|cause| CaseError::CannotStart { program: command.join(" "), cause })?;
        let options = options.with_kind(Some(problem.kind));
        let document = Document::new("output".into(), None, finished.stdout.clone(), &options, terms.budget);
        let job::Outcome::Checked(checked) = job::check(&document, Some(problem), &options, terms) else {
            return Err(CaseError::Interrupted);
        };
        Ok(CaseResult {
            outcome: Outcome::Judged(checked.judgement.verdict()),
            message: checked.judgement.summary.clone(),
            code: checked.judgement.findings.first().map(|finding| finding.code),
            output: finished.stdout,
            stderr: finished.stderr,
            checked: Some((checked, document)),
        })
    }
}
