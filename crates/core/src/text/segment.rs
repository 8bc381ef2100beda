//! The one step that splits a line into labels, prose, values and drawings. Every puzzle reads these.
//!
//! A program's first row of output often shares its line with the last prompt, as in
//! `Enter a file name: 1 2 3 4`. Only blanks lie between segments, so nothing is lost. Lines are split
//! on demand, which lets a reader skip the work for a line that is plainly data.

use std::borrow::Cow;

use super::{Line, Span};

/// So many characters of a segment decide its sort.
const SAMPLED_CHARS: usize = 400;
/// What stands between and around values.
const SEPARATORS: [char; 11] = [',', ';', '"', '\'', '[', ']', '(', ')', '{', '}', '|'];
/// What people write for an empty cell.
const PLACEHOLDERS: [&str; 3] = [".", "?", "_"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// A name or a prompt for what follows: `Steps:`, `row =`, `Again? (y/n)`, `>`, `3.`
    Label,
    /// Words.
    Prose,
    /// Numbers and single letters: `1 2 -1`, `[0,0] -> [0,1]`, `3 4 E`, `K`.
    Values,
    /// Mostly symbols: a row of a maze, a rule under a title, a code fence.
    Drawing,
}

/// A part of one line, without the blanks around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Segment<'t> {
    pub sort: Sort,
    pub start: usize,
    pub text: &'t str,
}

impl<'t> Segment<'t> {
    pub fn span(&self) -> Span {
        self.as_line().span()
    }

    /// The segment as if it had a line to itself.
    pub fn as_line(&self) -> Line<'t> {
        Line { start: self.start, text: self.text }
    }
}

impl<'t> Line<'t> {
    /// Any labels and sentences, and then at most one segment of values or of a drawing.
    pub fn segments(self) -> impl Iterator<Item = Segment<'t>> + Clone {
        let mut rest = self.trimmed();
        std::iter::from_fn(move || {
            let (length, sort) = first_segment(rest.text)?;
            let segment = Segment { sort, start: rest.start, text: rest.text[..length].trim_end() };
            rest = Line { start: rest.start + length, text: &rest.text[length..] }.trimmed();
            Some(segment)
        })
    }

    /// What follows the line's labels, or `None` for a blank line.
    pub fn last_segment(self) -> Option<Segment<'t>> {
        self.segments().last()
    }

    #[must_use]
    pub fn trimmed(self) -> Self {
        let text = self.text.trim_start();
        Self { start: self.start + self.text.len() - text.len(), text: text.trim_end() }
    }
}

/// The length and the sort of the segment with which `text` begins.
fn first_segment(text: &str) -> Option<(usize, Sort)> {
    if text.is_empty() {
        return None;
    }
    if let Some(length) = prompt_sign(text).or_else(|| list_number(text)) {
        return Some((length, Sort::Label));
    }
    let (mut words, mut previous) = (Words::default(), ' ');
    for (at, c) in text.char_indices() {
        words.take(previous, c, at);
        let may_end = words.has_letter && matches!(c, ':' | '=' | '?' | '(' | '[' | '>' | '→' | '.' | '…' | '!' | '。');
        if may_end && let Some((length, sort)) = ending(text, at, c, &words) {
            return Some((at + length, sort));
        }
        previous = c;
    }
    let Some(end) = words.end_of_last else { return Some((text.len(), wordless_sort(text))) };
    // A prompt may lack its colon. One number after words is too common in a sentence to be split off.
    let tail = text[end..].find(char::is_whitespace).map_or("", |blank| text[end + blank..].trim_start());
    let is_data = match wordless_sort(tail) {
        Sort::Values => tail.split([' ', '\t', ',', ';']).filter(|value| !value.is_empty()).nth(1).is_some(),
        // A title between rules ends as it began.
        _ => tail.chars().nth(2).is_some() && text.starts_with(char::is_alphanumeric) && !is_rule(tail),
    };
    Some(if is_data { (text.len() - tail.len(), Sort::Label) } else { (text.len(), Sort::Prose) })
}

