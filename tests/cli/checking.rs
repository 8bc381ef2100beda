//! `check`, `crosscheck`, `judge`, and answers in the inbox.

use serde_json::json;

use crate::support::*;

#[test]
fn every_kind_accepts_its_own_solution_and_no_foreign_one() {
    let scratch = Scratch::new();
    let solutions = SAMPLES.map(|(_, problem)| scratch.feed("solve -", problem, 0).out);
    for (own, (kind, problem)) in SAMPLES.into_iter().enumerate() {
        scratch.put("problem.txt", problem);
        for (other, answer) in
            solutions.iter().map(String::as_str).chain(["", "Segmentation fault\n", "\0\u{1}\u{2}\0\u{3}"]).enumerate()
        {
            let record = scratch.feed("check problem.txt - --json", answer, i32::from(own != other)).json();
            assert_eq!(record["verdict"], if own == other { "correct" } else { "unreadable" }, "{kind}: {answer}");
        }
        let half = &solutions[own][..solutions[own].len() / 2];
        scratch.feed("check problem.txt -", half, 1);
    }
}

#[test]
fn data_on_the_line_of_a_prompt_is_read() {
    let scratch = Scratch::new();
    for (problem, answer) in [(BOARD, PAINTED), (CATMOUSE, "C\nK\nD\nC\n")] {
        scratch.put("problem.txt", problem);
        let record = scratch.feed("check problem.txt - --json", format!("Enter n: {answer}"), 0).json();
        assert_eq!(record["verdict"], "correct");
    }
}

#[test]
fn the_report_names_the_reading_the_slip_and_the_place() {
    let scratch = Scratch::new();
    let answer = solution_file(2 * 598_752_000).replace("\nrow", "\n\x1b[1mrow");
    insta::assert_snapshot!(scratch.feed("check -", &answer, 1).out);
    let finding = &scratch.feed("check - --json", &answer, 1).json()["findings"][0];
    assert_eq!(
        (&finding["code"], &finding["line"], &finding["column"]),
        (&json!("wrong-count"), &json!(6), &json!(11))
    );
    assert_eq!(scratch.feed("check - --json", PAINTED, 2).json()["status"], "unpaired");
}

#[test]
fn an_answer_follows_its_problem_in_any_order() {
    let scratch = Scratch::new();
    let _daemon = scratch.daemon();
    scratch.put("inbox/x/board3_solution.txt", PAINTED);
    scratch.reaches("x/board3_solution.txt", "unpaired");
    scratch.put("inbox/x/other.txt", "3\n0 0 0\n0 0 0\n0 0 2\n");
    scratch.reaches("x/board3_solution.txt", "wrong");
    scratch.put("inbox/x/board3.txt", BOARD);
    scratch.reaches("x/board3_solution.txt", "correct");
    scratch.put("inbox/x/board3.txt", BOARD.replace("2 3", "2 4"));
    scratch.reaches("x/board3_solution.txt", "wrong");
    scratch.put("inbox/x/board3.txt", "3\n0 0\n");
    scratch.reaches("x/board3_solution.txt", "unpaired");
    assert!(!scratch.has("outbox/x/board3_solution.txt.check.txt"));
}

