//! The last step: from a student's marks to the total, with a sentence for each thing that changes it.

use jiff::civil::DateTime;
use puzzledrop_core::text::counted;

use crate::assignment::Assignment;
use crate::class::{Class, Submission, SubmissionTime, Warning};
use crate::decide::Decided;
use crate::decision::Ruling;
use crate::doubt::{PolicyDoubt, Review};
use crate::gradebook::{Student, StudentStatus};
use crate::points::Points;
use crate::schedule::shown_time;

const SECONDS_PER_DAY: u64 = 24 * 60 * 60;

/// The grader's word on the whole student comes first, then the course site's excuse, and then lateness.
pub fn apply(assignment: &Assignment, submission: &Submission, decided: Decided) -> Student {
    let Decided { mut student, total, uses_earlier_attempt } = decided;
    match total {
        Some(Ok((ruling, comment))) => {
            match ruling {
                Ruling::Points(total) => set_total(total, assignment.max(), &mut student),
                _ => excuse("by the grader", &mut student),
            }
            student.comments.extend((!comment.is_empty()).then_some(comment));
        }
        None if submission.is_excused_on_site => excuse("on the course site", &mut student),
        None if student.status == StudentStatus::Missing => {}
        open => {
            let per_day = assignment.schedule.late_per_day;
            let doubt = charge_lateness(submission, per_day, uses_earlier_attempt, &mut student).err();
            student.reviews.extend(doubt.into_iter().chain(open.and_then(Result::err)).map(Review::of_student));
        }
    }
    if !student.reviews.is_empty() {
        student.status = StudentStatus::Review;
    }
    student
}

/// Tells the grader who has set a penalty that there is nothing to apply it by.
pub fn warning(class: &Class) -> Option<Warning> {
    let has_no_times = class.submissions.iter().all(|student| student.time == SubmissionTime::Unknown);
    let message = "`late_per_day` costs nobody anything, since no submission has a time or is marked as late.";
    (class.assignment.schedule.late_per_day.is_some() && has_no_times).then(|| Warning::notice(message))
}

fn set_total(total: Points, max: Points, student: &mut Student) {
    student.arithmetic.extend(student.sum_of_marks().map(|sum| format!("The marks add up to {sum}.")));
    student.arithmetic.push(format!("The grader set the total to {total}."));
    student.notes.push(format!("total overridden{}", if total > max { " above the maximum" } else { "" }));
    student.adjusted_total = Some(total);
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

/// Each day begun counts.
fn days_late(handed_in: DateTime, due: DateTime) -> u64 {
    u64::try_from(handed_in.duration_since(due).as_secs()).unwrap_or(0).div_ceil(SECONDS_PER_DAY)
}

/// `per_day` is in percent of the points earned.
fn charge_lateness(
    submission: &Submission,
    per_day: Option<Points>,
    uses_earlier_attempt: bool,
    student: &mut Student,
) -> Result<(), PolicyDoubt> {
    let extension = submission.deadline.extension.map(shown_time);
    student.arithmetic.extend(extension.map(|due| format!("An extension moved the deadline to {due}.")));
    let (handed_in, due) = match (submission.time, submission.deadline.due) {
        (SubmissionTime::At(handed_in), Some(due)) if days_late(handed_in, due) > 0 => (handed_in, due),
        (SubmissionTime::LateByUnknownTime, _) if per_day.is_some() => return Err(PolicyDoubt::LateByUnknownTime),
        (SubmissionTime::Unreadable, _) if per_day.is_some() => return Err(PolicyDoubt::UnreadableTime),
        _ => return Ok(()),
    };
    let days = days_late(handed_in, due);
    let late = format!("{} late", counted(days as usize, "day"));
    let (handed_in, due) = (shown_time(handed_in), shown_time(due));
    let sentence = format!("The work was due at {due} and handed in at {handed_in}, which counts as {late}.");
    let Some(per_day) = per_day else {
        student.notes.push(late);
        student.arithmetic.push(sentence);
        return Ok(());
    };
    let percent = per_day.saturating_mul(days).min(Points::HUNDRED);
    student.notes.push(format!("{late}, {percent}% off"));
    if uses_earlier_attempt {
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
