//! `status`: what is done, waiting and refused.

use anyhow::Result;
use puzzledrop_core::text::printable;

use super::{Exit, Options, print};
use crate::daemon::status::{self, Line};
use crate::json::pretty;
use crate::log::Verbosity;

/// A longer list is cut, unless `-v`.
const MOST_LINES: usize = 30;

/// Show what is done, waiting and refused, and whether a daemon runs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzledrop status\n  puzzledrop status --config course/config.toml --json")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let report = status::look(&options.folder_settings()?)?;
    if args.json {
        return print(pretty(&report)).map(|()| Exit::Yes);
    }
    let mut lines = vec![match (report.running, report.process) {
        (false, _) => "No daemon is running.".to_owned(),
        (true, None) => "A daemon is running.".to_owned(),
        (true, Some(id)) => format!("A daemon is running, as process {id}."),
    }];
    lines.extend(report.progress.iter().map(|progress| printable(progress).into_owned()));
    let counts = report.files.iter().map(|(status, count)| format!("{count} {status}"));
    lines.push(format!(
        "Files: {}.",
        counts.chain([format!("{} waiting", report.waiting.len())]).collect::<Vec<_>>().join(", ")
    ));
    let shown = |list: &[Line]| {
        list.iter().map(|Line { input, status, summary }| format!("{status:<10} {input}: {summary}")).collect()
    };
    let most = if options.verbosity() == Verbosity::Verbose { usize::MAX } else { MOST_LINES };
    for (title, list) in [
        ("Needs a person", shown(&report.needs_a_person)),
        ("Assignments", shown(&report.assignments)),
        ("Held up", shown(&report.held_up)),
        ("Waiting", report.waiting),
    ] {
        lines.extend((!list.is_empty()).then(|| format!("\n{title}:")));
        lines.extend(list.iter().take(most).map(|line| format!("  {}", printable(line))));
        lines.extend((list.len() > most).then(|| format!("  and {} more; -v lists them", list.len() - most)));
    }
    print(lines.join("\n") + "\n").map(|()| Exit::Yes)
}
