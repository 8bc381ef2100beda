//! What the planner asks of a worker, and what it hears back.

use std::sync::Arc;

use puzzledrop_files::{Listing, Node, RelPath};

pub use crate::execute::{FIRST_TRY_BYTES, TaskError, TaskResult};
use crate::results::{FileResult, Results};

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
