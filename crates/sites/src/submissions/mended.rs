//! The files that the grader lays over a student's submission, in `mended/ID/`.

use puzzledrop_core::text::{Finding, excerpt};
use puzzledrop_core::toml_file::nearest;
use puzzledrop_files::InputError;
use puzzledrop_grading::{Id, Origin, Submission, SubmissionDoubt, SubmittedFile};

use super::context::Context;
use super::tree::{self, Entry};
use crate::layout::MENDED;

/// A folder is named for a student, or else for a group.
pub fn lay_over(context: Context, submissions: &mut [Submission]) -> Result<(), InputError> {
    for entry in tree::entries_of_folder(context.folder, MENDED)? {
        let files = files_in(&entry)?;
        let key = Id::new(&entry.name);
        if let Some(submission) = submissions.iter_mut().find(|submission| submission.key == key) {
            add(&files, submission);
        } else if let Some(group) = context.group_named(&entry.name)
            && submissions.iter().any(|submission| submission.group.as_deref() == Some(group))
        {
            let members = submissions.iter_mut().filter(|submission| submission.group.as_deref() == Some(group));
            members.for_each(|member| add(&files, member));
        } else {
            return Err(unknown_student(&entry, submissions));
        }
    }
    Ok(())
}

/// These are the grader's own files, so one that cannot be opened stops the grading.
fn files_in(entry: &Entry) -> Result<Vec<SubmittedFile>, InputError> {
    let mut files = Vec::new();
    for (name, item) in entry.files() {
        if let Some(why) = item.refusal() {
            return Err(InputError::invalid(&item.path, why, None));
        }
        if name.is_empty() {
            let why = Finding::new("bad-mended", "this file lies in no student's folder")
                .hint(format!("move it to {MENDED}/ID/, where ID is the student's id in grades.csv"));
            return Err(InputError::invalid(&item.path, &why, None));
        }
        let file = SubmittedFile::new(item, name.clone(), name).under(MENDED);
        files.push(SubmittedFile { origin: Origin::Mended, ..file });
    }
    Ok(files)
}

fn unknown_student(entry: &Entry, submissions: &[Submission]) -> InputError {
    let hint = match nearest(&entry.name, submissions.iter().map(|submission| submission.id.as_str())) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "name the folder by the student's id in grades.csv".to_owned(),
    };
    let why = Finding::new("bad-mended", format!("there is no student `{}`", excerpt(&entry.name)));
    InputError::invalid(&entry.path, &why.hint(hint), None)
}

fn add(files: &[SubmittedFile], submission: &mut Submission) {
    if files.is_empty() {
        return;
    }
    for doubt in std::mem::take(&mut submission.doubts) {
        settle(doubt, submission);
    }
    submission.files.extend_from_slice(files);
    submission.notes.push("files mended by the grader were used".to_owned());
}

/// Mended files show which work is the student's, but not whether it was submitted in time.
fn settle(doubt: SubmissionDoubt, submission: &mut Submission) {
    match doubt {
        SubmissionDoubt::NotInDownload | SubmissionDoubt::MayBeInTeam(_) => {}
        // Some of these files are another student's, so none may appear in the feedback.
        SubmissionDoubt::Namesakes(_) => submission.files.clear(),
        SubmissionDoubt::UnknownLatestAttempt | SubmissionDoubt::DifferentInGroup(_) => {
            submission.files.iter_mut().for_each(|file| file.origin = Origin::EarlierAttempt);
        }
        SubmissionDoubt::BeingWritten(_)
        | SubmissionDoubt::Draft
        | SubmissionDoubt::MayBeAfterClosing(_)
        | SubmissionDoubt::ChangedAfterClosing => {
            submission.doubts.push(doubt);
        }
    }
}
