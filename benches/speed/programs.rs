//! What `test` and grading add to running students' programs, against a plain loop that only runs them.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use crate::measure::{Bench, median};

const RUNS: usize = 7;
/// Small cases, so that the time goes on starting the program, not on solving or judging.
const SUITE: &str = "maze --seed 1 --sizes 4,5,6 --cases 100";

const PETS: &str = include_str!("../../tests/programs/pets.c");
const STUDENTS: usize = 300;
const CLASS_SUITE: &str = "catmouse --seed 1 --cases 40";
/// Compiles one student's program and runs it on every case, with no sandbox and no checking.
const PLAIN_LOOP: &str = r#"
ls -d hw/submissions/* | xargs -P "$(nproc)" -I{} sh -c '
  program=$(mktemp) && gcc -O2 -w -pthread -o "$program" {}/main.c -lm &&
  for case in suite/*.txt; do "$program" <"$case" >"$program.out"; done && rm "$program" "$program.out"'
"#;

pub fn class(bench: &Bench) {
    bench.put("hw/assignment.toml", "[programs.pets]\nkind = 'catmouse'\ncases = 40\nseed = 1\n");
    bench.put("loop.sh", PLAIN_LOOP);
    bench.time(&format!("puzzledrop generate {CLASS_SUITE} --suite -o suite"));
    let hand_in = |id: usize| bench.put(&format!("hw/submissions/s{id}/main.c"), format!("{PETS}// {id}\n"));
    (0..STUDENTS).for_each(hand_in);

    let (grade, plain) = ("puzzledrop grade hw -q --run-programs", bench.time("sh loop.sh"));
    let start = Instant::now();
    let memory = bench.memory(grade);
    let first = start.elapsed().as_secs_f64();
    hand_in(STUDENTS);
    let again = bench.time(grade);
    assert_eq!(bench.read("outbox/hw/grades.csv").matches(",graded,1,1,").count(), STUDENTS + 1);
    println!(
        "{STUDENTS} programs: plain loop {plain:.1} s; grade {first:.1} s ({:.2}x), {memory:.0} MB; one more {again:.1} s",
        first / plain
    );
}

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
