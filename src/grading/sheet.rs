//! CSV as spreadsheets save it, in any locale.

use super::Halt;
use crate::inbox::RelPath;
use crate::text::{Finding, Text, listed, to_string};

const BOM: &str = "\u{feff}";
/// Titles and notes above the header.
const MOST_TITLE_ROWS: usize = 10;

pub struct Row {
    pub cells: Vec<String>,
    line: usize,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

pub struct Sheet {
    path: RelPath,
    content: String,
    pub rows: Vec<Row>,
    /// Which row is the header.
    pub header: usize,
    delimiter: u8,
    /// False for UTF-8 without a mark. Anything else is written back with one.
    is_marked: bool,
}

/// A column's name without what may vary in it.
fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Sheet {
    /// Finds the delimiter and the row under which all the columns of one of `headers` appear.
    pub fn parse(path: &RelPath, bytes: Vec<u8>, headers: &[&[&str]]) -> Result<Self, Halt> {
        let is_marked = bytes.starts_with(BOM.as_bytes()) || bytes.contains(&0) || str::from_utf8(&bytes).is_err();
        let content = to_string(bytes);
        let is_header = |row: &Row| {
            headers.iter().any(|names| names.iter().all(|name| row.cells.iter().any(|cell| plain(cell) == plain(name))))
        };
        let found = [b',', b';', b'\t', b'|'].into_iter().filter_map(|delimiter| {
            let (header, row) =
                rows(&content, delimiter).take(MOST_TITLE_ROWS + 1).enumerate().find(|(_, row)| is_header(row))?;
            Some((row.cells.len(), delimiter, header))
        });
        let Some((_, delimiter, header)) = found.rev().max_by_key(|&(columns, ..)| columns) else {
            let text = Text::verbatim(&content);
            let why = Finding::new("bad-sheet", "no row names the columns")
                .mend(format!("begin with a row that has {}", listed(headers[0])));
            return Err(Halt::stopped(
                path,
                &Finding { span: text.lines().next().map(|line| line.span()), ..why },
                Some(&text),
            ));
        };
        let sheet = Self {
            path: path.clone(),
            rows: rows(&content, delimiter).collect(),
            content,
            header,
            delimiter,
            is_marked,
        };
        sheet.refuse_torn_rows()?;
        Ok(sheet)
    }

    fn refuse_torn_rows(&self) -> Result<(), Halt> {
        let columns = self.rows[self.header].cells.len();
        if let Some(row) = self.body().find(|row| (columns..row.cells.len()).any(|column| !row.cell(column).is_empty()))
        {
            let why = Finding::new("bad-sheet", format!("this row has more than the header's {columns} cells"));
            return Err(self.stop(row, why.mend("put quotes around a cell that holds the separator")));
        }
        // A quote that is never closed swallows every row below it.
        let swallowed = self
            .rows
            .last()
            .filter(|last| last.cells.last().is_some_and(|cell| cell.trim_end().contains(['\n', '\r'])));
        match swallowed.filter(|_| !self.content.trim_end().ends_with('"')) {
            Some(row) => Err(self.stop(row, Finding::new("bad-sheet", "a quote in this row is never closed"))),
            None => Ok(()),
        }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.rows[self.header].cells.iter().position(|cell| plain(cell) == plain(name))
    }

    /// The rows below the header that hold something. A header that comes again is passed over.
    pub fn body(&self) -> impl Iterator<Item = &Row> {
        self.rows[self.header + 1..].iter().filter(|row| !row.is_blank() && row.cells != self.rows[self.header].cells)
    }

    pub fn stop(&self, row: &Row, why: Finding) -> Halt {
        let text = Text::verbatim(&self.content);
        Halt::stopped(
            &self.path,
            &Finding { span: text.lines().nth(row.line).map(|line| line.span()), ..why },
            Some(&text),
        )
    }

    pub fn line_number(row: &Row) -> usize {
        row.line + 1
    }

    /// Whether its numbers have a decimal comma, which only another delimiter leaves room for.
    pub fn has_decimal_comma(&self) -> bool {
        let is_decimal = |mark: char| {
            self.body().flat_map(|row| &row.cells).any(|cell| {
                cell.split_once(mark).is_some_and(|(a, b)| super::id::is_number(a) && super::id::is_number(b))
            })
        };
        self.delimiter != b',' && (is_decimal(',') || (self.delimiter == b';' && !is_decimal('.')))
    }

    /// Other rows in this sheet's form.
    pub fn write_like(&self, rows: &[Vec<String>]) -> Vec<u8> {
        write(rows, self.delimiter, self.is_marked, self.content.contains("\r\n"))
    }
}

fn rows(content: &str, delimiter: u8) -> impl Iterator<Item = Row> {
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
        let passed = &content[counted_to..start];
        line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        counted_to = start;
        Row { cells: record.iter().map(str::to_owned).collect(), line }
    })
}

pub fn write(rows: &[Vec<String>], delimiter: u8, with_bom: bool, with_crlf: bool) -> Vec<u8> {
    let terminator = if with_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    let start = if with_bom { BOM.as_bytes().to_vec() } else { Vec::new() };
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).terminator(terminator).flexible(true).from_writer(start);
    // Writing to memory cannot fail.
    let _ = rows.iter().try_for_each(|row| writer.write_record(row));
    writer.into_inner().unwrap_or_default()
}

/// Keeps a spreadsheet from taking somebody's text for a formula.
pub fn as_text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{}", if is_formula { "'" } else { "" }, crate::text::printable(cell))
}

/// An id as it was typed, unless a spreadsheet has rounded it beyond recovery.
pub fn id_in<'r>(sheet: &Sheet, row: &'r Row, column: usize) -> Result<&'r str, Halt> {
    let cell = row.cell(column);
    let id = cell
        .strip_prefix("=\"")
        .and_then(|quoted| quoted.strip_suffix('"'))
        .or(cell.strip_prefix('\''))
        .unwrap_or(cell);
    if id
        .to_ascii_uppercase()
        .split_once("E+")
        .is_some_and(|(digits, _)| digits.replace(',', ".").parse::<f64>().is_ok())
    {
        let why = Finding::new("bad-sheet", format!("a spreadsheet has rounded this id to {id}"));
        return Err(sheet.stop(row, why.mend("format the column as text, and enter the ids again")));
    }
    Ok(id.strip_suffix(".0").filter(|number| super::id::is_number(number)).unwrap_or(id))
}
