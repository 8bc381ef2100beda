//! One answer to one problem: its verdict, and the points that follow.

use std::collections::HashSet;

use super::{File, Marker};
use crate::core::budget::Budget;
use crate::core::job::{self, Document, Outcome, Summary};
use crate::core::puzzle::{Convention, PartResult, Score, Terms};
use crate::core::text::counted;
use crate::grading::assignment::TaskSource;
use crate::grading::review::ReviewReason;
use crate::grading::{Assignment, JudgedAnswer, Mark, Task};
use crate::inbox::ReadError;

/// A larger picture is left out of the feedback.
const MOST_PICTURE_BYTES: usize = 400_000;

impl Marker<'_> {
    pub(super) fn judge(&self, task: &Task, file: &File) -> Result<Mark, ReadError> {
        let read_again;
        let document = match &file.kept {
            Some(document) => document,
            None => {
                read_again = match file.item.document(file.name.clone(), &self.assignment.options, self.budget) {
                    Err(ReadError::Refused(why)) => {
                        let reason = ReviewReason::CannotOpen { file: file.name.clone(), cause: why.message };
                        return Ok(Mark::for_review(reason));
                    }
                    read => read?,
                };
                &read_again
            }
        };
        let mark = job::contained(|| self.check(task, document))
            .unwrap_or_else(|fault| Mark::for_review(ReviewReason::OurFault { file: file.name.clone(), fault }));
        Ok(Mark { content_hash: Some(file.content_hash.clone()), ..mark })
    }

    fn check(&self, task: &Task, document: &Document) -> Mark {
        let budget = self.budget.within(self.assignment.options.time_limit);
        let (outcome, notes) = self.check_for_credit(task, document, &budget);
        let mut answer =
            JudgedAnswer { summary: Summary::new(document, &outcome), findings: outcome.findings(document), notes };
        let file = document.input.clone();
        let unreadable = ReviewReason::Unreadable { file: file.clone(), cause: outcome.headline(document) };
        let checked = match outcome {
            Outcome::Checked(checked) => checked,
            Outcome::Undecided { .. } => {
                return Mark { answer: Some(answer), ..Mark::for_review(ReviewReason::OutOfTime { file }) };
            }
            _ => return Mark { answer: Some(answer), ..Mark::for_review(unreadable) },
        };
        answer.notes.extend(checked.notes_on_answer());
        let score = checked.judgement.score.filter(|_| checked.kind == task.kind);
        let mark = match score {
            Some(score) => self.award(task, score, &checked.judgement.parts),
            None => Mark::for_review(unreadable),
        };
        let shows_expected = self.assignment.show_expected && score.is_some_and(|score| !score.is_full());
        let expected = task.set().filter(|_| shows_expected).and_then(|set| set.expected(&budget)).map(str::to_owned);
        let scene = checked.judgement.scene.and_then(Result::ok).filter(|scene| scene.fits_svg());
        let picture = scene.map(|scene| scene.svg()).filter(|svg| svg.len() <= MOST_PICTURE_BYTES);
        Mark { answer: Some(answer), expected, picture, ..mark }
    }

    /// Checks under every convention first, so that a note can name those that the answer uses in vain.
    fn check_for_credit(&self, task: &Task, document: &Document, budget: &Budget) -> (Outcome, Vec<String>) {
        let Assignment { options, conventions: credited, show_expected, .. } = self.assignment;
        let problem_file = task.set().map(|set| &set.problem_file);
        let check_under = |conventions: Option<&[Convention]>| {
            job::check(
                document,
                problem_file,
                options,
                &Terms { conventions, show_expected: *show_expected, quota: None, budget },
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

    fn award(&self, task: &Task, mut score: Score, parts: &[PartResult]) -> Mark {
        let mut working = format!("{}/{} right", score.right, score.of);
        if let (&TaskSource::Own { side, at_least }, Some(nouns)) = (&task.source, &task.kind.about().parts) {
            let sets: HashSet<&str> =
                parts.iter().filter(|part| part.size == side).map(|part| part.key.as_str()).collect();
            let brought = sets.len().min(at_least);
            working += &format!(
                " × {brought}/{at_least} for {} of {side}x{side} with different {}",
                counted(sets.len(), nouns.part),
                nouns.key
            );
            score = Score { right: score.right * brought as u64, of: score.of * at_least as u64 };
        }
        let earns = self.assignment.partial_credit || score.is_full();
        // Full marks are the problem's points to the last digit.
        let points = if score.is_full() {
            task.points
        } else {
            task.points.times(if earns { score } else { Score::all_or_nothing(false) })
        };
        working += &if earns {
            format!(" × {} = {points}", task.points)
        } else {
            ", and only a full score earns points".to_owned()
        };
        Mark { points: Some(points), working, ..Mark::default() }
    }
}
