//! Why a program has no results.

use std::io;

use puzzledrop_files::ReadError;
use puzzledrop_runner::launcher::is_our_trouble;

use crate::doubt::{ProgramDoubt, ReviewReason};
use crate::resources::GradingError;

pub enum ProgramError {
    /// A person must look at this student. The `messages` are the compiler's, if any.
    Review { reason: ReviewReason, messages: String },
    /// The whole grading must stop.
    Grading(GradingError),
}

impl ProgramError {
    pub fn doubt(reason: impl Into<ReviewReason>) -> Self {
        Self::Review { reason: reason.into(), messages: String::new() }
    }
}

impl From<ReadError> for ProgramError {
    fn from(unsettled: ReadError) -> Self {
        Self::Grading(unsettled.into())
    }
}

/// Trouble of ours stops the grading, so that it never becomes a student's result.
impl From<io::Error> for ProgramError {
    fn from(cause: io::Error) -> Self {
        if is_our_trouble(&cause) {
            ReadError::Unavailable(format!("programs cannot be run: {cause}")).into()
        } else {
            Self::doubt(ProgramDoubt::CannotRun(cause.to_string()))
        }
    }
}
