//! [`grade`] on classes that are built in code. Sheets, sites and pages are tested through the command line.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::civil::{DateTime, date};
use puzzledrop_core::job::{JobOptions, ProblemFile};
use puzzledrop_files::{Inbox, Item, ReadRules, RelPath, clock};
use tempfile::TempDir;

use super::*;

const BOARD: &str = "3\n2 3 0\n-1 0 -1\n0 -1 0\n";
const PAINTED: &str = "2 3 2\n-1 1 -1\n-1 -1 -1\n";
const WRONGLY_PAINTED: &str = "2 3 9\n-1 1 -1\n-1 -1 -1\n";

/// A board for 10 points, due on 1 March, with 30% off for each day begun.
struct Fixture(TempDir);

impl Fixture {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn item(&self, content: &str) -> Item {
        let name = puzzledrop_files::sha256(content.as_bytes());
        let (inbox, path) =
            (Inbox::new(self.0.path().to_owned(), ReadRules::new(1 << 20, &[])), self.0.path().join(&name));
        if !path.exists() {
            std::fs::write(path, content).unwrap();
        }
        inbox.items(&inbox.scan(&RelPath::from(&*name))).remove(0)
    }

    fn class(&self, problem: &str, answers: &[(&str, &str)]) -> Class {
        let options = JobOptions { kind: None, puzzles: Default::default(), time_limit: Duration::from_secs(600) };
        let document = self.item(problem).document("board".to_owned(), &options, &clock::budget()).unwrap();
        let set = SetProblem::new(ProblemFile::read(&document, &options, &clock::budget()).ok().unwrap(), &document);
        let board =
            Part { points: points("10"), ..Part::new("board".to_owned(), Task::Answer(Problem::Set(set.into()))) };
        let schedule =
            Schedule { due: Some(march(1, 23, 59, 0)), late_per_day: Some(points("30")), ..Schedule::default() };
        let submission = |&(id, answer): &(&str, &str)| Submission {
            key: Id::new(id),
            id: id.to_owned(),
            files: vec![SubmittedFile::new(&self.item(answer), "board.txt".to_owned(), "board.txt".to_owned())],
            deadline: schedule.deadline(None),
            ..Submission::default()
        };
        let submissions = answers.iter().map(submission).collect();
        let scoring = Scoring {
            partial_credit: true,
            conventions: vec![],
            credit: Default::default(),
            show_expected: false,
            bonus: false,
        };
        let assignment = Assignment {
            title: "HW".to_owned(),
            parts: Parts::new(vec![board]),
            scoring,
            schedule,
            options,
            handouts: vec![],
        };
        Class { model: None, assignment: Arc::new(assignment), submissions, notes: vec![], warnings: vec![] }
    }
}

fn march(day: i8, hour: i8, minute: i8, second: i8) -> DateTime {
    date(2026, 3, day).at(hour, minute, second, 0)
}

fn points(text: &str) -> Points {
    Points::parse(text).unwrap()
}

fn giving(id: &str, given: &str) -> Decision {
    let (id, part, ruling) = (id.to_owned(), Some("board".to_owned()), Some(Ruling::Points(points(given))));
    Decision { id, part, ruling, ..Decision::default() }
}

fn graded(class: &Class, decisions: &[Decision], history: &History) -> Gradebook {
    let (budget, patience) = (&clock::budget(), Duration::MAX);
    let resources = Resources {
        cache: &NoCache,
        sandbox: None,
        budget,
        fresh_seed: 1,
        workers: 1,
        answer_bytes: 1 << 20,
        patience,
        on_progress: &|_, _| (),
    };
    grade(class, decisions, history, &resources).unwrap()
}

