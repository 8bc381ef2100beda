//! `stats`: the library's two algorithms compared.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::generate::random_seed;
use super::{Exit, Options, files, print};
use crate::core::job::request::Stats;
use crate::daemon::progress_bar;
use crate::pages;
use crate::record::{SCHEMA, VERSION, pretty};

/// Compare Backtracking and A* on random library maps
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzledrop stats\n  puzzledrop stats --maps 10000 --seed 1 -o study")]
pub struct Args {
    /// How many random maps [default: 1000]
    #[arg(long, value_name = "N")]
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

#[derive(serde::Serialize)]
struct Versioned<T> {
    schema: u32,
    version: &'static str,
    #[serde(flatten)]
    study: T,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let (settings, maps) =
        (options.settings()?, Stats { maps: args.maps, seed: args.seed }.maps().map_err(|why| anyhow!(why.message))?);
    let bar = progress_bar(options.verbosity(), maps, "{pos} of {len} maps");
    let seed = args.seed.unwrap_or_else(random_seed);
    let study =
        Stats::run(maps, seed, settings.workers(), &crate::clock::budget(), &|| bar.iter().for_each(|bar| bar.inc(1)))?;
    bar.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    let (text, json) = (study.to_string(), pretty(&Versioned { schema: SCHEMA, version: VERSION, study: &study }));
    if let Some(folder) = &args.output {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (name, content) in [
            ("stats.txt", &text),
            ("stats.json", &json),
            ("stats.csv", &study.csv()),
            ("stats.html", &pages::stats(&study)),
        ] {
            files::write_text(Some(&folder.join(name)), content)?;
        }
    }
    print(if args.json { json } else { text }).map(|()| Exit::Yes)
}
