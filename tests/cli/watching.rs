//! `run` and `watch`: from the inbox to the outbox.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn a_run_fills_the_outbox_and_leaves_the_inbox_alone() {
    let scratch = Scratch::new();
    scratch.configure("ignore = ['*.bak', 'drafts/**']\n");
    SAMPLES.iter().for_each(|(kind, problem)| scratch.put(format!("inbox/week 1/{kind}.txt"), problem));
    for passed_over in [
        ".hidden",
        ".git/config",
        "~$a.txt",
        "a.txt~",
        "a.PART",
        "__MACOSX/a",
        "b/Thumbs.db",
        "b/c.bak",
        "drafts/a.txt",
    ] {
        scratch.put(format!("inbox/{passed_over}"), BOARD);
    }
    scratch.put("inbox/main.cpp", MAZE);
    scratch.put("inbox/broken.txt", "3\n0 0\n");
    let before = scratch.tree("inbox");
    scratch.run("run", 1);
    assert_eq!(scratch.tree("inbox"), before);
    insta::assert_snapshot!(scratch.tree("outbox").into_keys().collect::<Vec<_>>().join("\n"));
    assert_eq!([scratch.outcome("main.cpp"), scratch.outcome("broken.txt")], ["unknown", "rejected"]);
    assert!(scratch.read("outbox/puzzledrop.log").contains("week 1/maze.txt"));
}

#[test]
fn only_what_is_stale_or_damaged_is_done_again() {
    let scratch = Scratch::new();
    for (name, content) in
        [("a.txt", FIFTEEN), ("b.txt", BOARD), ("b.out", PAINTED), ("c.txt", MAZE), ("d.txt", CATMOUSE)]
    {
        scratch.put(format!("inbox/{name}"), content);
    }
    let redone = || {
        let said = scratch.run("run", 0).err;
        ["a.txt", "b.txt", "b.out", "c.txt", "d.txt"]
            .into_iter()
            .filter(|name| said.contains(&format!(" {name}: ")))
            .collect::<Vec<_>>()
    };
    assert_eq!((redone().len(), redone().len()), (5, 0));
    scratch.configure("[fifteen]\npartials = true\n");
    assert_eq!(redone(), ["a.txt"]);
    scratch.put("inbox/b.txt", format!("A title\n{BOARD}"));
    assert_eq!(redone(), ["b.txt", "b.out"]);
    scratch.put("outbox/c.txt.solution.txt", WALKED.replace('#', "*"));
    scratch
        .put("outbox/d.txt.result.json", scratch.read("outbox/d.txt.result.json").replace("\"solved\"", "\"unknown\""));
    assert_eq!(redone(), ["c.txt", "d.txt"]);
    assert_eq!(scratch.read("outbox/c.txt.solution.txt"), WALKED);
}

#[test]
fn results_and_other_peoples_files_stay_and_outdated_outputs_go() {
    let scratch = Scratch::new();
    scratch.put("inbox/a.txt", MAZE);
    scratch.put("inbox/gone.txt", MAZE);
    scratch.put("outbox/a.txt.mine.txt", "mine");
    scratch.run("run", 0);
    fs::remove_file(scratch.path("inbox/gone.txt")).unwrap();
    scratch.put("inbox/a.txt", "3\n0 0\n");
    scratch.run("run", 1);
    let left: Vec<String> = scratch.tree("outbox").into_keys().filter(|name| name.starts_with("a.")).collect();
    assert_eq!(left, ["a.txt.error.txt", "a.txt.mine.txt", "a.txt.result.json"]);
    assert_eq!(scratch.read("outbox/gone.txt.solution.txt"), WALKED);
    scratch.put("inbox/gone.txt.svg/b.txt", MAZE);
    scratch.run("run", 1);
    assert_eq!(scratch.outcome("gone.txt.svg/b.txt"), "solved", "an old output gives way to a folder");
}

#[test]
fn every_way_of_arriving_gets_a_result() {
    let scratch = Scratch::new();
    let _daemon = scratch.daemon();
    for name in [
        "inbox/written.txt",
        "aside/renamed.txt",
        "aside/linked.txt",
        "aside/tree/deep/moved.txt",
        "inbox/new/a/b/deep.txt",
    ] {
        scratch.put(name, BOARD);
    }
    scratch.rename("aside/renamed.txt", "inbox/renamed.txt");
    scratch.rename("aside/tree", "inbox/tree");
    fs::hard_link(scratch.path("aside/linked.txt"), scratch.path("inbox/linked.txt")).unwrap();
    for name in ["written.txt", "renamed.txt", "linked.txt", "tree/deep/moved.txt", "new/a/b/deep.txt"] {
        scratch.reaches(name, "solved");
    }
    scratch.put("inbox/tree/deep/moved.txt", "2\n3 0\n0 0\n");
    scratch.reaches("tree/deep/moved.txt", "unsolvable");
    until("the index lists them", || scratch.read("outbox/index.html").contains("unsolvable"));
}

