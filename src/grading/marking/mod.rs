//! From one student's files to marks: never the better of two answers, and never a zero for what we
//! could not read.

mod files;
mod scoring;

use std::collections::HashSet;

use self::files::{File, find, names};
use super::matching::Match;
use super::review::ReviewReason;
use super::submissions::Submission;
use super::{Assignment, FileUse, Mark, Points, Task};
use crate::core::budget::Budget;
use crate::core::job::{Document, OtherFile};
use crate::core::puzzle::{Account, Claims};
use crate::hash::sha256;
use crate::inbox::{Inbox, ReadError};

pub struct Marker<'m> {
    pub inbox: &'m Inbox,
    pub assignment: &'m Assignment,
    pub budget: &'m Budget,
}

/// One student's files, each matched with the problems.
pub struct Examined {
    files: Vec<File>,
    /// Whether nothing at all was handed in.
    is_empty: bool,
}

impl Examined {
    /// Changes just when the files that may answer the problem at `index` do.
    pub fn fingerprint(&self, index: usize) -> String {
        let relevant = self.files.iter().filter(|file| file.may_answer(index));
        sha256(relevant.map(|file| file.content_hash.as_str()).collect::<String>().as_bytes())
    }
}

/// Whether a file that answers one problem is worth checking against `task` as well.
fn may_also_answer(document: &Document, task: &Task) -> bool {
    let Ok((kind, text)) = document.puzzle() else { return false };
    // Two answers of one kind in a file can be told apart only if each holds its whole problem.
    let can_be_told_apart = kind != task.kind || (kind.about().answer_holds_problem && kind.about().parts.is_none());
    // "No solution" would be right for any unsolvable problem, so it shows nothing.
    can_be_told_apart && Claims::among_unused(&Account::default(), text).denial.is_none()
}

fn no_answer() -> Mark {
    Mark { points: Some(Points::default()), working: "no answer was handed in".to_owned(), ..Mark::default() }
}

impl Marker<'_> {
    pub fn examine_all(&self, submission: &Submission) -> Result<Examined, ReadError> {
        Ok(Examined { files: self.files_of(submission)?, is_empty: submission.files.is_empty() })
    }

    /// The mark for the problem at `index`, before any override or penalty.
    pub fn mark_task(&self, index: usize, examined: &Examined) -> Result<Mark, ReadError> {
        let files = &examined.files;
        let has_an_answer = files
            .iter()
            .any(|file| matches!(file.matched, Ok(Match::Chosen(_) | Match::Answer(_) | Match::Ambiguous(_))));
        let relevant: Vec<&File> = files.iter().filter(|file| file.may_answer(index)).collect();
        match relevant[..] {
            [] if has_an_answer => self.unanswered(&self.assignment.tasks[index], files),
            [] if examined.is_empty => Ok(no_answer()),
            [] => Ok(Mark::for_review(ReviewReason::NoAnswerFound { files: names(files) })),
            _ => self.mark(index, &relevant),
        }
    }

    /// The mark for the file that the grader picked by its name.
    pub fn mark_picked(&self, index: usize, wanted: &str, examined: &Examined) -> Result<Mark, ReadError> {
        let Some(file) = find(&examined.files, wanted) else {
            return Ok(Mark::for_review(ReviewReason::UnclearOverride { name: wanted.to_owned() }));
        };
        let mark = self.judge(&self.assignment.tasks[index], file)?;
        Ok(Mark { working: format!("the grader picked this file: {}", mark.working), ..mark })
    }

    /// Every file, and what became of it.
    pub fn file_uses(&self, examined: &Examined, marks: &[Mark]) -> Vec<FileUse> {
        let file_use = |file: &File| FileUse {
            name: file.name.clone(),
            item: file.item.clone(),
            outcome: self.use_of(file, marks),
        };
        examined.files.iter().map(file_use).collect()
    }

    /// A zero, unless a file that went to another problem holds a right answer to this one as well.
    fn unanswered(&self, task: &Task, files: &[File]) -> Result<Mark, ReadError> {
        for file in files.iter().filter(|file| file.kept.as_ref().is_some_and(|kept| may_also_answer(kept, task))) {
            if self.judge(task, file)?.is_right() {
                return Ok(Mark::for_review(ReviewReason::AnswersSeveralProblems { file: file.name.clone() }));
            }
        }
        Ok(no_answer())
    }

    /// Marks one problem, given the files that may answer it. There is at least one.
    fn mark(&self, index: usize, files: &[&File]) -> Result<Mark, ReadError> {
        let task = &self.assignment.tasks[index];
        if let Some(why) = files.iter().find_map(|file| file.matched.as_ref().err()) {
            return Ok(Mark::for_review(why.clone()));
        }
        let distinct = |wanted: fn(&Match) -> bool| {
            let mut seen = HashSet::new();
            files
                .iter()
                .copied()
                .filter(|file| file.matched.as_ref().is_ok_and(wanted) && seen.insert(&file.content_hash))
                .collect::<Vec<_>>()
        };
        let chosen = distinct(|matched| matches!(matched, Match::Chosen(_)));
        let answers = if chosen.is_empty() {
            distinct(|matched| matches!(matched, Match::Answer(_) | Match::Ambiguous(_)))
        } else {
            chosen
        };
        let is_certain = |file: &File| {
            files.iter().any(|other| {
                other.content_hash == file.content_hash
                    && matches!(other.matched, Ok(Match::Chosen(_) | Match::Answer(_)))
            })
        };
        Ok(match (&answers[..], &distinct(|matched| matches!(matched, Match::Doubtful(_)))[..]) {
            (&[answer], doubtful) if is_certain(answer) => {
                // A wrong file that matches only by size may be a sample, if another file is named after the problem.
                let rival =
                    doubtful.iter().find(|other| other.named.contains(&index) && !answer.named.contains(&index));
                match (self.judge(task, answer)?, rival) {
                    (mark, Some(rival)) if !mark.is_right() => Mark::for_review(ReviewReason::WrongBesideUnread {
                        wrong: answer.name.clone(),
                        unread: rival.name.clone(),
                    }),
                    (mark, _) => mark,
                }
            }
            (&[answer], _) => Mark::for_review(ReviewReason::FitsSeveralProblems { file: answer.name.clone() }),
            ([_, _, ..], _) => {
                Mark::for_review(ReviewReason::DifferentAnswers { files: names(answers.iter().copied()) })
            }
            ([], doubtful) => {
                // A file that was not recognised as an answer may still check as a right one.
                let only = doubtful.first().filter(|only| doubtful.len() == 1 && OtherFile::of(&only.name).is_none());
                let judged = only.map(|only| self.judge(task, only)).transpose()?;
                judged.filter(Mark::is_right).unwrap_or_else(|| {
                    Mark::for_review(ReviewReason::NotReadAsAnswer { files: names(doubtful.iter().copied()) })
                })
            }
        })
    }
}
