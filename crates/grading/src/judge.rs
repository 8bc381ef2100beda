//! The first step: what one student's work earns by itself, before any person or rule has a say.

use puzzledrop_core::budget::Budget;
use puzzledrop_files::{ReadError, RelPath, sha256};

use crate::answers::{AnswerMarker, Answers, Pick, is_hidden};
use crate::assignment::{Assignment, Part};
use crate::class::{Content, Origin, Submission, SubmittedFile};
use crate::decision::{Ruling, Version};
use crate::doubt::{PolicyDoubt, SubmissionDoubt};
use crate::mark::{FileUse, Mark};
use crate::programs::ProgramMarker;
use crate::resources::{GradingError, Resources};
use crate::settle::Applicable;

pub struct Judge<'j> {
    assignment: &'j Assignment,
    resources: &'j Resources<'j>,
    answers: AnswerMarker<'j>,
    /// By the position of its part.
    programs: Vec<Option<ProgramMarker<'j>>>,
}

pub struct Work {
    /// For each part, its mark and the version of the work that the mark is about.
    pub marks: Vec<(Mark, Version)>,
    /// The version of all that was handed in.
    pub version: Version,
    /// What each file that a grader picked earns.
    pub picks: Vec<(Pick, Mark)>,
    pub files: Vec<FileUse>,
    /// A file that was not judged, because somebody had it open for writing.
    pub open_file: Option<RelPath>,
}

impl<'j> Judge<'j> {
    /// `students` is how many there are to judge.
    pub fn new(
        assignment: &'j Assignment,
        students: usize,
        seed: u64,
        resources: &'j Resources,
    ) -> Result<Self, GradingError> {
        let programs = assignment.parts.iter().map(|part| {
            part.program().map(|task| ProgramMarker::new(assignment, part, task, students, seed, resources)).transpose()
        });
        let (programs, answers) = (programs.collect::<Result<_, _>>()?, AnswerMarker::new(assignment, resources)?);
        Ok(Self { assignment, resources, answers, programs })
    }

    /// A file that is left open holds up the class for a while, since a whole folder may be arriving. After that it
    /// holds up only its student.
    pub fn work_of(&self, submission: &Submission, decisions: &[Applicable]) -> Result<Work, GradingError> {
        self.resources.budget.check()?;
        let pick = |Applicable { decision, .. }: &Applicable| {
            let Some(Ruling::File(name)) = &decision.ruling else { return None };
            let part =
                self.assignment.parts.problems().iter().position(|part| Some(&part.name) == decision.part.as_ref())?;
            Some(Pick { part, name: name.clone() })
        };
        let picks: Vec<Pick> = decisions.iter().filter_map(pick).collect();
        let work = self.judge(submission, &picks);
        let Err(GradingError::Unsettled(ReadError::BeingWritten(path))) = &work else { return work };
        let mut abandoned = submission.files.iter().filter(|file| file.item.quiet_for() >= self.resources.patience);
        let Some(open) = abandoned.find(|file| file.item.path == *path) else { return work };
        let doubts = vec![SubmissionDoubt::BeingWritten(open.name.clone())];
        let work = self.judge(&Submission { files: Vec::new(), doubts, ..submission.clone() }, &picks)?;
        Ok(Work { open_file: Some(path.clone()), ..work })
    }

    fn judge(&self, submission: &Submission, picks: &[Pick]) -> Result<Work, GradingError> {
        let Answers { mut marks, picks, files } = self.answers.mark(submission, picks)?;
        let version = version_of_all(submission)?;
        for (part, program) in self.assignment.parts.iter().zip(&self.programs).skip(marks.len()) {
            let mark = match (program, submission.doubts.first()) {
                (Some(_), Some(doubt)) => Mark::for_review(doubt.clone()),
                (Some(program), None) => program.mark(submission)?,
                (None, _) => Mark::for_review(PolicyDoubt::MarkedByHand(part.points)),
            };
            marks.push((
                mark,
                version_of_files(part, submission, self.resources.budget)?.unwrap_or_else(|| version.clone()),
            ));
        }
        Ok(Work { marks, version, picks, files, open_file: None })
    }
}

fn is_own(file: &&SubmittedFile) -> bool {
    file.counts() && file.origin != Origin::Mended && !is_hidden(&file.name)
}

/// The version of the files that a part names, also inside archives. `None` if there are none.
fn version_of_files(part: &Part, submission: &Submission, budget: &Budget) -> Result<Option<Version>, ReadError> {
    let mut hashes = Vec::new();
    for file in submission.files.iter().filter(is_own).filter(|_| !part.files.is_empty()) {
        for item in file.item.unfold(budget)?.iter().filter(|item| !item.is_folder()) {
            let name = file.name_of(item);
            match (part.names(&name) && !is_hidden(&name)).then(|| item.hash()) {
                Some(Ok(hash)) => hashes.push(hash),
                None | Some(Err(ReadError::Refused(_))) => {}
                Some(Err(unsettled)) => return Err(unsettled),
            }
        }
    }
    hashes.sort();
    Ok((!hashes.is_empty()).then(|| Version::of_hash(&sha256(hashes.concat().as_bytes()))))
}

/// Changes when the student hands in other work. Names, receipts, hidden files and mended ones do not affect it.
fn version_of_all(submission: &Submission) -> Result<Version, ReadError> {
    let mut hashes = Vec::new();
    for file in submission.files.iter().filter(is_own) {
        hashes.push(match (&file.content, file.item.hash()) {
            (Content::TypedText(text), _) => sha256(text.as_bytes()),
            (_, Ok(hash)) => hash,
            (_, Err(ReadError::Refused(_))) => sha256(file.name.as_bytes()),
            (_, Err(unsettled)) => return Err(unsettled),
        });
    }
    hashes.sort();
    Ok(Version::of_hash(&sha256(hashes.concat().as_bytes())))
}
