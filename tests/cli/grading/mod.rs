//! `grade`, and assignments in the inbox.

mod course;
mod decisions;
mod files;
mod marking;
mod review;
mod sites;
mod submissions;
mod times;
mod uploads;

use crate::support::*;

/// A maze for 6 points and a board for 4.
pub fn homework() -> Scratch {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/problems/maze1.txt", MAZE);
    scratch.put("inbox/hw/problems/board.txt", BOARD);
    scratch.put(
        "inbox/hw/assignment.toml",
        "title = 'HW 1'\n[problems.maze1]\npoints = 6\n[problems.board]\npoints = 4\n",
    );
    scratch
}

pub fn homework_with(above: &str, below: &str) -> Scratch {
    let scratch = homework();
    scratch.put("inbox/hw/assignment.toml", format!("{above}{}{below}", scratch.read("inbox/hw/assignment.toml")));
    scratch
}

pub fn hand_in(scratch: &Scratch, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, content)| scratch.put(format!("inbox/hw/submissions/{name}"), content));
}

/// Each student's id, and total or status.
pub fn marks(scratch: &Scratch) -> String {
    let book: serde_json::Value = serde_json::from_str(&scratch.read("outbox/hw/grades.json")).unwrap_or_default();
    let mark = |student: &serde_json::Value| {
        let mark = if student["status"] == "graded" {
            student["total"].as_f64().unwrap().to_string()
        } else {
            student["status"].as_str().unwrap().to_owned()
        };
        format!("{} {mark}", student["id"].as_str().unwrap())
    };
    book["students"].as_array().into_iter().flatten().map(mark).collect::<Vec<_>>().join(", ")
}

pub fn grade(scratch: &Scratch, code: i32) -> String {
    scratch.run("grade inbox/hw", code);
    marks(scratch)
}

#[test]
fn every_sort_of_mess_gets_a_mark_or_a_review() {
    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("a/maze1.txt", WALKED),
            ("a/board.out", PAINTED),
            ("a/board.txt", BOARD),
            ("a/main.cpp", "int main() {}"),
            ("a/README.txt", "How to build it"),
            ("b_board.txt", WRONGLY_PAINTED),
            ("b_x_maze1.txt", WALKED),
            ("c/board.txt", PAINTED),
            ("c/old/board.txt", WRONGLY_PAINTED),
            ("d/board.txt", PAINTED),
            ("d/copy.txt", &PAINTED.replace(' ', "\t")),
            ("e.zip", "not a zip"),
            ("f/report.pdf", "%PDF-1.7"),
            ("g/maze1.txt", ""),
            ("g/board.txt", PAINTED),
            ("h/output.txt", "@@ 3 2 %%\n$$ 1 ~~\n"),
            ("h/maze1.txt", WALKED),
            ("i.rar", "Rar!"),
            ("stranger/maze1.txt", WALKED),
        ],
    );
    scratch
        .put("inbox/hw/submissions/j.zip", zipped(&[("hw\\inner.zip", &zipped(&[("result.txt", WALKED.as_bytes())]))]));
    let roster: String =
        "a,=1+1 b,<i>B b_x,BX c,C d,D e,E f,F g,G h,H i,I j,J k,K".split(' ').map(|row| format!("{row}\n")).collect();
    scratch.put("inbox/hw/roster.csv", format!("id,name\n{roster}"));
    let expected = "a 10, b 0, b_x 6, c review, d 4, e review, f review, g review, h review, i review, j 6, k missing, stranger review";
    assert_eq!(grade(&scratch, 1), expected);
    insta::assert_snapshot!(scratch.read("outbox/hw/grades.csv"));
    let feedback = scratch.read("outbox/hw/feedback/b.html");
    assert!(
        feedback.contains("&#60;i&#62;B")
            && feedback.contains("wrong-grade")
            && feedback.contains("<svg")
            && !feedback.contains("b_x")
    );

    let overrides = "id,problem,points,comment,file\nC,board,,,old/board.txt\ne,board,1,,\ng,maze1,2.5,by hand,\nk,maze1,6,on paper,\nstranger,board,0,,\n";
    scratch.put("inbox/hw/overrides.csv", overrides);
    let expected = "a 10, b 0, b_x 6, c 0, d 4, e review, f review, g 6.5, h review, i review, j 6, k 6, stranger 6";
    assert_eq!(grade(&scratch, 1), expected);
    assert!(scratch.read("outbox/hw/changes.txt").contains("\tg\tmaze1\treview\t2.5\t"));
    hand_in(&scratch, &[("g/maze1.txt", WALKED)]);
    for _ in 0..2 {
        assert_eq!(grade(&scratch, 1), expected.replace("g 6.5", "g review"));
        assert!(scratch.read("outbox/hw/review.csv").contains("\ng,maze1,,,,"));
    }
}

