//! What `test` adds to each case, against starting the same program on the same cases in a plain loop.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use crate::measure::{Bench, median};

const RUNS: usize = 7;
/// Small cases, so that the time goes on starting the program, not on solving or judging.
const SUITE: &str = "maze --seed 1 --sizes 4,5,6 --cases 100";

pub fn overhead(bench: &Bench) {
    let cases = Bench::new();
    cases.time(&format!("puzzledrop generate {SUITE} --suite -o suite"));
    let files = fs::read_dir(cases.path("suite")).unwrap().map(|entry| entry.unwrap().path());
    let problems: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|found| found == "txt")).collect();

    compare(bench, &problems, "an empty folder");
    (0..300).for_each(|number| bench.put(&format!("src/file{number}.txt"), "a line of source\n".repeat(100)));
    compare(bench, &problems, "a folder of 300 files");
}

/// The program is puzzledrop's own solver. `test` succeeds only if every answer was right.
fn compare(bench: &Bench, problems: &[PathBuf], folder: &str) {
    let solver = env!("CARGO_BIN_EXE_puzzledrop");
    let plain_loop = || {
        let start = Instant::now();
        for problem in problems {
            let answer = Command::new(solver).args(["solve", "-"]).stdin(File::open(problem).unwrap()).output();
            assert!(!answer.unwrap().stdout.is_empty());
        }
        start.elapsed().as_secs_f64()
    };
    let test = |jobs: usize| bench.time(&format!("puzzledrop test {SUITE} -q --jobs {jobs} -- {solver} solve -"));
    let ms_a_case = |run: &dyn Fn() -> f64| median((0..RUNS).map(|_| run())) * 1000.0 / problems.len() as f64;
    let (plain, one_core, all_cores) = (ms_a_case(&plain_loop), ms_a_case(&|| test(1)), ms_a_case(&|| test(0)));
    println!(
        "{} cases in {folder}, ms a case: plain loop {plain:.2}; test {one_core:.2} ({:+.2}); on all cores {all_cores:.2}",
        problems.len(),
        one_core - plain
    );
}
