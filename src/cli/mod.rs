//! The command line: `options` turns flags into settings, and each command has a file of its own.

mod assignment;
mod check;
mod crosscheck;
mod enter;
mod export;
mod files;
mod generate;
mod grade;
mod handout;
mod init;
mod judge;
mod kinds;
mod new;
mod options;
mod picture;
mod publish;
mod record;
mod review;
mod run;
mod smooth_png;
mod solve;
mod stats;
mod status;
mod suite;
mod test;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use puzzledrop_core::job::contained;
use puzzledrop_core::text::printable;

use self::options::Options;

/// How a command ended. `judge` has two codes of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Yes = 0,
    /// The command did its job, and found a problem unsolvable, an answer wrong, or a need for a person.
    No = 1,
    /// It could not do its job.
    Trouble = 2,
    Accepted = 42,
    NotAccepted = 43,
}

impl Exit {
    fn when(is_success: bool) -> Self {
        if is_success { Self::Yes } else { Self::No }
    }
}

/// Drop a puzzle file into a folder, and get it solved, drawn, checked or graded.
///
/// Without a command, it watches the inbox.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  puzzledrop init --examples          make config.toml, inbox/ and outbox/ here
  puzzledrop                          solve what is in inbox/, and go on watching
  puzzledrop solve maze.txt           print one solution
  puzzledrop check board.txt my.out   judge one answer
  puzzledrop test maze -- ./mine      find the smallest case that a program fails

Exit codes: 0 all is well; 1 unsolvable, wrong, or something needs a person; 2 the command could not do its job."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Work through the inbox, then watch it until Ctrl-C or SIGTERM
    #[command(after_help = "Examples:\n  puzzledrop watch\n  puzzledrop watch --inbox /mnt/share/drop --poll")]
    Watch,
    /// Work through the inbox once; exit 1 if something needs a person
    #[command(after_help = "Examples:\n  puzzledrop run\n  puzzledrop run --config course/config.toml -q")]
    Run,
    Solve(solve::Args),
    Check(check::Args),
    Test(test::Args),
    Record(record::Args),
    Crosscheck(crosscheck::Args),
    New(new::Args),
    Handout(handout::Args),
    Grade(grade::Args),
    Review(review::Args),
    Publish(publish::Args),
    Export(export::Args),
    Autograde(export::AutogradeArgs),
    Judge(judge::Args),
    Generate(generate::Args),
    Enter(enter::Args),
    Stats(stats::Args),
    Status(status::Args),
    Init(init::Args),
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  puzzledrop completions bash > ~/.local/share/bash-completion/completions/puzzledrop"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    // A panic becomes the `failed` record of one file, or the message below; never a backtrace.
    std::panic::set_hook(Box::new(|_| ()));
    puzzledrop_files::platform::survive_size_limit();
    let Cli { command, options } = Cli::parse();
    let ended = contained(|| dispatch(command.unwrap_or(Command::Watch), &options));
    let exit = match ended.unwrap_or_else(|fault| Err(anyhow::anyhow!(fault))) {
        Ok(exit) => exit,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => {
            Exit::Yes
        }
        Err(error) => {
            match error.downcast_ref::<Rendered>() {
                Some(Rendered(message)) => tell(message.trim_end()),
                None => tell(&format!("error: {}", printable(&format!("{error:#}")))),
            }
            Exit::Trouble
        }
    };
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command, options: &Options) -> Result<Exit> {
    match command {
        Command::Watch => run::run(options, true),
        Command::Run => run::run(options, false),
        Command::Solve(args) => solve::run(&args, options),
        Command::Check(args) => check::run(&args, options),
        Command::Test(args) => test::run(&args, options),
        Command::Record(args) => record::run(&args, options),
        Command::Crosscheck(args) => crosscheck::run(&args, options),
        Command::Grade(args) => grade::run(args, options),
        Command::New(args) => new::run(&args, options),
        Command::Handout(args) => handout::run(&args, options),
        Command::Review(args) => review::run(&args, options),
        Command::Publish(args) => publish::run(&args, options),
        Command::Export(args) => export::run(&args, options),
        Command::Autograde(args) => export::autograde(&args, options),
        Command::Judge(args) => judge::run(&args, options),
        Command::Generate(args) => generate::run(&args),
        Command::Enter(args) => enter::run(&args, options),
        Command::Stats(args) => stats::run(&args, options),
        Command::Status(args) => status::run(&args, options),
        Command::Init(args) => init::run(&args, options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
            print(script).map(|()| Exit::Yes)
        }
    }
}

/// An error that is printed as it is. Its lines are complete, and free of control characters.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Rendered(String);

/// Writes a result to standard output.
fn print(result: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    Ok(out.write_all(result.as_ref()).and_then(|()| out.flush())?)
}

/// Writes a message to standard error. A failure is ignored, since there is nowhere left to report it.
fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let example = format!("puzzledrop {}", command.get_name());
            assert!(command.get_after_help().is_some_and(|help| help.to_string().contains(&example)), "{example}");
        }
    }
}
