//! The grader's report: the warnings and the reviews first, then how the class did.

use std::collections::HashMap;

use askama::Template;
use puzzledrop_core::picture::{Axes, Chart};
use puzzledrop_core::statistics::Measures;
use puzzledrop_core::text::{counted, printable};
use puzzledrop_core::version::VERSION;
use puzzledrop_files::RelPath;
use puzzledrop_grading::statistics::{self, ProblemStatistics, ProgramStatistics};
use puzzledrop_grading::{FileUse, Gradebook, Part, Review, Student, StudentStatus};

use super::feedback::feedback_name;
use super::render;

/// So many of a student's files are in sight, and the rest are folded away.
const FILES_IN_SIGHT: usize = 5;

/// A file that a person must look at.
pub struct FileCopy<'b> {
    pub file: &'b FileUse,
    /// The path from the report to its copy, or why there is no copy.
    pub link: Result<RelPath, String>,
}

/// The files in question, by the student's id.
pub type Copies<'b> = HashMap<&'b str, Vec<FileCopy<'b>>>;

/// A student under review.
struct ReviewRow<'p> {
    student: &'p Student,
    files: &'p [FileCopy<'p>],
}

impl ReviewRow<'_> {
    fn first_files(&self) -> &[FileCopy<'_>] {
        &self.files[..self.files.len().min(FILES_IN_SIGHT)]
    }

    fn further_files(&self) -> &[FileCopy<'_>] {
        &self.files[self.first_files().len()..]
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'p> {
    book: &'p Gradebook,
    has_upload: bool,
    has_feedback_zip: bool,
    rows: Vec<ReviewRow<'p>>,
    results: Vec<ProblemStatistics<'p>>,
    programs: Vec<ProgramStatistics<'p>>,
    programs_alike: Vec<(&'p Part, Vec<&'p Student>)>,
    /// The students for whom only marks by hand are open.
    awaiting: Vec<ReviewRow<'p>>,
    totals: Option<Measures>,
    spread: Chart,
}

impl ReportPage<'_> {
    fn with(&self, status: StudentStatus) -> Vec<&Student> {
        self.book.students.iter().filter(|student| student.status == status).collect()
    }

    fn percent(passed: &usize, program: &ProgramStatistics) -> usize {
        statistics::percent(*passed, program.marked)
    }

    fn feedback(student: &Student) -> String {
        RelPath::from("feedback").join(feedback_name(student)).url()
    }

    /// The lines behind a review that could not be read, with their numbers.
    fn quoted<'s>(student: &'s Student, review: &Review) -> &'s [(usize, String)] {
        let held_up = student.marks.iter().filter(|mark| mark.review.as_ref() == Some(&review.reason));
        held_up.map(|mark| mark.quoted.as_slice()).find(|lines| !lines.is_empty()).unwrap_or_default()
    }

    /// What the build or the program printed, for a review that is about one.
    fn evidence(student: &Student, review: &Review) -> String {
        let held_up = student.marks.iter().filter(|mark| mark.review.as_ref() == Some(&review.reason));
        held_up.filter_map(|mark| mark.program.as_ref()).map(|program| program.evidence()).collect()
    }

    fn has_work_alike(&self) -> bool {
        !self.programs_alike.is_empty()
            || self.results.iter().any(|result| !result.same_wrong_answer.is_empty() || !result.same_boards.is_empty())
    }
}

#[derive(Template)]
#[template(path = "stopped.html")]
struct StoppedPage<'p> {
    message: &'p str,
}

/// It takes the place of a report that is no longer true.
pub fn stopped_report(message: &str) -> String {
    render(&StoppedPage { message })
}

pub fn report(book: &Gradebook, copies: &Copies, has_upload: bool, has_feedback_zip: bool) -> String {
    let mut rows: Vec<ReviewRow> = Vec::new();
    for student in book.students.iter().filter(|student| student.status == StudentStatus::Review) {
        rows.push(ReviewRow { student, files: copies.get(student.id.as_str()).map_or(&[], Vec::as_slice) });
    }
    let awaiting =
        rows.extract_if(.., |row| row.student.reviews.iter().all(|review| review.reason.is_hand_mark())).collect();

    let totals: Vec<f64> = book.students.iter().filter_map(Student::uploadable).map(f64::from).collect();
    let axes = Axes { measured: "Total points", counted: "Students" };
    render(&ReportPage {
        book,
        has_upload,
        has_feedback_zip,
        rows,
        awaiting,
        programs_alike: statistics::programs_alike(book),
        results: statistics::results(book),
        programs: statistics::programs(book),
        totals: Measures::of(&totals),
        spread: Chart::histogram("Students by total points", &totals, 0.0..=book.assignment.max().into(), axes),
    })
}
