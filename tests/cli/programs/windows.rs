//! `test` on Windows, with tests/programs/stand_in.rs for the program and the tools.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::*;

const ONE_CASE: &str = "test maze --seed 1 --sizes 2 --cases 1 --json";
/// The clock stands in for CPU time here, and the machine may be busy.
const PATIENT: &str = "--seconds 600";

fn with_stand_ins(names: &[&str]) -> Scratch {
    let stand_in = Path::new(PROGRAM).with_file_name("examples").join("stand-in.exe");
    let stand_in = fs::read(stand_in).expect("`cargo build --examples` makes the stand-in");
    let scratch = Scratch::new();
    names.iter().for_each(|name| scratch.put(name, &stand_in));
    fs::create_dir_all(scratch.path("project")).unwrap();
    scratch
}

/// Runs in `project`, and finds only the tools in the scratch folder.
fn command(scratch: &Scratch, rest: &str) -> Command {
    let mut command = scratch.command(&format!("{ONE_CASE} {rest}"));
    let search_path = std::env::join_paths(["WindowsApps", "tools"].map(|name| scratch.path(name))).unwrap();
    command.current_dir(scratch.path("project")).env("SOLVER", PROGRAM).env("PATH", search_path);
    command
}

#[track_caller]
fn passes(scratch: &Scratch, rest: &str) {
    assert_eq!(finish(&mut command(scratch, &format!("{PATIENT} {rest}")), 0).json()["passed"], 1, "{rest}");
}

/// Starts a program whose own child locks the file `held`.
fn with_grandchild(scratch: &Scratch, seconds: u64, then: &str) -> Command {
    let mut command = command(scratch, &format!("--seconds {seconds} -- mine start-and-{then}"));
    command.arg(scratch.path("held"));
    command
}

fn has_grandchild_started(scratch: &Scratch) -> bool {
    scratch.path("held").metadata().is_ok_and(|found| found.len() > 0)
}

#[track_caller]
fn grandchild_ends(scratch: &Scratch) {
    until("the program's child has ended", || File::open(scratch.path("held")).unwrap().try_lock().is_ok());
}

#[test]
fn a_program_is_found_however_its_path_is_spelt() {
    let scratch = with_stand_ins(&["project/mine.exe", "project/x64/Debug/hw.exe", "project/.out/hw.exe", "above.exe"]);
    for program in ["mine", "mine.exe", "./mine", r".\mine.exe", r"x64\Debug\hw.exe", ".out/hw", r"..\above"] {
        passes(&scratch, &format!("-- {program}"));
    }
    assert!(finish(&mut command(&scratch, "-- ./absent"), 2).err.contains("cannot start ./absent"));
}

#[test]
fn program_toml_may_hold_backslashes_and_redirections() {
    let scratch = with_stand_ins(&["project/x64/hw.exe"]);
    for run in [r"x64\hw.exe {in}", "./x64/hw < {in} > {out}"] {
        scratch.put("project/program.toml", format!("run = '{run}'"));
        passes(&scratch, "");
    }
}

#[test]
fn python_is_found_under_each_of_its_names_and_not_in_the_store() {
    for python in ["tools/python3.exe", "tools/python.exe", "tools/py.exe"] {
        let scratch = with_stand_ins(&[python, "WindowsApps/python3.exe", "WindowsApps/python.exe"]);
        scratch.put("project/main.py", "");
        passes(&scratch, "");
    }
}

#[test]
fn what_the_compiler_made_is_run_and_its_absence_is_explained() {
    let scratch = with_stand_ins(&["tools/gcc.exe"]);
    scratch.put("project/main.c", "int main(void) {}");
    passes(&scratch, "");
    scratch.put("project/program.toml", "run = './solver {in}'");
    passes(&scratch, "");
    fs::remove_file(scratch.path("tools/gcc.exe")).unwrap();
    let err = finish(&mut command(&scratch, ""), 2).err;
    assert!(err.contains("`gcc`, which is not installed") && err.contains("build the program yourself"), "{err}");
}

#[test]
fn a_crash_is_named_with_its_code() {
    let scratch = with_stand_ins(&["project/mine.exe"]);
    for (how, words) in [
        ("exit C0000005", "an access violation (a bad index or pointer), code 0xC0000005"),
        ("exit C00000FD", "a stack overflow"),
        ("abort", "an abort"),
    ] {
        let report = finish(&mut command(&scratch, &format!("{PATIENT} -- mine {how}")), 1).json();
        let failure = &report["failure"];
        assert!(failure["outcome"] == "crashed" && failure["message"].as_str().unwrap().contains(words), "{report}");
        assert_eq!(failure["problem"], "failing/problem.txt");
    }
}

#[test]
fn a_timed_out_programs_children_are_ended() {
    let scratch = with_stand_ins(&["project/mine.exe"]);
    let (mut seconds, mut report) = (1, Value::Null);
    // On a busy machine, the time may run out before there is a child.
    while !has_grandchild_started(&scratch) {
        assert!(seconds < 200, "{report}");
        report = finish(&mut with_grandchild(&scratch, seconds, "hang"), 1).json();
        seconds *= 2;
    }
    assert_eq!(report["failure"]["outcome"], "timed-out");
    grandchild_ends(&scratch);
}

#[test]
fn what_a_program_leaves_running_is_ended_and_not_waited_for() {
    let scratch = with_stand_ins(&["project/mine.exe"]);
    finish(&mut with_grandchild(&scratch, 300, "solve"), 0);
    grandchild_ends(&scratch);
}

#[test]
fn no_program_outlives_us_when_we_are_killed() {
    let scratch = with_stand_ins(&["project/mine.exe"]);
    let mut command = with_grandchild(&scratch, 600, "hang");
    let running = Daemon(command.env("TMP", scratch.path("inbox")).stderr(Stdio::null()).spawn().unwrap());
    until("the program has a child", || has_grandchild_started(&scratch));
    drop(running);
    grandchild_ends(&scratch);
}
