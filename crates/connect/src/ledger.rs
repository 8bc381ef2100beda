//! What we have sent to the site. A site cannot tell our grades from a teacher's, since we use the teacher's account.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

use puzzledrop_files::platform;
use serde::{Deserialize, Serialize};

/// One line of the file. It is stored, so its fields must stay.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    pub id: String,
    pub grade: f64,
    /// The mark of the feedback page.
    pub page: String,
    /// Moodle keeps a grade for each attempt.
    pub attempt: Option<i64>,
    /// False before it is sent, and true once it has been read back.
    pub is_confirmed: bool,
    /// The site's time of that save.
    pub saved: Option<i64>,
}

/// Lines are only ever added. Only one process has it open at a time.
pub struct Ledger {
    file: File,
    /// For each student, the last line that was confirmed and all that came after it.
    lines: HashMap<String, Vec<Line>>,
}

impl Ledger {
    pub fn open(path: &Path) -> io::Result<Self> {
        let (mut file, _) = platform::open_plain(path, File::options().read(true).append(true).create(true))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another `publish` is running"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let mut ledger = Self { file, lines: HashMap::new() };
        // A line that a kill cut short was never sent.
        bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .for_each(|line| ledger.remember(line));
        Ok(ledger)
    }

    /// What the site may hold of ours.
    pub(crate) fn of(&self, id: &str) -> &[Line] {
        self.lines.get(id).map_or(&[], Vec::as_slice)
    }

    /// It is on the disk when this returns.
    pub(crate) fn add(&mut self, line: Line) -> io::Result<()> {
        self.file.write_all(format!("\n{}", serde_json::to_string(&line)?).as_bytes())?;
        self.file.sync_data()?;
        self.remember(line);
        Ok(())
    }

    fn remember(&mut self, line: Line) {
        let lines = self.lines.entry(line.id.clone()).or_default();
        lines.retain(|_| !line.is_confirmed);
        lines.push(line);
    }
}
