//! A course's rules, applied to one student's marks.

mod deadlines;

pub use self::deadlines::Deadlines;
use super::id::Id;
use super::marking::{Examined, Marker};
use super::overrides::{Decision, Override, Overrides};
use super::review::{Review, ReviewReason};
use super::submissions::Submission;
use super::{Assignment, Mark, PreviousGrades, Student, StudentStatus, Task};
use crate::hash::sha256;
use crate::inbox::ReadError;

/// Why the course's rules give no mark without a person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PolicyDoubt {
    #[error("this part is marked by hand")]
    MarkedByHand,
}

pub struct Policy<'p> {
    pub marker: &'p Marker<'p>,
    pub assignment: &'p Assignment,
    pub overrides: &'p Overrides,
    pub earlier: &'p PreviousGrades,
    pub has_roster: bool,
}

impl Policy<'_> {
    pub fn student(&self, submission: &Submission) -> Result<Student, ReadError> {
        let files = self.marker.examine_all(submission)?;
        let (mut marks, mut notes) = (Vec::new(), submission.notes.clone());
        for (index, task) in self.assignment.tasks.iter().enumerate() {
            let mut mark = match submission.doubts.first() {
                Some(doubt) => Mark::for_review(ReviewReason::Submission(doubt.clone())),
                None => self.marker.mark_task(index, &files)?,
            };
            if let Some(ruled) = self.overrides.get(&submission.key, index) {
                mark = self.overrule(mark, ruled, index, &files)?;
                notes.push(self.note_override(&mut mark, ruled, &submission.key, task, files.fingerprint(index)));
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
        let files = self.marker.file_uses(&files, &marks);
        Ok(Student {
            id: submission.id.clone(),
            name: submission.name.clone(),
            status,
            marks,
            reviews,
            notes,
            files,
            arithmetic: Vec::new(),
            comments: Vec::new(),
            labels: Vec::new(),
            group: None,
        })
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

    /// Remembers what had been handed in when an override was first seen, and says if that has changed.
    fn note_override(&self, mark: &mut Mark, ruled: &Override, student: &Id, task: &Task, handed_in: String) -> String {
        let ruling = sha256(format!("{}\n{}", ruled.ruling, ruled.comment).as_bytes());
        let first_seen = self.earlier.overridden_at(student, &task.name).filter(|[earlier, _]| *earlier == ruling);
        let has_changed = first_seen.is_some_and(|[_, then]| *then != handed_in);
        mark.overridden_at = Some(first_seen.cloned().unwrap_or([ruling, handed_in]));
        let above = if mark.points > Some(task.points) { " above the maximum" } else { "" };
        let changed = if has_changed { ", and the submission has changed since" } else { "" };
        format!("{}: overridden{above}{changed}", task.name)
    }

    fn overrule(&self, ours: Mark, ruled: &Override, index: usize, files: &Examined) -> Result<Mark, ReadError> {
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
            Decision::File(wanted) => self.marker.mark_picked(index, wanted, files)?,
        };
        Ok(Mark { comment: Some(ruled.comment.clone()), ..mark })
    }
}
