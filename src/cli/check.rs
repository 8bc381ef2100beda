//! `check`: one answer's verdict.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Exit, Options, files, print, tell};
use crate::core::job::{self, Outcome, Question};
use crate::core::puzzle::Terms;
use crate::daemon::Verbosity;
use crate::record::{Part, Status};

/// Judge an answer by the rules; exit 1 if it is wrong or unreadable
#[derive(clap::Args)]
#[command(
    override_usage = "puzzledrop check [OPTIONS] [PROBLEM] <ANSWER>",
    after_help = "\
Examples:
  puzzledrop check Solution-File.txt --partials
  puzzledrop check board.txt board.out
  ./my-solver < maze.txt | puzzledrop check maze.txt -"
)]
pub struct Args {
    /// The problem and the answer. A Solution-File or a marked maze can stand alone
    #[arg(required = true, num_args = 1..=2, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the record instead of the report
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let mut settings = options.settings()?;
    settings.output.pictures.clear();
    let (problem, answer) = match args.files.as_slice() {
        [answer] => (None, answer),
        [problem, answer] if problem != answer || answer != files::STANDARD_INPUT => (Some(problem), answer),
        _ => bail!("only one of the two files can be standard input"),
    };
    let problem = problem.map(|path| files::document(path, &settings, settings.kind, args.json));
    let answer = files::document(answer, &settings, settings.kind.filter(|_| problem.is_none()), args.json);
    let budget = crate::clock::budget().within(settings.time_limit());
    let question = match problem.map(|problem| Question::read(&problem, &settings, &budget)).transpose() {
        Ok(question) => question,
        Err(outcome) => return files::give_up(&outcome, args.json),
    };
    let mut outcome = match answer.why_unread() {
        Some(why) => Outcome::rejected(&answer, why),
        None => job::check(&answer, question.as_ref(), &settings, &Terms::open(&budget)),
    };
    if outcome.record.status == Status::Unpaired {
        outcome.record.summary =
            "this kind of answer does not hold its problem: name the problem's file first".to_owned();
    }
    let Some(verdict) = outcome.record.verdict else { return files::give_up(&outcome, args.json) };
    if args.json {
        print(outcome.record.to_json())?
    } else {
        print(outcome.text(Part::Check).unwrap_or_default())?
    }
    if let Some((usage, text)) = outcome.usage.zip(answer.text()).filter(|_| options.verbosity() == Verbosity::Verbose)
    {
        if args.json { tell(usage.listing(text).trim_end()) } else { print(format!("\n{}", usage.listing(text)))? }
    }
    Ok(Exit::when(verdict.is_right()))
}
