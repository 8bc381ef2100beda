//! What we remember about an assignment's place in the outbox, apart from its marks.

use std::collections::BTreeMap;

use puzzledrop_files::{Key, RelPath};
use serde::{Deserialize, Serialize};

use crate::json::pretty;
use crate::outbox::{Durability, Outbox, WriteError};

pub const MANIFEST: &str = ".puzzledrop-manifest.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// Stands for the folder that was graded. Release 0.1.0 kept none.
    pub source: Option<String>,
    /// The hash of each copy of a student's file as we wrote it, by its path below `review/`.
    pub copies: BTreeMap<String, String>,
    /// The hash of `feedback.zip` as we wrote it.
    pub feedback_zip: Option<String>,
    /// By the name of each feedback page, the key of what it was made from, and its checksum.
    pub pages: BTreeMap<String, (Key, u32)>,
}

impl Outbox {
    /// A damaged manifest counts as none. Then no file is known to be ours, so none is lost.
    pub(super) fn manifest(&self, place: &RelPath) -> Manifest {
        self.read_json(&place.join(MANIFEST)).unwrap_or_default()
    }

    pub(super) fn publish_manifest(&self, place: &RelPath, manifest: &Manifest) -> Result<(), WriteError> {
        self.update(&place.join(MANIFEST), Durability::Unsynced, pretty(manifest).as_bytes()).map(drop)
    }
}