#[test]
fn sheets_give_the_same_marks_however_a_spreadsheet_saved_them() {
    let scratch = homework();
    hand_in(&scratch, &[("007/maze1.txt", WALKED), ("zoe\u{308}/maze1.txt", WALKED)]);
    let sheets =
        [("roster", "id|name\n007|Bond\nZoë|Zoë\n"), ("overrides", "id|problem|points|comment\n7|board|1_5|fair\n")];
    let with = |sheet: &str, delimiter, decimal| sheet.replace('|', delimiter).replace('_', decimal);
    type Save<'s> = &'s dyn Fn(&str) -> Vec<u8>;
    let forms: [Save; 5] = [
        &|sheet| format!("```\n{}```\n", with(sheet, ",", ".")).into(),
        &|sheet| format!("\u{feff}sep=;\r\n{};;;\r\n", with(sheet, ";", ",").replace('\n', "\r\n")).into(),
        &|sheet| format!("\u{feff}{}", with(sheet, "\t", ",")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|sheet| {
            with(sheet, ";", ".")
                .replace('\n', "\r")
                .replacen("id", "Course 1\r\r ID ", 1)
                .chars()
                .map(|c| c as u8)
                .collect()
        },
        &|sheet| with(sheet, "\",\"", ",").lines().map(|row| format!("\"{row}\"\n")).collect::<String>().into(),
    ];
    for form in forms {
        sheets.iter().for_each(|(name, sheet)| scratch.put(format!("inbox/hw/{name}.csv"), form(sheet)));
        assert_eq!(grade(&scratch, 0), "007 7.5, Zoë 6");
    }
}

#[test]
fn moodle_is_scaled_and_the_latest_attempt_counts_as_a_whole() {
    let scratch = homework();
    let moodle = [
        ("HW/A B_21_assignsubmission_file_/maze1.txt", WALKED.as_bytes()),
        ("HW/C D_22_assignsubmission_file_board.txt", PAINTED.as_bytes()),
    ];
    scratch.put("inbox/hw/submissions/download.zip", zipped(&moodle));
    scratch.put(
        "inbox/hw/roster.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 21,A,,25.00\nParticipant 22,C,,25.00\n",
    );
    assert_eq!(grade(&scratch, 0), "21 6, 22 4");
    assert!(scratch.read("outbox/hw/upload.csv").ends_with("21,A,15,25.00\nParticipant 22,C,10,25.00\n"));

    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("HW_1_j_doe_attempt_2026-03-01-10-00-00_maze1.txt", WALKED),
            ("HW_1_j_doe_attempt_2026-03-02-09-00-00_board.txt", PAINTED),
            ("HW_1_j_doe_attempt_2026-03-02-09-00-00.txt", "Name: J Doe (j_doe)\n"),
            ("31-77 - A - Sep 24, 2026 926 PM - maze1.txt", WALKED),
            ("31-77 - A - Sep 24, 2026 1005 AM/board.txt", PAINTED),
        ],
    );
    assert_eq!(grade(&scratch, 1), "31 10, j_doe review");
    assert!(scratch.read("outbox/hw/grades.csv").contains("j_doe,J Doe,"));
}

#[test]
fn credit_follows_the_assignments_settings() {
    let scratch = Scratch::new();
    let one_wrong = solution_file(3_233_260_800).replacen("3233260800", "7", 1);
    hand_in(
        &scratch,
        &[("a.txt", &solution_file(3_233_260_800)), ("b.txt", &solution_file(598_752_000)), ("c.txt", &one_wrong)],
    );
    hand_in(&scratch, &[("c/mine.txt", FIFTEEN), ("c/Cargo.toml", "edition = 2024")]);
    for (top, own, expected) in [
        ("", "", "a 10, b 10, c 7.5"),
        ("partial_credit = false", "", "a 10, b 10, c 0"),
        ("conventions = []", "", "a 10, b 0, c 7.5"),
        ("conventions = []\nfifteen.full_lines_only = true", "", "a 0, b 10, c 0"),
        ("", "size = 5", "a 0, b 0, c 0"),
        ("", "at_least = 3", "a 3.33, b 3.33, c 2.5"),
    ] {
        scratch.put(
            "inbox/hw/assignment.toml",
            format!("{top}\n[problems.mine]\nkind = 'fifteen'\nown = true\npoints = 10\n{own}\n"),
        );
        assert_eq!(grade(&scratch, 0), expected, "{top} {own}");
    }
    assert!(scratch.read("outbox/hw/report.html").contains("shared boards × 3"));
    assert!(!scratch.read("outbox/hw/feedback/c.html").contains("3233260800"), "the right count is held back");
    scratch.put("inbox/hw/assignment.toml", "show_expected = true\n[problems.mine]\nown = true\n");
    grade(&scratch, 0);
    assert!(scratch.read("outbox/hw/feedback/c.html").contains("3233260800"));
}

