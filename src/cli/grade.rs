//! `grade`: one assignment, once.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use puzzledrop_core::text::printable;
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Folder, Item, clock};

use super::{Exit, Options, print};
use crate::config::Settings;
use crate::daemon::status;
use crate::execute::{Batch, Executor, Opened, TaskError};
use crate::log::{Logger, Verbosity};
use crate::outbox::INDEX;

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
    let is_in_outbox = args.output.is_none();
    let Opened { settings, inbox, outbox, path, name, .. } = Opened::new(&args.dir, args.output, settings)?;
    let logger = Arc::new(Logger::new(options.verbosity()));
    let (executor, _lock) = Executor::between(inbox.root().to_owned(), outbox.root().to_owned(), settings, logger)?;

    let listing = executor.inbox.scan(&path);
    let items = executor.inbox.items(&listing);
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
    if is_in_outbox && executor.outbox.root().join(INDEX).exists() && executor.settings.inbox.is_dir() {
        executor.outbox.publish_overview(&status::look(&executor.settings)?.results, false, false)?;
    }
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
