//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map. A module imports only those that are listed below it there.

mod budget;
mod card;
mod cli;
mod config;
mod crosscheck;
mod daemon;
mod grading;
mod grid;
mod inbox;
mod job;
mod outbox;
mod pages;
mod pairing;
mod picture;
mod platform;
mod puzzle;
mod puzzles;
mod record;
mod request;
mod sync;
#[cfg(test)]
mod testing;
mod text;

fn main() -> std::process::ExitCode {
    cli::main()
}
