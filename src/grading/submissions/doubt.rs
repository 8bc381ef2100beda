//! Why it is not certain what a student handed in.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum SubmissionDoubt {
    #[error("the dates of the attempts cannot be read, so the latest is not known")]
    UnknownLatestAttempt,
    #[error("the date `{0}` cannot be read, so it may be after the assignment closed")]
    MayBeAfterClosing(String),
    #[error("the work was changed after the assignment closed, and the download holds no earlier version")]
    ChangedAfterClosing,
    #[error("the download's name `{0}` does not tell this student's work from somebody else's")]
    Namesakes(String),
    #[error("the group {0} handed in different submissions")]
    DifferentInGroup(String),
    #[error("the course site holds only a draft, which was not submitted")]
    Draft,
    #[error("the course site says that work was submitted, but the download lacks it")]
    NotInDownload,
    #[error("{0} is still being written")]
    BeingWritten(String),
}
