//! Which problem an answer belongs to. The inbox, zips, the cross-check and grading all ask here.
//!
//! Content decides first: an answer that shows a problem's boards or walls goes to no problem without
//! them. Then names decide, and last of all kind and size.

use std::collections::{BTreeMap, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::Summary;
use crate::core::puzzle::{Role, Shape};
use crate::core::puzzles::Kind;

/// An index of problems, since a folder may hold thousands of them and as many answers.
#[derive(Default)]
pub struct Problems {
    kinds: Vec<Kind>,
    shapes: Vec<Shape>,
    by_name: HashMap<Vec<String>, Vec<usize>>,
    by_part: HashMap<(Kind, u32), Vec<usize>>,
    /// Each problem under its own size, and under `None`.
    by_size: HashMap<(Kind, Option<usize>), Vec<usize>>,
    /// The problems that have no file, because students bring their own.
    open: Vec<usize>,
    longest_name: usize,
}

/// What tied an answer to its candidates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Content,
    Name,
    Size,
}

/// What is known of an answer that looks for its problem.
pub struct Query<'q> {
    /// Its own name without the extension, and then any others that may name the problem, such as its folder's.
    pub names: &'q [&'q str],
    pub kind: Option<Kind>,
    pub shape: &'q Shape,
}

/// Splits a name into runs of letters and runs of digits, so that `Maze 01`, `maze_1` and `maze1` are one name.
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
    /// Adds a problem. Problems are numbered from 0. One without a shape is found by name only.
    pub fn push(&mut self, name: &str, kind: Kind, shape: Option<&Shape>) {
        let (index, name) = (self.kinds.len(), words(name));
        self.kinds.push(kind);
        self.shapes.push(shape.cloned().unwrap_or_default());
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

    /// Adds a problem that students bring themselves, so that any content may answer it.
    pub fn push_open(&mut self, name: &str, kind: Kind) {
        self.open.push(self.kinds.len());
        self.push(name, kind, Some(&Shape::default()));
    }

    pub fn shape(&self, index: usize) -> &Shape {
        &self.shapes[index]
    }

    /// The problems that an answer most likely belongs to, which may be none or several.
    pub fn candidates(&self, answer: &Query) -> (Evidence, Vec<usize>) {
        let shared = self.holding(answer);
        let named = self.named_by_any(answer.names, |index| self.suits(answer, &shared, index));
        if !shared.is_empty() {
            return (Evidence::Content, if named.len() == 1 { named } else { closest(&shared) });
        }
        if !named.is_empty() {
            return (Evidence::Name, named);
        }
        let (open, set): (Vec<usize>, Vec<usize>) = self.fitting(answer).partition(|index| self.open.contains(index));
        (Evidence::Size, if open.is_empty() { set } else { open })
    }

    /// Those of `problems` that the answer's kind and content do not rule out.
    pub fn possible_among(&self, answer: &Query, mut problems: Vec<usize>) -> Vec<usize> {
        let shared = self.holding(answer);
        problems.retain(|&index| self.suits(answer, &shared, index));
        problems
    }

    /// A student's own boards may happen to include one that was set, so content never rules out an open problem.
    fn suits(&self, answer: &Query, shared: &BTreeMap<usize, usize>, index: usize) -> bool {
        could_answer(answer.kind, self.kinds[index])
            && (shared.is_empty() || shared.contains_key(&index) || self.open.contains(&index))
    }

    /// The problems that are named by the first of `names` that names any.
    pub fn named_by_any(&self, names: &[&str], suits: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut found = names.iter().map(|name| self.named(name, |index, _| suits(index)));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The problems with the longest name that occurs in `name`, among those that `suits` allows.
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
    fn holding(&self, answer: &Query) -> BTreeMap<usize, usize> {
        let mut shared = BTreeMap::new();
        for &index in answer.shape.parts.iter().filter_map(|&part| self.by_part.get(&(answer.kind?, part))).flatten() {
            *shared.entry(index).or_default() += 1;
        }
        shared
    }

    /// The problems whose kind and size agree with an answer's, right or not.
    fn fitting(&self, answer: &Query) -> impl Iterator<Item = usize> {
        let kinds = Kind::all().filter(move |&other| could_answer(answer.kind, other));
        kinds.filter_map(|kind| self.by_size.get(&(kind, answer.shape.size))).flatten().copied()
    }
}

/// An answer of no known kind says only that there is no solution.
pub fn could_answer(answer: Option<Kind>, problem: Kind) -> bool {
    answer.map_or(problem.about().may_be_unsolvable, |answer| answer == problem)
}

/// The problems that share most with an answer.
fn closest(shared: &BTreeMap<usize, usize>) -> Vec<usize> {
    let most = shared.values().max();
    shared.iter().filter(|(_, count)| Some(*count) == most).map(|(&index, _)| index).collect()
}

/// Pairs the files of one folder, which must be in the order of their names.
///
/// It returns the position of each answer, with that of its problem if there is one.
pub fn pair(files: &[&Summary]) -> Vec<(usize, Option<usize>)> {
    let (mut problems, mut positions) = (Problems::default(), Vec::new());
    for (position, file) in files.iter().enumerate() {
        if let (Some(Role::Problem), Some(kind)) = (file.role, file.kind) {
            problems.push(stem(&file.input), kind, file.shape.as_ref());
            positions.push(position);
        }
    }
    let problem_for = |answer: &Summary| {
        let no_shape = Shape::default();
        let shape = answer.shape.as_ref().unwrap_or(&no_shape);
        let query = Query { names: &[stem(&answer.input)], kind: answer.own_kind, shape };
        let (evidence, candidates) = problems.candidates(&query);
        let first = positions[*candidates.first()?];
        let rivals = candidates[1..].iter().map(|&index| files[positions[index]]);
        is_certain(&query, evidence, files[first], rivals).then_some(first)
    };
    let answers = files.iter().enumerate().filter(|(_, file)| file.role == Some(Role::Answer));
    answers.map(|(position, answer)| (position, problem_for(answer))).collect()
}

/// A folder need not hold the answer's problem at all, so the best candidate is not always good enough.
fn is_certain<'s>(
    answer: &Query,
    evidence: Evidence,
    problem: &Summary,
    mut rivals: impl Iterator<Item = &'s Summary>,
) -> bool {
    // An answer to a broken problem waits for the repair, and does not go to another problem.
    if problem.shape.is_none() {
        return false;
    }
    let shows_content = !answer.shape.parts.is_empty();
    let can_stand_alone = shows_content && answer.kind.is_some_and(|kind| kind.about().answer_holds_problem);
    // Copies of one problem are as good as each other.
    match evidence {
        Evidence::Content => rivals.all(|rival| rival.shape == problem.shape),
        Evidence::Name => !can_stand_alone && rivals.all(|rival| rival.sha256 == problem.sha256),
        Evidence::Size => !shows_content && rivals.next().is_none(),
    }
}

/// The one item, if there is just one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::job::{Source, Status};

    fn summary(name: &str, role: Role, kind: Option<Kind>, shape: Option<Shape>) -> Summary {
        let bare = Summary::bare(Source { input: name.to_owned(), sha256: None }, Status::Solved, String::new());
        Summary { role: Some(role), kind, own_kind: kind, shape, ..bare }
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
        .map(|(name, (kind, shape))| summary(name, Role::Problem, kind, shape));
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
            let answer = summary(name, Role::Answer, kind, shape);
            let files: Vec<&Summary> = problems.iter().chain([&answer]).collect();
            assert_eq!(pair(&files)[0].1.map(|at| files[at].input.as_str()), expected, "{name}");
        }
    }
}
