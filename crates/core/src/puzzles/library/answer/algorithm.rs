//! Which algorithm a phrase names.

use std::borrow::Cow;

use super::outcome::RUN_WORDS;
use super::phrase::{has_only, mentions, words};
use crate::text::{Line, Sort, WordList, excerpt, is_error_message};

pub const BACKTRACKING: &str = "Backtracking";
/// It stands for backtracking in a file that has no run by that name.
pub const DEPTH_FIRST: &str = "depth-first search";

/// The algorithms that students are known to pick, and how their names begin.
const SPELLINGS: [(&str, &[&str]); 8] = [
    (BACKTRACKING, &["backtrack", "back track", "back-track", "back_track"]),
    (DEPTH_FIRST, &["dfs", "depth first", "depth-first"]),
    ("A*", &["a*", "a star", "a-star", "a_star", "astar", "a∗"]),
    ("breadth-first search", &["bfs", "breadth"]),
    ("Dijkstra", &["dijkstra"]),
    ("greedy search", &["greedy", "best first", "best-first"]),
    ("hill climbing", &["hill climb"]),
    ("simulated annealing", &["annealing"]),
];
const NAME_LABEL: &WordList = &WordList::new("algorithm algo method");
const NAME_LABEL_FILLERS: &WordList = &WordList::new("name used");
const HEADING_WORDS: &WordList = &WordList::new(
    "name used using run running starting solving results output for of with the by win won \
                             wins lose lost loss",
);

#[derive(Debug, Clone)]
pub struct Name {
    pub text: Cow<'static, str>,
    /// Whether the phrase is about the name, unlike `Dead end, backtracking` or `$ java AStar`.
    pub is_heading: bool,
}

pub fn named_in(phrase: Line) -> Option<Name> {
    let lower = phrase.text.to_lowercase();
    let before_remark = lower.split(['(', '[']).next().unwrap_or_default();
    let (scope, found) = match known_names(before_remark) {
        found if found.is_empty() && before_remark.len() < lower.len() => (lower.as_str(), known_names(&lower)),
        found => (before_remark, found),
    };
    let Some(&(at, name)) = found.iter().min() else { return labelled_name(phrase) };
    // A title or a menu offers both of the assignment's algorithms.
    let is_backtracking = |&(_, name): &(usize, &str)| name == BACKTRACKING || name == DEPTH_FIRST;
    if (found.iter().any(is_backtracking) && !found.iter().all(is_backtracking)) || is_error_message(phrase.text) {
        return None;
    }
    let name = if found.iter().any(|&(_, name)| name == BACKTRACKING) { BACKTRACKING } else { name };
    let segment = Line { start: 0, text: scope }.segments().find(|segment| segment.span().end > at);
    let is_heading = segment.is_some_and(|segment| has_only(segment.text, &[NAME_LABEL, HEADING_WORDS, RUN_WORDS]));
    Some(Name { text: name.into(), is_heading })
}

/// Each known name in a lower-case text, and where it begins. `no backtracking` and `astar.py` do not count.
fn known_names(text: &str) -> Vec<(usize, &'static str)> {
    let stands_at = |&at: &usize| {
        let before = &text[..at];
        let after_word = text[at..].trim_start_matches(char::is_alphanumeric);
        let is_file_name = after_word.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        !is_file_name && !matches!(words(before).last(), Some("no" | "not" | "non" | "without"))
    };
    let begins_word =
        |&at: &usize| text.as_bytes()[at].is_ascii_lowercase() && !text[..at].ends_with(char::is_alphabetic);
    let starts: Vec<usize> = (0..text.len()).filter(begins_word).collect();
    let find = |spelling: &&str| {
        let is_spelt_at =
            |&at: &usize| text.as_bytes()[at] == spelling.as_bytes()[0] && text[at..].starts_with(spelling);
        starts.iter().copied().filter(is_spelt_at).find(stands_at)
    };
    SPELLINGS.iter().filter_map(|(name, spellings)| Some((spellings.iter().find_map(find)?, *name))).collect()
}

/// The NAME of `Algorithm: NAME` or `Algorithm 2: NAME`.
fn labelled_name(phrase: Line) -> Option<Name> {
    if !mentions(phrase.text, NAME_LABEL) {
        return None;
    }
    let mut segments = phrase.segments().skip_while(|segment| !mentions(segment.text, NAME_LABEL));
    let (label, value) = (segments.next()?, segments.next()?);
    let is_name = label.sort == Sort::Label
        && has_only(label.text, &[NAME_LABEL, NAME_LABEL_FILLERS])
        && value.sort == Sort::Prose
        && !has_only(value.text, &[HEADING_WORDS, RUN_WORDS]);
    is_name.then(|| Name { text: excerpt(value.text).into(), is_heading: true })
}
