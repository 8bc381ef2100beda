//! Why a program has no results.

use puzzledrop_files::ReadError;

use crate::doubt::ReviewReason;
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
