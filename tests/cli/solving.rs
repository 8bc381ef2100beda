//! `solve` and `init`.

use std::process::Stdio;

use crate::support::*;

#[test]
fn each_kind_gets_its_solution_and_its_record() {
    let scratch = Scratch::new();
    for (kind, problem) in SAMPLES {
        scratch.put("problem.txt", problem);
        let record = scratch
            .run("solve problem.txt --json -o solution.txt", 0)
            .out
            .replace(env!("CARGO_PKG_VERSION"), "VERSION");
        let interface = &record[..record.find("  \"cache\"").unwrap()];
        insta::assert_snapshot!(kind, timeless(&scratch.read("solution.txt")) + interface);
    }
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let scratch = Scratch::new();
    for (kind, problem) in SAMPLES {
        let mut forms: Vec<Vec<u8>> = vec![
            format!("\u{feff}{}", problem.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
            problem.replace('\n', "\r\r\n").into(),
            problem.trim_end().replace('\n', "\r").to_lowercase().into(),
            [b"Zo\xeb's homework, week 3\n\n", problem.as_bytes()].concat(),
            format!("kind: {kind}\n{}\n\n", problem.replace(' ', "\u{a0}")).into(),
            problem.lines().map(|line| format!("\x1b[32m{}\x1b[0m\n", line.trim_end())).collect::<String>().into(),
        ];
        if kind != "maze" {
            forms.push(format!("sep=;\n{}", problem.replace(' ', ";").replace('\n', ";;\n;;;\n")).into());
            forms.push(
                problem.lines().map(|line| format!("\"{}\"\n", line.replace(' ', "\",\""))).collect::<String>().into(),
            );
        }
        let clean = timeless(&scratch.feed("solve -", problem, 0).out);
        for form in forms {
            assert_eq!(timeless(&scratch.feed("solve -", &form, 0).out), clean, "{}", String::from_utf8_lossy(&form));
        }
    }
}

#[test]
fn exit_codes_tell_no_solution_from_no_result() {
    let scratch = Scratch::new();
    assert_eq!(scratch.feed("solve -", "2\n3 0\n0 0\n", 1).out, "No solution.\n");
    assert_eq!(scratch.feed("solve - --json", "Dear all\n", 2).json()["status"], "unknown");
    assert_eq!(scratch.run("solve absent.txt --json", 2).json()["findings"][0]["code"], "cannot-open");
    assert_eq!(scratch.feed("solve - --json --seconds 0.000000001", LIBRARY, 2).json()["status"], "undecided");
    let refused = scratch.feed("solve -", FIFTEEN.replace("10", "5"), 2);
    assert_eq!(refused.out, "");
    insta::assert_snapshot!(refused.err);
}

#[test]
fn every_kind_explains_itself_below_its_solution_and_in_its_record() {
    let scratch = Scratch::new();
    for (kind, problem) in SAMPLES {
        let (plain, explained) =
            (scratch.feed("solve -", problem, 0).out, scratch.feed("solve - --explain", problem, 0).out);
        let told = timeless(&explained).strip_prefix(&timeless(&plain)).unwrap().trim().lines().count();
        let steps = scratch.feed("solve - --explain --json", problem, 0).json()["details"]["steps"].take();
        assert!(told > 1 && steps.as_array().unwrap().len() == told, "{kind}");
    }
}

#[test]
fn a_board_without_a_solution_is_told_why() {
    let (scratch, board) = (Scratch::new(), "3\n1 0 0\n4 0 0\n0 0 2\n");
    let ran = scratch.feed("solve - --picture why.svg", board, 1);
    assert!(ran.err.contains("cannot all hold: the 1 in row 1, column 1 and the 4 in row 2, column 1."), "{}", ran.err);
    scratch.put("no.txt", "No solution.");
    scratch.feed("check - no.txt --picture right.svg", board, 0);
    assert_eq!(scratch.read("right.svg"), scratch.read("why.svg"));
    assert!(scratch.read("why.svg").contains("cannot all hold"));
    assert_eq!(
        scratch.feed("solve - --json", board, 1).json()["details"]["conflict"],
        serde_json::json!([[1, 1], [2, 1]])
    );
}

#[test]
fn settings_come_from_flags_and_only_from_a_named_file() {
    let scratch = Scratch::new();
    scratch.configure("[fifteen]\nfull_lines_only = true\n[maze]\nmethod = 'shortest'\ndead_ends = true\n");
    assert_eq!(scratch.feed("solve -", FIFTEEN, 0).out, solution_file(3_233_260_800));
    assert_eq!(scratch.feed("solve - --config config.toml", FIFTEEN, 0).out, solution_file(598_752_000));
    assert!(scratch.feed("solve - --config config.toml --method backtracking", MAZE, 0).out.contains("##DDDD"));
    assert!(
        scratch
            .feed("solve - --partials", FIFTEEN, 0)
            .out
            .ends_with("2 = 1643933491200\n3 = 73766246400\n4 = 2395008000\n")
    );
}

#[test]
fn pictures_are_written_and_the_input_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.put("maze.txt", MAZE);
    scratch.run("solve maze.txt --picture maze.png", 0);
    scratch.run("solve maze.txt --picture maze.svg", 0);
    assert!(scratch.read("maze.png").contains("PNG") && scratch.read("maze.svg").starts_with("<svg"));
    scratch.run("solve maze.txt --picture maze.gif", 2);
    scratch.run("solve maze.txt -o ./maze.txt", 2);
    assert_eq!(scratch.read("maze.txt"), MAZE);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let scratch = Scratch::new();
    scratch.run("generate fifteen --count 5000 --seed 1 -o many.txt", 0);
    let mut child = scratch.command("solve many.txt").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn init_gives_examples_that_all_work_and_overwrites_nothing() {
    let scratch = Scratch::new();
    assert!(scratch.run("run --inbox nowhere", 2).err.contains("init"));
    scratch.put("desk/inbox/examples/maze.txt", MAZE);
    scratch.run("init desk --examples", 0);
    scratch.run("run --config desk/config.toml", 0);
    assert_eq!(scratch.read("desk/outbox/examples/maze.txt.solution.txt"), WALKED);
    let status = scratch.run("status --config desk/config.toml --json", 0).json();
    assert_eq!(status["files"], serde_json::json!({ "checked": 3, "solved": 5 }));
    assert_eq!(status["assignments"][0]["summary"], "4 students: 3 graded, 1 missing, 0 for review");
}
