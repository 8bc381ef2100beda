//! The exported autograder and packages, run as their systems would run them.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::Value;

use super::class::{Class, LOSE, LOST_MAPS, has_tools};
use crate::support::{BOARD, PAINTED, SAMPLES, Scratch, finish, leave_out};

#[test]
fn the_autograder_marks_files_and_programs_and_keeps_its_secrets() {
    let Some(class) = Class::new(&format!("{LOST_MAPS}points = 3\n[problems.essay]\nmanual = true\n")) else { return };
    let scratch = &class.0;
    scratch.put("inbox/hw/problems/board.txt", BOARD);
    scratch.put("inbox/hw/roster.csv", "id,name\nana,Ana\n");
    class.hand_in_script("ana", LOSE);
    assert!(scratch.run("export inbox/hw --to gradescope -o site.zip", 0).err.contains("marked by hand (essay)"));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path("site.zip")).unwrap()).unwrap();
    zip.extract(scratch.path("site/source")).unwrap();
    assert_eq!(
        scratch.tree("site/source/assignment").into_keys().collect::<Vec<_>>(),
        ["assignment.toml", "problems/board.txt"]
    );

    let results = |script: &str| -> Value {
        scratch.put("site/submission/board.txt", PAINTED);
        scratch.put("site/submission/main.sh", script);
        scratch.put("site/submission/program.toml", "run = 'sh main.sh'");
        finish(Command::new("bash").arg("source/run_autograder").current_dir(scratch.path("site")), 0);
        serde_json::from_str(&scratch.read("site/results/results.json")).unwrap()
    };
    assert_eq!(results(LOSE)["score"], 4.0);
    let silent = results("true");
    assert!(silent["score"] == 1.0 && silent["output"].as_str().unwrap().contains("NOT FINAL"), "{silent}");
    assert!(silent["tests"][1]["score"].is_null());

    if scratch.path("").metadata().unwrap().uid() != 0 {
        return leave_out("the switch to another user, since the tests do not run as root");
    }
    let site = scratch.path("site").display().to_string();
    let prying = format!("cat {site}/source/assignment/assignment.toml || touch {site}/results/mine || {LOSE}");
    assert_eq!(results(&prying)["score"], 4.0);
}

#[test]
fn gradescope_shows_no_right_answer_before_grades_are_published() {
    let scratch = crate::grading::homework_with("show_expected = true\n", "");
    scratch.put("inbox/hw/submissions/ana/board.txt", crate::support::WRONGLY_PAINTED);
    scratch.put("seed", "1");
    scratch.run("autograde inbox/hw seed results.json", 0);
    let results: Value = serde_json::from_str(&scratch.read("results.json")).unwrap();
    let tests = results["tests"].as_array().unwrap().iter().chain([&results]);
    let telling: Vec<_> = tests.filter(|test| test["output"].as_str().unwrap().contains("A right answer")).collect();
    assert!(telling.len() == 1 && telling[0]["visibility"] == "after_published", "{results}");

    scratch.put("inbox/hw/assignment.toml", "[programs.p]\nkind = 'maze'\nseconds = 60\nmemory_mib = 1024\n");
    let warnings = scratch.run("export inbox/hw --to gradescope -o site.zip", 0).err;
    assert!(warnings.contains("768 MB") && warnings.contains("ten minutes"), "{warnings}");
}

#[test]
fn a_package_of_each_kind_passes_verifyproblem() {
    if !has_tools(&["verifyproblem", "gcc"]) {
        return;
    }
    let scratch = Scratch::new();
    let table = |(kind, _): (&str, &str)| format!("[programs.{kind}]\nkind = '{kind}'\ncases = 5\n");
    scratch.put("hw/assignment.toml", SAMPLES.map(table).concat() + "[fifteen]\npartials = true\n");
    scratch.run("export hw --to kattis -o packages", 0);
    for (kind, _) in SAMPLES {
        let mut verify = Command::new("verifyproblem");
        verify.arg(scratch.path("packages").join(kind)).args(["-p", "config", "data", "validators", "submissions"]);
        assert!(finish(&mut verify, 0).out.contains("0 errors"), "{kind}");
    }
    assert!(scratch.read("packages/fifteen/problem.yaml").contains("--partials"));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path("packages/maze.zip")).unwrap()).unwrap();
    zip.extract(scratch.path("domjudge")).unwrap();
    assert!(scratch.has("domjudge/problem.yaml") && scratch.has("domjudge/problem.txt"));
    let validator = scratch.path("domjudge/output_validators/puzzledrop");
    finish(Command::new("sh").args(["-c", "./build && ./run --help"]).current_dir(validator), 0);
    assert!(scratch.run("export hw --to kattis -o packages", 2).err.contains("is there already"));
}
