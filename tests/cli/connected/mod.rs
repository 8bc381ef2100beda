//! `grade`, `publish` and the daemon, connected to stand-ins for Moodle and Canvas.

mod stand_in;

use self::stand_in::{Brand, Fault, StandIn, TOKEN};
use crate::marking::totals;
use crate::released::copy_released;
use crate::support::{Daemon, Scratch, until};

const RIGHT: &str = "+-+-+\n####|\n+-+#+\n|  ##\n+-+-+\n";
const WRONG: &str = "+-+-+\n## #|\n+-+#+\n|  ##\n+-+-+\n";
const PUBLISH: &str = "publish inbox/hw --yes";

/// Student 1 is right, 2 is right but late, and 3 has handed in nothing.
fn on_both(check: impl Fn(&StandIn, &Scratch) + Sync) {
    let on = |brand| {
        let (site, scratch) = (StandIn::start(brand), Scratch::new());
        scratch.put(
            "config.toml",
            format!("[watch]\nsettle_ms = 0\nsite_poll_s = 1\n[[sites]]\nurl = '{}'\ntoken_file = 'token'\n", site.url),
        );
        scratch.put("token", format!("\u{feff}{TOKEN}\r\n"));
        scratch.put("inbox/hw/problems/maze.txt", RIGHT.replace('#', " "));
        scratch.put("inbox/hw/assignment.toml", format!("site = '{}'\nlate_per_day = 20\n", site.page()));
        hand_in(&site, 1, RIGHT, -60);
        hand_in(&site, 2, RIGHT, 3600);
        site.state.lock().students.entry(3).or_default();
        check(&site, &scratch);
    };
    std::thread::scope(|scope| _ = [Brand::Moodle, Brand::Canvas].map(|brand| scope.spawn(move || on(brand))));
}

fn hand_in(site: &StandIn, id: u64, answer: &str, seconds_late: i64) {
    site.state.lock().students.entry(id).or_default().work = Some((answer.to_owned(), seconds_late));
}

fn grades(site: &StandIn) -> Vec<Option<f64>> {
    site.state.lock().students.values().map(|student| student.grade).collect()
}

#[test]
fn nothing_is_written_without_a_yes_and_nothing_twice() {
    on_both(|site, scratch| {
        assert_eq!(totals(scratch), [Some(1.0), Some(0.8), Some(0.0)]);
        assert!(scratch.feed("publish inbox/hw", "y\n", 0).out.contains(": 40"));
        assert_eq!(site.state.lock().writes, 0);
        (0..2).for_each(|_| _ = scratch.run(PUBLISH, 0));
        assert_eq!(grades(site), [Some(50.0), Some(40.0), None]);
        let state = site.state.lock();
        assert_eq!((state.writes, state.students[&1].files.len(), state.store_saw_token), (2, 1, false));
        assert!(!scratch.tree("outbox").values().any(|bytes| String::from_utf8_lossy(bytes).contains(TOKEN)));
    });
}

#[test]
fn a_persons_grade_is_held_and_ours_is_replaced() {
    on_both(|site, scratch| {
        scratch.run(PUBLISH, 0);
        site.state.lock().students.get_mut(&1).unwrap().grade = Some(45.0);
        hand_in(site, 2, WRONG, 7200);
        assert!(scratch.run(PUBLISH, 1).out.contains("held: a person has given 45"));
        assert_eq!(grades(site), [Some(45.0), Some(0.0), None]);
        scratch.run(&format!("{PUBLISH} --overwrite"), 0);
        assert_eq!(grades(site), [Some(50.0), Some(0.0), None]);
    });
}

#[test]
fn what_a_person_does_after_publishing_stays_and_a_grade_left_behind_is_named() {
    on_both(|site, scratch| {
        scratch.put("inbox/hw/overrides.csv", "id,problem,points\n1,*,0.5\n");
        scratch.run(PUBLISH, 0);
        for (id, grade) in [(1, Some(47.0)), (2, None)] {
            site.state.lock().students.get_mut(&id).unwrap().grade = grade;
        }
        scratch.run(PUBLISH, 1);
        assert_eq!(grades(site), [Some(47.0), None, None]);
        scratch.run(&format!("{PUBLISH} --overwrite"), 0);
        scratch.put("inbox/hw/overrides.csv", "id,problem,points\n1,*,0.5\n2,*,EX\n");
        assert!(scratch.run(PUBLISH, 1).out.contains("now `excused`"));
    });
}

