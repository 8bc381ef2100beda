//! Opening an assignment's folder, for the commands that publish no results.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use puzzledrop_files::platform::shown;
use puzzledrop_files::{Folder, Inbox, InputError, RelPath};

use super::{Options, Rendered};
use crate::config::Settings;
use crate::course::Setup;
use crate::execute::Opened;

/// For work that needs neither a class nor earlier results.
pub fn with_assignment<T>(
    dir: &Path,
    settings: &Settings,
    work: impl FnOnce(&Folder, Setup) -> Result<T>,
) -> Result<T> {
    let whole = dir.canonicalize().with_context(|| format!("cannot open {}", shown(dir)))?;
    let (inbox, root) = (Inbox::new(whole.clone(), settings.read_rules()), RelPath::root());
    let (name, items) = (whole.file_name().unwrap_or_default().to_string_lossy(), inbox.items(&inbox.scan(&root)));
    let folder = Folder { path: &root, name: &name, items: &items };
    work(&folder, Setup::read(&folder, settings, &puzzledrop_files::clock::budget()).map_err(stopped)?)
}

pub fn open(dir: &Path, output: Option<&Path>, options: &Options) -> Result<Opened> {
    let opened = Opened::new(dir, output.map(Path::to_owned), options.folder_settings()?)?;
    Ok(if output.is_none() { opened.preferring_the_daemons() } else { opened })
}

pub fn stopped(error: InputError) -> anyhow::Error {
    match error {
        InputError::Invalid { message, .. } => Rendered(message).into(),
        InputError::Unsettled(_) => anyhow!("the assignment is still being written; try again when it is complete"),
    }
}
