//! One answer to one problem: its verdict, and the points that follow.

use std::collections::BTreeSet;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::{self, Document, Located, Outcome, Summary};
use puzzledrop_core::puzzle::{Convention, Judgement, Score, Terms, Verdict};
use puzzledrop_core::text::{Line, Span, listed};
use puzzledrop_files::ReadError;

use super::candidate::Candidate;
use super::marker::Marker;
use crate::assignment::{Assignment, Part, Problem, Scoring};
use crate::cache::Picture;
use crate::doubt::ReviewReason;
use crate::mark::{JudgedAnswer, Mark};
use crate::points::Points;

const MOST_QUOTED_LINES: usize = 8;
const MOST_QUOTED_CHARS: usize = 200;

/// The first of the wanted lines that are not blank, each with its number.
pub fn quote(document: &Document, is_wanted: impl Fn(usize) -> bool) -> Vec<(usize, String)> {
    let Some(text) = document.text() else { return Vec::new() };
    let lines = (1..).zip(text.lines_in(Span::new(0, text.body_span().end)));
    let wanted = lines.filter(|(number, line)| is_wanted(*number) && !line.text.trim().is_empty());
    let cut = |(number, line): (usize, Line)| (number, line.text.chars().take(MOST_QUOTED_CHARS).collect());
    wanted.take(MOST_QUOTED_LINES).map(cut).collect()
}

