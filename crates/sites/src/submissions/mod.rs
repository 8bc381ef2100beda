//! Sorting what was handed in by student, and deciding which of it counts.
//!
//! `find` finds the hand-ins, `owners` gives each to its student or group, `attempts` and `groups` choose among them,
//! and `mended` adds the grader's own files.

mod attempts;
mod contents;
mod context;
mod find;
mod groups;
mod hand_in;
mod join;
mod mended;
mod owners;
mod plain;
mod tree;

use std::collections::HashMap;

use puzzledrop_files::InputError;
use puzzledrop_grading::{Deadline, Submission, SubmissionDoubt, SubmissionTime};

pub use self::context::Context;
use self::owners::Owners;
use crate::site::Label;

pub struct Gathered {
    /// Sorted by key, with everybody on the roster.
    pub submissions: Vec<Submission>,
    /// For each of them, the names in the download of the work that counts, the latest first.
    pub labels: Vec<Vec<Label>>,
    /// On the files that belong to no student.
    pub notes: Vec<String>,
}

pub fn gather(context: Context) -> Result<Gathered, InputError> {
    let (hand_ins, notes) = find::find_hand_ins(context)?;
    let (mut submissions, labels): (Vec<_>, _) = Owners::new(context, &hand_ins).submissions()?.into_iter().unzip();
    mended::lay_over(context, &mut submissions)?;
    context.extensions.refuse_unknown_students(&submissions)?;
    Ok(Gathered { submissions, labels, notes })
}

/// For submissions whose files, times and own deadlines are known already.
pub fn complete(context: Context, submissions: &mut [Submission]) -> Result<(), InputError> {
    let mut of_teams: HashMap<String, Deadline> = HashMap::new();
    for student in submissions.iter_mut() {
        if let Some(due) = context.extensions.of(&student.key) {
            student.deadline = student.deadline.or_later(context.assignment.schedule.deadline(Some(due)));
        }
        if let Some(team) = student.group.clone() {
            of_teams
                .entry(team)
                .and_modify(|latest| *latest = latest.or_later(student.deadline))
                .or_insert(student.deadline);
        }
    }
    for student in submissions.iter_mut() {
        student.deadline =
            student.group.as_ref().and_then(|team| of_teams.get(team)).copied().unwrap_or(student.deadline);
        if matches!(student.time, SubmissionTime::At(time) if student.deadline.is_closed_at(time)) {
            student.doubts.push(SubmissionDoubt::ChangedAfterClosing);
        }
    }
    mended::lay_over(context, submissions)?;
    context.extensions.refuse_unknown_students(submissions)
}
