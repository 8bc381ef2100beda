//! puzzledrop watches a folder, and solves, checks and grades the puzzle files that are dropped into it.
//!
//! docs/architecture.md is the map. A module imports only those that are listed below it there.
//!
//! Built for WebAssembly, this is the engine of the web page instead, which uses only part of the core.
#![cfg_attr(target_family = "wasm", no_main, allow(dead_code, unused_imports))]

mod core;
mod examples;
mod pages;
#[cfg(test)]
mod testing;
// It is compiled everywhere, so that it is linted and tested with the rest.
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod web;

#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod clock;
#[cfg(not(target_family = "wasm"))]
mod config;
#[cfg(not(target_family = "wasm"))]
mod daemon;
#[cfg(not(target_family = "wasm"))]
mod export;
#[cfg(not(target_family = "wasm"))]
mod grading;
#[cfg(not(target_family = "wasm"))]
mod hash;
#[cfg(not(target_family = "wasm"))]
mod inbox;
#[cfg(not(target_family = "wasm"))]
mod json;
#[cfg(not(target_family = "wasm"))]
mod key;
#[cfg(not(target_family = "wasm"))]
mod outbox;
#[cfg(not(target_family = "wasm"))]
mod platform;
#[cfg(not(target_family = "wasm"))]
mod programs;
#[cfg(not(target_family = "wasm"))]
mod results;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    cli::main()
}
