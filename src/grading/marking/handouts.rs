//! Recognising a student's copies of the files in the assignment's folder.

use std::collections::HashMap;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::OtherFile;
use puzzledrop_core::job::pairing::stem;
use puzzledrop_core::text::Text;
use puzzledrop_files::{Item, ReadError, sha256};

use crate::grading::id::Id;
use crate::grading::{Assignment, Folder, PROBLEMS, SUBMISSIONS, matching};

/// The paths in the assignment's folder, by content hash.
#[derive(Default)]
pub struct Handouts(HashMap<String, Vec<String>>);

/// The hash of a file that is not read as text.
pub fn opaque_hash(item: &Item) -> Result<String, ReadError> {
    item.hash()
}

fn content_hash(item: &Item) -> Result<String, ReadError> {
    if OtherFile::never_a_puzzle(&item.path.to_string()).is_some() {
        return opaque_hash(item);
    }
    let bytes = item.read()?;
    let of_bytes = sha256(&bytes);
    Ok(Text::decode(bytes).map_or(of_bytes, |text| matching::content_hash(&text)))
}

fn file_name(path: &str) -> Id {
    Id::new(path.rsplit('/').next().unwrap_or(path))
}

/// A second download, and a key under the very name that students give their answers, were not handed out.
fn is_graders_own(path: &str, assignment: &Assignment) -> bool {
    let is_key =
        path.starts_with(&format!("{PROBLEMS}/")) && assignment.tasks.iter().any(|task| task.name == stem(path));
    is_key || path.to_lowercase().starts_with(SUBMISSIONS)
}

impl Handouts {
    pub fn read(folder: &Folder, assignment: &Assignment, budget: &Budget) -> Result<Self, ReadError> {
        let path_of = |item: &Item| item.path.strip(folder.path).unwrap_or_default().to_string();
        let mut handouts = Self::default();
        for handout in assignment.handouts.iter().filter(|item| !is_graders_own(&path_of(item), assignment)) {
            for item in handout.unfold(budget)? {
                budget.check()?;
                match content_hash(&item) {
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
