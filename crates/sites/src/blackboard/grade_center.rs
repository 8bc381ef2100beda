//! The Grade Center's offline sheet, and the upload made from it.

use puzzledrop_core::text::is_number;
use puzzledrop_files::InputError;
use puzzledrop_files::sheet::{Row, Sheet};
use puzzledrop_grading::Warning;

use crate::columns::{
    Entries, GradeColumn, Identity, Target, USERNAME, cell, first_number, header, named, says_excused,
};
use crate::upload::{Results, Upload, cells_of, scaled};

/// In every language, the sheet begins with the last name, the first name and the username.
const USUAL_USERNAME_COLUMN: usize = 2;
/// After a grade column may come `Grading Notes`, `Notes Format`, `Feedback to Learner` and `Feedback Format`.
const NOTES_AND_FEEDBACK: usize = 4;
/// A column that is shown in one of these ways would not take a number as points.
const NOT_POINTS: [&str; 4] = ["Percentage", "Letter", "Complete/Incomplete", "Text"];

pub fn is_header(row: &Row) -> bool {
    let is_class_list = named(row, USERNAME).is_some() && row.has("Last Name") && !row.has("id");
    is_class_list || !grade_columns(row).is_empty()
}

/// The title and the remark in `HW1 [Total Pts: 10 Score] |123456`.
fn title_and_remark(header: &str) -> Option<(&str, &str)> {
    let (text, _) = header.rsplit_once('|').filter(|(_, number)| is_number(number.trim()))?;
    let (title, remark) = text.rsplit_once('[').unwrap_or((text, ""));
    Some((title.trim(), remark.trim().trim_end_matches(']')))
}

fn grade_columns(header: &Row) -> Vec<GradeColumn<'_>> {
    let column = |index| Some(GradeColumn { index, title: title_and_remark(header.cell(index))?.0 });
    (0..header.cells.len()).filter_map(column).collect()
}

fn identity(header: &Row) -> Identity {
    let first_grade = grade_columns(header).first().map_or(header.cells.len(), |column| column.index);
    let usual = if first_grade > USUAL_USERNAME_COLUMN { USUAL_USERNAME_COLUMN } else { 0 };
    let mut identity = Identity::with_id(header, named(header, USERNAME).unwrap_or(usual));
    if identity.id == USUAL_USERNAME_COLUMN && identity.name.len() < 2 {
        identity.name = vec![1, 0];
    }
    identity
}

pub fn entries<'s>(sheet: &'s Sheet, target: &Target) -> Result<Entries<'s>, InputError> {
    let grades = target.find(sheet, &grade_columns(header(sheet)))?;
    let mut entries = identity(header(sheet)).entries(sheet, target)?;
    for (row, member) in &mut entries {
        member.has_submitted = cell(row, grades).starts_with("Needs Grading");
        member.is_excused = says_excused(cell(row, grades));
    }
    Ok(entries)
}

/// The columns of notes and feedback that belong to the grades in `grades`. The feedback and its format come last.
fn feedback_columns(header: &Row, grades: usize) -> Vec<usize> {
    let is_grade = |at: &usize| title_and_remark(header.cell(*at)).is_some();
    let following: Vec<usize> = (grades + 1..header.cells.len()).take_while(|at| !is_grade(at)).collect();
    match following.iter().position(|&at| header.cell(at) == "Feedback to Learner") {
        Some(feedback) if feedback + 1 < following.len() => following[..feedback + 2].to_vec(),
        _ if following.len() == NOTES_AND_FEEDBACK => following,
        _ => Vec::new(),
    }
}

pub fn upload(results: &mut Results) -> Result<Upload, InputError> {
    let (sheet, header) = (results.sheet, header(results.sheet));
    let all_grades = grade_columns(header);
    // The import matches a column by its number, so it cannot be told to add one.
    let Some(grades) = results.target.find(sheet, &all_grades)? else {
        return Ok(Upload::withheld(results.target.not_among(sheet, &all_grades, "there is no upload.csv")));
    };
    let (title, remark) = title_and_remark(header.cell(grades)).unwrap_or_default();
    if let Some(display) = NOT_POINTS.iter().find(|display| remark.ends_with(*display)) {
        return Ok(Upload::withheld(Warning::notice(format!(
            "Blackboard shows \"{title}\" as {display}, so there is no upload.csv. Set its primary display to Score, and export the sheet again."
        ))));
    }

    let (identity, spell, mut changes) = (identity(header), results.speller(), Vec::new());
    for row in sheet.body() {
        let written = |total, max| spell(scaled(total, max, first_number(remark)));
        changes.extend(results.grade(row, row.cell(grades), &written).map(|grade| (row, grade)));
    }
    let mut feedback = feedback_columns(header, grades);
    // Each text is followed by its format.
    let has_own_text =
        |row: &Row| feedback.iter().rev().skip(1).step_by(2).any(|&at| results.is_persons_comment(row, at));
    if changes.iter().any(|(row, _)| has_own_text(row)) {
        feedback.clear();
    }
    let mut kept = [&identity.name[..], &[identity.id]].concat();
    kept.sort_unstable();
    let grade_at = kept.len();
    kept.push(grades);
    kept.extend(&feedback);

    let mut rows = vec![cells_of(header, &kept, &[])];
    for (row, grade) in changes {
        let mut cells = cells_of(row, &kept, &identity.name);
        cells[grade_at] = grade;
        if let [.., comment, format] = &mut cells[grade_at + 1..] {
            (*comment, *format) = (results.comment(row), "HTML".to_owned());
        }
        rows.push(cells);
    }
    let warnings = results.excused_by_hand(grades).into_iter().collect();
    Ok(Upload { file: quoted_csv(&rows), warnings })
}

/// Blackboard's comma-separated form has quotes around every cell. Writing it to memory cannot fail.
fn quoted_csv(rows: &[Vec<String>]) -> Option<Vec<u8>> {
    let byte_order_mark = "\u{feff}".as_bytes().to_vec();
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(byte_order_mark);
    rows.iter().try_for_each(|row| writer.write_record(row)).ok()?;
    writer.into_inner().ok()
}
