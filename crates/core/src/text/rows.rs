//! A cursor over the lines of a file as numbers and words.

use super::{Line, Segment, Sort, Span, excerpt};

/// No puzzle has a longer row. The rest of such a line is passed over, which bounds memory.
const MAX_TOKENS: usize = 1024;

/// Besides blanks: what spreadsheets and programs put between and around numbers.
const SEPARATORS: &[u8] = b" \t,;\"|[](){}";

const ENDS_TOKEN: [bool; 256] = {
    let mut table = [false; 256];
    let mut index = 0;
    while index < SEPARATORS.len() {
        table[SEPARATORS[index] as usize] = true;
        index += 1;
    }
    table[b'\n' as usize] = true;
    table
};

/// A number or a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    start: u32,
    end: u32,
    /// A whole number, saturated at the ends of the type.
    pub number: Option<i64>,
}

impl Token {
    pub fn span(&self) -> Span {
        Span::new(self.start as usize, self.end as usize)
    }
}

/// A line that holds at least one token.
#[derive(Debug, Clone, Copy)]
pub struct Row<'r> {
    content: &'r str,
    pub tokens: &'r [Token],
    line: Span,
    /// How many of the tokens are no numbers.
    words: usize,
}

impl<'r> Row<'r> {
    /// From the first token to the last.
    pub fn span(&self) -> Span {
        Span::new(self.tokens[0].start as usize, self.tokens[self.tokens.len() - 1].end as usize)
    }

    /// The whole line, separators included.
    pub fn line(&self) -> Line<'r> {
        Line { start: self.line.start, text: &self.content[self.line.start..self.line.end] }
    }

    /// The labels before the first token, if the row came from [`Rows::next_values`].
    pub fn label(&self) -> Option<&'r str> {
        let before = &self.content[self.line.start..self.tokens[0].start as usize];
        before.bytes().any(|byte| !ENDS_TOKEN[usize::from(byte)]).then(|| before.trim())
    }

    pub fn word(&self, token: &Token) -> &'r str {
        &self.content[token.start as usize..token.end as usize]
    }

    /// [`Row::word`], for loops that cannot afford its checks.
    #[inline]
    pub fn bytes(&self, token: &Token) -> &'r [u8] {
        &self.content.as_bytes()[token.start as usize..token.end as usize]
    }

    /// A token as a message may quote it.
    pub fn quote(&self, token: &Token) -> String {
        excerpt(self.word(token))
    }

    /// A second cursor, for looking ahead to the rows after this one.
    pub fn following(&self) -> Rows<'r> {
        Rows::new(self.content, self.line.end)
    }

    pub fn is_numbers(&self) -> bool {
        self.words == 0
    }
}

pub struct Rows<'t> {
    content: &'t str,
    at: usize,
    tokens: Vec<Token>,
}

impl<'t> Rows<'t> {
    pub(super) fn new(content: &'t str, at: usize) -> Self {
        Self { content, at, tokens: Vec::new() }
    }

    /// Passes over the lines that `take` reads itself. It gets the rest of the text, and returns their length.
    #[inline(always)]
    pub fn skip_lines(&mut self, take: impl FnOnce(&[u8]) -> usize) {
        self.at += take(self.content.as_bytes().get(self.at..).unwrap_or_default());
    }

    /// Goes on from `offset`, past text that the caller has read by itself.
    #[inline]
    pub fn skip_to(&mut self, offset: usize) {
        self.at = offset;
    }

