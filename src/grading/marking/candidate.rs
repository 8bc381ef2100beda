//! Something in a submission that may be an answer: a file, a part of a document, or typed text.

use std::collections::HashSet;
use std::sync::Arc;

use puzzledrop_core::job::Document;
use puzzledrop_core::text::Finding;
use puzzledrop_files::{Item, ReadError, sha256};

use super::Marker;
use crate::grading::matching::Tie;
use crate::grading::review::ReviewReason;
use crate::grading::submissions::Origin;

pub struct Candidate {
    /// The name of the file that it is, or stands in.
    pub file: String,
    /// The file's name, and where it stands in the file if it is only a part.
    pub label: String,
    pub origin: Origin,
    pub source: Source,
    pub standing: Standing,
    /// The problems that the file's name points to.
    pub named: Vec<usize>,
    /// The problems whose `file` pattern fits the file's name.
    pub chosen: Vec<usize>,
    /// The problems that it holds an attempt at among other text.
    pub attempted: Vec<usize>,
    /// See [`Answer::portions`](puzzledrop_core::puzzle::Answer::portions).
    pub portions: Vec<String>,
    pub content_hash: String,
    pub kept: Option<Arc<Document>>,
}

/// Where a candidate's text is read again, if it was not kept.
#[derive(Clone)]
pub enum Source {
    File(Item),
    Excerpt { document: Item, index: usize, is_word_processed: bool },
    Typed(Arc<str>),
}

/// What a candidate means for the problems. The numbers are their positions in the assignment.
pub enum Standing {
    /// It reads as an answer. Where it fits several problems equally well, all are listed.
    Answer(Vec<usize>, Tie),
    /// It reads as an answer, but it was handed out under that name.
    Handout(Vec<usize>, String),
    /// Its text is not plainly an answer, but these problems must not get a zero without a look at it.
    Doubtful(Vec<usize>),
    /// It could not be read, so no unanswered problem may get a zero. It has a reason if reading it failed.
    Unread(Option<ReviewReason>),
    /// It may hold any number of answers, so no problem can be marked.
    Unopened(ReviewReason),
    PassedOver(&'static str),
}

impl Candidate {
    pub fn answers(&self, task: usize) -> bool {
        matches!(&self.standing, Standing::Answer(tasks, _) if tasks.contains(&task))
    }

    /// Whether it is an answer to that problem, or holds one among other text.
    pub fn attempts(&self, task: usize) -> bool {
        self.answers(task) || self.attempted.contains(&task)
    }

    /// Whether an answer to that problem may hide in it.
    pub fn casts_doubt_on(&self, task: usize) -> bool {
        match &self.standing {
            Standing::Doubtful(tasks) | Standing::Handout(tasks, _) => tasks.contains(&task),
            Standing::Unread(_) | Standing::Unopened(_) => true,
            Standing::Answer(..) | Standing::PassedOver(_) => false,
        }
    }

    pub fn tie(&self) -> Option<Tie> {
        match self.standing {
            Standing::Answer(_, tie) => Some(tie),
            _ => None,
        }
    }

    pub fn fits_several(&self) -> bool {
        matches!(&self.standing, Standing::Answer(tasks, _) if tasks.len() > 1)
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.standing, Standing::Unread(_) | Standing::Unopened(_))
    }

    pub fn is_whole_file(&self) -> bool {
        matches!(self.source, Source::File(_))
    }

    pub fn is_word_processed(&self) -> bool {
        matches!(self.source, Source::Excerpt { is_word_processed: true, .. })
    }
}

/// The names of the candidates' files, each once.
pub fn file_names(candidates: &[&Candidate]) -> Vec<String> {
    let mut seen = HashSet::new();
    candidates.iter().map(|candidate| &candidate.file).filter(|&file| seen.insert(file)).cloned().collect()
}

/// One candidate for each different content.
pub fn distinct<'c>(candidates: impl IntoIterator<Item = &'c Candidate>) -> Vec<&'c Candidate> {
    let mut seen = HashSet::new();
    candidates.into_iter().filter(|candidate| seen.insert(&candidate.content_hash)).collect()
}

impl Marker<'_> {
    pub(super) fn document(&self, label: &str, bytes: Vec<u8>) -> Document {
        let options = &self.assignment.options;
        Document::new(label.to_owned(), Some(sha256(&bytes)), bytes, options, &self.budget)
    }

    pub(super) fn load(&self, candidate: &Candidate) -> Result<Arc<Document>, ReadError> {
        if self.is_out_of_time() {
            return Err(ReadError::Refused(Finding::new("too-large", "time ran out, which proves nothing")));
        }
        self.budget.check()?;
        if let Some(kept) = &candidate.kept {
            return Ok(kept.clone());
        }
        let bytes = match &candidate.source {
            Source::File(item) => item.read()?,
            Source::Typed(text) => text.as_bytes().to_vec(),
            Source::Excerpt { document, index, .. } => {
                let excerpts = document.extract().transpose()?.unwrap_or_default().excerpts;
                excerpts.into_iter().nth(*index).ok_or(ReadError::Changed)?.text.into_bytes()
            }
        };
        Ok(Arc::new(self.document(&candidate.label, bytes)))
    }
}
