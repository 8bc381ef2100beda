//! Building and testing students' programs.

mod building;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod export;
#[cfg(target_os = "linux")]
mod grading;
#[cfg(target_os = "linux")]
mod sandbox;
mod testing;
