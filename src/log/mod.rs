//! Reporting progress: the log in the outbox, and lines or a progress bar on standard error.

mod console;

use std::fs::{self, File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use puzzledrop_core::text::printable;
use puzzledrop_files::platform;

use self::console::{Console, Message, shows_bars};
pub use self::console::{Verbosity, progress_bar};
use crate::outbox::{LOG, OLD_LOG};

const LOG_BYTES: u64 = 2 << 20;
const BURST: usize = 200;

/// The log file, which is rotated with a single rename.
///
/// People delete and add files in the outbox while we run. The `file-rotate` crate panics when the old
/// logs are not as it left them, and it makes a removed outbox again, so it is not used here.
#[derive(Default)]
struct Log {
    folder: PathBuf,
    file: Option<File>,
    size: u64,
}

impl Log {
    fn open(folder: PathBuf) -> Self {
        let opened = platform::open_plain(&folder.join(LOG), OpenOptions::new().append(true).create(true)).ok();
        Self {
            folder,
            size: opened.as_ref().map_or(0, |(_, metadata)| metadata.len()),
            file: opened.map(|(file, _)| file),
        }
    }

    /// A log that cannot be written is no reason to hold results back.
    fn append(&mut self, line: &str) {
        if self.size >= LOG_BYTES && fs::rename(self.folder.join(LOG), self.folder.join(OLD_LOG)).is_ok() {
            *self = Self::open(std::mem::take(&mut self.folder));
        }
        if self.file.as_ref().is_some_and(|mut file| file.write_all(line.as_bytes()).is_ok()) {
            self.size += line.len() as u64;
        }
    }
}

fn dated(message: &str) -> String {
    format!("{} {}\n", platform::local_time(platform::now(), "%Y-%m-%d %H:%M:%S"), printable(message))
}

pub struct Logger {
    verbosity: Verbosity,
    log: Mutex<Log>,
    console: Console,
    /// How many units are done and how many are left, while a bar shows them.
    progress: Mutex<(usize, usize)>,
    shows_bars: bool,
}

impl Logger {
    pub fn new(verbosity: Verbosity) -> Self {
        let (log, progress) = Default::default();
        Self { verbosity, log, console: Console::new(), progress, shows_bars: shows_bars(verbosity) }
    }

    /// Clears the bar, and waits for the lines to be shown. Returns false if nobody is reading them.
    pub fn finish(&self) -> bool {
        self.progress(0, 0);
        self.console.flush()
    }

    pub fn close_log(&self) {
        *self.log.lock() = Log::default();
    }

    pub fn open_log(&self, outbox: &Path) {
        *self.log.lock() = Log::open(outbox.to_owned());
    }

    /// False once somebody has emptied the outbox.
    pub fn is_log_in_place(&self) -> bool {
        let log = self.log.lock();
        log.file.as_ref().is_none_or(|file| platform::is_at(file, &log.folder.join(LOG)))
    }

    pub fn result(&self, outcome: &str, input: &str, summary: &str, needs_a_person: bool) {
        // In a burst, a line for each file would bury the bar, and the few lines that matter.
        let (done, left) = *self.progress.lock();
        let is_burst = done + left > BURST;
        self.write(
            if is_burst && !needs_a_person { Verbosity::Verbose } else { Verbosity::Normal },
            &format!("{outcome:<10} {input}: {summary}"),
        );
    }

    pub fn note(&self, message: &str) {
        self.write(Verbosity::Normal, message);
    }

    /// Shown even with `-q`.
    pub fn warn(&self, message: &str) {
        self.write(Verbosity::Quiet, &format!("{:<10} {message}", "warning"));
    }

    /// For a line about students, which stays out of the log because others may read that.
    pub fn confide(&self, outcome: &str, message: &str, needs_a_person: bool) {
        if needs_a_person || self.verbosity > Verbosity::Quiet {
            self.console.send(Message::Line(dated(&format!("{outcome:<10} {message}"))));
        }
    }

    pub fn detail(&self, message: impl FnOnce() -> String) {
        if self.verbosity == Verbosity::Verbose {
            self.note(&message());
        }
    }

    fn write(&self, shown_from: Verbosity, message: &str) {
        let line = dated(message);
        self.log.lock().append(&line);
        if self.verbosity >= shown_from {
            self.console.send(Message::Line(line));
        }
    }

    /// Takes how many units were finished since the last call, and how many are still to do.
    pub fn progress(&self, finished: usize, left: usize) {
        if self.shows_bars {
            let mut progress = self.progress.lock();
            let done = if left == 0 { 0 } else { progress.0 + finished };
            if std::mem::replace(&mut *progress, (done, left)) != (done, left) || left == 0 {
                self.console.send(Message::Progress { done, left, caption: format!("{done} done, {left} waiting") });
            }
        }
    }

    /// While a class is graded, the bar counts its students.
    pub fn students_graded(&self, done: usize, students: usize) {
        if self.shows_bars {
            let caption = format!("{done} of {students} students");
            self.console.send(Message::Progress { done, left: students - done, caption });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_is_rotated_and_no_name_forges_a_line() {
        let (outbox, logger) = (tempfile::tempdir().unwrap(), Logger::new(Verbosity::Quiet));
        logger.open_log(outbox.path());
        (0..5).for_each(|_| logger.note(&"x".repeat(LOG_BYTES as usize / 2)));
        logger.result("solved", "a\nb", "", false);
        let lines = |name| fs::read_to_string(outbox.path().join(name)).unwrap().lines().count();
        assert_eq!((lines(OLD_LOG), lines(LOG)), (2, 2));
        assert!(logger.is_log_in_place());
    }

    #[test]
    fn the_log_is_rotated_after_somebody_deletes_the_old_one() {
        let (outbox, logger) = (tempfile::tempdir().unwrap(), Logger::new(Verbosity::Quiet));
        logger.open_log(outbox.path());
        let fill = || logger.note(&"x".repeat(LOG_BYTES as usize));
        fill();
        fill();
        fs::remove_file(outbox.path().join(OLD_LOG)).unwrap();
        logger.note("last");
        assert!(outbox.path().join(OLD_LOG).is_file());
        assert!(fs::read_to_string(outbox.path().join(LOG)).unwrap().ends_with(" last\n"));
    }
}
