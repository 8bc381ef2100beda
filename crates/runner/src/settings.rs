//! program.toml: how a student's program is built and run. Every key is optional.

use std::path::{Component, PathBuf};

use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Text};
use puzzledrop_core::toml_file::parse_toml;
use serde::{Deserialize, Serialize};

use super::Program;
use crate::command;

pub const SETTINGS_FILE: &str = "program.toml";
/// With any of these outside its placeholders, a command line needs a shell.
const SHELL_SYNTAX: [char; 10] = ['|', '&', ';', '<', '>', '*', '$', '`', '\n', '('];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProgramSettings {
    pub kind: Option<Kind>,
    pub build: Option<CommandLine>,
    pub run: Option<CommandLine>,
    #[serde(rename = "type")]
    pub typed: Option<String>,
    pub input: Option<InnerPath>,
    pub output: Option<InnerPath>,
    pub final_newline: Option<bool>,
}

/// A program and its arguments.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct CommandLine(pub Vec<String>);

impl TryFrom<String> for CommandLine {
    type Error = &'static str;

    fn try_from(line: String) -> Result<Self, Self::Error> {
        let words = command::split(&line).ok_or("a quote in this command is not closed")?;
        let sets_variable = words.first().ok_or("the command is empty")?.contains('=');
        let needs_shell = sets_variable || line.contains(SHELL_SYNTAX);
        Ok(Self(if needs_shell { vec!["sh".to_owned(), "-c".to_owned(), line] } else { words }))
    }
}

/// A file's path that stays inside the program's folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct InnerPath(PathBuf);

impl TryFrom<String> for InnerPath {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let path = PathBuf::from(path.replace('\\', "/"));
        let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if stays_inside && path.file_name().is_some() {
            Ok(Self(path))
        } else {
            Err("expected the name of a file inside the program's folder")
        }
    }
}

impl ProgramSettings {
    pub fn parse(text: &Text) -> Result<Self, Finding> {
        parse_toml(text)
    }

    /// Takes each key that is not set from `defaults`.
    #[must_use]
    pub fn or(self, defaults: &Self) -> Self {
        let defaults = defaults.clone();
        Self {
            kind: self.kind.or(defaults.kind),
            build: self.build.or(defaults.build),
            run: self.run.or(defaults.run),
            typed: self.typed.or(defaults.typed),
            input: self.input.or(defaults.input),
            output: self.output.or(defaults.output),
            final_newline: self.final_newline.or(defaults.final_newline),
        }
    }

    /// Whether the program is called in another way than with the problem on standard input.
    pub fn has_own_calling_convention(&self) -> bool {
        self.run.is_some() || self.typed.is_some() || self.input.is_some() || self.output.is_some()
    }

    /// Every word of the commands that build and run.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.build.iter().chain(&self.run).flat_map(|line| &line.0).flat_map(|word| word.split_whitespace())
    }

    pub fn program(&self, folder: PathBuf, command: Vec<String>) -> Program {
        let usual = Program::new(folder, command);
        Program {
            typed: self.typed.clone().unwrap_or(usual.typed),
            input: self.input.clone().map_or(usual.input, |path| path.0),
            output: self.output.clone().map(|path| path.0),
            final_newline: self.final_newline.unwrap_or(usual.final_newline),
            ..usual
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_runs_only_the_commands_that_need_one() {
        let words = |line: &str| CommandLine::try_from(line.to_owned()).unwrap().0;
        assert_eq!(words("'./my solver' {in}"), ["./my solver", "{in}"]);
        assert_eq!(words("./solver < {in}"), ["sh", "-c", "./solver < {in}"]);
    }

    #[test]
    fn a_bad_value_is_refused_at_its_line() {
        for line in ["run = ''", "run = \"it's\"", "input = '../x'", "output = '/tmp/x'", "kind = 'mase'"] {
            let text = Text::verbatim(&format!("# mine\n{line}\n"));
            assert_eq!(text.line_number(ProgramSettings::parse(&text).unwrap_err().span.unwrap().start), 2, "{line}");
        }
    }
}
