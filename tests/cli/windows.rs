//! What only Windows does: files that another program holds, and times of creation that tell nothing.

use std::fs::{File, FileTimes};
use std::os::windows::fs::{FileTimesExt, OpenOptionsExt};
use std::time::SystemTime;

use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

use crate::grading::{grade, hand_in, homework};
use crate::support::*;

const SHEET: &str = "outbox/hw/grades.csv";
const ADVICE: &str = "it is open in another program, such as Excel; close it there";

/// Others may read the file, but neither write nor replace it.
fn open_as_excel_does(scratch: &Scratch, name: &str) -> File {
    let mut opened = None;
    until("the file opens", || {
        opened = File::options().read(true).write(true).share_mode(FILE_SHARE_READ).open(scratch.path(name)).ok();
        opened.is_some()
    });
    opened.unwrap()
}

#[test]
fn an_open_sheet_is_named_and_the_next_grading_writes_it() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/board.txt", PAINTED)]);
    grade(&scratch, 0);
    let excel = open_as_excel_does(&scratch, SHEET);
    assert_eq!(grade(&scratch, 0), "ana 4", "a sheet that stays the same is not written");
    hand_in(&scratch, &[("ben/board.txt", PAINTED)]);
    let err = scratch.run("grade inbox/hw", 2).err;
    assert!(err.contains(&format!("{SHEET}: {ADVICE}")), "{err}");
    assert!(scratch.has("outbox/hw/feedback/ben.html") && !scratch.read(SHEET).contains("ben"));
    drop(excel);
    grade(&scratch, 0);
    assert!(scratch.read(SHEET).contains("ben"));
    assert!(!scratch.tree("outbox").keys().any(|name| name.contains(".edited-") || name.ends_with(".tmp")));
}

#[test]
fn the_daemon_writes_an_open_sheet_once_it_is_closed() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/board.txt", PAINTED)]);
    grade(&scratch, 0);
    let excel = open_as_excel_does(&scratch, SHEET);
    hand_in(&scratch, &[("ben/board.txt", PAINTED)]);
    let _daemon = scratch.daemon();
    until("it is told", || ["daemon.log", "outbox/index.html"].iter().all(|name| scratch.read(name).contains(ADVICE)));
    drop(excel);
    until("the sheet is written", || scratch.read(SHEET).contains("ben"));
    until("the index is calm", || !scratch.read("outbox/index.html").contains(ADVICE));
}

#[test]
fn an_open_roster_is_read_and_an_open_output_is_named() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/board.txt", PAINTED)]);
    scratch.put("inbox/hw/roster.csv", "id,name\nana,Ana\nben,Ben\n");
    let _excel = open_as_excel_does(&scratch, "inbox/hw/roster.csv");
    assert_eq!(grade(&scratch, 0), "ana 4, ben missing");
    assert!(scratch.run("generate maze -o inbox/hw/roster.csv", 2).err.contains(ADVICE));
}

#[test]
fn an_input_is_known_by_what_it_is_and_not_by_when_it_was_made() {
    let scratch = Scratch::new();
    let now = SystemTime::now();
    for name in ["maze.txt", "twin.txt"] {
        scratch.put(name, MAZE);
        let file = File::options().write(true).open(scratch.path(name)).unwrap();
        file.set_times(FileTimes::new().set_created(now).set_modified(now)).unwrap();
    }
    scratch.run("solve maze.txt -o twin.txt", 0);
    assert!(scratch.run(r"solve maze.txt -o inbox\..\MAZE.TXT", 2).err.contains("is the input"));
    assert_eq!([scratch.read("maze.txt"), scratch.read("twin.txt")], [MAZE, WALKED]);
}

#[test]
fn only_a_new_inbox_is_taken_for_one() {
    let scratch = Scratch::new();
    let _daemon = scratch.daemon();
    scratch.put("inbox/a.txt", BOARD);
    scratch.reaches("a.txt", "solved");
    // The folders are looked at just before the settings are.
    scratch.configure("[output]\npictrues = []\n");
    until("the folders have been looked at", || scratch.read("daemon.log").contains("pictrues"));
    let log = scratch.read("daemon.log");
    assert!(!log.contains("new folder") && !log.contains("replaced"), "{log}");

    until("the inbox is renamed", || std::fs::rename(scratch.path("inbox"), scratch.path("old")).is_ok());
    scratch.put("inbox/b.txt", BOARD);
    scratch.reaches("b.txt", "solved");
    until("it is told", || scratch.read("daemon.log").contains("the inbox is a new folder"));
}
