//! The grader's sheets: workbooks, and text as spreadsheets save it.

mod delimited;
#[cfg(test)]
mod tests;
mod workbook;

use encoding_rs::{Encoding, UTF_8};
use puzzledrop_core::text::{Finding, Text, is_number, printable, to_string};

pub use self::delimited::write;
use self::delimited::{DELIMITERS, line_ends, rows, stray_quote};
use crate::{Folder, InputError, Item, RelPath};

const EXTENSIONS: [&str; 6] = ["csv", "tsv", "txt", "xlsx", "ods", "xls"];
/// Titles and notes above the header.
const MOST_TITLE_ROWS: usize = 10;
/// So many rows are read in search of the header.
const SAMPLE_ROWS: usize = 1000;

pub struct Row {
    pub cells: Vec<String>,
    line: usize,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    /// Which cell holds `name`, whatever its letter case, blanks and punctuation.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| plain(cell) == plain(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// A row that holds only a rule or a code fence counts as blank too.
    fn is_blank(&self) -> bool {
        !self.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
    }
}

pub struct Sheet {
    path: RelPath,
    /// The text that errors quote. For a workbook it has a line for each row.
    content: String,
    pub rows: Vec<Row>,
    /// Which row is the header.
    pub header: usize,
    delimiter: u8,
    /// The encoding that it was saved in, and whether a byte order mark said so.
    encoding: &'static Encoding,
    has_bom: bool,
}

