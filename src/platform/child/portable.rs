//! A child on any system, through temporary files.
//!
//! The clock stands in for CPU time, memory is not measured, the input is there all at once, and only the child itself
//! is ended.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{self, Command, ExitStatus};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::{Backstop, Output, Typing, Usage};

const READ_BYTES: u64 = 16 << 20;

pub struct Child {
    process: process::Child,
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
        let process = command.stdin(stdin).stdout(stdout.reopen()?).stderr(stderr.reopen()?).spawn()?;
        Ok(Self { process, started: Instant::now(), stdout, stderr })
    }

    pub fn exchange(&mut self, timeout: Duration, output: &mut Output) -> io::Result<bool> {
        std::thread::sleep(timeout.min(Duration::from_millis(1)));
        self.read(output)?;
        Ok(self.process.try_wait()?.is_some())
    }

    pub fn usage(&mut self) -> Usage {
        Usage { cpu: self.started.elapsed(), is_busy: true, ..Usage::default() }
    }

    pub fn guard_against_our_death(&self) {}

    pub fn finish(mut self, output: &mut Output) -> io::Result<ExitStatus> {
        self.process.kill()?;
        let status = self.process.wait()?;
        self.read(output)?;
        Ok(status)
    }

    fn read(&mut self, output: &mut Output) -> io::Result<()> {
        self.stdout.as_file().take(READ_BYTES).read_to_end(&mut output.stdout)?;
        self.stderr.as_file().take(READ_BYTES).read_to_end(&mut output.stderr).map(drop)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn wait_for_starting_children() {}
