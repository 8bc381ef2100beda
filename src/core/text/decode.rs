//! Bytes in whatever form an editor, a shell or a spreadsheet saved them, to one clean string.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Binary;

const SNIFFED_BYTES: usize = 4096;
const ESCAPE: char = '\x1b';

/// Characters that were left out just before `offset`, and still count towards a column.
#[derive(Debug)]
pub struct Dropped {
    pub offset: u32,
    pub chars: u32,
}

pub fn decode(bytes: Vec<u8>) -> Result<(String, Vec<Dropped>), Binary> {
    let text = to_string(bytes);
    if is_binary(&text) {
        return Err(Binary);
    }
    Ok(if is_clean(&text) { (text, Vec::new()) } else { clean(&text) })
}

/// Undoes the encoding, and nothing else.
pub fn to_string(bytes: Vec<u8>) -> String {
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    match marked.or_else(|| unmarked_utf16(&bytes)) {
        Some(encoding) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()),
    }
}

/// Puzzle files are nearly all ASCII, so in UTF-16 every other byte is zero.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(SNIFFED_BYTES)].as_chunks::<2>();
    let mostly = |zero: usize| {
        let ascii = pairs.iter().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count();
        pairs.len() > 1 && ascii * 4 >= pairs.len() * 3
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find_map(|(zero, encoding)| mostly(zero).then_some(encoding))
}

fn is_binary(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(SNIFFED_BYTES)];
    let unprintable = |c: &char| c.is_control() && !c.is_whitespace() && !matches!(*c, ESCAPE | '\x1a');
    let count = head.chars().filter(unprintable).count();
    head.starts_with("%PDF-") || (count > 1 && count * 50 > head.len())
}

/// Written without an early exit within a block, so that it compiles to vector instructions.
fn is_clean(text: &str) -> bool {
    let plain = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t');
    text.as_bytes().chunks(4096).all(|block| block.iter().fold(true, |all, &byte| all & plain(byte)))
}

fn clean(text: &str) -> (String, Vec<Dropped>) {
    let mut content = String::with_capacity(text.len());
    let mut dropped: Vec<Dropped> = Vec::new();
    // C programs write their strings' terminator, and DOS tools end a file with Ctrl-Z.
    let mut rest = text.strip_suffix(['\0', '\x1a']).unwrap_or(text);
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, 0x0b..=0x0d | 0x1b | 0x80..)) {
        content.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, replacement) = special(rest);
        let offset = content.len() as u32;
        match (replacement, dropped.last_mut()) {
            (Some(replacement), _) => content.push(replacement),
            (None, Some(last)) if last.offset == offset => last.chars += rest[..length].chars().count() as u32,
            (None, _) => dropped.push(Dropped { offset, chars: rest[..length].chars().count() as u32 }),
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
        '\r' => (["\r\r\n", "\r\n"].iter().find(|end| rest.starts_with(*end)).map_or(1, |end| end.len()), Some('\n')),
        '\u{85}' | '\u{2028}' | '\u{2029}' => (length, Some('\n')),
        ESCAPE => (escape_length(rest.as_bytes()), None),
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => (length, None),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => (length, Some('-')),
        '\u{201c}' | '\u{201d}' => (length, Some('"')),
        '\u{ff01}'..='\u{ff5e}' => (length, char::from_u32(first as u32 - 0xff01 + 0x21)),
        blank if blank.is_whitespace() => (length, Some(' ')),
        other => (length, Some(other)),
    }
}

/// A terminal's control sequence: `ESC [`, parameters, and a final letter; or `ESC ( B` from `tput`.
fn escape_length(bytes: &[u8]) -> usize {
    match bytes {
        [_, b'[', rest @ ..] => {
            let parameters = rest.iter().take_while(|byte| (b'0'..=b'?').contains(byte)).count();
            2 + parameters + usize::from(rest.get(parameters).is_some_and(u8::is_ascii_alphabetic))
        }
        [_, b'(', b'B', ..] => 3,
        _ => 1,
    }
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
    fn binary_files_are_no_text() {
        for bytes in [&b"%PDF-1.7\n1 2\n3\n"[..], &b"\x00\x80\xff".repeat(99), b"PK\x03\x04\x14\x00\x00\x00"] {
            assert_eq!(decode(bytes.to_vec()).err(), Some(Binary));
        }
    }
}
