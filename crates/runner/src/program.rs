//! A program that is built.

use std::path::PathBuf;

use crate::call::Call;

#[derive(Debug, Clone)]
pub struct Program {
    /// Where it was built. Cases run in copies of this folder, which is itself never changed.
    pub folder: PathBuf,
    /// What starts it. The arguments of a call follow.
    pub command: Vec<String>,
    /// How its settings say that it is called.
    pub call: Call,
    pub freedom: Freedom,
    pub caution: Option<Caution>,
}

/// What the settings leave to a search for the way to call a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freedom {
    Nothing,
    /// Everything but the arguments.
    Dialogue,
    Everything,
}

/// The compiler warned of something that optimising turns into a crash, so the program was built without that.
#[derive(Debug, Clone)]
pub struct Caution {
    pub warning: String,
    /// What starts the optimised program, for a case on which the other is too slow.
    pub optimised: Vec<String>,
}
