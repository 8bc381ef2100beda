//! The one reader of text: decoding, lines split into segments and numbers, and diagnostics.
//!
//! Puzzles see a clean string and speak of byte offsets in it. Only here do offsets become the lines
//! and columns of the file as it was saved.

mod decode;
mod finding;
mod printable;
mod rows;
mod segment;
mod statement;
mod word_list;

use std::sync::OnceLock;

pub use decode::to_string;
pub use finding::{Finding, Span};
pub use printable::{as_html, counted, excerpt, listed, printable};
use rayon::prelude::*;
pub use rows::{Row, Rows, Token};
pub use segment::{Segment, Sort, is_rule};
pub use statement::{Certainty, Statement, Vocabulary, is_error_message};
pub use word_list::WordList;

use crate::budget::{Budget, OutOfTime};

/// A `kind:` header is sought within so many bytes.
const HEADER_BYTES: usize = 64 << 10;
/// Tiny in the unit tests, so that every one of them reads across seams.
const PIECE_BYTES: usize = if cfg!(test) { 24 } else { 256 << 10 };
/// Reading the clock costs little beside the work on a longer line.
const SHORT_LINE_BYTES: usize = 256;
const LINE_INDEX_BLOCK: usize = 16 << 10;

/// The bytes are no text in any encoding that we read.
#[derive(Debug, PartialEq, Eq)]
pub struct Binary;

/// A decoded file: LF line ends, plain blanks and hyphens, and no colour escapes.
#[derive(Debug)]
pub struct Text {
    content: String,
    /// Where the data begins: after the `kind:` header, if there is one.
    body: usize,
    dropped: Vec<decode::Dropped>,
    /// The number of line ends before each block, built on the first question about a line.
    line_index: OnceLock<Vec<usize>>,
}

/// A place in the file as it was saved, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A line without its line end.
#[derive(Debug, Clone, Copy)]
pub struct Line<'t> {
    pub start: usize,
    pub text: &'t str,
}

impl Line<'_> {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    /// For a loop over lines: checks the budget at every long line, and now and then among short ones.
    #[inline]
    pub fn check_budget(&self, round: usize, budget: &Budget) -> Result<(), OutOfTime> {
        if self.text.len() > SHORT_LINE_BYTES { budget.check() } else { budget.check_at(round) }
    }
}

impl Text {
    pub fn decode(bytes: Vec<u8>) -> Result<Self, Binary> {
        let (content, dropped) = decode::decode(bytes)?;
        let mut text = Self { content, body: 0, dropped, line_index: OnceLock::new() };
        text.body = text.header().map_or(0, |(line, _)| line.span().end);
        Ok(text)
    }

    /// For settings, where a dash or a blank inside a name must stay the one that it is.
    pub fn verbatim(content: &str) -> Self {
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        Self { content, body: 0, dropped: Vec::new(), line_index: OnceLock::new() }
    }

    /// The line `kind: NAME` that may open a file, and the name in it.
    pub fn header(&self) -> Option<(Line<'_>, &str)> {
        let padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let line = lines(self.head(), 0).find(|line| !line.text.trim_matches(padding).is_empty())?;
        let (key, name) = line.text.split_once(':')?;
        key.trim_matches(padding).eq_ignore_ascii_case("kind").then(|| (line, name.trim_matches(padding)))
    }

    /// The text after the header.
    pub fn body(&self) -> &str {
        &self.content[self.body..]
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        lines(&self.content, self.body)
    }

