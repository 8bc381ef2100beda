//! `solve`: one problem's solution.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use puzzledrop_core::job::{self, Outcome};

use super::picture::PictureFile;
use super::{Exit, Options, files, print};
use crate::outbox::Outputs;

/// Print a problem's solution; exit 1 if there is none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop solve 15-File.txt -o Solution-File.txt
  puzzledrop solve maze.txt --method shortest --picture maze.png
  puzzledrop solve board.txt --explain
  puzzledrop generate ohno | puzzledrop solve - --json")]
pub struct Args {
    /// The problem, or - for standard input
    file: PathBuf,
    /// Write the solution here instead
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also draw it, as .svg or .png
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(PictureFile::parse))]
    picture: Option<PictureFile>,
    /// Also show how the solution comes about, step by step
    #[arg(long)]
    explain: bool,
    /// Print the record instead of the solution
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    for output in [args.output.as_ref(), args.picture.as_ref().map(|picture| &picture.path)] {
        files::refuse_to_overwrite(&args.file, output.map(PathBuf::as_path))?;
    }
    let mut document = files::document(&args.file, &settings, settings.kind, args.json);
    let budget = puzzledrop_files::clock::budget().within(settings.time_limit());
    let job_options = settings.job_options();
    let (solution, record) = if args.json {
        let outcome = job::solve(&document, &job_options, &budget);
        if !matches!(outcome, Outcome::Solved { .. }) {
            return files::give_up(&document, outcome, true);
        }
        let mut outputs = Outputs::new(&document, outcome, &[], &budget);
        if let Some(explanation) =
            outputs.solution.as_ref().filter(|_| args.explain).map(|solution| solution.explain(&budget))
        {
            outputs.details["steps"] = serde_json::to_value(&explanation.steps)?;
            outputs.notes.extend(explanation.note());
        }
        let record = outputs.json();
        (outputs.solution.context("the solution is missing")?, Some(record))
    } else {
        match job::solve_and_release(&mut document, &job_options, &budget) {
            Ok(solution) => (solution, None),
            Err(outcome) => return files::give_up(&document, outcome, false),
        }
    };
    if args.output.is_some() || !args.json {
        files::write_solution(args.output.as_deref(), &*solution)?;
    }
    if args.explain && !args.json {
        print(format!("{}{}", if args.output.is_none() { "\n" } else { "" }, solution.explain(&budget)))?;
    }
    match record {
        Some(record) => print(record)?,
        None => solution.notes(&budget).iter().for_each(|note| options.remark(&format!("note: {note}"))),
    }
    if let Some(picture) = &args.picture {
        picture.write(solution.scene(&budget).as_ref(), "this kind of puzzle has none", options)?;
    }
    let exit = Exit::when(solution.is_solvable());
    // The process is about to end, and that frees memory faster than dropping does.
    std::mem::forget(solution);
    Ok(exit)
}