#[test]
fn a_fault_of_the_graders_stops_the_grading_and_costs_nothing() {
    for (file, content, place) in [
        ("problems/board.txt", "3\n0 0\n", "line 2"),
        ("problems/empty.txt", "", "empty"),
        ("assignment.toml", "[problems.maze]\n", "did you mean `maze1`"),
        ("assignment.toml", "\npartial_credti = true\n", "line 2"),
        ("roster.csv", "id,name\r\n\r\na,A\r\na,B\r\n", "line 4"),
        ("roster.csv", "id,name\n1.23E+11,A\n", "line 2"),
        ("roster.csv", "id,name\nb,\"B\na,A\n", "line 2"),
        ("roster.csv", "id,name\nb,\"B\na,\"A\"\n", "line 2"),
        ("overrides.csv", "id,problem,points\na,board,lots\n", "line 2"),
        ("overrides.csv", "id,problem,points\naa,board,1\n", "did you mean `a`"),
        ("submissions.zip", "PK cut short", "zip"),
        ("submissions/download.zip", "PK cut short", "no known student"),
    ] {
        let scratch = homework();
        hand_in(&scratch, &[("a/maze1.txt", WALKED)]);
        grade(&scratch, 0);
        scratch.put(format!("inbox/hw/{file}"), content);
        assert_eq!(grade(&scratch, 2), "a 6", "{file}");
        let error = scratch.read("outbox/hw/error.txt");
        assert!(error.contains(file) && error.contains(place), "{error}");
    }
}

#[test]
fn the_daemon_grades_again_on_any_change_and_keeps_edits() {
    let scratch = homework();
    scratch.put("inbox/hw/notes.txt", MAZE);
    let _daemon = scratch.daemon();
    scratch.reaches("hw/notes.txt", "solved");
    hand_in(&scratch, &[("a/maze1.txt", WALKED)]);
    until("the first marks are there", || marks(&scratch) == "a 6");
    assert!(!scratch.has("outbox/hw/notes.txt.solution.txt"), "an assignment's files have no results of their own");
    scratch.put("outbox/hw/grades.csv", "my own");
    scratch.put("outbox/hw/feedback/mine.html", "my own");
    scratch.rename("inbox/hw/submissions/a", "inbox/hw/submissions/b");
    until("the marks follow", || marks(&scratch) == "b 6");
    assert_eq!(
        [scratch.read("outbox/hw/grades.edited-1.csv"), scratch.read("outbox/hw/feedback/mine.html")],
        ["my own"; 2]
    );
    assert!(!scratch.has("outbox/hw/feedback/a.html") && !scratch.has("outbox/hw/grades.edited-2.csv"));
    scratch.reaches("hw/problems/maze1.txt", "solved");
    scratch.run("grade inbox/hw", 2);
    scratch.run("grade inbox/hw -o elsewhere", 0);
    assert_eq!(scratch.read("elsewhere/grades.csv"), scratch.read("outbox/hw/grades.csv"));
}

#[test]
fn plain_names_and_folders_go_to_the_right_students() {
    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("ben/cs_101_2026_hw1/maze1.txt", WALKED),
            ("cy_2026_0301_maze1.txt", WALKED),
            ("dee/output_20260301_101500_board.txt", PAINTED),
        ],
    );
    let wrapped = [("Homework 1/ana/maze1.txt", WALKED.as_bytes()), ("Homework 1/eve/board.txt", PAINTED.as_bytes())];
    scratch.put("inbox/hw/submissions.zip", zipped(&wrapped));
    scratch.put("inbox/hw/submissions (1).zip", zipped(&wrapped));
    assert_eq!(grade(&scratch, 1), "ana 6, ben 6, cy_2026_0301 6, dee 4, eve 4");
    assert!(scratch.read("outbox/hw/report.html").contains("submissions (1).zip is not used"));

    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", "id,name\n1,A\n2,B\n");
    hand_in(&scratch, &[("Ana/1.txt", WALKED), ("Ana/2.txt", PAINTED)]);
    assert_eq!(grade(&scratch, 1), "1 missing, 2 missing, Ana review");
}

