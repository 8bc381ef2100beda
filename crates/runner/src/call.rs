//! A way to call a program: how it gets a problem, and where it leaves the answer.

use std::path::{Path, PathBuf};

use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{listed, printable};
use puzzledrop_files::platform::shown;
use serde::{Deserialize, Serialize};

pub const USUAL_INPUT: &str = "in.txt";
pub const USUAL_OUTPUT: &str = "out.txt";
// Placeholders.
pub const IN: &str = "{in}";
pub const OUT: &str = "{out}";
pub const PROBLEM: &str = "{problem}";
pub const LINES: [&str; 2] = ["{line1}", "{line2}"];

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub arguments: Vec<String>,
    pub typed: String,
    /// Whether the program is ended when it waits for more than is typed. Otherwise its input is closed.
    pub stop_when_waiting: bool,
    /// Where the problem is put. `{in}` is the first.
    pub inputs: Vec<PathBuf>,
    /// Where the answer is looked for, beside the screen. `None` for out.txt.
    pub output: Option<PathBuf>,
    pub final_newline: bool,
    /// The names of the kind's [forms](puzzledrop_core::puzzle::Form) that the problem is given.
    pub forms: Vec<String>,
    /// Whether the program goes on to other problems of its own, so that only the start of its output counts.
    pub first_answer: bool,
}

impl Default for Call {
    fn default() -> Self {
        Self {
            arguments: vec![IN.to_owned(), OUT.to_owned()],
            typed: PROBLEM.to_owned(),
            stop_when_waiting: false,
            inputs: vec![USUAL_INPUT.into()],
            output: None,
            final_newline: true,
            forms: Vec::new(),
            first_answer: false,
        }
    }
}

impl Call {
    /// The problem in the form that the program needs.
    pub fn problem(&self, kind: Kind, text: &str) -> String {
        let forms = kind.about().testing.forms.iter().filter(|form| self.forms.iter().any(|name| name == form.name));
        let text = forms.fold(text.to_owned(), |text, form| (form.apply)(&text));
        if self.final_newline { text } else { text.trim_end_matches(['\r', '\n']).to_owned() }
    }

    pub fn output_path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new(USUAL_OUTPUT))
    }

    pub fn with_files(&self, template: &str) -> String {
        let input = self.inputs.first().map_or(Path::new(USUAL_INPUT), PathBuf::as_path);
        template.replace(IN, &input.to_string_lossy()).replace(OUT, &self.output_path().to_string_lossy())
    }

    pub fn typed_for(&self, problem: &str) -> String {
        let mut lines = problem.lines();
        let with_line = |typed: String, line: &&str| typed.replace(line, lines.next().unwrap_or_default());
        LINES.iter().fold(self.with_files(&self.typed), with_line).replace(PROBLEM, problem)
    }

    /// What is typed at each prompt.
    pub fn keys(&self) -> Vec<String> {
        self.typed.replace(PROBLEM, &format!("{PROBLEM}\n")).lines().map(str::to_owned).collect()
    }

    #[must_use]
    pub fn with_keys(&self, keys: &[String]) -> Self {
        let line = |key: &String| if key == PROBLEM { key.clone() } else { format!("{key}\n") };
        Self { typed: keys.iter().map(line).collect(), ..self.clone() }
    }

    pub fn has_standard_form(&self) -> bool {
        self.final_newline && self.forms.is_empty()
    }

    /// Tells a student or the staff how the program was called.
    pub fn sentence(&self, kind: Kind) -> String {
        let key = |key: &String| match key.as_str() {
            "" => "Enter".to_owned(),
            PROBLEM => "the problem".to_owned(),
            _ if key == LINES[0] => "the problem's first line".to_owned(),
            _ if key == LINES[1] => "the problem's second line".to_owned(),
            _ => format!("`{}`", self.with_files(key)),
        };
        let forms = kind.about().testing.forms.iter().filter(|form| self.forms.iter().any(|name| name == form.name));
        let forms =
            listed(forms.map(|form| form.description).chain((!self.final_newline).then_some("no final newline")));
        let keys: Vec<String> = self.keys().iter().map(key).collect();
        let steps = [
            (!self.inputs.is_empty())
                .then(|| format!("put the problem in {}", listed(self.inputs.iter().map(|path| shown(path))))),
            Some(match self.with_files(&self.arguments.join(" ")) {
                arguments if arguments.is_empty() => "started the program".to_owned(),
                arguments => format!("started the program with `{arguments}`"),
            }),
            (!keys.is_empty()).then(|| format!("typed {}", keys.join(", then "))),
            Some(format!(
                "read the {}answer from {}",
                if self.first_answer { "first " } else { "" },
                self.output.as_deref().map_or("the screen".to_owned(), shown)
            )),
        ];
        let needs = if forms.is_empty() { forms } else { format!(" The program needs the problem with {forms}.") };
        printable(&format!("We {}.{needs}", listed(steps.into_iter().flatten()))).into_owned()
    }
}