/// What has been seen of letters so far. Marks such as `ooo` repeat one letter, and words do not.
#[derive(Default)]
struct Words {
    has_letter: bool,
    is_in_word: bool,
    end_of_last: Option<usize>,
}

impl Words {
    fn take(&mut self, previous: char, c: char, at: usize) {
        let is_letter = c.is_alphabetic();
        self.has_letter |= is_letter;
        let differs = previous.is_alphabetic() && !previous.eq_ignore_ascii_case(&c);
        // In Chinese or Korean, one character can be a word.
        self.is_in_word = is_letter && (self.is_in_word || differs || c >= '\u{2e80}');
        if self.is_in_word {
            self.end_of_last = Some(at + c.len_utf8());
        }
    }
}

/// If the character `c` at `at` ends a label or a sentence: how many bytes that ending takes.
fn ending(text: &str, at: usize, c: char, words: &Words) -> Option<(usize, Sort)> {
    let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
    let (has_word, follows_word) = (words.end_of_last.is_some(), words.end_of_last == Some(at));
    let is_digit = |c: char| c.is_ascii_digit();
    let is_alone = !before.ends_with(c) && !after.starts_with(c);
    let run_of = |signs: &[char]| text.len() - at - text[at..].trim_start_matches(signs).len();
    let label = |length| Some((length, Sort::Label));
    match c {
        // Not the colon in `12:30` or `C:\work`.
        ':' if is_alone && !(before.ends_with(is_digit) && after.starts_with(is_digit)) => {
            label(1).filter(|_| !after.starts_with(['\\', '/']))
        }
        '=' if is_alone && !after.starts_with('>') => label(1),
        '?' if has_word => label(run_of(&['?']) + choices(&text[at + run_of(&['?'])..])),
        '(' | '[' if has_word && choices(&text[at..]) > 0 => label(choices(&text[at..])),
        '>' | '→' if !before.ends_with('>') => {
            let name = before.trim_end_matches(['-', '=']);
            let is_arrow = c == '→' || name.len() < before.len();
            let follows_name = (has_word || is_arrow) && name.trim_end().ends_with(char::is_alphabetic);
            follows_name.then(|| (run_of(&[c]), Sort::Label))
        }
        '.' | '…' if has_word && (c == '…' || after.starts_with("..")) => Some((run_of(&['.', '…']), Sort::Prose)),
        '.' if has_word && after.starts_with(" . .") && before.trim_end().ends_with(char::is_alphabetic) => {
            Some((". . .".len(), Sort::Prose))
        }
        '.' if follows_word && after.starts_with(' ') => Some((1, Sort::Prose)),
        '!' | '。' if follows_word => Some((run_of(&[c]), Sort::Prose)),
        _ => None,
    }
}

/// The length of a leading `(y/n)` or `[Y/n]:`, else 0.
fn choices(text: &str) -> usize {
    let Some(inside) = text.trim_start().strip_prefix(['(', '[']) else { return 0 };
    let after = inside.trim_start_matches(|c: char| c.is_alphabetic() || c == '/');
    match after.strip_prefix([')', ']']) {
        Some(rest) if inside[..inside.len() - after.len()].contains('/') => {
            text.len() - rest.trim_start_matches([':', '?']).len()
        }
        _ => 0,
    }
}

/// The length of a shell's or a menu's `$` or `>>>`.
fn prompt_sign(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(['>', '$']);
    let length = text.len() - rest.len();
    ((1..=3).contains(&length) && (rest.is_empty() || rest.starts_with(' '))).then_some(length)
}

/// The length of the `3.`, `3)` or `3:` that numbers a line.
fn list_number(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest =
        text[digits..].strip_prefix(['.', ')', ':']).filter(|rest| digits > 0 && rest.starts_with([' ', '\t']))?;
    // NumPy prints a row of whole numbers as `1. 0. 3.`
    let next = rest.split_whitespace().next().unwrap_or_default();
    let is_numpy = next.trim_end_matches(']').strip_suffix('.').is_some_and(|number| number.parse::<i64>().is_ok());
    (!is_numpy).then_some(digits + 1)
}

