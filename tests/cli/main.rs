//! The real program, driven through its command line in scratch folders.

// The lint spares `#[test]` functions, but not the helpers that they share.
#![allow(clippy::unwrap_used)]

mod answers;
mod authoring;
// A shell hands Chromium its pipes.
#[cfg(unix)]
mod browser;
mod checking;
mod connected;
mod containing;
mod faults;
mod grading;
mod manual;
mod marking;
mod names;
mod programs;
mod released;
mod solving;
mod support;
mod watching;
#[cfg(windows)]
mod windows;
