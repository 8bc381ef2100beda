//! The files that the grader lays over a student's submission, in `mended/ID/`.

use puzzledrop_core::text::{Finding, excerpt};
use puzzledrop_core::toml_file::nearest;

use super::tree::{self, Entry};
use super::{Context, Origin, Submission, SubmissionDoubt, SubmittedFile};
use crate::grading::id::Id;
use crate::grading::{InputError, MENDED};

/// A folder is named for a student, or else for a group.
pub fn lay_over(context: Context, submissions: &mut [Submission]) -> Result<(), InputError> {
    for entry in tree::entries_of_folder(context.folder, MENDED)? {
        let files = files_in(&entry)?;
        let key = Id::new(&entry.name);
        if let Some(submission) = submissions.iter_mut().find(|submission| submission.key == key) {
            submission.add_mended(&files);
        } else if let Some(group) = context.group_named(&entry.name) {
            let members = submissions.iter_mut().filter(|submission| submission.group.as_deref() == Some(group));
            members.for_each(|member| member.add_mended(&files));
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

impl Submission {
    fn add_mended(&mut self, files: &[SubmittedFile]) {
        if files.is_empty() {
            return;
        }
        for doubt in std::mem::take(&mut self.doubts) {
            self.settle(doubt);
        }
        self.files.extend_from_slice(files);
        self.has_mended_files = true;
    }

    /// Mended files show which work is the student's, but not whether it was submitted in time.
    fn settle(&mut self, doubt: SubmissionDoubt) {
        match doubt {
            SubmissionDoubt::NotInDownload => {}
            // Some of these files are another student's, so none may appear in the feedback.
            SubmissionDoubt::Namesakes(_) => self.files.clear(),
            SubmissionDoubt::UnknownLatestAttempt | SubmissionDoubt::DifferentInGroup(_) => {
                self.files.iter_mut().for_each(|file| file.origin = Origin::EarlierAttempt);
            }
            SubmissionDoubt::BeingWritten(_)
            | SubmissionDoubt::Draft
            | SubmissionDoubt::MayBeAfterClosing(_)
            | SubmissionDoubt::ChangedAfterClosing => {
                self.doubts.push(doubt);
            }
        }
    }
}
