//! The export of the grades, and the upload made from it.

use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{self, Row, Sheet};
use puzzledrop_grading::{Id, Warning};

use crate::columns::{
    Entries, GradeColumn, Identity, Target, USERNAME, cell, first_number, header, named, says_excused,
};
use crate::upload::{Results, Upload, cells_of, scaled};

const ORG_ID: &str = "OrgDefinedId";
const END_OF_LINE: &str = "End-of-Line Indicator";
const POINTS_GRADE: &str = " Points Grade";
/// It ends each row, and an export puts it before each id and username.
const MARK: &str = "#";

pub fn is_header(row: &Row, below: &[Row]) -> bool {
    let last = row.cells.len().saturating_sub(1);
    let is_marked = |row: &Row| last > 0 && row.cell(last) == MARK && row.cell(0).starts_with(MARK);
    let has_key = row.has(ORG_ID) || named(row, USERNAME).is_some();
    let has_own_column = row.has(END_OF_LINE) || row.cells.iter().any(|cell| cell.contains(POINTS_GRADE));
    let is_class_list = row.has(ORG_ID) && !row.has("id");
    let is_translated = !row.cell(last).is_empty() && !is_marked(row) && below.first().is_some_and(is_marked);
    (has_key && has_own_column) || is_class_list || is_translated
}

/// The columns by which the import finds a student: the institution's id, the username, or both.
fn key_columns(sheet: &Sheet) -> Vec<usize> {
    let header = header(sheet);
    let is_marked = |at: usize| at < 2 && sheet.body().next().is_some_and(|row| row.cell(at).starts_with(MARK));
    let by_name = [header.position(ORG_ID), named(header, USERNAME)];
    (0..header.cells.len()).filter(|&at| by_name.contains(&Some(at)) || is_marked(at)).collect()
}

/// The headers such as `HW1 Points Grade <Numeric MaxPoints:10>`. A translated one keeps its words for "Points Grade"
/// in its title, unless they are all that follows the name of this assignment.
fn grade_columns<'s>(header: &'s Row, target: &Target) -> Vec<GradeColumn<'s>> {
    let is_english = header.cells.iter().any(|cell| cell.contains(POINTS_GRADE));
    let column = |index| {
        let (text, remark) = header.cell(index).rsplit_once(" <").unwrap_or((header.cell(index), ""));
        if is_english {
            return Some(GradeColumn { index, title: text.strip_suffix(POINTS_GRADE)? });
        }
        first_number(remark)?;
        let is_ours = text
            .strip_prefix(&target.column)
            .is_some_and(|rest| rest.starts_with(' ') && !rest.contains(|c: char| c.is_ascii_digit()));
        Some(GradeColumn { index, title: if is_ours { &text[..target.column.len()] } else { text } })
    };
    (0..header.cells.len()).filter_map(column).collect()
}

pub fn entries<'s>(sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
    let (header, keys) = (header(sheet), key_columns(sheet));
    let grades = target.find(sheet, &grade_columns(header, target))?;
    let username = named(header, USERNAME).or(keys.last().copied());
    let id = header.position(ORG_ID).or(keys.first().copied()).unwrap_or_default();
    let mut identity = Identity::with_id(header, id);
    let first_grade = grade_columns(header, target).first().map_or(0, |column| column.index);
    if identity.name.len() < 2 && keys.len() + 2 <= first_grade {
        // In every language, the last name and the first name follow the keys.
        identity.name = vec![keys.len() + 1, keys.len()];
    }

    let mut entries = identity.entries(sheet, target)?;
    for (row, member) in &mut entries {
        let username = cell(row, username).trim_start_matches(MARK);
        member.id = Some(member.id.trim_start_matches(MARK)).filter(|id| !id.is_empty()).unwrap_or(username).to_owned();
        member.username = (!username.is_empty()).then(|| Id::new(username));
        member.is_excused = says_excused(cell(row, grades));
    }
    Ok(entries)
}

pub fn upload(results: &mut Results) -> Result<Upload, InputError> {
    let (sheet, header) = (results.sheet, header(results.sheet));
    let all_grades = grade_columns(header, results.target);
    let Some(grades) = results.target.find(sheet, &all_grades)? else {
        return Ok(Upload::withheld(results.target.not_among(sheet, &all_grades, "there is no upload.csv")));
    };
    let (title, remark) = header.cell(grades).rsplit_once(" <").unwrap_or((header.cell(grades), ""));
    let (keys, spell) = (key_columns(sheet), results.speller());
    let line = |row: &Row, grade: &str, end: &str| {
        [cells_of(row, &keys, &[]), vec![grade.to_owned(), end.to_owned()]].concat()
    };

    let last = header.cells.len() - 1;
    let has_end = sheet.body().all(|row| row.cell(last) == MARK);
    let mut rows = vec![line(header, header.cell(grades), if has_end { header.cell(last) } else { END_OF_LINE })];
    for row in sheet.body() {
        let grade = results.grade(row, row.cell(grades), &|total, max| spell(scaled(total, max, first_number(remark))));
        rows.extend(grade.map(|grade| line(row, &grade, MARK)));
    }

    let is_guessed = !title.ends_with(POINTS_GRADE) && sheet::plain(title) != sheet::plain(&results.target.column);
    let warnings = [
        is_guessed.then(|| {
            Warning::notice(format!("upload.csv fills in the column \"{title}\". See that it is this assignment's."))
        }),
        results.excused_by_hand(grades),
        results.above_maximum("Brightspace cuts a grade down to the maximum, unless the item may exceed it."),
    ];
    Ok(Upload { file: Some(sheet.write_like(rows)), warnings: warnings.into_iter().flatten().collect() })
}