/// A line under a title, or a code fence.
pub fn is_rule(text: &str) -> bool {
    text.trim().chars().take(SAMPLED_CHARS).all(|c| "-=_~`─═".contains(c))
}

fn without_arrows(token: &str) -> Cow<'_, str> {
    if token.contains('>') { token.replace("->", "").into() } else { token.into() }
}

fn wordless_sort(text: &str) -> Sort {
    let sample = &text[..text.floor_char_boundary(SAMPLED_CHARS)];
    let is_separator = |c: char| c.is_whitespace() || SEPARATORS.contains(&c);
    let (mut characters, mut symbols, has_bars) = (0, 0, sample.contains('|'));
    for token in sample.split(is_separator).filter(|token| !matches!(*token, "->" | "-->" | "=>" | "→")) {
        let unsigned = token.strip_prefix(['-', '+']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_placeholder = !has_bars && PLACEHOLDERS.contains(&token);
        for c in without_arrows(unsigned.unwrap_or(token)).chars() {
            if c.is_alphanumeric() || is_placeholder { characters += 1 } else { symbols += 1 }
        }
    }
    if characters > 0 && characters >= symbols { Sort::Values } else { Sort::Drawing }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Sort::{Drawing, Label, Prose, Values};
    use super::*;
    use crate::testing::seeded;

    fn split(text: &str) -> Vec<(Sort, &str)> {
        Line { start: 0, text }.segments().map(|segment| (segment.sort, segment.text)).collect()
    }

    #[test]
    fn labels_and_prompts_are_split_from_what_follows() {
        for (line, expected) in [
            ("Solution: +-+-+", &[(Label, "Solution:"), (Drawing, "+-+-+")][..]),
            ("Solution +-+-+", &[(Label, "Solution"), (Drawing, "+-+-+")]),
            ("File: Outcome: Win", &[(Label, "File:"), (Label, "Outcome:"), (Prose, "Win")]),
            ("Again? (y/n) K", &[(Label, "Again? (y/n)"), (Values, "K")]),
            ("Solving...-1 2", &[(Prose, "Solving..."), (Values, "-1 2")]),
            ("Press a key . . . K", &[(Prose, "Press a key . . ."), (Values, "K")]),
            ("答案:1 2", &[(Label, "答案:"), (Values, "1 2")]),
            (">>> 4", &[(Label, ">>>"), (Values, "4")]),
            ("row = 3.23326e+09", &[(Label, "row ="), (Values, "3.23326e+09")]),
            ("Path 1,2 --> 1,3", &[(Label, "Path"), (Values, "1,2 --> 1,3")]),
            ("1 0 N -> K", &[(Label, "1 0 N ->"), (Values, "K")]),
            ("3. 16", &[(Label, "3."), (Values, "16")]),
        ] {
            assert_eq!(split(line), expected);
        }
    }

    #[test]
    fn data_and_sentences_stay_whole() {
        for (line, sort) in [
            ("r ? 4 ?", Values),
            (". . . .", Values),
            ("1. 0. 3.", Values),
            ("| -1 | 2 |", Values),
            ("S>>>>|  |", Drawing),
            ("o---o---o", Drawing),
            ("|  |  |", Drawing),
            ("Visited 120 of 144", Prose),
            ("=== Assignment 2 ===", Prose),
            ("Started at 12:30", Prose),
        ] {
            assert_eq!(split(line), [(sort, line)]);
        }
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn nothing_but_blanks_is_lost(text in "([a-c]{1,4}|[0-9]|[ :=?>.!()/+|,…→答-]|\\. \\. \\.){0,16}") {
            let mut rebuilt = " ".repeat(text.len());
            for segment in (Line { start: 0, text: &text }).segments() {
                prop_assert!(!segment.text.is_empty());
                rebuilt.replace_range(segment.span().start..segment.span().end, segment.text);
            }
            prop_assert_eq!(rebuilt, text);
        }
    }
}
