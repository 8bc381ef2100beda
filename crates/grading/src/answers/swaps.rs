//! Answers under each other's names, where an answer shows nothing of its problem but whether it is right.

use puzzledrop_core::job::pairing::only;
use puzzledrop_files::ReadError;

use super::candidate::{Bearing, Candidate};
use super::marker::Marker;
use super::matching::Tie;

/// With more such answers than this for each problem, most are a student's tests and are not worth checking twice.
const MOST_ANSWERS_PER_TASK: usize = 4;

/// An answer that is wrong for the problem that it is named after, and right for another.
struct Stray {
    candidate: usize,
    named: usize,
    solved: usize,
}

impl Marker<'_> {
    pub(super) fn undo_swaps(&self, candidates: &mut [&mut Candidate]) -> Result<(), ReadError> {
        let is_tied_outwardly = |&index: &usize| candidates[index].tie() == Some(Tie::Outward);
        let tied: Vec<usize> = (0..candidates.len()).filter(is_tied_outwardly).collect();
        let mut strays = Vec::new();
        for &index in tied.iter().take(MOST_ANSWERS_PER_TASK * self.assignment.parts.problems().len()) {
            let found = self.solves_another(candidates[index])?;
            strays.extend(found.map(|(named, solved)| Stray { candidate: index, named, solved }));
        }
        let is_stray = |index: usize| strays.iter().any(|stray| stray.candidate == index);
        let mut moves = Vec::new();
        for stray in &strays {
            let rivals: Vec<usize> = (0..candidates.len()).filter(|&at| candidates[at].answers(stray.solved)).collect();
            if rivals.is_empty() {
                // A lone answer may be right for the other problem by chance.
                moves.push((stray.candidate, vec![stray.named, stray.solved]));
            } else if rivals.into_iter().all(is_stray) {
                moves.push((stray.candidate, vec![stray.solved]));
            }
        }
        for (index, tasks) in moves {
            candidates[index].bearing = Bearing::Answer(tasks, Tie::Outward);
        }
        Ok(())
    }

    /// The problem that an answer is tied to but wrong for, and the one other problem that it is right for.
    fn solves_another(&self, candidate: &Candidate) -> Result<Option<(usize, usize)>, ReadError> {
        let Bearing::Answer(tied, _) = &candidate.bearing else { return Ok(None) };
        let (&[named], tasks) = (tied.as_slice(), self.assignment.parts.problems()) else { return Ok(None) };
        let mut others = self.assignment.tasks_of(tasks[named].kind());
        others.retain(|&other| other != named && tasks[other].set().is_some());
        // "No solution" has no kind. It is right for any unsolvable problem, so it shows nothing.
        let has_kind = candidate.kept.as_ref().is_some_and(|document| document.kind.is_some());
        if others.is_empty()
            || !has_kind
            || tasks[named].set().is_none()
            || self.judge(&tasks[named], candidate)?.is_right()
        {
            return Ok(None);
        }
        let mut solved = Vec::new();
        for other in others {
            solved.extend(self.judge(&tasks[other], candidate)?.is_right().then_some(other));
        }
        Ok(only(solved.into_iter()).map(|solved| (named, solved)))
    }
}
