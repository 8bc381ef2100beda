//! `handout`: what the students get.

use std::path::PathBuf;

use anyhow::Result;
use puzzledrop_files::platform::shown;

use super::assignment::with_assignment;
use super::{Exit, Options, files};
use crate::course::secret_seed;
use crate::export::handout;

/// Pack what students get: the problems, sample cases, and the files in handout/
#[derive(clap::Args)]
#[command(after_help = "Example:\n  puzzledrop handout inbox/hw1 -o hw1.zip")]
pub struct Args {
    /// The assignment's folder
    dir: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let budget = puzzledrop_files::clock::budget();
    let package = with_assignment(&args.dir, &options.folder_settings()?, |folder, setup| {
        handout::package(folder, &setup, secret_seed(), &budget)
    })?;
    let bytes = package.zipped()?;
    files::write(Some(&args.output), |out| out.write_all(&bytes))?;
    options.remark(&format!("wrote {}", shown(&args.output)));
    Ok(Exit::Yes)
}
