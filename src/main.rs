//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map.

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
mod review;
mod sheets;

/// It is faster than glibc's allocator and musl's; see docs/performance.md. Elsewhere Rust may come without a C compiler.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    if std::env::args_os().skip(1).eq([puzzledrop_runner::sandbox::WARDEN_COMMAND]) {
        let served = puzzledrop_runner::sandbox::serve_as_warden().inspect_err(|why| eprintln!("{why}"));
        return u8::from(served.is_err()).into();
    }
    cli::main()
}
