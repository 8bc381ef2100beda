//! program.toml: how a student's program is built and run. Every key is optional.

use std::path::{Component, PathBuf};

use puzzledrop_core::puzzle::Size;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Text, listed};
use puzzledrop_core::toml_file::{Seconds, parse_toml};
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::command;
use crate::program::{Freedom, Program};

pub const SETTINGS_FILE: &str = "program.toml";
/// With any of these outside its placeholders, a command line needs a shell.
const SHELL_SYNTAX: [char; 10] = ['|', '&', ';', '<', '>', '*', '$', '`', '\n', '('];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProgramSettings {
    pub kind: Option<Kind>,
    pub build: Option<CommandLine>,
    pub project: Option<String>,
    pub run: Option<CommandLine>,
    pub arguments: Option<Vec<String>>,
    #[serde(rename = "type")]
    pub typed: Option<String>,
    pub stop_when_waiting: Option<bool>,
    pub input: Option<Inputs>,
    pub output: Option<InnerPath>,
    pub final_newline: Option<bool>,
    pub forms: Option<Vec<FormName>>,
    pub first_answer: Option<bool>,
    #[serde(skip_serializing)]
    pub test: TestSettings,
}

/// What `test` takes from a course's handout. Grading never does, so a student cannot set their own limits.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestSettings {
    pub seconds: Option<Seconds>,
    pub memory_mib: Option<u32>,
    pub families: Option<Vec<String>>,
    pub sizes: Option<Vec<Size>>,
}

/// One path, or a list of them.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Inputs(Vec<InnerPath>);

impl TryFrom<toml::Value> for Inputs {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let paths = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
        let path = |path: &toml::Value| InnerPath::try_from(path.as_str().unwrap_or_default().to_owned());
        paths.iter().map(path).collect::<Result<_, _>>().map(Self)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FormName(String);

impl TryFrom<String> for FormName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let known = || Kind::all().flat_map(|kind| kind.about().testing.forms).map(|form| form.name);
        if known().any(|known| known == name) {
            Ok(Self(name))
        } else {
            Err(format!("the forms are {}", listed(known())))
        }
    }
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
pub struct InnerPath(pub PathBuf);

impl TryFrom<String> for InnerPath {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let path = PathBuf::from(path);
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
            test: self.test,
            kind: self.kind.or(defaults.kind),
            build: self.build.or(defaults.build),
            project: self.project.or(defaults.project),
            run: self.run.or(defaults.run),
            arguments: self.arguments.or(defaults.arguments),
            stop_when_waiting: self.stop_when_waiting.or(defaults.stop_when_waiting),
            forms: self.forms.or(defaults.forms),
            first_answer: self.first_answer.or(defaults.first_answer),
            typed: self.typed.or(defaults.typed),
            input: self.input.or(defaults.input),
            output: self.output.or(defaults.output),
            final_newline: self.final_newline.or(defaults.final_newline),
        }
    }

    /// Whether the program is called in another way than with the problem on standard input.
    pub fn has_own_calling_convention(&self) -> bool {
        self.run.is_some() || self.says_how_to_call()
    }

    fn says_how_to_call(&self) -> bool {
        self.typed.is_some() || self.input.is_some() || self.output.is_some()
    }

    /// Every word of the commands that build and run.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.build.iter().chain(&self.run).flat_map(|line| &line.0).flat_map(|word| word.split_whitespace())
    }

    /// `has_own_arguments` if the `command` is the user's, and so complete.
    pub fn program(&self, folder: PathBuf, command: Vec<String>, has_own_arguments: bool) -> Program {
        let (usual, settings) = (Call::default(), self.clone());
        let arguments = settings.arguments.or(has_own_arguments.then(Vec::new));
        let freedom = match arguments {
            _ if self.says_how_to_call() => Freedom::Nothing,
            Some(_) => Freedom::Dialogue,
            None => Freedom::Everything,
        };
        let call = Call {
            arguments: arguments.unwrap_or(usual.arguments),
            typed: settings.typed.unwrap_or(usual.typed),
            stop_when_waiting: settings.stop_when_waiting.unwrap_or_default(),
            inputs: settings.input.map_or(usual.inputs, |paths| paths.0.into_iter().map(|path| path.0).collect()),
            output: settings.output.map(|path| path.0),
            final_newline: settings.final_newline.unwrap_or(usual.final_newline),
            forms: settings.forms.into_iter().flatten().map(|form| form.0).collect(),
            first_answer: settings.first_answer.unwrap_or_default(),
        };
        Program { folder, command, call, freedom, caution: None }
    }
}

/// The keys of a program.toml that has the program called so. One that it must not have comes with `None`.
///
/// The values are written as JSON, which is TOML too and keeps each on one line.
pub fn keys_for(call: &Call, kind: Kind, program: &Program) -> Vec<(&'static str, Option<serde_json::Value>)> {
    let inputs: Vec<_> = call.inputs.iter().map(|path| path.to_string_lossy().into_owned()).collect();
    let input = if let [only] = &inputs[..] { only.clone().into() } else { inputs.into() };
    vec![
        ("kind", Some(kind.name().into())),
        (
            "arguments",
            (program.freedom != Freedom::Dialogue || !call.arguments.is_empty()).then(|| call.arguments.clone().into()),
        ),
        ("type", Some(call.typed.clone().into())),
        ("stop_when_waiting", call.stop_when_waiting.then_some(true.into())),
        ("input", Some(input)),
        ("output", call.output.as_ref().map(|path| path.to_string_lossy().into_owned().into())),
        ("final_newline", (!call.final_newline).then_some(false.into())),
        ("forms", (!call.forms.is_empty()).then(|| call.forms.clone().into())),
        ("first_answer", call.first_answer.then_some(true.into())),
    ]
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
