//! What one line of a student's output says. The assignment fixes no syntax.

use crate::core::text::{Line, Span, excerpt};

/// Names and labels stand at the start of a line. It bounds the work on a long path.
const LABEL_BYTES: usize = 300;

/// Each algorithm that students are known to pick, and its spellings. Backtracking must come first.
const ALGORITHMS: [(&str, &[&str]); 7] = [
    (BACKTRACKING, &["backtrack", "back track", "back-track", "dfs", "depth first", "depth-first"]),
    ("A*", &["a*", "a star", "a-star", "a_star", "astar"]),
    ("breadth-first search", &["bfs", "breadth"]),
    ("Dijkstra", &["dijkstra"]),
    ("greedy search", &["greedy", "best first", "best-first"]),
    ("hill climbing", &["hill climb"]),
    ("simulated annealing", &["annealing"]),
];
pub const BACKTRACKING: &str = "Backtracking";

const LOSING: [&str; 5] = ["lose", "lost", "loss", "loose", "defeat"];
const WINNING: [&str; 5] = ["win", "won", "success", "victory", "escaped"];
/// These speak of a loss, unless the run says plainly how it ended.
const GLOOMY: [&str; 10] = [
    "fail",
    "caught",
    "impossible",
    "game over",
    "no path",
    "no way",
    "no solution",
    "not found",
    "unreachable",
    "unsuccess",
];
/// Lines with these words are about something else.
const ASIDES: [&str; 7] = ["wins:", "losses", "loses:", "window", "rate", "legend", "file"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    /// First, so that a plain statement outranks a hint.
    pub is_plain: bool,
    pub is_win: bool,
}

/// A pair of coordinates, on the grid or not.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub x: i64,
    pub y: i64,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Fields {
    pub algorithm: Option<String>,
    pub outcome: Option<Outcome>,
    pub steps: Option<i64>,
    pub scenario: Option<i64>,
    pub spots: Vec<Spot>,
    /// The words before the first spot, in lower case.
    pub label: String,
}

impl Fields {
    pub fn read(line: Line, most_spots: usize) -> Self {
        let spots: Vec<Spot> = spots(line).take(most_spots).collect();
        let (start, end) = match (spots.first(), spots.last()) {
            (Some(first), Some(last)) => (first.span.start - line.start, last.span.end - line.start),
            _ => (line.text.len(), line.text.len()),
        };
        let lower = |text: &str| text[..text.floor_char_boundary(LABEL_BYTES)].trim().to_lowercase();
        let label = lower(&line.text[..start]);
        let words = format!("{label} ; {}", lower(&line.text[end..]));
        let named: Vec<&str> =
            ALGORITHMS.iter().filter(|(_, spellings)| says(&words, spellings)).map(|(name, _)| *name).collect();
        let algorithm = match named[..] {
            [] => unknown_algorithm(&label),
            // A menu offers both.
            [BACKTRACKING, _, ..] => None,
            [first, ..] => Some(first.to_owned()),
        };
        let scenario = label.strip_prefix("scenario").and_then(|rest| rest.trim_matches([' ', ':', '=']).parse().ok());
        Self { algorithm, outcome: outcome(&words), steps: steps(&words), scenario, spots, label }
    }

    pub fn is_labelled(&self, phrases: &[&str]) -> bool {
        says(&self.label, phrases)
    }
}

/// Where `phrase` stands at the start of a word.
fn begins_word(text: &str, phrase: &str) -> Option<usize> {
    text.match_indices(phrase).map(|(at, _)| at).find(|&at| !text[..at].ends_with(char::is_alphabetic))
}

fn says(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| begins_word(text, phrase).is_some())
}

/// The NAME of `Algorithm: NAME` or `Algorithm 2: NAME`.
fn unknown_algorithm(label: &str) -> Option<String> {
    let (key, name) = label.split_once(':')?;
    let is_key =
        matches!(key.trim_matches(|c: char| !c.is_alphabetic()), "algorithm" | "algorithm name" | "algorithm used");
    (is_key && name.contains(char::is_alphabetic)).then(|| excerpt(name.trim()))
}

