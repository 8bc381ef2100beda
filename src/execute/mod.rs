//! From the inbox through a job to the outbox: for one file, a batch of them, or an assignment.

mod assignment;
mod batch;
mod error;
mod executor;
mod file;
mod opened;
mod polling;
mod request;

pub use batch::{Batch, contents, partition};
pub use error::{FIRST_TRY, FIRST_TRY_BYTES, TaskError, TaskResult};
pub use executor::{Executor, check_folders, refuse_nesting};
pub use file::{FileJob, Pairing};

pub use self::opened::Opened;
