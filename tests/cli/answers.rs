//! Judges every file in `tests/answers/KIND/VERDICT/`, so that a new case is one new file.
//!
//! A file answers `KIND/problem.txt`, unless it is named `OTHER.some-case.txt`: that answers `KIND/OTHER.txt`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::PROGRAM;

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// What is amiss with the verdict on one file, if anything.
fn misjudgement(answer: &Path) -> Option<String> {
    let verdict_folder = answer.parent().unwrap();
    let (kind_folder, stem) = (verdict_folder.parent().unwrap(), name(answer).trim_end_matches(".txt"));
    let problem =
        kind_folder.join(stem.split_once('.').map_or("problem", |(problem, _)| problem)).with_extension("txt");
    let output = Command::new(PROGRAM).args(["check", "--json"]).args([&problem, answer]).output().unwrap();
    let record: Value = serde_json::from_slice(&output.stdout).unwrap();
    let is_as_filed = record["verdict"] == name(verdict_folder) && record["kind"] == name(kind_folder);
    (!is_as_filed).then(|| format!("{}: {} {}", answer.display(), record["verdict"], record["summary"]))
}

#[test]
fn every_sample_answer_gets_the_verdict_that_it_is_filed_under() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/answers");
    let answers: Vec<_> = walkdir::WalkDir::new(root).min_depth(3).into_iter().map(Result::unwrap).collect();
    assert!(!answers.is_empty());
    let misjudged: Vec<String> = answers.iter().filter_map(|answer| misjudgement(answer.path())).collect();
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
}
