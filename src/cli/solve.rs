//! `solve`: one problem's solution.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Exit, Options, files, print};
use crate::core::job::{self, Outcome};
use crate::core::puzzles::Kind;
use crate::core::text::listed;
use crate::outbox::Outputs;

/// Print a problem's solution; exit 1 if there is none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop solve 15-File.txt -o Solution-File.txt
  puzzledrop solve maze.txt --method shortest --picture maze.png
  puzzledrop generate ohno | puzzledrop solve - --json")]
pub struct Args {
    /// The problem, or - for standard input
    file: PathBuf,
    /// Write the solution here instead
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also draw it, as .svg or, for the kinds that have one, .png
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Print the record instead of the solution
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    for output in [&args.output, &args.picture] {
        files::refuse_to_overwrite(&args.file, output.as_deref())?;
    }
    let mut document = files::document(&args.file, &settings, settings.kind, args.json);
    let has_png = document.kind.is_none_or(|kind| kind.about().has_png);
    let picture = args.picture.as_deref().map(|path| is_png(path, has_png).map(|is_png| (path, is_png))).transpose()?;
    let budget = crate::clock::budget().within(settings.time_limit());
    let job_options = settings.job_options();
    let (solution, record) = if args.json {
        let outcome = job::solve(&document, &job_options, &budget);
        if !matches!(outcome, Outcome::Solved { .. }) {
            return files::give_up(&document, outcome, true);
        }
        let outputs = Outputs::new(&document, outcome, &[], &budget);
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
    match record {
        Some(record) => print(record)?,
        None => solution.notes().iter().for_each(|note| options.remark(&format!("note: {note}"))),
    }
    if let Some((path, is_png)) = picture {
        match solution.scene() {
            None => bail!("this kind of puzzle has no picture"),
            Some(Ok(scene)) if is_png => files::write(Some(path), |out| scene.write_png(out))?,
            Some(Ok(scene)) if scene.fits_svg() => files::write_text(Some(path), &scene.svg())?,
            Some(_) => options.remark("note: the picture is left out: it would be too large to be useful"),
        }
    }
    let exit = Exit::when(solution.is_solvable());
    // The process is about to end, and that frees memory faster than dropping does.
    std::mem::forget(solution);
    Ok(exit)
}

fn is_png(path: &Path, has_png: bool) -> Result<bool> {
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    match extension.as_deref() {
        Some("svg") => Ok(false),
        Some("png") if has_png => Ok(true),
        Some("png") => {
            let kinds = listed(Kind::all().filter(|kind| kind.about().has_png));
            bail!("only these kinds have a PNG: {kinds}; ask for a .svg")
        }
        _ => bail!("the picture's name must end in .svg or .png"),
    }
}
