//! From one student's files to marks: never the better of two answers, and never a zero for what we
//! could not read.

mod files;
mod scoring;

use std::collections::HashSet;

use self::files::{File, find, names};
use super::id::Id;
use super::matching::Match;
use super::overrides::{Override, Overrides, Ruling};
use super::submissions::Submission;
use super::{Assignment, Earlier, Mark, Points, Standing, Student, Task};
use crate::core::budget::Budget;
use crate::core::job::{Document, Foreign};
use crate::core::puzzle::whole::has_no_solution_line;
use crate::core::puzzles::Kind;
use crate::inbox::{Inbox, Unread};
use crate::record::sha256;

pub struct Marker<'m> {
    pub inbox: &'m Inbox,
    pub assignment: &'m Assignment,
    pub overrides: &'m Overrides,
    pub earlier: &'m Earlier,
    pub has_roster: bool,
    pub budget: &'m Budget,
}

fn for_review(why: String) -> Mark {
    Mark { working: why, ..Mark::default() }
}

fn no_answer() -> Mark {
    Mark { points: Some(Points::default()), working: "no answer was handed in".to_owned(), ..Mark::default() }
}

impl Marker<'_> {
    pub fn student(&self, submission: &Submission) -> Result<Student, Unread> {
        let files = self.files_of(submission)?;
        let has_an_answer = files
            .iter()
            .any(|file| matches!(file.matched, Ok(Match::Chosen(_) | Match::Answer(_) | Match::Ambiguous(_))));
        let (mut marks, mut notes) = (Vec::new(), submission.notes.clone());
        for (index, task) in self.assignment.tasks.iter().enumerate() {
            let bearing: Vec<&File> = files.iter().filter(|file| file.bears_on(index)).collect();
            let mut mark = match bearing[..] {
                _ if !submission.is_latest_known => for_review("the dates of the attempts cannot be read".to_owned()),
                [] if has_an_answer => self.unanswered(task, &files)?,
                [] if submission.files.is_empty() => no_answer(),
                [] => for_review("no answer was found among the files".to_owned()),
                _ => self.mark(index, &bearing)?,
            };
            let is_report_on_it =
                |file: &&File| file.named.contains(&index) && file.name.to_lowercase().ends_with(".pdf");
            for report in files.iter().filter(is_report_on_it).filter(|_| bearing.is_empty()) {
                notes.push(format!("{}: no answer, and {} was passed over", task.name, report.name));
            }
            if let Some(ruled) = self.overrides.get(&submission.key, index) {
                mark = self.overrule(mark, ruled, task, &files)?;
                notes.push(self.note_override(&mut mark, ruled, &submission.key, task, &bearing));
            }
            marks.push(mark);
        }
        let is_ruled_on = marks.iter().any(|mark| mark.comment.is_some());
        let mut reviews = self.reviews(&marks);
        if self.has_roster && !submission.is_on_roster {
            if is_ruled_on { &mut notes } else { &mut reviews }.push("not on the roster".to_owned());
        }
        let standing = match (reviews.is_empty(), submission.files.is_empty() && !is_ruled_on) {
            (false, _) => Standing::Review,
            (true, true) => Standing::Missing,
            (true, false) => Standing::Graded,
        };
        let files = files.iter().map(|file| (file.name.clone(), self.use_of(file, &marks))).collect();
        Ok(Student { id: submission.id.clone(), name: submission.name.clone(), standing, marks, reviews, notes, files })
    }

    /// Each reason once, after the problems that it holds up.
    fn reviews(&self, marks: &[Mark]) -> Vec<String> {
        let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
        for (mark, task) in marks.iter().zip(&self.assignment.tasks).filter(|(mark, _)| mark.points.is_none()) {
            match reasons.iter_mut().find(|(why, _)| *why == mark.working) {
                Some((_, tasks)) => tasks.push(&task.name),
                None => reasons.push((&mark.working, vec![&task.name])),
            }
        }
        reasons.into_iter().map(|(why, tasks)| format!("{}: {why}", tasks.join(", "))).collect()
    }

    /// A zero, unless a file that went to another problem holds a right answer to this one as well.
    fn unanswered(&self, task: &Task, files: &[File]) -> Result<Mark, Unread> {
        // Two grids of one kind in a file are caught by the checker, and a claim of no solution fits anything.
        let may_hold_more = |file: &&File| {
            file.kept
                .as_ref()
                .and_then(|document| document.kind)
                .is_some_and(|kind| kind != task.kind || kind == Kind::Maze)
        };
        for file in files
            .iter()
            .filter(may_hold_more)
            .filter(|file| file.kept.as_ref().and_then(Document::text).is_some_and(|text| !has_no_solution_line(text)))
        {
            if self.judge(task, file)?.is_right() {
                return Ok(for_review(format!("{} answers more than one problem", file.name)));
            }
        }
        Ok(no_answer())
    }

    /// From the files that bear on one problem, of which there is at least one.
    fn mark(&self, index: usize, files: &[&File]) -> Result<Mark, Unread> {
        let task = &self.assignment.tasks[index];
        if let Some(why) = files.iter().find_map(|file| file.matched.as_ref().err()) {
            return Ok(for_review(why.clone()));
        }
        let distinct = |wanted: fn(&Match) -> bool| {
            let mut seen = HashSet::new();
            files
                .iter()
                .copied()
                .filter(|file| file.matched.as_ref().is_ok_and(wanted) && seen.insert(&file.gist))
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
                other.gist == file.gist && matches!(other.matched, Ok(Match::Chosen(_) | Match::Answer(_)))
            })
        };
        Ok(match (&answers[..], &distinct(|matched| matches!(matched, Match::Doubtful(_)))[..]) {
            (&[answer], doubtful) if is_certain(answer) => {
                // A sample that merely fits must not stand in for the file that bears the problem's name.
                let rival =
                    doubtful.iter().find(|other| other.named.contains(&index) && !answer.named.contains(&index));
                match (self.judge(task, answer)?, rival) {
                    (mark, Some(rival)) if !mark.is_right() => {
                        for_review(format!("{} is not right, and {} could not be read", answer.name, rival.name))
                    }
                    (mark, _) => mark,
                }
            }
            (&[answer], _) => for_review(format!("{} fits several problems", answer.name)),
            ([_, _, ..], _) => for_review(format!("{} are different answers", names(answers.iter().copied()))),
            ([], doubtful) => {
                // What we did not know for an answer may still prove to be a right one.
                let only = doubtful.first().filter(|only| doubtful.len() == 1 && Foreign::of(&only.name).is_none());
                let judged = only.map(|only| self.judge(task, only)).transpose()?;
                judged.filter(Mark::is_right).unwrap_or_else(|| {
                    for_review(format!("{} could not be read as an answer", names(doubtful.iter().copied())))
                })
            }
        })
    }

    /// Remembers what had been handed in when an override was first seen, and says if that has changed.
    fn note_override(&self, mark: &mut Mark, ruled: &Override, student: &Id, task: &Task, files: &[&File]) -> String {
        let handed_in = sha256(files.iter().map(|file| file.gist.as_str()).collect::<String>().as_bytes());
        let ruling = sha256(format!("{}\n{}", ruled.ruling, ruled.comment).as_bytes());
        let first_seen = self.earlier.overridden_at(student, &task.name).filter(|[earlier, _]| *earlier == ruling);
        let has_changed = first_seen.is_some_and(|[_, then]| *then != handed_in);
        mark.overridden_at = Some(first_seen.cloned().unwrap_or([ruling, handed_in]));
        let above = if mark.points > Some(task.points) { " above the maximum" } else { "" };
        let changed = if has_changed { ", and the submission has changed since" } else { "" };
        format!("{}: overridden{above}{changed}", task.name)
    }

    fn overrule(&self, ours: Mark, ruled: &Override, task: &Task, files: &[File]) -> Result<Mark, Unread> {
        let mark = match &ruled.ruling {
            Ruling::Points(points) => {
                let before = ours.points.map_or(String::new(), |_| format!(" (before that: {})", ours.working));
                Mark { points: Some(*points), working: format!("set to {points} by the grader{before}"), ..ours }
            }
            Ruling::File(wanted) => match find(files, wanted) {
                Some(file) => self
                    .judge(task, file)
                    .map(|mark| Mark { working: format!("the grader picked this file: {}", mark.working), ..mark })?,
                None => for_review(format!("the override picks {wanted}, which is not the name of just one file")),
            },
        };
        Ok(Mark { comment: Some(ruled.comment.clone()), ..mark })
    }
}
