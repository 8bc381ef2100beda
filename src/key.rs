//! The one key that says whether a stored result is still current.
//!
//! It is a hash of all that a result depends on: the version, the settings that affect it, and its inputs.
//! A result is stored with its key, and is current while the same key comes out again.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::config::Settings;
use crate::core::job::Source;
use crate::core::puzzles::Kind;
use crate::core::text::Finding;
use crate::core::version::{SCHEMA, VERSION};
use crate::hash::sha256;
use crate::inbox::{Item, ReadError, RelPath};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ResultKey(String);

/// Stands for an input's content. A file that is refused unread has no hash, so the reason stands in for it.
#[derive(Debug, Clone, Serialize)]
pub enum ContentId {
    Hash(String),
    Refused(String),
}

impl ContentId {
    pub fn of(read: Result<&[u8], &Finding>) -> Self {
        read.map_or_else(|why| Self::Refused(why.message.clone()), |bytes| Self::Hash(sha256(bytes)))
    }

    /// `None` while the file is changing.
    pub fn read(item: &Item) -> Option<Self> {
        match item.hash() {
            Ok(hash) => Some(Self::Hash(hash)),
            Err(ReadError::Refused(why)) => Some(Self::of(Err(&why))),
            Err(_) => None,
        }
    }

    pub fn hash(&self) -> Option<String> {
        match self {
            Self::Hash(hash) => Some(hash.clone()),
            Self::Refused(_) => None,
        }
    }
}

/// All that one file's result depends on, apart from the settings.
#[derive(Serialize)]
pub struct FileInputs<'i> {
    pub content: &'i ContentId,
    /// The problem that an answer is checked against.
    pub problem: Option<&'i Source>,
    /// Whether an assignment sets the file as a problem.
    pub is_given_as_problem: bool,
}

impl ResultKey {
    /// Only the options of the result's own `kind` affect it.
    pub fn of_file(inputs: &FileInputs, kind: Option<Kind>, settings: &Settings) -> Self {
        Self::new(inputs, settings.kind, kind, settings)
    }

    /// The options of every kind count, since the kinds in an assignment are not known before it is read.
    pub fn of_assignment(folder: &RelPath, items: &[Item], settings: &Settings) -> Self {
        let input = |item: &Item| (item.path.strip(folder).unwrap_or_default().to_string(), ContentId::read(item));
        let inputs: Vec<_> = items.iter().filter(|item| !item.is_folder()).map(input).collect();
        Self::new(&(inputs, &settings.programs), None, Kind::all(), settings)
    }

    fn new(
        inputs: &impl Serialize,
        forced_kind: Option<Kind>,
        kinds: impl IntoIterator<Item = Kind>,
        settings: &Settings,
    ) -> Self {
        let options: Vec<_> = kinds.into_iter().map(|kind| settings.puzzles.options(kind)).collect();
        let everything = json!([SCHEMA, VERSION, forced_kind, settings.output.pictures, options, inputs]);
        Self(sha256(everything.to_string().as_bytes()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
