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

use puzzledrop_files::InputError;
use puzzledrop_grading::Submission;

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
