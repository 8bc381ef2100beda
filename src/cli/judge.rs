//! `judge`: an ICPC output validator.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Exit, Options, files};
use crate::core::job::{self, Outcome, ProblemFile};
use crate::core::puzzle::{Convention, Terms};

/// Judge standard input as an output validator for Kattis and DOMjudge; exit 42 or 43
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  puzzledrop judge 1.in 1.ans feedback/ --partials < team.out

A fault of the problem or of the judge exits 2, so it is never taken for a wrong answer.")]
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
    let answer = files::document(Path::new(files::STANDARD_INPUT), &settings, None, false);
    let budget = crate::clock::budget().within(settings.time_limit());
    let credited = Convention::credited();
    let terms = Terms { conventions: Some(&credited), ..Terms::open(&budget) };
    let job_options = settings.job_options();
    let (document, outcome) = match ProblemFile::read(&problem, &job_options, &budget) {
        Ok(problem_file) => (&answer, job::check(&answer, Some(&problem_file), &job_options, &terms)),
        Err(outcome) => (&problem, outcome),
    };
    files::write_text(Some(&args.feedback_dir.join("judgemessage.txt")), &outcome.report(document))?;
    match outcome {
        Outcome::Checked(checked) if checked.judgement.verdict().is_right() => Ok(Exit::Accepted),
        Outcome::Checked(_) => Ok(Exit::NotAccepted),
        other => files::give_up(document, other, false),
    }
}
