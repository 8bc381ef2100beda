//! Bytes in whatever form an editor, a shell or a spreadsheet saved them, to one clean string.

use std::borrow::Cow;

use anstyle_parse::state::{State, state_change};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use rayon::prelude::*;

use super::{Binary, Text};

/// The detector is far slower than a solver, so it sees only this much, from where plain ASCII ends.
const DETECTED_BYTES: usize = 64 << 10;
/// The detector takes its hint as a top-level domain. This one makes it expect Windows-1252.
const WESTERN_DOMAIN: &[u8] = b"edu";
/// How many characters are looked at to tell text from a binary file.
const SNIFFED_CHARS: usize = 4096;
/// A larger text is looked through on every core.
const PARALLEL_BYTES: usize = 512 << 10;
/// This bounds memory. Past so many gaps, a column counts only the characters that were kept.
const MAX_DROPPED: usize = 1 << 20;
const NUL: char = '\0';
const BELL: char = '\x07';
const CTRL_Z: char = '\x1a';
const ESCAPE: char = '\x1b';

/// Characters that were left out just before `offset`, and still count towards a column.
#[derive(Debug)]
pub struct Dropped {
    pub offset: u32,
    pub chars: u32,
}

pub fn decode(bytes: Vec<u8>) -> Result<(String, Vec<Dropped>), Binary> {
    let text = undo_encoding(bytes);
    if is_binary(&text) {
        return Err(Binary);
    }
    Ok(if is_clean(&text) { (text, Vec::new()) } else { clean(&text) })
}

/// For settings and sheets: undoes the encoding and leaves out NULs, and changes nothing else.
pub fn to_string(bytes: Vec<u8>) -> String {
    let text = undo_encoding(bytes);
    if text.contains(NUL) { text.replace(NUL, "") } else { text }
}

impl Text {
    /// The encoding that chardetng finds. When the bytes are decoded, a byte order mark overrules it.
    pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
        // The detector weighs a letter by the two before it.
        let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..];
        let sample = &rest[..rest.len().min(DETECTED_BYTES)];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, sample.len() == rest.len());
        detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
    }
}

fn undo_encoding(mut bytes: Vec<u8>) -> String {
    match Text::encoding_of(&bytes).decode(&bytes).0 {
        Cow::Owned(text) => text,
        // After any byte order mark the bytes are valid UTF-8 already, so a large file needs no copy.
        Cow::Borrowed(text) => {
            let mark = bytes.len() - text.len();
            bytes.drain(..mark);
            String::from_utf8(bytes).unwrap_or_default()
        }
    }
}

/// A file is binary if it is a PDF, has many control characters, or has NULs without any ASCII text.
fn is_binary(text: &str) -> bool {
    let head = || text.chars().filter(|&c| c != NUL).take(SNIFFED_CHARS);
    let is_unprintable = |c: &char| c.is_control() && !c.is_whitespace() && !matches!(*c, BELL | CTRL_Z | ESCAPE);
    let unprintable = head().filter(is_unprintable).count();
    let has_many_controls = unprintable > 1 && unprintable * 50 > head().count();
    let has_ascii_text = head().any(|c| c.is_ascii_graphic() || c.is_ascii_whitespace());
    text.starts_with("%PDF-") || has_many_controls || (!has_ascii_text && text.contains(NUL))
}

/// Written without an early exit within a block, so that it compiles to vector instructions.
fn is_clean(text: &str) -> bool {
    let plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t');
    let is_plain = |part: &[u8]| part.chunks(4096).all(|block| block.iter().fold(true, |all, &byte| all & plain(byte)));
    match text.as_bytes() {
        small if small.len() <= PARALLEL_BYTES => is_plain(small),
        large => large.par_chunks(PARALLEL_BYTES).all(is_plain),
    }
}

fn clean(text: &str) -> (String, Vec<Dropped>) {
    let mut content = String::with_capacity(text.len());
    let mut dropped: Vec<Dropped> = Vec::new();
    // DOS tools end a file with Ctrl-Z.
    let mut rest = text.trim_end_matches([NUL, CTRL_Z]);
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, 0 | 0x0b..=0x0d | 0x1b | 0x80..)) {
        content.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = special(rest);
        let offset = content.len() as u32;
        let has_room = dropped.len() < MAX_DROPPED;
        match (replacement, dropped.last_mut()) {
            (Some(replacement), _) => content.push(replacement),
            (None, Some(last)) if last.offset == offset => last.chars += rest[..length].chars().count() as u32,
            (None, _) if has_room => dropped.push(Dropped { offset, chars: rest[..length].chars().count() as u32 }),
            (None, _) => {}
        }
        rest = &rest[length..];
    }
    content.push_str(rest);
    (content, dropped)
}

/// How many bytes the special form at the start of `rest` takes, and what stands for it.
fn special(rest: &str) -> (usize, Option<char>) {
    let first = rest.chars().next().unwrap_or(' ');
    let length = first.len_utf8();
    match first {
        '\r' => (line_end_length(rest), Some('\n')),
        '\u{85}' | '\u{2028}' | '\u{2029}' => (length, Some('\n')),
        ESCAPE => (escape_length(rest), None),
        NUL | '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => (length, None),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => (length, Some('-')),
        '\u{201c}' | '\u{201d}' => (length, Some('"')),
        '\u{ff01}'..='\u{ff5e}' => (length, char::from_u32(first as u32 - 0xff01 + 0x21)),
        blank if blank.is_whitespace() => (length, Some(' ')),
        other => (length, Some(other)),
    }
}

