//! The one key that says whether a stored result is still current.

use puzzledrop_core::text::Finding;
use puzzledrop_core::version::{SCHEMA, VERSION};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A hash of all that a result depends on. The result is current while the same key comes out again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Key(String);

impl Key {
    /// The program's version is always among the inputs.
    pub fn of(inputs: &impl Serialize) -> Self {
        Self(sha256(&serde_json::to_vec(&(SCHEMA, VERSION, inputs)).unwrap_or_default()))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(sha256(bytes))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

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

    pub fn hash(&self) -> Option<String> {
        match self {
            Self::Hash(hash) => Some(hash.clone()),
            Self::Refused(_) => None,
        }
    }
}
