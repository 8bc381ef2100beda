//! `stats`: statistics over many random problems.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::generate::random_seed;
use super::{Exit, Options, files, print};
use crate::core::job::request::Stats;
use crate::core::puzzles::Kind;
use crate::core::version::{SCHEMA, VERSION};
use crate::daemon::progress_bar;
use crate::json::pretty;
use crate::pages;

#[derive(clap::Args)]
#[command(about = purpose(), after_help = "Examples:\n  puzzledrop stats\n  puzzledrop stats --maps 10000 --seed 1 -o study")]
pub struct Args {
    #[arg(long, value_name = "N", help = maps_help())]
    maps: Option<usize>,
    /// The same seed gives the same figures, times aside [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also write stats.txt, stats.json, stats.csv and stats.html here
    #[arg(short, long, value_name = "OUTDIR")]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn purpose() -> &'static str {
    Kind::with_experiment().map_or("", |(_, experiment)| experiment.purpose())
}

fn maps_help() -> String {
    let default = Kind::with_experiment().map_or(0, |(_, experiment)| experiment.sample_size().default);
    format!("How many random maps [default: {default}]")
}

#[derive(serde::Serialize)]
struct Versioned {
    schema: u32,
    version: &'static str,
    #[serde(flatten)]
    report: serde_json::Value,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    let plan = Stats { maps: args.maps, seed: args.seed }.plan().map_err(|why| anyhow!(why.message))?;
    let seed = args.seed.unwrap_or_else(random_seed);

    let bar = progress_bar(options.verbosity(), plan.maps, "{pos} of {len} maps");
    let advance_bar = || bar.iter().for_each(|bar| bar.inc(1));
    let report = plan.run(seed, settings.workers(), &crate::clock::budget(), &advance_bar)?;
    bar.iter().for_each(indicatif::ProgressBar::finish_and_clear);

    let text = report.text();
    let json = pretty(&Versioned { schema: SCHEMA, version: VERSION, report: report.json() });
    if let Some(folder) = &args.output {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (name, content) in [
            ("stats.txt", &text),
            ("stats.json", &json),
            ("stats.csv", &report.csv()),
            ("stats.html", &pages::stats(&*report)),
        ] {
            files::write_text(Some(&folder.join(name)), content)?;
        }
    }
    print(if args.json { json } else { text }).map(|()| Exit::Yes)
}
