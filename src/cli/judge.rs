//! `judge`: an ICPC output validator.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Exit, Options, files};
use crate::core::job::{self, Question};
use crate::core::puzzle::{Convention, Terms};
use crate::record::Part;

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
    let mut settings = options.settings()?;
    settings.output.pictures.clear();
    let problem = files::document(&args.input, &settings, settings.kind, false);
    let answer = files::document(Path::new(files::STANDARD_INPUT), &settings, None, false);
    let budget = crate::clock::budget().within(settings.time_limit());
    let credited = Convention::credited();
    let terms = Terms { conventions: Some(&credited), show_expected: true, budget: &budget };
    let outcome = Question::read(&problem, &settings, &budget)
        .map_or_else(|outcome| *outcome, |question| job::check(&answer, Some(&question), &settings, &terms));
    let message = outcome.text(Part::Check).map_or_else(|| outcome.explanation(), str::to_owned);
    files::write_text(Some(&args.feedback_dir.join("judgemessage.txt")), &message)?;
    match outcome.record.verdict {
        Some(verdict) => Ok(if verdict.is_right() { Exit::Accepted } else { Exit::NotAccepted }),
        None => files::give_up(&outcome, false),
    }
}
