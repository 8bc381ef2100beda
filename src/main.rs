//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map.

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

/// It is faster than glibc's allocator and musl's; see docs/performance.md. Elsewhere Rust may come without a C compiler.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
