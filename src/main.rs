//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map. A module imports only those that are listed below it there.

mod card;
mod cli;
mod clock;
mod config;
mod core;
mod crosscheck;
mod daemon;
mod grading;
mod inbox;
mod outbox;
mod pages;
mod pairing;
mod platform;
mod record;
#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    cli::main()
}
