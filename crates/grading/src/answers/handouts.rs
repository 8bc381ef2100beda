//! Recognising a student's copies of the files that were handed out.

use std::collections::BTreeMap;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::OtherFile;
use puzzledrop_core::text::Text;
use puzzledrop_files::{Item, ReadError, RelPath, sha256};
use serde::Serialize;

use crate::assignment::Handout;
use crate::content_hash::content_hash;
use crate::id::Id;

/// Their names, by content hash.
#[derive(Default, Serialize)]
pub struct Handouts(BTreeMap<String, Vec<String>>);

fn hash_of(item: &Item) -> Result<String, ReadError> {
    if OtherFile::never_a_puzzle(&item.path.to_string()).is_some() {
        return item.hash();
    }
    let bytes = item.read()?;
    let of_bytes = sha256(&bytes);
    Ok(Text::decode(bytes).map_or(of_bytes, |text| content_hash(&text)))
}

fn file_name(path: &str) -> Id {
    Id::new(path.rsplit('/').next().unwrap_or(path))
}

impl Handouts {
    pub fn read(given: &[Handout], budget: &Budget) -> Result<Self, ReadError> {
        let mut handouts = Self::default();
        for handout in given {
            let path_of = |item: &Item| {
                RelPath::from(&*handout.name)
                    .join(item.path.strip(&handout.item.path).unwrap_or_default().as_bytes())
                    .to_string()
            };
            for item in handout.item.unfold(budget)? {
                budget.check()?;
                match hash_of(&item) {
                    Ok(hash) => handouts.0.entry(hash).or_default().push(path_of(&item)),
                    // A student's copy of it could not be read either, and is reported then.
                    Err(ReadError::Refused(_)) => {}
                    Err(unsettled) => return Err(unsettled),
                }
            }
        }
        Ok(handouts)
    }

    pub fn has(&self, content_hash: &str) -> bool {
        self.0.contains_key(content_hash)
    }

    /// The handout that an answer is a copy of. Right answers are often alike, so the name must be the same too.
    pub fn original_of(&self, name: &str, content_hash: &str) -> Option<&String> {
        self.0.get(content_hash)?.iter().find(|path| file_name(path) == file_name(name))
    }
}
