//! Everything that decides a result: reading, solving, judging and drawing.
//!
//! Nothing here opens a file, reads a clock, starts a process or knows the command line. So the same
//! bytes and options give the same result wherever they come from.

pub mod budget;
pub mod examples;
pub mod grid;
pub mod job;
pub mod picture;
pub mod puzzle;
pub mod puzzles;
pub mod statistics;
#[cfg(test)]
mod testing;
pub mod text;
pub mod toml_file;
pub mod version;
