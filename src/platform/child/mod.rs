//! A child process with everything that it starts: typing to it, reading from it, measuring it and ending it.

#[cfg(target_os = "linux")]
mod linux;
// It is compiled in tests everywhere, so that it cannot decay unnoticed.
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", allow(dead_code))]
mod portable;

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(target_os = "linux")]
pub use linux::{Child, wait_for_starting_children};
#[cfg(not(target_os = "linux"))]
pub use portable::{Child, wait_for_starting_children};

/// What goes to standard input, which is closed after it.
#[derive(Clone, Copy)]
pub struct Typing<'t> {
    pub text: &'t [u8],
    /// So many of the first lines are each held back until the child waits for more.
    pub single_lines: usize,
}

/// Limits that the system enforces on each process, even when we are gone.
#[derive(Clone, Copy)]
pub struct Backstop {
    pub cpu_seconds: u64,
    pub file_bytes: u64,
}

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Summed over a child and its descendants.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    /// What is resident, without mapped files such as libraries.
    pub memory_bytes: u64,
    /// To files and pipes.
    pub written_bytes: u64,
    pub processes: usize,
    pub threads: usize,
    /// Whether some thread is running, or waits for a core or a disk.
    pub is_busy: bool,
}

/// The signal that ended the child, or the command that it ran: shells and sandboxes exit with 128 more than that.
pub fn signal_of(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status)
        .or(status.code().map(|code| code - 128).filter(|signal| (1..32).contains(signal)));
    #[cfg(not(unix))]
    return status.code().and(None);
}

/// Whether the child was ended for passing [`Backstop::file_bytes`].
pub fn wrote_too_large_a_file(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return signal_of(status) == Some(libc::SIGXFSZ);
    #[cfg(not(unix))]
    return signal_of(status).is_some();
}

/// Names a signal, with the causes that a student should look for.
pub fn describe_signal(signal: i32) -> String {
    let description = match signal {
        #[cfg(unix)]
        libc::SIGSEGV | libc::SIGBUS => "a segmentation fault (a bad index or pointer, or recursion that is too deep)",
        #[cfg(unix)]
        libc::SIGABRT => "an abort (a failed assertion, an uncaught exception or a damaged heap)",
        #[cfg(unix)]
        libc::SIGFPE => "an arithmetic error (such as a division by zero)",
        #[cfg(unix)]
        libc::SIGILL | libc::SIGTRAP => "an illegal instruction (often a function that lacks its `return`)",
        _ => return format!("signal {signal}"),
    };
    description.to_owned()
}
