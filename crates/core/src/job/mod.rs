//! Solving, checking, pairing and cross-checking files, whatever their kind.
//!
//! Bytes become a [`Document`], a job gives its [`Outcome`], and a [`Summary`] is what is kept of both.
//! The commands, the daemon and grading all call these functions, so they cannot disagree.

mod check;
pub mod crosscheck;
mod detect;
mod document;
mod doubt;
mod line_usage;
mod merge_conflict;
mod other_file;
mod outcome;
pub mod pairing;
pub mod request;
mod shrink;
mod solve;
pub mod suite;
mod summary;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub use check::{Checked, check};
pub use document::Document;
#[cfg(test)]
pub use doubt::judge;
pub use other_file::OtherFile;
pub use outcome::{Located, Outcome};
pub use shrink::{Effort, shrink};
pub use solve::{ProblemFile, solve, solve_and_release};
pub use summary::{Source, Status, Summary};

use crate::puzzles::{Kind, Puzzles};

/// The limits on one file, unless the settings give others.
pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
pub const DEFAULT_FILE_MIB: u64 = 256;

/// The part of the settings that the core needs.
#[derive(Debug, Clone, Default)]
pub struct JobOptions {
    /// The kind that every file is taken for, whatever it looks like.
    pub kind: Option<Kind>,
    pub puzzles: Puzzles,
    /// It is only quoted when time runs out. The caller's budget enforces it.
    pub time_limit: Duration,
}

impl JobOptions {
    #[must_use]
    pub fn with_kind(&self, kind: Option<Kind>) -> Self {
        Self { kind, ..self.clone() }
    }
}

/// Runs `work`, and turns a panic into a message, so that a bug affects only one file.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("a fault in puzzledrop, not in this file: {}", message.unwrap_or("no message"))
    })
}

/// Runs `work` on a pool of its own, so that one slow job cannot take the threads of another.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
