//! `test`, on shell scripts that hand the puzzle to puzzledrop's own solver, and on the example program.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{PROGRAM, Scratch, lacks_tool};

const SMALL: &str = "test maze --seed 1 --sizes 2,3,4 --cases 12";
const RIGHT: &str = "solve";
const SILENT_WITHOUT_A_WAY: &str = "solve >answer && cat answer";

/// Writes an executable script, in which `solve` answers the problem on standard input.
fn put_script(scratch: &Scratch, name: &str, body: &str) {
    scratch.put(name, format!("#!/bin/sh\nsolve() {{ '{PROGRAM}' solve -; }}\n{body}\n"));
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn with_script(body: &str) -> Scratch {
    let scratch = Scratch::new();
    put_script(&scratch, "mine", body);
    scratch
}

fn saved(scratch: &Scratch, report: &Value, field: &str) -> String {
    scratch.read(report["failure"][field].as_str().unwrap())
}

#[test]
fn a_right_program_passes_and_changes_none_of_the_users_files() {
    let scratch = with_script("echo spoilt >notes.txt; rm config.toml; solve");
    scratch.put("notes.txt", "my notes");
    let before = scratch.tree("");
    let report = scratch.run(&format!("{SMALL} --json -- sh mine"), 0).json();
    assert_eq!([&report["kind"], &report["cases"], &report["passed"]], [&json!("maze"), &json!(12), &json!(12)]);
    assert_eq!(report["failure"], Value::Null);
    let mut after = scratch.tree("");
    after.remove(".input");
    assert_eq!(after, before);
}

#[test]
fn a_failure_is_shrunk_and_saved_alike_on_any_number_of_cores() {
    let scratch = with_script(SILENT_WITHOUT_A_WAY);
    let run = |jobs: usize| {
        let line = format!("test maze --seed 1 --families unsolvable --cases 3 --json --jobs {jobs} -- sh mine");
        let report = scratch.run(&line, 1).json();
        (saved(&scratch, &report, "problem"), report)
    };
    let (problem, report) = run(1);
    assert_eq!(report["failure"]["family"], "unsolvable");
    assert!(problem.len() <= 80, "{problem}");
    scratch.run("solve failing/problem.txt", 1);
    assert!(
        scratch.read("failing/picture.svg").contains("<svg") && scratch.read("failing/picture.png").contains("PNG")
    );
    assert_eq!(run(4), (problem, report));
}

#[test]
fn a_file_that_the_user_wrote_or_edited_is_never_replaced() {
    let scratch = with_script("echo nothing");
    let line = "test maze --seed 1 --sizes 2 --cases 1 --json -o kept -- sh mine";
    scratch.put("kept/output.txt", "mine");
    assert_eq!(scratch.run(line, 1).json()["failure"]["output"], "kept/output-2.txt");
    scratch.put("kept/problem-2.txt", "edited");
    let report = scratch.run(line, 1).json();
    assert_eq!(saved(&scratch, &report, "output"), "nothing\n");
    assert_eq!([scratch.read("kept/output.txt"), scratch.read("kept/problem-2.txt")], ["mine", "edited"]);
}

#[test]
fn a_program_that_always_hangs_is_given_up_on() {
    let scratch = with_script("while :; do :; done");
    let out = scratch.run("test maze --seed 1 --sizes 3 --cases 20 --seconds 0.05 -- sh mine", 1).out;
    assert!(out.contains("timed-out") && out.contains("skipped"), "{out}");
}

#[test]
fn what_a_program_prints_cannot_steer_or_flood_the_terminal() {
    let scratch = with_script(r"printf '\033[2Jhello\n'; seq 5000; printf '\033]0;oops\n' >&2; exit 3");
    let out = scratch.run("test maze --seed 1 --sizes 2 --cases 1 -- sh mine", 1).out;
    assert!(out.contains("hello") && out.contains("oops") && !out.contains('\x1b'), "{out}");
    assert!(out.lines().count() < 120, "{out}");
    assert!(scratch.read("failing/output.txt").ends_with("\n5000\n"));
}

#[test]
fn relative_paths_reach_build_folders_and_the_folder_above() {
    let scratch = Scratch::new();
    put_script(&scratch, "project/target/mine", RIGHT);
    put_script(&scratch, "above", RIGHT);
    for program in ["target/mine", "../above"] {
        let mut command = scratch.command(&format!("{SMALL} -- sh {program}"));
        crate::support::finish(command.current_dir(scratch.path("project")), 0);
    }
}

#[test]
fn of_a_huge_folder_only_the_named_files_are_copied() {
    let scratch = with_script(RIGHT);
    fs::File::create(scratch.path("film.txt")).unwrap().set_len(4 << 30).unwrap();
    scratch.run(&format!("{SMALL} -- sh mine"), 0);
}

#[test]
fn program_toml_names_the_kind_the_menu_and_the_files() {
    let scratch = with_script("read choice; [ \"$choice\" = 7 ] && solve <data/maze.txt >solved/maze.txt");
    let settings =
        "kind = 'maze'\nrun = 'sh mine'\ntype = \"7\\n\"\ninput = 'data/maze.txt'\noutput = 'solved/maze.txt'";
    scratch.put("program.toml", settings);
    scratch.run("test --sizes 3 --cases 4", 0);
    scratch.run("test --sizes 3 --cases 4 -- sh mine", 0);
}

#[test]
fn what_stops_a_test_is_named() {
    let scratch = with_script(RIGHT);
    for (line, cause) in [
        ("test -- sh mine", "name the kind"),
        ("test maze -- ./no-such-program", "no-such-program"),
        ("test maze --families lops -- sh mine", "loops"),
    ] {
        let err = scratch.run(line, 2).err;
        assert!(err.contains(cause), "{line}: {err}");
    }
    scratch.put("program.toml", "kind = 'maze'\nrnu = 'sh mine'\n");
    let err = scratch.run("test", 2).err;
    assert!(err.contains("program.toml") && err.contains("line 2"), "{err}");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_no_process_and_no_scratch_folder() {
    use std::process::Stdio;

    use crate::support::{Daemon, until};

    let (scratch, outside) = (with_script("echo $$ >\"$1\"; exec sleep 600"), Scratch::new());
    let mut command = scratch.command(&format!("{SMALL} --jobs 1 --seconds 600 -- sh mine"));
    command.arg(outside.path("pid")).env("TMPDIR", outside.path("inbox")).stderr(Stdio::null());
    let mut running = Daemon(command.spawn().unwrap());
    until("the program runs", || outside.read("pid").ends_with('\n'));
    running.signal("INT");
    assert_eq!(running.0.wait().unwrap().code(), Some(2));
    until("the program is gone", || !fs::exists(format!("/proc/{}", outside.read("pid").trim())).unwrap());
    assert_eq!(fs::read_dir(outside.path("inbox")).unwrap().count(), 0);
}

#[test]
fn the_example_fails_as_the_readme_shows() {
    if Command::new("python3").arg("--version").output().is_err() {
        return lacks_tool("python3");
    }
    let scratch = Scratch::new();
    scratch.put("main.py", include_str!("../../../examples/pets/main.py"));
    scratch.put("program.toml", include_str!("../../../examples/pets/program.toml"));
    let out = scratch.run("test --seed 1", 1).out;
    assert!(out.contains("error[wrong-decision]") && out.contains("is not K; it is D"), "{out}");
    let (_, session) = include_str!("../../../README.md").split_once("puzzledrop test --seed 1\n").unwrap();
    for line in session.lines().take_while(|line| *line != "```").filter(|line| *line != "...") {
        assert!(out.lines().any(|printed| printed == line), "{line:?} is not in\n{out}");
    }
}
