//! One student's files, zips opened, and what each is to the grading.

use super::Marker;
use crate::core::job::{self, Document, Foreign};
use crate::core::text::listed;
use crate::grading::Mark;
use crate::grading::id::Id;
use crate::grading::matching::{self, Match};
use crate::grading::submissions::{Handed, Submission};
use crate::inbox::{Item, Unread};
use crate::pairing::only;

/// Files up to this size stay in memory between matching and judging. Larger ones are read again.
const KEPT_BYTES: u64 = 64 << 10;

pub struct File {
    pub item: Item,
    pub name: String,
    /// `Err` with the reason, where it may hide any answer.
    pub matched: Result<Match, String>,
    /// The problems that its name points to.
    pub named: Vec<usize>,
    pub gist: String,
    pub kept: Option<Document>,
}

impl File {
    pub fn bears_on(&self, task: usize) -> bool {
        match &self.matched {
            Ok(Match::Chosen(index) | Match::Answer(index)) => *index == task,
            Ok(Match::Ambiguous(indices) | Match::Doubtful(indices)) => indices.contains(&task),
            Ok(Match::PassedOver(_)) => false,
            Err(_) => true,
        }
    }
}

pub fn names<'f>(files: impl IntoIterator<Item = &'f File>) -> String {
    let mut names: Vec<String> = files.into_iter().map(|file| file.name.clone()).collect();
    let more = names.drain(names.len().min(4)..).count();
    listed(names.into_iter().chain((more > 0).then(|| format!("{more} more"))))
}

impl Marker<'_> {
    pub(super) fn files_of(&self, submission: &Submission) -> Result<Vec<File>, Unread> {
        let mut files = Vec::new();
        for handed in &submission.files {
            let items = self.inbox.unfold(handed.item.clone(), self.budget)?;
            for item in items.into_iter().filter(|item| !item.is_folder()) {
                files.push(self.examine(handed, item)?);
            }
        }
        Ok(files)
    }

    fn examine(&self, handed: &Handed, item: Item) -> Result<File, Unread> {
        self.budget.check()?;
        let inside = item.path.strip(&handed.item.path).unwrap_or_default();
        let within = |name: &str| if inside.is_root() { name.to_owned() } else { format!("{name}/{inside}") };
        let name =
            Some(within(&handed.name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "the folder".to_owned());
        let matched_name = within(&self.assignment.matched_name(&handed.label.rest, handed.label.is_canvas));
        let mut file = File {
            matched: Ok(Match::PassedOver("")),
            gist: format!("{name} {}", item.size),
            named: self.assignment.pointed_to(&matched_name),
            kept: None,
            item,
            name,
        };
        file.matched = match Foreign::of(&file.name) {
            _ if handed.label.is_receipt => Ok(Match::PassedOver("the course site's receipt")),
            _ if handed.label.is_text_entry => Ok(Match::Doubtful((0..self.assignment.tasks.len()).collect())),
            Some(Foreign::Archive) => Err(format!("{} cannot be opened: only zips can", file.name)),
            Some(foreign) => Ok(self.assignment.match_foreign(&matched_name, foreign)),
            None => match job::contained(|| self.read_and_match(&mut file, &matched_name)) {
                Ok(Ok(matched)) => Ok(matched),
                Ok(Err(Unread::Refused(why))) => Err(format!("{}: {}", file.name, why.message)),
                Ok(Err(unsettled)) => return Err(unsettled),
                Err(fault) => Err(format!("{}: {fault}", file.name)),
            },
        };
        Ok(file)
    }

    fn read_and_match(&self, file: &mut File, matched_name: &str) -> Result<Match, Unread> {
        let document = file.item.document(file.name.clone(), &self.assignment.settings, self.budget)?;
        file.gist = document.text().map(matching::gist).or(document.sha256.clone()).unwrap_or_default();
        let matched = self.assignment.match_file(matched_name, &document, &file.gist);
        file.kept = (file.item.size <= KEPT_BYTES && matches!(matched, Match::Chosen(_) | Match::Answer(_)))
            .then_some(document);
        Ok(matched)
    }

    pub(super) fn use_of(&self, file: &File, marks: &[Mark]) -> String {
        let tasks = |indices: &[usize]| listed(indices.iter().map(|&index| &self.assignment.tasks[index].name));
        let judged: Vec<usize> = (0..marks.len())
            .filter(|&index| marks[index].answer.as_ref().is_some_and(|record| record.input == file.name))
            .collect();
        match &file.matched {
            _ if !judged.is_empty() => format!("judged for {}", tasks(&judged)),
            Ok(Match::Chosen(index) | Match::Answer(index)) => format!("an answer to {}, not judged", tasks(&[*index])),
            Ok(Match::Ambiguous(indices)) => format!("may answer {}", tasks(indices)),
            Ok(Match::Doubtful(_)) => "not read as an answer".to_owned(),
            Ok(Match::PassedOver(what)) => format!("passed over: {what}"),
            Err(_) => "could not be opened".to_owned(),
        }
    }
}

/// By its name in the feedback, else by the end of its whole path.
pub fn find<'f>(files: &'f [File], wanted: &str) -> Option<&'f File> {
    let fold = |name: &str| Id::new(name).as_str().to_owned();
    let ending = fold(&format!("/{wanted}"));
    only(files.iter().filter(|file| fold(&file.name) == fold(wanted)))
        .or_else(|| only(files.iter().filter(|file| fold(&file.item.path.to_string()).ends_with(&ending))))
}
