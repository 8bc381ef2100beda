//! Checking an answer, and the report on it.

use std::sync::Arc;

use super::{Document, JobOptions, Outcome, ProblemFile, Source, doubt, line_usage};
use crate::budget::OutOfTime;
use crate::puzzle::{Answer, Judgement, Problem, Role, Terms};
use crate::puzzles::Kind;
use crate::text::{Finding, Text, counted, printable};

const CHECKED_ALONE: &str = "Checked alone, against the problem that it holds: no problem file went with it.";

/// An answer that has its verdict.
pub struct Checked {
    pub kind: Kind,
    /// `None` for an answer that was checked against the problem that it holds.
    pub problem: Option<Source>,
    pub judgement: Judgement,
    /// The answer as it was read, if it could be read at all.
    answer: Option<Arc<dyn Answer>>,
}

/// Without a problem file, an answer is checked against the problem that it holds, or else is unpaired.
pub fn check(answer: &Document, problem_file: Option<&ProblemFile>, options: &JobOptions, terms: &Terms) -> Outcome {
    let undecided = Outcome::undecided(Some(Role::Answer), options);
    let kind = match (problem_file, answer.puzzle()) {
        _ if answer.is_undecided => return undecided,
        (Some(file), _) => file.kind,
        (None, Ok((kind, _))) if kind.about().answer_holds_problem => kind,
        (None, Err(_)) if answer.role.is_none() => return Outcome::without_puzzle(answer),
        (None, _) => return Outcome::Unpaired,
    };
    match judge(answer, kind, problem_file.map(|file| &*file.problem), options, terms) {
        Ok((judgement, answer)) => {
            let problem = problem_file.map(|file| file.source.clone());
            Outcome::Checked(Box::new(Checked { kind, problem, judgement, answer }))
        }
        Err(OutOfTime) => undecided,
    }
}

/// Returns the judgement, and the answer as it was read.
fn judge(
    document: &Document,
    kind: Kind,
    problem: Option<&dyn Problem>,
    options: &JobOptions,
    terms: &Terms,
) -> Result<(Judgement, Option<Arc<dyn Answer>>), OutOfTime> {
    let no_answer = || Judgement::unreadable(Finding::new("no-data", "no answer was found"));
    let text = match document.readable() {
        Ok(text) => text,
        Err(why) => return Ok((Judgement::unreadable(why.clone()), None)),
    };
    let Some((answer, likeness)) = document.answer(kind, &options.puzzles, terms.budget)? else {
        return Ok((no_answer(), None));
    };
    let mut judgement = match problem {
        Some(problem) => doubt::judge(kind.about(), problem, &*answer, text, terms)?,
        None => match answer.own_checker(text) {
            Some(Ok(own)) => doubt::judge(kind.about(), &*own, &*answer, text, terms)?,
            Some(Err(why)) => Judgement::unreadable(why),
            None => no_answer(),
        },
    };
    // A file that reads better as another kind was probably mixed up, so it gets no zero.
    if let Some(other) = document.kind.filter(|&other| other != kind && document.likeness() > likeness)
        && judgement.score.is_none_or(|score| score.right == 0)
    {
        let message = format!("this looks like {}, but the problem is {}", other.about().noun, kind.about().noun);
        judgement = Judgement::unreadable(Finding::new("other-kind", message));
    }
    Ok((judgement, Some(answer)))
}

impl Checked {
    /// Whether the text tries to solve some problem of the kind.
    pub fn is_attempt(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.is_attempt())
    }

    /// Whether it tries to solve this very problem, rightly or not. An echo and another problem's answer do not.
    pub fn is_about(&self, problem: &dyn Problem) -> bool {
        /// So few values could be right in number by chance.
        const LEAST_TELLING_SIZE: usize = 4;
        let (Some(answer), Some(score)) = (&self.answer, self.judgement.score) else { return false };
        let (shown, asked) = (answer.shape(), problem.shape());
        let shows_it = match problem.clues_kept(&**answer) {
            Some(kept) => kept.of > 0 && 3 * kept.right >= 2 * kept.of,
            None if asked.parts.is_empty() => shown.size == asked.size && asked.size >= Some(LEAST_TELLING_SIZE),
            None => shown.parts.iter().any(|part| asked.parts.contains(part)),
        };
        score.right > 0 || (shows_it && answer.is_attempt())
    }

    /// The checker's notes, and how many findings were left out.
    pub fn notes_on_answer(&self) -> Vec<String> {
        let Judgement { notes, omitted, .. } = &self.judgement;
        let left_out = (*omitted > 0).then(|| format!("There are {} more.", counted(*omitted, "finding")));
        notes.iter().cloned().chain(left_out).collect()
    }

    /// The notes on the answer, and one more if it was checked without a problem file.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes_on_answer();
        notes.extend(self.problem.is_none().then(|| CHECKED_ALONE.to_owned()));
        notes
    }

    pub fn report(&self, document: &Document) -> String {
        let judgement = &self.judgement;
        let mut lines = vec![format!("{}: {}", document.input, judgement.verdict()), judgement.summary.clone()];
        lines.extend(self.problem.iter().map(|problem| format!("Problem: {}", problem.input)));
        lines.extend(judgement.conventions.iter().map(|used| format!("Reading {used}: {}.", used.condition)));
        lines.extend(judgement.causes());
        let head = lines.iter().map(|line| format!("{}\n", printable(line)));
        let findings = judgement.findings.iter().map(|finding| format!("\n{}", finding.render(document.text())));
        let gap = (!judgement.findings.is_empty() && !self.notes().is_empty()).then(|| "\n".to_owned());
        let notes = self.notes().into_iter().map(|note| format!("{}\n", printable(&note)));
        head.chain(findings).chain(gap).chain(notes).collect()
    }

    /// Lists which lines were used, and which were passed over.
    pub fn line_usage(&self, text: &Text) -> Option<String> {
        Some(line_usage::listing(self.answer.as_ref()?.account(), self.judgement.claim, text))
    }
}
