//! Opening the inbox and the outbox, and grading one assignment without the loop.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Inbox, Item, RelPath};

use super::Verbosity;
use super::execute::{Batch, Executor};
use super::logger::Logger;
use super::task::TaskError;
use crate::config::Settings;
use crate::grading::is_assignment;
use crate::outbox::{Lock, Outbox};
use crate::results::AssignmentResult;

/// Where a path leads, through links too, though its last names may not exist yet.
fn resolved(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            std::path::Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

pub fn refuse_nesting(input: &Path, output: &Path) -> Result<()> {
    let (from, to) = (resolved(input)?, resolved(output)?);
    if from.starts_with(&to) || to.starts_with(&from) {
        bail!(
            "{} and {} lie one inside the other, so results would be taken for input; choose another outbox",
            shown(input),
            shown(output)
        );
    }
    Ok(())
}

/// Checks the inbox, locks the outbox and clears what a killed process left in it.
pub fn open(settings: Settings, logger: Arc<Logger>, is_live: bool) -> Result<(Executor, Lock)> {
    check_folders(&settings)?;
    lock_outbox(settings, logger, is_live)
}

pub fn check_folders(settings: &Settings) -> Result<()> {
    let inbox = shown(&settings.inbox);
    if !settings.inbox.is_dir() {
        bail!("there is no inbox at {inbox}; `puzzledrop init` makes one, and `--inbox` names another");
    }
    settings.inbox.read_dir().with_context(|| format!("cannot read the inbox {inbox}"))?;
    refuse_nesting(&settings.inbox, &settings.outbox)
}

fn lock_outbox(settings: Settings, logger: Arc<Logger>, is_live: bool) -> Result<(Executor, Lock)> {
    let (lock, outbox) = (Lock::take(&settings.outbox)?, Outbox::new(settings.outbox.clone()));
    outbox.adopt();
    outbox.clear_leftovers();
    logger.open_log(&settings.outbox);
    let inbox = Inbox::new(settings.inbox.clone(), settings.read_rules());
    Ok((Executor { inbox, outbox, settings, logger, is_live }, lock))
}

/// Grades `folder` into `output`, or else into the outbox under the folder's name. Returns where it went.
pub fn grade(
    mut settings: Settings,
    folder: &Path,
    output: Option<PathBuf>,
    verbosity: Verbosity,
) -> Result<(AssignmentResult, PathBuf)> {
    let whole = folder.canonicalize().with_context(|| format!("cannot open {}", shown(folder)))?;
    if !is_assignment(|name, is_folder| {
        whole.join(name).symlink_metadata().is_ok_and(|found| found.is_file() != is_folder)
    }) {
        bail!(
            "{} is no assignment: it needs submissions/ or submissions.zip, and problems/ or assignment.toml",
            shown(folder)
        );
    }
    let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if output.is_none() && settings.inbox.is_dir() {
        refuse_nesting(&settings.inbox, &settings.outbox)?;
    }
    settings.inbox = whole.parent().filter(|_| output.is_none()).unwrap_or(&whole).to_owned();
    settings.outbox = output.unwrap_or(settings.outbox);
    refuse_nesting(folder, &settings.outbox)?;
    let path = RelPath::below(&settings.inbox, &whole).unwrap_or_default();
    let (executor, _lock) = lock_outbox(settings, Arc::new(Logger::new(verbosity)), false)?;

    let listing = executor.inbox.scan(&path);
    let items = executor.inbox.items(&listing);
    let quiet_for = items.iter().map(Item::quiet_for).min().unwrap_or(Duration::MAX);
    std::thread::sleep(executor.settings.settle().saturating_sub(quiet_for));
    let batch = Batch { executor: &executor, budget: &puzzledrop_files::clock::budget(), is_long: true };
    let graded = batch.assignment(&path, &name, &items, &|| executor.inbox.scan(&path) == listing);
    executor.logger.finish();
    let result = match graded {
        Ok(mut results) => results.assignments.pop().context("nothing was graded")?,
        Err(TaskError::Failed(why)) => return Err(anyhow!(why)),
        Err(TaskError::BeingWritten(file)) => bail!("{file} is still being written; grade when it is complete"),
        Err(_) => bail!("{} is still being written; grade it when it is complete", shown(folder)),
    };
    let place = result.place.on_disk(executor.outbox.root());
    Ok((result, place))
}
