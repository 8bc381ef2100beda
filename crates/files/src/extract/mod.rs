//! The text in documents, cut into the parts that could each be one answer.

mod collector;
mod html;
mod markdown;
mod notebook;
mod office;
#[cfg(test)]
mod tests;

use puzzledrop_core::puzzle::past_limit;
use puzzledrop_core::text::{Finding, to_string};

use self::collector::Collector;
use super::{Item, ReadError};

/// The most text and markup in one document. Parsing it takes many times its size in memory.
const MAX_MARKUP_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    /// Where it stands in the document, such as "code block 2".
    pub place: String,
    pub text: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Extracted {
    /// They do not overlap, and together they hold all the text but a notebook's source code.
    pub excerpts: Vec<Excerpt>,
    pub has_pictures: bool,
    /// Whether a word processor may have changed what was typed or pasted.
    pub is_word_processed: bool,
}

#[derive(Clone, Copy)]
enum Format {
    Office(&'static office::Dialect),
    Markdown,
    Html,
    Notebook,
}

impl Format {
    fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "docx" => Some(Self::Office(&office::WORD)),
            "odt" => Some(Self::Office(&office::OPEN_DOCUMENT)),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            "ipynb" => Some(Self::Notebook),
            _ => None,
        }
    }

    fn extract(self, bytes: Vec<u8>, limit: u64) -> Result<Extracted, Finding> {
        let mut collector = Collector::default();
        match self {
            Self::Office(dialect) => office::read(bytes, dialect, limit, &mut collector)?,
            _ if bytes.len() as u64 > limit => return Err(too_much_text(limit)),
            Self::Html => html::read(&to_string(bytes), &mut collector),
            Self::Markdown => markdown::read(&to_string(bytes), &mut collector),
            Self::Notebook => notebook::read(&to_string(bytes), &mut collector)?,
        }
        Ok(Extracted { is_word_processed: matches!(self, Self::Office(_)), ..collector.finish() })
    }
}

impl Item {
    /// The text in a document. `None` if the file's name is not that of a document that we read.
    pub fn extract(&self) -> Option<Result<Extracted, ReadError>> {
        let format = Format::of(&String::from_utf8_lossy(self.path.name()))?;
        let limit = self.rules.file_bytes.min(MAX_MARKUP_BYTES);
        Some(self.read().and_then(|bytes| format.extract(bytes, limit).map_err(ReadError::Refused)))
    }
}

fn broken(why: impl std::fmt::Display) -> Finding {
    super::cannot_open(why).hint("save it again, with no password")
}

fn too_much_text(limit: u64) -> Finding {
    past_limit(format!("this document's text is past the limit of {} MiB", limit >> 20))
}
