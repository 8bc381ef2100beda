//! From one student's files to marks: never the better of two answers, and never a zero for what we
//! could not read.

mod files;
mod scoring;

use std::collections::HashSet;

use self::files::{File, find, names};
use super::id::Id;
use super::matching::Match;
use super::overrides::{Decision, Override, Overrides};
use super::review::{Review, ReviewReason};
use super::submissions::Submission;
use super::{Assignment, Mark, Points, PreviousGrades, Student, StudentStatus, Task};
use crate::core::budget::Budget;
use crate::core::job::{Document, OtherFile};
use crate::core::puzzle::{Account, Claims};
use crate::hash::sha256;
use crate::inbox::{Inbox, ReadError};

pub struct Marker<'m> {
    pub inbox: &'m Inbox,
    pub assignment: &'m Assignment,
    pub overrides: &'m Overrides,
    pub earlier: &'m PreviousGrades,
    pub has_roster: bool,
    pub budget: &'m Budget,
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
    pub fn student(&self, submission: &Submission) -> Result<Student, ReadError> {
        let files = self.files_of(submission)?;
        let has_an_answer = files
            .iter()
            .any(|file| matches!(file.matched, Ok(Match::Chosen(_) | Match::Answer(_) | Match::Ambiguous(_))));
        let (mut marks, mut notes) = (Vec::new(), submission.notes.clone());
        for (index, task) in self.assignment.tasks.iter().enumerate() {
            let relevant: Vec<&File> = files.iter().filter(|file| file.may_answer(index)).collect();
            let mut mark = match relevant[..] {
                _ if !submission.is_latest_known => Mark::for_review(ReviewReason::UnknownLatestAttempt),
                [] if has_an_answer => self.unanswered(task, &files)?,
                [] if submission.files.is_empty() => no_answer(),
                [] => Mark::for_review(ReviewReason::NoAnswerFound { files: names(&files) }),
                _ => self.mark(index, &relevant)?,
            };
            let is_report_on_it =
                |file: &&File| file.named.contains(&index) && file.name.to_lowercase().ends_with(".pdf");
            for report in files.iter().filter(is_report_on_it).filter(|_| relevant.is_empty()) {
                notes.push(format!("{}: no answer, and {} was passed over", task.name, report.name));
            }
            if let Some(ruled) = self.overrides.get(&submission.key, index) {
                mark = self.overrule(mark, ruled, task, &files)?;
                notes.push(self.note_override(&mut mark, ruled, &submission.key, task, &relevant));
            }
            marks.push(mark);
        }
        let is_ruled_on = marks.iter().any(|mark| mark.comment.is_some());
        let mut reviews = self.reviews(&marks);
        if self.has_roster && !submission.is_on_roster {
            let review = Review { reason: ReviewReason::NotOnRoster, problems: Vec::new() };
            if is_ruled_on {
                notes.push(review.to_string());
            } else {
                reviews.push(review);
            }
        }
        let status = match (reviews.is_empty(), submission.files.is_empty() && !is_ruled_on) {
            (false, _) => StudentStatus::Review,
            (true, true) => StudentStatus::Missing,
            (true, false) => StudentStatus::Graded,
        };
        let files = files.iter().map(|file| (file.name.clone(), self.use_of(file, &marks))).collect();
        Ok(Student { id: submission.id.clone(), name: submission.name.clone(), status, marks, reviews, notes, files })
    }

    /// Lists each reason once, with all the problems that it holds up.
    fn reviews(&self, marks: &[Mark]) -> Vec<Review> {
        let mut reviews: Vec<Review> = Vec::new();
        for (mark, task) in marks.iter().zip(&self.assignment.tasks) {
            let Some(reason) = &mark.review else { continue };
            match reviews.iter_mut().find(|review| review.reason == *reason) {
                Some(review) => review.problems.push(task.name.clone()),
                None => reviews.push(Review { reason: reason.clone(), problems: vec![task.name.clone()] }),
            }
        }
        reviews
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

    /// Remembers what had been handed in when an override was first seen, and says if that has changed.
    fn note_override(&self, mark: &mut Mark, ruled: &Override, student: &Id, task: &Task, files: &[&File]) -> String {
        let handed_in = sha256(files.iter().map(|file| file.content_hash.as_str()).collect::<String>().as_bytes());
        let ruling = sha256(format!("{}\n{}", ruled.ruling, ruled.comment).as_bytes());
        let first_seen = self.earlier.overridden_at(student, &task.name).filter(|[earlier, _]| *earlier == ruling);
        let has_changed = first_seen.is_some_and(|[_, then]| *then != handed_in);
        mark.overridden_at = Some(first_seen.cloned().unwrap_or([ruling, handed_in]));
        let above = if mark.points > Some(task.points) { " above the maximum" } else { "" };
        let changed = if has_changed { ", and the submission has changed since" } else { "" };
        format!("{}: overridden{above}{changed}", task.name)
    }

    fn overrule(&self, ours: Mark, ruled: &Override, task: &Task, files: &[File]) -> Result<Mark, ReadError> {
        let mark = match &ruled.ruling {
            Decision::Points(points) => {
                let before = ours.points.map_or(String::new(), |_| format!(" (before that: {})", ours.working));
                Mark {
                    points: Some(*points),
                    review: None,
                    working: format!("set to {points} by the grader{before}"),
                    ..ours
                }
            }
            Decision::File(wanted) => match find(files, wanted) {
                Some(file) => self
                    .judge(task, file)
                    .map(|mark| Mark { working: format!("the grader picked this file: {}", mark.working), ..mark })?,
                None => Mark::for_review(ReviewReason::UnclearOverride { name: wanted.clone() }),
            },
        };
        Ok(Mark { comment: Some(ruled.comment.clone()), ..mark })
    }
}
