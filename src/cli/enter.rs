//! `enter`: a problem typed by hand.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::generate::random_seed;
use super::{Exit, Options, files, tell};
use crate::core::job::{self, Document};
use crate::core::puzzle::Dialogue;
use crate::core::puzzles::{Kind, fifteen, library};
use crate::core::text::Text;

const LONGEST_LINE: u64 = 1 << 20;

/// Type a problem in, and print its solution
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzledrop enter fifteen -o 15-File.txt\n  puzzledrop enter library")]
pub struct Args {
    /// fifteen: 4x4 boards, until Ctrl-D. library: one map
    #[arg(id = "typed_kind", value_name = "KIND")]
    kind: Typed,
    /// Also save the problem here
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Typed {
    Fifteen,
    Library,
}

pub fn run(args: &Args, options: &Options) -> Result<Exit> {
    let settings = options.settings()?;
    let (kind, mut dialogue): (_, Box<dyn Dialogue>) = match args.kind {
        Typed::Fifteen => (Kind::Fifteen, Box::new(fifteen::Entry::default())),
        Typed::Library => (Kind::Library, Box::new(library::Entry::new(ChaCha8Rng::seed_from_u64(random_seed())))),
    };
    let save = |dialogue: &dyn Dialogue| {
        args.output
            .as_deref()
            .zip(dialogue.problem())
            .map_or(Ok(()), |(path, problem)| files::write_text(Some(path), &problem))
    };
    let (mut input, is_typed) = (io::stdin().lock(), io::stdin().is_terminal());
    while let Some(prompt) = dialogue.prompt() {
        let _ = write!(io::stderr(), "{prompt}");
        let mut line = Vec::new();
        let has_ended = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0;
        if has_ended || !is_typed {
            tell("");
        }
        if has_ended {
            break;
        }
        Text::decode(line)
            .map_or_else(|_| vec!["That is not text.".to_owned()], |line| dialogue.answer(&line))
            .iter()
            .for_each(|reply| tell(reply));
        // Saved as it grows, so that Ctrl-C loses no whole board. A failure is reported below.
        if is_typed {
            let _ = save(&*dialogue);
        }
    }
    if let Some(unfinished) = dialogue.unfinished() {
        tell(&format!("warning: {unfinished}, and is left out"));
    }
    let Some(problem) = dialogue.problem() else { bail!("the input ended before a whole problem") };
    let saved = save(&*dialogue);
    let document = Document::new(
        "typed".to_owned(),
        None,
        problem.into_bytes(),
        Some(kind),
        &settings.puzzles(),
        &crate::clock::budget(),
    );
    match job::solution(document, &settings, &crate::clock::budget()) {
        Ok(solution) => files::write_solution(None, &*solution).and(saved).map(|()| Exit::Yes),
        Err(outcome) => files::give_up(&outcome, false),
    }
}
