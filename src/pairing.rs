//! Which problem an answer belongs to: by what it holds, by its name, or by its kind and size.

use std::collections::{BTreeMap, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::card::Card;
use crate::core::puzzle::{Role, Shape};
use crate::core::puzzles::Kind;

/// Indexed, since a folder may hold thousands of problems and of answers.
#[derive(Default)]
pub struct Problems {
    kinds: Vec<Kind>,
    by_name: HashMap<Vec<String>, Vec<usize>>,
    by_part: HashMap<(Kind, u32), Vec<usize>>,
    /// Each problem under its own size, and under `None`.
    by_size: HashMap<(Kind, Option<usize>), Vec<usize>>,
    longest_name: usize,
}

/// Runs of letters and runs of digits, so that `Maze 01`, `maze_1` and `maze1` are one name.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.nfc().flat_map(char::to_lowercase).collect();
    let runs =
        letters.chunk_by(|a, b| (a.is_alphanumeric(), a.is_ascii_digit()) == (b.is_alphanumeric(), b.is_ascii_digit()));
    let word = |run: &[char]| {
        run.iter().enumerate().skip_while(|&(at, &c)| c == '0' && at + 1 < run.len()).map(|(_, c)| c).collect()
    };
    // `output1` answers `input1`.
    runs.filter(|run| run[0].is_alphanumeric())
        .map(word)
        .map(|word: String| if word == "output" { "input".to_owned() } else { word })
        .collect()
}

/// Sorts `maze2` before `maze10`.
pub fn natural_order(name: &str) -> Vec<(usize, String)> {
    words(name)
        .into_iter()
        .map(|word| (if word.starts_with(|c: char| c.is_ascii_digit()) { word.len() } else { usize::MAX }, word))
        .collect()
}

/// A file's name without its folders and its last extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl Problems {
    /// Takes the next problem; they are numbered from 0. One without a shape is found by name only.
    pub fn push(&mut self, name: &str, kind: Kind, shape: Option<&Shape>) {
        let (index, name) = (self.kinds.len(), words(name));
        self.kinds.push(kind);
        self.longest_name = self.longest_name.max(name.len());
        self.by_name.entry(name).or_default().push(index);
        let Some(shape) = shape else { return };
        for &part in &shape.parts {
            let holders = self.by_part.entry((kind, part)).or_default();
            holders.extend((holders.last() != Some(&index)).then_some(index));
        }
        for size in shape.size.map(Some).into_iter().chain([None]) {
            self.by_size.entry((kind, size)).or_default().push(index);
        }
    }

    /// The problems with the longest name that stands in `name`, among those that `suits` allows.
    pub fn named(&self, name: &str, suits: impl Fn(usize, Kind) -> bool) -> Vec<usize> {
        let words = words(name);
        let is_number = |at: usize| words.get(at).is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let named = |length: usize| {
            // `board3` is not about `board`.
            let starts =
                (0..=words.len() - length).filter(|start| !is_number(start + length) || is_number(start + length - 1));
            let found = starts.filter_map(|start| self.by_name.get(&words[start..start + length])).flatten().copied();
            let mut found: Vec<usize> = found.filter(|&index| suits(index, self.kinds[index])).collect();
            found.sort_unstable();
            found.dedup();
            (!found.is_empty()).then_some(found)
        };
        (1..=self.longest_name.min(words.len())).rev().find_map(named).unwrap_or_default()
    }

    /// The problems that have some of an answer's boards, maps or walls, and how many of them.
    pub fn holding(&self, kind: Kind, answer: &Shape) -> BTreeMap<usize, usize> {
        let mut shared = BTreeMap::new();
        for &index in answer.parts.iter().filter_map(|&part| self.by_part.get(&(kind, part))).flatten() {
            *shared.entry(index).or_default() += 1;
        }
        shared
    }

    /// The problems whose kind and size agree with an answer's, right or not.
    pub fn fitting(&self, kind: Option<Kind>, answer: &Shape) -> impl Iterator<Item = usize> {
        let kinds = Kind::all().filter(move |&other| could_answer(kind, other));
        kinds.filter_map(|kind| self.by_size.get(&(kind, answer.size))).flatten().copied()
    }
}

/// An answer of no known kind says only that there is no solution.
pub fn could_answer(answer: Option<Kind>, problem: Kind) -> bool {
    answer.map_or(problem.about().may_be_unsolvable, |answer| answer == problem)
}

