//! Cutting a line into phrases: some words, and the list of cells that follows them.

use crate::puzzles::library::coordinates::{self, Coordinates};
use crate::text::{Line, Sort, Span, WordList};

/// No name, outcome or label is longer. This bounds the work on a very long line.
pub const MAX_WORD_BYTES: usize = 400;

/// No walk on 81 cells needs a longer list. This bounds memory, and the work between two looks at the budget.
pub const MAX_CELLS: usize = 1_000_000;

pub struct Phrase<'t> {
    /// What stands before the cells. It may be empty.
    pub words: Line<'t>,
    pub cells: Vec<Coordinates>,
    pub span: Span,
}

pub fn phrases(line: Line<'_>) -> impl Iterator<Item = Phrase<'_>> {
    let (mut pairs, mut start) = (coordinates::pairs(line).peekable(), line.start);
    let line_end = line.span().end;
    let slice = move |start: usize, end: usize| &line.text[start - line.start..end - line.start];
    std::iter::from_fn(move || {
        if start == line_end {
            return None;
        }
        let words = slice(start, pairs.peek().map_or(line_end, |pair| pair.span().start));
        let (mut cells, mut end) = (Vec::new(), start + words.len());
        while let Some(pair) =
            pairs.next_if(|pair| cells.len() <= MAX_CELLS && !separates_lists(slice(end, pair.span().start)))
        {
            cells.push(pair);
            end = pair.span().end;
        }
        // Closing brackets and a full stop belong to the list.
        let rest = slice(end, line_end);
        end += match rest.find(char::is_alphanumeric) {
            Some(_) => rest.len() - rest.trim_start_matches([']', ')', '}', '>', ',', ';', ' ']).len(),
            None => rest.len(),
        };
        let words = words.trim_end_matches(['[', '(', '{', '<', ' ']);
        let words = Line { start, text: &words[..words.floor_char_boundary(MAX_WORD_BYTES)] }.trimmed();
        Some(Phrase { words, cells, span: Span::new(std::mem::replace(&mut start, end), end) })
    })
}

/// One word between two cells is a remark on the way, as in `[0,3] (book) [1,4]`. A label begins another list.
fn separates_lists(gap: &str) -> bool {
    match words(gap).filter(|word| !starts_with_digit(word)).take(2).count() {
        0 => false,
        1 => Line { start: 0, text: gap }
            .segments()
            .any(|part| part.sort == Sort::Label && part.text.ends_with([':', '='])),
        _ => true,
    }
}

/// The words and numbers of a text, without any punctuation.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether two letters stand together. Most lines are rows of a drawing, and this spares them the search for words.
pub fn has_word(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_alphabetic())
}

fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether any word of `text` is in `list`.
pub fn mentions(text: &str, list: &WordList) -> bool {
    words(text).any(|word| list.contains(word))
}

/// Whether every word of `text` is a number or in one of the lists.
pub fn has_only(text: &str, lists: &[&WordList]) -> bool {
    words(text).all(|word| starts_with_digit(word) || lists.iter().any(|list| list.contains(word)))
}

/// The 3 of a line that begins with `3.`, `3)`, `[3]` or `3 -`.
pub fn list_number(words: Line) -> Option<u8> {
    let (marker, rest) = words.text.split_once([' ', '\t'])?;
    let digits = marker.trim_start_matches(['[', '(']).trim_end_matches(['.', ')', ']', ':']);
    digits.parse().ok().filter(|_| digits.len() < marker.len() || rest.starts_with("- "))
}
