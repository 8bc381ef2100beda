//! A program that is built, and how it is called.

use std::path::PathBuf;

/// A program that is ready to run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    /// Where it was built. Cases run in copies of this folder, which is itself never changed.
    pub folder: PathBuf,
    /// The program and its arguments, in which `{in}` and `{out}` stand for the two files.
    pub command: Vec<String>,
    /// What is typed. `{problem}` is the problem, `{line1}` its first line, and `{in}` and `{out}` are the files.
    pub typed: String,
    /// Where the problem is put, relative to the folder.
    pub input: PathBuf,
    /// Where the answer is read. `None` for out.txt if the program wrote it, and else standard output.
    pub output: Option<PathBuf>,
    /// Whether the problem's last line ends with a newline.
    pub final_newline: bool,
}

impl Program {
    /// A program that finds the problem on standard input and in in.txt.
    pub fn new(folder: PathBuf, command: Vec<String>) -> Self {
        Self { folder, command, typed: "{problem}".into(), input: "in.txt".into(), output: None, final_newline: true }
    }
}
