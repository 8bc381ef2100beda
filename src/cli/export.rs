//! `export`, and `autograde`, which the exported autograder calls.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use puzzledrop_core::text::printable;
use puzzledrop_files::platform::{shown, users};
use puzzledrop_grading::{History, NoCache};

use super::assignment::{open, stopped, with_assignment};
use super::{Exit, Options, files, tell};
use crate::course::{Course, secret_seed};
use crate::export::{Package, gradescope, kattis, sources};
use crate::json::pretty;

/// Pack an assignment for Gradescope, for Kattis or DOMjudge, or for a tool that looks for copying
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop export inbox/hw1 --to gradescope -o autograder.zip
  puzzledrop export inbox/hw1 --to kattis -o packages")]
pub struct Args {
    /// The assignment's folder; it needs no submissions
    dir: PathBuf,
    /// What it is for
    #[arg(long, value_name = "SYSTEM")]
    to: System,
    /// The zip for Gradescope, or else a folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// The puzzledrop for Linux that goes into it [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum System {
    Gradescope,
    /// Also for DOMjudge
    Kattis,
    /// A folder of source files for each student, for a tool that looks for copying
    Sources,
}

/// Grade the one submission of an assignment into Gradescope's results.json
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  puzzledrop autograde assignment seed results/results.json")]
pub struct AutogradeArgs {
    dir: PathBuf,
    /// A file, since a program could read it among the arguments
    seed: PathBuf,
    results: PathBuf,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let (seed, budget) = (secret_seed(), puzzledrop_files::clock::budget());
    let binary = if matches!(args.to, System::Sources) { Vec::new() } else { linux_binary(args.binary.as_deref())? };
    let settings = options.folder_settings()?;
    let package = match args.to {
        System::Gradescope => with_assignment(&args.dir, &settings, |folder, setup| {
            gradescope::package(folder, &setup, &binary, seed, &budget).map_err(stopped)
        }),
        System::Kattis => with_assignment(&args.dir, &settings, |_, setup| {
            kattis::packages(&setup.assignment, &binary, seed, &budget)
        }),
        System::Sources => {
            let opened = open(&args.dir, None, options)?;
            sources::package(&opened.course(&opened.scan(), &budget).map_err(stopped)?.0.class, &budget)
        }
    }?;
    match args.to {
        System::Gradescope => write_zip(&package, &args.output)?,
        System::Kattis | System::Sources => write_folders(&package, &args.output)?,
    }
    package.warnings.iter().for_each(|warning| tell(&format!("warning: {}", printable(warning))));
    options.remark(&format!("Wrote {}", shown(&args.output)));
    Ok(Exit::Yes)
}

pub fn autograde(args: &AutogradeArgs, options: &Options) -> Result<Exit> {
    let seed = fs::read_to_string(&args.seed).context("cannot read the seed")?.trim().parse()?;
    let book = with_assignment(&args.dir, &options.settings()?, |folder, mut setup| {
        setup.assignment.parts.drop_those_by_hand();
        let (history, budget) = (History { seed: Some(seed), ..History::default() }, puzzledrop_files::clock::budget());
        Course::read(folder, setup, &history, &budget)
            .and_then(|course| course.grade(&history, &NoCache, &[], &budget, &|_, _| ()))
            .map_err(stopped)
    })?;
    let [student] = &book.students[..] else { bail!("expected one submission, and found {}", book.students.len()) };
    files::write_text(Some(&args.results), &pretty(&gradescope::results(&book, student)))?;
    Ok(Exit::Yes)
}

fn linux_binary(given: Option<&Path>) -> Result<Vec<u8>> {
    let path = given.map_or_else(std::env::current_exe, |path| Ok(path.to_owned()))?;
    let binary = fs::read(&path).with_context(|| format!("cannot read {}", shown(&path)))?;
    if !binary.starts_with(b"\x7fELF") {
        bail!("{} is no program for Linux; name a puzzledrop that is with --binary", shown(&path));
    }
    Ok(binary)
}

fn write_zip(package: &Package, path: &Path) -> Result<()> {
    let bytes = package.zipped()?;
    files::write(Some(path), |out| out.write_all(&bytes))
}

/// An earlier package is left alone: it may hold the teacher's statement, and its old cases would mix with the new.
fn write_folders(package: &Package, output: &Path) -> Result<()> {
    let mut folders = package.files.iter().filter_map(|file| Some(output.join(file.path.split('/').next()?)));
    if let Some(folder) = folders.rfind(|folder| folder.exists()) {
        bail!("{} is there already; remove it, or choose another folder with -o", shown(&folder));
    }
    for file in &package.files {
        let path = output.join(&file.path);
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&path, &file.content)?;
            if file.is_executable { users::set_mode(&path, 0o755) } else { Ok(()) }
        };
        write().with_context(|| format!("cannot write {}", shown(&path)))?;
    }
    Ok(())
}
