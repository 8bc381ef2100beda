//! Standard error, written by a thread of its own, so that a reader who has stopped reading holds up no work.

use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use indicatif::{ProgressBar, ProgressStyle};

/// Messages past so many are dropped. The log file has every line.
const BACKLOG: usize = 20_000;
/// A reader who takes nothing for so long has stopped.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

pub fn shows_bars(verbosity: Verbosity) -> bool {
    verbosity > Verbosity::Quiet && std::io::stderr().is_terminal()
}

/// On a terminal only. `counts` may hold indicatif's `{pos}`, `{len}` and `{msg}`.
pub fn progress_bar(verbosity: Verbosity, length: usize, counts: &str) -> Option<ProgressBar> {
    let style = ProgressStyle::with_template(&format!("{{bar:30}} {counts}, {{eta}} left")).ok()?;
    shows_bars(verbosity).then(|| ProgressBar::new(length as u64).with_style(style))
}

pub enum Message {
    Line(String),
    /// The bar goes once nothing is left.
    Progress {
        done: usize,
        left: usize,
        caption: String,
    },
    /// It is answered when all before it has been written.
    Flush(Sender<()>),
}

pub struct Console {
    messages: Sender<Message>,
    dropped: Arc<AtomicUsize>,
}

impl Console {
    pub fn new() -> Self {
        let ((messages, received), dropped) = (crossbeam_channel::bounded(BACKLOG), Arc::<AtomicUsize>::default());
        let count = Arc::clone(&dropped);
        // Without the thread nothing is shown, which is no reason to hold results back.
        _ = std::thread::Builder::new().name("console".to_owned()).spawn(move || show(&received, &count));
        Self { messages, dropped }
    }

    pub fn send(&self, message: Message) {
        let is_line = matches!(message, Message::Line(_));
        if self.messages.try_send(message).is_err() {
            self.dropped.fetch_add(usize::from(is_line), Relaxed);
        }
    }

    /// Waits for as long as somebody reads. Returns whether all was written.
    pub fn flush(&self) -> bool {
        let (reply, replied) = crossbeam_channel::bounded(1);
        if self.messages.send_timeout(Message::Flush(reply), PATIENCE).is_err() {
            return false;
        }
        loop {
            let backlog = self.messages.len();
            if replied.recv_timeout(PATIENCE).is_ok() {
                return true;
            }
            if self.messages.len() >= backlog {
                return false;
            }
        }
    }
}

fn show(messages: &Receiver<Message>, dropped: &AtomicUsize) {
    let mut bar: Option<ProgressBar> = None;
    for message in messages {
        match message {
            Message::Line(mut line) => {
                if let count @ 1.. = dropped.swap(0, Relaxed) {
                    line += &format!("[{count} lines are only in the log, since nobody was reading]\n");
                }
                // Standard error may have been closed, which must not stop the daemon.
                let print = || _ = std::io::stderr().write_all(line.as_bytes());
                bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
            }
            Message::Progress { left: 0, .. } => bar.take().iter().for_each(ProgressBar::finish_and_clear),
            Message::Progress { done, left, caption } => {
                bar = bar.or_else(|| progress_bar(Verbosity::Normal, left, "{msg}"));
                if let Some(bar) = &bar {
                    // Each call may draw, so the message goes first: a new bar has none.
                    bar.set_message(caption);
                    bar.set_length((done + left) as u64);
                    bar.set_position(done as u64);
                }
            }
            Message::Flush(reply) => _ = reply.send(()),
        }
    }
}
