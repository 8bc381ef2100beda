//! From a student's marks to the total, with a sentence for each step.

use puzzledrop_files::ReadError;

use super::history::fingerprint_of_all;
use super::{Case, Policy, PolicyDoubt, about_student};
use crate::grading::assignment::TOTAL;
use crate::grading::overrides::{Decision, Override};
use crate::grading::review::ReviewReason;
use crate::grading::submissions::SubmissionTime;
use crate::grading::times::shown;
use crate::grading::{Column, Points, Student, StudentStatus};

impl Policy<'_> {
    /// The grader's word on the whole student comes first, then the course site's excuse, and then lateness.
    pub(super) fn settle_total(&self, case: &Case, student: &mut Student) -> Result<(), ReadError> {
        match case.rulings.on(TOTAL) {
            Some(ruled @ Override { decision: Decision::Points(total), .. }) => {
                match self.record_override(ruled, TOTAL, fingerprint_of_all(case.submission)?, case, student) {
                    Some(reason) => {
                        self.charge_lateness(case, student);
                        student.reviews.push(about_student(reason));
                    }
                    None => {
                        self.set_total(*total, student);
                        add_comment(ruled, student);
                    }
                }
            }
            Some(ruled) => {
                excuse("by the grader", student);
                add_comment(ruled, student);
            }
            None if case.submission.is_excused_on_site => excuse("on the course site", student),
            None if case.is_missing() => {}
            None => self.charge_lateness(case, student),
        }
        Ok(())
    }

    fn set_total(&self, total: Points, student: &mut Student) {
        let max: Points = self.columns.iter().map(|column| column.points).sum();
        student.arithmetic.extend(student.sum_of_marks().map(sum_sentence));
        student.arithmetic.push(format!("The grader set the total to {total}."));
        student.notes.push(format!("total overridden{}", if total > max { " above the maximum" } else { "" }));
        student.adjusted_total = Some(total);
        close_reviews(student);
    }

    fn charge_lateness(&self, case: &Case, student: &mut Student) {
        let key = &case.submission.key;
        if let Some(due) = self.deadlines.extension_for(key) {
            student.arithmetic.push(format!("An extension moved the deadline to {}.", shown(due)));
        }
        let lateness = match case.submission.time {
            SubmissionTime::At(handed_in) => self.deadlines.lateness(key, handed_in),
            SubmissionTime::LateByUnknownTime if self.deadlines.has_penalty() => {
                student.reviews.push(about_student(ReviewReason::Policy(PolicyDoubt::LateByUnknownTime)));
                None
            }
            SubmissionTime::Unreadable if self.deadlines.has_penalty() => {
                student.reviews.push(about_student(ReviewReason::Policy(PolicyDoubt::UnreadableTime)));
                None
            }
            SubmissionTime::LateByUnknownTime | SubmissionTime::Unreadable | SubmissionTime::Unknown => None,
        };
        let Some(lateness) = lateness else { return };
        let picks_earlier_attempt = |column: &Column| match case.rulings.on(column.name) {
            Some(Override { decision: Decision::File { name, .. }, .. }) => case.examined.is_of_earlier_attempt(name),
            _ => false,
        };
        student.notes.push(lateness.brief());
        if lateness.penalty().is_some() && self.columns.iter().any(picks_earlier_attempt) {
            student.reviews.push(about_student(ReviewReason::Policy(PolicyDoubt::LateButEarlierAttemptPicked)));
            return;
        }
        student.arithmetic.push(lateness.sentence());
        if let Some((earned, percent)) = student.sum_of_marks().zip(lateness.penalty()) {
            let total = earned.less_percent(percent);
            student.arithmetic.push(format!("The marks add up to {earned}, and {earned} − {percent}% = {total}."));
            student.adjusted_total = Some(total);
        }
    }
}

fn sum_sentence(sum: Points) -> String {
    format!("The marks add up to {sum}.")
}

fn excuse(by_whom: &str, student: &mut Student) {
    student.status = StudentStatus::Excused;
    student.arithmetic.push(format!("Excused {by_whom}, so there is no total."));
    student.notes.push(format!("excused {by_whom}"));
    close_reviews(student);
}

fn add_comment(ruled: &Override, student: &mut Student) {
    if !ruled.comment.is_empty() {
        student.comments.push(ruled.comment.clone());
    }
}

/// Once the total is decided, the marks that are still open cannot change it.
fn close_reviews(student: &mut Student) {
    student.reviews.clear();
    for mark in &mut student.marks {
        mark.review = None;
    }
}
