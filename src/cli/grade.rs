//! `grade`: one assignment, once.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use puzzledrop_core::text::printable;
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Folder, Item, RelPath, clock};

use super::{Exit, Options, print};
use crate::config::Settings;
use crate::course::layout::is_assignment;
use crate::execute::{Batch, Executor, TaskError, refuse_nesting};
use crate::log::{Logger, Verbosity};

/// Grade one assignment; exit 1 if a student or a warning needs a person
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzledrop grade inbox/hw1\n  puzzledrop grade ~/course/hw1 -o ~/course/hw1-marks"
)]
pub struct Args {
    /// A folder with submissions/ or submissions.zip, and problems/ or assignment.toml
    dir: PathBuf,
    /// Where the marks go [default: the outbox, under DIR's name]
    #[arg(short, long, value_name = "OUTDIR")]
    output: Option<PathBuf>,
    /// Let upload.csv replace grades that a person gave on the course site
    #[arg(long)]
    overwrite: bool,
}

pub fn run(args: Args, options: &Options) -> Result<Exit> {
    let (settings, dir) = (Settings { overwrite: args.overwrite, ..options.folder_settings()? }, shown(&args.dir));
    let whole = args.dir.canonicalize().with_context(|| format!("cannot open {dir}"))?;
    if !is_assignment(|name, is_folder| {
        whole.join(name).symlink_metadata().is_ok_and(|found| found.is_file() != is_folder)
    }) {
        bail!("{dir} is no assignment: it needs submissions/ or submissions.zip, and problems/ or assignment.toml");
    }
    if args.output.is_none() && settings.inbox.is_dir() {
        refuse_nesting(&settings.inbox, &settings.outbox)?;
    }
    // Results mirror the paths below the folder that is read, so reading the parent puts them under the folder's name.
    let input = whole.parent().filter(|_| args.output.is_none()).unwrap_or(&whole);
    let (path, output) =
        (RelPath::below(input, &whole).unwrap_or_default(), args.output.unwrap_or(settings.outbox.clone()));
    refuse_nesting(&args.dir, &output)?;
    let (executor, _lock) =
        Executor::between(input.to_owned(), output, settings, Arc::new(Logger::new(options.verbosity())))?;

    let listing = executor.inbox.scan(&path);
    let (name, items) = (whole.file_name().unwrap_or_default().to_string_lossy(), executor.inbox.items(&listing));
    let quiet_for = items.iter().map(Item::quiet_for).min().unwrap_or(Duration::MAX);
    std::thread::sleep(executor.settings.settle().saturating_sub(quiet_for));
    let batch = Batch { executor: &executor, budget: &clock::budget(), is_long: true };
    let graded = batch
        .assignment(&Folder { path: &path, name: &name, items: &items }, &|| executor.inbox.scan(&path) == listing);
    executor.logger.finish();
    let result = match graded {
        Ok(mut results) => results.assignments.pop().context("nothing was graded")?,
        Err(TaskError::Failed(why)) => bail!(why),
        Err(TaskError::BeingWritten(file)) => bail!("{file} is still being written; grade when it is complete"),
        Err(_) => bail!("{dir} is still being written; grade it when it is complete"),
    };
    let place = result.place.on_disk(executor.outbox.root());
    if result.review.is_none() {
        bail!(
            "the grading stopped, and earlier marks are as they were: {} (see {})",
            result.summary,
            shown(&place.join("error.txt"))
        );
    }
    if options.verbosity() > Verbosity::Quiet {
        print(format!("{}\n{}\n", result.summary, printable(&shown(&place.join("report.html")))))?;
    }
    Ok(Exit::when(!result.needs_a_person()))
}
