//! Finding whom a row of the grader's sheets names.

use puzzledrop_core::text::{Finding, excerpt};
use puzzledrop_core::toml_file::nearest;
use puzzledrop_grading::{Id, Submission};

/// `students` is sorted by key.
pub fn find_student<'s>(given: &str, students: &'s [Submission]) -> Result<&'s Submission, Finding> {
    let key = Id::new(given);
    match students.binary_search_by(|submission| submission.key.cmp(&key)) {
        Ok(at) => Ok(&students[at]),
        Err(_) if given.is_empty() => {
            Err(Finding::new("bad-sheet", "this row has no id").hint("fill it in, or remove the row"))
        }
        Err(_) => Err(unknown("student", given, students.iter().map(|student| student.id.as_str()))),
    }
}

/// The error for a row that names a `what` which is none of the `known` ones.
pub fn unknown<'n>(what: &str, given: &str, known: impl Iterator<Item = &'n str>) -> Finding {
    let hint = nearest(given, known).map_or("remove the row".to_owned(), |near| format!("did you mean `{near}`?"));
    Finding::new("bad-sheet", format!("there is no {what} `{}`", excerpt(given))).hint(hint)
}
