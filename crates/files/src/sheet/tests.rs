use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::*;
use crate::{Inbox, ReadRules};

/// Finds and reads the roster among `files`. An error is given as its summary.
fn roster(files: &[(&str, &[u8])]) -> Result<Option<Sheet>, String> {
    let scratch = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(scratch.path().join(name), bytes).unwrap());
    let (inbox, root) = (Inbox::new(scratch.path().to_owned(), ReadRules::new(1 << 20, &[])), RelPath::root());
    let folder = Folder { path: &root, name: "hw", items: &inbox.items(&inbox.scan(&root)) };
    let no_id = |row: &Row| Finding::new("bad-sheet", format!("no id among {}", row.cells.join("+")));
    let read =
        Sheet::find(&folder, "roster").and_then(|item| Sheet::read(item.unwrap(), &|row, _| row.has("id"), &no_id));
    read.map_err(|error| match error {
        InputError::Invalid { summary, .. } => summary,
        InputError::Unsettled(why) => panic!("{why:?}"),
    })
}

fn body(sheet: &Sheet) -> Vec<String> {
    sheet.body().map(|row| format!("{}: {}", Sheet::line_number(row), row.cells.join("|"))).collect()
}

#[test]
fn a_workbook_reads_as_a_person_sees_it() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    workbook.add_worksheet().set_hidden(true).write(0, 0, "id").unwrap();
    let (sheet, format) = (workbook.add_worksheet(), |code| Format::new().set_num_format(code));
    let moment = |text| ExcelDateTime::parse_from_str(text).unwrap();
    sheet.write_row(1, 0, ["ID", "points", "due"]).unwrap();
    sheet.write_row(2, 0, [123_456_789_012.0, 0.1 + 0.2]).unwrap();
    sheet.write_with_format(2, 2, moment("2026-03-01 23:59:00"), &format("d/m/yy h:mm")).unwrap();
    sheet.write_with_format(4, 0, 42, &format("00000")).unwrap();
    sheet.write_with_format(4, 1, 0.07, &Format::new().set_num_format_index(9)).unwrap();
    sheet.write_with_format(4, 2, moment("2026-03-02"), &format("d/m/yy")).unwrap();
    sheet.write(5, 0, 1.234_567_890_123_456_8e17).unwrap();
    let sheet = roster(&[("Roster.XLSX", &workbook.save_to_buffer().unwrap())]).unwrap().unwrap();
    assert_eq!(
        body(&sheet),
        ["3: 123456789012|0.3|2026-03-01 23:59:00", "5: 00042|7%|2026-03-02", "6: 1.23456789012346E+17||"]
    );
    assert!(id_in(&sheet, &sheet.rows[3], 0).is_err());
}

#[test]
fn an_xls_may_be_tab_separated_text() {
    let text: Vec<u8> = "\u{feff}id\tname\r\n7\tDoe, Zoë\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(body(&roster(&[("roster.xls", &text)]).unwrap().unwrap()), ["2: 7|Doe, Zoë"]);
}

#[test]
fn an_empty_sheet_is_none() {
    assert!(roster(&[("roster.csv", b" \r\n,,\r\n")]).unwrap().is_none());
}

#[test]
fn a_bad_sheet_is_refused_with_its_cause() {
    let mut sprawling = Workbook::new();
    sprawling.add_worksheet().write_column(0, 16_000, ["id"; 400]).unwrap();
    let refusal = |files: &[(&str, &[u8])], cause: &str| {
        let summary = roster(files).err().unwrap();
        assert!(summary.contains(cause), "{summary}");
    };
    refusal(&[("roster.csv", b"Class of 2026\nname;mail\nA;a\n")], "no id among name+mail");
    refusal(&[("roster.csv", b"id"), ("roster.xlsx", b"")], "roster.csv is here too");
    refusal(&[("roster.xls", b"\xd0\xcf\x11\xe0")], "this workbook cannot be opened");
    refusal(&[("roster.xlsx", &sprawling.save_to_buffer().unwrap())], "past the limit");
}

#[test]
fn a_percentage_is_one_in_every_format() {
    let (mut xlsx, format) = (Workbook::new(), |code| Format::new().set_num_format(code));
    let sheet = xlsx.add_worksheet().write_row(1, 0, ["id", "a", "b", "c"]).unwrap();
    sheet.write(2, 0, 7).unwrap().write(3, 0, "x").unwrap();
    for (row, column, value, code) in
        [(2, 1, 0.5, "0%"), (2, 2, 1.0, "0.0%;[Red]-0.0%"), (2, 3, 0.5, "0.0\"%\""), (3, 1, 0.123_456_789, "0.00%")]
    {
        sheet.write_with_format(row, column, value, &format(code)).unwrap();
    }

    let cell = |kind: &str, value: &str| {
        let name = if kind == "string" { "string-value" } else { "value" };
        format!(r#"<table:table-cell office:value-type="{kind}" office:{name}="{value}"/>"#)
    };
    let rows = [
        "<table:table-cell/>".to_owned(),
        ["id", "a", "b", "c"].map(|name| cell("string", name)).concat(),
        [cell("float", "7"), cell("percentage", "0.5"), cell("percentage", "1"), cell("float", "0.5")].concat(),
        cell("string", "x") + &cell("percentage", "0.123456789"),
    ];
    let rows = rows.map(|cells| format!("<table:table-row>{cells}</table:table-row>")).concat();
    let content =
        format!(r#"<office:spreadsheet><table:table table:name="Marks">{rows}</table:table></office:spreadsheet>"#);
    let mut ods = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        ods.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut ods, text.as_bytes()).unwrap();
    }

    for (name, bytes) in [
        ("roster.xlsx", xlsx.save_to_buffer().unwrap()),
        ("roster.ods", ods.finish().unwrap().into_inner()),
        ("roster.xls", include_bytes!("percentages.xls").to_vec()),
    ] {
        assert_eq!(
            body(&roster(&[(name, &bytes)]).unwrap().unwrap()),
            ["3: 7|50%|100%|0.5", "4: x|12.3456789%||"],
            "{name}"
        );
    }
}
