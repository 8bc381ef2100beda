//! `grade`: one assignment, once.

use std::path::PathBuf;

use anyhow::{Result, bail};
use puzzledrop_core::text::printable;
use puzzledrop_files::platform::shown;

use super::{Exit, Options, print};
use crate::daemon;

/// Grade one assignment; exit 1 if a student or a warning needs a person
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzledrop grade inbox/hw1\n  puzzledrop grade ~/course/hw1 -o ~/course/hw1-marks"
)]
pub struct Args {
    /// A folder with submissions/ or submissions.zip, and problems/ or assignment.toml
    dir: PathBuf,
    /// Where the marks go [default: the outbox, under DIR's name]
    #[arg(short, long, value_name = "OUTDIR")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, options: &Options) -> Result<Exit> {
    let (result, place) = daemon::grade(options.folder_settings()?, &args.dir, args.output, options.verbosity())?;
    if result.review.is_none() {
        bail!(
            "the grading stopped, and earlier marks are as they were: {} (see {})",
            result.summary,
            shown(&place.join("error.txt"))
        );
    }
    if options.verbosity() > daemon::Verbosity::Quiet {
        print(format!("{}\n{}\n", result.summary, printable(&shown(&place.join("report.html")))))?;
    }
    Ok(Exit::when(!result.needs_a_person()))
}
