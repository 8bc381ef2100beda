//! Checking an answer, and the report on it.

use std::fmt::Write;

use super::{Document, Outcome};
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::core::puzzle::{Judgement, MAX_TITLE_LINES, Problem, Role, Terms, Verdict};
use crate::core::puzzles::Kind;
use crate::core::text::{Finding, Span, Text, counted, printable};
use crate::record::{Located, Part, Record, Source, Status};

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
            question.problem.check(text, terms).map(|judgement| unless_misread(judgement, answer, question.kind))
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

/// A file of another kind, or one whose data runs into a prompt, has not earned its mark.
fn unless_misread(judgement: Judgement, answer: &Document, wanted: Kind) -> Judgement {
    match (answer.kind, answer.text().filter(|_| judgement.verdict() == Verdict::Wrong).and_then(data_after_prompt)) {
        (Some(kind), _) if kind != wanted && judgement.score.is_none_or(|score| score.right == 0) => {
            let message = format!("this looks like {}, but the problem is {}", kind.about().noun, wanted.about().noun);
            Judgement::unreadable(Finding::new("other-kind", message))
        }
        (_, Some(span)) => {
            let why = Finding::new("prompt-in-data", "the answer seems to begin on the line of a prompt");
            Judgement::unreadable(why.at(span).mend("end the prompt with a line break, or print it to standard error"))
        }
        _ => judgement,
    }
}

/// With its input redirected, a program's first row of output follows its last prompt on one line.
fn data_after_prompt(answer: &Text) -> Option<Span> {
    answer.sample_lines().take(MAX_TITLE_LINES).find_map(|line| {
        let (prompt, rest) = line.text.rsplit_once([':', '?', '>'])?;
        let asks =
            |verb: &&str| prompt.trim_start().get(..verb.len()).is_some_and(|start| start.eq_ignore_ascii_case(verb));
        let is_data = |rest: &str| match rest.split_whitespace().count() {
            1 => rest.starts_with(['+', '#']) || (rest.len() == 1 && rest.contains(char::is_alphabetic)),
            words => words > 1 && !rest.contains(|c: char| c.is_alphabetic() || c == '['),
        };
        (["enter", "please", "type", "choose"].iter().any(asks) && is_data(rest.trim())).then(|| line.span())
    })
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