/// The length of the CR, CR LF or CR CR LF that begins `rest`, with any NULs inside it.
fn line_end_length(rest: &str) -> usize {
    let after_return = rest[1..].trim_start_matches(NUL);
    let after_returns = after_return.strip_prefix('\r').unwrap_or(after_return).trim_start_matches(NUL);
    after_returns.strip_prefix('\n').map_or(1, |next_line| rest.len() - next_line.len())
}

/// The length of the terminal escape that begins `rest`. One that is cut short ends with its line.
fn escape_length(rest: &str) -> usize {
    let mut state = State::Ground;
    for (at, c) in rest.char_indices() {
        // Only a window's title may hold more than ASCII.
        if matches!(c, '\r' | '\n') || (!c.is_ascii() && state != State::OscString) {
            return at;
        }
        if c.is_ascii() {
            match state_change(state, c as u8).0 {
                State::Ground => return at + 1,
                // This is the parser's way to say that the state stays the same.
                State::Anywhere => {}
                next => state = next,
            }
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: impl Into<Vec<u8>>) -> String {
        decode(bytes.into()).unwrap().0
    }

    #[test]
    fn every_encoding_gives_the_same_string() {
        let units = || "\u{feff}Zoë\r\n1 -1\r\n".encode_utf16();
        assert_eq!(decoded("\u{feff}Zoë\n1 -1\n"), "Zoë\n1 -1\n");
        assert_eq!(decoded(b"Zo\xeb\r1\xa0\x961\r"), "Zoë\n1 -1\n");
        for skip in [0, 1] {
            assert_eq!(decoded(units().skip(skip).flat_map(u16::to_le_bytes).collect::<Vec<_>>()), "Zoë\n1 -1\n");
            assert_eq!(decoded(units().skip(skip).flat_map(u16::to_be_bytes).collect::<Vec<_>>()), "Zoë\n1 -1\n");
        }
    }

    #[test]
    fn line_ends_escapes_and_look_alikes_are_made_plain() {
        assert_eq!(decoded("a\r\r\nb\r\rc\x1a"), "a\nb\n\nc");
        assert_eq!(decoded("\x1b[1;31m#\x1b(B\x1b[m \u{2212}\u{ff11}\u{200b}\x1b["), "# -1");
    }

    #[test]
    fn window_titles_are_dropped_and_a_broken_escape_keeps_to_its_line() {
        assert_eq!(decoded("\x1b]0;Zoë: ~\x071 \x1b]0;a\x072 \x1b]2;b\x1b\\3\x1b[?25h"), "1 2 3");
        assert_eq!(decoded("\x1b]0;cut short\n1\x1b\n2\x1b█"), "\n1\n2█");
    }

    #[test]
    fn nuls_are_invisible_but_count_as_columns() {
        let (text, dropped) = decode(b"1\0\0 2\0\n\0".to_vec()).unwrap();
        assert_eq!(text, "1 2\n");
        assert_eq!(dropped.iter().map(|gap| (gap.offset, gap.chars)).collect::<Vec<_>>(), [(1, 2), (3, 1)]);
        assert_eq!(decoded("\0".repeat(9000) + "1 2"), "1 2");
        assert_eq!(to_string(b"a\0=\x001\0".to_vec()), "a=1");
    }

    #[test]
    fn a_few_western_characters_are_read_as_windows_1252() {
        let names = "Zoë José Müller François Søren Åsa Núñez João Björn Chloé Weiß O’Brien Éloïse Šimon Günther \
                     Renée Inês Niccolò Jürgen Ångström Maël Anaïs Íñigo Jérôme Bjørn Þór Gonçalves Hämäläinen";
        let mut texts: Vec<String> = names.split(' ').map(|name| format!("Name,ID\r\n{name},1\r\n")).collect();
        texts.push(names.replace(' ', ",1\r\n"));
        for odd in ["\u{a0}", "–", "\u{a0}\u{a0}", "\u{a0}–", "—", "·", "×", "“", "…"] {
            for line in ["1_2 3\n", "_1 _1\n", "#_#_#\n", "Week 3 _ maze\n", "a_b", "Moves:_12\n"] {
                texts.extend([1, 50].map(|times| line.replace('_', odd).repeat(times)));
            }
        }
        texts.push("R\u{a0}B\u{a0}R\n".repeat(50));
        texts.push("#".repeat(2 * DETECTED_BYTES) + "\nZoë");
        texts.retain(|text| to_string(encoding_rs::WINDOWS_1252.encode(text).0.into_owned()) != *text);
        assert_eq!(texts, [""; 0]);
    }

    #[test]
    fn an_ascii_file_is_not_copied() {
        let bytes = b"# #\n".repeat(999);
        let address = bytes.as_ptr();
        assert_eq!(decode(bytes).unwrap().0.as_ptr(), address);
    }

    #[test]
    fn binary_files_are_no_text() {
        for bytes in
            [&b"%PDF-1.7\n1 2\n3\n"[..], &[0; 9000], &b"\x00\x80\xff".repeat(99), b"PK\x03\x04\x14\x00\x00\x00"]
        {
            assert_eq!(decode(bytes.to_vec()).err(), Some(Binary));
        }
    }
}
