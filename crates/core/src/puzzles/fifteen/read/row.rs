//! Telling the rows of a board from other lines with numbers in them.

use crate::text::{Span, Text, Token};

/// Whether tokens belong to a board, if perhaps with a typing error among them.
pub fn is_board_row(text: &Text, row: &[Token]) -> bool {
    let is_label = |token: &Token| token.number.is_some() || is_mistyped_number(text.slice(token.span()));
    let labels = row.iter().filter(|token| is_label(token)).count();
    let others = row.iter().filter(|token| !is_label(token) && !is_space(text, token)).count();
    let names_a_size = matches!(row, [a, x, b] if x.number.is_none() && a.number.is_some() && a.number == b.number);
    let has_label_first = row.first().is_some_and(|first| {
        let word = text.slice(first.span());
        word.ends_with([':', '.', '>', '$'])
            || (word.chars().filter(|c| c.is_alphabetic()).count() > 1 && !is_space(text, first))
    });
    labels > 0 && labels >= 3 * others && !names_a_size && !has_label_first
}

pub fn is_mostly_numbers(row: &[Token]) -> bool {
    2 * row.iter().filter(|token| token.number.is_some()).count() > row.len()
}

/// Digits with a letter that looks like one, as in `2O`.
fn is_mistyped_number(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_digit() || b"OolI".contains(&byte))
}

/// Whether a token is one of the marks for the space.
#[inline]
pub fn is_space(text: &Text, token: &Token) -> bool {
    match token.number {
        Some(number) => number == 0 || number == -1,
        None => is_space_mark(text.slice(token.span())),
    }
}

pub fn is_space_mark(word: &str) -> bool {
    (1..=3).contains(&word.len()) && word.chars().all(|c| matches!(c, '_' | 'x' | 'X'))
}

/// From the first token to the last.
#[inline]
pub fn span_of(row: &[Token]) -> Span {
    row.first().zip(row.last()).map_or(Span::at(0), |(first, last)| Span::new(first.span().start, last.span().end))
}