    /// The lines within `span`. The first and the last may be parts of lines.
    pub fn lines_in(&self, span: Span) -> impl Iterator<Item = Line<'_>> + Clone {
        lines(self.content.get(..span.end).unwrap_or_default(), span.start)
    }

    /// The whole lines within the first `bytes`, or `None` if the text is no longer than that.
    pub fn first_part(&self, bytes: usize) -> Option<Self> {
        let part = self.content.as_bytes().get(..self.body + bytes).filter(|part| part.len() < self.content.len())?;
        let end = memchr::memrchr(b'\n', &part[self.body..]).map_or(part.len(), |last| self.body + last + 1);
        let content = self.content[..self.content.floor_char_boundary(end)].to_owned();
        Some(Self { content, body: self.body, dropped: Vec::new(), line_index: OnceLock::new() })
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows::new(&self.content, self.body)
    }

    /// The rows within `span`, such as the numbers of one segment.
    pub fn rows_in(&self, span: Span) -> Rows<'_> {
        Rows::new(self.content.get(..span.end).unwrap_or_default(), span.start)
    }

    /// The rows from `offset` on, for finding a token again.
    pub fn rows_from(&self, offset: usize) -> Rows<'_> {
        Rows::new(&self.content, offset)
    }

    /// The text from `start` on in pieces for several cores, each cut just after a `seam`.
    pub fn pieces(&self, mut start: usize, seam: &str) -> Vec<Span> {
        let (bytes, mut pieces) = (self.content.as_bytes(), Vec::new());
        while let Some(found) =
            bytes.get(start + PIECE_BYTES..).and_then(|rest| memchr::memmem::find(rest, seam.as_bytes()))
        {
            let end = start + PIECE_BYTES + found + seam.len();
            pieces.push(Span::new(std::mem::replace(&mut start, end), end));
        }
        pieces.push(Span::new(start, bytes.len()));
        pieces
    }

    pub fn body_span(&self) -> Span {
        Span::new(self.body, self.content.len())
    }

    fn head(&self) -> &str {
        &self.content[..self.content.floor_char_boundary(HEADER_BYTES)]
    }

    /// The place just after the last visible character, for what a file lacks at its end.
    pub fn end(&self) -> Span {
        Span::at(self.content.trim_end().len())
    }

    pub fn slice(&self, span: Span) -> &str {
        self.content.get(span.start..span.end).unwrap_or_default()
    }

    pub fn line_number(&self, offset: usize) -> usize {
        let bytes = self.content.as_bytes();
        let line_ends = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
        let index = self.line_index.get_or_init(|| {
            let mut totals = vec![0];
            for block in bytes.chunks(LINE_INDEX_BLOCK) {
                totals.push(totals[totals.len() - 1] + line_ends(block));
            }
            totals
        });
        let offset = offset.min(bytes.len());
        let block = offset / LINE_INDEX_BLOCK;
        1 + index[block] + line_ends(&bytes[block * LINE_INDEX_BLOCK..offset])
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.content.floor_char_boundary(offset);
        let start = self.line_at(offset).start;
        let first = self.dropped.partition_point(|dropped| (dropped.offset as usize) < start);
        let on_line = self.dropped[first..].iter().take_while(|dropped| dropped.offset as usize <= offset);
        let hidden: usize = on_line.map(|dropped| dropped.chars as usize).sum();
        let column = 1 + self.content[start..offset].chars().count() + hidden;
        Position { line: self.line_number(offset), column }
    }

    /// The whole line that holds `offset`.
    pub fn line_at(&self, offset: usize) -> Line<'_> {
        let (before, after) = self.content.as_bytes().split_at(offset.min(self.content.len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len());
        Line { start, text: &self.content[start..end] }
    }
}

impl From<&str> for Text {
    /// For text that we made ourselves. Anything binary in it reads as empty.
    fn from(content: &str) -> Self {
        Self::decode(content.into()).unwrap_or_else(|Binary| Self::verbatim(""))
    }
}

/// `read` of each piece, in order. One piece starts no threads.
pub fn read_pieces<T: Send>(pieces: &[Span], read: impl Fn(Span) -> T + Sync) -> Vec<T> {
    match pieces {
        [only] => vec![read(*only)],
        _ => pieces.par_iter().map(|&piece| read(piece)).collect(),
    }
}

fn lines(content: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    std::iter::from_fn(move || {
        let rest = content.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = Line { start, text: &rest[..length] };
        start += length + 1;
        Some(line)
    })
}

/// Whether it is one or more digits, and nothing else.
pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_of(needle: char, saved: &str) -> (usize, usize) {
        let text = Text::from(saved);
        let Position { line, column } = text.position(text.content.find(needle).unwrap());
        (line, column)
    }

    #[test]
    fn positions_are_those_of_the_file_as_saved() {
        assert_eq!(position_of('!', "a\r\r\nb\rcé\u{a0}!"), (3, 4));
        assert_eq!(position_of('!', "\x1b[1ma\n\x1b[31mb\x1b[0m!"), (2, 11));
        assert_eq!(position_of('!', &format!("{}!", "x\n".repeat(20_000))), (20_001, 1));
    }

    #[test]
    fn the_header_is_named_and_then_passed_over() {
        let text = Text::from("\n Kind : Maze;;\n1 2\n");
        assert_eq!(text.header().map(|(_, name)| name), Some("Maze"));
        assert_eq!(text.body().trim(), "1 2");
        assert!(Text::from("title\nkind: maze\n").header().is_none());
    }
}
