//! What a grading may use of the machine, and why it may fail.

use std::time::Duration;

use puzzledrop_core::budget::{Budget, OutOfTime};
use puzzledrop_files::ReadError;
use puzzledrop_runner::sandbox::Sandbox;

use crate::cache::Cache;

pub struct Resources<'r> {
    pub cache: &'r dyn Cache,
    /// It is needed if the assignment asks for a program.
    pub sandbox: Option<&'r Sandbox>,
    pub budget: &'r Budget,
    /// A random number, for the cases of a class whose history has no seed yet.
    pub fresh_seed: u64,
    /// How many students are graded at once.
    pub workers: usize,
    /// How many bytes of answers may be in memory at once.
    pub answer_bytes: u64,
    /// A file that is open for writing holds up the class until it has been quiet for so long.
    pub patience: Duration,
    /// It is told how many students are done and how many there are: at the start, and after each one.
    pub on_progress: &'r (dyn Fn(usize, usize) + Sync),
}

/// Why there are no marks.
#[derive(Debug)]
pub enum GradingError {
    /// A program needs this command, which is ours to provide.
    MissingTool(String),
    /// A file is still changing, or the grading was interrupted, so it must be tried again.
    Unsettled(ReadError),
}

impl From<ReadError> for GradingError {
    fn from(unsettled: ReadError) -> Self {
        Self::Unsettled(unsettled)
    }
}

impl From<OutOfTime> for GradingError {
    fn from(interrupted: OutOfTime) -> Self {
        Self::Unsettled(interrupted.into())
    }
}