#[test]
fn polling_needs_no_events() {
    let scratch = Scratch::new();
    scratch.configure("poll = true\n");
    let _daemon = scratch.daemon();
    scratch.put("inbox/a/b.txt", BOARD);
    scratch.reaches("a/b.txt", "solved");
}

#[test]
fn a_zip_is_a_folder() {
    let scratch = Scratch::new();
    let nested =
        |depth| (0..depth).fold(zipped(&[("maze.txt", MAZE.as_bytes())]), |inner, _| zipped(&[("in.zip", &inner)]));
    let entries = [
        ("week\\b.txt", BOARD),
        ("week/b.out", PAINTED),
        ("__MACOSX/._b.txt", "x"),
        ("../../out.txt", MAZE),
        ("/root.txt", MAZE),
    ];
    let whole = zipped(&entries.map(|(name, content)| (name, content.as_bytes())));
    scratch.put("inbox/a.zip", &whole[..whole.len() / 2]);
    scratch.put("inbox/deep.zip", nested(2));
    scratch.put("inbox/too deep.zip", nested(3));
    scratch.run("run", 1);
    assert_eq!(scratch.record("a.zip")["findings"][0]["code"], "bad-archive");
    scratch.put("inbox/a.zip", whole);
    scratch.run("run", 1);
    let outcomes = [
        "a.zip",
        "a.zip/week/b.out",
        "a.zip/out.txt",
        "a.zip/root.txt",
        "deep.zip/in.zip/in.zip/maze.txt",
        "too deep.zip/in.zip/in.zip/in.zip",
    ];
    assert_eq!(
        outcomes.map(|name| scratch.outcome(name)),
        ["none", "correct", "solved", "solved", "solved", "rejected"]
    );
    assert!(!scratch.has("out.txt") && !scratch.has("outbox/a.zip/__MACOSX"));
}

#[test]
fn status_tells_what_waits_and_who_holds_the_outbox() {
    let scratch = Scratch::new();
    scratch.put("inbox/broken.txt", "3\n0 0\n");
    let before = scratch.run("status --json", 0).json();
    assert_eq!((&before["running"], &before["waiting"]), (&json!(false), &json!(["broken.txt"])));
    assert!(!scratch.has("outbox"), "status changes nothing");
    let daemon = scratch.daemon();
    scratch.reaches("broken.txt", "rejected");
    let during = scratch.run("status --json", 0).json();
    assert_eq!(
        (&during["process"], &during["needs_a_person"][0]["input"]),
        (&json!(daemon.0.id()), &json!("broken.txt"))
    );
    assert!(scratch.run("run", 2).err.contains(&daemon.0.id().to_string()));
}

#[test]
fn status_lists_just_what_a_run_with_the_same_flags_would_redo() {
    let scratch = Scratch::new();
    for (name, content) in [
        ("maze.txt", MAZE),
        ("board.txt", BOARD),
        ("hw/problems/maze.txt", MAZE),
        ("hw/submissions/ana/maze.txt", WALKED),
    ] {
        scratch.put(format!("inbox/{name}"), content);
    }
    let waiting = |flags: &str| scratch.run(&format!("status --json {flags}"), 0).json()["waiting"].clone();
    let results = || {
        ["hw/grades.json", "maze.txt.result.json", "board.txt.result.json"]
            .map(|name| scratch.read(&format!("outbox/{name}")))
    };
    scratch.run("run", 0);
    assert_eq!((waiting(""), waiting("--dead-ends")), (json!([]), json!(["hw", "maze.txt"])));
    let before = results();
    scratch.run("run --dead-ends", 0);
    let were_rewritten: Vec<bool> = before.iter().zip(results()).map(|(old, new)| *old != new).collect();
    assert_eq!(were_rewritten, [true, true, false]);
    assert_eq!((waiting(""), waiting("--dead-ends")), (json!(["hw", "maze.txt"]), json!([])));
}