#[test]
fn what_was_not_read_is_never_a_zero() {
    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("a/maze1.txt", WALKED),
            ("a/answers.docx", "PK"),
            ("b/board.txt", "R R R"),
            ("b/example.txt", WRONGLY_PAINTED),
            ("c/out.txt", &format!("{WALKED}\nThe board\n{PAINTED}")),
            ("d/maze1.txt", WALKED),
            ("d/README.txt", "My program prints no solution when there is none."),
            ("d/board.pdf", "%PDF-"),
            ("5-6 - E - 24 mai 2026 926/maze1.txt", WALKED),
            ("5-6 - E - 25 mai 2026 926/board.txt", PAINTED),
        ],
    );
    scratch.put("inbox/hw/submissions/f.zip", zipped(&[]));
    assert_eq!(grade(&scratch, 1), "5 10, a review, b review, c 10, d review, f review");
    assert!(scratch.read("outbox/hw/grades.csv").contains("board: board.pdf could not be read as an answer"));
}

#[test]
fn a_zero_needs_every_file_to_be_something_else() {
    let scratch = homework();
    let as_json = serde_json::json!({ "maze": WALKED.lines().collect::<Vec<_>>() }).to_string();
    for (id, name, content) in [
        ("a", ".maze1.txt", WALKED),
        ("b", "incremental/maze1.txt", WALKED),
        ("c", "venv/out.txt", WALKED),
        ("d", "output.json", &as_json),
        ("e", "notes.txt", "My maze is at https://example.com/maze\n"),
        ("f", "README.md", "See [my maze](https://example.com/maze).\n"),
        ("g", "package.json", "{}"),
        ("g", ".clang-format", "IndentWidth: 4\n"),
        ("g", ".git/HEAD", "1 2\n3 4\n5 6\n"),
        ("g", "notes.txt", "I did not get to the maze.\n"),
    ] {
        hand_in(&scratch, &[(&format!("{id}/{name}"), content), (&format!("{id}/board.txt"), PAINTED)]);
    }
    hand_in(&scratch, &[(".stfolder/marker", "")]);
    assert_eq!(grade(&scratch, 1), "a 10, b 10, c 10, d review, e review, f review, g 4");
}

#[test]
fn an_answer_that_was_right_is_held_when_its_problem_changes() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/board.txt", PAINTED), ("ben/board.txt", WRONGLY_PAINTED)]);
    grade(&scratch, 0);
    scratch.put("inbox/hw/problems/board.txt", BOARD.replacen('2', "1", 1));
    for _ in 0..2 {
        assert_eq!(grade(&scratch, 1), "ana review, ben 0");
    }
    assert!(scratch.read("outbox/hw/report.html").contains("The problem board has no solution"));
}

#[test]
fn results_are_private() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", "Student,ID,Section,HW 1 (8)\nDoe,4711,A,1\n");
    hand_in(&scratch, &[("4711/maze1.txt", WALKED)]);
    scratch.run("run", 1);
    let public = scratch.read("outbox/index.html") + &scratch.read("outbox/puzzledrop.log");
    assert!(public.contains("1 graded") && !public.contains("maze1") && !public.contains("4711 "), "{public}");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&scratch.path("outbox/hw").metadata().unwrap()) & 0o077, 0);
}

#[test]
fn an_answer_of_another_kind_is_not_taken_for_own_boards() {
    let scratch = homework();
    scratch.put("inbox/hw/assignment.toml", "[problems.mine]\nown = true\n");
    hand_in(&scratch, &[("a/maze1.txt", WALKED)]);
    assert_eq!(grade(&scratch, 0), "a 1");
}

#[test]
fn a_sheet_in_any_code_page_keeps_its_bytes() {
    let scratch = homework();
    hand_in(&scratch, &[("1/maze1.txt", WALKED)]);
    scratch.put("inbox/hw/roster.csv", b"Student;ID;Section;HW 1\n\xa3ukasz \x8d\x81;1;;\n");
    grade(&scratch, 0);
    assert_eq!(scratch.tree("outbox/hw")["upload.csv"], b"Student;ID;Section;HW 1\n\xa3ukasz \x8d\x81;1;;6\n");
}
