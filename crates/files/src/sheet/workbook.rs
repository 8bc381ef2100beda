//! Workbooks (.xlsx, .ods and .xls), with each cell as the text that a person sees in it.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor, Read};

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use puzzledrop_core::puzzle::past_limit;
use puzzledrop_core::text::Finding;
use quick_xml::events::{BytesStart, Event};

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
    let percentages = match workbook {
        Sheets::Ods(_) => percentages_in_ods(bytes),
        Sheets::Xls(_) => percentages_in_xls(bytes),
        _ => Some(Percentages::default()),
    };
    let percentages = percentages.ok_or_else(|| broken("its number formats cannot be read"))?;
    let mut listed: Vec<_> = workbook.sheets_metadata().iter().cloned().enumerate().collect();
    listed.retain(|(_, sheet)| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let mut room = MAX_CELLS;
    let mut worksheets = Vec::new();
    for (index, sheet) in listed {
        let cells = match &mut workbook {
            Sheets::Xlsx(xlsx) => formatted_cells(xlsx, &sheet.name)?,
            other => plain_cells(other, &sheet.name, |at| percentages.contains(index, at))?,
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

fn plain_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
    is_percentage: impl Fn((u32, u32)) -> bool,
) -> Result<Cells, Finding> {
    let range = workbook.worksheet_range(name).map_err(broken)?;
    if range.height() * range.width() > MAX_CELLS {
        return Err(too_many_cells());
    }
    let (top, left) = range.start().unwrap_or_default();
    let cells = range.used_cells().map(|(row, column, value)| {
        let at = (top + row as u32, left + column as u32);
        (at, shown(value, if is_percentage(at) { "0%" } else { "" }))
    });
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
        Data::Int(value) if shows_percentage(format) => shown(&Data::Float(*value as f64), format),
        Data::Float(value) if shows_percentage(format) => {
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

/// A `%` that is quoted, escaped or in brackets is only a sign, and does not scale the number.
fn shows_percentage(format: &str) -> bool {
    let mut rest = format.chars();
    while let Some(c) = rest.next() {
        match c {
            '%' => return true,
            '\\' | '_' | '*' => rest.next(),
            '"' => rest.find(|&c| c == '"'),
            '[' => rest.find(|&c| c == ']'),
            _ => None,
        };
    }
    false
}

/// The blocks of cells that are shown as percentages: from worksheet, first row and first column to height and width.
#[derive(Default)]
struct Percentages(BTreeMap<(usize, u32, u32), (u32, u32)>);

impl Percentages {
    fn contains(&self, sheet: usize, (row, column): (u32, u32)) -> bool {
        let last_to = |row, column| self.0.range((sheet, 0, 0)..=(sheet, row, column)).next_back();
        let block = last_to(row, u32::MAX).and_then(|(&(_, top, _), _)| last_to(top, column));
        block.is_some_and(|(&(_, top, left), &(height, width))| row - top < height && column.wrapping_sub(left) < width)
    }
}

fn percentages_in_ods(bytes: &[u8]) -> Option<Percentages> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").ok()?));
    let attribute = |tag: &BytesStart, name: &str| {
        Some(tag.attributes().flatten().find(|found| found.key.into_inner() == name)?.value.into_owned())
    };
    let repeats = |tag: &BytesStart, name| attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1);
    let (mut found, mut buffer) = (Percentages::default(), Vec::new());
    let (mut sheets, mut row, mut height, mut column) = (0_usize, 0_u32, 0, 0_u32);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).ok()? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Some(found),
            _ => continue,
        };
        match tag.name().into_inner() {
            "table:table" => (sheets, row, height) = (sheets + 1, 0, 0),
            "table:table-row" => {
                (row, height, column) = (row.saturating_add(height), repeats(&tag, "table:number-rows-repeated"), 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let width = repeats(&tag, "table:number-columns-repeated");
                if attribute(&tag, "office:value-type").as_deref() == Some("percentage") {
                    found.0.insert((sheets.checked_sub(1)?, row, column), (height, width));
                }
                column = column.saturating_add(width);
            }
            _ => {}
        }
    }
}

/// Each cell's record names a style, and each style a number format.
fn percentages_in_xls(bytes: &[u8]) -> Option<Percentages> {
    const BEGIN: u16 = 0x809;
    const END: u16 = 0xa;
    const WORKSHEET: u16 = 0x85;
    const FORMAT: u16 = 0x41e;
    const STYLE: u16 = 0xe0;
    /// A number, a packed number and a formula.
    const ONE_CELL: [u16; 3] = [0x203, 0x27e, 0x6];
    const SEVERAL_CELLS: u16 = 0xbd;
    const EXCEL_97: u16 = 0x600;

    let stream = workbook_stream(bytes)?;
    let is_unicode = u16_at(&stream, 4)? == EXCEL_97;
    let (mut formats, mut styles, mut starts) = (BTreeMap::from([(9, true), (10, true)]), Vec::new(), BTreeMap::new());
    let (mut found, mut open, mut at) = (Percentages::default(), Vec::new(), 0);
    while let Some(data) = u16_at(&stream, at + 2).and_then(|size| stream.get(at + 4..at + 4 + usize::from(size))) {
        let mut note = |column: u32, style: u16| {
            if styles.get(usize::from(style)).is_some_and(|format| formats.get(format) == Some(&true)) {
                found.0.insert(((*open.last()?)?, u16_at(data, 0)?.into(), column), (1, 1));
            }
            Some(())
        };
        match u16_at(&stream, at)? {
            kind if ONE_CELL.contains(&kind) => _ = note(u16_at(data, 2)?.into(), u16_at(data, 4)?),
            SEVERAL_CELLS => {
                for (column, cell) in (u32::from(u16_at(data, 2)?)..).zip(data.get(4..)?.as_chunks::<6>().0) {
                    note(column, u16_at(cell, 0)?);
                }
            }
            // A chart begins and ends within its worksheet.
            BEGIN => open.push(starts.get(&at).copied()),
            END => _ = open.pop(),
            WORKSHEET => _ = starts.insert(u32_at(data, 0)?, starts.len()),
            STYLE => styles.push(u16_at(data, 2)?),
            FORMAT => {
                let code = data.get(if is_unicode { 5 } else { 3 }..).unwrap_or_default();
                let is_wide = is_unicode && data.get(4).is_some_and(|flags| flags & 1 == 1);
                let encoding = if is_wide { encoding_rs::UTF_16LE } else { encoding_rs::WINDOWS_1252 };
                formats.insert(u16_at(data, 0)?, shows_percentage(&encoding.decode(code).0));
            }
            _ => {}
        }
        at += 4 + data.len();
    }
    Some(found)
}

/// An .xls is a small file system, in which one stream holds the workbook.
fn workbook_stream(file: &[u8]) -> Option<Vec<u8>> {
    let mut container = cfb::CompoundFile::open(Cursor::new(file)).ok()?;
    let name = ["/Workbook", "/Book"].into_iter().find(|name| container.is_stream(name))?;
    let mut stream = Vec::new();
    container.open_stream(name).ok()?.take(file.len() as u64).read_to_end(&mut stream).ok()?;
    Some(stream)
}

fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn u32_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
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
