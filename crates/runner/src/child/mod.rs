//! A child process with everything that it starts: typing to it, reading from it, measuring it and ending it.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(target_os = "linux")]
pub use linux::{Child, lift_own_limits, spawn_helper, wait_for_starting_children};
#[cfg(not(target_os = "linux"))]
pub use portable::{Child, wait_for_starting_children};

/// What goes to standard input.
#[derive(Clone, Copy)]
pub struct Typing<'t> {
    pub text: &'t [u8],
    /// So many of the first lines are each held back until the child waits for more.
    pub single_lines: usize,
    /// Whether even the first line waits for its prompt, and the input stays open after the last.
    pub is_dialogue: bool,
}

/// Limits that Linux enforces on each process, even when we are gone.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Backstop {
    pub cpu_seconds: u64,
    pub file_bytes: u64,
    pub stack_bytes: u64,
}

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The length of `stdout` when each line of a dialogue was typed.
    pub pauses: Vec<usize>,
}

/// Summed over a child and its descendants.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    /// What is resident, without mapped files such as libraries. Past the limit, shared pages count once.
    pub memory_bytes: u64,
    /// To files and pipes.
    pub written_bytes: u64,
    pub processes: usize,
    pub threads: usize,
    /// Whether some thread is running, or waits for a core or for us.
    pub is_busy: bool,
    pub waits_for_disk: bool,
}

/// The signal that ended the child, or the command that it ran: shells and sandboxes exit with 128 more than that.
///
/// On Windows it is the code of the exception.
pub fn signal_of(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status)
        .or(status.code().map(|code| code - 128).filter(|signal| (1..32).contains(signal)));
    #[cfg(windows)]
    return status.code().filter(|code| {
        matches!(code.cast_unsigned(), 0xC000_0000..=0xC000_FFFF | 0x4000_0015 | 0x8000_0003 | 0xE06D_7363)
    });
}

/// Whether the child was ended for passing [`Backstop::file_bytes`].
#[cfg_attr(windows, allow(unused_variables))]
pub fn wrote_too_large_a_file(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return signal_of(status) == Some(libc::SIGXFSZ);
    #[cfg(windows)]
    return false;
}

const ABORT: &str = "an abort (a failed assertion, an uncaught exception or a damaged heap)";
const ARITHMETIC: &str = "an arithmetic error (such as a division by zero)";
const ILLEGAL_INSTRUCTION: &str = "an illegal instruction (often a function that lacks its `return`)";

/// Names a signal, with the causes that a student should look for.
#[cfg(unix)]
pub fn describe_signal(signal: i32) -> String {
    let description = match signal {
        libc::SIGSEGV | libc::SIGBUS => "a segmentation fault (a bad index or pointer, or recursion that is too deep)",
        libc::SIGABRT => ABORT,
        libc::SIGFPE => ARITHMETIC,
        libc::SIGILL | libc::SIGTRAP => ILLEGAL_INSTRUCTION,
        _ => return format!("signal {signal}"),
    };
    description.to_owned()
}

/// Names an exception, with the causes that a student should look for and the code that Visual Studio shows.
#[cfg(windows)]
pub fn describe_signal(code: i32) -> String {
    let description = match code.cast_unsigned() {
        0xC000_0005 => "an access violation (a bad index or pointer)",
        0xC000_00FD => "a stack overflow (recursion that is too deep, or a large local array)",
        0xC000_0409 | 0xC000_0374 | 0x4000_0015 | 0xE06D_7363 => ABORT,
        0xC000_008E..=0xC000_0095 => ARITHMETIC,
        0xC000_001D | 0xC000_0096 => ILLEGAL_INSTRUCTION,
        0x8000_0003 => "a breakpoint (often a failed check in a debug build)",
        0xC000_0135 | 0xC000_0139 | 0xC000_007B => "a missing or unfit DLL",
        _ => "an exception",
    };
    format!("{description}, code {code:#010X}")
}
