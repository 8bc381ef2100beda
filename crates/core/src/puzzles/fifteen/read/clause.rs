//! Splitting a line that holds several things, up to a whole Solution-File, into one clause for each.

use super::row::is_space_mark;
use super::source_code::is_code;
use super::wording::{LONGEST_NAME, Meaning, meaning};
use crate::puzzles::fifteen::value::Expression;
use crate::text::Line;

/// Enough for the longest row of labels and a name. It keeps the work on a long line linear.
const LOOKAHEAD: usize = 1500;
const SIGNS: [char; 2] = ['=', ':'];
const SEPARATORS: [char; 7] = [' ', '\t', ',', ';', '|', '[', ']'];

/// Each clause is a row of labels, a heading, or one name with its value.
pub fn clauses(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let end = end_of_first_clause(line.text).filter(|_| !is_code(line.text)).unwrap_or(line.text.len());
        rest = (end < line.text.len()).then(|| Line { start: line.start + end, text: &line.text[end..] });
        Some(Line { text: &line.text[..end], ..line })
    })
}

fn end_of_first_clause(text: &str) -> Option<usize> {
    let head = &text[..text.floor_char_boundary(LOOKAHEAD)];
    let sign = head.find(SIGNS)?;
    if let Some(end) = end_of_heading(&head[..sign]) {
        return Some(end);
    }
    let (pair_end, row_end) = (end_of_pair(text, sign), end_of_row(head));
    let Some((pair_end, row_end)) = pair_end.zip(row_end) else { return pair_end.or(row_end) };
    // In `Board: 1 2 3 row = 4` the first label is no value of `Board`.
    let is_value = match meaning_of(&text[..pair_end]) {
        Meaning::Count(_) => true,
        Meaning::Partial { .. } => head[sign..].starts_with('='),
        _ => false,
    };
    Some(if is_value && sign < row_end { pair_end } else { row_end })
}

fn meaning_of(text: &str) -> Meaning {
    meaning(Line { start: 0, text })
}

/// Where the `2` begins in `(in this configuration) 2`, which stands before a sign.
fn end_of_heading(name: &str) -> Option<usize> {
    let (heading, k) = name.strip_prefix('(')?.rsplit_once(')')?;
    k.trim().parse::<usize>().is_ok().then_some(heading.len() + "()".len())
}

/// Where the second name begins in `row = 5, column = 5`.
fn end_of_pair(text: &str, sign: usize) -> Option<usize> {
    let (_, after) = Expression::read(&text[sign + 1..])?;
    let next = after.trim_start_matches(SEPARATORS);
    // A program that prints no line ends glues the next name to the value.
    let opens_with_word = next.chars().take_while(|c| c.is_alphabetic()).nth(2).is_some();
    let is_pair = (next.len() < after.len() || opens_with_word)
        && next.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '(' | '"' | '\''))
        && next.chars().take(LONGEST_NAME).any(|c| SIGNS.contains(&c));
    is_pair.then_some(text.len() - next.len())
}

/// Where the name begins in `13 20 15 row = 5`.
fn end_of_row(head: &str) -> Option<usize> {
    let (mut next_start, mut labels, mut follows_word) = (0, 0, false);
    for token in head.split(SEPARATORS) {
        let start = next_start;
        next_start += token.len() + 1;
        if token.is_empty() {
            continue;
        }
        // A last row without a line end runs into the first name, as in `15row`.
        let name = token.trim_start_matches(|c: char| c.is_ascii_digit());
        let name_start = start + token.len() - name.len();
        let is_glued = name_start > start && name.starts_with(char::is_alphabetic) && (labels > 0 || !follows_word);
        if is_glued && first_count(&head[name_start..]) == Some(true) {
            return Some(name_start);
        }
        if token.parse::<i64>().is_ok() || is_space_mark(token) {
            labels += 1;
        } else if labels > 1 || (labels == 1 && !follows_word) {
            // One number alone may belong to the name, as in `3 partial rows`.
            return first_count(&head[start..]).filter(|&is_plain| is_plain || labels > 1).map(|_| start);
        } else {
            (labels, follows_word) = (0, true);
        }
    }
    None
}

/// If the text opens with a count, whether its name is plain.
fn first_count(text: &str) -> Option<bool> {
    let end = end_of_pair(text, text.find(SIGNS)?).unwrap_or(text.len());
    match meaning_of(&text[..end]) {
        Meaning::Count(count) if count.is_number => Some(count.is_plain),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_split_between_its_clauses() {
        for expected in [
            &["13 20 15", "row = 1,200,", "column = 6"][..],
            &["File: 4 5 6 x", "row: 7", "column: 7", "1 2 3", "row: 8"],
            &["row = 3 233 260 800", "column = 6", "(on this board)", "2 = 9", "3 = 6"],
            &["3", "row = 1"],
            &["3 partial rows = 1"],
            &["row = 3 * 4 = 12"],
            &["Started at 12:30:05"],
        ] {
            let text = expected.join("  ");
            let found: Vec<_> = clauses(Line { start: 0, text: &text }).map(|clause| clause.text.trim()).collect();
            assert_eq!(found, expected);
        }
    }
}
