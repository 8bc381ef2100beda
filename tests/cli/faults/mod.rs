//! The daemon's promises under faults.

#[cfg(target_os = "linux")]
mod linux;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Stdio;

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::grading::homework;
use crate::support::*;

/// The outbox without the log, and without the dates of the marks.
fn dateless(scratch: &Scratch) -> BTreeMap<String, String> {
    let dateless = |name: &str, text: String| match name {
        "puzzledrop.log" => String::new(),
        "hw/changes.txt" => text.lines().flat_map(|line| line.split_once('\t')).map(|(_, rest)| rest).collect(),
        _ => text,
    };
    scratch
        .tree("outbox")
        .into_iter()
        .map(|(name, bytes)| (name.clone(), dateless(&name, String::from_utf8_lossy(&bytes).into_owned())))
        .collect()
}

/// Each kill comes the moment that a randomly chosen output appears, so they fall in every phase.
#[test]
fn after_any_kills_one_more_run_gives_the_undisturbed_outbox() {
    let scratch = homework();
    for index in 0..4 {
        scratch.put(format!("inbox/class/{index}/15-File.txt"), FIFTEEN);
        scratch.put(format!("inbox/class/{index}/Solution-File.txt"), solution_file(598_752_000 * index));
        scratch.put(format!("inbox/hw/submissions/s{index}/maze1.txt"), WALKED);
    }
    scratch.put("inbox/hw/roster.csv", "Student,ID,Section\nA,s0,\nB,s1,\nC,s2,\nD,s3,\n");
    scratch.put("inbox/a.zip", zipped(&[("maze.txt", MAZE.as_bytes()), ("maze.out", WALKED.as_bytes())]));
    scratch.put("inbox/ask.toml", "[generate]\nkind = 'catmouse'\n");
    scratch.run("run", 0);
    let (undisturbed, mut rng, mut kills) = (dateless(&scratch), ChaCha8Rng::seed_from_u64(1), 0);
    while kills < 300 {
        fs::remove_dir_all(scratch.path("outbox")).unwrap();
        for _ in 0..rng.random_range(1..8) {
            let Some(cue) = undisturbed
                .keys()
                .map(|name| format!("outbox/{name}"))
                .filter(|path| !scratch.has(path))
                .choose(&mut rng)
            else {
                break;
            };
            let mut run = Daemon(scratch.command("run").stderr(Stdio::null()).spawn().unwrap());
            until("the cue comes", || scratch.has(&cue) || run.0.try_wait().unwrap().is_some());
            kills += usize::from(run.0.try_wait().unwrap().is_none());
            drop(run);
            for (name, content) in dateless(&scratch).iter().filter(|(name, _)| {
                !name.contains(".puzzledrop") && !name.contains("crosscheck") && *name != "index.html"
            }) {
                assert_eq!(content, &undisturbed[name], "{name} is half written");
            }
        }
        scratch.run("run", 0);
        assert_eq!(dateless(&scratch), undisturbed);
    }
}

/// Far too sparse to be solved while a test runs.
fn hard_board() -> String {
    let (side, mut rng) = (400, ChaCha8Rng::seed_from_u64(2));
    let is_blue: Vec<bool> = (0..side * side).map(|_| rng.random_ratio(94, 100)).collect();
    let seen = |at: usize, step: isize, most: usize| {
        (1..=most as isize).take_while(|far| is_blue[(at as isize + far * step) as usize]).count()
    };
    let grade = |at| {
        seen(at, 1, side - 1 - at % side)
            + seen(at, -1, at % side)
            + seen(at, side as isize, side - 1 - at / side)
            + seen(at, -(side as isize), at / side)
    };
    let cell = |at| {
        format!(
            "{}{}",
            if is_blue[at] && rng.random_ratio(6, 100) { grade(at) } else { 0 },
            if at % side == side - 1 { '\n' } else { ' ' }
        )
    };
    format!("{side}\n{}", (0..side * side).map(cell).collect::<String>())
}

#[test]
fn time_running_out_is_a_review_for_that_student_alone() {
    let scratch = homework();
    scratch.put("inbox/hw/problems/board.txt", hard_board());
    scratch.put("inbox/hw/submissions/a/board.txt", "No solution.");
    scratch.put("inbox/hw/submissions/b/maze1.txt", WALKED);
    scratch.run("grade inbox/hw --seconds 1", 1);
    let grades = scratch.read("outbox/hw/grades.csv");
    assert!(
        grades.contains("a,,review,,") && grades.contains("time ran out") && grades.contains("b,,graded,6,"),
        "{grades}"
    );
}

#[test]
fn input_past_a_limit_is_refused_unread() {
    let scratch = Scratch::new();
    scratch.configure("[limits]\nfile_mib = 1\n");
    File::create(scratch.path("inbox/huge.txt")).unwrap().set_len(8 << 30).unwrap();
    scratch.put("inbox/a.zip", zipped(&[("huge.txt", &vec![b' '; 2 << 20]), ("small.txt", BOARD.as_bytes())]));
    scratch.run("run", 1);
    for name in ["huge.txt", "a.zip/huge.txt"] {
        assert!(
            scratch.record(name)["findings"][0]["code"] == "too-large" && scratch.record(name)["sha256"].is_null(),
            "{name}"
        );
    }
    assert_eq!(scratch.outcome("a.zip/small.txt"), "solved");
}
