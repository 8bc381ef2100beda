//! What is known of one program from earlier gradings. Entries are added as they come, so a kill loses little.

use std::collections::HashMap;

use puzzledrop_runner::results::CaseMark;
use serde::{Deserialize, Serialize};

use super::FailingCase;
use crate::grading::Store;

/// A line of a journal. Cases go by the hash of their text.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    /// Stands for the software that was installed.
    Installation(Vec<i64>),
    NotBuilt {
        why: String,
        messages: String,
    },
    Case(String, CaseMark),
    /// What became of a failing case when it was shrunk.
    Shown(String, FailingCase),
}

#[derive(Default)]
pub struct Known {
    pub not_built: Option<(String, String)>,
    pub marks: HashMap<String, CaseMark>,
    pub shown: HashMap<String, FailingCase>,
}

/// Its key changes with the program and its settings.
pub struct Journal<'j> {
    pub store: Option<&'j dyn Store>,
    pub key: String,
}

impl Journal<'_> {
    /// A program that never gave an answer may have lacked a library, so it is tried afresh once software has changed.
    pub fn open(&self, installation: &[i64]) -> Known {
        let Some(store) = self.store else { return Known::default() };
        let (mut known, mut installed) = (Known::default(), None);
        let bytes = store.read(&self.key);
        for entry in bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
            match entry {
                Entry::Installation(then) => installed = Some(then),
                Entry::NotBuilt { why, messages } => known.not_built = Some((why, messages)),
                Entry::Case(hash, mark) => _ = known.marks.insert(hash, mark),
                Entry::Shown(hash, case) => _ = known.shown.insert(hash, case),
            }
        }
        if installed.as_deref() == Some(installation) || known.marks.values().any(CaseMark::is_answered) {
            return known;
        }
        store.remove(&self.key);
        self.add(&Entry::Installation(installation.to_vec()));
        Known::default()
    }

    /// The line break comes first, so that an entry never continues one that a kill cut short.
    pub fn add(&self, entry: &Entry) {
        if let Some((store, line)) = self.store.zip(serde_json::to_string(entry).ok()) {
            store.append(&self.key, format!("\n{line}").as_bytes());
        }
    }
}
