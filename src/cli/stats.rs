//! `stats`: statistics over many problems, of our own solutions or of a program's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use puzzledrop_core::job::request::Stats;
use puzzledrop_core::job::{Outcome, ProblemFile};
use puzzledrop_core::puzzle::{Block, Report, Role, Stop};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::version::{SCHEMA, VERSION};

use super::generate::random_seed;
use super::smooth_png::write_svg_as_png;
use super::{Exit, Options, Rendered, files, print};
use crate::config::Settings;
use crate::json::pretty;
use crate::log::progress_bar;
use crate::pages;

#[derive(clap::Args)]
#[command(about = purpose(), after_help = "\
Examples:
  puzzledrop stats
  puzzledrop stats --maps 10000 --seed 1 -o study
  puzzledrop stats maps.txt my-runs.txt -o report")]
pub struct Args {
    /// The maps that your program played
    #[arg(id = "MAPS", requires = "runs", conflicts_with_all = ["maps", "seed"])]
    problem: Option<PathBuf>,
    /// What it printed for them, or - for standard input
    runs: Option<PathBuf>,
    #[arg(long, value_name = "N", help = maps_help())]
    maps: Option<usize>,
    /// The same seed gives the same figures, times aside [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also write stats.txt, stats.json, stats.csv, stats.html and each chart as SVG and PNG here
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
    let report = match args.problem.as_ref().zip(args.runs.as_ref()) {
        Some((maps, runs)) => analyse(maps, runs, &settings)?,
        None => play(args, options, &settings)?,
    };
    let text = report.text();
    let json = pretty(&Versioned { schema: SCHEMA, version: VERSION, report: report.json() });
    if let Some(folder) = &args.output {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", puzzledrop_files::platform::shown(folder)))?;
        let page = report.page();
        let (csv, html) = (report.csv(), pages::stats(&page));
        for (ending, content) in [("txt", &text), ("json", &json), ("csv", &csv), ("html", &html)] {
            let path = folder.join(format!("stats.{ending}"));
            for input in args.problem.iter().chain(&args.runs) {
                files::refuse_to_overwrite(input, Some(&path))?;
            }
            files::write_text(Some(&path), content)?;
        }
        write_pictures(&page.blocks, folder)?;
    }
    print(if args.json { json } else { text }).map(|()| Exit::Yes)
}

fn play(args: &Args, options: &Options, settings: &Settings) -> Result<Box<dyn Report>> {
    let plan = Stats { maps: args.maps, seed: args.seed }.plan().map_err(|why| anyhow!(why.message))?;
    let seed = args.seed.unwrap_or_else(random_seed);
    let bar = progress_bar(options.verbosity(), plan.maps, "{pos} of {len} maps");
    let advance_bar = || bar.iter().for_each(|bar| bar.inc(1));
    let report = plan.run(seed, settings.workers(), &puzzledrop_files::clock::budget(), &advance_bar)?;
    bar.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    Ok(report)
}

fn analyse(maps: &Path, runs: &Path, settings: &Settings) -> Result<Box<dyn Report>> {
    let (kind, experiment) = Kind::with_experiment().context("no kind of puzzle has statistics")?;
    if maps == files::STANDARD_INPUT && runs == maps {
        bail!("only one of the two files can be standard input");
    }
    let [maps, runs] = [maps, runs].map(|path| files::document(path, settings, Some(kind), false));
    let (options, budget) = (settings.job_options(), puzzledrop_files::clock::budget().within(settings.time_limit()));
    let problem =
        ProblemFile::read(&maps, &options, &budget).map_err(|outcome| Rendered(outcome.report(&maps)))?.problem;
    let analysed = runs.readable().map_err(|why| Stop::Refused(why.clone())).and_then(|text| {
        let answer = runs.answer(kind, &options.puzzles, &budget)?;
        answer.map(|(answer, _)| experiment.analyse(&*problem, &*answer, text, &budget)).transpose()
    });
    let outcome = match analysed {
        Ok(Some(report)) => return Ok(report),
        Ok(None) => Outcome::without_puzzle(&runs),
        Err(Stop::Refused(why)) => Outcome::rejected(&runs, why),
        Err(Stop::OutOfTime) => Outcome::undecided(Some(Role::Answer), &options),
    };
    Err(Rendered(outcome.report(&runs)).into())
}

fn write_pictures(blocks: &[Block], folder: &Path) -> Result<()> {
    let write = |title: &str, svg: String| {
        let path = folder.join(file_stem(title));
        files::write_text(Some(&path.with_extension("svg")), &svg)?;
        files::write(Some(&path.with_extension("png")), |out| write_svg_as_png(&svg, out))
    };
    blocks.iter().try_for_each(|block| match block {
        Block::Charts(charts) => charts.iter().try_for_each(|chart| write(&chart.title, chart.to_string())),
        Block::Picture(scene) => write(&scene.title, scene.svg()),
        _ => Ok(()),
    })
}

/// `Steps: A*, scenario 1` becomes `steps-a-star-scenario-1`.
fn file_stem(title: &str) -> String {
    let title = title.to_lowercase().replace('*', " star");
    title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
