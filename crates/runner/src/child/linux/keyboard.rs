//! Typing to a child as a person would: a line, and the next only when it waits for more.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::time::{Duration, Instant};

use rustix::pipe::fcntl_setpipe_size;

use crate::child::Typing;

/// A child that is busy for so long after reading a line may never wait, so no more lines are held back from it.
const PATIENCE: Duration = Duration::from_secs(1);
const USUAL_PIPE_BYTES: usize = 64 << 10;

pub struct Keyboard<'t> {
    /// `None` once all is typed, or the child has closed its end.
    pipe: Option<PipeWriter>,
    left: Typing<'t>,
    /// When the child emptied the pipe, while the next line is held back.
    drained: Option<Instant>,
    patience: Duration,
}

impl<'t> Keyboard<'t> {
    /// Also returns the child's end of the pipe, in which the first line is waiting.
    pub fn new(typing: Typing<'t>) -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        // The smallest pipe has room only when it is empty, so `poll` tells us when a line has been read.
        _ = fcntl_setpipe_size(&writer, 1);
        let mut keyboard = Self { pipe: Some(writer), left: typing, drained: None, patience: PATIENCE };
        keyboard.write();
        Ok((keyboard, reader))
    }

    pub fn bytes_left(&self) -> usize {
        self.left.text.len()
    }

    /// The pipe, if we are waiting for room in it.
    pub fn pipe_to_watch(&self) -> Option<&PipeWriter> {
        self.pipe.as_ref().filter(|_| self.drained.is_none())
    }

    /// How soon to look again, while a line is held back. No event tells that a child has begun to wait.
    pub fn pause(&self) -> Option<Duration> {
        self.drained.map(|drained| drained.elapsed() / 4)
    }

    /// An empty pipe is not enough for the next line: Java's readers go on reading for as long as they find more.
    pub fn type_more(&mut self, has_room: bool, child_is_waiting: impl FnOnce() -> bool) {
        if !has_room && self.drained.is_none() {
            return;
        }
        let held = self.drained.get_or_insert_with(Instant::now).elapsed();
        if self.left.single_lines == 0 || held >= self.patience || child_is_waiting() {
            self.drained = None;
            if held >= self.patience {
                self.patience = Duration::ZERO;
            }
            self.write();
        }
    }

    fn write(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        let Typing { text, single_lines } = self.left;
        let line_end = memchr::memchr(b'\n', text).filter(|_| single_lines > 0).map(|newline| newline + 1);
        if single_lines == 0 {
            _ = fcntl_setpipe_size(&*pipe, USUAL_PIPE_BYTES);
        }
        match pipe.write(&text[..line_end.unwrap_or(text.len())]) {
            Ok(count) if count < text.len() => {
                self.left =
                    Typing { text: &text[count..], single_lines: single_lines - usize::from(Some(count) == line_end) };
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.pipe = None,
        }
    }
}
