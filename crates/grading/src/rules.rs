//! The last step: from a student's marks to the total, with a sentence for each thing that changes it.

use puzzledrop_core::text::counted;

use crate::assignment::Assignment;
use crate::class::{Class, Submission, SubmissionTime, Warning};
use crate::decide::Decided;
use crate::decision::Ruling;
use crate::doubt::{PolicyDoubt, Review};
use crate::gradebook::{Student, StudentStatus};
use crate::points::Points;
use crate::schedule::{Deadline, shown_time};

/// The grader's word on the whole student comes first, then the course site's excuse, and then lateness.
pub fn apply(assignment: &Assignment, submission: &Submission, decided: Decided) -> Student {
    let Decided { mut student, total, time, uses_earlier_attempt } = decided;
    let comments = [&total, &time].into_iter().flatten().flatten().map(|(_, comment)| comment);
    student.comments.extend(comments.filter(|comment| !comment.is_empty()).cloned());
    match total {
        Some(Ok((Ruling::Points(total), _))) => set_total(total, &mut student),
        Some(Ok(_)) => excuse("by the grader", &mut student),
        None if submission.is_excused_on_site => excuse("on the course site", &mut student),
        None if student.status == StudentStatus::Missing => {}
        open => {
            let lateness = Lateness { deadline: submission.deadline, per_day: assignment.schedule.late_per_day };
            let doubt = match time {
                Some(Ok((Ruling::Submitted(time), _))) => {
                    lateness.charge(SubmissionTime::At(time), false, &mut student)
                }
                Some(Err(doubt)) => Err(doubt),
                _ => lateness.charge(submission.time, uses_earlier_attempt, &mut student),
            };
            student.reviews.extend(doubt.err().into_iter().chain(open.and_then(Result::err)).map(Review::of_student));
        }
    }
    if !student.reviews.is_empty() {
        student.status = StudentStatus::Review;
    }
    student
}

/// Tells the grader who has set a deadline that there is nothing to hold it against.
pub fn warning(class: &Class) -> Option<Warning> {
    let has_no_times = class.submissions.iter().all(|student| student.time == SubmissionTime::Unknown);
    let message = "The deadline costs nobody anything, since no submission has a time or is marked as late.";
    (class.assignment.schedule.is_set() && has_no_times).then(|| Warning::notice(message))
}

fn set_total(total: Points, student: &mut Student) {
    student.arithmetic.extend(student.sum_of_marks().map(|sum| format!("The marks add up to {sum}.")));
    student.arithmetic.push(format!("The grader set the total to {total}."));
    student.notes.push("total overridden".to_owned());
    (student.adjusted_total, student.is_total_overridden) = (Some(total), true);
    close_reviews(student);
}

fn excuse(by_whom: &str, student: &mut Student) {
    student.status = StudentStatus::Excused;
    student.arithmetic.push(format!("Excused {by_whom}, so there is no total."));
    student.notes.push(format!("excused {by_whom}"));
    close_reviews(student);
}

/// Once the total is decided, the marks that are still open cannot change it.
fn close_reviews(student: &mut Student) {
    student.reviews.clear();
    student.marks.iter_mut().for_each(|mark| mark.review = None);
}

struct Lateness {
    deadline: Deadline,
    /// In percent of the points earned.
    per_day: Option<Points>,
}

impl Lateness {
    fn charge(&self, time: SubmissionTime, is_of_other_files: bool, student: &mut Student) -> Result<(), PolicyDoubt> {
        let Self { deadline, per_day } = self;
        let extension = deadline.extension.map(shown_time);
        student.arithmetic.extend(extension.map(|due| format!("An extension moved the deadline to {due}.")));
        let unless_free = |doubt| if per_day.is_some() { Err(doubt) } else { Ok(()) };
        let (days, handed_in) = match time {
            SubmissionTime::Unknown => return Ok(()),
            SubmissionTime::At(time) => (deadline.days_late(time), format!("at {}", shown_time(time))),
            SubmissionTime::Between(earliest, latest) if deadline.days_late(earliest) == deadline.days_late(latest) => {
                (deadline.days_late(earliest), format!("after {}", shown_time(earliest)))
            }
            SubmissionTime::Between(..) => return unless_free(PolicyDoubt::UnknownZone),
            SubmissionTime::LateByUnknownTime => return unless_free(PolicyDoubt::LateByUnknownTime),
            SubmissionTime::Unreadable => return unless_free(PolicyDoubt::UnreadableTime),
        };
        let Some(due) = deadline.due.filter(|_| days > 0).map(shown_time) else { return Ok(()) };
        let late = format!("{} late", counted(days as usize, "day"));
        let sentence = format!("The work was due at {due} and handed in {handed_in}, which counts as {late}.");
        let Some(per_day) = per_day else {
            student.notes.push(late);
            student.arithmetic.push(sentence);
            return Ok(());
        };
        let percent = per_day.saturating_mul(days).min(Points::HUNDRED);
        student.notes.push(format!("{late}, {percent}% off"));
        if is_of_other_files {
            return Err(PolicyDoubt::LateButEarlierAttemptPicked);
        }
        let cost = format!("At {per_day}% for each day begun, that costs {percent}% of the points earned.");
        student.arithmetic.push(format!("{sentence} {cost}"));
        if let Some(earned) = student.sum_of_marks() {
            let total = earned.less_percent(percent);
            student.arithmetic.push(format!("The marks add up to {earned}, and {earned} − {percent}% = {total}."));
            student.adjusted_total = Some(total);
        }
        Ok(())
    }
}
