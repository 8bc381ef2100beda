//! `watch` and `run`.

use anyhow::{Result, bail};
use puzzledrop_core::text::counted;

use super::{Exit, Options};
use crate::daemon::{self, RunSummary, SettingsFile, Unfinished};

pub fn run(options: &Options, keeps_watching: bool) -> Result<Exit> {
    let read = || options.folder_settings();
    let RunSummary { results, unfinished, was_stopped, is_heard } =
        daemon::run(SettingsFile::new(options.settings_path(), &read), options.verbosity(), keeps_watching)?;
    if keeps_watching {
        return Ok(Exit::Yes);
    }
    let Unfinished { being_written, failed_writes, closed_folders } = unfinished;
    if failed_writes > 0 {
        bail!("{} could not be made; the next run tries again", counted(failed_writes, "result"));
    }
    let needing = results.needing_a_person() + being_written + closed_folders;
    let mut parts = vec![counted(results.files.len(), "file")];
    parts.extend((!results.assignments.is_empty()).then(|| counted(results.assignments.len(), "assignment")));
    parts.extend((needing > 0).then(|| format!("{needing} for a person to look at: see `puzzledrop status`")));
    if is_heard {
        options.remark(&format!("{}: {}", if was_stopped { "stopped" } else { "done" }, parts.join(", ")));
    }
    Ok(Exit::when(needing == 0 && !was_stopped))
}
