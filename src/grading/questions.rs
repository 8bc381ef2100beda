//! The reviews as rows for the grader to fill in.

use super::assignment::TOTAL;
use super::review::{Review, ReviewReason};
use super::{Column, Points, Student};

/// A question that one row of the overrides settles.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenQuestion {
    pub id: String,
    /// A column's name, or `*` for the student's total.
    pub problem: String,
    pub why: String,
}

/// As few questions as settle all of the student's reviews.
pub fn about(student: &Student, columns: &[Column]) -> Vec<OpenQuestion> {
    let question = |problem: &str, why: Vec<String>| OpenQuestion {
        id: student.id.clone(),
        problem: problem.to_owned(),
        why: why
            .into_iter()
            .chain(student.group.iter().map(|group| format!("in group {group}")))
            .collect::<Vec<_>>()
            .join("; "),
    };
    let holds_everything = |review: &Review| columns.len() > 1 && review.problems.len() == columns.len();
    let (mut on_total, on_problems): (Vec<&Review>, Vec<&Review>) =
        student.reviews.iter().partition(|review| review.problems.is_empty() || holds_everything(review));
    // Any row settles that a student is not on the roster, so that needs no row beside the others.
    let is_about_roster = |review: &mut &Review| !on_problems.is_empty() && review.reason == ReviewReason::NotOnRoster;
    let on_every_row: Vec<&Review> = on_total.extract_if(.., is_about_roster).collect();

    let mut questions = Vec::new();
    for (column, mark) in columns.iter().zip(&student.marks) {
        if on_problems.iter().any(|review| review.problems.iter().any(|name| name == column.name)) {
            let reasons = on_every_row.iter().map(ToString::to_string).chain([mark.working.clone()]);
            questions.push(question(column.name, reasons.collect()));
        }
    }
    if !on_total.is_empty() {
        let reasons = on_total.iter().map(|review| review.reason.to_string());
        questions.push(question(TOTAL, reasons.chain(help_with_total(student, columns)).collect()));
    }
    questions
}

/// What the grader must know to give a total, which no rule changes afterwards.
fn help_with_total(student: &Student, columns: &[Column]) -> Vec<String> {
    let max: Points = columns.iter().map(|column| column.points).sum();
    let sum = student.sum_of_marks().map(|sum| format!("the marks add up to {sum}"));
    let request = format!("give the final total, out of {max}");
    sum.into_iter().chain(student.notes.iter().cloned()).chain([request]).collect()
}
