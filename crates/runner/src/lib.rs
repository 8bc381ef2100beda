//! Building students' programs, running them on cases, and judging what they answer.

pub mod build;
pub mod call;
pub mod case;
mod child;
pub mod command;
mod crowd;
pub mod excerpt;
pub mod folder;
pub mod launcher;
pub mod parallel;
pub mod process;
mod program;
pub mod results;
pub mod sandbox;
pub mod search;
pub mod settings;
pub mod tokens;
pub mod trial;

pub use program::{Caution, Freedom, Program};
