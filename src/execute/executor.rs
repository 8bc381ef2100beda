//! Opening a folder to read and a folder to write in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use puzzledrop_files::Inbox;
use puzzledrop_files::platform::shown;

use crate::config::Settings;
use crate::log::Logger;
use crate::outbox::{Lock, Outbox};

/// What every worker shares.
pub struct Executor {
    pub inbox: Inbox,
    pub outbox: Outbox,
    pub settings: Settings,
    pub logger: Arc<Logger>,
    /// Whether a daemon is watching, so that the index should reload itself.
    pub is_live: bool,
    pub(super) polls: super::polling::Polls,
}

impl Executor {
    /// For the inbox and the outbox of the settings.
    pub fn open(settings: Settings, logger: Arc<Logger>, is_live: bool) -> Result<(Self, Lock)> {
        check_folders(&settings)?;
        let (executor, lock) = Self::between(settings.inbox.clone(), settings.outbox.clone(), settings, logger)?;
        Ok((Self { is_live, ..executor }, lock))
    }

    /// Locks `output`, and clears what a killed process left in it.
    pub fn between(input: PathBuf, output: PathBuf, settings: Settings, logger: Arc<Logger>) -> Result<(Self, Lock)> {
        let (lock, outbox) = (Lock::take(&output)?, Outbox::new(output));
        outbox.adopt();
        outbox.clear_leftovers();
        logger.open_log(outbox.root());
        Ok((
            Self {
                inbox: Inbox::new(input, settings.read_rules()),
                outbox,
                settings,
                logger,
                is_live: false,
                polls: Default::default(),
            },
            lock,
        ))
    }
}

pub fn check_folders(settings: &Settings) -> Result<()> {
    let inbox = shown(&settings.inbox);
    if !settings.inbox.is_dir() {
        bail!("there is no inbox at {inbox}; `puzzledrop init` makes one, and `--inbox` names another");
    }
    settings.inbox.read_dir().with_context(|| format!("cannot read the inbox {inbox}"))?;
    refuse_nesting(&settings.inbox, &settings.outbox)
}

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
