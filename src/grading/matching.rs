//! Which problem one of a student's files answers.

use sha2::{Digest, Sha256};

use super::Assignment;
use super::names::without_canvas_number;
use crate::core::job::{Document, Foreign};
use crate::core::puzzle::Role;
use crate::core::puzzles::Kind;
use crate::core::text::Text;
use crate::pairing::{closest, could_answer, stem};

/// What a file is to the grading. Problems go by their place in the assignment.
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
pub fn gist(text: &Text) -> String {
    let mut hasher = Sha256::new();
    for line in text.lines().map(|line| line.text.trim_end()).filter(|line| !line.is_empty()) {
        // In a drawing every blank counts.
        let is_drawn = line.contains(|c: char| matches!(c, '|' | '+' | '#') || !c.is_ascii());
        let plain = if is_drawn { line.to_owned() } else { line.split_whitespace().collect::<Vec<_>>().join(" ") };
        hasher.update(plain.to_ascii_lowercase() + "\n");
    }
    hex::encode(hasher.finalize())
}

/// Whether a text is mostly words, and so can be no puzzle in a form that we failed to read.
pub fn is_prose(text: &Text) -> bool {
    let words = || text.sample_lines().flat_map(|line| line.text.split_whitespace());
    let is_word = |word: &&str| word.chars().take(40).filter(|c| c.is_alphabetic()).count() >= 2;
    words().filter(is_word).count() * 3 > words().count() * 2
}

impl Assignment {
    /// `name` as it is matched with the problems' names.
    pub(super) fn matched_name(&self, name: &str, is_canvas: bool) -> String {
        let has_its_own_number = |task: &super::Task| {
            without_canvas_number(&task.name) != task.name && name.to_lowercase().contains(&task.name.to_lowercase())
        };
        if is_canvas && !self.tasks.iter().any(has_its_own_number) {
            without_canvas_number(name)
        } else {
            name.to_owned()
        }
    }

    fn chosen(&self, name: &str) -> Vec<usize> {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let names_it = |&index: &usize| {
            self.tasks[index].glob.as_ref().is_some_and(|glob| glob.is_match(name) || glob.is_match(file_name))
        };
        (0..self.tasks.len()).filter(names_it).collect()
    }

    /// By the file's own name, else by that of the nearest folder that names a problem.
    fn named(&self, name: &str, suits: impl Fn(usize) -> bool) -> Vec<usize> {
        let names = name.rsplit('/').enumerate().map(|(depth, name)| if depth == 0 { stem(name) } else { name });
        names
            .map(|name| self.problems.named(name, |index, _| suits(index)))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The problems that a file's name points to, whatever it holds.
    pub(super) fn pointed_to(&self, name: &str) -> Vec<usize> {
        Some(self.chosen(name)).filter(|chosen| !chosen.is_empty()).unwrap_or_else(|| self.named(name, |_| true))
    }

    /// For a file that is not read, since its name shows what it is.
    pub(super) fn match_foreign(&self, name: &str, foreign: Foreign) -> Match {
        match (foreign, self.pointed_to(name)) {
            (Foreign::Markup | Foreign::Document, named) if !named.is_empty() => Match::Doubtful(named),
            (Foreign::Document, _) => Match::Doubtful((0..self.tasks.len()).collect()),
            _ => Match::PassedOver(foreign.noun()),
        }
    }

    pub(super) fn match_file(&self, name: &str, document: &Document, gist: &str) -> Match {
        let everything = || (0..self.tasks.len()).collect();
        if self.tasks.iter().any(|task| task.set().is_some_and(|set| set.gist == gist)) {
            return Match::PassedOver("a copy of a problem");
        }
        if document.role == Some(Role::Answer) {
            return self.match_answer(name, document).unwrap_or_else(|| Match::Doubtful(everything()));
        }
        match (self.pointed_to(name), document.role, document.text()) {
            (_, Some(Role::Problem), _) if document.kind == Some(Kind::Fifteen) => Match::PassedOver("a 15-File"),
            (named, ..) if !named.is_empty() => Match::Doubtful(named),
            // A painted 0h n0 board with a 0 left in it reads as a problem.
            (_, Some(Role::Problem), _) if document.kind == Some(Kind::OhNo) => Match::Doubtful(
                (0..self.tasks.len()).filter(|&index| Some(self.tasks[index].kind) == document.kind).collect(),
            ),
            (_, Some(_), _) => Match::PassedOver("a problem, not an answer"),
            (_, None, Some(text)) if !is_prose(text) && !text.body().trim().is_empty() => Match::Doubtful(everything()),
            (_, None, None) if name.to_ascii_lowercase().ends_with(".txt") => Match::Doubtful(everything()),
            _ => Match::PassedOver("no puzzle file"),
        }
    }

    /// By its content where it holds its problem, else by its name, else the only problem that it fits.
    fn match_answer(&self, name: &str, answer: &Document) -> Option<Match> {
        let suits = |index: usize| could_answer(answer.kind, self.tasks[index].kind);
        let shape = answer.unpaired().cache.shape.unwrap_or_default();
        let shared = answer.kind.map(|kind| self.problems.holding(kind, &shape)).unwrap_or_default();
        // A student's own boards may happen to include one that was set.
        let agrees = |index: usize| {
            suits(index) && (shared.is_empty() || shared.contains_key(&index) || self.tasks[index].set().is_none())
        };
        let chosen: Vec<usize> = self.chosen(name).into_iter().filter(|&index| agrees(index)).collect();
        if let [index] = chosen[..] {
            return Some(Match::Chosen(index));
        }
        let fitting: Vec<usize> = self.problems.fitting(answer.kind, &shape).collect();
        // Boards that were not set are the student's own.
        let own: Vec<usize> = fitting.iter().copied().filter(|&index| self.tasks[index].set().is_none()).collect();
        let candidates =
            [self.named(name, agrees), closest(&shared), own, fitting].into_iter().find(|found| !found.is_empty())?;
        Some(if let [index] = candidates[..] { Match::Answer(index) } else { Match::Ambiguous(candidates) })
    }
}
