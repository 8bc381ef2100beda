//! The reviews as questions that one decision each can settle.

use crate::assignment::Part;
use crate::doubt::{Review, ReviewReason};
use crate::gradebook::{Gradebook, Student};
use crate::points::Points;

pub struct Question<'b> {
    pub student: &'b Student,
    /// The position of a part. `None` for the student's total.
    pub part: Option<usize>,
    pub why: String,
    /// The first, if there are several.
    pub reason: &'b ReviewReason,
}

impl Gradebook {
    pub fn questions(&self) -> Vec<Question<'_>> {
        self.students.iter().flat_map(|student| about(student, &self.assignment.parts)).collect()
    }
}

/// As few questions as settle all of the student's reviews.
fn about<'b>(student: &'b Student, parts: &[Part]) -> Vec<Question<'b>> {
    let question = |part: Option<usize>, review: &'b Review, mut why: Vec<String>| {
        why.extend(student.group.iter().map(|group| format!("in group {group}")));
        Question { student, part, why: why.join("; "), reason: &review.reason }
    };
    let holds_everything = |review: &Review| parts.len() > 1 && review.problems.len() == parts.len();
    let (mut on_total, on_problems): (Vec<&Review>, Vec<&Review>) =
        student.reviews.iter().partition(|review| review.problems.is_empty() || holds_everything(review));
    // Any decision settles that a student is not on the roster, so that needs no question beside the others.
    let is_about_roster = |review: &mut &Review| !on_problems.is_empty() && review.reason == ReviewReason::NotOnRoster;
    let on_every_question: Vec<&Review> = on_total.extract_if(.., is_about_roster).collect();

    let mut questions = Vec::new();
    for (at, (part, mark)) in parts.iter().zip(&student.marks).enumerate() {
        if let Some(review) = on_problems.iter().find(|review| review.problems.contains(&part.name)) {
            let reasons = on_every_question.iter().map(ToString::to_string).chain([mark.working_for_staff()]);
            questions.push(question(Some(at), review, reasons.collect()));
        }
    }
    if let Some(first) = on_total.first() {
        let reasons = on_total.iter().map(|review| review.reason.to_string());
        questions.push(question(None, first, reasons.chain(help_with_total(student, parts)).collect()));
    }
    questions
}

/// What the grader must know to give a total, which no rule changes afterwards.
fn help_with_total(student: &Student, parts: &[Part]) -> Vec<String> {
    let max: Points = parts.iter().map(|part| part.points).sum();
    let sum = student.sum_of_marks().map(|sum| format!("the marks add up to {sum}"));
    let request = format!("give the final total, out of {max}, or the time of a late submission");
    sum.into_iter().chain(student.notes.iter().cloned()).chain([request]).collect()
}
