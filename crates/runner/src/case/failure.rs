//! Saying why a program gave no right answer, where the way it ended is the cause.

use puzzledrop_core::puzzle::Verdict;

use super::Outcome;
use crate::child;
use crate::process::{Ending, Finished, Limits, MAX_PROCESSES, MAX_THREADS};

/// What C++, Java and Python say when they are refused memory.
const OUT_OF_MEMORY: [&str; 3] = ["std::bad_alloc", "OutOfMemoryError", "MemoryError"];
/// What Python and Java say when a last "press Enter" finds no more input.
const END_OF_INPUT: [&str; 2] = ["EOFError", "NoSuchElementException"];
/// What a program written for Windows passes to `system`, only to tidy its window.
const WINDOWS_COMMANDS: [&str; 5] = ["cls", "pause", "color", "title", "chcp"];
const MAX_QUOTED_CHARS: usize = 200;

/// `None` if the verdict on the output tells more than the ending does. A right answer always counts.
pub fn explain(ending: Ending, verdict: Verdict, stderr: &[u8], limits: &Limits) -> Option<(Outcome, String)> {
    if verdict.is_right() || ending.is_success() {
        return None;
    }
    let stderr = String::from_utf8_lossy(stderr);
    let crash = |what: String| {
        let ran_out = OUT_OF_MEMORY.iter().any(|words| stderr.contains(words));
        let outcome = if ran_out { Outcome::OutOfMemory } else { Outcome::Crashed };
        (outcome, cause_in(&stderr).map_or(what.clone(), |cause| format!("{what}: {cause}")))
    };
    let (outcome, what) = match ending {
        // Some programs return any number from `main`, after a whole answer and with no complaint.
        Ending::Exited(..128) if verdict == Verdict::Wrong && stderr.trim().is_empty() => return None,
        Ending::Exited(1) if verdict == Verdict::Wrong && END_OF_INPUT.iter().any(|words| stderr.contains(words)) => {
            return None;
        }
        Ending::Waiting => return None,
        Ending::Exited(code) => crash(format!("exited with code {code}")),
        Ending::Signalled(signal) => crash(format!("was ended by {}", child::describe_signal(signal))),
        Ending::TimedOut => (Outcome::TimedOut, format!("used more than {} s of CPU time", limits.cpu.as_secs_f64())),
        Ending::Stalled => (Outcome::TimedOut, format!("waited for {} s and did not end", limits.idle().as_secs_f64())),
        Ending::OutOfMemory => {
            (Outcome::OutOfMemory, format!("used more than {} of memory", in_units(limits.memory_bytes)))
        }
        Ending::TooManyProcesses => {
            (Outcome::OutOfMemory, format!("started more than {MAX_PROCESSES} processes or {MAX_THREADS} threads"))
        }
        Ending::TooManyFiles => (Outcome::TooMuchOutput, "filled its folder with files".to_owned()),
        Ending::TooMuchOutput => (Outcome::TooMuchOutput, format!("wrote more than {}", in_units(limits.output_bytes))),
    };
    Some((outcome, format!("the program {what}")))
}

/// The shell's message, if the command went through a shell that could not find or execute the program.
pub fn shell_could_not_start(argv: &[String], finished: &Finished) -> Option<String> {
    let is_shell = matches!(argv, [shell, flag, ..] if shell.ends_with("sh") && flag == "-c");
    if !is_shell || !matches!(finished.ending, Ending::Exited(126 | 127)) || !finished.stdout.is_empty() {
        return None;
    }
    cause_in(&String::from_utf8_lossy(&finished.stderr))
}

/// Drops the shell's complaints about [`WINDOWS_COMMANDS`], which are harmless and would hide a real cause.
pub fn without_windows_commands(stderr: Vec<u8>) -> Vec<u8> {
    let is_complaint = |line: &[u8]| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.starts_with("sh: ")
            && line.trim_end().ends_with("not found")
            && line.split(": ").any(|part| WINDOWS_COMMANDS.contains(&part))
    };
    stderr.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_complaint(line)).flatten().copied().collect()
}

/// The last line that is not indented. Java's stack traces and Python's are, and the errors themselves are not.
fn cause_in(stderr: &str) -> Option<String> {
    let line = stderr.lines().rfind(|line| line.starts_with(|first: char| !first.is_whitespace()))?;
    Some(line.trim_end().chars().take(MAX_QUOTED_CHARS).collect())
}

fn in_units(bytes: u64) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{} KiB", bytes >> 10) }
}
