//! Running one command within limits.

// They need a shell, and measures that only Linux gives.
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use puzzledrop_core::budget::Budget;
use puzzledrop_files::platform::users::User;

use super::folder;
use crate::child::{self, Backstop, Child, Output, Typing, Usage};
use crate::command;

pub const MAX_PROCESSES: usize = 256;
pub const MAX_THREADS: usize = 1024;
/// All files together may take so many times the limit on one.
const FULL_FILES: u64 = 32;
/// A program's folder may hold so much with its sources, which take at most a third of each.
const MAX_FOLDER_BYTES: u64 = 1 << 30;
const MAX_FOLDER_ENTRIES: usize = 30_000;
/// The folder is measured once in so many samples.
const SAMPLES_FOR_FOLDER: u32 = 10;
/// How often a running command is measured. One that ends sooner is not waited for.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// So much is kept of each end of standard error: a compiler's cause comes first, and a crash's last.
const STDERR_END_BYTES: usize = 32 << 10;
/// A reader keeps all the input that it finds, so a program with several readers must be given single lines.
/// That takes time, so it is only done for the lines that answer menus and give sizes.
const SINGLE_LINES: usize = 4;
/// Java programs may open a new `Scanner` for every line.
const SINGLE_LINES_FOR_JAVA: usize = 50_000;
const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// What a command may use, together with every process that it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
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

impl Limits {
    /// How long a command may be idle in all. Waiting for a core is not idleness, so load changes no result.
    pub fn idle(&self) -> Duration {
        self.cpu.saturating_mul(2).saturating_add(Duration::from_secs(1))
    }

    /// The limit on the clock, for a command that is neither idle nor uses up its CPU time.
    fn clock(&self) -> Duration {
        self.cpu.saturating_mul(30).saturating_add(Duration::from_secs(30))
    }
}

/// Decides how a command is started. Every build and every case starts through one.
pub trait Launcher: Sync {
    fn command(&self, program: &str, arguments: &[String], folder: &Path) -> io::Result<Command>;

    /// Whether the commands are the user's own.
    fn trusts_commands(&self) -> bool;

    /// The user that commands run as, if that is not our own.
    fn user(&self) -> Option<User> {
        None
    }
}

/// Starts a command with the user's own rights.
pub struct Direct;

impl Launcher for Direct {
    fn command(&self, program: &str, arguments: &[String], folder: &Path) -> io::Result<Command> {
        Ok(command::in_folder(program, arguments, folder))
    }

    fn trusts_commands(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// It used up its CPU time.
    TimedOut,
    /// It waited, using little CPU time, for too long.
    Stalled,
    OutOfMemory,
    TooManyProcesses,
    TooMuchOutput,
    /// It filled its folder.
    TooManyFiles,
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
}

/// Runs `argv` in `folder`, and types `typed`. No process that it started is left when this returns.
///
/// The error is `Interrupted` if the budget ends first.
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
    let mut command = launcher.command(program, arguments, folder)?;
    let is_java =
        argv.iter().flat_map(|word| word.split([' ', '/', '\\'])).any(|name| matches!(name, "java" | "java.exe"));
    if is_java && !(launcher.trusts_commands() && std::env::var_os(JAVA_OPTIONS).is_some()) {
        // A JVM sizes its heap and its helper threads by the machine, and would spend our limits on them.
        let heap_kib = (limits.memory_bytes / 4 * 3) >> 10;
        command.env(JAVA_OPTIONS, format!("-Xmx{heap_kib}k -XX:ActiveProcessorCount=1 -XX:-UsePerfData"));
    }
    let typing = Typing { text: typed, single_lines: if is_java { SINGLE_LINES_FOR_JAVA } else { SINGLE_LINES } };
    let backstop = Backstop {
        cpu_seconds: limits.cpu.as_secs().saturating_add(2),
        file_bytes: limits.output_bytes.saturating_add(1),
    };

    let mut child = Child::spawn(command, typing, backstop)?;
    let mut output = Output::default();
    let mut meter = Meter::new(limits, folder);
    let passed_limit = supervise(&mut child, &mut output, &mut meter, budget)?;
    let cpu = meter.cpu.max(child.usage().cpu);
    let status = child.finish(&mut output)?;

