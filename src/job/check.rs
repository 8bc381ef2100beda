//! Checking an answer, and the report on it.

use std::fmt::Write;

use super::{Document, Outcome};
use crate::budget::Budget;
use crate::config::Settings;
use crate::puzzle::{Judgement, Problem, Role, Terms};
use crate::puzzles::Kind;
use crate::record::{Located, Part, Record, Source, Status};
use crate::text::{Finding, counted, printable};

pub const CHECKED_ALONE: &str = "Checked alone, against the problem that it holds: no problem file went with it.";

/// A problem, read once, for any number of answers.
pub struct Question {
    pub kind: Kind,
    pub source: Source,
    pub problem: Box<dyn Problem>,
}

impl Question {
    pub fn read(document: &Document, settings: &Settings, budget: &Budget) -> Result<Self, Box<Outcome>> {
        let problem = super::read(document, settings, budget)?;
        let (kind, _) = document.puzzle().map_err(|why| Outcome::without_puzzle(document, why))?;
        Ok(Self { kind, source: Source { input: document.input.clone(), sha256: document.sha256.clone() }, problem })
    }
}

/// Without a question, an answer is checked against the problem that it holds, or is `unpaired`.
pub fn check(answer: &Document, question: Option<&Question>, settings: &Settings, terms: &Terms) -> Outcome {
    let judged = match (question, answer.readable()) {
        (Some(question), Ok(text)) => {
            question.problem.check(text, terms).map(|judgement| unless_foreign(judgement, answer, question.kind))
        }
        (Some(_), Err(why)) => Ok(Judgement::unreadable(why.clone())),
        (None, _) => match answer.puzzle().map(|(kind, text)| settings.puzzles().get(kind).check_alone(text, terms)) {
            Ok(Some(judged)) => judged,
            Err(refusal) if answer.role.is_none() => return Outcome::without_puzzle(answer, refusal),
            _ => return Outcome::new(answer.unpaired()),
        },
    };
    let mut outcome = match judged {
        Ok(judgement) => checked(answer, question, judgement, settings),
        Err(_) => Outcome::undecided(answer, settings),
    };
    outcome.record.problem = question.map(|question| question.source.clone());
    outcome.record.role = Some(Role::Answer);
    outcome
}

/// A file of another kind has not earned its zero: it was handed in by mistake.
fn unless_foreign(judgement: Judgement, answer: &Document, wanted: Kind) -> Judgement {
    match answer.kind {
        Some(kind) if kind != wanted && judgement.score.is_none_or(|score| score.right == 0) => {
            let message = format!("this looks like {}, but the problem is {}", kind.about().noun, wanted.about().noun);
            Judgement::unreadable(Finding::new("other-kind", message))
        }
        _ => judgement,
    }
}

fn checked(answer: &Document, question: Option<&Question>, judgement: Judgement, settings: &Settings) -> Outcome {
    let verdict = judgement.verdict();
    let Judgement { score, summary, conventions, slips, findings, omitted, mut notes, details, scene, claims } =
        judgement;
    notes.extend((omitted > 0).then(|| format!("There are {} more.", counted(omitted, "finding"))));
    notes.extend(question.is_none().then(|| CHECKED_ALONE.to_owned()));
    let mut outcome = Outcome::new(Record {
        kind: question.map(|question| question.kind).or(answer.kind),
        problem: question.map(|question| question.source.clone()),
        verdict: Some(verdict),
        score: score.map(|score| score.share()),
        findings: findings.iter().map(|finding| Located::new(finding, answer.text())).collect(),
        conventions,
        slips,
        notes,
        details,
        ..answer.record(Status::Checked, summary)
    });
    (outcome.record.cache.score, outcome.record.cache.claims) = (score, claims);
    outcome.add_pictures(|| scene, settings);
    let shown: String = findings.iter().map(|finding| format!("\n{}", finding.render(answer.text()))).collect();
    outcome.texts.push((Part::Check, report(&outcome.record) + &shown));
    outcome
}

/// The head of a report: all but the findings.
fn report(record: &Record) -> String {
    let mut lines = vec![format!("{}: {}", record.input, record.outcome()), record.summary.clone()];
    lines.extend(record.problem.iter().map(|problem| format!("Problem: {}", problem.input)));
    lines.extend(
        record.conventions.iter().map(|convention| format!("Reading {convention}: {}.", convention.condition())),
    );
    lines.extend(record.slips.iter().map(|slip| format!("Slip {slip}: {}.", slip.explanation())));
    lines.extend(record.notes.iter().cloned());
    lines.iter().fold(String::new(), |mut report, line| {
        let _ = writeln!(report, "{}", printable(line));
        report
    })
}
