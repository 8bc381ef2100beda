//! Something in a submission that may be an answer: a file, a part of a document, or typed text.

use std::collections::HashSet;
use std::sync::Arc;

use puzzledrop_core::job::Document;
use puzzledrop_files::Item;

use super::matching::Tie;
use crate::class::Origin;
use crate::doubt::ReviewReason;

pub struct Candidate {
    /// The name of the file that it is, or stands in.
    pub file: String,
    /// Where that file lies.
    pub path: String,
    /// The file's name, and where it stands in the file if it is only a part.
    pub label: String,
    pub origin: Origin,
    pub location: Location,
    pub bearing: Bearing,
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
pub enum Location {
    File(Item),
    Excerpt { document: Item, index: usize, is_word_processed: bool },
    Typed(Arc<str>),
}

/// What a candidate means for the problems. The numbers are their positions in the assignment.
pub enum Bearing {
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
        matches!(&self.bearing, Bearing::Answer(tasks, _) if tasks.contains(&task))
    }

    /// Whether it is an answer to that problem, or holds one among other text.
    pub fn attempts(&self, task: usize) -> bool {
        self.answers(task) || self.attempted.contains(&task)
    }

    /// Whether an answer to that problem may hide in it.
    pub fn casts_doubt_on(&self, task: usize) -> bool {
        match &self.bearing {
            Bearing::Doubtful(tasks) | Bearing::Handout(tasks, _) => tasks.contains(&task),
            Bearing::Unread(_) | Bearing::Unopened(_) => true,
            Bearing::Answer(..) | Bearing::PassedOver(_) => false,
        }
    }

    pub fn tie(&self) -> Option<Tie> {
        match self.bearing {
            Bearing::Answer(_, tie) => Some(tie),
            _ => None,
        }
    }

    pub fn fits_several(&self) -> bool {
        matches!(&self.bearing, Bearing::Answer(tasks, _) if tasks.len() > 1)
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.bearing, Bearing::Unread(_) | Bearing::Unopened(_))
    }

    pub fn is_whole_file(&self) -> bool {
        matches!(self.location, Location::File(_))
    }

    pub fn is_word_processed(&self) -> bool {
        matches!(self.location, Location::Excerpt { is_word_processed: true, .. })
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
