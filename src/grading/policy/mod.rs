//! A course's rules, applied to one student: overrides, parts marked by hand, lateness and excuses.

mod deadlines;
mod history;
mod total;

use std::fmt::Debug;

use puzzledrop_files::ReadError;
use serde::{Deserialize, Serialize};

pub use self::deadlines::Deadlines;
pub use self::history::OverrideRecord;
use self::history::{Standing, fingerprint_of_all};
use super::assignment::MarkSource;
use super::marking::{Examined, Marker};
use super::overrides::{Decision, Override, Overrides, Rulings};
use super::programs::ProgramMarker;
use super::review::{Review, ReviewReason};
use super::submissions::{Submission, SubmissionDoubt};
use super::{Column, InputError, Mark, Points, PreviousGrades, Student, StudentStatus};

/// Why the course's rules give no mark without a person.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum PolicyDoubt {
    #[error("marked by hand, out of {0}")]
    MarkedByHand(Points),
    #[error("the course site says that the work is late, but not by how much")]
    LateByUnknownTime,
    #[error("the date of the submission cannot be read, so it may be late")]
    UnreadableTime,
    #[error("the latest attempt is late, but a file of an earlier one was picked, so the penalty is not certain")]
    LateButEarlierAttemptPicked,
    #[error("{mention}, but the work has changed since, to version {version}")]
    ChangedSinceOverride { mention: String, version: String },
}

pub struct Policy<'p> {
    pub marker: &'p Marker<'p>,
    pub programs: Option<&'p ProgramMarker<'p>>,
    pub columns: &'p [Column<'p>],
    pub overrides: &'p Overrides,
    pub deadlines: &'p Deadlines,
    pub earlier: &'p PreviousGrades,
    pub has_roster: bool,
}

/// One student's work, and what the grader has said about it.
struct Case<'c> {
    submission: &'c Submission,
    /// It has this student's time.
    marker: Marker<'c>,
    examined: Examined,
    rulings: &'c Rulings,
}

impl Case<'_> {
    /// Any override shows that there is work, perhaps on paper.
    fn is_missing(&self) -> bool {
        self.submission.files.is_empty() && self.submission.doubts.is_empty() && !self.rulings.decide_anything()
    }
}