fn totals(book: &Gradebook) -> String {
    let total = |student: &Student| student.total().map_or(student.status.to_string(), |total| total.to_string());
    book.students.iter().map(total).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_day_begun_costs_until_nothing_is_left() {
    let fixture = Fixture::new();
    let times = [
        march(1, 9, 0, 0),
        march(1, 23, 59, 59),
        march(2, 0, 0, 0),
        march(2, 23, 59, 30),
        march(3, 0, 0, 0),
        march(7, 0, 0, 0),
    ];
    let mut class = fixture.class(BOARD, &["a", "b", "c", "d", "e", "f"].map(|id| (id, PAINTED)));
    class.submissions.iter_mut().zip(times).for_each(|(submission, time)| submission.time = SubmissionTime::At(time));
    assert_eq!(totals(&graded(&class, &[], &History::default())), "10 10 7 7 4 0");
}

#[test]
fn an_extension_moves_both_dates() {
    let schedule =
        Schedule { due: Some(march(1, 23, 59, 0)), closes: Some(march(8, 23, 59, 0)), ..Schedule::default() };
    let Deadline { due, closes, .. } = schedule.deadline(Some(march(5, 12, 0, 0)));
    assert_eq!((due, closes), (Some(march(5, 12, 0, 0)), Some(march(12, 12, 0, 0))));
    assert_eq!(schedule.deadline(None).closes, schedule.closes);
}

#[test]
fn a_decision_stays_with_its_version_with_or_without_the_history() {
    let (fixture, typed) = (Fixture::new(), [giving("a", "3")]);
    let first = graded(&fixture.class(BOARD, &[("a", WRONGLY_PAINTED)]), &typed, &History::default());
    assert_eq!(totals(&first), "3");
    let changed = fixture.class(BOARD, &[("a", PAINTED)]);
    assert_eq!(totals(&graded(&changed, &typed, &first.history)), "review");
    let held = graded(&changed, &first.decisions, &History::default());
    assert_eq!(totals(&held), "review");

    let version = Some(held.students[0].basis(Some(0)).version.clone());
    let both = [first.decisions[0].clone(), Decision { version, ..giving("a", "9") }];
    assert_eq!(totals(&graded(&changed, &both, &History::default())), "9");
}

#[test]
fn decisions_that_disagree_hold_their_student_until_one_replaces_the_other() {
    let fixture = Fixture::new();
    let class = fixture.class(BOARD, &[("a", PAINTED), ("b", PAINTED)]);
    let with = |second: Decision| totals(&graded(&class, &[giving("a", "3"), second], &History::default()));
    let replaces = BTreeSet::from([giving("A", "3,0").name()]);
    assert_eq!([with(giving("a", "4")), with(giving("a", "3"))], ["review 10", "3 10"]);
    assert_eq!(with(Decision { replaces: replaces.clone(), ..giving("a", "4") }), "4 10");
    assert_eq!(with(Decision { replaces, ruling: None, ..giving("a", "4") }), "10 10", "with no ruling, it undoes");
}

#[test]
fn a_class_is_told_by_its_students_and_its_problems() {
    let (fixture, other_board) = (Fixture::new(), "2\n1 0\n-1 0\n");
    let class =
        |ids: &str, problem| fixture.class(problem, &ids.split(' ').map(|id| (id, PAINTED)).collect::<Vec<_>>());
    let history = graded(&class("a b c d", BOARD), &[], &History::default()).history;
    for (what, new, has_moved, is_other) in [
        ("moved", class("a b c d", BOARD), true, false),
        ("downloaded again elsewhere, with late work", class("a b c e f g h i j", BOARD), true, false),
        ("another section, with one student in both", class("a e f g", BOARD), true, true),
        ("another course with the same students", class("a b c d", other_board), true, true),
        ("new problems in the same folder", class("a b c d", other_board), false, false),
        ("a trial with one made-up student", class("x", BOARD), false, false),
        ("next year's class in the same folder", class("e f g h", BOARD), false, true),
    ] {
        assert_eq!(history.is_of_another_class(&new, has_moved), is_other, "{what}");
    }
}
