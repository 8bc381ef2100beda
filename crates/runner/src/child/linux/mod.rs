//! A child on Linux. One thread serves its three pipes, and is woken at once when it ends.

mod keyboard;
mod limits;
mod procfs;
mod reaper;
mod watchdog;

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{self, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::Mode;
use rustix::io::Errno;
use rustix::process::{self as system, Pid, PidfdFlags, Signal, WaitId, WaitIdOptions};

use self::keyboard::Keyboard;
pub use self::limits::lift_own_limits;
use self::procfs::InputWatch;
pub use self::reaper::{spawn_helper, wait_for_starting_children};
use super::{Backstop, Output, Typing, Usage};

/// The most that a pipe can hold by default. No more is read in one go, so that a flood cannot keep us from measuring.
const READ_BYTES: u64 = 1 << 20;

/// Dropping it ends the child and its descendants.
pub struct Child<'t> {
    process: process::Child,
    pid: Pid,
    /// It becomes readable when the child ends. Without it, as on old kernels, the end is seen at the next timeout.
    pidfd: Option<OwnedFd>,
    keyboard: Keyboard<'t>,
    input: InputWatch,
    /// How much was left to type when it was last measured.
    untyped: usize,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    /// The process groups in its tree when it was last measured.
    groups: Vec<Pid>,
    status: Option<ExitStatus>,
}

impl<'t> Child<'t> {
    pub fn spawn(mut command: Command, typing: Typing<'t>, backstop: Backstop) -> io::Result<Self> {
        let (keyboard, stdin) = Keyboard::new(typing)?;
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        for pipe in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            // A child that runs as another user could not open it again as /dev/stdin or /dev/stdout.
            _ = rustix::fs::fchmod(pipe, Mode::from_raw_mode(0o666));
        }
        let input_pipe = rustix::fs::fstat(&stdin)?.st_ino;
        command.stdin(stdin).stdout(stdout_end).stderr(stderr_end);
        limits::confine(&mut command, backstop);
        let process = reaper::spawn(command)?;
        let pid = Pid::from_child(&process);
        let (stdout, stderr, input) = (Some(stdout), Some(stderr), InputWatch::new(pid, input_pipe));
        let pidfd = system::pidfd_open(pid, PidfdFlags::empty()).ok();
        let child =
            Self { process, pid, pidfd, keyboard, input, untyped: 0, stdout, stderr, groups: Vec::new(), status: None };
        for pipe in child.stdout.iter().chain(&child.stderr) {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        Ok(child)
    }

    /// Waits until something happens, then types and reads what it can. Returns whether the child has ended.
    pub fn exchange(&mut self, timeout: Duration, output: &mut Output) -> io::Result<bool> {
        let timeout = self.keyboard.pause().map_or(timeout, |pause| pause.min(timeout));
        let readable =
            self.stdout.iter().chain(&self.stderr).map(AsFd::as_fd).chain(self.pidfd.iter().map(AsFd::as_fd));
        let mut events: Vec<PollFd> = readable.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        let writable = self.keyboard.pipe_to_watch();
        events.extend(writable.map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
        match poll(&mut events, Timespec::try_from(timeout).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let has_room = writable.and(events.last()).is_some_and(|event| !event.revents().is_empty());

        let is_due = self.keyboard.is_due(has_room, |is_dialogue| self.input.is_waiting(is_dialogue));
        self.read(output)?;
        if is_due {
            output.pauses.extend(self.keyboard.has_a_key().then_some(output.stdout.len()));
            self.keyboard.write();
        }
        // The child is not reaped yet, so its id cannot pass to a stranger before its group is killed.
        let has_exited = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(system::waitid(WaitId::Pid(self.pid), has_exited)?.is_some())
    }

    pub fn wants_more_keys(&self) -> bool {
        self.keyboard.is_exhausted
    }

    /// That of the child itself, and of the descendants that it has waited for.
    pub fn cpu(&self) -> Duration {
        procfs::cpu(self.pid)
    }

    pub fn usage(&mut self, memory_limit: u64) -> Usage {
        let mut usage;
        (usage, self.groups) = procfs::measure(self.pid, memory_limit);
        // A child that takes line after line is waiting for us, which is no idleness of its own.
        usage.is_busy |= std::mem::replace(&mut self.untyped, self.keyboard.bytes_left()) != self.untyped;
        usage
    }

    /// Sees to it that the processes last measured are ended even if we are killed.
    pub fn guard_against_our_death(&self) {
        // In a sandbox we are the first process, and all others end with us.
        if !system::getpid().is_init() {
            watchdog::watch(self.pid, &self.groups);
        }
    }

    /// Ends whatever still runs, and reads what is left in the pipes.
    pub fn finish(mut self, output: &mut Output) -> io::Result<ExitStatus> {
        let status = self.end()?;
        self.read(output)?;
        Ok(status)
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        _ = system::kill_process_group(self.pid, Signal::KILL);
        watchdog::watch(self.pid, &[]);
        let status = self.process.wait()?;
        self.status = Some(status);
        reaper::end_orphans_of(self.pid);
        Ok(status)
    }

    fn read(&mut self, output: &mut Output) -> io::Result<()> {
        for (stream, bytes) in [(&mut self.stdout, &mut output.stdout), (&mut self.stderr, &mut output.stderr)] {
            let Some(pipe) = stream else { continue };
            match pipe.take(READ_BYTES).read_to_end(bytes) {
                Ok(count) if (count as u64) < READ_BYTES => *stream = None,
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        _ = self.end();
    }
}