impl Policy<'_> {
    /// All that the grader's sheets say about a student.
    pub fn rules_for(&self, submission: &Submission) -> impl Debug {
        let key = &submission.key;
        let rulings = self.overrides.of(key).map(|rulings| (rulings.all(), &rulings.comments));
        (rulings, self.earlier.override_records(key), self.deadlines.extension_for(key), self.has_roster)
    }

    /// A file that is left open holds up the class for a while, since a whole folder may be arriving. After that it
    /// holds up only its student.
    pub fn student(&self, submission: &Submission) -> Result<Student, InputError> {
        let marked = self.mark(submission);
        let Err(InputError::Unsettled(ReadError::BeingWritten(path))) = &marked else { return marked };
        let Some(open) =
            submission.files.iter().find(|file| file.item.path == *path && self.marker.is_abandoned(&file.item))
        else {
            return marked;
        };
        let doubts = vec![SubmissionDoubt::BeingWritten(open.name.clone())];
        let student = self.mark(&Submission { files: Vec::new(), doubts, ..submission.clone() })?;
        Ok(Student { open_file: Some(path.clone()), is_provisional: true, ..student })
    }

    fn mark(&self, submission: &Submission) -> Result<Student, InputError> {
        let no_rulings = Rulings::default();
        let rulings = self.overrides.of(&submission.key).unwrap_or(&no_rulings);
        let (marker, examined, share) = self.marker.examine_all(submission)?;
        let (case, mut share) = (Case { submission, marker, examined, rulings }, Some(share));
        let mut student = Student {
            id: submission.id.clone(),
            name: submission.name.clone(),
            group: submission.group.clone(),
            notes: submission.notes.clone(),
            comments: rulings.comments.clone(),
            status: if case.is_missing() { StudentStatus::Missing } else { StudentStatus::Graded },
            ..Student::default().with_uploads_of(submission)
        };
        if submission.has_mended_files {
            student.notes.push("files mended by the grader were used".to_owned());
        }
        for column in self.columns {
            // The answers come first, and nothing after them needs the room.
            share.take_if(|_| column.task().is_none());
            let mut mark = self.own_mark(&case, column)?;
            if let Some(ruled) = rulings.on(column.name) {
                mark = self.overrule(mark, ruled, &case, column, &mut student)?;
            }
            student.marks.push(mark);
        }
        student.files = self.marker.file_uses(&case.examined, &student.marks);
        student.reviews = self.reviews(&student.marks);
        let is_our_fault = |review: &Review| matches!(review.reason, ReviewReason::OurFault { .. });
        student.is_provisional = case.marker.is_out_of_time() || student.reviews.iter().any(is_our_fault);
        if self.has_roster && !submission.is_on_roster {
            let review = about_student(ReviewReason::NotOnRoster);
            if rulings.decide_anything() {
                student.notes.push(review.to_string());
            } else {
                student.reviews.push(review);
            }
        }
        self.settle_total(&case, &mut student)?;
        if !student.reviews.is_empty() {
            student.status = StudentStatus::Review;
        }
        Ok(student)
    }

    /// The mark before any override.
    fn own_mark(&self, case: &Case, column: &Column) -> Result<Mark, InputError> {
        Ok(match (column.source, case.submission.doubts.first()) {
            (MarkSource::Answer(_) | MarkSource::Program(_), Some(doubt)) => {
                Mark::for_review(ReviewReason::Submission(doubt.clone()))
            }
            (MarkSource::Program(index), None) => {
                self.programs.map(|programs| programs.mark(index, case.submission)).transpose()?.unwrap_or_default()
            }
            (MarkSource::Answer(task), None) => case.marker.mark_task(task, &case.examined)?,
            (MarkSource::Grader, _) if case.is_missing() => Mark::nothing_handed_in(),
            (MarkSource::Grader, _) => Mark::for_review(ReviewReason::Policy(PolicyDoubt::MarkedByHand(column.points))),
        })
    }

    fn overrule(
        &self,
        ours: Mark,
        ruled: &Override,
        case: &Case,
        column: &Column,
        student: &mut Student,
    ) -> Result<Mark, ReadError> {
        let fingerprint = match column.source {
            MarkSource::Answer(task) => case.examined.fingerprint(task),
            MarkSource::Program(_) | MarkSource::Grader => fingerprint_of_all(case.submission)?,
        };
        if let Some(reason) = self.record_override(ruled, column.name, fingerprint, case, student) {
            let without = ours.points.map_or(String::new(), |_| format!(" (without the override: {})", ours.working));
            return Ok(Mark { points: None, working: format!("{reason}{without}"), review: Some(reason), ..ours });
        }
        let mark = match &ruled.decision {
            Decision::Points(points) => {
                let before = ours.points.map_or(String::new(), |_| format!(" (before that: {})", ours.working));
                let working = format!("set to {points} by the grader{before}");
                Mark { points: Some(*points), review: None, working, ..ours }
            }
            Decision::File { task, name } => case.marker.mark_picked(*task, name, &case.examined)?,
            Decision::Excused => ours,
        };
        if mark.points > Some(column.points) {
            student.notes.push(format!("{}: overridden above the maximum", column.name));
        } else if !matches!(column.source, MarkSource::Grader) {
            student.notes.push(format!("{}: overridden", column.name));
        }
        Ok(Mark { comment: Some(ruled.comment.clone()), ..mark })
    }

    /// Remembers what work an override was made for. It returns a reason for review if that work has changed.
    fn record_override(
        &self,
        ruled: &Override,
        column: &str,
        fingerprint: String,
        case: &Case,
        student: &mut Student,
    ) -> Option<ReviewReason> {
        let standing = Standing::of(ruled, self.earlier.override_record(&case.submission.key, column), fingerprint);
        student.override_records.insert(column.to_owned(), standing.record);
        let (mention, version) = (ruled.mention(), standing.newer_version?);
        Some(ReviewReason::Policy(PolicyDoubt::ChangedSinceOverride { mention, version }))
    }

    /// Lists each reason once, with all the problems that it holds up.
    fn reviews(&self, marks: &[Mark]) -> Vec<Review> {
        let mut reviews: Vec<Review> = Vec::new();
        for (mark, column) in marks.iter().zip(self.columns) {
            let Some(reason) = &mark.review else { continue };
            match reviews.iter_mut().find(|review| review.reason == *reason) {
                Some(review) => review.problems.push(column.name.to_owned()),
                None => reviews.push(Review { reason: reason.clone(), problems: vec![column.name.to_owned()] }),
            }
        }
        reviews
    }
}

fn about_student(reason: ReviewReason) -> Review {
    Review { reason, problems: Vec::new() }
}
