//! One file, one student or one failed write holds up only itself, and work follows what has changed.

use std::fs::{self, File};
use std::process::Stdio;

use crate::support::*;

fn class(students: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/problems/board.txt", BOARD);
    students.iter().for_each(|id| scratch.put(format!("inbox/hw/submissions/{id}/board.txt"), PAINTED));
    scratch
}

fn has_row(scratch: &Scratch, start: &str) -> bool {
    scratch.read("outbox/hw/grades.csv").lines().any(|row| row.starts_with(start))
}

#[test]
fn a_regrade_judges_only_what_has_changed() {
    let scratch = class(&["ana", "ben", "cat"]);
    scratch.run("grade inbox/hw", 0);
    // A remembered mark shows by a word that no checker writes.
    for (name, entry) in scratch.tree("outbox/hw/.puzzledrop-cache") {
        scratch.put(
            format!("outbox/hw/.puzzledrop-cache/{name}"),
            String::from_utf8(entry).unwrap().replace("1/1 right", "recalled"),
        );
    }
    let recalled = || scratch.read("outbox/hw/grades.json").matches("recalled").count();
    scratch.put("inbox/hw/submissions/ana/board.txt", WRONGLY_PAINTED);
    scratch.run("grade inbox/hw", 0);
    assert!(recalled() == 2 && has_row(&scratch, "ana,,graded,0,"));

    scratch.put("outbox/hw/feedback/ben.html", "damaged");
    scratch.run("grade inbox/hw", 0);
    assert!(recalled() == 2 && scratch.read("outbox/hw/feedback/ben.html").contains("<svg"));

    scratch.put("inbox/hw/assignment.toml", "[problems.board]\npoints = 2");
    scratch.run("grade inbox/hw", 0);
    assert!(recalled() == 0 && has_row(&scratch, "cat,,graded,2,"));
    assert_eq!(
        scratch.tree("outbox/hw/.puzzledrop-cache").len(),
        3 + 2 + 1,
        "three students, two pictures and the problem"
    );
}

#[test]
fn grading_refuses_an_outbox_in_the_inbox() {
    let scratch = class(&["ana"]);
    assert!(scratch.run("grade inbox/hw --outbox inbox/results", 2).err.contains("one inside the other"));
    assert!(!scratch.has("inbox/results"));
}

