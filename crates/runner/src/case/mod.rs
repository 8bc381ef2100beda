//! Running a program on one case, and judging its answer.

mod failure;
mod repetition;
mod scratch;
// They need a shell, and measures that only Linux gives.
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::io;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use puzzledrop_core::job::{self, Checked, Document, JobOptions, ProblemFile};
use puzzledrop_core::puzzle::{Terms, Verdict, display_as_serialized};
use puzzledrop_files::platform::shown;
use serde::{Deserialize, Serialize};

use self::scratch::Scratch;
use super::Program;
use super::process::{self, Ending, Finished, Launcher, Limits};

const DEFAULT_OUTPUT: &str = "out.txt";
/// `test --seconds` sets the program's time, which may be far less than a check needs.
const LEAST_CHECKING_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Crashed,
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
    #[serde(untagged)]
    Judged(Verdict),
}

impl Outcome {
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Judged(verdict) if verdict.is_right())
    }
}

display_as_serialized!(Outcome);

pub struct CaseResult {
    pub outcome: Outcome,
    /// One line for people. It may quote the program, so it must be made printable.
    pub message: String,
    /// The first finding's, where the outcome is a verdict.
    pub code: Option<&'static str>,
    /// What was taken for the answer: a file, or standard output.
    pub output: Vec<u8>,
    /// Standard output, where the answer was to be in a file and that was not written.
    pub printed: Vec<u8>,
    pub stderr: Vec<u8>,
    /// The output as it was read and judged, where the outcome is a verdict.
    pub checked: Option<(Box<Checked>, Document)>,
}

/// Why a case has no result. None of these says anything about the program's answers.
#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error("cannot start {program}: {cause}")]
    CannotStart { program: String, cause: io::Error },
    #[error("cannot prepare a folder for the program: {0}")]
    Scratch(io::Error),
    #[error("time ran out while its answer was checked")]
    Undecided,
    /// The budget was cancelled, or ran out.
    #[error("the case was interrupted")]
    Interrupted,
}

/// Runs one program on any number of cases, from any number of threads.
pub struct Runner<'r> {
    program: &'r Program,
    launcher: &'r dyn Launcher,
    limits: Limits,
    /// Copies of the program's folder that no case is using. Restoring one is much quicker than making one.
    spare_copies: Mutex<Vec<Scratch>>,
}

impl<'r> Runner<'r> {
    pub fn new(program: &'r Program, launcher: &'r dyn Launcher, limits: Limits) -> Self {
        Self { program, launcher, limits, spare_copies: Mutex::default() }
    }

    /// `text` is what `problem` was read from. The budget in `terms` bounds both the run and the check.
    pub fn run_case(
        &self,
        text: &str,
        problem: &ProblemFile,
        options: &JobOptions,
        terms: &Terms,
    ) -> Result<CaseResult, CaseError> {
        let text = if self.program.final_newline { text } else { text.trim_end_matches(['\r', '\n']) };
        let scratch = self.prepare(text).map_err(CaseError::Scratch)?;
        let finished = self.start(text, scratch.path(), terms);
        let file = scratch.read(self.output_path(), self.limits.output_bytes.saturating_add(1));
        self.spare_copies.lock().push(scratch);
        let Finished { mut ending, stdout, stderr } = finished?;
        let stderr = failure::without_windows_commands(stderr);

        if file.as_ref().is_some_and(|file| file.len() as u64 > self.limits.output_bytes) {
            ending = Ending::TooMuchOutput;
        }
        let missing_file = self.program.output.as_deref().filter(|_| file.is_none());
        let (mut output, printed) = match file {
            Some(file) if !file.is_empty() => (file, Vec::new()),
            _ if self.program.output.is_some() => (Vec::new(), stdout),
            _ => (stdout, Vec::new()),
        };
        if matches!(ending, Ending::TooMuchOutput | Ending::TimedOut | Ending::Stalled) {
            repetition::cut_short(&mut output);
        }

        let (checked, document) = judge(&output, problem, options, terms)?;
        let verdict = checked.judgement.verdict();
        if let Some((outcome, message)) = failure::explain(ending, verdict, &stderr, &self.limits) {
            return Ok(CaseResult { outcome, message, code: None, output, printed, stderr, checked: None });
        }
        let message = match missing_file {
            Some(path) => format!("the program did not write {}", shown(path)),
            None => checked.judgement.summary.clone(),
        };
        let code = checked.judgement.findings.first().map(|finding| finding.code);
        let checked = Some((checked, document));
        Ok(CaseResult { outcome: Outcome::Judged(verdict), message, code, output, printed, stderr, checked })
    }

    fn output_path(&self) -> &Path {
        self.program.output.as_deref().unwrap_or(Path::new(DEFAULT_OUTPUT))
    }

    /// A copy of the program's folder as it was built, with the problem in it and no answer.
    fn prepare(&self, text: &str) -> io::Result<Scratch> {
        let Program { folder, input, .. } = self.program;
        let spare = self.spare_copies.lock().pop();
        let scratch = match spare.and_then(|scratch| scratch.restored().ok()) {
            Some(scratch) => scratch,
            None => Scratch::copy_of(folder, &[input, self.output_path()], self.launcher.user())?,
        };
        scratch.make_folders_for(self.output_path())?;
        scratch.write(input, text.as_bytes())?;
        Ok(scratch)
    }

    fn start(&self, text: &str, folder: &Path, terms: &Terms) -> Result<Finished, CaseError> {
        let (input, output) = (self.program.input.to_string_lossy(), self.output_path().to_string_lossy());
        let with_files = |template: &String| template.replace("{in}", &input).replace("{out}", &output);
        let argv: Vec<String> = self.program.command.iter().map(with_files).collect();
        let first_line = text.lines().next().unwrap_or_default();
        let typed = with_files(&self.program.typed).replace("{line1}", first_line).replace("{problem}", text);

        let cannot_start = |cause| CaseError::CannotStart { program: argv.first().cloned().unwrap_or_default(), cause };
        match process::run(self.launcher, &argv, folder, typed.as_bytes(), &self.limits, terms.budget) {
            Ok(finished) => match failure::shell_could_not_start(&argv, &finished) {
                Some(message) => Err(cannot_start(io::Error::other(message))),
                None => Ok(finished),
            },
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Err(CaseError::Interrupted),
            Err(cause) => Err(cannot_start(cause)),
        }
    }
}

fn judge(
    output: &[u8],
    problem: &ProblemFile,
    options: &JobOptions,
    terms: &Terms,
) -> Result<(Box<Checked>, Document), CaseError> {
    let options = options.with_kind(Some(problem.kind));
    let budget = terms.budget.within(options.time_limit.max(LEAST_CHECKING_TIME));
    let document = Document::new("output".to_owned(), None, output.to_vec(), &options, &budget);
    match job::check(&document, Some(problem), &options, &Terms { budget: &budget, ..*terms }) {
        job::Outcome::Checked(checked) => Ok((checked, document)),
        // With a problem to check against, only the end of a budget leaves an answer unjudged.
        _ if terms.budget.check().is_ok() => Err(CaseError::Undecided),
        _ => Err(CaseError::Interrupted),
    }
}
