//! One answer to one problem: its verdict, and the points that follow.

use std::collections::HashSet;

use super::{File, Marker, for_review};
use crate::core::job::{self, Document};
use crate::core::puzzle::{Convention, Score, Terms};
use crate::core::text::counted;
use crate::grading::assignment::TaskSource;
use crate::grading::{Assignment, Mark, Task};
use crate::inbox::Unread;
use crate::record::{Record, Status};

/// A larger picture is left out of the feedback.
const MOST_PICTURE_BYTES: usize = 400_000;

impl Marker<'_> {
    pub(super) fn judge(&self, task: &Task, file: &File) -> Result<Mark, Unread> {
        let read = match file
            .kept
            .is_none()
            .then(|| file.item.document(file.name.clone(), &self.assignment.settings, self.budget))
            .transpose()
        {
            Err(Unread::Refused(why)) => return Ok(for_review(format!("{}: {}", file.name, why.message))),
            read => read?,
        };
        let judged = job::contained(|| file.kept.as_ref().or(read.as_ref()).map(|document| self.check(task, document)));
        let mut mark =
            judged.unwrap_or_else(|fault| Some(for_review(format!("{}: {fault}", file.name)))).unwrap_or_default();
        mark.gist = Some(file.gist.clone());
        Ok(mark)
    }

    fn check(&self, task: &Task, document: &Document) -> Mark {
        let Assignment { judging: settings, conventions: credited, show_expected, .. } = self.assignment;
        let budget = self.budget.within(settings.time_limit());
        let question = task.set().map(|set| &set.question);
        let under = |conventions: Option<&[Convention]>| {
            job::check(
                document,
                question,
                settings,
                &Terms { conventions, show_expected: *show_expected, budget: &budget },
            )
        };
        let mut outcome = under(None);
        let uncredited: Vec<Convention> =
            outcome.record.conventions.iter().copied().filter(|used| !credited.contains(used)).collect();
        if !uncredited.is_empty() {
            outcome = under(Some(credited));
            let note = |used: &Convention| {
                format!(
                    "The answer takes it that {} ({used}), which earns no credit in this assignment.",
                    used.condition
                )
            };
            outcome.record.notes.splice(..0, uncredited.iter().map(note));
        }
        let mut record = outcome.record;
        record.notes.retain(|note| note != job::CHECKED_ALONE);
        let mut mark =
            match record.cache.score.filter(|_| record.status == Status::Checked && record.kind == Some(task.kind)) {
                Some(score) => self.award(task, score, &record),
                None => for_review(format!("{}: {}", record.input, record.summary)),
            };
        let is_short = mark.points.is_some() && record.cache.score.is_some_and(|score| !score.is_full());
        mark.expected =
            task.set().filter(|_| *show_expected && is_short).and_then(|set| set.expected(&budget)).map(str::to_owned);
        mark.picture = outcome
            .scene
            .filter(|scene| scene.fits_svg())
            .map(|scene| scene.svg())
            .filter(|svg| svg.len() <= MOST_PICTURE_BYTES);
        Mark { answer: Some(record), ..mark }
    }

    fn award(&self, task: &Task, mut score: Score, record: &Record) -> Mark {
        let mut working = format!("{}/{} right", score.right, score.of);
        if let TaskSource::Own { side, at_least } = task.source {
            let sets: HashSet<&str> =
                record.cache.claims.iter().filter(|claim| claim.size == side).map(|claim| claim.key.as_str()).collect();
            let brought = sets.len().min(at_least);
            working += &format!(
                " × {brought}/{at_least} for {} of {side}x{side} with different labels",
                counted(sets.len(), "board")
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