#[test]
fn the_crosscheck_is_the_same_from_the_inbox_and_the_command() {
    let scratch = Scratch::new();
    for (who, value) in [("a", 3_233_260_800), ("b", 598_752_000), ("c&d", 6_466_521_600)] {
        scratch.put(format!("inbox/class/{who}/Solution-File.txt"), solution_file(value));
    }
    scratch.put("inbox/class/a/15-File.txt", FIFTEEN);
    scratch.put("inbox/class/b/15-File.txt", "1 2\n3\n");
    scratch.run("run", 0);
    let text = scratch.read("outbox/class/crosscheck.txt");
    insta::assert_snapshot!(text);
    insta::assert_snapshot!(scratch.read("outbox/crosscheck.json").replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    assert!(
        scratch
            .read("outbox/class/crosscheck.html")
            .contains("<a href=\"c%26d/Solution-File.txt.check.html\">c&#38;d/")
    );
    assert_eq!(finish(scratch.command("crosscheck class").current_dir(scratch.path("inbox")), 1).out, text);
    assert_eq!(
        scratch.run("crosscheck inbox/class/a/Solution-File.txt inbox/class/b --json", 0).json()["files"][0]["boards"],
        "same"
    );

    std::fs::remove_dir_all(scratch.path("inbox/class/b"))
        .and_then(|()| std::fs::remove_dir_all(scratch.path("inbox/class/c&d")))
        .unwrap();
    scratch.run("run", 0);
    assert!(!scratch.has("outbox/crosscheck.html") && !scratch.has("outbox/class/crosscheck.txt"));
}

#[test]
fn the_judge_decides_on_any_answer_but_not_on_a_broken_problem() {
    let scratch = Scratch::new();
    scratch.put("1.in", BOARD);
    scratch.put("2.in", "3\n0 0\n");
    scratch.feed("judge 1.in 1.ans .", PAINTED, 42);
    scratch.feed("judge 1.in 1.ans .", "", 43);
    scratch.feed("judge 1.in 1.ans .", PAINTED.replace("\n-1 -1 -1", "\n0 -1 -1"), 43);
    assert!(scratch.read("judgemessage.txt").contains("lone-blue"));
    scratch.put("config.toml", "[limits]\nfile_mib = 1\n");
    scratch.feed("judge 1.in 1.ans . --config config.toml", PAINTED.to_owned() + &"\n".repeat(1 << 20), 43);
    assert!(scratch.read("judgemessage.txt").contains("too-large"));
    scratch.feed("judge 2.in 1.ans .", PAINTED, 2);
    scratch.feed("judge 1.in 1.ans nowhere", PAINTED, 2);
}

#[test]
fn a_merge_conflict_is_neither_solved_nor_judged() {
    let scratch = Scratch::new();
    let conflict = |ours: &str, theirs: &str| format!("<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> topic\n");
    scratch.put("board.txt", BOARD);
    scratch.put("merged.txt", conflict(FIFTEEN, FIFTEEN));
    scratch.put("merged.out", format!("Solution:\n{}", conflict(PAINTED, WRONGLY_PAINTED)));
    for (command, code, field, value, line) in [
        ("solve merged.txt --json", 2, "status", "rejected", 1),
        ("check board.txt merged.out --json", 1, "verdict", "unreadable", 2),
    ] {
        let record = scratch.run(command, code).json();
        assert_eq!(record[field], value);
        assert_eq!(record["findings"][0]["code"], "merge-conflict");
        assert_eq!(record["findings"][0]["line"], line);
    }
}

#[test]
fn a_crosscheck_names_what_is_left_out_and_can_be_kept_as_a_page() {
    let scratch = Scratch::new();
    let board = |first: u32| {
        (first..first + 15)
            .map(|label| label.to_string())
            .collect::<Vec<_>>()
            .chunks(4)
            .map(|row| row.join(" ") + "\n")
            .collect::<String>()
    };
    scratch.put("class/15-File.txt", format!("2\n{}\n{}", board(1), board(5)));
    scratch.put("first.txt", format!("1\n{}", board(1)));
    scratch.put("class/ben.txt", scratch.run("solve first.txt", 0).out);
    let (printed, gap) = (scratch.run("crosscheck class -o page.html", 1).out, "board 2 of the 15-File is missing");
    let page = scratch.read("page.html");
    assert!(printed.contains(gap) && page.contains(gap) && !page.contains("No known slip"), "{printed}");
}

#[test]
fn a_crosscheck_tells_of_partials_unfinished_files_and_older_boards() {
    let scratch = Scratch::new();
    let boards = |seed: u32| scratch.run(&format!("generate fifteen --count 1 --seed {seed}"), 0).out[2..].to_owned();
    let solved = |problem: String| scratch.feed("solve - --partials", problem, 0).out;
    let right = solved(format!("2\n{}{}", boards(1), boards(2)));
    scratch.put("class/15-File.txt", format!("2\n{}{}", boards(1), boards(2)));
    scratch.put("class/right.txt", &right);
    scratch.put("class/partials.txt", right.replacen("\n2 = ", "\n2 = 9", 1));
    scratch.put("class/changed.txt", solved(format!("2\n{}{}", boards(1), boards(3))));
    scratch.put("class/older.txt", solved(format!("2\n{}{}", boards(4), boards(5))));
    scratch.put("class/unfinished.txt", format!("2\n{}row = TODO\n{}row = TODO\n", boards(1), boards(2)));
    scratch.put("class/unfilled.txt", format!("2\n{}row = \n{}row =\n", boards(1), boards(2)));
    scratch.put("class/notes.txt", "Ask about the short line.\n");
    let finished = scratch.run("crosscheck class -o page.html", 1);
    assert!(finished.err.contains("notes.txt, in which no puzzle was found"), "{}", finished.err);
    let printed = finished.out;
    for expected in [
        "It has 1 board that the 15-File does not have, so it may answer an older 15-File.",
        "None of its boards is in the 15-File beside it, so it may answer an older 15-File.",
        "Not complete: 8 counts (row, column, reverse row and reverse column) are missing on 2 boards.",
        "Some of its partials are wrong",
        "unfilled.txt",
        "the right total of 2-partials on the board that begins",
        "unfinished.txt",
    ] {
        assert!(printed.contains(expected) && scratch.read("page.html").contains(expected), "{expected}: {printed}");
    }
    assert!(!scratch.read("page.html").contains("No known slip"));
}
