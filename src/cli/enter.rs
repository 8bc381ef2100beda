//! `enter`: a problem typed by hand.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use puzzledrop_core::job::{self, Document};
use puzzledrop_core::puzzle::Dialogue;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::Text;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::generate::random_seed;
use super::kinds::kind_parser;
use super::{Exit, Options, files, tell};

const LONGEST_LINE: u64 = 1 << 20;

/// Type a problem in, and print its solution
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzledrop enter fifteen -o 15-File.txt\n  puzzledrop enter library")]
pub struct Args {
    #[arg(id = "typed_kind", value_name = "KIND", help = kind_help(), value_parser = kind_parser(typed_kinds()))]
    kind: Kind,
    /// Also save the problem here
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

fn typed_kinds() -> impl Iterator<Item = Kind> {
    Kind::all().filter(|kind| kind.about().typed_input.is_some())
}

fn kind_help() -> String {
    let inputs = Kind::all().filter_map(|kind| Some(format!("{kind}: {}", kind.about().typed_input?)));
    inputs.collect::<Vec<_>>().join(". ")
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    let kind = args.kind;
    let Some(mut dialogue) = settings.puzzles.get(kind).dialogue(ChaCha8Rng::seed_from_u64(random_seed())) else {
        bail!("{kind} cannot be typed in")
    };
    let save = |dialogue: &dyn Dialogue| match (&args.output, dialogue.problem()) {
        (Some(path), Some(problem)) => files::write_text(Some(path), &problem),
        _ => Ok(()),
    };
    let (mut input, is_terminal) = (io::stdin().lock(), io::stdin().is_terminal());
    while let Some(prompt) = dialogue.prompt() {
        let _ = write!(io::stderr(), "{prompt}");
        let mut line = Vec::new();
        let has_ended = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0;
        if has_ended || !is_terminal {
            tell("");
        }
        if has_ended {
            break;
        }
        Text::decode(line)
            .map_or_else(|_| vec!["That is not text.".to_owned()], |line| dialogue.answer(&line))
            .iter()
            .for_each(|reply| tell(reply));
        // Saving after each line keeps finished work safe from Ctrl-C. The last save, below, reports a failure.
        if is_terminal {
            let _ = save(&*dialogue);
        }
    }
    if let Some(unfinished) = dialogue.unfinished() {
        tell(&format!("warning: {unfinished}, and is left out"));
    }
    let Some(problem) = dialogue.problem() else { bail!("the input ended before a whole problem") };
    let saved = save(&*dialogue);
    let job_options = settings.job_options().with_kind(Some(kind));
    let mut document =
        Document::new("typed".to_owned(), None, problem.into_bytes(), &job_options, &puzzledrop_files::clock::budget());
    match job::solve_and_release(&mut document, &job_options, &puzzledrop_files::clock::budget()) {
        Ok(solution) => files::write_solution(None, &*solution).and(saved).map(|()| Exit::Yes),
        Err(outcome) => files::give_up(&document, outcome, false),
    }
}
