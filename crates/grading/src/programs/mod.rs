//! From one student's source code to a mark.
//!
//! `project` finds the program's files, `attempt` builds and runs them, and `journal` remembers what has run.

mod attempt;
mod error;
mod journal;
mod likeness;
mod project;

use std::collections::BTreeSet;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job;
use puzzledrop_core::text::counted;
use puzzledrop_files::{Item, ReadError, RelPath, sha256};
use puzzledrop_runner::build::is_code;
use puzzledrop_runner::case::Remark;
use puzzledrop_runner::folder::WorkFolder;
use puzzledrop_runner::results::{CaseMark, SuiteResult};
use puzzledrop_runner::search::Way;
use puzzledrop_runner::settings::ProgramSettings;

use self::attempt::{Attempt, Bench, Results};
use self::error::ProgramError;
use self::project::{Project, Work};
use crate::assignment::{Assignment, Part, ProgramTask};
use crate::class::Submission;
use crate::doubt::ProgramDoubt;
use crate::mark::Mark;
use crate::points::Points;
use crate::program_report::ProgramReport;
use crate::resources::{GradingError, Resources};

/// A student's program in a temporary folder, with its settings. The error is for a person.
pub fn lay_out_program(
    assignment: &Assignment,
    (part, task): (&Part, &ProgramTask),
    submission: &Submission,
    budget: &Budget,
) -> Result<(WorkFolder, ProgramSettings), String> {
    let laid_out = || {
        let project = Project::find(&Work::gather(&submission.files, budget)?, part, task, assignment)?;
        Ok((project.laid_out()?, project.settings))
    };
    laid_out().map_err(|error| match error {
        ProgramError::Review { reason, .. } => reason.to_string(),
        ProgramError::Grading(_) => "the files cannot be read at present".to_owned(),
    })
}

/// The student's own source files and headers, by their paths in the student's folder.
pub fn source_files(submission: &Submission, budget: &Budget) -> Result<Vec<(RelPath, Item)>, ReadError> {
    let files = Work::gather(&submission.files, budget)?.own.into_iter();
    Ok(files.filter(|(path, _)| is_code(path.to_string().as_ref())).map(|(path, file)| (path, file.item)).collect())
}

/// Marks one of the assignment's programs, for any number of students.
pub struct ProgramMarker<'m> {
    assignment: &'m Assignment,
    part: &'m Part,
    bench: Bench<'m>,
    /// The fingerprints of the source files that everybody was given.
    given: BTreeSet<String>,
}

impl<'m> ProgramMarker<'m> {
    /// `students` is how many are graded side by side.
    pub fn new(
        assignment: &'m Assignment,
        part: &'m Part,
        task: &'m ProgramTask,
        students: usize,
        seed: u64,
        resources: &'m Resources,
    ) -> Result<Self, GradingError> {
        let handouts =
            assignment.handouts.iter().flat_map(|handout| handout.item.unfold(resources.budget).unwrap_or_default());
        let given = likeness::fingerprints(handouts.collect::<Vec<_>>().iter());
        Ok(Self {
            assignment,
            part,
            given,
            bench: Bench::new(assignment, &part.name, task, students, seed, resources)?,
        })
    }

    pub fn mark(&self, submission: &Submission) -> Result<Mark, GradingError> {
        if submission.files.is_empty() {
            return Ok(Mark::nothing_handed_in());
        }
        let mut work = Work::gather(&submission.files, self.bench.budget)?;
        let mark = self.mark_work(&work)?;
        if work.mended.is_empty() || mark.points.is_none() || mark.is_right() {
            return Ok(mark);
        }
        // A mended file survives a new download, so it may hide better work that the student has handed in since.
        work.mended.clear();
        Ok(match self.mark_work(&work)?.points.filter(|&own| Some(own) > mark.points) {
            Some(own) => mark.doubted(ProgramDoubt::BetterThanMended(own).into()),
            None => mark,
        })
    }

