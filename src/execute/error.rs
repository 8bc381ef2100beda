//! Why work on a file has no result yet.

use std::sync::Arc;
use std::time::Duration;

use puzzledrop_files::{ReadError, RelPath};

use crate::outbox::WriteError;
use crate::results::{FileResult, Results};

/// How long a new task is tried before it must queue with the slow ones.
pub const FIRST_TRY: Duration = Duration::from_millis(200);
/// A larger input goes straight to the queue of slow tasks.
pub const FIRST_TRY_BYTES: u64 = 1 << 20;

/// Why a task has no results yet.
#[derive(Debug, Clone, PartialEq)]
pub enum TaskError {
    /// It was interrupted, perhaps after finding out what problem the file is.
    NeedsLonger(Option<Arc<FileResult>>),
    /// The result must wait until the file has been quiet.
    TooEarly,
    /// This path is no longer what was scanned.
    Changed(RelPath),
    /// Somebody has this file open for writing.
    BeingWritten(RelPath),
    /// A write failed, or a read did for a reason that may pass.
    Failed(String),
}

pub type TaskResult = Result<Results, TaskError>;

impl TaskError {
    /// The error for a failed read of `path`. Callers deal with a refusal first, since that is a result to publish.
    pub fn of(unread: &ReadError, path: &RelPath) -> Self {
        match unread {
            ReadError::BeingWritten(file) => Self::BeingWritten(file.clone()),
            ReadError::Unavailable(why) => Self::Failed(why.clone()),
            ReadError::Interrupted => Self::NeedsLonger(None),
            ReadError::Changed | ReadError::Refused(_) => Self::Changed(path.clone()),
        }
    }
}

impl From<WriteError> for TaskError {
    fn from(error: WriteError) -> Self {
        Self::Failed(error.to_string())
    }
}
