//! Finding pairs of coordinates in a line: `[1,2]`, `(1, 2)`, `{1; 2}`, `[1 2]` or a bare `1,2`.

use super::map::Cell;
use crate::text::{Line, Span};

/// A pair as it was written, on the grid or not. It is small, since a file may hold millions.
#[derive(Debug, Clone, Copy)]
pub struct Coordinates {
    x: i8,
    y: i8,
    pub is_bracketed: bool,
    start: u32,
    end: u32,
}

impl Coordinates {
    /// `None` off the grid.
    pub fn cell(self) -> Option<Cell> {
        Cell::new(self.x.into(), self.y.into())
    }

    /// From the first number to the second, without the brackets.
    pub fn span(self) -> Span {
        Span::new(self.start as usize, self.end as usize)
    }

    /// The number of steps to `other` on an empty grid.
    pub fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

/// How many of the pairs are no neighbour of the one before.
pub fn jumps(pairs: &[Coordinates]) -> usize {
    pairs.windows(2).filter(|step| step[0].distance(step[1]) > 1).count()
}

/// The pairs of a line, from left to right.
pub fn pairs(line: Line<'_>) -> impl Iterator<Item = Coordinates> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + line.text.as_bytes()[at..].iter().position(u8::is_ascii_digit)?;
            let pair = pair_at(line, start);
            at = pair.map_or_else(|| end_of_digits(line.text, start), |pair| pair.span().end - line.start);
            if pair.is_some() {
                return pair;
            }
        }
    })
}

fn end_of_digits(text: &str, start: usize) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// The pair whose first digit is at `start`.
fn pair_at(line: Line, start: usize) -> Option<Coordinates> {
    let text = line.text;
    let x_end = end_of_digits(text, start);
    let y_start = x_end + text.as_bytes()[x_end..].iter().take(4).take_while(|byte| b" \t,;".contains(byte)).count();
    let end = end_of_digits(text, y_start + usize::from(text[y_start..].starts_with('-')));
    let (before, separator, after) = (&text[..start], &text[x_end..y_start], &text[end..]);
    let is_bracketed = before.trim_end_matches([' ', '-']).ends_with(['[', '(', '{', '<'])
        && after.trim_start().starts_with([']', ')', '}', '>']);
    let has_single_digits = x_end - start == 1 && end - y_start == 1;
    if separator.is_empty() || !(is_bracketed || (has_single_digits && is_bare_pair(before, separator, after))) {
        return None;
    }
    let start = start - usize::from(is_bracketed && before.ends_with('-'));
    // A number too large for the type is off the grid all the same.
    let number =
        |digits: &str| digits.ends_with(|c: char| c.is_ascii_digit()).then(|| digits.parse().unwrap_or(i8::MAX));
    Some(Coordinates {
        x: number(&text[start..x_end])?,
        y: number(&text[y_start..end])?,
        is_bracketed,
        start: (line.start + start) as u32,
        end: (line.start + end) as u32,
    })
}

/// Without brackets, two digits may also be part of a list (`0,0,1,0`) or a time (`1,5 ms`).
fn is_bare_pair(before: &str, separator: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = after.strip_prefix(separator).or(after.strip_prefix('.'));
    let is_in_list = before.ends_with(separator) || rest.is_some_and(|rest| rest.starts_with(is_digit));
    let is_in_token = before.ends_with(|c: char| c == '.' || c.is_alphabetic());
    let has_unit = after.trim_start().starts_with(['m', 's', 'µ', 'n', '%']);
    separator.contains(',') && !is_in_list && !is_in_token && !has_unit
}
