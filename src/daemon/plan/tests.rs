//! The planner's rules, one at a time, on a made-up clock.

use puzzledrop_core::job::{Source, Status, Summary};
use puzzledrop_core::puzzle::{Role, Shape};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::Stamp;

use super::*;
use crate::results::FileResult;

pub const RULES: Rules = Rules { settle: Duration::from_secs(1), rescan: Duration::from_secs(30), persists: true };
const LONG_AGO: i64 = -1_000_000;

pub fn at(millis: u64) -> Now {
    Now { running: Duration::from_millis(millis), wall: millis as i64 * 1_000_000 }
}

/// A file that was last changed at that millisecond.
pub fn file(changed: i64, inode: u64) -> Node {
    Node::File(Stamp { size: 10, modified: changed * 1_000_000, status_changed: changed * 1_000_000, inode })
}

fn see(planner: &mut Planner, path: &str, node: Node, hint: Hint, millis: u64) {
    planner.handle(Event::Scanned { start: path.into(), listing: vec![(path.into(), node)], hint }, at(millis));
}

/// The tasks that start at that moment, the overview aside.
fn tasks(planner: &mut Planner, millis: u64) -> Vec<Task> {
    let task = |action| if let Action::Start(task) = action { Some(*task) } else { None };
    planner.actions(at(millis)).into_iter().filter_map(task).filter(|task| !task.path.is_root()).collect()
}

fn first_start(planner: &mut Planner, from: u64) -> (u64, Task) {
    (from..from + 100_000).find_map(|millis| Some((millis, tasks(planner, millis).pop()?))).unwrap()
}

#[test]
fn a_file_starts_when_it_is_complete_or_quiet() {
    for (path, changed, hint, start) in [
        ("closed", 5000, Hint::Complete, 5000),
        ("linked", 5000, Hint::None, 6000),
        ("half quiet", 4500, Hint::None, 5500),
        ("old", LONG_AGO, Hint::None, 5000),
        ("from the future", 99_000, Hint::None, 6000),
        ("closed.zip", 5000, Hint::Complete, 6000),
    ] {
        let mut planner = Planner::new(RULES);
        see(&mut planner, path, file(changed, 1), hint, 5000);
        assert_eq!(first_start(&mut planner, 5000).0, start, "{path}");
    }
}

#[test]
fn a_file_left_open_is_suspect_until_a_rescan_of_quiet() {
    let mut planner = Planner::new(RULES);
    see(&mut planner, "a", file(0, 1), Hint::Written, 0);
    let mut millis = 0;
    loop {
        let (start, task) = first_start(&mut planner, millis);
        if task.left_open.is_empty() {
            break assert!((30_000..=31_000).contains(&start), "{start}");
        }
        planner.handle(Event::Finished("a".into(), Err(TaskError::BeingWritten("a".into()))), at(start));
        millis = start;
    }
}

#[test]
fn each_task_error_has_its_retry() {
    for (error, retry, is_long) in [
        (TaskError::NeedsLonger(None), 100, true),
        (TaskError::TooEarly, 1000, false),
        (TaskError::BeingWritten("a".into()), 110, false),
        (TaskError::Failed("full".to_owned()), 1100, false),
    ] {
        let mut planner = Planner::new(RULES);
        see(&mut planner, "a", file(0, 1), Hint::Complete, 0);
        assert_eq!(tasks(&mut planner, 0).len(), 1);
        planner.handle(Event::Finished("a".into(), Err(error.clone())), at(100));
        let (start, task) = first_start(&mut planner, 100);
        assert_eq!((start, task.is_long), (retry, is_long), "{error:?}");
    }
}

