//! A file's bytes, its problem if any, and settings in; a record and outputs out.
//!
//! `solve`, `check`, the daemon and grading all come through here, so they cannot disagree.

mod check;
mod detect;
mod document;
mod doubt;
mod line_usage;
mod outcome;
pub mod request;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use check::{CHECKED_ALONE, Question, check};
pub use document::{Document, Foreign};
#[cfg(test)]
pub use doubt::judge;
pub use outcome::Outcome;

use crate::config::Settings;
use crate::core::budget::Budget;
use crate::core::puzzle::{Problem, Role, Solution, Stop};
use crate::record::{Part, Status};

/// Reads a file as a problem, whatever its content made it seem.
pub fn read(document: &Document, settings: &Settings, budget: &Budget) -> Result<Arc<dyn Problem>, Box<Outcome>> {
    match document.problem(&settings.puzzles(), budget) {
        Some(Ok(problem)) => Ok(problem),
        Some(Err(Stop::Refused(mut why))) => {
            if document.role == Some(Role::Answer) {
                why.mend = Some("this looks like an answer, which `puzzledrop check` judges".to_owned());
            }
            Err(Box::new(Outcome::rejected(document, &why).in_role(Role::Problem)))
        }
        None if !document.is_undecided => {
            Err(Box::new(Outcome::without_puzzle(document, document.puzzle().err().flatten())))
        }
        None | Some(Err(Stop::OutOfTime)) => Err(Box::new(Outcome::undecided(document, settings))),
    }
}

/// The solution alone, without the details and pictures that may cost more than it does.
pub fn solution(
    mut document: Document,
    settings: &Settings,
    budget: &Budget,
) -> Result<Box<dyn Solution>, Box<Outcome>> {
    let problem = read(&document, settings, budget)?;
    document.release();
    problem.solve(budget).map_err(|_| Box::new(Outcome::undecided(&document, settings)))
}

pub fn solve(document: &Document, settings: &Settings, budget: &Budget) -> Outcome {
    let problem = match read(document, settings, budget) {
        Ok(problem) => problem,
        Err(outcome) => return *outcome,
    };
    let shape = problem.shape();
    let mut outcome = match problem.solve(budget) {
        Ok(solution) => {
            let status = if solution.is_solvable() { Status::Solved } else { Status::Unsolvable };
            let mut outcome = Outcome::new(document.record(status, solution.summary()));
            (outcome.record.details, outcome.record.notes) = (solution.details(budget), solution.notes());
            outcome.add_pictures(|| solution.scene(), settings);
            outcome.texts.extend(solution.built_maze().map(|maze| (Part::Maze, maze)));
            outcome.solution = Some(solution);
            outcome
        }
        Err(_) => Outcome::undecided(document, settings),
    };
    outcome.record.cache.shape = Some(shape);
    outcome.in_role(Role::Problem)
}

/// Runs `work`, and turns a panic into its message, so that our fault stays with one file.
pub fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("a fault in puzzledrop, not in this file: {}", message.unwrap_or("no message"))
    })
}

/// Runs `work` on a pool of its own, so that one slow job cannot take the threads of another.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
