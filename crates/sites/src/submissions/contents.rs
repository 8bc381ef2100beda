//! Telling whether two hand-ins hold the same files.

use std::collections::BTreeSet;

use puzzledrop_core::budget::Budget;
use puzzledrop_files::{ReadError, sha256};
use puzzledrop_grading::{Content, SubmittedFile};

/// The hashes of the files that count, whatever they are called and however they are packed.
pub fn contents<'f>(
    files: impl IntoIterator<Item = &'f SubmittedFile>,
    budget: &Budget,
) -> Result<BTreeSet<String>, ReadError> {
    let mut hashes = BTreeSet::new();
    for file in files.into_iter().filter(|file| file.counts()) {
        if let Content::TypedText(text) = &file.content {
            hashes.insert(sha256(text.as_bytes()));
            continue;
        }
        let items = file.item.unfold(budget)?;
        for item in items.iter().filter(|item| !item.is_folder()) {
            budget.check()?;
            hashes.insert(match item.read() {
                Ok(bytes) => sha256(&bytes),
                // A file that cannot be read is the same as no other.
                Err(ReadError::Refused(_)) => item.path.to_string(),
                Err(unsettled) => return Err(unsettled),
            });
        }
    }
    Ok(hashes)
}
