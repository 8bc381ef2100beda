//! Running one command within limits.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::core::budget::Budget;

/// What a command may use, together with every process that it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    pub memory_bytes: u64,
    /// For standard output, and for each file.
    pub output_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu: Duration::from_secs(2), memory_bytes: 512 << 20, output_bytes: 8 << 20 }
    }
}

/// Decides how a command is started. Every build and every case starts through one.
pub trait Launcher: Sync {
    fn command(&self, program: &str, arguments: &[String], folder: &Path, limits: &Limits) -> Command;
}

/// Starts a command with the user's own rights.
pub struct Direct;

impl Launcher for Direct {
    fn command(&self, program: &str, arguments: &[String], folder: &Path, _: &Limits) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder);
        command
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// It used up its CPU time.
    TimedOut,
    /// It waited, using little CPU time, until the limit on the clock.
    Stalled,
    OutOfMemory,
    TooMuchOutput,
}

impl Ending {
    pub fn is_success(self) -> bool {
        self == Self::Exited(0)
    }
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub cpu: Duration,
}

/// Runs `argv` in `folder`, and types `typed`. The error is `Interrupted` if the budget ends first.
pub fn run(
    launcher: &dyn Launcher,
    argv: &[String],
    folder: &Path,
    typed: &[u8],
    limits: &Limits,
    budget: &Budget,
) -> io::Result<Finished> {
    let (program, arguments) = argv.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    budget.check().map_err(|_| io::ErrorKind::Interrupted)?;
    let mut input = tempfile::tempfile()?;
    input.write_all(typed)?;
    input.rewind()?;
    let start = Instant::now();
    let output = launcher.command(program, arguments, folder, limits).stdin(input).output()?;
    let ending = output.status.code().map_or(Ending::Signalled(0), Ending::Exited);
    Ok(Finished { ending, stdout: output.stdout, stderr: output.stderr, cpu: start.elapsed() })
}
