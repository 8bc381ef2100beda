//! Which of a student's files answers which problem, and when a person must decide.

use super::{grade, hand_in, homework};
use crate::support::*;

const OTHER_BOARD: &str = "3\n-1 -1 0\n-1 0 -1\n2 0 2\n";
const OTHER_PAINTED: &str = "-1 -1 -1\n-1 -1 -1\n2 2 2\n";
const OTHER_WALKED: &str = "+-+-+-+\n######|\n+-+-+#+\n|    ##\n+-+-+-+\n";

fn notes(scratch: &Scratch) -> String {
    scratch.read("outbox/hw/grades.csv")
}

fn fenced(text: &str) -> String {
    format!("# Report\n\nBuild it:\n\n```\nmake\n./solve 1\n```\n\nIt prints:\n\n```\n{text}```\n")
}

#[test]
fn content_decides_before_names() {
    let scratch = homework();
    scratch.put("inbox/hw/problems/second.txt", OTHER_BOARD);
    hand_in(
        &scratch,
        &[
            ("a/board.txt", OTHER_PAINTED),
            ("a/second.txt", PAINTED),
            ("b/1.txt", OTHER_PAINTED),
            ("b/2.txt", WRONGLY_PAINTED),
            ("c/out.txt", WALKED),
            ("c/maze1_test.txt", OTHER_WALKED),
            ("d/maze1.txt", OTHER_WALKED),
            ("e/maze1.txt", WALKED),
            ("e/tiny.txt", "+-+-+\n#####\n+-+-+\n"),
        ],
    );
    assert_eq!(grade(&scratch, 0), "a 5, b 1, c 6, d 0, e 6");
}

#[test]
fn answers_that_show_nothing_of_their_problem_are_swapped_back() {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/problems/one.txt", CATMOUSE);
    scratch.put("inbox/hw/problems/two.txt", "5 5\n1 1 E\n2 1 E\n1 2 E\n2 2 E\n1 1 N\n");
    let [one, two] = ["one", "two"].map(|name| scratch.run(&format!("solve inbox/hw/problems/{name}.txt"), 0).out);
    hand_in(&scratch, &[("a/one.txt", &two), ("a/two.txt", &one), ("b/one.txt", &two), ("c/one.txt", &one)]);
    assert_eq!(grade(&scratch, 1), "a 2, b review, c 1");
}

#[test]
fn runs_in_two_files_are_one_answer() {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/problems/map.txt", LIBRARY);
    let solved = scratch.run("solve inbox/hw/problems/map.txt", 0).out;
    let (first, second) = solved.split_at(solved.find("Algorithm: A*").or(solved.find("A*")).unwrap());
    hand_in(&scratch, &[("a/out1.txt", first), ("a/out2.txt", second), ("b/out1.txt", first)]);
    assert_eq!(grade(&scratch, 0), "a 1, b 0.5");
    assert!(scratch.read("outbox/hw/feedback/a.html").contains("out1.txt + out2.txt"));
}

#[test]
fn a_zero_needs_every_file_understood_but_clutter_raises_no_doubt() {
    let scratch = homework();
    scratch.put("inbox/hw/handout/task.pdf", "%PDF the task");
    let long_introduction = "This is what my program does, and why it does so.\n".repeat(40);
    for student in ["a", "b", "c", "d", "e", "f"] {
        hand_in(&scratch, &[(&format!("{student}/maze1.txt"), WALKED)]);
    }
    hand_in(
        &scratch,
        &[
            ("a/build/CMakeFiles/progress.marks", "2\n"),
            ("a/build/Testing/cost.dat", "1 2 3\n"),
            ("a/board", "\x7fELF\0\0"),
            ("a/board.cpp", "int main() {}\n"),
            ("a/README.md", &fenced("done\n")),
            ("a/hw1.pdf", "%PDF the task"),
            ("b/report.pdf", "%PDF my answer"),
            ("c/notes.txt", &format!("{long_introduction}{PAINTED}")),
            ("d/notes.txt", &format!("{long_introduction}{WRONGLY_PAINTED}")),
            ("e/README.md", &fenced("o o o\nx o x\nx x x\n")),
            ("f/build/output.txt", "@@ 3 2 %%\n$$ 1 ~~\n"),
        ],
    );
    assert_eq!(grade(&scratch, 1), "a 6, b review, c 10, d review, e review, f review");
    assert!(scratch.read("outbox/hw/report.html").contains("$$ 1 ~~"), "the unread lines are quoted");
}