/// A column's name, normalised for comparing.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Sheet {
    /// Whether a file of this name is a sheet called `stem`, in any letter case.
    pub fn is_named(name: &[u8], stem: &str) -> bool {
        EXTENSIONS.iter().any(|extension| name.eq_ignore_ascii_case(format!("{stem}.{extension}").as_bytes()))
    }

    /// The name of a sheet's file without its extension, or `None` for any other file.
    pub fn stem(name: &str) -> Option<&str> {
        name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| Self::is_named(name.as_bytes(), stem))
    }

    /// The one sheet called `stem` at the top of the folder. Two of them stop the grading.
    pub fn find<'f>(folder: &Folder<'f>, stem: &str) -> Result<Option<&'f Item>, InputError> {
        let mut found = folder.items.iter().filter(|item| {
            !item.is_folder() && item.path.is_directly_in(folder.path) && Self::is_named(item.path.name(), stem)
        });
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                let why = Finding::new("bad-sheet", format!("{} is here too, and only one can count", first.path));
                Err(InputError::invalid(&second.path, &why.hint("remove one of the two"), None))
            }
            (only, _) => Ok(only),
        }
    }

    /// Reads a sheet, or gives `None` if it holds nothing at all.
    ///
    /// The header is the first row that `is_header` accepts, given the first rows below it. If there is none,
    /// `no_header` words the error for the row that looks most like one. Of a workbook, the first worksheet with a
    /// header is read.
    pub fn read(
        item: &Item,
        is_header: &dyn Fn(&Row, &[Row]) -> bool,
        no_header: &dyn Fn(&Row) -> Finding,
    ) -> Result<Option<Self>, InputError> {
        let bytes = item.read().map_err(|unread| InputError::unread(&item.path, unread))?;
        let mut readings = if workbook::is_workbook(&bytes) {
            let worksheets = item.check_unpacked_size(&bytes).and_then(|()| workbook::worksheets(&bytes));
            let worksheets = worksheets.map_err(|why| InputError::invalid(&item.path, &why, None))?;
            worksheets.into_iter().map(|rows| Self::of_worksheet(&item.path, rows)).collect()
        } else {
            vec![Self::of_text(&item.path, bytes, is_header)]
        };
        readings.retain(|sheet| !sheet.rows.iter().all(Row::is_blank));
        let found =
            readings.iter().enumerate().find_map(|(index, sheet)| Some((index, find_header(&sheet.rows, is_header)?)));
        let Some((index, header)) = found else {
            let Some(sheet) = readings.first() else { return Ok(None) };
            let row = &sheet.rows[likeliest_header(&sheet.rows).unwrap_or(0)];
            return Err(sheet.stop(row, no_header(row)));
        };
        let sheet = Self { header, ..readings.swap_remove(index) };
        sheet.refuse_torn_rows()?;
        Ok(Some(sheet))
    }

    /// The delimiter is the one that gives a header, and then the one that gives it the most columns.
    fn of_text(path: &RelPath, bytes: Vec<u8>, is_header: &dyn Fn(&Row, &[Row]) -> bool) -> Self {
        let (encoding, has_bom) = (Text::encoding_of(&bytes), Encoding::for_bom(&bytes).is_some());
        let content = to_string(bytes);
        let merit = |&delimiter: &u8| {
            let sample: Vec<Row> = rows(&content, delimiter).take(SAMPLE_ROWS).collect();
            let header = find_header(&sample, is_header);
            (header.is_some(), header.or_else(|| likeliest_header(&sample)).map(|at| sample[at].cells.len()))
        };
        let delimiter = DELIMITERS.into_iter().rev().max_by_key(merit).unwrap_or(b',');
        let rows = rows(&content, delimiter).collect();
        Self { path: path.clone(), content, rows, header: 0, delimiter, encoding, has_bom }
    }

    /// What is written like a worksheet is the CSV that Excel opens rightly.
    fn of_worksheet(path: &RelPath, rows: Vec<Row>) -> Self {
        let mut lines = Vec::new();
        for row in &rows {
            lines.resize(row.line, String::new());
            lines.push(row.cells.join(", ").replace(['\r', '\n', '"'], " "));
        }
        let content = lines.join("\r\n");
        Self { path: path.clone(), content, rows, header: 0, delimiter: b',', encoding: UTF_8, has_bom: true }
    }

    pub fn path(&self) -> &RelPath {
        &self.path
    }

    fn refuse_torn_rows(&self) -> Result<(), InputError> {
        let columns = self.rows[self.header].cells.len();
        if let Some(row) = self.body().find(|row| (columns..row.cells.len()).any(|column| !row.cell(column).is_empty()))
        {
            let why = Finding::new("bad-sheet", format!("this row has more than the header's {columns} cells"));
            return Err(self.stop(row, why.hint("put quotes around a cell that holds the separator")));
        }
        match stray_quote(&self.content, self.delimiter) {
            Some(at) => {
                let row = Row { cells: Vec::new(), line: line_ends(&self.content[..at]) };
                Err(self.stop(
                    &row,
                    Finding::new("bad-sheet", "a quote in this row is not closed, and swallows the rows below"),
                ))
            }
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

    pub fn stop(&self, row: &Row, why: Finding) -> InputError {
        let text = Text::verbatim(&self.content);
        InputError::invalid(
            &self.path,
            &Finding { span: text.lines().nth(row.line).map(|line| line.span()), ..why },
            Some(&text),
        )
    }

    pub fn line_number(row: &Row) -> usize {
        row.line + 1
    }

    /// Whether its numbers have a decimal comma. With no sign of either, semicolons imply one.
    pub fn has_decimal_comma(&self) -> bool {
        let is_decimal = |mark: char| {
            self.body()
                .flat_map(|row| &row.cells)
                .any(|cell| cell.split_once(mark).is_some_and(|(a, b)| is_number(a) && is_number(b)))
        };
        !is_decimal('.') && (is_decimal(',') || self.delimiter == b';')
    }

    /// Other rows with this sheet's separator, line ends and encoding. UTF-16, which no course site takes,
    /// becomes UTF-8 with a byte order mark.
    pub fn write_like(&self, rows: Vec<Vec<String>>) -> Vec<u8> {
        let utf8 = write(rows, self.delimiter, self.has_bom, self.content.contains("\r\n"));
        self.encoding.encode(&String::from_utf8_lossy(&utf8)).0.into_owned()
    }
}

fn find_header(rows: &[Row], is_header: &dyn Fn(&Row, &[Row]) -> bool) -> Option<usize> {
    (0..rows.len().min(MOST_TITLE_ROWS + 1)).find(|&at| is_header(&rows[at], &rows[at + 1..]))
}

/// The first of the fullest rows at the top.
fn likeliest_header(rows: &[Row]) -> Option<usize> {
    let filled = |&at: &usize| rows[at].cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    (0..rows.len().min(MOST_TITLE_ROWS + 1)).rev().max_by_key(filled)
}

/// Keeps a spreadsheet from taking somebody's text for a formula. A lone `-` is how course sites write "nothing".
pub fn guarded(cell: &str) -> String {
    if is_formula(cell) { format!("'{cell}") } else { cell.to_owned() }
}

/// A cell as it was before it was [`guarded`].
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text) || text.starts_with('\'')).unwrap_or(cell)
}

fn is_formula(cell: &str) -> bool {
    cell.trim() != "-" && (cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']))
}

/// Somebody's text as a cell of one line, which is neither a formula nor a terminal's command.
pub fn as_text(cell: &str) -> String {
    guarded(&printable(cell))
}

/// An id as it was typed, unless a spreadsheet has rounded it beyond recovery.
pub fn id_in<'r>(sheet: &Sheet, row: &'r Row, column: usize) -> Result<&'r str, InputError> {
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
        return Err(sheet.stop(row, why.hint("format the column as text, and enter the ids again")));
    }
    Ok(id.strip_suffix(".0").filter(|number| is_number(number)).unwrap_or(id))
}
