//! Faults that it takes Linux to cause or to notice: with inotify, leases, signals, modes, links, names that are no
//! text, and folders that are renamed while files in them are open.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use super::hard_board;
use crate::grading::homework;
use crate::support::*;

#[test]
fn a_file_open_for_writing_gets_no_verdict() {
    let scratch = Scratch::new();
    let mut writer = File::create(scratch.path("inbox/slow.txt")).unwrap();
    writer.write_all(LIBRARY.as_bytes()).unwrap();
    assert!(scratch.run("run", 1).err.contains("slow.txt waits, since it is still being written"));
    let _daemon = scratch.daemon();
    writer.write_all(LIBRARY.as_bytes()).unwrap();
    scratch.put("inbox/later.txt", BOARD);
    scratch.reaches("later.txt", "solved");
    assert_eq!(scratch.outcome("slow.txt"), "none");
    drop(writer);
    scratch.reaches("slow.txt", "solved");
    assert_eq!(scratch.record("slow.txt")["details"]["maps"], 2);
}

#[test]
fn only_good_news_comes_before_the_quiet() {
    let scratch = homework();
    scratch.put("config.toml", "[watch]\nsettle_ms = 3600000\n");
    let _daemon = Daemon(scratch.command("watch").stderr(Stdio::null()).spawn().unwrap());
    // The index is first written after the first scan, and so after the watch is in place.
    until("it watches", || scratch.has("outbox/index.html"));
    scratch.put("inbox/half.zip", &zipped(&[("a.txt", BOARD.as_bytes())])[..20]);
    scratch.put("inbox/hw/submissions/a/maze1.txt", WALKED);
    scratch.put("inbox/half.txt", &BOARD[..8]);
    scratch.put("inbox/whole.txt", BOARD);
    scratch.put("inbox/whole.out", PAINTED);
    scratch.reaches("whole.out", "correct");
    assert_eq!([scratch.outcome("half.txt"), scratch.outcome("half.zip")], ["none"; 2]);
    assert!(!scratch.has("outbox/hw/grades.csv"));
}

#[test]
fn lost_events_are_made_up_for() {
    let scratch = Scratch::new();
    let daemon = scratch.daemon();
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    daemon.signal("STOP");
    (0..queue).for_each(|index| scratch.put(format!("inbox/.noise{}", index % 2), ""));
    scratch.put("inbox/new/first.txt", BOARD);
    daemon.signal("CONT");
    scratch.reaches("new/first.txt", "solved");
    scratch.put("inbox/new/second.txt", BOARD);
    scratch.reaches("new/second.txt", "solved");
    assert!(scratch.read("daemon.log").contains("too many events"));
}

#[test]
fn at_the_watch_limit_it_polls_and_says_so() {
    let scratch = Scratch::new();
    // A namespace of its own has a limit of its own, so nothing else on the machine is touched.
    let limited = |program: &str| {
        let mut command = Command::new("unshare");
        command
            .args(["-Ur", "sh", "-c", "echo 1 > /proc/sys/user/max_inotify_watches && exec \"$0\"", program])
            .current_dir(scratch.path(""));
        command
    };
    if !limited("true").output().is_ok_and(|output| output.status.success()) {
        return leave_out("user namespaces are not available");
    }
    let _daemon = scratch.start(&mut limited(PROGRAM));
    fs::create_dir(scratch.path("inbox/unwatched")).unwrap();
    until("it says so", || scratch.read("daemon.log").contains("polling"));
    scratch.put("inbox/unwatched/a/b.txt", BOARD);
    scratch.reaches("unwatched/a/b.txt", "solved");
}

#[test]
fn either_folder_may_be_deleted_renamed_or_emptied() {
    let scratch = Scratch::new();
    let _daemon = scratch.daemon();
    fs::remove_dir_all(scratch.path("inbox")).unwrap();
    scratch.put("inbox/a.txt", BOARD);
    scratch.reaches("a.txt", "solved");
    scratch.rename("inbox", "inbox-old");
    scratch.put("inbox/b.txt", BOARD);
    scratch.reaches("b.txt", "solved");
    scratch.rename("outbox", "outbox-old");
    scratch.reaches("b.txt", "solved");
    scratch.run("run", 2);
    ["b.txt.result.json", "puzzledrop.log"]
        .iter()
        .for_each(|name| fs::remove_file(scratch.path("outbox").join(name)).unwrap());
    scratch.reaches("b.txt", "solved");
}

#[test]
fn a_full_disk_leaves_no_half_result_and_the_write_is_retried() {
    let scratch = Scratch::new();
    scratch.run("generate maze --size 60 --seed 1 -o inbox/big.txt", 0);
    // A limit on the size of files fails a write in the middle, as a full disk does.
    finish(Command::new("sh").args(["-c", "ulimit -f 8 && exec \"$0\" run", PROGRAM]).current_dir(scratch.path("")), 2);
    assert_eq!(
        scratch.tree("outbox").into_keys().filter(|name| name.contains("big") || name.ends_with(".tmp")).count(),
        0
    );
    scratch.put("outbox/sub", "in the way");
    scratch.put("inbox/sub/a.txt", BOARD);
    let _daemon = scratch.daemon();
    scratch.reaches("big.txt", "solved");
    until("the failure is told", || scratch.read("daemon.log").contains("cannot write"));
    assert_eq!(scratch.read("outbox/sub"), "in the way");
    fs::remove_file(scratch.path("outbox/sub")).unwrap();
    scratch.reaches("sub/a.txt", "solved");
}

