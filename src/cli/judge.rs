//! `judge`: an ICPC output validator.

use std::path::{Path, PathBuf};

use anyhow::Result;
use puzzledrop_core::job::{self, Outcome, ProblemFile};
use puzzledrop_core::puzzle::{Convention, Terms};
use puzzledrop_core::text::printable;

use super::{Exit, Options, files};
use crate::config::Settings;

/// Judge standard input as an output validator for Kattis and DOMjudge; exit 42 or 43
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  puzzledrop judge 1.in 1.ans feedback/ --partials < team.out

A wrong, unreadable or too large answer gets 43, and judgemessage.txt says why.
A fault of the problem, of these arguments or of puzzledrop exits 2.")]
pub struct Args {
    /// The problem
    input: PathBuf,
    /// The judges' answer, which is not read: the rules decide
    key: PathBuf,
    /// Where judgemessage.txt goes
    feedback_dir: PathBuf,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    let problem = files::document(&args.input, &settings, settings.kind, false);
    let budget = puzzledrop_files::clock::budget().within(settings.time_limit());
    let tell_judges = |message: &str| files::write_text(Some(&args.feedback_dir.join("judgemessage.txt")), message);
    let problem_file = match ProblemFile::read(&problem, &settings.job_options(), &budget) {
        Ok(problem_file) => problem_file,
        Err(outcome) => {
            tell_judges(&outcome.report(&problem))?;
            return files::give_up(&problem, outcome, false);
        }
    };
    drop(problem);
    let (exit, message) = decide(|| judge_standard_input(&problem_file, &settings));
    tell_judges(&message)?;
    Ok(exit)
}

/// Only the answer itself can earn 43.
fn decide(judge: impl FnOnce() -> (Exit, String)) -> (Exit, String) {
    job::contained(judge).unwrap_or_else(|fault| (Exit::Trouble, format!("error: {}\n", printable(&fault))))
}

/// The exit code, and the report for the judges.
fn judge_standard_input(problem_file: &ProblemFile, settings: &Settings) -> (Exit, String) {
    let budget = puzzledrop_files::clock::budget().within(settings.time_limit());
    let answer = files::document(Path::new(files::STANDARD_INPUT), settings, None, false);
    let credited = Convention::credited();
    let terms = Terms { conventions: Some(&credited), ..Terms::open(&budget).without_picture() };
    let outcome = job::check(&answer, Some(problem_file), &settings.job_options(), &terms);
    let exit = match &outcome {
        Outcome::Checked(checked) if checked.judgement.verdict().is_right() => Exit::Accepted,
        Outcome::Undecided { .. } => Exit::Trouble,
        Outcome::Rejected { .. } if outcome.findings(&answer).iter().any(|why| why.code == "cannot-open") => {
            Exit::Trouble
        }
        _ => Exit::NotAccepted,
    };
    (exit, outcome.report(&answer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_over_an_answer_is_no_decision_and_names_our_fault() {
        let (exit, message) = decide(|| panic!("a bug"));
        assert_eq!(exit, Exit::Trouble);
        assert_eq!(message, "error: a fault in puzzledrop, not in this file: a bug\n");
    }
}
