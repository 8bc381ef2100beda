//! Which files are passed over, and how large one may be.

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::path::RelPath;
use crate::platform;

/// In a folder or archive whose name begins so, hidden files are read too: one may be a student's answer.
pub const HANDED_IN: &str = "submissions";
// What only systems, editors and sync tools write.
const TOOLS_BEGINNINGS: [&str; 7] = ["~$", "._", ".~", ".#", ".git", ".puzzledrop", ".syncthing"];
const TOOLS_ENDINGS: [&str; 5] = ["~", ".tmp", ".part", ".crdownload", ".swp"];
const TOOLS_NAMES: [&str; 15] = [
    "Thumbs.db",
    "desktop.ini",
    "__MACOSX",
    "@eaDir",
    ".DS_Store",
    ".svn",
    ".hg",
    ".idea",
    ".vs",
    ".vscode",
    ".venv",
    ".gradle",
    ".history",
    ".ipynb_checkpoints",
    ".cache",
];

/// A pattern of file names, which ignores letter case.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob(pub GlobMatcher);

impl TryFrom<String> for Glob {
    type Error = globset::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Ok(Self(GlobBuilder::new(pattern.trim_end_matches('/')).case_insensitive(true).build()?.compile_matcher()))
    }
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.0.glob() == other.0.glob()
    }
}

pub struct ReadRules {
    pub(crate) file_bytes: u64,
    ignored: Vec<Glob>,
}

impl ReadRules {
    pub fn new(file_bytes: u64, ignored: &[Glob]) -> Self {
        Self { file_bytes, ignored: ignored.to_vec() }
    }

    /// Whether the path, or a folder between it and `top`, is passed over.
    pub(crate) fn ignores(&self, path: &RelPath, top: &RelPath) -> bool {
        let matches = |step: &RelPath| self.ignored.iter().any(|glob| is_match(glob, step.as_bytes()));
        path.steps().skip(top.names().count()).any(|step| self.ignores_last_name(&step))
            || (!self.ignored.is_empty()
                && path.strip(top).is_some_and(|below| below.steps().any(|step| matches(&step))))
    }

    pub(crate) fn ignores_last_name(&self, path: &RelPath) -> bool {
        let name = path.name();
        let is = |known: &&str| name.eq_ignore_ascii_case(known.as_bytes());
        let ends_with =
            |end: &&str| name.len() >= end.len() && name[name.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes());
        let is_handed_in = || path.names().rev().skip(1).any(|folder| folder.starts_with(HANDED_IN.as_bytes()));
        (name.starts_with(b".") && !is_handed_in())
            || TOOLS_BEGINNINGS.iter().any(|start| name.starts_with(start.as_bytes()))
            || TOOLS_ENDINGS.iter().any(ends_with)
            || TOOLS_NAMES.iter().any(is)
            || self.ignored.iter().any(|glob| is_match(glob, name) || is_match(glob, path.as_bytes()))
    }
}

fn is_match(glob: &Glob, name: &[u8]) -> bool {
    glob.0.is_match(&*platform::names::from_bytes(name))
}
