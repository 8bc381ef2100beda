//! Which problem one of a student's files answers.

use sha2::{Digest, Sha256};

use super::Assignment;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::job::pairing::{Query, stem};
use crate::core::job::{Document, OtherFile};
use crate::core::puzzle::Role;
use crate::core::text::Text;

/// Which problems a file may answer. The numbers are positions in the assignment's list of problems.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Match {
    /// The assignment's `file` pattern names it.
    Chosen(usize),
    Answer(usize),
    /// It could answer any of these.
    Ambiguous(Vec<usize>),
    /// Not plainly an answer, but these problems must not get a zero without a look at it.
    Doubtful(Vec<usize>),
    PassedOver(&'static str),
}

/// A hash that is blind to how a file was saved: to line ends, the width of gaps and letter case.
pub fn content_hash(text: &Text) -> String {
    let mut hasher = Sha256::new();
    for line in text.lines().map(|line| line.text.trim_end()).filter(|line| !line.is_empty()) {
        // In a drawing every blank counts.
        let is_drawn = line.contains(|c: char| matches!(c, '|' | '+' | '#') || !c.is_ascii());
        let plain = if is_drawn { line.to_owned() } else { line.split_whitespace().collect::<Vec<_>>().join(" ") };
        hasher.update(plain.to_ascii_lowercase() + "\n");
    }
    hex::encode(hasher.finalize())
}

/// The names by which a file may point to a problem: its own, and then its folders' from the nearest outwards.
fn names_in(path: &str) -> Vec<&str> {
    std::iter::once(stem(path)).chain(path.rsplit('/').skip(1)).collect()
}

impl Assignment {
    fn chosen(&self, name: &str) -> Vec<usize> {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let names_it = |&index: &usize| {
            self.tasks[index].glob.as_ref().is_some_and(|glob| glob.is_match(name) || glob.is_match(file_name))
        };
        (0..self.tasks.len()).filter(names_it).collect()
    }

    /// The problems that a file's name points to, whatever it holds.
    pub(super) fn pointed_to(&self, name: &str) -> Vec<usize> {
        Some(self.chosen(name))
            .filter(|chosen| !chosen.is_empty())
            .unwrap_or_else(|| self.problems.named_by_any(&names_in(name), |_| true))
    }

    /// For a file that is not read, since its name shows what it is.
    pub(super) fn match_other_file(&self, name: &str, other_file: OtherFile) -> Match {
        match (other_file, self.pointed_to(name)) {
            (OtherFile::Markup | OtherFile::Json | OtherFile::ReadableDocument | OtherFile::OpaqueDocument, named)
                if !named.is_empty() =>
            {
                Match::Doubtful(named)
            }
            (OtherFile::OpaqueDocument, _) => Match::Doubtful((0..self.tasks.len()).collect()),
            _ => Match::PassedOver(other_file.noun()),
        }
    }

    pub(super) fn match_file(
        &self,
        name: &str,
        document: &Document,
        content_hash: &str,
        budget: &Budget,
    ) -> Result<Match, OutOfTime> {
        if document.is_undecided {
            return Err(OutOfTime);
        }
        let any_problem = || Match::Doubtful((0..self.tasks.len()).collect());
        if self.tasks.iter().any(|task| task.set().is_some_and(|set| set.content_hash == content_hash)) {
            return Ok(Match::PassedOver("a copy of a problem"));
        }
        if document.role == Some(Role::Answer) {
            return Ok(self.match_answer(name, document).unwrap_or_else(any_problem));
        }
        let is_problem = document.role == Some(Role::Problem);
        // Where students choose their own parts, they hand in the problem file beside the answer.
        if is_problem && document.kind.is_some_and(|kind| kind.about().parts.is_some()) {
            return Ok(Match::PassedOver("a problem, not an answer"));
        }
        let named = self.pointed_to(name);
        Ok(match (document.role, document.text()) {
            _ if !named.is_empty() => Match::Doubtful(named),
            _ if is_problem && self.may_be_unfinished_answer(document, budget)? => Match::Doubtful(
                (0..self.tasks.len()).filter(|&index| Some(self.tasks[index].kind) == document.kind).collect(),
            ),
            (Some(_), _) => Match::PassedOver("a problem, not an answer"),
            (None, Some(text)) if !document.is_prose() && !text.body().trim().is_empty() => any_problem(),
            (None, None) if name.to_ascii_lowercase().ends_with(".txt") => any_problem(),
            _ => Match::PassedOver("no puzzle file"),
        })
    }

    /// Where an answer is the problem's grid filled in, an answer with a gap left in it reads as a problem.
    fn may_be_unfinished_answer(&self, document: &Document, budget: &Budget) -> Result<bool, OutOfTime> {
        let Some(kind) = document.kind else { return Ok(false) };
        let Some((answer, _)) = document.answer(kind, &self.options.puzzles, budget)? else { return Ok(false) };
        let has_answer_data = !kind.about().answer_holds_problem && answer.shape().size.is_some_and(|size| size > 0);
        Ok(answer.is_attempt() || has_answer_data)
    }

    /// The assignment's `file` patterns decide unless the content contradicts them. Otherwise pairing does.
    fn match_answer(&self, name: &str, answer: &Document) -> Option<Match> {
        let query = Query { names: &names_in(name), kind: answer.kind, shape: &answer.shape().unwrap_or_default() };
        if let [index] = self.problems.possible_among(&query, self.chosen(name))[..] {
            return Some(Match::Chosen(index));
        }
        let (_, candidates) = self.problems.candidates(&query);
        match candidates[..] {
            [] => None,
            [index] => Some(Match::Answer(index)),
            _ => Some(Match::Ambiguous(candidates)),
        }
    }
}
