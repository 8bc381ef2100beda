//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map.

#[cfg(target_os = "linux")]
mod allocator;
mod cli;
mod config;
mod course;
mod daemon;
mod execute;
mod export;
mod json;
mod key;
mod log;
mod outbox;
mod pages;
mod results;
mod sheets;

fn main() -> std::process::ExitCode {
    cli::main()
}
