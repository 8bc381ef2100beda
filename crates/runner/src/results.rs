//! How a program did on a suite.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use puzzledrop_core::job::suite::{Case, FamilyLabel, Suite};
use puzzledrop_core::puzzle::{Convention, Observation, Verdict, fingerprint};
use serde::{Deserialize, Serialize};

use super::case::{CaseResult, Outcome, Remark};

/// What is kept of every case. Outputs can be large, so only a failure that is shown keeps its own.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseMark {
    pub outcome: Outcome,
    /// The other readings of the rules that the answer needed.
    pub conventions: Vec<Convention>,
    /// The program ended well and wrote something that we did not understand, so it may have been right.
    pub is_in_doubt: bool,
    /// A fingerprint of its answer.
    pub output: u32,
    /// Of the first finding. With the outcome, it tells one kind of failure from another.
    pub code: Option<String>,
    pub observations: Vec<Observation>,
    pub remark: Option<Remark>,
    pub cpu: Duration,
    pub memory_bytes: u64,
}

impl CaseMark {
    pub fn of(result: &CaseResult) -> Self {
        let conventions = result.checked.iter().flat_map(|(checked, _)| checked.judgement.conventions.clone());
        let is_unreadable = result.outcome == Outcome::Judged(Verdict::Unreadable);
        let has_written = !result.output.trim_ascii().is_empty() || !result.printed.trim_ascii().is_empty();
        Self {
            outcome: result.outcome,
            conventions: conventions.collect(),
            is_in_doubt: is_unreadable && has_written,
            output: fingerprint(result.output.iter().copied().map(u64::from)),
            code: result.code.map(str::to_owned),
            observations: result
                .checked
                .iter()
                .flat_map(|(checked, _)| checked.judgement.observations.clone())
                .collect(),
            remark: result.remark,
            cpu: result.cpu,
            memory_bytes: result.memory_bytes,
        }
    }

    /// Whether the program gave an answer that was understood, right or wrong.
    pub fn is_answered(&self) -> bool {
        matches!(self.outcome, Outcome::Judged(verdict) if verdict != Verdict::Unreadable)
    }
}

/// A problem that the program failed on, and what it did.
pub struct Failure {
    /// The place in the suite of the case that the problem came from.
    pub index: usize,
    pub case: Case,
    pub result: CaseResult,
}

pub struct SuiteResult {
    /// In the suite's order, with `None` for a case that was skipped.
    pub marks: Vec<Option<CaseMark>>,
    /// Among the cases that were run, and not known already.
    pub first_failure: Option<Failure>,
}

/// How the cases of one family went.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub cases: usize,
    pub passed: usize,
    pub skipped: usize,
    /// By the name of the outcome.
    failed: BTreeMap<String, usize>,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        (self.cases, self.passed, self.skipped) =
            (self.cases + other.cases, self.passed + other.passed, self.skipped + other.skipped);
        other.failed.iter().for_each(|(outcome, count)| *self.failed.entry(outcome.clone()).or_default() += count);
    }

    /// Such as "2 wrong" and "1 skipped".
    pub fn faults(&self) -> Vec<String> {
        let failed = self.failed.iter().map(|(outcome, count)| format!("{count} {outcome}"));
        failed.chain((self.skipped > 0).then(|| format!("{} skipped", self.skipped))).collect()
    }
}

impl SuiteResult {
    pub fn passed(&self) -> usize {
        self.marks.iter().flatten().filter(|mark| mark.outcome.is_pass()).count()
    }

    /// Whether it wrote one and the same answer to several cases, and no other.
    pub fn is_constant(&self) -> bool {
        let outputs: Vec<u32> = self.marks.iter().flatten().map(|mark| mark.output).collect();
        outputs.len() > 1 && outputs.iter().all(|&output| output == outputs[0])
    }

    pub fn tally(&self, suite: &Suite, family: FamilyLabel) -> Tally {
        let mut tally = Tally::default();
        for (_, mark) in suite.cases.iter().zip(&self.marks).filter(|(case, _)| case.family == family) {
            tally.cases += 1;
            match mark {
                Some(mark) if mark.outcome.is_pass() => tally.passed += 1,
                Some(mark) => *tally.failed.entry(mark.outcome.to_string()).or_default() += 1,
                None => tally.skipped += 1,
            }
        }
        tally
    }

    /// The other readings of the rules that a passing answer needed.
    pub fn conventions(&self) -> BTreeSet<Convention> {
        let passes = self.marks.iter().flatten().filter(|mark| mark.outcome.is_pass());
        passes.flat_map(|mark| mark.conventions.iter().copied()).collect()
    }

    /// The size of all the cases that passed, where there were several, and failures at several other sizes.
    pub fn only_size(&self, suite: &Suite) -> Option<usize> {
        let sides = |is_pass: bool| {
            let marks = suite.cases.iter().zip(&self.marks);
            marks
                .filter(move |(_, mark)| mark.as_ref().is_some_and(|mark| mark.outcome.is_pass()) == is_pass)
                .filter_map(|(case, _)| case.side)
        };
        let side = sides(true).next()?;
        let others: BTreeSet<usize> = sides(false).filter(|&other| other != side).collect();
        (sides(true).count() > 1 && sides(true).all(|passed| passed == side) && others.len() > 1).then_some(side)
    }

    pub fn cases_with(&self, remark: Remark) -> usize {
        self.marks.iter().flatten().filter(|mark| mark.remark == Some(remark)).count()
    }

    /// What showed in at least two thirds of the cases that gave occasion for it, with their number.
    pub fn habits(&self) -> Vec<String> {
        const LEAST_OCCASIONS: usize = 3;
        let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for observation in self.marks.iter().flatten().flat_map(|mark| &mark.observations) {
            let (seen, occasions) = counts.entry(&observation.what).or_default();
            (*seen, *occasions) = (*seen + usize::from(observation.is_seen), *occasions + 1);
        }
        counts.retain(|_, &mut (seen, occasions)| occasions >= LEAST_OCCASIONS && 3 * seen >= 2 * occasions);
        counts.iter().map(|(what, (seen, occasions))| format!("{what} ({seen} of {occasions} times)")).collect()
    }

    pub(super) fn add(&mut self, index: usize, case: &Case, result: CaseResult) {
        self.marks[index] = Some(CaseMark::of(&result));
        if !result.outcome.is_pass() && self.first_failure.as_ref().is_none_or(|first| index < first.index) {
            self.first_failure = Some(Failure { index, case: case.copy(), result });
        }
    }
}
