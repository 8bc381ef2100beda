//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map. A module imports only those that are listed below it there.

mod cli;
mod clock;
mod config;
mod core;
mod daemon;
mod export;
mod grading;
mod hash;
mod inbox;
mod json;
mod key;
mod outbox;
mod pages;
mod platform;
mod programs;
mod results;
#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    cli::main()
}
