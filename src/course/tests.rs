//! The grader's files, zips and their names, damaged. Grading may stop, but it may not panic, and a
//! student who is marked must have a mark that adds up.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use puzzledrop_files::Inbox;
use puzzledrop_grading::{NoCache, ReviewReason, StudentStatus};
use puzzledrop_testing::{Damage, damaged, damages, seeded};

use super::layout::*;
use super::*;
use crate::{pages, sheets};

const PAINTED: &str = "1 1\n-1 -1\n";
const FILES: [(&str, &str); 5] = [
    ("problems/board.txt", "2\n1 0\n-1 0\n"),
    (
        SETTINGS_FILE,
        "title = 'HW'\ndue = 2026-02-20T23:59:00\ncloses = 2026-03-08\nlate_per_day = 10\n\
     [problems.board]\npoints = 2.5\nfile = '*.txt'\n[problems.mine]\nown = true\n[credit]\nunpainted = 0.5\n",
    ),
    (
        "roster.csv",
        "Student,ID,Section,HW (8)\r\n Points Possible,,,3.5\r\n\"Doe, J\",11,A,\r\nRoe,21,B,\r\nPoe,jdoe,,\r\n",
    ),
    ("overrides.csv", "id;problem;points;comment;file\n11;*;3,5;\"ok; fine\";\n21;board;;;board.txt\n"),
    ("extensions.csv", "id,due\njdoe,2026-03-01 12:00\n"),
];
const NAMES: &str = "doe_LATE_11_901_board-1.txt\nRoe_21_assignsubmission_file_/board.txt\n\
                     HW_jdoe_attempt_2026-03-01-23-59-07_board.txt\n31-77 - A - Sep 24, 2026 926 PM/board.txt\nzoë_board.txt";

fn zip_of(names: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in String::from_utf8_lossy(names).lines() {
        // A name that comes twice is refused, and then left out.
        if zip.start_file(name, zip::write::SimpleFileOptions::default()).is_ok() {
            zip.write_all(PAINTED.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Grades the sound assignment with one of its files replaced.
fn grade_with(file: &str, content: &[u8]) -> Result<Gradebook, InputError> {
    let (scratch, settings, budget) =
        (tempfile::tempdir().unwrap(), Settings { jobs: 1, ..Settings::default() }, puzzledrop_files::clock::budget());
    std::fs::create_dir(scratch.path().join(PROBLEMS)).unwrap();
    let zip = zip_of(NAMES.as_bytes());
    for (name, bytes) in FILES
        .map(|(name, text)| (name, text.as_bytes()))
        .into_iter()
        .chain([(SUBMISSIONS_ZIP, &zip[..]), (file, content)])
    {
        std::fs::write(scratch.path().join(name), bytes).unwrap();
    }
    let (inbox, root) = (Inbox::new(scratch.path().to_owned(), settings.read_rules()), RelPath::root());
    let folder = Folder { path: &root, name: "hw", items: &inbox.items(&inbox.scan(&root)) };
    let (setup, history) = (Setup::read(&folder, &settings, &budget)?, History::default());
    Course::read(&folder, setup, &history, &budget)?.grade(&history, &NoCache, &[], &budget, &|_, _| ())
}

fn survives(file: &str, content: &[u8]) -> Result<(), TestCaseError> {
    match grade_with(file, content) {
        Ok(book) => {
            let rows =
                csv::Reader::from_reader(&sheets::grades_csv(&book)[..]).into_records().map(Result::unwrap).count();
            prop_assert_eq!(rows, book.students.len());
            for student in &book.students {
                let is_set = student.notes.iter().any(|note| note.starts_with("total overridden"));
                prop_assert!(student.total().is_none() || is_set || student.total() <= student.sum_of_marks());
                let is_asked_about = book.questions().iter().any(|question| question.student.id == student.id);
                prop_assert_eq!(is_asked_about, student.status == StudentStatus::Review);
                prop_assert!(
                    !pages::feedback_name(student).contains('/')
                        && !student.remarks().contains("a fault in puzzledrop")
                );
            }
        }
        Err(InputError::Invalid { summary, message }) => {
            // A damaged roster or zip can lose the student whom a row names, and damaged settings its problem or deadline.
            let blames = |name: &str| summary.starts_with(name);
            prop_assert!(blames(file) || blames(OVERRIDES) || blames(EXTENSIONS), "{summary}");
            prop_assert!(message.len() < 4000);
        }
        Err(error) => prop_assert!(false, "{error:?}"),
    }
    Ok(())
}

#[test]
fn the_undamaged_assignment_is_graded() {
    let book = grade_with(FILES[2].0, FILES[2].1.as_bytes()).unwrap();
    let total = |id: &str| book.students.iter().find(|student| student.id == id).unwrap().total().map(f64::from);
    assert_eq!([total("11"), total("21"), total("jdoe")], [Some(3.5), Some(2.5), Some(2.25)]);
    let stranger = book.students.iter().find(|student| student.id == "zoë").unwrap();
    assert_eq!(stranger.reviews.iter().map(|review| &review.reason).collect::<Vec<_>>(), [&ReviewReason::NotOnRoster]);
}

#[test]
fn damage_that_changes_no_meaning_does_not_stop_the_grading() {
    let sound = sheets::grades_csv(&grade_with(FILES[2].0, FILES[2].1.as_bytes()).unwrap());
    for (file, content) in &FILES[1..] {
        let resaved = format!("\u{feff}{}\r\n\r\n", content.replace("\r\n", "\n").replace('\n', "\r\n"));
        assert_eq!(sheets::grades_csv(&grade_with(file, resaved.as_bytes()).unwrap()), sound, "{file}");
    }
}

fn of_zip(is_in_names: bool, damages: &[Damage]) -> Vec<u8> {
    if is_in_names { zip_of(&damaged(NAMES.as_bytes(), damages)) } else { damaged(&zip_of(NAMES.as_bytes()), damages) }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn damaged_sheets_and_settings(which in 1..FILES.len(), damages in damages()) {
        survives(FILES[which].0, &damaged(FILES[which].1.as_bytes(), &damages))?;
    }

    #[test]
    fn damaged_zips_and_names(is_in_names: bool, damages in damages()) {
        survives(SUBMISSIONS_ZIP, &of_zip(is_in_names, &damages))?;
    }
}
