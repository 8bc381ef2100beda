//! Opening one student's zips, and matching each file with the problems.

use super::Marker;
use crate::core::budget::OutOfTime;
use crate::core::job::pairing::only;
use crate::core::job::{self, Document, OtherFile};
use crate::core::text::listed;
use crate::grading::Mark;
use crate::grading::id::Id;
use crate::grading::matching::{self, Match};
use crate::grading::review::ReviewReason;
use crate::grading::submissions::{Content, Submission, SubmittedFile};
use crate::inbox::{Item, ReadError};

/// Files up to this size stay in memory between matching and judging. Larger ones are read again.
const KEPT_BYTES: u64 = 64 << 10;

pub struct File {
    pub item: Item,
    pub name: String,
    /// `Err` if the file could not be examined, so that it may hold an answer to any problem.
    pub matched: Result<Match, ReviewReason>,
    /// The problems that its name points to.
    pub named: Vec<usize>,
    pub content_hash: String,
    pub kept: Option<Document>,
}

impl File {
    pub fn may_answer(&self, task: usize) -> bool {
        match &self.matched {
            Ok(Match::Chosen(index) | Match::Answer(index)) => *index == task,
            Ok(Match::Ambiguous(indices) | Match::Doubtful(indices)) => indices.contains(&task),
            Ok(Match::PassedOver(_)) => false,
            Err(_) => true,
        }
    }
}

pub fn names<'f>(files: impl IntoIterator<Item = &'f File>) -> Vec<String> {
    files.into_iter().map(|file| file.name.clone()).collect()
}

impl Marker<'_> {
    pub(super) fn files_of(&self, submission: &Submission) -> Result<Vec<File>, ReadError> {
        let mut files = Vec::new();
        for submitted in &submission.files {
            let items = self.inbox.unfold(submitted.item.clone(), self.budget)?;
            for item in items.into_iter().filter(|item| !item.is_folder()) {
                files.push(self.examine(submitted, item)?);
            }
        }
        Ok(files)
    }

    fn examine(&self, submitted: &SubmittedFile, item: Item) -> Result<File, ReadError> {
        self.budget.check()?;
        let inside = item.path.strip(&submitted.item.path).unwrap_or_default();
        let within = |name: &str| if inside.is_root() { name.to_owned() } else { format!("{name}/{inside}") };
        let name =
            Some(within(&submitted.name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "the folder".to_owned());
        let matched_name = within(&submitted.matched_name);
        let mut file = File {
            matched: Ok(Match::PassedOver("")),
            content_hash: format!("{name} {}", item.size),
            named: self.assignment.pointed_to(&matched_name),
            kept: None,
            item,
            name,
        };
        file.matched = match OtherFile::of(&file.name) {
            _ if submitted.content == Content::Receipt => Ok(Match::PassedOver("the course site's receipt")),
            _ if submitted.content == Content::TypedPage => {
                Ok(Match::Doubtful((0..self.assignment.tasks.len()).collect()))
            }
            Some(OtherFile::Archive) => Err(ReviewReason::UnsupportedArchive { file: file.name.clone() }),
            Some(other_file) => Ok(self.assignment.match_other_file(&matched_name, other_file)),
            None => match job::contained(|| self.read_and_match(&mut file, &matched_name)) {
                Ok(Ok(matched)) => matched.map_err(|OutOfTime| ReviewReason::OutOfTime { file: file.name.clone() }),
                Ok(Err(ReadError::Refused(why))) => {
                    Err(ReviewReason::CannotOpen { file: file.name.clone(), cause: why.message })
                }
                Ok(Err(unsettled)) => return Err(unsettled),
                Err(fault) => Err(ReviewReason::OurFault { file: file.name.clone(), fault }),
            },
        };
        Ok(file)
    }

    fn read_and_match(&self, file: &mut File, matched_name: &str) -> Result<Result<Match, OutOfTime>, ReadError> {
        let document = file.item.document(file.name.clone(), &self.assignment.options, self.budget)?;
        file.content_hash = document.text().map(matching::content_hash).or(document.sha256.clone()).unwrap_or_default();
        let budget = self.budget.within(self.assignment.options.time_limit);
        let matched = self.assignment.match_file(matched_name, &document, &file.content_hash, &budget);
        file.kept = (file.item.size <= KEPT_BYTES && matches!(matched, Ok(Match::Chosen(_) | Match::Answer(_))))
            .then_some(document);
        Ok(matched)
    }

    pub(super) fn use_of(&self, file: &File, marks: &[Mark]) -> String {
        let tasks = |indices: &[usize]| listed(indices.iter().map(|&index| &self.assignment.tasks[index].name));
        let judged: Vec<usize> = (0..marks.len())
            .filter(|&index| marks[index].answer.as_ref().is_some_and(|answer| answer.summary.input == file.name))
            .collect();
        match &file.matched {
            _ if !judged.is_empty() => format!("judged for {}", tasks(&judged)),
            Ok(Match::Chosen(index) | Match::Answer(index)) => format!("an answer to {}, not judged", tasks(&[*index])),
            Ok(Match::Ambiguous(indices)) => format!("may answer {}", tasks(indices)),
            Ok(Match::Doubtful(_)) => "not read as an answer".to_owned(),
            Ok(Match::PassedOver(what)) => format!("passed over: {what}"),
            Err(ReviewReason::OutOfTime { .. }) => "not read in time".to_owned(),
            Err(_) => "could not be opened".to_owned(),
        }
    }
}

/// Finds a file by its name in the feedback, or else by the end of its whole path.
pub fn find<'f>(files: &'f [File], wanted: &str) -> Option<&'f File> {
    let fold = |name: &str| Id::new(name).as_str().to_owned();
    let ending = fold(&format!("/{wanted}"));
    only(files.iter().filter(|file| fold(&file.name) == fold(wanted)))
        .or_else(|| only(files.iter().filter(|file| fold(&file.item.path.to_string()).ends_with(&ending))))
}