impl Marker<'_> {
    pub(super) fn judge(&self, task: &Part, candidate: &Candidate) -> Result<Mark, ReadError> {
        let mark = match self.load(candidate) {
            Ok(document) => self.judge_document(task, &document, &candidate.file),
            Err(ReadError::Refused(why)) => {
                Mark::for_review(ReviewReason::CannotOpen { file: candidate.file.clone(), cause: why.message })
            }
            Err(unsettled) => return Err(unsettled),
        };
        let files = mark.answer.iter().map(|_| candidate.path.clone()).collect();
        Ok(Mark { content_hash: Some(candidate.content_hash.clone()), files, ..mark })
    }

    /// `file` is the name under which a review mentions the document.
    pub(super) fn judge_document(&self, task: &Part, document: &Document, file: &str) -> Mark {
        job::contained(|| self.check(task, document, file.to_owned()))
            .unwrap_or_else(|fault| Mark::for_review(ReviewReason::OurFault { file: file.to_owned(), fault }))
    }

    fn check(&self, task: &Part, document: &Document, file: String) -> Mark {
        let budget = &self.budget;
        let (outcome, notes) = self.check_for_credit(task, document, budget);
        let mut answer =
            JudgedAnswer { summary: Summary::new(document, &outcome), findings: outcome.findings(document), notes };
        let unreadable = ReviewReason::Unreadable { file: file.clone(), cause: outcome.headline(document) };
        let checked = match outcome {
            Outcome::Checked(checked) => checked,
            Outcome::Undecided { .. } => {
                return Mark { answer: Some(answer), ..Mark::for_review(ReviewReason::OutOfTime { file }) };
            }
            _ => return Mark { answer: Some(answer), ..Mark::for_review(unreadable) },
        };
        answer.notes.extend(checked.notes_on_answer());
        if task.set().is_none() {
            self.show_right_file_as_right(&mut answer, document, budget);
        }
        let score = checked.judgement.score.filter(|_| Some(checked.kind) == task.kind());
        let mark = match score {
            Some(score) => self.award(task, score, &checked.judgement, file),
            None => Mark { quoted: lines_at_fault(&answer.findings, document), ..Mark::for_review(unreadable) },
        };
        let shows_expected = self.assignment.scoring.show_expected && score.is_some_and(|score| !score.is_full());
        let expected = task.set().filter(|_| shows_expected).and_then(|set| set.expected(budget)).map(str::to_owned);
        let svg = checked.judgement.scene.and_then(|scene| scene.ok()?.svg_within(Picture::MOST_BYTES));
        let picture = svg.map(|svg| Picture::keep(&svg, self.cache));
        Mark { answer: Some(answer), expected, picture, has_full_score: score.is_some_and(Score::is_full), ..mark }
    }

    /// Too few parts of one's own cost points, but do not make the file wrong. The shortfall becomes a note.
    fn show_right_file_as_right(&self, answer: &mut JudgedAnswer, document: &Document, budget: &Budget) {
        if answer.summary.verdict != Some(Verdict::Wrong) {
            return;
        }
        let Assignment { options, scoring: Scoring { conventions, show_expected, .. }, .. } = self.assignment;
        let terms = Terms {
            conventions: Some(conventions),
            show_expected: *show_expected,
            quota: None,
            wants_picture: true,
            budget,
        };
        let summary = Summary::new(document, &job::check(document, None, options, &terms));
        if summary.verdict.is_some_and(Verdict::is_right) {
            answer.summary = summary;
            answer.notes.extend(answer.findings.drain(..).map(|finding| format!("But {}.", finding.message)));
        }
    }

    /// Checks under every convention first, so that a note can name those that the answer uses in vain.
    fn check_for_credit(&self, task: &Part, document: &Document, budget: &Budget) -> (Outcome, Vec<String>) {
        let Assignment { options, scoring: Scoring { conventions: credited, show_expected, .. }, .. } = self.assignment;
        let problem_file = task.set().map(|set| &set.problem_file);
        let quota = if let Some(&Problem::Own(_, quota)) = task.problem() { Some(quota) } else { None };
        let check_under = |conventions: Option<&[Convention]>| {
            job::check(
                document,
                problem_file,
                options,
                &Terms { conventions, show_expected: *show_expected, quota, wants_picture: true, budget },
            )
        };
        let outcome = check_under(None);
        let Outcome::Checked(checked) = &outcome else { return (outcome, Vec::new()) };
        let note = |used: &Convention| {
            format!("The answer takes it that {} ({used}), which earns no credit in this assignment.", used.condition)
        };
        let uncredited = checked.judgement.conventions.iter().filter(|used| !credited.contains(used));
        let notes: Vec<String> = uncredited.map(note).collect();
        if notes.is_empty() { (outcome, notes) } else { (check_under(Some(credited)), notes) }
    }

    fn award(&self, task: &Part, score: Score, judgement: &Judgement, file: String) -> Mark {
        let right = format!("{}/{} right", score.right, score.of);
        let (points, working) = match score {
            // Full marks are the problem's points to the last digit.
            _ if score.is_full() => (task.points, format!("{right} × {0} = {0}", task.points)),
            _ if self.assignment.scoring.partial_credit => {
                let points = task.points.times(score);
                (points, format!("{right} × {} = {points}", task.points))
            }
            _ => (Points::default(), format!("{right}, and only a full score earns points")),
        };
        let credit = self.credit(judgement).filter(|&share| !score.is_full() && task.points.times(share) > points);
        let Some(share) = credit else { return Mark { points: Some(points), working, ..Mark::default() } };
        if !judgement.are_all_codes_known() {
            return Mark::for_review(ReviewReason::TooManyFaultsForCredit { file });
        }
        let (points, codes) = (task.points.times(share), listed(judgement.codes().collect::<BTreeSet<_>>()));
        let working =
            format!("{right}, but an answer with only {codes} earns {} × {} = {points}", share.share(), task.points);
        Mark { points: Some(points), working, ..Mark::default() }
    }

    /// The least of the shares that `[credit]` gives an answer's findings, if it names them all.
    fn credit(&self, judgement: &Judgement) -> Option<Score> {
        let shares: Option<Vec<Score>> =
            judgement.codes().map(|code| self.assignment.scoring.credit.get(code).copied()).collect();
        shares?.into_iter().min_by(|a, b| a.share().total_cmp(&b.share()))
    }
}

fn lines_at_fault(findings: &[Located], document: &Document) -> Vec<(usize, String)> {
    let numbers: Vec<usize> = findings.iter().filter_map(|finding| finding.line).collect();
    quote(document, |number| numbers.is_empty() || numbers.contains(&number))
}
