//! The settings, as config.toml gives them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use puzzledrop_connect::Account;
use puzzledrop_core::job::{DEFAULT_FILE_MIB, DEFAULT_TIME_LIMIT, JobOptions};
use puzzledrop_core::puzzles::{Kind, Puzzles};
use puzzledrop_core::text::{Finding, Text};
use puzzledrop_core::toml_file::{Seconds, parse_toml_with_options, within};
use puzzledrop_files::{Glob, ReadRules};
use puzzledrop_runner::sandbox::SandboxSettings;
use serde::{Deserialize, Serialize};

pub const FILE_NAME: &str = "config.toml";
pub const COMMENTED: &str = include_str!("../config.toml");
pub const MAX_JOBS: u64 = 256;
/// Offsets in a text must fit in 32 bits, even after decoding has made a file three times as long.
const MAX_FILE_MIB: u64 = 1024;
const DAY_SECONDS: u64 = 86_400;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub inbox: PathBuf,
    pub outbox: PathBuf,
    #[serde(deserialize_with = "within::<_, 0, MAX_JOBS>")]
    pub jobs: u64,
    pub watch: Watch,
    pub limits: Limits,
    pub output: Output,
    pub programs: SandboxSettings,
    pub sites: Vec<Account>,
    /// From the tables that are named after kinds.
    #[serde(skip)]
    pub puzzles: Puzzles,
    /// From `--kind`.
    #[serde(skip)]
    pub kind: Option<Kind>,
    /// From `--overwrite`.
    #[serde(skip)]
    pub overwrite: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Watch {
    #[serde(deserialize_with = "within::<_, 0, { 1000 * DAY_SECONDS }>")]
    pub settle_ms: u64,
    #[serde(deserialize_with = "within::<_, 1, DAY_SECONDS>")]
    pub rescan_s: u64,
    #[serde(deserialize_with = "within::<_, 1, DAY_SECONDS>")]
    pub site_poll_s: u64,
    pub poll: bool,
    pub ignore: Vec<Glob>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    #[serde(deserialize_with = "within::<_, 1, MAX_FILE_MIB>")]
    pub file_mib: u64,
    pub seconds: Seconds,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    pub pictures: Vec<Format>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Svg,
    Png,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            inbox: "inbox".into(),
            outbox: "outbox".into(),
            jobs: 0,
            watch: Watch::default(),
            limits: Limits::default(),
            output: Output::default(),
            programs: SandboxSettings::default(),
            sites: Vec::new(),
            puzzles: Puzzles::default(),
            kind: None,
            overwrite: false,
        }
    }
}

impl Default for Watch {
    fn default() -> Self {
        Self { settle_ms: 1000, rescan_s: 30, site_poll_s: 300, poll: false, ignore: Vec::new() }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_mib: DEFAULT_FILE_MIB, seconds: Seconds(DEFAULT_TIME_LIMIT) }
    }
}

impl Default for Output {
    fn default() -> Self {
        Self { pictures: vec![Format::Svg, Format::Png] }
    }
}

impl Settings {
    /// Reads a settings file that lies in `folder`.
    pub fn parse(text: &Text, folder: &Path) -> Result<Self, Finding> {
        let mut puzzles = Puzzles::default();
        let mut settings: Self = parse_toml_with_options(text, Kind::all(), &mut puzzles)?;
        settings.programs.paths.iter_mut().for_each(|path| *path = folder.join(&*path));
        settings.sites.iter_mut().for_each(|site| site.token_file = folder.join(&site.token_file));
        Ok(Self { inbox: folder.join(&settings.inbox), outbox: folder.join(&settings.outbox), puzzles, ..settings })
    }

    pub fn workers(&self) -> usize {
        match self.jobs {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            jobs => jobs as usize,
        }
    }

    pub fn file_bytes(&self) -> u64 {
        self.limits.file_mib << 20
    }

    pub fn read_rules(&self) -> ReadRules {
        ReadRules::new(self.file_bytes(), &self.watch.ignore)
    }

    pub fn time_limit(&self) -> Duration {
        self.limits.seconds.0
    }

    pub fn settle(&self) -> Duration {
        Duration::from_millis(self.watch.settle_ms)
    }

    pub fn rescan(&self) -> Duration {
        Duration::from_secs(self.watch.rescan_s)
    }

    pub fn job_options(&self) -> JobOptions {
        JobOptions { kind: self.kind, puzzles: self.puzzles, time_limit: self.time_limit() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(toml: &str) -> Result<Settings, Finding> {
        Settings::parse(&Text::verbatim(toml), Path::new(""))
    }

    #[test]
    fn the_commented_file_holds_the_defaults() {
        assert_eq!(parse(COMMENTED), Ok(Settings::default()));
    }

    #[test]
    fn relative_paths_start_at_the_file() {
        let settings = Settings::parse(&Text::verbatim("inbox = 'in – 1'\r\n"), Path::new("desk")).unwrap();
        assert_eq!((settings.inbox, settings.outbox), ("desk/in – 1".into(), "desk/outbox".into()));
    }

    #[test]
    fn mistakes_are_located_and_the_nearest_name_suggested() {
        for (toml, hint) in [
            ("[watch]\nsetle_ms = 5", Some("did you mean `settle_ms`?")),
            ("[maze]\nmethod = 'short'", Some("did you mean `shortest`?")),
            ("[maze]\ndeadends = true", Some("did you mean `dead_ends`?")),
            ("jobs = 1\n[fiften]", Some("did you mean `fifteen`?")),
            ("[fifteen]\npartials = 'yes'", None),
            ("jobs = 1\nmaze = 3", None),
            ("[limits]\nseconds = -1", None),
            ("[limits]\nfile_mib = 0", None),
            ("[watch]\nignore = ['[']", None),
        ] {
            let finding = parse(toml).unwrap_err();
            assert_eq!(
                (Text::verbatim(toml).line_number(finding.span.unwrap().start), finding.hint.as_deref()),
                (2, hint)
            );
        }
    }
}