#[test]
fn runaway_output_is_not_read() {
    let scratch = class(&["ana", "zed"]);
    File::options()
        .write(true)
        .open(scratch.path("inbox/hw/submissions/zed/board.txt"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    scratch.run("grade inbox/hw", 1);
    assert!(has_row(&scratch, "ana,,graded,1,") && scratch.read("outbox/hw/review.csv").contains("over 64 MiB"));
}

#[test]
fn a_file_that_cannot_be_written_keeps_no_other_back() {
    let scratch = class(&["ana", "ben"]);
    scratch.put("outbox/hw/feedback/ana.html/in the way", "");
    assert!(scratch.run("grade inbox/hw", 2).err.contains("ana.html"));
    assert!(has_row(&scratch, "ana,,graded") && scratch.has("outbox/hw/feedback/ben.html"));
    assert_eq!(scratch.run("status --json", 0).json()["waiting"][0], "hw");

    scratch.put("inbox/a.zip", zipped(&[("blocked/one.txt", BOARD.as_bytes()), ("two.txt", BOARD.as_bytes())]));
    scratch.put("outbox/a.zip/blocked", "");
    scratch.run("run", 2);
    assert!(scratch.outcome("a.zip/two.txt") == "solved" && scratch.read("outbox/index.html").contains("Held up"));
}

#[test]
fn a_sheet_from_an_unfinished_grading_is_not_taken_for_an_edited_one() {
    let scratch = class(&["ana"]);
    scratch.run("grade inbox/hw", 0);
    let recorded = scratch.read("outbox/hw/grades.json");
    fs::remove_file(scratch.path("outbox/hw/grades.json")).unwrap();
    scratch.put("outbox/hw/grades.json/in the way", "");
    scratch.put("inbox/hw/submissions/ben/board.txt", PAINTED);
    let copy = scratch.read("outbox/hw/grades.csv");
    scratch.run("grade inbox/hw", 2);
    assert!(has_row(&scratch, "ben,"));

    fs::remove_dir_all(scratch.path("outbox/hw/grades.json")).unwrap();
    scratch.put("outbox/hw/grades.json", recorded);
    scratch.put("inbox/hw/submissions/=cat/board.txt", PAINTED);
    scratch.run("grade inbox/hw", 0);
    // While grades.json could not be read, the first sheet could not be known for ours.
    assert!(scratch.read("outbox/hw/grades.edited-1.csv") == copy && !scratch.has("outbox/hw/grades.edited-2.csv"));
    scratch.run("grade inbox/hw", 0);
    assert_eq!(scratch.read("outbox/hw/changes.txt").matches("\t'=cat\t").count(), 1);
}

/// Only Linux tells whether a file has a writer.
#[test]
#[cfg(target_os = "linux")]
fn an_open_file_is_named_and_in_time_holds_up_only_its_student() {
    let scratch = class(&["ana", "ben"]);
    let open = File::create(scratch.path("inbox/hw/submissions/ben/run.log")).unwrap();
    let _daemon = scratch.daemon();
    let names_it = |file: &str| scratch.read(file).contains("hw/submissions/ben/run.log is still being written");
    until("the file is named", || names_it("daemon.log") && names_it("outbox/index.html"));
    assert!(scratch.run("status", 0).out.contains("run.log") && !scratch.has("outbox/hw/grades.csv"));

    scratch.put("config.toml", "[watch]\nsettle_ms = 0\nrescan_s = 1\n");
    until("the others are graded", || has_row(&scratch, "ana,,graded") && has_row(&scratch, "ben,,review"));
    drop(open);
    until("the last is graded", || has_row(&scratch, "ben,,graded"));
}

#[test]
fn deleted_outputs_come_back() {
    let scratch = class(&["ana"]);
    scratch.put("config.toml", "[watch]\nsettle_ms = 0\nrescan_s = 1\n");
    let _daemon = scratch.daemon();
    for output in ["outbox/up.txt.svg", "outbox/hw/feedback/ana.html", "outbox/hw/grades.csv", "outbox/index.html"] {
        until(&format!("{output} is there"), || scratch.has(output));
        fs::remove_file(scratch.path(output)).unwrap();
        until(&format!("{output} is back"), || scratch.has(output));
    }
}

#[test]
fn changed_settings_are_taken_up_and_broken_ones_are_not() {
    let scratch = Scratch::new();
    let _daemon = scratch.daemon();
    scratch.configure("[output]\npictures = ['png']\n");
    until("the SVG has gone", || !scratch.has("outbox/up.txt.svg"));
    scratch.configure("[output]\npictrues = []\n");
    until("the mistake is told", || scratch.read("daemon.log").contains("unknown key `pictrues`"));
    scratch.put("inbox/maze.txt", MAZE);
    scratch.reaches("maze.txt", "solved");
    assert!(scratch.has("outbox/maze.txt.png") && !scratch.has("outbox/maze.txt.svg"));
}

/// On Windows, making a link is a privilege.
#[test]
#[cfg(unix)]
fn an_outbox_that_becomes_a_link_into_the_inbox_is_refused() {
    let scratch = Scratch::new();
    scratch.put("config.toml", "outbox = 'link'\n[watch]\nsettle_ms = 0\n");
    ["outbox", "inbox/results"].iter().for_each(|folder| fs::create_dir(scratch.path(folder)).unwrap());
    let point_to = |folder: &str| {
        std::os::unix::fs::symlink(folder, scratch.path("new link")).unwrap();
        scratch.rename("new link", "link");
    };
    point_to("outbox");
    let _daemon = scratch.daemon();
    until("the index is written", || scratch.has("outbox/.index-stamp.js"));
    point_to("inbox/results");
    scratch.put("inbox/maze.txt", MAZE);
    until("it is refused", || scratch.read("daemon.log").contains("one inside the other"));
    point_to("outbox");
    scratch.reaches("maze.txt", "solved");
    assert!(scratch.tree("inbox/results").is_empty());
}

#[test]
fn a_log_that_nobody_reads_blocks_nothing() {
    let scratch = Scratch::new();
    (0..600).for_each(|number| scratch.put(format!("inbox/{number:0200}.txt"), "prose"));
    let mut run = Daemon(scratch.command("run").stderr(Stdio::piped()).spawn().unwrap());
    until("the run has ended", || run.0.try_wait().unwrap().is_some());
    assert_eq!(scratch.read("outbox/puzzledrop.log").lines().count(), 601);
}

/// Windows has no limit on the size of files to fail a write with.
#[test]
#[cfg(unix)]
fn a_failed_write_leaves_the_earlier_output() {
    let scratch = Scratch::new();
    scratch.put("keep.txt", "earlier work");
    let line = format!("ulimit -f 1; exec {PROGRAM} generate maze --size 50 -o keep.txt");
    finish(std::process::Command::new("sh").args(["-c", &line]).current_dir(scratch.path("")), 2);
    assert_eq!(scratch.read("keep.txt"), "earlier work");
    assert_eq!(scratch.tree("").into_keys().collect::<Vec<_>>(), ["config.toml", "keep.txt"]);
}
