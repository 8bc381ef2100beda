//! What is known of one program from earlier gradings. Entries are added as they come, so a kill loses little.

use std::collections::HashMap;

use puzzledrop_files::Key;
use puzzledrop_runner::results::CaseMark;
use puzzledrop_runner::search::Way;
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::program_report::FailingCase;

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
    Approach(Approach),
    Case(String, CaseMark),
    /// What became of a failing case when it was shrunk.
    Shown(String, FailingCase),
}

/// How the program is called, and what its build warned of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Approach {
    pub way: Way,
    pub warning: Option<String>,
}

#[derive(Default)]
pub struct Known {
    pub approach: Option<Approach>,
    pub not_built: Option<(String, String)>,
    pub marks: HashMap<String, CaseMark>,
    pub shown: HashMap<String, FailingCase>,
}

/// Its key holds all that the result of a case depends on, apart from the case.
pub struct Journal<'j> {
    pub cache: &'j dyn Cache,
    pub key: Key,
}

impl Journal<'_> {
    /// A program that never gave an answer may have lacked a library, so it is tried afresh once software has changed.
    pub fn open(&self, installation: &[i64]) -> Known {
        let (mut known, mut installed) = (Known::default(), None);
        let bytes = self.cache.read(&self.key);
        for entry in bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
            match entry {
                Entry::Installation(then) => installed = Some(then),
                Entry::NotBuilt { why, messages } => known.not_built = Some((why, messages)),
                Entry::Approach(approach) => known.approach = Some(approach),
                Entry::Case(hash, mark) => _ = known.marks.insert(hash, mark),
                Entry::Shown(hash, case) => _ = known.shown.insert(hash, case),
            }
        }
        known.shown.retain(|_, case| case.picture.iter().all(|picture| picture.is_in(self.cache)));
        if installed.as_deref() == Some(installation) || known.marks.values().any(CaseMark::is_answered) {
            return known;
        }
        self.cache.write(&self.key, b"");
        self.add(&Entry::Installation(installation.to_vec()));
        Known::default()
    }

    /// The line break comes first, so that an entry never continues one that a kill cut short.
    pub fn add(&self, entry: &Entry) {
        if let Ok(line) = serde_json::to_string(entry) {
            self.cache.append(&self.key, format!("\n{line}").as_bytes());
        }
    }
}
