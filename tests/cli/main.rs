//! The real program, driven through its command line in scratch folders.

// The lint spares `#[test]` functions, but not the helpers that they share.
#![allow(clippy::unwrap_used)]

mod answers;
mod authoring;
#[cfg(unix)]
mod browser;
mod checking;
#[cfg(target_os = "linux")]
mod containing;
mod faults;
mod grading;
mod manual;
#[cfg(unix)]
mod programs;
mod released;
mod solving;
mod support;
mod watching;
