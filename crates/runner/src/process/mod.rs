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
use serde::{Deserialize, Serialize};

use super::folder;
use crate::child::{self, Backstop, Child, Output, Typing, Usage};

pub const MAX_PROCESSES: usize = 256;
pub const MAX_THREADS: usize = 1024;
/// All files together may take so many times the limit on one.
const FULL_FILES: u64 = 32;
/// A program's folder may hold so much with its sources, which take at most a third of each.
const MAX_FOLDER_BYTES: u64 = 1 << 30;
const MAX_FOLDER_ENTRIES: usize = 30_000;
/// A slow disk is not the command's fault, but one that waits in the kernel for ever must end.
const DISK_ALLOWANCE: u32 = 20;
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
/// Only the launcher's own variable sets the stack of the main thread.
const JAVA_OPTIONS: &str = "JDK_JAVA_OPTIONS";
/// Each thread reserves as much as the stack may take.
pub const MAX_STACK_BYTES: u64 = 1 << 30;

/// What a command may use, together with every process that it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// A command, what is typed to it, and what it may use.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Invocation {
    pub argv: Vec<String>,
    pub typed: String,
    /// How many of the first lines answer prompts.
    pub keys: usize,
    /// Whether it is ended when it waits for more than is typed. Otherwise its input is closed.
    pub stop_when_waiting: bool,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// It waited for another key, and was ended.
    Waiting,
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
        matches!(self, Self::Exited(0) | Self::Waiting)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// How much of `stdout` there was when each key was typed.
    pub pauses: Vec<usize>,
    pub cpu: Duration,
    pub idle: Duration,
    /// The most that any sample showed.
    pub memory_bytes: u64,
}

impl Finished {
    /// What it printed before the first key, and after each one.
    pub fn screens(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        let mut cuts: Vec<usize> = [0].iter().chain(&self.pauses).map(|&at| at.min(self.stdout.len())).collect();
        cuts.push(self.stdout.len());
        (1..cuts.len()).map(move |at| &self.stdout[cuts[at - 1]..cuts[at]])
    }
}

/// Runs a command in `folder`. `prepare` makes it from its program and arguments.
pub(crate) fn run(
    prepare: &dyn Fn(&str, &[String]) -> Command,
    invocation: &Invocation,
    folder: &Path,
    budget: &Budget,
) -> io::Result<Finished> {
    let Invocation { argv, typed, keys, stop_when_waiting, limits } = invocation;
    let argv = if *stop_when_waiting { unbuffered(argv) } else { argv.clone() };
    let (program, arguments) = argv.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    budget.check().map_err(|_| io::ErrorKind::Interrupted)?;
    let mut command = prepare(program, arguments);
    if *stop_when_waiting {
        command.env("PYTHONUNBUFFERED", "1");
    }
    let stack_bytes = limits.memory_bytes.min(MAX_STACK_BYTES);
    let is_java =
        argv.iter().flat_map(|word| word.split([' ', '/', '\\'])).any(|name| matches!(name, "java" | "java.exe"));
    if is_java {
        // A JVM sizes its heap and its helper threads by the machine, and would spend our limits on them.
        let (heap_kib, stack_kib) = ((limits.memory_bytes / 4 * 3) >> 10, stack_bytes >> 10);
        command
            .env(JAVA_OPTIONS, format!("-Xmx{heap_kib}k -Xss{stack_kib}k -XX:ActiveProcessorCount=1 -XX:-UsePerfData"));
    }
    let single_lines = keys + if is_java { SINGLE_LINES_FOR_JAVA } else { SINGLE_LINES };
    let typing = Typing { text: typed.as_bytes(), single_lines, is_dialogue: *stop_when_waiting };
    let backstop = Backstop {
        cpu_seconds: limits.cpu.as_secs().saturating_add(2),
        file_bytes: limits.output_bytes.saturating_add(1),
        stack_bytes,
    };

    let mut child = Child::spawn(command, typing, backstop)?;
    let mut output = Output::default();
    let mut meter = Meter::new(limits, folder);
    let passed_limit = supervise(&mut child, &mut output, &mut meter, budget)?;
    let cpu = meter.cpu.max(child.cpu());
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
    let (stderr, Meter { idle, memory_bytes, .. }) = (without_java_notice(output.stderr), meter);
    Ok(Finished { ending, stdout: output.stdout, stderr, pauses: output.pauses, cpu, idle, memory_bytes })
}

/// C keeps its prompts and its answer in a buffer while its output is no terminal, unless `stdbuf` tells it not to.
fn unbuffered(argv: &[String]) -> Vec<String> {
    const STDBUF: &str = "/usr/bin/stdbuf";
    let is_own_program = argv.first().is_some_and(|program| program.starts_with("./")) && Path::new(STDBUF).exists();
    [STDBUF, "-o0"].map(str::to_owned).into_iter().filter(|_| is_own_program).chain(argv.iter().cloned()).collect()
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
        if child.wants_more_keys() {
            return Ok(Some(Ending::Waiting));
        }
        if is_flooded(output, meter.limits) {
            return Ok(Some(Ending::TooMuchOutput));
        }
        if meter.sampled.elapsed() >= SAMPLE_INTERVAL {
            let passed_limit = meter.record(&child.usage(meter.limits.memory_bytes));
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
    memory_bytes: u64,
}

impl<'l> Meter<'l> {
    fn new(limits: &'l Limits, folder: &'l Path) -> Self {
        let [cpu, idle] = [Duration::ZERO; 2];
        Self { limits, folder, samples: 0, sampled: Instant::now(), cpu, idle, memory_bytes: 0 }
    }

    fn record(&mut self, usage: &Usage) -> Option<Ending> {
        // A long gap means that we were suspended, which is not the command's fault.
        let gap = self.sampled.elapsed().min(10 * SAMPLE_INTERVAL);
        self.sampled = Instant::now();
        self.samples += 1;
        if !usage.is_busy && usage.cpu <= self.cpu {
            self.idle += if usage.waits_for_disk { gap / DISK_ALLOWANCE } else { gap };
        }
        (self.cpu, self.memory_bytes) = (self.cpu.max(usage.cpu), self.memory_bytes.max(usage.memory_bytes));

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
        } else if self.idle > self.limits.idle() {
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
    if stderr.starts_with(format!("NOTE: Picked up {JAVA_OPTIONS}").as_bytes())
        && let Some(line_end) = memchr::memchr(b'\n', &stderr)
    {
        stderr.drain(..=line_end);
    }
    stderr
}
