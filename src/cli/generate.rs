//! `generate`: random problems.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Exit, files, tell};
use crate::core::budget::OutOfTime;
use crate::core::puzzle::Stop;
use crate::request::Generate;

/// Print random problems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop generate fifteen --count 10 -o 15-File.txt
  puzzledrop generate maze --size 30 --seed 7
  puzzledrop generate library --count 5 --scenario 2")]
pub struct Args {
    #[command(flatten)]
    order: Generate,
    /// Write the problems here instead
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

/// From the system's randomness, and short enough to type again.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000_000
}

pub fn run(args: &Args) -> Result<Exit> {
    let seed = args.order.seed.unwrap_or_else(random_seed);
    let problems = match args.order.run(seed, &crate::clock::budget()) {
        Ok(problems) => problems,
        Err(Stop::Refused(why)) => bail!(why.message),
        Err(Stop::OutOfTime) => bail!(OutOfTime),
    };
    // Even with `-q`: without it, the problems could not be made again.
    if args.order.seed.is_none() {
        tell(&format!("seed {seed}"));
    }
    files::write_text(args.output.as_deref(), &problems).map(|()| Exit::Yes)
}