    fn mark_work(&self, work: &Work) -> Result<Mark, GradingError> {
        let (mut files, mut content_hash) = (Vec::new(), None);
        let tried = job::contained(|| {
            let project = Project::find(work, self.part, self.bench.task, self.assignment)?;
            files.extend(project.files.values().map(|file| file.item.path.to_string()));
            let own = &likeness::fingerprints(project.files.values().map(|file| &file.item)) - &self.given;
            content_hash = (!own.is_empty()).then(|| sha256(String::from_iter(own).as_bytes()));
            let Results { approach, suite: result, failures } = Attempt::new(&self.bench, &project)?.results()?;
            let report = ProgramReport::new(&self.bench.suite, &result, failures).called(
                &approach.way,
                approach.warning,
                self.bench.task.kind(),
            );
            let staff_notes = report.call.iter().cloned().chain(notes_for_staff(&result)).collect();
            Ok((Mark { staff_notes, ..self.award(&project, &approach.way, &result, &report) }, report))
        });
        let (mark, report) =
            match tried.unwrap_or_else(|fault| Err(ProgramError::doubt(ProgramDoubt::CannotRun(fault)))) {
                Ok(marked) => marked,
                Err(ProgramError::Review { reason, messages }) => {
                    (Mark::for_review(reason), ProgramReport { messages, ..ProgramReport::default() })
                }
                Err(ProgramError::Grading(error)) => return Err(error),
            };
        Ok(Mark { program: Some(Box::new(report)), files, content_hash, ..mark })
    }

    fn award(&self, project: &Project, way: &Way, result: &SuiteResult, report: &ProgramReport) -> Mark {
        let score = report.score();
        let passed = format!("{} of {} passed", result.passed(), counted(result.marks.len(), "case"));
        let (points, working) = if score.is_full() {
            (self.part.points, passed)
        } else if self.assignment.scoring.partial_credit {
            let (points, percent) = (self.part.points.times(score), Points::HUNDRED.times(score));
            (
                points,
                format!("{passed}; with each family weighing the same, {percent}% × {} = {points}", self.part.points),
            )
        } else {
            (Points::ZERO, format!("{passed}, and only a full score earns points"))
        };
        match self.doubt_about(way, result, report, project, points) {
            Some(doubt) => Mark::for_review(doubt),
            None => Mark { points: Some(points), working, has_full_score: score.is_full(), ..Mark::default() },
        }
    }

    /// Why the failures may be ours, for calling the program wrongly or for not understanding it.
    fn doubt_about(
        &self,
        way: &Way,
        result: &SuiteResult,
        report: &ProgramReport,
        project: &Project,
        points: Points,
    ) -> Option<ProgramDoubt> {
        let (marks, passed) = (|| result.marks.iter().flatten(), result.passed());
        let first_failure =
            || report.shown_failures().next().map(|failure| failure.message.clone()).unwrap_or_default();
        match way {
            _ if passed == result.marks.len() => return None,
            Way::OnlyAtSize(_, side) => return Some(ProgramDoubt::OneSizeOnly(*side)),
            _ if let Some(side) = result.only_size(&self.bench.suite) => return Some(ProgramDoubt::OneSizeOnly(side)),
            // A program that passes most cases was called rightly, whatever became of the probes.
            Way::NotFound(prompt) if 2 * passed < result.marks.len() => {
                let question =
                    prompt.as_ref().and_then(|prompt| prompt.lines().rfind(|line| line.contains(char::is_alphabetic)));
                let known =
                    question.map_or_else(first_failure, |question| format!("it waits at `{}`", question.trim()));
                return Some(ProgramDoubt::WayNotFound(known));
            }
            Way::Found(_) if passed == 0 => return Some(ProgramDoubt::WayScoresNothing),
            _ => {}
        }
        if !marks().any(CaseMark::is_answered) {
            return Some(ProgramDoubt::NeverAnswered(first_failure()));
        }
        if (passed == 0 || result.is_constant())
            && let Some(file) = project.data_file_in_use()
        {
            return Some(ProgramDoubt::MayReadOwnFile(file));
        }
        if result.is_constant() {
            return Some(ProgramDoubt::AlwaysTheSame);
        }
        let cases = marks().filter(|mark| mark.is_in_doubt).count();
        (cases > 0).then_some(ProgramDoubt::NotUnderstood { cases, least: points })
    }
}

/// What cannot be a mark.
fn notes_for_staff(result: &SuiteResult) -> Vec<String> {
    let differing = Some(result.cases_with(Remark::DifferedAlone)).filter(|&cases| cases > 0);
    let differing = differing
        .map(|cases| format!("{} ended differently when run again, and the second run counts", counted(cases, "case")));
    result.habits().into_iter().chain(differing).collect()
}