    let ending = match (passed_limit, child::signal_of(status)) {
        (Some(ending), _) => ending,
        _ if is_flooded(&output, limits) || child::wrote_too_large_a_file(status) => Ending::TooMuchOutput,
        _ if cpu > limits.cpu => Ending::TimedOut,
        (None, Some(signal)) => Ending::Signalled(signal),
        (None, None) => Ending::Exited(status.code().unwrap_or(-1)),
    };
    output.stdout.truncate(usize::try_from(limits.output_bytes).unwrap_or(usize::MAX));
    keep_ends(&mut output.stderr);
    Ok(Finished { ending, stdout: output.stdout, stderr: without_java_notice(output.stderr) })
}

/// Serves the child until it ends or passes a limit, and returns the limit.
fn supervise(child: &mut Child, output: &mut Output, meter: &mut Meter, budget: &Budget) -> io::Result<Option<Ending>> {
    loop {
        let has_ended = child.exchange(SAMPLE_INTERVAL.saturating_sub(meter.sampled.elapsed()), output)?;
        keep_ends(&mut output.stderr);
        budget.check().map_err(|_| io::ErrorKind::Interrupted)?;
        if has_ended {
            return Ok(None);
        }
        if is_flooded(output, meter.limits) {
            return Ok(Some(Ending::TooMuchOutput));
        }
        if meter.sampled.elapsed() >= SAMPLE_INTERVAL {
            let passed_limit = meter.record(&child.usage());
            if passed_limit.is_some() {
                return Ok(passed_limit);
            }
            child.guard_against_our_death();
        }
    }
}

/// Holds samples of a command's usage against its limits.
struct Meter<'l> {
    limits: &'l Limits,
    folder: &'l Path,
    samples: u32,
    sampled: Instant,
    cpu: Duration,
    idle: Duration,
    clock: Duration,
}

impl<'l> Meter<'l> {
    fn new(limits: &'l Limits, folder: &'l Path) -> Self {
        let [cpu, idle, clock] = [Duration::ZERO; 3];
        Self { limits, folder, samples: 0, sampled: Instant::now(), cpu, idle, clock }
    }

    fn record(&mut self, usage: &Usage) -> Option<Ending> {
        // A long gap means that we were suspended, which is not the command's fault.
        let gap = self.sampled.elapsed().min(10 * SAMPLE_INTERVAL);
        self.sampled = Instant::now();
        self.samples += 1;
        self.clock += gap;
        if !usage.is_busy && usage.cpu <= self.cpu {
            self.idle += gap;
        }
        self.cpu = self.cpu.max(usage.cpu);

        if usage.processes > MAX_PROCESSES || usage.threads > MAX_THREADS {
            Some(Ending::TooManyProcesses)
        } else if usage.memory_bytes > self.limits.memory_bytes {
            Some(Ending::OutOfMemory)
        } else if self.samples.is_multiple_of(SAMPLES_FOR_FOLDER)
            && folder::is_larger_than(self.folder, MAX_FOLDER_BYTES, MAX_FOLDER_ENTRIES)
        {
            Some(Ending::TooManyFiles)
        } else if usage.written_bytes > self.limits.output_bytes.saturating_mul(FULL_FILES) {
            Some(Ending::TooMuchOutput)
        } else if self.cpu > self.limits.cpu {
            Some(Ending::TimedOut)
        } else if self.idle > self.limits.idle() || self.clock > self.limits.clock() {
            Some(Ending::Stalled)
        } else {
            None
        }
    }
}

fn is_flooded(output: &Output, limits: &Limits) -> bool {
    output.stdout.len() as u64 > limits.output_bytes
}

fn keep_ends(stderr: &mut Vec<u8>) {
    const GAP: &[u8] = b"\n[...]\n";
    if stderr.len() > 2 * STDERR_END_BYTES + GAP.len() {
        stderr.splice(STDERR_END_BYTES..stderr.len() - STDERR_END_BYTES, GAP.iter().copied());
    }
}

/// A JVM announces the options that we gave it, which is none of the program's doing.
fn without_java_notice(mut stderr: Vec<u8>) -> Vec<u8> {
    if stderr.starts_with(format!("Picked up {JAVA_OPTIONS}").as_bytes())
        && let Some(line_end) = memchr::memchr(b'\n', &stderr)
    {
        stderr.drain(..=line_end);
    }
    stderr
}
