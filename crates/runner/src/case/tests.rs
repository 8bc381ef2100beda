use std::fs;
use std::time::Duration;

use puzzledrop_core::job::JobOptions;
use puzzledrop_core::job::suite::{Case, FamilyLabel};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::clock;
use tempfile::TempDir;

use super::*;
use crate::Program;
use crate::call::Call;
use crate::launcher::Direct;
use crate::process::Limits;
use crate::settings::ProgramSettings;
use crate::trial::Trial;

const PROBLEM: &str = "+-+-+\n     \n+-+-+\n";
const ANSWER: &str = "+-+-+\n#####\n+-+-+\n";
const CORRECT: Outcome = Outcome::Judged(Verdict::Correct);

/// A shell script whose folder holds the right answer in the file `right`.
fn script(text: &str) -> (TempDir, Program) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("right"), ANSWER).unwrap();
    let program =
        ProgramSettings::default().program(folder.path().to_owned(), ["sh", "-c", text].map(String::from).into(), true);
    (folder, program)
}

fn runner(program: &Program) -> Trial<'_> {
    let limits = Limits { cpu: Duration::from_millis(300), output_bytes: 100 << 10, ..Limits::default() };
    Trial::new(Runner::new(program, &Direct, limits), Kind::Maze, &JobOptions::default(), &[], 1)
}

fn run(trial: &Trial) -> Result<CaseResult, CaseError> {
    trial.run_one(&Case::new(FamilyLabel { name: "", aim: "" }, PROBLEM.to_owned()), &clock::budget())
}

fn result_of(text: &str) -> CaseResult {
    run(&runner(&script(text).1)).unwrap()
}

#[test]
fn a_right_answer_counts_however_the_program_ends() {
    for ending in ["true", "exit 1", "kill -s SEGV $$", "read key", "yes '1) Solve 2) Quit' | head -n 99999"] {
        assert_eq!(result_of(&format!("cat right; {ending}")).outcome, CORRECT, "{ending}");
    }
}

#[test]
fn a_failure_is_named_with_its_cause() {
    for (text, outcome, words) in [
        ("printf 'Traceback\\n  line 3\\nKeyError: 1\\n' >&2; exit 1", Outcome::Crashed, "code 1: KeyError: 1"),
        ("kill -s SEGV $$", Outcome::Crashed, "segmentation fault"),
        ("echo MemoryError >&2; exit 1", Outcome::OutOfMemory, "MemoryError"),
        ("timeout 20 sh -c 'while :; do :; done'", Outcome::TimedOut, "0.3 s of CPU"),
        ("trap '' XFSZ; yes | head -n 99999 >{out}", Outcome::TooMuchOutput, "100 KiB"),
        ("echo No solution.; exit 1", Outcome::Judged(Verdict::Wrong), ""),
    ] {
        let result = result_of(text);
        assert!(result.outcome == outcome && result.message.contains(words), "{text}: {}", result.message);
    }
}

#[test]
fn placeholders_are_filled_and_folders_made() {
    let (_folder, program) = script("{ cat; cat {in}; } >{out}");
    let (inputs, output, typed) =
        (vec!["a/b/in".into()], Some("./c/out".into()), "{line1} {in} {out}\n{problem}|".into());
    let program = Program { call: Call { typed, inputs, output, final_newline: false, ..program.call }, ..program };
    let bare = PROBLEM.trim_end();
    assert_eq!(run(&runner(&program)).unwrap().output, format!("+-+-+ a/b/in ./c/out\n{bare}|{bare}").as_bytes());
}

#[test]
fn neither_a_stale_answer_nor_a_link_is_judged() {
    for text in
        ["true", "ln -s ../right out/answer", "mv out old; cp right old/answer; ln -s old out", "mkfifo out/answer"]
    {
        let (folder, program) = script(text);
        fs::create_dir(folder.path().join("out")).unwrap();
        fs::write(folder.path().join("out/answer"), ANSWER).unwrap();
        let program = Program { call: Call { output: Some("./out/answer".into()), ..program.call }, ..program };
        assert_eq!(run(&runner(&program)).unwrap().message, "the program did not write ./out/answer", "{text}");
    }
}

#[test]
fn every_case_finds_the_folder_as_it_was_built() {
    let (folder, program) =
        script("find . | sort >&2; cat data/* >&2; cat right; echo 2 >data/a; rm right; mkdir -p x/y");
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/a"), "1\n").unwrap();
    let runner = runner(&program);
    for _ in 0..3 {
        let result = run(&runner).unwrap();
        assert_eq!((result.outcome, &*result.stderr), (CORRECT, &b".\n./data\n./data/a\n./in.txt\n./right\n1\n"[..]));
    }
    assert_eq!(fs::read_to_string(folder.path().join("data/a")).unwrap(), "1\n");
}

#[test]
fn a_program_that_cannot_start_has_no_outcome() {
    let (_folder, through_shell) = script("./missing <{in}");
    let direct = Program { command: vec!["./missing".into()], ..through_shell.clone() };
    for program in [&through_shell, &direct] {
        assert!(matches!(run(&runner(program)), Err(CaseError::CannotStart { .. })));
    }
    let outside = Program { call: Call { inputs: vec!["../in.txt".into()], ..Call::default() }, ..through_shell };
    assert!(matches!(run(&runner(&outside)), Err(CaseError::CannotStart { .. })));
}
