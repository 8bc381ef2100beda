//! Running a program on one case, and judging its answer.

mod answer;
mod failure;
mod refusal;
mod repetition;
mod runner;
mod scratch;
// They need a shell, and measures that only Linux gives.
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::io;
use std::time::Duration;

use puzzledrop_core::job::{Checked, Document};
use puzzledrop_core::puzzle::{Verdict, display_as_serialized};
use serde::{Deserialize, Serialize};

pub(crate) use self::answer::Examiner;
pub use self::runner::Runner;
pub(crate) use self::runner::{Order, Run};
use crate::launcher::is_our_trouble;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Crashed,
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
    #[serde(untagged)]
    Judged(Verdict),
}

impl Outcome {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Judged(verdict) if verdict.is_right())
    }
}

display_as_serialized!(Outcome);

pub struct CaseResult {
    pub outcome: Outcome,
    /// One line for people. It may quote the program, so it must be made printable.
    pub message: String,
    /// The first finding's, where the outcome is a verdict.
    pub code: Option<&'static str>,
    /// What was taken for the answer: a file, or standard output.
    pub output: Vec<u8>,
    /// Standard output, where the answer was to be in a file and that was not written.
    pub printed: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The output as it was read and judged, where the outcome is a verdict.
    pub checked: Option<(Box<Checked>, Document)>,
    /// Whether the output tries to solve this problem, rightly or not.
    pub is_about: bool,
    pub remark: Option<Remark>,
    pub cpu: Duration,
    pub memory_bytes: u64,
}

/// Something about a case that its outcome does not show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remark {
    ScreenWasBetter,
    /// It crashed or timed out, and did not do the same when it was run again.
    DifferedAlone,
}

impl CaseResult {
    fn bare(outcome: Outcome, message: String) -> Self {
        let [output, printed, stderr] = [const { Vec::new() }; 3];
        Self {
            outcome,
            message,
            code: None,
            output,
            printed,
            stderr,
            checked: None,
            is_about: false,
            remark: None,
            cpu: Duration::ZERO,
            memory_bytes: 0,
        }
    }
}

/// Why a case has no result. None of these says anything about the program's answers.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error("cannot start {program}: {cause}")]
    CannotStart { program: String, cause: io::Error },
    /// It is the machine's or ours, and may pass.
    #[error("programs cannot be run at present: {0}")]
    Trouble(io::Error),
    #[error("time ran out while its answer was checked")]
    Undecided,
    #[error("a fault in puzzledrop, not in the program: it made a case that it cannot read")]
    InvalidCase,
    /// The budget was cancelled, or ran out.
    #[error("stopped before the last case")]
    Interrupted,
}

impl CaseError {
    pub(crate) fn of(cause: io::Error, command: &[String]) -> Self {
        match cause.kind() {
            io::ErrorKind::Interrupted => Self::Interrupted,
            _ if is_our_trouble(&cause) => Self::Trouble(cause),
            _ => Self::CannotStart { program: command.first().cloned().unwrap_or_default(), cause },
        }
    }
}
