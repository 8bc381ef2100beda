//! The flags that every command takes, which override config.toml.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Text, printable, to_string};
use puzzledrop_core::toml_file::Seconds;
use puzzledrop_files::platform::shown;
use puzzledrop_files::read_bounded;

use super::kinds::{PuzzleFlags, kind_parser};
use super::{Rendered, tell};
use crate::config::{self, MAX_JOBS, Settings};
use crate::log::Verbosity;

const MAX_CONFIG_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Settings (they win over config.toml)")]
pub struct Options {
    /// The settings file [default for commands that work on an inbox or an assignment: ./config.toml]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder to read
    #[arg(long, global = true, value_name = "DIR")]
    inbox: Option<PathBuf>,
    /// The folder for results
    #[arg(long, global = true, value_name = "DIR")]
    outbox: Option<PathBuf>,
    /// How many long jobs run at once; 0 for one on each core
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_JOBS))]
    jobs: Option<u64>,
    /// Scan the inbox instead of waiting for events
    #[arg(long, global = true)]
    poll: bool,
    /// Let grading build and run students' programs, in the sandbox
    #[arg(long, global = true)]
    run_programs: bool,
    /// Take the input for this kind, whatever it looks like
    #[arg(long, global = true, value_parser = kind_parser(Kind::all()))]
    kind: Option<Kind>,
    /// The time limit on one file; for test, the CPU time of one case
    #[arg(long, global = true, value_name = "N", value_parser = seconds)]
    seconds: Option<Seconds>,
    #[command(flatten)]
    puzzles: PuzzleFlags,
    /// Say only what goes wrong
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// Also name the files that needed no work; with check, list which lines were read
    #[arg(short, long, global = true)]
    verbose: bool,
}

fn seconds(text: &str) -> Result<Seconds, &'static str> {
    text.parse().unwrap_or(f64::NAN).try_into()
}

impl Options {
    /// For the commands that work on folders, and so look for config.toml in the current one.
    pub fn folder_settings(&self) -> Result<Settings> {
        let usual = Path::new(config::FILE_NAME);
        self.settings_from(self.config.as_deref().or(usual.symlink_metadata().is_ok().then_some(usual)))
    }

    /// Where [`Self::folder_settings`] come from, if there is such a file.
    pub fn settings_path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| config::FILE_NAME.into())
    }

    pub fn settings(&self) -> Result<Settings> {
        self.settings_from(self.config.as_deref())
    }

    fn settings_from(&self, file: Option<&Path>) -> Result<Settings> {
        let mut settings = file.map(read).transpose()?.unwrap_or_default();
        settings.inbox = self.inbox.clone().unwrap_or(settings.inbox);
        settings.outbox = self.outbox.clone().unwrap_or(settings.outbox);
        settings.jobs = self.jobs.unwrap_or(settings.jobs);
        settings.watch.poll |= self.poll;
        settings.programs.run |= self.run_programs;
        settings.kind = self.kind;
        settings.limits.seconds = self.seconds.unwrap_or(settings.limits.seconds);
        self.puzzles.apply_to(&mut settings.puzzles)?;
        Ok(settings)
    }

    /// What `--seconds` gave, for a command whose default is not that of the settings.
    pub fn seconds(&self) -> Option<Seconds> {
        self.seconds
    }

    pub fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        }
    }

    /// Writes a line to standard error, unless `-q` was given.
    pub fn remark(&self, line: &str) {
        if !self.quiet {
            tell(&printable(line));
        }
    }
}

fn read(path: &Path) -> Result<Settings> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", shown(path)))?;
    let name = printable(&shown(path)).into_owned();
    let bytes = read_bounded(file, 0, MAX_CONFIG_BYTES).map_err(|why| anyhow::anyhow!("{name}: {}", why.message))?;
    let text = Text::verbatim(&to_string(bytes));
    let folder = path.parent().unwrap_or(Path::new(""));
    Ok(Settings::parse(&text, folder).map_err(|why| Rendered(format!("{name}\n{}", why.render(Some(&text)))))?)
}
