//! `check`: one answer's verdict.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PathBufValueParser, TypedValueParser};
use puzzledrop_core::job::{self, Outcome, ProblemFile, Summary};
use puzzledrop_core::puzzle::Terms;
use puzzledrop_core::text::printable;

use super::picture::PictureFile;
use super::{Exit, Options, Rendered, files, print, tell};
use crate::log::Verbosity;
use crate::outbox::Outputs;

/// A smaller file is read in less time than it takes to start threads.
const LARGE_BYTES: u64 = 256 << 10;
const NEEDS_PROBLEM: &str = "this kind of answer does not hold its problem: name the problem's file first";

/// Judge an answer by the rules; exit 1 if it is wrong or unreadable
#[derive(clap::Args)]
#[command(
    override_usage = "puzzledrop check [OPTIONS] [PROBLEM] <ANSWER>",
    after_help = "\
Examples:
  puzzledrop check Solution-File.txt --partials
  puzzledrop check board.txt board.out --picture faults.png
  ./my-solver < maze.txt | puzzledrop check maze.txt -"
)]
pub struct Args {
    /// The problem and the answer. A Solution-File or a marked maze can stand alone
    #[arg(required = true, num_args = 1..=2, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also draw the answer with its faults, as .svg or .png
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(PictureFile::parse))]
    picture: Option<PictureFile>,
    /// Print the record instead of the report
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    let (problem, answer) = match args.files.as_slice() {
        [answer] => (None, answer),
        [problem, answer] if problem != answer || answer != files::STANDARD_INPUT => (Some(problem), answer),
        _ => bail!("only one of the two files can be standard input"),
    };
    for input in &args.files {
        files::refuse_to_overwrite(input, args.picture.as_ref().map(|picture| picture.path.as_path()))?;
    }
    let read_problem = || problem.map(|path| files::document(path, &settings, settings.kind, args.json));
    let read_answer = || files::document(answer, &settings, settings.kind.filter(|_| problem.is_none()), args.json);
    let (problem, answer) = if problem.is_some_and(|path| is_large(path)) && is_large(answer) {
        rayon::join(read_problem, read_answer)
    } else {
        (read_problem(), read_answer())
    };
    // The process is about to end, and that frees memory faster than dropping does.
    let answer = ManuallyDrop::new(answer);
    let budget = puzzledrop_files::clock::budget().within(settings.time_limit());
    let job_options = settings.job_options();
    let problem_file = match &problem {
        Some(document) => match ProblemFile::read(document, &job_options, &budget) {
            Ok(problem_file) => Some(problem_file),
            Err(outcome) => return files::give_up(document, outcome, args.json),
        },
        None => None,
    };
    // The checker can use the memory that the problem's text took.
    drop(problem);
    let terms = Terms { wants_picture: args.picture.is_some(), ..Terms::open(&budget) };
    let outcome = match answer.why_unread() {
        Some(why) => Outcome::rejected(&answer, why.clone()),
        None => job::check(&answer, problem_file.as_ref(), &job_options, &terms),
    };
    let Outcome::Checked(checked) = &outcome else {
        let mut outputs = Outputs::bare(Summary::new(&answer, &outcome));
        let mut report = outcome.report(&answer);
        outputs.findings = outcome.findings(&answer);
        outputs.summary.problem = problem_file.filter(|_| answer.why_unread().is_none()).map(|file| file.source);
        if let Outcome::Unpaired = outcome {
            outputs.summary.headline = NEEDS_PROBLEM.to_owned();
            report = format!("{}\nerror: {NEEDS_PROBLEM}\n", printable(&answer.input));
        }
        if args.json {
            print(outputs.json())?;
        }
        return Err(Rendered(report).into());
    };
    let exit = Exit::when(checked.judgement.verdict().is_right());
    let drawn = args.picture.as_ref().map(|picture| {
        let judgement = &checked.judgement;
        // A right "No solution." is drawn with the reason why there is none.
        let unsolvable = problem_file.as_ref().filter(|_| judgement.claim.is_some() && judgement.scene.is_none());
        let reason = unsolvable.and_then(|file| file.problem.clone().solve(&budget).ok()?.scene(&budget));
        let why_none =
            if judgement.score.is_some() { "this answer has nothing to draw" } else { "the answer could not be read" };
        picture.write(judgement.scene.as_ref().or(reason.as_ref()), why_none, options)
    });
    let is_verbose = options.verbosity() == Verbosity::Verbose;
    let line_usage = answer.text().filter(|_| is_verbose).and_then(|text| checked.line_usage(text));
    if args.json {
        print(Outputs::new(&answer, outcome, &[], &budget).json())?;
        line_usage.inspect(|listing| tell(listing.trim_end()));
    } else {
        print(checked.report(&answer) + &line_usage.map_or(String::new(), |listing| format!("\n{listing}")))?;
        std::mem::forget(outcome);
    }
    std::mem::forget(problem_file);
    drawn.unwrap_or(Ok(())).map(|()| exit)
}

fn is_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() >= LARGE_BYTES)
}
