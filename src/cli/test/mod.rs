//! `test`: runs the user's own program on a suite, and shows the smallest case that it fails.

pub mod prepare;
mod report;
mod saved;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::Effort;
use puzzledrop_core::puzzle::{Convention, Sizes};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{counted, printable};
use puzzledrop_core::version::{SCHEMA, VERSION};
use puzzledrop_files::platform::shown;
use puzzledrop_runner::case::Runner;
use puzzledrop_runner::folder::WorkFolder;
use puzzledrop_runner::launcher::Direct;
use puzzledrop_runner::process::Limits;
use puzzledrop_runner::results::Failure;
use puzzledrop_runner::search::find_way;
use puzzledrop_runner::trial::Trial;
use serde::Serialize;

use self::saved::{Contents, Saved};
use super::generate::random_seed;
use super::kinds::kind_parser;
use super::suite::SuiteArgs;
use super::{Exit, Options, print};
use crate::json::pretty;
use crate::log::{Verbosity, progress_bar};

/// Only the first failure is shown, so a program that keeps hanging is not worth a longer wait.
const MOST_TIME_OUTS: usize = 4;
const SHRINKING_TIME: Duration = Duration::from_secs(20);
const SPINNER_TICK: Duration = Duration::from_millis(100);

/// Run your program on test cases, and show the smallest that it fails; exit 1 if there is one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop test catmouse -- ./pets          the problem comes on standard input
  puzzledrop test ohno -- ./0hn0 {in} {out}   {in} and {out} become file names
  puzzledrop test maze --sizes 25             builds the sources in this folder
  puzzledrop test                             builds and runs as program.toml says

The program runs in a copy of the current folder. A case may take 2 s of CPU time, unless --seconds is given.")]
pub struct Args {
    /// The puzzle that the program solves [default: as program.toml says]
    #[arg(id = "tested_kind", value_name = "KIND", value_parser = kind_parser(Kind::all()))]
    kind: Option<Kind>,
    #[command(flatten)]
    suite: SuiteArgs,
    /// The same seed gives the same cases [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where a failing case is saved
    #[arg(short, long, value_name = "DIR", default_value = "failing")]
    output: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How to start the program [default: build it from the sources in this folder]
    #[arg(last = true)]
    command: Vec<String>,
}

#[derive(Serialize)]
struct Json {
    schema: u32,
    version: &'static str,
    kind: &'static str,
    seed: u64,
    cases: usize,
    passed: usize,
    /// How the program was called, where that had to be found out.
    call: Option<String>,
    failure: Option<JsonFailure>,
}

#[derive(Serialize)]
struct JsonFailure {
    family: &'static str,
    outcome: String,
    message: String,
    problem: String,
    output: String,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let (settings, program_settings) = (options.settings()?, prepare::read_settings()?);
    let kind = args.kind.or(settings.kind).or(program_settings.kind);
    let kind = kind.context("name the kind of puzzle, as in `puzzledrop test maze`, or set `kind` in program.toml")?;
    let budget = budget_until_ctrl_c()?;
    let (mut params, course) =
        (args.suite.params(kind, args.seed.unwrap_or_else(random_seed)), program_settings.test.clone());
    (params.families, params.sizes.0) = (params.families.or(course.families), params.sizes.0.or(course.sizes));
    let suite = super::suite::make(&params, &budget)?;

    let scratch = WorkFolder::new().context("cannot make a temporary folder")?;
    let program = if args.command.is_empty() {
        let _spinner = Progress::spinner(options, "building");
        prepare::copy_here(scratch.path())?;
        prepare::built(scratch.path(), None, &program_settings, &Direct, &budget)?
    } else {
        prepare::given(scratch.path(), &args.command, &program_settings, options)?
    };
    let mut limits = Limits::default();
    limits.cpu = options.seconds().or(course.seconds).map_or(limits.cpu, |seconds| seconds.0);
    limits.memory_bytes = course.memory_mib.map_or(limits.memory_bytes, |mib| u64::from(mib) << 20);
    let conventions = Convention::credited();
    let runner = Runner::new(&program, &Direct, limits);
    let mut trial = Trial::new(runner, kind, &settings.job_options(), &conventions, settings.workers());
    trial.most_time_outs = Some(MOST_TIME_OUTS);
    let spinner = Progress::spinner(options, "finding out how to call the program");
    let way = find_way(&trial, &params.sizes, true, &budget)?;
    drop(spinner);
    way.call().into_iter().for_each(|call| trial.call.clone_from(call));
    report::way(&way, kind, &program).lines().for_each(|line| options.remark(line));

