//! Judging what a program does with invalid input: it must print a message, and report no run.

use puzzledrop_core::puzzle::Verdict;
use puzzledrop_core::text::to_string;

use super::{CaseError, CaseResult, Examiner, Outcome, Run, failure};
use crate::call::Call;
use crate::excerpt::shortened;
use crate::process::{Ending, Limits};
use crate::search::is_complaint;

/// How Python, Java and C++ begin to tell of an exception that the program did not catch.
const TRACES: [&str; 3] = ["Traceback (most recent", "Exception in thread", "terminate called"];
/// A drawn map has only shorter words.
const LEAST_WORD_LETTERS: usize = 4;

impl Run {
    /// All that the program said in its own words.
    pub fn speech(&self) -> String {
        let stderr = String::from_utf8_lossy(&self.finished.stderr);
        let before_trace = TRACES.iter().filter_map(|trace| stderr.find(trace)).min().unwrap_or(stderr.len());
        let own_errors =
            if matches!(self.finished.ending, Ending::Signalled(_)) { "" } else { &stderr[..before_trace] };
        let texts = [&self.finished.stdout[..], own_errors.as_bytes()]
            .into_iter()
            .chain(self.written.iter().map(|(_, text)| &text[..]));
        texts.map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphabetic()).collect()
}

impl CaseResult {
    /// Whether the output holds nothing like an answer.
    pub fn is_blank(&self) -> bool {
        self.outcome == Outcome::Judged(Verdict::Unreadable)
            && self.checked.as_ref().is_some_and(|(checked, _)| !checked.is_attempt())
    }

    /// An error message for a valid problem is no doubt about what the program meant, but a wrong answer.
    pub fn with_refusal_told(self, usual_speech: &str) -> Self {
        let (said, usual) =
            (to_string([&self.output[..], &self.printed, &self.stderr].join(&b'\n')), letters(usual_speech));
        let is_refusal = |line: &&str| is_complaint(line) && !usual.contains(&letters(line));
        let Some(line) = said.lines().find(is_refusal) else { return self };
        let message = format!("the input is valid, but the program refuses it: {}", shortened(line));
        Self { outcome: Outcome::Judged(Verdict::Wrong), message, code: None, checked: None, ..self }
    }
}

impl Examiner<'_> {
    /// The examiner's problem is a valid one, and `usual_speech` is what the program said to that. A message is
    /// whatever else it says now.
    pub fn assess_refusal(
        &self,
        run: Run,
        usual_speech: &str,
        call: &Call,
        limits: &Limits,
    ) -> Result<CaseResult, CaseError> {
        let (speech, usual) = (run.speech(), letters(usual_speech));
        let has_a_word = |line: &str| {
            line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() >= LEAST_WORD_LETTERS)
        };
        let message_line = speech.lines().position(|line| has_a_word(line) && !usual.contains(&letters(line)));
        let counting_lines = message_line.filter(|_| call.first_answer).map_or(usize::MAX, |line| line + 1);
        let counting: String = speech.split_inclusive('\n').take(counting_lines).collect();
        let checked = self.judge(counting.as_bytes())?.checked;
        let reports_a_run = checked.is_attempt() || checked.judgement.claim.is_some();

        let wrong = |message: &str| (Outcome::Judged(Verdict::Wrong), message.to_owned());
        let (outcome, message) = if reports_a_run {
            wrong("the input is invalid, but the program reports a run for it")
        } else if message_line.is_some() {
            (Outcome::Judged(Verdict::Correct), "the program refuses the input".to_owned())
        } else {
            failure::explain(run.finished.ending, Verdict::Unreadable, &run.finished.stderr, limits)
                .unwrap_or_else(|| wrong("the input is invalid, but the program prints no error message"))
        };
        let output = run.written.into_iter().next().map_or(run.finished.stdout, |(_, text)| text);
        Ok(CaseResult { output, stderr: run.finished.stderr, ..CaseResult::bare(outcome, message) })
    }
}
