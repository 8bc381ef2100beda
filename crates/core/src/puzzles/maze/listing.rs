//! Recognising a path that is listed, as coordinates or as moves, rather than drawn.
//!
//! We do not judge such a path, since its origin, its axes and its unit are anybody's guess.

use crate::text::{Line, Sort, Span, Text};

/// So many steps in a row make a listing. Fewer could be the two ends, a size or a date.
const STEPS: usize = 3;
/// A listing may go from room to room, which is this many characters in the widest usual rooms.
const LONGEST_STEP: u64 = 4;
const SAMPLED_BYTES: usize = 200;
const MOVES: [&str; 8] = ["north", "south", "east", "west", "up", "down", "left", "right"];

/// Whether a listing begins on `line`. It may go on below, with one step to a line.
pub fn begins_on(line: Line, text: &Text) -> bool {
    let lines = text.lines_in(Span::new(line.start, text.body_span().end)).take(STEPS + 2);
    let values: Vec<&str> = lines.map(value).collect();
    let tokens =
        || values.iter().flat_map(|value| value.split(|c: char| !c.is_alphanumeric())).filter(|t| !t.is_empty());
    values.first().is_some_and(|first| first.contains(char::is_alphanumeric))
        && (lists_cells(tokens()) || lists_moves(tokens()))
}

/// What follows the labels of a line.
fn value(line: Line<'_>) -> &str {
    let start = Line { start: line.start, text: &line.text[..line.text.floor_char_boundary(SAMPLED_BYTES)] };
    start.last_segment().filter(|last| last.sort != Sort::Label).map_or("", |last| last.text)
}

fn lists_cells<'t>(tokens: impl Iterator<Item = &'t str>) -> bool {
    let numbers: Vec<u64> = tokens.map_while(|token| token.parse().ok()).take(2 * (STEPS + 1)).collect();
    let cells: Vec<&[u64]> = numbers.chunks_exact(2).collect();
    let is_step = |pair: &[&[u64]]| {
        let (down, across) = (pair[0][0].abs_diff(pair[1][0]), pair[0][1].abs_diff(pair[1][1]));
        down.min(across) == 0 && (1..=LONGEST_STEP).contains(&down.max(across))
    };
    cells.len() > STEPS && cells.windows(2).all(is_step)
}

fn lists_moves<'t>(tokens: impl Iterator<Item = &'t str>) -> bool {
    let moves_in = |token: &str| {
        let is_spelt_in = |initials: &str| token.chars().all(|c| initials.contains(c));
        if MOVES.iter().any(|name| name.eq_ignore_ascii_case(token)) {
            Some(1)
        } else {
            (is_spelt_in("NESW") || is_spelt_in("UDLR")).then_some(token.len())
        }
    };
    // A key to the four directions is no walk, so one more is asked for.
    tokens.map_while(moves_in).sum::<usize>() > STEPS + 1
}