    let progress = Progress(progress_bar(options.verbosity(), suite.cases.len(), "{pos} of {len} cases"));
    let result = trial.run(&suite, &[], &budget, &|_, _| progress.advance())?;
    drop(progress);
    let (passed, exit) = (result.passed(), Exit::when(result.first_failure.is_none()));
    if !args.json && (exit == Exit::No || options.verbosity() > Verbosity::Quiet) {
        print(report::families(&suite, &result) + &report::total(&result, params.seed))?;
    }
    report::notes(&result).iter().for_each(|note| options.remark(note));

    let smallest = result.first_failure.map(|failure| shrink(&trial, failure, &params.sizes, &budget, options));
    let failure = smallest.map(|failure| present(&trial, failure, passed > 0, args)).transpose()?;
    if args.json {
        let call = way.call().map(|call| call.sentence(kind));
        let (kind, seed, cases) = (kind.name(), params.seed, suite.cases.len());
        print(pretty(&Json { schema: SCHEMA, version: VERSION, kind, seed, cases, passed, call, failure }))?;
    }
    Ok(exit)
}

/// Ctrl-C only cancels the work, so that processes and scratch folders are cleared away as on any other return.
fn budget_until_ctrl_c() -> Result<Budget> {
    let budget = puzzledrop_files::clock::budget();
    let to_cancel = budget.clone();
    puzzledrop_files::platform::on_stop_signal(move || to_cancel.cancel()).context("cannot listen for Ctrl-C")?;
    Ok(budget)
}

fn shrink(trial: &Trial, failure: Failure, sizes: &Sizes, budget: &Budget, options: &Options) -> Failure {
    let message = |problem: &str| format!("shrinking the first failure: {}", counted(problem.len(), "byte"));
    let spinner = Progress::spinner(options, &message(&failure.case.text));
    let effort = Effort { batch: trial.jobs, tries: usize::MAX };
    trial.shrink(failure, sizes, effort, &budget.within(SHRINKING_TIME), &|problem| spinner.say(message(problem)))
}

/// Prints the failure before saving it, so that a folder that cannot be written does not lose it.
fn present(trial: &Trial, failure: Failure, has_passed_any: bool, args: &Args) -> Result<JsonFailure> {
    let report = report::failure(&failure, has_passed_any);
    if !args.json {
        print(format!("\n{report}"))?;
    }
    let svg = trial.picture(&failure, usize::MAX, &puzzledrop_files::clock::budget());
    let contents = Contents { problem: &failure.case.text, output: &failure.result.output, report: &report, svg };
    let Saved { problem, output, names } = saved::save(&args.output, &contents)?;
    if !args.json {
        print(format!("\nSaved in {}: {}\n", printable(&shown(&args.output)), names.join(", ")))?;
    }
    Ok(JsonFailure {
        family: failure.case.family.name,
        outcome: failure.result.outcome.to_string(),
        message: failure.result.message,
        problem: shown(&problem),
        output: shown(&output),
    })
}

/// A bar or a spinner that shows only on a terminal, and is wiped when dropped.
struct Progress(Option<ProgressBar>);

impl Progress {
    fn spinner(options: &Options, message: &str) -> Self {
        let spinner = (options.verbosity() > Verbosity::Quiet).then(ProgressBar::new_spinner);
        let progress = Self(spinner.filter(|spinner| !spinner.is_hidden()));
        progress.say(message.to_owned());
        progress.0.iter().for_each(|spinner| spinner.enable_steady_tick(SPINNER_TICK));
        progress
    }

    fn advance(&self) {
        self.0.iter().for_each(|bar| bar.inc(1));
    }

    fn say(&self, message: String) {
        if let Some(bar) = &self.0 {
            bar.set_message(message);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
