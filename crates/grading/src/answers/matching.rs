//! Which problem a text of a student's answers. Its content decides before its name does.

use puzzledrop_core::budget::{Budget, OutOfTime};
use puzzledrop_core::job::Document;
use puzzledrop_core::job::pairing::{Evidence, Query, stem};
use puzzledrop_core::puzzle::{Answer, Likeness, Role, Score};
use puzzledrop_core::puzzles::Kind;

use crate::assignment::Assignment;

/// A longer text is not searched for answers of other kinds than its own.
const MOST_SEARCHED_BYTES: usize = 1 << 20;
/// Fewer values than this may turn up in any prose, so their number alone ties it to no problem.
const LEAST_TELLING_SIZE: usize = 4;

/// Which problems a text may answer. The numbers are positions in the assignment's list of problems.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Match {
    /// It reads as an answer. Where it fits several problems equally well, all are listed.
    Answer(Vec<usize>, Tie),
    /// It is not plainly an answer, but these problems must not get a zero without a look at it.
    Doubtful(Vec<usize>),
    PassedOver(&'static str),
}

/// What ties an answer to its problem.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    /// It has the problem's walls, boards, maps or clues.
    Content,
    /// Its name or its size does, and it shows nothing of any problem.
    Outward,
    /// Its name or its size does, but it shows another problem. That may be the student's own test.
    Contradicted,
}

/// The names by which a file may point to a problem: its own, and then its folders' from the nearest outwards.
fn names_in(path: &str) -> Vec<&str> {
    std::iter::once(stem(path)).chain(path.rsplit('/').skip(1)).collect()
}

impl Assignment {
    /// The problems whose `file` pattern fits the name.
    pub(super) fn chosen(&self, name: &str) -> Vec<usize> {
        self.every_task().into_iter().filter(|&index| self.parts[index].names(name)).collect()
    }

    /// The problems that a file's name points to, whatever it holds.
    pub(super) fn pointed_to(&self, name: &str) -> Vec<usize> {
        Some(self.chosen(name))
            .filter(|chosen| !chosen.is_empty())
            .unwrap_or_else(|| self.parts.index.named_by_any(&names_in(name), |_| true))
    }

    pub(super) fn every_task(&self) -> Vec<usize> {
        (0..self.parts.problems().len()).collect()
    }

    pub(super) fn tasks_of(&self, kind: Option<Kind>) -> Vec<usize> {
        (0..self.parts.problems().len()).filter(|&index| self.parts[index].kind() == kind).collect()
    }

    /// Matches a text that reads as a problem or as an answer. `None` for any other.
    pub(super) fn match_puzzle(
        &self,
        name: &str,
        document: &Document,
        budget: &Budget,
    ) -> Result<Option<Match>, OutOfTime> {
        let answer = match document.kind {
            Some(kind) => document.answer(kind, &self.options.puzzles, budget)?.map(|(answer, _)| answer),
            None => None,
        };
        Ok(match document.role {
            Some(Role::Answer) => Some(self.match_answer(name, document, answer.as_deref())),
            Some(Role::Problem) => Some(self.match_problem(name, document.kind, answer.as_deref())),
            Some(Role::Request) | None => None,
        })
    }

    /// Where an answer is the problem's grid filled in, an answer with a gap left in it reads as a problem.
    fn match_problem(&self, name: &str, kind: Option<Kind>, as_answer: Option<&dyn Answer>) -> Match {
        let holds_problem = kind.is_some_and(|kind| kind.about().answer_holds_problem);
        let may_be_unfinished = |answer: &dyn Answer| {
            answer.is_attempt() || (!holds_problem && answer.shape().size.is_some_and(|size| size > 0))
        };
        match self.pointed_to(name) {
            named if !named.is_empty() => Match::Doubtful(named),
            _ if as_answer.is_some_and(may_be_unfinished) => Match::Doubtful(self.tasks_of(kind)),
            _ => Match::PassedOver("a problem, not an answer"),
        }
    }

    fn match_answer(&self, name: &str, document: &Document, answer: Option<&dyn Answer>) -> Match {
        let shape = document.shape().unwrap_or_default();
        let query = Query { names: &names_in(name), kind: document.kind, shape: &shape };
        let clues = answer.map_or_else(Vec::new, |answer| self.clues_kept(document.kind, answer));
        let (evidence, paired) = self.parts.index.candidates(&query);
        let by_clues = best_kept(&clues);
        if evidence != Evidence::Content && !by_clues.is_empty() {
            return Match::Answer(self.narrow(name, by_clues), Tie::Content);
        }
        let chosen = self.parts.index.possible_among(&query, self.chosen(name));
        let tasks = if chosen.len() == 1 { chosen } else { paired };
        if tasks.is_empty() {
            return Match::Doubtful(self.doubted_by_stray_answer(name, document));
        }
        let is_contradicted = |&index: &usize| {
            let shows_other_parts = !shape.parts.is_empty() && self.parts[index].set().is_some();
            shows_other_parts || clues.iter().any(|&(task, _)| task == index)
        };
        let tie = match evidence {
            Evidence::Content => Tie::Content,
            _ if tasks.iter().all(is_contradicted) => Tie::Contradicted,
            _ => Tie::Outward,
        };
        Match::Answer(tasks, tie)
    }

