//! What one line of a student's output says. The assignment fixes no syntax.

use crate::text::{Line, Span};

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

/// Looked for first, since some hold a word of winning.
const LOSING: [&str; 16] = [
    "lose",
    "lost",
    "loss",
    "loose",
    "fail",
    "defeat",
    "caught",
    "impossible",
    "game over",
    "no path",
    "no way",
    "no solution",
    "not found",
    "unreachable",
    "unsuccess",
    "win: false",
];
const WINNING: [&str; 5] = ["win", "won", "success", "victory", "escaped"];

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
    pub is_win: Option<bool>,
    pub steps: Option<i64>,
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
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| begins_word(&words, phrase).is_some());
        // A menu names two algorithms, and a tally both wins and losses.
        let mut named = ALGORITHMS.iter().filter(|(_, spellings)| has(spellings)).map(|(name, _)| (*name).to_owned());
        let algorithm = match (named.next(), named.next()) {
            (None, _) => unknown_algorithm(&label),
            (name, None) => name,
            _ => None,
        };
        let is_win = if has(&LOSING) { Some(false) } else { has(&WINNING).then_some(true) };
        let is_win = is_win.filter(|_| !has(&["wins:", "losses", "loses:", "window", "win rate"]));
        Self { algorithm, is_win, steps: steps(&words), spots, label }
    }

    pub fn is_labelled(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| begins_word(&self.label, phrase).is_some())
    }
}

/// Where `phrase` stands at the start of a word.
fn begins_word(text: &str, phrase: &str) -> Option<usize> {
    text.match_indices(phrase).map(|(at, _)| at).find(|&at| !text[..at].ends_with(char::is_alphabetic))
}

/// The NAME of `Algorithm: NAME`.
fn unknown_algorithm(label: &str) -> Option<String> {
    let (key, name) = label.split_once(':')?;
    let name = name.trim();
    (key.contains("algorithm") && !key.contains("choose") && name.contains(char::is_alphabetic))
        .then(|| crate::text::excerpt(name))
}

/// The number in `Steps: 16`, `Number of steps taken = 16` or `in 16 steps`.
fn steps(words: &str) -> Option<i64> {
    let (at, key) =
        ["steps", "moves", "length", "step count"].iter().find_map(|key| Some((begins_word(words, key)?, key)))?;
    let (before, after) = (words[..at].trim_end(), &words[at + key.len()..]);
    let leading = before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok();
    let clause = after.split([',', ';']).next().unwrap_or_default();
    let digits = clause.trim_start_matches(|c: char| !c.is_ascii_digit());
    let trailing = digits[..digits.bytes().take_while(u8::is_ascii_digit).count()].parse().ok();
    if after.trim_start().starts_with([':', '=']) { trailing.or(leading) } else { leading.or(trailing) }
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
            let is_listed = line.text[..start].ends_with([',', '.'])
                || (after.starts_with([',', '.']) && after[1..].starts_with(|c: char| c.is_ascii_digit()));
            let is_bare = bytes[at..second].contains(&b',') && !is_listed && at - start == 1 && end - second == 1;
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