/// The problems that share most with an answer.
pub fn closest(shared: &BTreeMap<usize, usize>) -> Vec<usize> {
    let most = shared.values().max();
    shared.iter().filter(|(_, count)| Some(*count) == most).map(|(&index, _)| index).collect()
}

/// The problems of one folder of the inbox.
pub struct Folder<'c> {
    cards: Vec<&'c Card>,
    problems: Problems,
}

impl<'c> Folder<'c> {
    /// `cards` may hold anything, and must be in the order of their paths.
    pub fn new(cards: impl Iterator<Item = &'c Card>) -> Self {
        let mut folder = Self { cards: Vec::new(), problems: Problems::default() };
        for card in cards.filter(|card| card.record.role == Some(Role::Problem)) {
            if let Some(kind) = card.record.kind {
                folder.problems.push(stem(&card.record.input), kind, card.record.cache.shape.as_ref());
                folder.cards.push(card);
            }
        }
        folder
    }

    pub fn partner(&self, answer: &Card) -> Option<&'c Card> {
        let (record, unknown) = (&answer.record, Shape::default());
        let (kind, shape) = (record.cache.own_kind, record.cache.shape.as_ref().unwrap_or(&unknown));
        let name = stem(&record.input);
        let index = match kind
            .filter(|_| !shape.parts.is_empty())
            .map(|kind| (kind, self.problems.holding(kind, shape)))
        {
            Some((_, shared)) if !shared.is_empty() => {
                let named = self.problems.named(name, |index, _| shared.contains_key(&index));
                // Copies of one problem are as good as each other.
                let closest = if named.len() == 1 { named } else { closest(&shared) };
                let outline = |index: usize| &self.cards[index].record.cache.shape;
                closest.first().copied().filter(|&first| closest.iter().all(|&other| outline(other) == outline(first)))
            }
            Some((kind, _)) if kind.about().answer_holds_problem => None,
            _ => match self.problems.named(name, |_, problem| could_answer(kind, problem))[..] {
                [] if shape.parts.is_empty() => only(self.problems.fitting(kind, shape)),
                ref named => {
                    let content = |index: usize| &self.cards[index].record.sha256;
                    named.first().copied().filter(|&first| named.iter().all(|&other| content(other) == content(first)))
                }
            },
        };
        // A broken problem keeps its answer waiting, rather than letting it go to a stranger.
        index.map(|index| self.cards[index]).filter(|problem| problem.record.cache.shape.is_some())
    }
}

/// The one item, if there is just one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Record, Status};

    fn card(name: &str, role: Role, kind: Option<Kind>, shape: Option<Shape>) -> Card {
        let mut record = Record { role: Some(role), kind, ..Record::new(name.to_owned(), Status::Solved, "") };
        (record.cache.shape, record.cache.own_kind) = (shape, kind);
        Card::new(name.into(), None, 0, record)
    }

    #[test]
    fn answers_find_their_problems() {
        let (board, boards) = (
            |side| (Some(Kind::OhNo), Some(Shape::of_size(side))),
            |parts: &[u32]| (Some(Kind::Fifteen), Some(Shape::new(None, parts.to_vec()))),
        );
        let problems = [
            ("board.txt", board(4)),
            ("board3.txt", board(4)),
            ("board30.txt", board(5)),
            ("broken.txt", (Some(Kind::OhNo), None)),
            ("input2.txt", board(4)),
            ("mine.txt", boards(&[1, 2, 3])),
            ("theirs.txt", boards(&[3, 4])),
        ]
        .map(|(name, (kind, shape))| card(name, Role::Problem, kind, shape));
        let folder = Folder::new(problems.iter());
        for (name, (kind, shape), expected) in [
            ("board3.out", board(9), Some("board3.txt")),
            ("Solution of Board 03.txt", board(4), Some("board3.txt")),
            ("board.txt.solution.txt", board(4), Some("board.txt")),
            ("board7.out", board(4), None),
            ("output2.txt", board(4), Some("input2.txt")),
            ("out.txt", board(5), Some("board30.txt")),
            ("broken.out", board(5), None),
            ("board30.out", (None, None), Some("board30.txt")),
            ("out.txt", boards(&[2, 3]), Some("mine.txt")),
            ("theirs.out", boards(&[2, 3]), Some("theirs.txt")),
            ("mine.out", boards(&[9]), None),
        ] {
            let partner = folder.partner(&card(name, Role::Answer, kind, shape));
            assert_eq!(partner.map(|problem| problem.record.input.as_str()), expected, "{name}");
        }
    }
}
