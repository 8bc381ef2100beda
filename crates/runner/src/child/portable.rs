//! A child on Windows or macOS, through temporary files.
//!
//! The clock stands in for CPU time, memory is not measured, and the input is there all at once.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::NamedTempFile;

use super::{Backstop, Output, Typing, Usage};

const READ_BYTES: u64 = 16 << 20;

pub struct Child {
    /// The child with all that it starts. `None` once they have ended.
    family: Option<Box<dyn ChildWrapper>>,
    started: Instant,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Child {
    pub fn spawn(mut command: Command, typing: Typing, _: Backstop) -> io::Result<Self> {
        let mut stdin: File = tempfile::tempfile()?;
        stdin.write_all(typing.text)?;
        stdin.rewind()?;
        let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
        command.stdin(stdin).stdout(stdout.reopen()?).stderr(stderr.reopen()?);
        Ok(Self { family: Some(spawn_family(command.into())?), started: Instant::now(), stdout, stderr })
    }

    pub fn exchange(&mut self, timeout: Duration, output: &mut Output) -> io::Result<bool> {
        std::thread::sleep(timeout.min(Duration::from_millis(1)));
        self.read(output)?;
        // Only the child itself is waited for, and not what it has left running.
        self.family.as_mut().map_or(Ok(true), |family| Ok(family.inner_mut().try_wait()?.is_some()))
    }

    pub fn usage(&mut self) -> Usage {
        Usage { cpu: self.started.elapsed(), is_busy: true, ..Usage::default() }
    }

    pub fn guard_against_our_death(&self) {}

    pub fn finish(mut self, output: &mut Output) -> io::Result<ExitStatus> {
        let status = self.end()?;
        self.read(output)?;
        Ok(status)
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        let mut family = self.family.take().ok_or(io::ErrorKind::NotFound)?;
        // This fails if none of them is left.
        _ = family.start_kill();
        family.wait()
    }

    fn read(&mut self, output: &mut Output) -> io::Result<()> {
        self.stdout.as_file().take(READ_BYTES).read_to_end(&mut output.stdout)?;
        self.stderr.as_file().take(READ_BYTES).read_to_end(&mut output.stderr).map(drop)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.end();
    }
}

/// Windows ends the job even if we are killed.
#[cfg(windows)]
fn spawn_family(mut command: CommandWrap) -> io::Result<Box<dyn ChildWrapper>> {
    silence_crash_dialogs();
    command.wrap(process_wrap::std::KillOnDrop).wrap(process_wrap::std::JobObject).spawn()
}

/// Makes a child that crashes, or lacks a DLL, end at once, where it would wait behind a dialog. std has no such call.
#[cfg(windows)]
#[allow(unsafe_code)]
fn silence_crash_dialogs() {
    use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};
    // SAFETY: the call takes no pointer, and only sets flags that children inherit.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

#[cfg(unix)]
fn spawn_family(mut command: CommandWrap) -> io::Result<Box<dyn ChildWrapper>> {
    command.wrap(process_wrap::std::ProcessGroup::leader()).spawn()
}

pub fn wait_for_starting_children() {}
