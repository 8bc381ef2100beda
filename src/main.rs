//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map.

#[cfg(target_os = "linux")]
mod allocator;
mod cli;
mod config;
mod daemon;
mod export;
mod grading;
mod json;
mod key;
mod outbox;
mod pages;
mod results;

fn main() -> std::process::ExitCode {
    cli::main()
}
