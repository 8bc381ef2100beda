//! From a program's results to its score, and to what its author is shown.

use std::time::Duration;

use puzzledrop_core::job::Located;
use puzzledrop_core::job::suite::{FamilyLabel, Suite};
use puzzledrop_core::puzzle::{Convention, Score};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{counted, printable};
use puzzledrop_runner::case::Remark;
use puzzledrop_runner::excerpt::abridged;
use puzzledrop_runner::results::{Failure, SuiteResult, Tally};
use puzzledrop_runner::search::Way;
use serde::{Deserialize, Serialize};

use crate::cache::Picture;

#[derive(Default, Serialize)]
pub struct ProgramReport {
    /// Empty if the program never ran.
    pub families: Vec<FamilyResult>,
    pub conventions: Vec<Convention>,
    /// One for each kind of failure.
    pub failures: Vec<FailingCase>,
    /// How the program was called, where that had to be found out.
    pub call: Option<String>,
    /// More that its author should know, in printable sentences.
    pub notes: Vec<String>,
    /// Why it never ran, such as the compiler's messages. Its lines are printable.
    pub messages: String,
    /// In any one case.
    #[serde(skip)]
    pub most_cpu: Duration,
    #[serde(skip)]
    pub most_memory_bytes: u64,
}

#[derive(Serialize)]
pub struct FamilyResult {
    pub family: FamilyLabel,
    pub tally: Tally,
}

/// The smallest case found on which a program fails. Each text is abridged, and its lines are printable.
#[derive(Clone, Serialize, Deserialize)]
pub struct FailingCase {
    pub family: String,
    pub outcome: String,
    pub message: String,
    pub problem: String,
    pub output: String,
    /// What it printed beside its answer.
    pub remarks: String,
    pub picture: Option<Picture>,
    /// Whether it comes from a case that only the staff may see.
    pub is_secret: bool,
}

impl FailingCase {
    pub fn new(Failure { case, result, .. }: &Failure, picture: Option<Picture>, is_secret: bool) -> Self {
        let first_finding = result.checked.as_ref().and_then(|(checked, output)| {
            let finding = checked.judgement.findings.first()?;
            let brief = Located::new(finding, output.text()).brief();
            Some(if finding.message == result.message { brief } else { format!("{}; {brief}", result.message) })
        });
        let mut message = first_finding.unwrap_or_else(|| result.message.clone());
        let causes: Vec<_> = result.checked.iter().flat_map(|(checked, _)| checked.judgement.causes()).collect();
        if !causes.is_empty() {
            message += &format!(". {}", causes.join(" ").trim_end_matches('.'));
        }
        Self {
            family: case.family.name.to_owned(),
            outcome: result.outcome.to_string(),
            message: printable(&message).into_owned(),
            problem: abridged(case.text.as_bytes()),
            output: abridged(&result.output),
            remarks: abridged(&result.printed) + &abridged(&result.stderr),
            picture,
            is_secret,
        }
    }
}

impl ProgramReport {
    pub fn new(suite: &Suite, result: &SuiteResult, failures: Vec<FailingCase>) -> Self {
        let on_screen = Some(result.cases_with(Remark::ScreenWasBetter)).filter(|&cases| cases > 0);
        let on_screen = on_screen.map(|cases| {
            format!(
                "In {}, the screen held a better answer than the file, and the screen counts.",
                counted(cases, "case")
            )
        });
        let families = suite.families().into_iter();
        Self {
            families: families.map(|family| FamilyResult { family, tally: result.tally(suite, family) }).collect(),
            conventions: result.conventions().into_iter().collect(),
            failures,
            most_cpu: result.marks.iter().flatten().map(|mark| mark.cpu).max().unwrap_or_default(),
            most_memory_bytes: result.marks.iter().flatten().map(|mark| mark.memory_bytes).max().unwrap_or_default(),
            notes: on_screen.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Adds how the program was called, and what its build warned of.
    #[must_use]
    pub fn called(mut self, way: &Way, warning: Option<String>, kind: Kind) -> Self {
        self.call = way.call().map(|call| call.sentence(kind));
        self.notes
            .extend(warning.map(|warning| {
                format!("The program was built without optimising, because of this warning: {warning}")
            }));
        if let Way::NotFound(Some(prompt)) = way {
            self.messages = format!("The program waits here:\n{prompt}");
        }
        self
    }

    pub fn shown_failures(&self) -> impl Iterator<Item = &FailingCase> {
        self.failures.iter().filter(|failure| !failure.is_secret)
    }

    pub fn is_empty(&self) -> bool {
        self.families.is_empty() && self.messages.is_empty()
    }

    /// The mean of the families' shares, so that each weighs the same however many cases it has.
    pub fn score(&self) -> Score {
        let mut counts: Vec<u64> = self.families.iter().map(|result| result.tally.cases as u64).collect();
        counts.sort_unstable();
        counts.dedup();
        let denominator: u64 = counts.iter().product();
        let share =
            |FamilyResult { tally, .. }: &FamilyResult| tally.passed as u64 * (denominator / tally.cases as u64);
        Score { right: self.families.iter().map(share).sum(), of: denominator * self.families.len() as u64 }
    }

    /// What a person needs to see of a program that is under review.
    pub fn evidence(&self) -> String {
        let failure = self
            .failures
            .iter()
            .take(1)
            .flat_map(|failure| [&*failure.message, "\n", &failure.output, &failure.remarks]);
        [&*self.messages].into_iter().chain(failure).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_family_weighs_the_same() {
        let result = |(passed, cases)| {
            let mut tally = Tally::default();
            (tally.passed, tally.cases) = (passed, cases);
            FamilyResult { family: FamilyLabel { name: "", aim: "" }, tally }
        };
        let report = ProgramReport { families: [(0, 1), (30, 30), (2, 4)].map(result).into(), ..Default::default() };
        assert_eq!(report.score().share(), 0.5);
    }
}