    /// The next line that is not blank.
    #[inline(always)]
    pub fn next_row(&mut self) -> Option<Row<'_>> {
        let (line, words) = self.advance();
        self.row(line, words)
    }

    /// Likewise, but where labels stand before values on one line, the row holds only the values.
    /// [`Row::label`] has the rest.
    #[inline(always)]
    pub fn next_values(&mut self) -> Option<Row<'_>> {
        let (line, words) = self.advance();
        // No label is a single letter, so rows such as `3 4 E` need no splitting.
        let is_plain = |token: &Token| {
            token.number.is_some()
                || (token.end == token.start + 1 && self.content.as_bytes()[token.start as usize].is_ascii_alphabetic())
        };
        let words = if words == 0 || self.tokens.iter().all(is_plain) { words } else { self.skip_labels(line, words) };
        self.row(line, words)
    }

    #[cold]
    fn skip_labels(&mut self, line: Span, words: usize) -> usize {
        let whole = Line { start: line.start, text: &self.content[line.start..line.end] };
        match whole.last_segment() {
            Some(Segment { sort: Sort::Values, start, .. }) if start > whole.trimmed().start => {
                self.at = start;
                self.advance().1
            }
            _ => words,
        }
    }

    #[inline(always)]
    fn row(&self, line: Span, words: usize) -> Option<Row<'_>> {
        (!self.tokens.is_empty()).then_some(Row { content: self.content, tokens: &self.tokens, line, words })
    }

    /// Takes the tokens of the next line that has any. Returns the line, and how many are no numbers.
    #[inline(always)]
    fn advance(&mut self) -> (Span, usize) {
        let bytes = self.content.as_bytes();
        let (mut at, mut line_start, mut words) = (self.at, self.at, 0);
        self.tokens.clear();
        loop {
            at = short_numbers(bytes, at, &mut self.tokens);
            let Some(&byte) = bytes.get(at) else { break };
            if byte == b'\n' && !self.tokens.is_empty() {
                break;
            } else if ENDS_TOKEN[usize::from(byte)] {
                at += 1;
                line_start = if byte == b'\n' { at } else { line_start };
            } else if self.tokens.len() >= MAX_TOKENS {
                at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at);
            } else {
                let token = any_token(bytes, at);
                words += usize::from(token.number.is_none());
                self.tokens.push(token);
                at = token.end as usize;
                if bytes.get(at) == Some(&b'\n') {
                    break;
                }
            }
        }
        self.at = at + 1;
        (Span::new(line_start, at), words)
    }
}

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Takes the plain numbers in the next 16 bytes of a line, and returns where it stopped.
///
/// Nearly every token is one of these, and their lengths defeat the branch predictor. So where they
/// end is found for all of them at once, and no number has to wait for the one before it.
#[inline(always)]
fn short_numbers(bytes: &[u8], at: usize, tokens: &mut Vec<Token>) -> usize {
    let Some(window) = bytes.get(at..).and_then(<[u8]>::first_chunk::<24>).filter(|_| tokens.len() + 8 < MAX_TOKENS)
    else {
        return at;
    };
    let digits = |from: usize| {
        u64::from_le_bytes(*window[from & 15..].first_chunk().unwrap_or(&[0; 8])) ^ (EACH_BYTE * u64::from(b'0'))
    };
    let not_digits = |from: usize| {
        let high_bits = (digits(from) | ((digits(from) & (EACH_BYTE * 0x7f)) + EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
        // The multiplication gathers the eight high bits into the top byte.
        high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56
    };
    let (mut ends, mut start) = (not_digits(0) | not_digits(8) << 8, 0);
    while ends != 0 {
        let end = ends.trailing_zeros() as usize & 15;
        if !ENDS_TOKEN[usize::from(window[end])] || end - start > 8 {
            break;
        }
        if end > start {
            // Neighbouring digits, then pairs, then fours are each joined by one multiplication.
            let value = digits(start) << (64 - 8 * (end - start));
            let value = (value.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
            let value = (value.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
            let value = value.wrapping_mul(10_000 << 32 | 1) >> 32;
            tokens.push(Token { start: (at + start) as u32, end: (at + end) as u32, number: Some(value as i64) });
        }
        if window[end] == b'\n' {
            return at + end;
        }
        (start, ends) = (end + 1, ends & (ends - 1));
    }
    at + start
}

#[inline(always)]
fn any_token(bytes: &[u8], start: usize) -> Token {
    let rest = &bytes[start..];
    let length = rest.iter().position(|&byte| ENDS_TOKEN[usize::from(byte)]).unwrap_or(rest.len());
    Token {
        start: start as u32,
        end: (start + length) as u32,
        number: if rest[0] > b'9' { None } else { whole_number(&rest[..length]) },
    }
}

/// Also reads `+4` and `4.0`, as spreadsheets and data frames write a 4.
fn whole_number(word: &[u8]) -> Option<i64> {
    let (sign, unsigned) = match word {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, word),
    };
    let (digits, tail) = unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count());
    // Three zeros might be a thousand.
    if digits.is_empty() || !matches!(tail, b"" | b".0" | b".00") {
        return None;
    }
    let append = |value: i64, digit: &u8| value.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
    // Twenty digits saturate, however many follow.
    Some(sign * digits.iter().skip_while(|&&digit| digit == b'0').take(20).fold(0, append))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn numbers(content: &str) -> Vec<Vec<Option<i64>>> {
        let mut rows = Rows::new(content, 0);
        std::iter::from_fn(|| Some(rows.next_row()?.tokens.iter().map(|token| token.number).collect())).collect()
    }

    #[test]
    fn separators_and_blank_lines_mean_nothing() {
        let expected = [vec![Some(1), Some(-1), Some(4)], vec![None, Some(i64::MAX), None]];
        assert_eq!(numbers("\n,,,\n\"1\";\t-1 ,[4.0]\n\n 2x 99999999999999999999 1.000"), expected);
    }

    #[test]
    fn an_endless_line_takes_bounded_memory() {
        let rows = numbers(&format!("{}\n2", "1 ".repeat(5000)));
        assert_eq!((rows[0].len(), &rows[1]), (MAX_TOKENS, &vec![Some(2)]));
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn the_short_path_agrees_with_plain_splitting(text in "([0-9]{1,3}[ \n]|[0-9]{0,10}[a:/é ,.\n+-]){0,40}") {
            let number = |word: &str| whole_number(word.as_bytes());
            let words = |line: &str| line.split([' ', ',']).filter(|word| !word.is_empty()).map(number).collect();
            let plain: Vec<Vec<_>> = text.lines().map(words).filter(|row: &Vec<_>| !row.is_empty()).collect();
            prop_assert_eq!(numbers(&text), plain);
        }
    }
}