    /// An answer that fits no problem casts doubt on those of its kind, or on all if its kind is in doubt too.
    fn doubted_by_stray_answer(&self, name: &str, document: &Document) -> Vec<usize> {
        let of_its_kind = self.tasks_of(document.kind);
        if of_its_kind.is_empty() || document.likeness() < Likeness::Sound {
            return self.every_task();
        }
        [of_its_kind, self.pointed_to(name)].concat()
    }

    fn clues_kept(&self, kind: Option<Kind>, answer: &dyn Answer) -> Vec<(usize, Score)> {
        let kept = |index: usize| Some((index, self.parts[index].set()?.problem_file.problem.clues_kept(answer)?));
        self.tasks_of(kind).into_iter().filter_map(kept).filter(|(_, kept)| kept.of > 0).collect()
    }

    /// Lets the name choose among problems that the content fits equally well.
    fn narrow(&self, name: &str, tasks: Vec<usize>) -> Vec<usize> {
        let chosen: Vec<usize> = self.chosen(name).into_iter().filter(|index| tasks.contains(index)).collect();
        let named = self.parts.index.named_by_any(&names_in(name), |index| tasks.contains(index));
        [chosen, named].into_iter().find(|found| !found.is_empty()).unwrap_or(tasks)
    }

    /// The problems that a text holds an attempt at, whatever it reads as on the whole.
    ///
    /// This finds a second answer in a file, and an answer below a long introduction.
    pub(super) fn attempted_within(&self, document: &Document, budget: &Budget) -> Result<Vec<usize>, OutOfTime> {
        let is_short = document.text().is_some_and(|text| text.body().len() <= MOST_SEARCHED_BYTES);
        let mut attempted = Vec::new();
        for kind in Kind::all() {
            let (tasks, is_own_kind) = (self.tasks_of(Some(kind)), document.kind == Some(kind));
            if tasks.is_empty() || !(is_short || is_own_kind) {
                continue;
            }
            let read = document.answer(kind, &self.options.puzzles, budget)?;
            if let Some((answer, likeness)) = read.filter(|(answer, _)| answer.is_attempt()) {
                let is_meant = |&index: &usize| self.is_meant(index, &*answer, likeness, is_own_kind);
                attempted.extend(tasks.into_iter().filter(is_meant));
            }
        }
        Ok(attempted)
    }

    /// In a text that is already matched as this kind, only the problem's own content shows a further answer.
    fn is_meant(&self, index: usize, answer: &dyn Answer, likeness: Likeness, is_own_kind: bool) -> bool {
        let Some(set) = self.parts[index].set() else { return !is_own_kind };
        if let Some(kept) = set.problem_file.problem.clues_kept(answer).filter(|kept| kept.of > 0) {
            return if is_own_kind { kept.is_full() } else { keeps_most(kept) };
        }
        let (shown, asked) = (answer.shape(), self.parts.index.shape(&index).cloned().unwrap_or_default());
        if !shown.parts.is_empty() {
            return 2 * asked.parts.iter().filter(|part| shown.parts.contains(part)).count() > asked.parts.len();
        }
        let is_telling = |size: usize| likeness > Likeness::None || size >= LEAST_TELLING_SIZE;
        !is_own_kind && shown.size == asked.size && shown.size.is_some_and(is_telling)
    }
}

/// A wrong answer may change a few clues, but an answer to another problem keeps only some by chance.
fn keeps_most(kept: Score) -> bool {
    3 * kept.right >= 2 * kept.of
}

/// The problems whose clues an answer keeps, but for those that another beats in both number and share.
fn best_kept(clues: &[(usize, Score)]) -> Vec<usize> {
    let fitting = || clues.iter().filter(|&&(_, kept)| keeps_most(kept));
    let beats = |one: Score, other: Score| {
        let has_greater_share = one.right * other.of > other.right * one.of;
        has_greater_share && one.right >= other.right
    };
    let is_beaten = |kept: Score| fitting().any(|&(_, other)| beats(other, kept));
    fitting().filter(|&&(_, kept)| !is_beaten(kept)).map(|&(index, _)| index).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_kept_clues_win() {
        let best = |clues: &[(u64, u64)]| {
            best_kept(&clues.iter().map(|&(right, of)| Score { right, of }).enumerate().collect::<Vec<_>>())
        };
        assert_eq!(best(&[(2, 6), (6, 6)]), [1]);
        assert_eq!(best(&[(5, 6), (6, 6)]), [1]);
        assert_eq!(best(&[(9, 10), (1, 1)]), [0, 1], "one clue may be kept by chance");
        assert_eq!(best(&[(3, 6), (0, 4)]), [0; 0]);
    }
}