#[test]
fn what_may_not_be_read_or_written_is_told_and_costs_no_student() {
    const NOBODY: u32 = 65534;
    let scratch = homework();
    for name in
        ["secret.txt", "closed/a.txt", "frozen/a.txt", "hw/submissions/a/maze1.txt", "hw/submissions/b/maze1.txt"]
    {
        scratch.put(format!("inbox/{name}"), if name.contains("maze") { WALKED } else { BOARD });
    }
    fs::create_dir_all(scratch.path("outbox/frozen")).unwrap();
    // The build folder may be closed to the user who runs it.
    finish(Command::new("cp").arg(PROGRAM).arg(scratch.path("puzzledrop")), 0);
    let allow = |modes: &[(&str, u32)]| {
        modes
            .iter()
            .for_each(|(name, mode)| fs::set_permissions(scratch.path(name), Permissions::from_mode(*mode)).unwrap())
    };
    let run = |code| {
        let mut command = Command::new(scratch.path("puzzledrop"));
        if scratch.path("").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        finish(command.arg("run").current_dir(scratch.path("")), code).err
    };
    allow(&[
        ("", 0o755),
        ("outbox", 0o777),
        ("outbox/frozen", 0o555),
        ("inbox/secret.txt", 0),
        ("inbox/closed", 0),
        ("inbox/hw/submissions/b", 0),
    ]);
    let said = run(2);
    assert!(said.contains("cannot write outbox/frozen") && said.contains("closed: passed over"), "{said}");
    assert_eq!(scratch.record("secret.txt")["findings"][0]["code"], "cannot-open");
    assert!(scratch.read("outbox/hw/grades.csv").contains("b,,review"));
    allow(&[
        ("outbox/frozen", 0o777),
        ("inbox/secret.txt", 0o644),
        ("inbox/closed", 0o755),
        ("inbox/hw/submissions/b", 0o755),
    ]);
    run(0);
    assert_eq!(["secret.txt", "closed/a.txt", "frozen/a.txt"].map(|name| scratch.outcome(name)), ["solved"; 3]);
}

#[test]
fn slow_files_on_every_worker_hold_up_neither_small_ones_nor_a_stop() {
    let scratch = Scratch::new();
    scratch.configure("[limits]\nseconds = 3600\n");
    (0..3).for_each(|index| scratch.put(format!("inbox/slow{index}.txt"), hard_board()));
    let mut daemon = scratch.daemon();
    for round in 0..20 {
        scratch.put(format!("inbox/{round}.txt"), BOARD);
        scratch.reaches(&format!("{round}.txt"), "solved");
    }
    daemon.signal("TERM");
    assert_eq!((daemon.0.wait().unwrap().code(), scratch.outcome("slow0.txt")), (Some(0), "none".to_owned()));
    for _ in 0..2 {
        assert!(scratch.run("run --seconds 0.3", 1).err.contains("undecided  slow0.txt"), "it is tried at every start");
    }
}

#[test]
fn any_legal_name_works_and_links_lead_nowhere() {
    let scratch = Scratch::new();
    let long = "x".repeat(255);
    let names: [&[u8]; 10] = [
        b"caf\xe9",
        b"caf\xe8",
        b"new\nline\x1b[2J",
        b"-rf",
        long.as_bytes(),
        b"a",
        b"a.svg/b",
        b"index.html/c",
        b"crosscheck.txt/d",
        b"taken",
    ];
    names.iter().for_each(|name| scratch.put(std::path::Path::new("inbox").join(OsStr::from_bytes(name)), BOARD));
    scratch.put("outbox/taken.svg/mine", "mine");
    scratch.put("elsewhere/private.txt", BOARD);
    symlink("../elsewhere", scratch.path("inbox/folder"))
        .and_then(|()| symlink("../elsewhere/private.txt", scratch.path("inbox/link")))
        .unwrap();
    finish(Command::new("mkfifo").arg(scratch.path("inbox/pipe")), 0);
    let said = scratch.run("run", 0).err;
    assert!(!said.contains('\x1b') && said.matches("not followed").count() == 3, "{said}");
    assert_eq!(said.matches(" solved ").count(), names.len());
    assert_eq!(scratch.run("run", 0).err.matches(" solved ").count(), 0, "each result is found again");
    assert!(
        scratch.has("outbox/a.svg/b.svg")
            && scratch.has("outbox/taken.svg/mine")
            && scratch.path("outbox/index.html").is_file()
    );

    symlink("../elsewhere", scratch.path("outbox/out")).and_then(|()| symlink("inbox", scratch.path("alias"))).unwrap();
    scratch.put("inbox/out/a.txt", BOARD);
    scratch.run("run", 2);
    assert_eq!(scratch.tree("elsewhere").len(), 1);
    for nested in ["--outbox alias/x/y", "--outbox .", "--outbox elsewhere/../inbox"] {
        assert!(scratch.run(&format!("run {nested}"), 2).err.contains("inside"), "{nested}");
    }
}
