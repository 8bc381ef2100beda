//! How far each grading has come, for `status` and for the index.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::{Durability, Outbox};
use crate::pages::PROGRESS_FILE;

/// The file is a script, since a page on disk can load nothing else.
const PREFIX: &str = "document.getElementById(\"progress\").textContent = ";
const LEAST_PAUSE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Progress {
    /// A sentence for each assignment that is being graded.
    lines: BTreeMap<String, String>,
    written: Option<Instant>,
}

impl Outbox {
    /// With `None`, the grading has ended. Only the daemon leaves the file behind, since its page goes on loading it.
    pub fn tell_progress(&self, assignment: &str, students: Option<(usize, usize)>, is_live: bool) {
        let mut progress = self.progress.lock();
        match students {
            Some((done, all)) => {
                _ = progress
                    .lines
                    .insert(assignment.to_owned(), format!("Grading {assignment}: {done} of {all} students done."))
            }
            None => _ = progress.lines.remove(assignment),
        }
        if students.is_some() && progress.written.is_some_and(|written| written.elapsed() < LEAST_PAUSE) {
            return;
        }
        progress.written = Some(Instant::now());
        let text = serde_json::Value::from(progress.lines.values().cloned().collect::<Vec<_>>().join(" "));
        // Nothing depends on it, so a failure is not worth a word.
        if is_live || !progress.lines.is_empty() {
            _ = self.update(&PROGRESS_FILE.into(), Durability::Unsynced, format!("{PREFIX}{text}").as_bytes());
        } else {
            _ = std::fs::remove_file(self.root.join(PROGRESS_FILE));
        }
    }

    pub fn progress_told(&self) -> Option<String> {
        let script = self.read(&PROGRESS_FILE.into()).ok()?;
        serde_json::from_slice(script.strip_prefix(PREFIX.as_bytes())?).ok().filter(|text: &String| !text.is_empty())
    }
}
