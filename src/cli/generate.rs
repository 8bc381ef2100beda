//! `generate`: random problems.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Result, bail};
use puzzledrop_core::budget::OutOfTime;
use puzzledrop_core::job::request::{Generate, Size};
use puzzledrop_core::puzzle::{Choice, GeneratorLimits, Stop};
use puzzledrop_core::puzzles::Kind;

use super::kinds::kind_parser;
use super::suite::{self, SuiteArgs};
use super::{Exit, files, tell};

/// Print random problems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  puzzledrop generate fifteen --count 10 -o 15-File.txt
  puzzledrop generate maze --size 30 --seed 7
  puzzledrop generate library --count 5 --scenario 2
  puzzledrop generate catmouse --suite -o cases")]
pub struct Args {
    /// The kind of problem
    #[arg(id = "generated_kind", value_name = "KIND", value_parser = kind_parser(Kind::all()))]
    kind: Kind,
    #[arg(long, value_name = "N", help = with_defaults("How many boards or maps", |limits| &limits.count))]
    count: Option<usize>,
    #[arg(long, value_name = "N", help = with_defaults("The side in blocks, rooms or cells, or ROWSxCOLUMNS for a maze", |limits| &limits.size))]
    size: Option<Size>,
    /// The same seed gives the same bytes [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[arg(long, value_name = "1|2", help = with_defaults("What the player perceives", |limits| &limits.scenario))]
    scenario: Option<i64>,
    /// Write the cases of `puzzledrop test` into the folder OUT
    #[arg(long, requires = "output", conflicts_with_all = ["count", "size", "scenario"])]
    suite: bool,
    #[command(flatten)]
    suite_args: SuiteArgs,
    /// Write the problems here instead
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

/// A flag's help, followed by its default for each kind that takes the flag.
fn with_defaults(help: &str, choice: fn(&GeneratorLimits) -> &Option<Choice>) -> String {
    let default = |kind: Kind| Some(format!("{kind} {}", choice(&kind.about().generator).as_ref()?.default));
    format!("{help} [default: {}]", Kind::all().filter_map(default).collect::<Vec<_>>().join(", "))
}

/// A seed from the system's randomness that is short enough to type again.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000_000
}

pub fn run(args: &Args) -> Result<Exit> {
    let &Args { kind, count, size, seed, scenario, .. } = args;
    let request = Generate { kind, count, size, seed, scenario };
    let seed = request.seed.unwrap_or_else(random_seed);
    // The seed is printed even with `-q`, because the problems cannot be made again without it.
    let tell_seed = || request.seed.is_none().then(|| tell(&format!("seed {seed}")));
    if let Some(folder) = args.output.as_deref().filter(|_| args.suite) {
        let suite = suite::make(&args.suite_args.params(kind, seed), &puzzledrop_files::clock::budget())?;
        tell_seed();
        return suite::write(&suite, folder).map(|()| Exit::Yes);
    }
    if args.suite_args.is_any_given() {
        bail!("--cases, --families and --sizes go with --suite");
    }
    let problems = match request.run(seed, &puzzledrop_files::clock::budget()) {
        Ok(problems) => problems,
        Err(Stop::Refused(why)) => bail!(why.message),
        Err(Stop::OutOfTime) => bail!(OutOfTime),
    };
    tell_seed();
    files::write_text(args.output.as_deref(), &problems).map(|()| Exit::Yes)
}
