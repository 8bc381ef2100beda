//! `init`: a place to start from.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use puzzledrop_core::examples::EXAMPLES;
use puzzledrop_files::platform::shown;

use super::{Exit, Options};
use crate::config::{self, Settings};

/// Write a commented config.toml and the two folders, overwriting nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzledrop init\n  puzzledrop init course --examples")]
pub struct Args {
    /// Where [default: the current folder]
    dir: Option<PathBuf>,
    /// Also put a problem of each kind, and an assignment, into the inbox
    #[arg(long)]
    examples: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let (folder, Settings { inbox, outbox, .. }) = (args.dir.clone().unwrap_or_default(), Settings::default());
    let (inbox, config) = (folder.join(inbox), folder.join(config::FILE_NAME));
    for made in [&inbox, &folder.join(outbox)] {
        fs::create_dir_all(made).with_context(|| format!("cannot make {}", shown(made)))?;
    }
    let verb = if create(&config, config::COMMENTED)? { "wrote" } else { "kept" };
    for (path, content) in EXAMPLES.iter().filter(|_| args.examples) {
        create(&inbox.join("examples").join(path), content)?;
    }
    let place = args.dir.as_ref().map_or(String::new(), |dir| format!(" in {}", shown(dir)));
    options.remark(&format!(
        "{verb} {}; drop files into {}, and start `puzzledrop`{place}",
        shown(&config),
        shown(&inbox)
    ));
    Ok(Exit::Yes)
}

/// Returns false if there is a file already.
pub fn create(path: &Path, content: &str) -> Result<bool> {
    let created = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(path));
    match created.and_then(|mut file| file.write_all(content.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).with_context(|| format!("cannot write {}", shown(path))),
    }
}
