//! Workbooks (.xlsx, .ods and .xls), with each cell as the text that a person sees in it.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use puzzledrop_core::puzzle::past_limit;
use puzzledrop_core::text::Finding;

use super::Row;

/// One stray cell in a far corner makes a worksheet this large at no cost to the file.
const MAX_CELLS: usize = 5_000_000;
const MAX_ROWS: u32 = 1 << 20;
/// Spreadsheets keep so many digits of a number, and the rest is noise from binary fractions.
const SIGNIFICANT_DIGITS: usize = 15;

/// The text of the cells that hold any, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

/// The content decides, because Blackboard calls its tab-separated text `.xls`.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The rows of each worksheet that is not hidden.
pub fn worksheets(bytes: &[u8]) -> Result<Vec<Vec<Row>>, Finding> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| broken("it is damaged, has a password, or is no spreadsheet"))?;
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let mut room = MAX_CELLS;
    let mut worksheets = Vec::new();
    for sheet in listed {
        let cells = match &mut workbook {
            Sheets::Xlsx(xlsx) => formatted_cells(xlsx, &sheet.name)?,
            other => plain_cells(other, &sheet.name)?,
        };
        worksheets.push(rows(cells, &mut room)?);
    }
    Ok(worksheets)
}

/// Only for .xlsx does the library tell a cell's number format.
fn formatted_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Cells, Finding> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(broken)?;
    let mut cells = Cells::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = shown(&cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
        if !text.is_empty() {
            cells.insert(cell.get_position(), text);
        }
        if cells.len() > MAX_CELLS {
            return Err(too_many_cells());
        }
    }
    Ok(cells)
}

fn plain_cells(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Cells, Finding> {
    let range = workbook.worksheet_range(name).map_err(broken)?;
    if range.height() * range.width() > MAX_CELLS {
        return Err(too_many_cells());
    }
    let (top, left) = range.start().unwrap_or_default();
    let cells =
        range.used_cells().map(|(row, column, value)| ((top + row as u32, left + column as u32), shown(value, "")));
    Ok(cells.filter(|(_, text)| !text.is_empty()).collect())
}

/// The rows that hold something, all equally wide, as a spreadsheet would save them in CSV.
fn rows(cells: Cells, room: &mut usize) -> Result<Vec<Row>, Finding> {
    let width = cells.keys().map(|&(_, column)| column as usize + 1).max().unwrap_or(0);
    let mut rows: Vec<Row> = Vec::new();
    for ((line, column), text) in cells {
        if rows.last().is_none_or(|row| row.line != line as usize) {
            *room = room.checked_sub(width).filter(|_| line < MAX_ROWS).ok_or_else(too_many_cells)?;
            rows.push(Row { cells: vec![String::new(); width], line: line as usize });
        }
        if let Some(row) = rows.last_mut() {
            row.cells[column as usize] = text;
        }
    }
    Ok(rows)
}

fn shown(value: &Data, format: &str) -> String {
    match value {
        Data::Float(value) if format.ends_with('%') && !format.ends_with("\\%") => {
            format!("{}%", number(value * 100.0))
        }
        // A format of zeros alone is how an id keeps its leading zeros.
        Data::Float(value) if *value >= 0.0 && format.bytes().all(|byte| byte == b'0') => {
            format!("{:0>width$}", number(*value), width = format.len().min(SIGNIFICANT_DIGITS))
        }
        Data::Float(value) => number(*value),
        Data::DateTime(moment) => date_and_time(moment),
        Data::DateTimeIso(moment) => moment.replace('T', " "),
        Data::Bool(is_true) => if *is_true { "TRUE" } else { "FALSE" }.to_owned(),
        other => other.to_string(),
    }
}

/// A number too long to be exact keeps its exponent, so that it cannot pass for somebody's id.
fn number(value: f64) -> String {
    let scientific = format!("{value:.*E}", SIGNIFICANT_DIGITS - 1);
    if value.abs() >= 10_f64.powi(SIGNIFICANT_DIGITS as i32) {
        return scientific.replace('E', "E+");
    }
    scientific.parse().unwrap_or(value).to_string()
}

/// In the order of ISO 8601, which no locale misreads. A date without a time is stored as midnight.
fn date_and_time(moment: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (date, time) = (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match moment.as_f64() {
        days if days < 1.0 => time,
        days if days.fract() == 0.0 => date,
        _ => format!("{date} {time}"),
    }
}

fn broken(why: impl std::fmt::Display) -> Finding {
    Finding::new("bad-sheet", format!("this workbook cannot be opened: {why}"))
        .hint("save it again with no password, or as CSV")
}

fn too_many_cells() -> Finding {
    past_limit(format!("this workbook is past the limit of {MAX_CELLS} cells")).hint("remove unused rows and columns")
}