#[test]
fn a_long_wait_is_named_once_and_until_it_ends() {
    let mut planner = Planner::new(RULES);
    see(&mut planner, "hw/problems/maze.txt", file(0, 1), Hint::None, 0);
    let mut warnings = Vec::new();
    for millis in (0..5000).step_by(500) {
        see(&mut planner, "hw/submissions/run.log", file(millis as i64, 2), Hint::Written, millis);
        warnings.extend(planner.actions(at(millis)).into_iter().filter(|action| matches!(action, Action::Warn(_))));
    }
    assert_eq!(warnings, [Action::Warn("hw waits, since hw/submissions/run.log keeps changing".to_owned())]);
    assert_eq!(planner.results().waiting.len(), 1);
    let (start, task) = first_start(&mut planner, 5000);
    planner.handle(Event::Finished(task.path, Ok(Results::default())), at(start));
    assert_eq!(planner.results().waiting, []);
}

#[test]
fn an_old_answer_that_changes_with_its_problem_has_not_waited_long() {
    let identified = |path: &str, role| {
        let (kind, source) = (Kind::all().last(), Source { input: path.to_owned(), sha256: None });
        let bare = Summary::bare(source, Status::Solved, String::new());
        let summary = Summary { kind, own_kind: kind, role: Some(role), shape: Some(Shape::of_size(3)), ..bare };
        let place = (role == Role::Problem).then(|| path.into());
        let result = FileResult { path: path.into(), place, outputs: Vec::new(), arrived: 0, summary, weight: 0 };
        Event::Finished(path.into(), Ok(Results::of_file(result.into())))
    };
    let mut planner = Planner::new(RULES);
    see(&mut planner, "b.out", file(0, 1), Hint::Complete, 0);
    tasks(&mut planner, 0);
    planner.handle(identified("b.out", Role::Answer), at(0));
    // The answer is next looked at a minute later.
    see(&mut planner, "b.txt", file(60_000, 2), Hint::Complete, 60_000);
    assert_eq!(tasks(&mut planner, 60_000).len(), 1);
    planner.handle(identified("b.txt", Role::Problem), at(60_000));
    let (start, task) = first_start(&mut planner, 60_000);
    assert_eq!(task.path, "b.out".into());
    see(&mut planner, "b.out", file(start as i64, 1), Hint::Complete, start);
    assert_eq!(planner.results().waiting, []);
}

#[test]
fn a_single_run_gives_up_where_the_daemon_would_wait() {
    let mut planner = Planner::new(Rules { persists: false, ..RULES });
    see(&mut planner, "a", file(LONG_AGO, 1), Hint::None, 0);
    for expected in [0, 1000] {
        assert_eq!(first_start(&mut planner, expected / 2).0, expected);
        planner.handle(Event::Finished("a".into(), Err(TaskError::BeingWritten("a".into()))), at(expected));
    }
    assert_eq!((planner.pending(), planner.unfinished().being_written), (0, 1));
}

#[test]
fn a_change_cancels_the_task_and_the_next_waits_for_it() {
    let mut planner = Planner::new(RULES);
    see(&mut planner, "a", file(0, 1), Hint::Complete, 0);
    tasks(&mut planner, 0);
    see(&mut planner, "a", file(10, 1), Hint::Complete, 10);
    assert_eq!(planner.actions(at(10)), [Action::Cancel("a".into())]);
    assert_eq!(tasks(&mut planner, 500), []);
    planner.handle(Event::Finished("a".into(), Ok(Results::default())), at(500));
    assert!(matches!(first_start(&mut planner, 500).1.work, Work::File { node, .. } if node == file(10, 1)));
}

#[test]
fn an_assignment_is_one_task_once_all_of_it_is_quiet() {
    let mut planner = Planner::new(RULES);
    see(&mut planner, "hw/submissions/ana.txt", file(0, 1), Hint::None, 0);
    see(&mut planner, "hw/problems/maze.txt", file(600, 2), Hint::Complete, 600);
    let (start, task) = first_start(&mut planner, 600);
    assert_eq!((start, task.path), (1600, "hw".into()));
    assert!(matches!(task.work, Work::Assignment(listing) if listing.len() == 5));
}
