//! Checking an answer, and the report on it.

use std::fmt::Write;
use std::sync::Arc;

use super::{Document, Outcome, doubt, line_usage};
use crate::config::Settings;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::{Answer, Judgement, Problem, Role, Terms};
use crate::core::puzzles::Kind;
use crate::core::text::{Finding, Span, Text, counted, printable};
use crate::record::{Located, Part, Record, Source, Status};

pub const CHECKED_ALONE: &str = "Checked alone, against the problem that it holds: no problem file went with it.";

/// A problem, read once, for any number of answers.
pub struct Question {
    pub kind: Kind,
    pub source: Source,
    pub problem: Arc<dyn Problem>,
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
    let judged = match (question, answer.puzzle()) {
        (Some(question), _) => judge(answer, question.kind, Some(&*question.problem), settings, terms),
        (None, _) if answer.is_undecided => Err(OutOfTime),
        (None, Ok((kind, _))) if kind.about().answer_holds_problem => judge(answer, kind, None, settings, terms),
        (None, Err(refusal)) if answer.role.is_none() => return Outcome::without_puzzle(answer, refusal),
        (None, _) => return Outcome::new(answer.unpaired()),
    };
    let mut outcome = match judged {
        Ok((judgement, read)) => {
            let usage = read.map(|read| LineUsage { answer: read, claim: judgement.claim });
            let mut outcome = checked(answer, question, judgement, settings);
            outcome.usage = usage;
            outcome
        }
        Err(OutOfTime) => Outcome::undecided(answer, settings),
    };
    outcome.record.problem = question.map(|question| question.source.clone());
    outcome.record.role = Some(Role::Answer);
    outcome
}

/// How an answer's lines were used, kept so that it is worded only if somebody asks.
pub struct LineUsage {
    answer: Arc<dyn Answer>,
    claim: Option<Span>,
}

impl LineUsage {
    pub fn listing(&self, text: &Text) -> String {
        line_usage::listing(self.answer.account(), self.claim, text)
    }
}

/// The judgement, and the answer as it was read.
fn judge(
    document: &Document,
    kind: Kind,
    problem: Option<&dyn Problem>,
    settings: &Settings,
    terms: &Terms,
) -> Result<(Judgement, Option<Arc<dyn Answer>>), OutOfTime> {
    let no_answer = || Finding::new("no-data", "no answer was found");
    let (text, (answer, likeness)) =
        match (document.readable(), document.answer(kind, &settings.puzzles(), terms.budget)?) {
            (Ok(text), Some(read)) => (text, read),
            (text, _) => return Ok((Judgement::unreadable(text.err().map_or_else(no_answer, Finding::clone)), None)),
        };
    let judgement = match (problem, problem.is_none().then(|| answer.own_checker(text)).flatten()) {
        (Some(problem), _) => doubt::judge(kind.about(), problem, &*answer, text, terms)?,
        (None, Some(Ok(own))) => doubt::judge(kind.about(), &*own, &*answer, text, terms)?,
        (None, Some(Err(why))) => Judgement::unreadable(why),
        (None, None) => Judgement::unreadable(no_answer()),
    };
    // A file of another kind has not earned a zero.
    let other = document.kind.filter(|&other| other != kind && document.likeness() > likeness);
    let judgement = match other.filter(|_| judgement.score.is_none_or(|score| score.right == 0)) {
        Some(other) => {
            let message = format!("this looks like {}, but the problem is {}", other.about().noun, kind.about().noun);
            Judgement::unreadable(Finding::new("other-kind", message))
        }
        None => judgement,
    };
    Ok((judgement, Some(answer)))
}

fn checked(answer: &Document, question: Option<&Question>, judgement: Judgement, settings: &Settings) -> Outcome {
    let verdict = judgement.verdict();
    let Judgement { score, summary, conventions, slips, findings, omitted, mut notes, details, scene, parts, .. } =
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
    (outcome.record.cache.score, outcome.record.cache.claims) = (score, parts);
    outcome.add_pictures(|| scene, settings);
    let shown: String = findings.iter().map(|finding| format!("\n{}", finding.render(answer.text()))).collect();
    outcome.texts.push((Part::Check, report(&outcome.record) + &shown));
    outcome
}

/// The head of a report: all but the findings.
fn report(record: &Record) -> String {
    let mut lines = vec![format!("{}: {}", record.input, record.outcome()), record.summary.clone()];
    lines.extend(record.problem.iter().map(|problem| format!("Problem: {}", problem.input)));
    lines
        .extend(record.conventions.iter().map(|convention| format!("Reading {convention}: {}.", convention.condition)));
    lines.extend(record.slips.iter().map(|slip| format!("Slip {slip}: {}.", slip.explanation)));
    lines.extend(record.notes.iter().cloned());
    lines.iter().fold(String::new(), |mut report, line| {
        let _ = writeln!(report, "{}", printable(line));
        report
    })
}
