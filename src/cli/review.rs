//! `review`: settling doubts and marking by hand, on a page in the browser.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use puzzledrop_files::platform::names::can_stand;

use super::assignment::{open, stopped};
use super::{Exit, Options, print};
use crate::log::Logger;
use crate::review::{Desk, Server};

/// Settle doubts and mark by hand, on a page in your browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzledrop review inbox/hw1\n  puzzledrop review inbox/hw1 --as second-grader --no-open"
)]
pub struct Args {
    /// The assignment's folder
    dir: PathBuf,
    /// Your decisions go to overrides/NAME.csv [default: your user name]
    #[arg(long = "as", value_name = "NAME")]
    grader: Option<String>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Where the marks are, if `grade` was given that
    #[arg(short, long, value_name = "OUTDIR")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let user = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    let grader = args.grader.clone().or_else(user).unwrap_or_else(|| "grader".to_owned());
    let is_plain =
        grader.starts_with(char::is_alphanumeric) && grader.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
    if !is_plain || !can_stand(grader.as_bytes()) {
        bail!("`{grader}` cannot name a sheet; give a name of letters and digits with --as");
    }
    let logger = Logger::new(options.verbosity());
    let desk = Desk::open(open(&args.dir, args.output.as_deref(), options)?, grader, &|done, all| {
        logger.students_graded(done, all)
    });
    logger.finish();
    let server = Server::bind(desk.map_err(stopped)?, args.port).context("cannot listen; choose another --port")?;
    print(format!("{}\n", server.address()))?;
    options.remark("Each decision is saved at once. Ctrl-C ends this, and `puzzledrop grade` then writes the marks.");

    // Other users can read a command's arguments, so the browser gets the secret address in a private file.
    let mut pointer = tempfile::Builder::new().prefix("puzzledrop-review-").suffix(".html").tempfile()?;
    write!(pointer, "<meta http-equiv=\"refresh\" content=\"0; url={}\">", server.address())?;
    if !args.no_open && open::that_detached(pointer.path()).is_err() {
        options.remark("No browser could be started. Open the address above.");
    }
    server.serve_until_stopped()?;
    Ok(Exit::Yes)
}
