//! `new`: an assignment that grades as it stands.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::platform::shown;

use super::kinds::kind_parser;
use super::{Exit, Options, init};
use crate::course::layout::{PROBLEMS, SETTINGS_FILE, SUBMISSIONS, SUBMISSIONS_ZIP};
use crate::course::secret_seed;

/// Set an assignment: a program for one puzzle, and a rubric for what no run can judge
#[derive(clap::Args)]
#[command(after_help = "Example:\n  puzzledrop new maze inbox/hw1")]
pub struct Args {
    /// The puzzle
    #[arg(id = "set_kind", value_name = "KIND", value_parser = kind_parser(Kind::all()))]
    kind: Kind,
    /// The assignment's folder
    dir: PathBuf,
}

pub fn run(Args { kind, dir }: &Args, options: &Options) -> Result<Exit> {
    let name = std::path::absolute(dir)?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let seed = format!("\nseed = {}  # keep it from the students, since it gives the cases\npoints", secret_seed());
    let settings =
        format!("title = {}\n\n{}", toml::Value::from(name), kind.about().assignment.replacen("\npoints", &seed, 1));
    let path = dir.join(SETTINGS_FILE);
    if dir.join(PROBLEMS).exists() || !init::create(&path, &settings)? {
        bail!("{} holds an assignment already", shown(dir));
    }
    let submissions = dir.join(SUBMISSIONS);
    if !dir.join(SUBMISSIONS_ZIP).exists() {
        fs::create_dir_all(&submissions).with_context(|| format!("cannot make {}", shown(&submissions)))?;
    }
    options.remark(&format!("wrote {}; put the students' work in {}", shown(&path), shown(&submissions)));
    Ok(Exit::Yes)
}
