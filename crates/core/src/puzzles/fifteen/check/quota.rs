//! Scoring boards that a student chose, so that padding a file with repeats or easy boards earns nothing.

use std::collections::HashSet;

use super::compare::Answered;
use super::matching::{Matched, sound};
use super::{Marking, label_set};
use crate::budget::OutOfTime;
use crate::puzzle::Quota;
use crate::puzzles::fifteen::solution_file::SolutionFile;
use crate::text::{Finding, counted};

impl Marking<'_> {
    /// Scores the first answered board of each set of labels, at the size asked for.
    pub(super) fn boards_for_quota<'a>(
        &mut self,
        answer: &'a SolutionFile,
        quota: Quota,
    ) -> Result<Matched<'a>, OutOfTime> {
        let Quota { size: side, at_least } = quota;
        self.note_earlier_runs(answer);
        let answered = || sound(&answer.boards).filter(|answered| answered.printed.has_values());
        let (mut label_sets, mut asked) = (HashSet::new(), Vec::<Answered>::new());
        for answered in answered().filter(|answered| answered.printed.side() == side) {
            self.comparer.poll(answered.board())?;
            asked.extend(label_sets.insert(label_set(answered.board())).then_some(answered));
        }

        let unscored = answered().count() - asked.len();
        if unscored > 0 {
            let boards = counted(unscored, "board");
            let note =
                format!("Not scored: {boards} of another size than {side}x{side}, or with an earlier one's labels.");
            self.judgement.notes.push(note);
        }
        let broken = answer.boards.iter().filter_map(|printed| printed.board().err());
        if asked.len() < at_least {
            broken.for_each(|fault| self.judgement.find(|| fault.clone()));
            let (boards, end) = (counted(asked.len(), "board"), self.text.end());
            let message = format!("the file answers {boards} of {side}x{side} with different labels, not {at_least}");
            self.lose_boards((at_least - asked.len()) as u64, side, || Finding::new("missing-board", message).at(end));
        } else if let count @ 1.. = broken.count() {
            self.judgement.notes.push(format!("Not scored: {}.", counted(count, "broken board")));
        }
        Ok(Matched { asked, ..Matched::default() })
    }
}