#[test]
fn a_passing_failure_is_retried_and_a_lasting_one_changes_no_mark() {
    on_both(|site, scratch| {
        site.state.lock().faults =
            vec![("submissions", Fault::Status(429)), ("submissions", Fault::CutShort), ("/file/", Fault::CutShort)];
        let earlier = totals(scratch);
        assert_eq!(earlier, [Some(1.0), Some(0.8), Some(0.0)]);
        hand_in(site, 1, WRONG, -30);
        for text in ["submissions", "/file/"] {
            site.state.lock().faults = vec![(text, Fault::Status(404))];
            assert_eq!(totals(scratch), earlier);
            assert!(scratch.read("outbox/hw/error.txt").contains("404"));
        }
        assert_eq!(totals(scratch)[0], Some(0.0));
    });
}

#[test]
fn a_killed_publish_goes_on_where_it_stopped() {
    on_both(|site, scratch| {
        site.state.lock().faults = vec![("save_grade", Fault::Hang), ("posted_grade", Fault::Hang)];
        let publishing = Daemon(scratch.command(PUBLISH).spawn().unwrap());
        until("the first grade is sent", || !site.state.lock().hanging.is_empty());
        drop(publishing);
        site.state.lock().faults.clear();
        scratch.run(PUBLISH, 0);
        assert_eq!(grades(site), [Some(50.0), Some(40.0), None]);
        assert_eq!(site.state.lock().writes, 2);
    });
}

#[test]
fn an_address_that_the_settings_do_not_name_gets_no_request() {
    on_both(|site, scratch| {
        scratch.put("config.toml", "[[sites]]\nurl = 'http://127.0.0.1:1'\ntoken_file = 'token'\n");
        assert!(scratch.run("grade inbox/hw", 2).err.contains("[[sites]]"));
        assert_eq!(site.state.lock().requests, 0);
    });
}

#[test]
fn the_daemon_answers_each_submission_once_and_gives_no_grade() {
    on_both(|site, scratch| {
        scratch.put("inbox/hw/assignment.toml", format!("site = '{}'\nearly_feedback = true\n", site.page()));
        let (_daemon, told) = (scratch.daemon(), |id: u64| site.state.lock().students[&id].comments.clone());
        until("the first work is answered", || !told(2).is_empty());
        hand_in(site, 3, WRONG, 60);
        until("new work is answered", || !told(3).is_empty());
        let asked = site.state.lock().requests;
        until("the site is asked again", || site.state.lock().requests > asked + 1);
        assert!(
            told(1)[0].contains("maze: right") && told(3)[0].contains("not right yet") && !told(3)[0].contains(" of 1"),
            "{:?}",
            told(3)
        );
        assert_eq!(grades(site), [None; 3]);
        assert_eq!(site.state.lock().writes, 3);
    });
}

/// docs/performance.md gives these numbers for a class of 1,000.
#[test]
fn each_student_costs_a_fixed_number_of_requests() {
    on_both(|site, scratch| {
        let cost = |command: &str| {
            let before = site.state.lock().requests;
            scratch.run(command, 0);
            site.state.lock().requests - before
        };
        // With these two, each file's redirect counts too.
        let expected = if site.page().contains("view.php") {
            [5 + 2 + 4, 5 + 2, 7 + 2 * 10, 7 + 2 * 3]
        } else {
            [4 + 4, 4, 4 + 2 * 5, 4 + 2]
        };
        assert_eq!(["grade inbox/hw", "grade inbox/hw", PUBLISH, PUBLISH].map(cost), expected);
    });
}

#[test]
fn grades_that_a_release_published_are_still_known_as_ours() {
    on_both(|site, scratch| {
        let brand = if site.page().contains("view.php") { "moodle" } else { "canvas" };
        copy_released(format!("format-3/published/{brand}"), scratch);
        for (id, grade) in [(1, 50.0), (2, 40.0)] {
            site.state.lock().students.get_mut(&id).unwrap().grade = Some(grade);
        }
        hand_in(site, 2, WRONG, 7200);
        scratch.run(PUBLISH, 0);
        assert_eq!(grades(site), [Some(50.0), Some(0.0), None]);
    });
}
