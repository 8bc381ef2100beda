//! Reading a file as a problem, and solving it.

use std::sync::Arc;

use super::{Document, JobOptions, Outcome, Source};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Problem, Role, Solution, Stop};
use crate::puzzles::Kind;

/// A problem that is read once and then serves any number of answers.
pub struct ProblemFile {
    pub kind: Kind,
    pub source: Source,
    pub problem: Arc<dyn Problem>,
}

impl ProblemFile {
    /// Reads the document as a problem, even if it looks like an answer.
    pub fn read(document: &Document, options: &JobOptions, budget: &Budget) -> Result<Self, Outcome> {
        if document.is_undecided {
            return Err(Outcome::undecided(document.role, options));
        }
        match document.kind.zip(document.problem(&options.puzzles, budget)) {
            Some((kind, Ok(problem))) => Ok(Self { kind, source: document.source(), problem }),
            Some((_, Err(Stop::Refused(mut why)))) => {
                if document.role == Some(Role::Answer) {
                    why.hint = Some("this looks like an answer, which `puzzledrop check` judges".to_owned());
                }
                Err(Outcome::Rejected { role: Some(Role::Problem), why })
            }
            Some((_, Err(Stop::OutOfTime))) => Err(Outcome::undecided(Some(Role::Problem), options)),
            None => Err(Outcome::without_puzzle(document)),
        }
    }
}

pub fn solve(document: &Document, options: &JobOptions, budget: &Budget) -> Outcome {
    let problem = match ProblemFile::read(document, options, budget) {
        Ok(file) => file.problem,
        Err(outcome) => return outcome,
    };
    let shape = problem.shape();
    match problem.solve(budget) {
        Ok(solution) => Outcome::Solved { shape, solution },
        Err(OutOfTime) => Outcome::undecided(Some(Role::Problem), options),
    }
}

/// Like [`solve`], but it frees the document's text first, which saves memory on a large problem.
pub fn solve_and_release(
    document: &mut Document,
    options: &JobOptions,
    budget: &Budget,
) -> Result<Box<dyn Solution>, Outcome> {
    let problem = ProblemFile::read(document, options, budget)?.problem;
    document.release();
    problem.solve(budget).map_err(|OutOfTime| Outcome::undecided(Some(Role::Problem), options))
}
