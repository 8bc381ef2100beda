//! `grades.csv`: a row for each student.

use puzzledrop_files::sheet::{self, as_text};
use puzzledrop_grading::{Gradebook, Points, Student};

const FIXED_COLUMNS: [&str; 5] = ["id", "name", "status", "total", "max"];
const NOTES: &str = "notes";

pub fn grades_csv(book: &Gradebook) -> Vec<u8> {
    let heading = |name: &str| {
        if FIXED_COLUMNS.contains(&name) || name == NOTES { format!("{name} (problem)") } else { as_text(name) }
    };
    let parts = book.assignment.parts.iter().map(|part| heading(&part.name));
    let header = FIXED_COLUMNS.map(str::to_owned).into_iter().chain(parts).chain([NOTES.to_owned()]).collect();
    let (max, number) =
        (book.assignment.max(), |points: Option<Points>| points.map_or(String::new(), |points| points.to_string()));
    let row = |student: &Student| {
        let who = [as_text(&student.id), as_text(&student.name), student.status.to_string()];
        let points = [student.total(), Some(max)].into_iter().chain(student.marks.iter().map(|mark| mark.points));
        who.into_iter().chain(points.map(number)).chain([as_text(&student.remarks())]).collect()
    };
    sheet::write([header].into_iter().chain(book.students.iter().map(row)), b',', true, false)
}
