//! The text in documents, cut into the parts that could each be one answer.

use super::item::cannot_open;
use super::{Item, ReadError};
use crate::core::job::OtherFile;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    /// Where it stands in the document, such as "code block 2".
    pub place: String,
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Extracted {
    pub excerpts: Vec<Excerpt>,
    pub has_pictures: bool,
    /// Whether a word processor may have changed what was typed or pasted.
    pub is_word_processed: bool,
}

impl Item {
    /// The text in a document. `None` if the file's name is not that of a document that we read.
    pub fn extract(&self) -> Option<Result<Extracted, ReadError>> {
        (OtherFile::of(&self.path.to_string()) == Some(OtherFile::ReadableDocument))
            .then(|| Err(ReadError::Refused(cannot_open("no reader knows this kind of document"))))
    }
}
