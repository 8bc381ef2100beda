//! Noticing that the settings file has changed.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use puzzledrop_files::Stamp;
use puzzledrop_files::platform::shown;

use crate::config::Settings;

pub struct SettingsFile<'f> {
    path: PathBuf,
    /// Reads the file, and lays the command line's flags over it.
    read: &'f dyn Fn() -> Result<Settings>,
    taken: Option<Stamp>,
    last_seen: Option<Stamp>,
}

impl<'f> SettingsFile<'f> {
    /// The file need not exist yet.
    pub fn new(path: PathBuf, read: &'f dyn Fn() -> Result<Settings>) -> Self {
        Self { path, read, taken: None, last_seen: None }
    }

    pub fn read(&mut self) -> Result<Settings> {
        self.taken = self.stamp();
        (self.read)()
    }

    /// The new settings, once the file has been the same for two calls. An editor may be half way through saving it.
    pub fn changed(&mut self) -> Option<Result<Settings>> {
        let stamp = self.stamp();
        if std::mem::replace(&mut self.last_seen, stamp) != stamp || stamp == self.taken {
            return None;
        }
        let read = self.read();
        Some(if stamp.is_some() { read } else { Err(anyhow!("{} is gone", shown(&self.path))) })
    }

    fn stamp(&self) -> Option<Stamp> {
        self.path.metadata().ok().map(|metadata| Stamp::of(&metadata))
    }
}
