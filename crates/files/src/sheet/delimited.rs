//! Sheets saved as text, in any locale.

use super::Row;

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
const BOM: &str = "\u{feff}";

pub fn line_ends(text: &str) -> usize {
    text.matches(['\r', '\n']).count() - text.matches("\r\n").count()
}

/// Where a quoted cell begins that runs over several lines and does not end as a cell does.
pub fn stray_quote(content: &str, delimiter: u8) -> Option<usize> {
    let (bytes, mut at) = (content.as_bytes(), 0);
    let parts_cells = |byte: &u8| [delimiter, b'\r', b'\n'].contains(byte);
    loop {
        let open = (at..bytes.len()).find(|&at| bytes[at] == b'"' && bytes[..at].last().is_none_or(parts_cells))?;
        at = open + 1;
        while at < bytes.len() && (bytes[at] != b'"' || bytes.get(at + 1) == Some(&b'"')) {
            at += 1 + usize::from(bytes[at] == b'"');
        }
        let is_closed = at < bytes.len() && bytes.get(at + 1).is_none_or(parts_cells);
        if !is_closed && content[open..at].contains(['\r', '\n']) {
            return Some(open);
        }
        at += 1;
    }
}

pub fn rows(content: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(content.as_bytes());
    let (mut line, mut counted_to) = (0, 0);
    // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
    reader.into_records().flatten().map(move |record| {
        let start = record.position().map_or(counted_to, |position| position.byte() as usize);
        let start = content.len() - content[start..].trim_start_matches(['\r', '\n']).len();
        line += line_ends(&content[counted_to..start]);
        counted_to = start;
        Row { cells: record.iter().map(str::to_owned).collect(), line }
    })
}

pub fn write(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8, with_bom: bool, with_crlf: bool) -> Vec<u8> {
    let terminator = if with_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    let start = if with_bom { BOM.as_bytes().to_vec() } else { Vec::new() };
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).terminator(terminator).flexible(true).from_writer(start);
    // Writing to memory cannot fail.
    let _ = rows.into_iter().try_for_each(|row| writer.write_record(row));
    writer.into_inner().unwrap_or_default()
}
