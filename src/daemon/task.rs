//! What the planner asks of a worker, and what it hears back.

use std::sync::Arc;
use std::time::Duration;

use puzzledrop_files::{Listing, Node, ReadError, RelPath};

use crate::outbox::WriteError;
use crate::results::{FileResult, Results};

/// How long a new task is tried before it must queue with the slow ones.
pub const FIRST_TRY: Duration = Duration::from_millis(200);
/// A larger input goes straight to the queue of slow tasks.
pub const FIRST_TRY_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    /// The unit's path. The task that writes the index and the cross-checks has the root.
    pub path: RelPath,
    pub work: Work,
    /// The bytes that it will read, or those that it will make if they are known to be more.
    pub size: u64,
    pub is_long: bool,
    /// Files that were written to and not seen closed. The task waits unless it can tell that nobody has them open.
    pub left_open: Listing,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Work {
    File {
        node: Node,
        mode: FileMode,
    },
    Archive(Node),
    /// The folder and all that is in it.
    Assignment(Listing),
    Overview {
        results: Results,
        with_crosschecks: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct FileMode {
    pub partner: Partner,
    /// Whether the file changed so recently that it may be incomplete. Only `solved` and `correct` are published then.
    pub is_early: bool,
    /// A folder beside it has a name that one of its outputs would take.
    pub has_name_clash: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub enum Partner {
    /// If the file is an answer, it is only identified.
    #[default]
    NotPairedYet,
    None,
    Problem(Arc<FileResult>, Node),
}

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