fn outcome(words: &str) -> Option<Outcome> {
    let read = |text: &str| match (says(text, &WINNING), says(text, &LOSING)) {
        (true, false) => Some(Outcome {
            is_plain: true,
            is_win: !says(text, &["not ", "can't", "cannot", "no win", "unable", "impossible"]),
        }),
        (false, true) => Some(Outcome { is_plain: true, is_win: false }),
        (false, false) if says(text, &GLOOMY) && !says(text, &["cloak"]) => {
            Some(Outcome { is_plain: false, is_win: false })
        }
        _ => None,
    };
    if says(words, &ASIDES) {
        return None;
    }
    let (key, value) = words.split_once([':', '=']).unwrap_or(("", words));
    match value.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()) {
        // `Win: no` is a loss, and `Caught: false` says nothing.
        Some("no" | "false") if read(value).is_none() => {
            read(key).filter(|said| said.is_plain).map(|said| Outcome { is_win: !said.is_win, ..said })
        }
        _ if says(key, &["cloak"]) => None,
        _ => read(value).max(read(key)),
    }
}

/// The number in `Steps: 16`, `Number of steps taken = 16` or `in 16 steps`; not that of one leg.
fn steps(words: &str) -> Option<i64> {
    let (at, key) =
        ["steps", "moves", "length", "step count"].iter().find_map(|key| Some((begins_word(words, key)?, key)))?;
    let (before, after) = (words[..at].trim_end(), &words[at + key.len()..]);
    let leading = before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok();
    let clause =
        after.split([',', ';']).next().filter(|clause| !clause.contains("book") && !clause.contains("to exit"))?;
    let value = clause.split_once([':', '=']).map(|(_, value)| value);
    let digits = value.unwrap_or(clause).trim_start_matches(|c: char| !c.is_ascii_digit());
    let trailing = digits[..digits.bytes().take_while(u8::is_ascii_digit).count()].parse().ok();
    if value.is_some() { trailing.or(leading) } else { leading.or(trailing) }
}

/// `[1,2]`, `(1, 2)`, `{1; 2}`, `[1 2]`, and a bare `1,2` that is no part of a longer list.
fn spots(line: Line<'_>) -> impl Iterator<Item = Spot> {
    let (bytes, mut at) = (line.text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes.get(at..)?.iter().position(u8::is_ascii_digit)?;
            let digits_end = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            at = digits_end(start);
            let gap = bytes[at..].iter().take(4).take_while(|byte| b" \t,;".contains(byte)).count();
            let (second, before) = (at + gap, line.text[..start].trim_end_matches([' ', '-']));
            let is_negative = bytes.get(second) == Some(&b'-');
            let end = digits_end(second + usize::from(is_negative));
            let after = &line.text[end..];
            let is_bracketed =
                before.ends_with(['[', '(', '{', '<']) && after.trim_start().starts_with([']', ')', '}', '>']);
            let comma = &line.text[at..second];
            let is_before_digit = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
            let is_listed = line.text[..start].ends_with(comma)
                || after.strip_prefix(comma).or(after.strip_prefix('.')).is_some_and(is_before_digit);
            let is_decimal = line.text[..start].ends_with('.') || after.trim_start().starts_with(['m', 's']);
            let is_bare = comma.contains(',') && !is_listed && !is_decimal && at - start == 1 && end - second == 1;
            let first = if is_bracketed && line.text[..start].ends_with('-') { start - 1 } else { start };
            if let (true, Ok(x), Ok(y)) =
                (is_bracketed || is_bare, line.text[first..at].parse(), line.text[second..end].parse())
            {
                at = end;
                return Some(Spot { x, y, span: Span::new(line.start + first, line.start + end) });
            }
        }
    })
}