#[test]
fn a_copy_of_a_handout_is_no_answer_of_the_students() {
    let scratch = homework();
    scratch.put("inbox/hw/starter.zip", zipped(&[("docs/sample.txt", PAINTED.as_bytes())]));
    scratch.put("inbox/hw/problems/board.out", PAINTED);
    hand_in(
        &scratch,
        &[
            ("a/Sample.txt", PAINTED),
            ("b/board.out", PAINTED),
            ("c/sample.txt", PAINTED),
            ("c/out.txt", WRONGLY_PAINTED),
        ],
    );
    assert_eq!(grade(&scratch, 1), "a review, b 4, c 0");
    assert!(notes(&scratch).contains("Sample.txt is a copy of the assignment's starter.zip/docs/sample.txt"));
}

#[test]
fn a_document_counts_unless_a_file_says_otherwise() {
    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("a/README.md", &fenced(PAINTED)),
            ("b/README.md", &fenced(WRONGLY_PAINTED)),
            ("c/README.md", &fenced(PAINTED)),
            ("c/board.txt", WRONGLY_PAINTED),
            ("d/README.md", &fenced(WRONGLY_PAINTED)),
            ("d/board.txt", PAINTED),
            ("e/README.md", &format!("{}{}", fenced(PAINTED), fenced(WRONGLY_PAINTED))),
            ("f/out.txt", &format!("{WALKED}\nThe board\n{PAINTED}")),
            ("g/out.txt", &format!("{WALKED}\nThe board\n{WRONGLY_PAINTED}")),
        ],
    );
    assert_eq!(grade(&scratch, 1), "a 4, b 0, c review, d 4, e review, f 10, g review");
    assert!(notes(&scratch).contains("there are different answers in README.md"));
}

#[test]
fn mended_files_win_and_earlier_attempts_raise_a_doubt() {
    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("a.rar", "Rar!"),
            ("b/out.txt", WRONGLY_PAINTED),
            ("HW_c_attempt_2026-03-01-10-00-00_maze1.txt", WALKED),
            ("HW_c_attempt_2026-03-02-10-00-00_board.txt", PAINTED),
        ],
    );
    scratch.put("inbox/hw/mended/a/board.txt", PAINTED);
    scratch.put("inbox/hw/mended/b/board.txt", PAINTED);
    assert_eq!(grade(&scratch, 1), "a 4, b 4, c review");
    assert!(notes(&scratch).contains("maze1: only an earlier attempt has an answer"));
}

#[test]
fn padding_own_boards_earns_nothing() {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/assignment.toml", "[problems.mine]\nown = true\nat_least = 2\npoints = 10\n");
    let (right, wrong) = (solution_file(3_233_260_800), solution_file(7));
    let tiny = "\n1 2\n3\nrow = 2\ncolumn = 2\nreverse row = 2\nreverse column = 2\n";
    hand_in(
        &scratch,
        &[
            ("a/out.txt", &format!("41{}{}", &wrong[1..], tiny.repeat(40))),
            ("b/out.txt", &format!("41{}", right[1..].repeat(41))),
            ("c/out.txt", &right),
            ("c/15-File.txt", &FIFTEEN.replace("20", "19")),
        ],
    );
    assert_eq!(grade(&scratch, 1), "a 0, b 5, c review");
    assert!(notes(&scratch).contains("out.txt answers no board of 15-File.txt"));
}

#[test]
fn credit_needs_every_finding_named() {
    let scratch = homework();
    let settings = scratch.read("inbox/hw/assignment.toml");
    scratch.put("inbox/hw/assignment.toml", settings + "[credit]\nwrong-grade = 0.5\nchanged-clue = 0.25\n");
    hand_in(
        &scratch,
        &[
            ("a/board.txt", WRONGLY_PAINTED),
            ("b/board.txt", &PAINTED.replace("2 3", "7 3")),
            ("c/board.txt", "7 3 -5\n-1 1 -1\n-1 -1 -1\n"),
        ],
    );
    assert_eq!(grade(&scratch, 0), "a 2, b 1, c 0");
}

#[test]
fn an_answer_quoted_in_source_code_is_never_a_silent_zero() {
    let scratch = homework();
    for (student, board) in [("ana", PAINTED), ("ben", WRONGLY_PAINTED), ("cy", BOARD)] {
        let source = format!("int main() {{ return 0; }}\n/* Output:\n{board}*/\n");
        hand_in(&scratch, &[(&format!("{student}/maze1.txt"), WALKED), (&format!("{student}/board.cpp"), &source)]);
    }
    assert_eq!(grade(&scratch, 1), "ana 10, ben review, cy 6");
}

#[test]
fn a_mended_file_does_not_hide_a_better_resubmission() {
    let scratch = homework();
    scratch.put("inbox/hw/submissions/ana/work.zip", "cut short");
    scratch.put("inbox/hw/mended/ana/board.txt", WRONGLY_PAINTED);
    assert_eq!(grade(&scratch, 0), "ana 0");
    scratch.put("inbox/hw/submissions/ana/work.zip", zipped(&[("board.txt", PAINTED.as_bytes())]));
    assert_eq!(grade(&scratch, 1), "ana review");
}
