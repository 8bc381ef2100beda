//! A child on Windows or macOS, through temporary files.
//!
//! The clock stands in for CPU time, memory is not measured, and silence stands in for waiting.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::NamedTempFile;

use super::{Backstop, Output, Typing, Usage};

const READ_BYTES: u64 = 16 << 20;
const MOST_KEYS: usize = 16;

/// A child that prints nothing for so long is taken to wait for a key.
const SILENCE: Duration = Duration::from_millis(250);

pub struct Child {
    /// The child with all that it starts. `None` once they have ended.
    family: Option<Box<dyn ChildWrapper>>,
    started: Instant,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    dialogue: Option<Dialogue>,
}

struct Dialogue {
    /// To a thread that writes them, since a pipe can be full.
    keyboard: Sender<Vec<u8>>,
    /// The last comes first.
    keys: Vec<Vec<u8>>,
    last_heard: Instant,
}

impl Dialogue {
    fn new(mut pipe: io::PipeWriter, Typing { text, single_lines, .. }: Typing) -> io::Result<Self> {
        let (keyboard, typed) = channel::<Vec<u8>>();
        std::thread::Builder::new().spawn(move || typed.into_iter().try_for_each(|key| pipe.write_all(&key)))?;
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        // Waiting for each of a problem's lines would take far too long.
        let mut keys: Vec<Vec<u8>> = lines.by_ref().take(single_lines.min(MOST_KEYS)).map(<[u8]>::to_vec).collect();
        keys.extend(Some(lines.flatten().copied().collect::<Vec<u8>>()).filter(|rest| !rest.is_empty()));
        keys.reverse();
        Ok(Self { keyboard, keys, last_heard: Instant::now() })
    }
}

impl Child {
    pub fn spawn(mut command: Command, typing: Typing, _: Backstop) -> io::Result<Self> {
        let mut dialogue = None;
        if typing.is_dialogue {
            let (reader, writer) = io::pipe()?;
            command.stdin(reader);
            dialogue = Some(Dialogue::new(writer, typing)?);
        } else {
            let mut stdin: File = tempfile::tempfile()?;
            stdin.write_all(typing.text)?;
            stdin.rewind()?;
            command.stdin(stdin);
        }
        let (stdout, stderr) = (NamedTempFile::new()?, NamedTempFile::new()?);
        command.stdout(stdout.reopen()?).stderr(stderr.reopen()?);
        Ok(Self { family: Some(spawn_family(command.into())?), started: Instant::now(), stdout, stderr, dialogue })
    }

    pub fn exchange(&mut self, timeout: Duration, output: &mut Output) -> io::Result<bool> {
        std::thread::sleep(timeout.min(Duration::from_millis(1)));
        let printed = output.stdout.len();
        self.read(output)?;
        if let Some(dialogue) = &mut self.dialogue {
            if output.stdout.len() > printed {
                dialogue.last_heard = Instant::now();
            } else if let Some(key) = dialogue.keys.pop_if(|_| dialogue.last_heard.elapsed() > SILENCE) {
                output.pauses.push(printed);
                _ = dialogue.keyboard.send(key);
                (self.started, dialogue.last_heard) = (self.started + SILENCE, Instant::now());
            }
        }
        // Only the child itself is waited for, and not what it has left running.
        self.family.as_mut().map_or(Ok(true), |family| Ok(family.inner_mut().try_wait()?.is_some()))
    }

    pub fn wants_more_keys(&self) -> bool {
        self.dialogue.as_ref().is_some_and(|left| left.keys.is_empty() && left.last_heard.elapsed() > 2 * SILENCE)
    }

    pub fn cpu(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn usage(&mut self, _memory_limit: u64) -> Usage {
        Usage { cpu: self.cpu(), is_busy: true, ..Usage::default() }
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
