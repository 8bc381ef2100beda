//! The daemon and the grading, on many files.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::measure::{Bench, Process, median};

const BOARD: &str = "3\n2 3 0\n-1 0 -1\n0 -1 0\n";
const PAINTED: &str = "2 3 2\n-1 1 -1\n-1 -1 -1\n";
/// A little more than the default `settle_ms`.
const SETTLE: Duration = Duration::from_millis(1100);

fn daemon(bench: &Bench) -> Process {
    bench.put("inbox/up.txt", BOARD);
    let daemon = bench.spawn("puzzledrop watch -q");
    bench.wait_for("outbox/up.txt.result.json");
    daemon
}

/// Seconds from the drop to the record.
fn drop_board(bench: &Bench, name: &str, title: &str) -> f64 {
    let record = format!("outbox/{name}.result.json");
    let _ = fs::remove_file(bench.path(&record));
    let start = Instant::now();
    bench.put(&format!("inbox/{name}"), format!("{title}\n{BOARD}"));
    bench.wait_for(&record);
    let waited = start.elapsed().as_secs_f64();
    assert_eq!(bench.read(&format!("outbox/{name}.solution.txt")), PAINTED);
    waited
}

pub fn latency(bench: &Bench) {
    let _daemon = daemon(bench);
    let waits = (0..50)
        .inspect(|_| sleep(Duration::from_millis(20)))
        .map(|index| drop_board(bench, &format!("{index}.txt"), ""));
    println!("from a drop to its result: {:.1} ms", 1e3 * median(waits));
}

fn fill(bench: &Bench, files: usize) {
    bench.time("puzzledrop generate fifteen --seed 1 -o ten.txt");
    let boards = bench.read("ten.txt");
    (0..files).for_each(|index| bench.put(&format!("inbox/{}/{index}.txt", index % 100), &boards));
    sleep(SETTLE);
}

pub fn burst(_: &Bench) {
    for files in [1000, 10_000] {
        let bench = Bench::new();
        fill(&bench, files);
        let [first, second, copy] =
            ["puzzledrop run -q", "puzzledrop run -q", "cp -r outbox copy"].map(|line| bench.time(line));
        assert_eq!(bench.read("outbox/puzzledrop.log").matches(" solved ").count(), files);
        bench.time("puzzledrop check ten.txt outbox/0/0.txt.solution.txt");
        let memory = bench.memory("puzzledrop run -q --outbox again");
        println!(
            "{files} files: {first:.2} s, {:.1} x cp -r, {memory:.0} MB; again {second:.2} s, {:.1} x",
            first / copy,
            second / copy
        );
    }
}

pub fn class(_: &Bench) {
    for students in [300, 3000] {
        let bench = Bench::new();
        for problem in 0..10 {
            bench.time(&format!("puzzledrop generate maze --size 25 --seed {problem} -o maze.txt"));
            bench.time("puzzledrop solve maze.txt -o walked.txt");
            bench.put(&format!("hw/problems/maze{problem}.txt"), bench.read("maze.txt"));
            let walked = bench.read("walked.txt");
            for student in 0..students {
                bench.put(
                    &format!("hw/submissions/s{student}/maze{problem}.txt"),
                    walked.replacen('#', " ", usize::from(student % 3 == 0)),
                );
            }
        }
        sleep(SETTLE);
        let seconds = bench.time("puzzledrop grade hw -q");
        assert_eq!(bench.read("outbox/hw/grades.csv").matches(",graded,10,").count(), students * 2 / 3);
        let singly =
            (10 * students) as f64 * median((0..50).map(|_| bench.time("puzzledrop check maze.txt walked.txt")));
        let memory = bench.memory("puzzledrop grade hw -q -o again");
        println!(
            "{students} students with 10 answers: {seconds:.2} s, {:.2} x one check an answer, {memory:.0} MB",
            seconds / singly
        );
    }
}

pub fn rescan(bench: &Bench) {
    const FILES: usize = 100_000;
    const PAUSE: u64 = 3;
    fill(bench, FILES);
    bench.put("config.toml", format!("[watch]\nrescan_s = {PAUSE}\n"));
    bench.time("puzzledrop run -q");
    let daemon = daemon(bench);
    // It has read every record once a tenth of a second passes without work.
    let mut earlier = -1.0;
    while std::mem::replace(&mut earlier, daemon.cpu_seconds()) < earlier {
        sleep(Duration::from_millis(100));
    }
    let before = daemon.cpu_seconds();
    sleep(Duration::from_secs(5 * PAUSE));
    // Five pauses hold at least four rescans.
    println!(
        "a rescan of {FILES} files: at most {:.2} s of CPU, {:.0} MB",
        (daemon.cpu_seconds() - before) / 4.0,
        daemon.megabytes("VmRSS:")
    );
}

/// Twenty minutes of drops into a folder that stays the same size.
pub fn soak(bench: &Bench) {
    let (daemon, start, mut drops) = (daemon(bench), Instant::now(), 0);
    for minutes in (2..=20).step_by(2) {
        while start.elapsed() < Duration::from_secs(60 * minutes) {
            drops += 1;
            drop_board(bench, &format!("{}/{}.txt", drops % 20, drops % 500), &format!("Drop number {drops}"));
            bench.put(&format!("inbox/{}/{}.out", drops % 20, drops % 500), PAINTED);
            sleep(Duration::from_millis(40));
        }
        println!(
            "after {minutes} minutes and {drops} drops: {:.1} MB, {} open files",
            daemon.megabytes("VmRSS:"),
            daemon.open_files()
        );
    }
    assert!(bench.path("outbox/puzzledrop.log.1").exists(), "the log was never rotated");
    sleep(3 * SETTLE);
    let before = daemon.cpu_seconds();
    sleep(Duration::from_secs(60));
    println!("idle: {:.2} s of CPU in a minute", daemon.cpu_seconds() - before);
}
