//! Which files are passed over, and how large one may be.

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::path::RelPath;
use crate::platform;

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

    pub(crate) fn has_patterns(&self) -> bool {
        !self.ignored.is_empty()
    }

    /// Whether the path, or a folder above it, is passed over.
    pub(crate) fn ignores(&self, path: &RelPath) -> bool {
        self.ignores_last_name(path) || path.folders().any(|folder| self.ignores_last_name(&folder))
    }

    pub(crate) fn ignores_last_name(&self, path: &RelPath) -> bool {
        const ENDINGS: [&str; 5] = ["~", ".tmp", ".part", ".crdownload", ".swp"];
        let name = path.name();
        let ends_with = |ending: &&str| {
            name.len() >= ending.len() && name[name.len() - ending.len()..].eq_ignore_ascii_case(ending.as_bytes())
        };
        let matches = |bytes| self.ignored.iter().any(|glob| glob.0.is_match(&*platform::names::from_bytes(bytes)));
        name.starts_with(b".")
            || name.starts_with(b"~$")
            || ENDINGS.iter().any(ends_with)
            || ["Thumbs.db", "desktop.ini", "__MACOSX", "@eaDir"]
                .iter()
                .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
            || matches(name)
            || matches(path.as_bytes())
    }
}
