//! Typing to a child as a person would: a line, and the next only when it waits for more.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::time::{Duration, Instant};

use rustix::pipe::fcntl_setpipe_size;

use crate::child::Typing;

const USUAL_PIPE_BYTES: usize = 64 << 10;
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);

pub struct Keyboard<'t> {
    /// `None` once the input is closed, by us or by the child.
    pipe: Option<PipeWriter>,
    left: Typing<'t>,
    /// When the child emptied the pipe, while the next line is held back.
    drained: Option<Instant>,
    /// Whether all of a dialogue is typed, and the child waits for more.
    pub is_exhausted: bool,
}

impl<'t> Keyboard<'t> {
    /// Also returns the child's end of the pipe. Outside a dialogue, the first line is waiting in it.
    pub fn new(typing: Typing<'t>) -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        // The smallest pipe has room only when it is empty, so `poll` tells us when a line has been read.
        _ = fcntl_setpipe_size(&writer, 1);
        let mut keyboard = Self { pipe: Some(writer), left: typing, drained: None, is_exhausted: false };
        if !typing.is_dialogue {
            keyboard.write();
        }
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
        self.drained.map(|drained| SHORTEST_PAUSE.max(drained.elapsed() / 4))
    }

    /// An empty pipe is not enough for the next line: Java's readers go on reading for as long as they find more.
    ///
    /// `child_is_waiting` is told whether this is a dialogue.
    pub fn is_due(&mut self, has_room: bool, child_is_waiting: impl FnOnce(bool) -> bool) -> bool {
        if !has_room && self.drained.is_none() {
            return false;
        }
        self.drained.get_or_insert_with(Instant::now);
        (self.left.single_lines == 0 && !self.left.text.is_empty()) || child_is_waiting(self.left.is_dialogue)
    }

    /// Whether the next thing to be typed answers a prompt.
    pub fn has_a_key(&self) -> bool {
        self.left.is_dialogue && self.left.single_lines > 0 && !self.left.text.is_empty()
    }

    pub fn write(&mut self) {
        let (Some(pipe), Typing { text, single_lines, is_dialogue }) = (&mut self.pipe, self.left) else { return };
        (self.drained, self.is_exhausted) = (None, is_dialogue && text.is_empty());
        let line_end = memchr::memchr(b'\n', text).filter(|_| single_lines > 0).map(|newline| newline + 1);
        if single_lines == 0 {
            _ = fcntl_setpipe_size(&*pipe, USUAL_PIPE_BYTES);
        }
        match pipe.write(&text[..line_end.unwrap_or(text.len())]) {
            Ok(count) if count < text.len() || is_dialogue => {
                let single_lines = single_lines - usize::from(Some(count) == line_end);
                self.left = Typing { text: &text[count..], single_lines, is_dialogue };
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.pipe = None,
        }
    }
}
