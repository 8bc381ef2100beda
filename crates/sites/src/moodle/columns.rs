//! Which column of the grading worksheet is which. The headers are translated, but their order is fixed:
//! identifier, name, other fields, status, group, marker, grade, maximum, submission time, grade time, comments.

use puzzledrop_files::sheet::Row;
use puzzledrop_grading::Points;

use crate::columns::{GROUP, named, without_thousands_mark};

const STATUS: &[&str] = &["status", "statut", "estado", "stato", "stav", "tila", "статус", "状态", "ステータス"];
/// The longest that a date gets when it is written out in words.
const LONGEST_DATE: usize = 60;

pub struct Columns {
    pub identifier: usize,
    pub name: Option<usize>,
    pub status: Option<usize>,
    pub grade: usize,
    /// It holds the maximum grade, or the items of a scale.
    pub maximum: Option<usize>,
    pub submitted_at: Option<usize>,
    pub graded_at: Option<usize>,
    pub comments: Option<usize>,
    /// It is there only if somebody has dates of their own. The cut-off date follows it.
    pub due: Option<usize>,
}

impl Columns {
    /// `None` if this is no worksheet.
    pub fn find(header: &Row, body: &[&Row]) -> Option<Self> {
        Self::by_english_names(header).or_else(|| Self::by_order(header, body))
    }

    fn by_english_names(header: &Row) -> Option<Self> {
        Some(Self {
            identifier: header.position("Identifier")?,
            grade: header.position("Grade")?,
            name: header.position("Full name"),
            status: header.position("Status"),
            maximum: named(header, &["Maximum grade", "Scale"]),
            submitted_at: header.position("Last modified (submission)"),
            graded_at: header.position("Last modified (grade)"),
            comments: header.position("Feedback comments"),
            due: header.position("Due date"),
        })
    }

    fn by_order(header: &Row, body: &[&Row]) -> Option<Self> {
        let first = body.first()?;
        let all = |column: usize, fits: &dyn Fn(&str) -> bool| body.iter().all(|row| fits(row.cell(column)));
        let word = identifier_parts(first.cell(0))?.0;
        let is_identifier = |cell: &str| identifier_parts(cell).is_some_and(|(own, _)| own == word);
        if word.is_empty() || is_identifier(header.cell(0)) || !all(0, &is_identifier) {
            return None;
        }

        let width = header.cells.len();
        let times_after = |column: usize| (column + 1..width).filter(|&at| all(at, &is_time)).collect::<Vec<_>>();
        let is_maximum = |&column: &usize| {
            let maximum = first.cell(column);
            let is_grade =
                |cell: &str| cell.is_empty() || points(cell).is_some() || scale_items(maximum).contains(&cell);
            (points(maximum).is_some() || scale_items(maximum).len() > 1)
                && all(column, &|cell| cell == maximum)
                && all(column - 1, &is_grade)
                && !times_after(column).is_empty()
        };
        let maximum = (2..width).rfind(is_maximum)?;
        let (grade, times) = (maximum - 1, times_after(maximum));
        let (submitted_at, graded_at) = match times[..] {
            [submitted_at, graded_at, ..] => (Some(submitted_at), graded_at),
            _ => (None, *times.first()?),
        };
        let status = named(header, STATUS);
        // A plain list may have ids such as `s1`, the same year in every row, and a column of dashes.
        let has_decimals_or_scale = first.cell(maximum).contains(['.', ',', '\n', ' ']);
        if !has_decimals_or_scale && status.is_none() && submitted_at.is_none() {
            return None;
        }
        // The dates for opening, for handing in and for closing stand together.
        let holds_dates = |at: usize| Some(at) != status && all(at, &|cell| cell.is_empty() || is_time(cell));
        let is_due = |&at: &usize| (at - 1..=at + 1).all(holds_dates) && !all(at, &str::is_empty);
        Some(Self {
            due: (2..grade.saturating_sub(1)).find(is_due),
            graded_at: Some(graded_at),
            identifier: 0,
            name: Some(1).filter(|&at| at + 1 < grade && status != Some(at)),
            status,
            grade,
            maximum: Some(maximum),
            submitted_at,
            comments: Some(graded_at + 1).filter(|&at| at < width && named(header, GROUP) != Some(at)),
        })
    }
}

/// The translated word and the participant's number in `Participant 4567`.
pub fn identifier_parts(identifier: &str) -> Option<(&str, &str)> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((word, &identifier[word.len()..])).filter(|(_, number)| !number.is_empty())
}

/// The worksheet has three spaces wherever the text had a line break.
pub fn scale_items(cell: &str) -> Vec<&str> {
    cell.lines().flat_map(|line| line.split("   ")).map(str::trim).filter(|item| !item.is_empty()).collect()
}

pub fn points(cell: &str) -> Option<Points> {
    Points::parse(&without_thousands_mark(cell))
}

/// Whether the text holds a year and a time of day, in whatever language.
pub fn has_date(text: &str) -> bool {
    let numbers: Vec<&str> = text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty()).collect();
    numbers.len() >= 4 && numbers.iter().any(|digits| digits.chars().count() == 4)
}

fn is_time(cell: &str) -> bool {
    cell == "-" || (has_date(cell) && cell.chars().count() <= LONGEST_DATE)
}
