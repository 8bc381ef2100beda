//! A course's rules: deadlines, parts marked by hand, overrides, and warnings about the assignment's folder.

use super::{grade, hand_in, homework, homework_with};
use crate::support::*;

pub const LATE_RULES: &str = "due = 2026-03-01T23:59:00\ncloses = 2026-03-08T23:59:00\nlate_per_day = 10\n";
pub const STYLE: &str = "[problems.style]\nmanual = true\npoints = 5\n";

fn overrule(scratch: &Scratch, rows: &str) {
    scratch.put("inbox/hw/overrides.csv", format!("id,problem,points,comment,file\n{rows}"));
}

/// The id and problem of each row of review.csv that asks something.
fn questions(scratch: &Scratch) -> String {
    let sheet = scratch.read("outbox/hw/review.csv");
    let rows = csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap);
    let asked: Vec<_> = rows.filter(|row| !row[5].is_empty()).map(|row| format!("{} {}", &row[0], &row[1])).collect();
    asked.join(", ")
}

/// Saves review.csv as the overrides, with `points` in each open row that begins with `start`.
fn fill_in(scratch: &Scratch, start: &str, points: &str) {
    let sheet = scratch.read("outbox/hw/review.csv");
    scratch.put("inbox/hw/overrides.csv", sheet.replace(&format!("{start},,"), &format!("{start},{points},")));
}

#[test]
fn late_work_pays_for_each_day_begun_unless_it_has_an_extension() {
    let scratch = homework_with(LATE_RULES, "");
    for (id, time) in [("ana", "01-23-59-00"), ("ben", "02-00-10-00"), ("cy", "04-12-00-00"), ("dee", "10-12-00-00")] {
        hand_in(&scratch, &[(&format!("HW_{id}_attempt_2026-03-{time}_maze1.txt"), WALKED)]);
    }
    scratch.put("inbox/hw/extensions.csv", "ID;Reason;Due\ndee;ill;09.03.2026 12:00\nana;asked;\n");
    assert_eq!(grade(&scratch, 0), "ana 6, ben 5.4, cy 4.2, dee 5.4");
    let feedback = scratch.read("outbox/hw/feedback/cy.html");
    assert!(feedback.contains("3 days late") && feedback.contains("6 − 30% = 4.2"), "{feedback}");

    scratch.put("inbox/hw/extensions.csv", "id,due\ndee,2026-03-10\ncy,2026-03-04\n");
    assert_eq!(grade(&scratch, 0), "ana 6, ben 5.4, cy 6, dee 6");
    let changes = scratch.read("outbox/hw/changes.txt");
    assert!(changes.contains("\tcy\t*\t4.2\t6\t") && !changes.contains("\tana\t*"), "{changes}");
}

#[test]
fn lateness_without_a_time_is_one_question_where_it_costs_something() {
    let late = [("doe_LATE_11_901_maze1.txt", WALKED), ("roe_12_902_maze1.txt", WALKED)];
    let scratch = homework_with("due = 2026-03-01\n", "");
    hand_in(&scratch, &late);
    assert_eq!(grade(&scratch, 0), "11 6, 12 6");

    let scratch = homework_with(LATE_RULES, "");
    hand_in(&scratch, &late);
    assert_eq!([grade(&scratch, 1), questions(&scratch)], ["11 review, 12 6", "11 *"]);
    assert!(scratch.read("outbox/hw/review.csv").contains("the marks add up to 6"));
    fill_in(&scratch, "11,*", "5.4");
    assert_eq!(grade(&scratch, 0), "11 5.4, 12 6");
}

#[test]
fn a_part_marked_by_hand_waits_for_everyone_who_handed_in() {
    let scratch = homework_with("", STYLE);
    scratch.put("inbox/hw/roster.csv", "id\nana\nben\ncy\n");
    hand_in(&scratch, &[("ana/maze1.txt", WALKED), ("ben.rar", "Rar!")]);
    assert_eq!(grade(&scratch, 1), "ana review, ben review, cy missing");
    assert_eq!(questions(&scratch), "ana style, ben board, ben maze1, ben style");
    fill_in(&scratch, ",style", "3");
    assert_eq!(grade(&scratch, 1), "ana 9, ben review, cy missing");
    assert!(scratch.read("outbox/hw/grades.csv").contains("ana,,graded,9,15,0,6,3,"));

    // The grader's own mending leaves a mark by hand standing, but the student's newer work does not.
    scratch.put("inbox/hw/mended/ben/board.txt", PAINTED);
    hand_in(&scratch, &[("ana/main.c", "int main() {}")]);
    assert_eq!([grade(&scratch, 1), questions(&scratch)], ["ana review, ben 7, cy missing", "ana style"]);
}

#[test]
fn a_total_or_an_excuse_settles_a_whole_student() {
    let scratch = homework();
    hand_in(&scratch, &[("ana.rar", "Rar!"), ("ben.rar", "Rar!"), ("cy/maze1.txt", WALKED), ("dee.rar", "Rar!")]);
    grade(&scratch, 1);
    assert_eq!(questions(&scratch), "ana *, ben *, dee *");
    overrule(&scratch, "ana,*,7,agreed,\nben,*,ex,ill,\ncy,maze1,,-1 next time,\ndee,,,see me,\ngone,board,,,\n");
    for _ in 0..2 {
        assert_eq!(grade(&scratch, 1), "ana 7, ben excused, cy 6, dee review");
        for (id, comment) in [("ana", "agreed"), ("ben", "ill"), ("cy", "maze1: -1 next time"), ("dee", "see me")] {
            assert!(scratch.read(&format!("outbox/hw/feedback/{id}.html")).contains(comment), "{id}");
        }
        scratch.put("inbox/hw/overrides.csv", scratch.read("outbox/hw/review.csv"));
    }
}

#[test]
fn an_override_of_changed_work_waits_until_one_edit_confirms_it() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/board.txt", ""), ("ana/maze1.txt", WALKED)]);
    overrule(&scratch, "ana,board,1,,\n");
    assert_eq!(grade(&scratch, 0), "ana 7");

    hand_in(&scratch, &[("ana/board.txt", PAINTED)]);
    assert_eq!([grade(&scratch, 1), questions(&scratch)], ["ana review", "ana board"]);
    fill_in(&scratch, "ana,board", "");
    assert_eq!(grade(&scratch, 1), "ana review", "an open question stays open");
    fill_in(&scratch, "ana,board", "1");
    assert_eq!(grade(&scratch, 0), "ana 7", "the same points confirm it");

    hand_in(&scratch, &[("ana/board.txt", WRONGLY_PAINTED)]);
    assert_eq!(grade(&scratch, 1), "ana review", "a confirmation holds for one version");
    fill_in(&scratch, "ana,board", "2");
    assert_eq!(grade(&scratch, 0), "ana 8");

    hand_in(&scratch, &[("ana/board.txt", PAINTED)]);
    grade(&scratch, 1);
    overrule(&scratch, "ana,board,2,still late,\n");
    assert_eq!(grade(&scratch, 0), "ana 8", "a new comment confirms it");
}

#[test]
fn rows_that_disagree_hold_their_student_whatever_their_why_says() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/maze1.txt", WALKED), ("ben/maze1.txt", WALKED)]);
    scratch.put("inbox/hw/overrides.csv", "id,problem,points,why\nana,board,1,\nana,board,2,overridden with `1`\n");
    assert_eq!([grade(&scratch, 1), questions(&scratch)], ["ana review, ben 6", "ana board"]);
    fill_in(&scratch, "ana,board", "1");
    assert_eq!(grade(&scratch, 0), "ana 7, ben 6");
}

/// In the `review.csv` of formats 1 and 2, the answer to a question stood below the decision that it replaced.
#[test]
fn an_old_review_sheet_keeps_its_latest_decision() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
    scratch
        .put("inbox/hw/overrides.csv", "id,problem,points,comment,file,why\nana,board,1,,,\nana,board,2,,,changed\n");
    assert_eq!(grade(&scratch, 0), "ana 8");
}

#[test]
fn a_damaged_history_stops_the_grading() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
    grade(&scratch, 0);
    scratch.put("outbox/hw/history.json", "{");
    assert!(scratch.run("grade inbox/hw", 2).err.contains("history.json"));
}

#[test]
fn a_bad_rule_stops_the_grading_with_its_line_and_cause() {
    let scratch = homework_with(LATE_RULES, "");
    hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
    grade(&scratch, 0);
    let settings = scratch.read("inbox/hw/assignment.toml");
    for (file, content, line, cause) in [
        ("assignment.toml", "\ntimezone = 'Mars/Olympus'\n", 2, "no time zone"),
        ("extensions.csv", "id,due\nana,2026-03-05 12:00 UTC\n", 2, "set `timezone`"),
        ("overrides.csv", "id,problem,submitted\nana,*,3/5/2026 10:00\n", 2, "one certain time"),
        ("assignment.toml", "due = 'Friday'\n", 1, "such as 2026-03-01"),
        ("assignment.toml", "due = 2026-03-02\ncloses = 2026-03-01\n", 2, "before `due`"),
        ("assignment.toml", "late_per_day = 10\n", 1, "set `due`"),
        ("assignment.toml", "due = 2026-03-02\nlate_per_day = 110\n", 2, "from 0 to 100"),
        ("assignment.toml", "[credit]\nspurs = 0.5\n", 2, "did you mean `spur`"),
        ("assignment.toml", "[credit]\nspur = 50\n", 2, "from 0 to 1"),
        ("assignment.toml", "[problems.board]\nmanual = true\n", 1, "has a file"),
        ("assignment.toml", "[problems.'*']\nmanual = true\n", 1, "another name"),
        ("extensions.csv", "id,due\nanna,2026-03-05\n", 2, "did you mean `ana`"),
        ("extensions.csv", "id,due\nana,3/5/2026\n", 2, "day or with the month"),
        ("extensions.csv", "id,due\nana,2026-03-05\nana,2026-03-06\n", 3, "another date"),
        ("extensions.csv", "id,until\nana,2026-03-05\n", 1, "no `due` column"),
        ("overrides.csv", "student,problem,points\nana,board,1\n", 1, "no `id` column"),
        ("overrides.csv", "id,problem,points\nana,board,EX\n", 2, "one problem"),
        ("overrides.csv", "id,problem,points\nana,,1\n", 2, "names no problem"),
        ("overrides.csv", "id,problem,file\nana,*,maze1.txt\n", 2, "no file answers"),
    ] {
        scratch.put(format!("inbox/hw/{file}"), content);
        assert_eq!(grade(&scratch, 2), "ana 6", "{content}");
        let error = scratch.read("outbox/hw/error.txt");
        assert!([file, &format!("line {line}"), cause].iter().all(|part| error.contains(part)), "{error}");
        scratch.put(format!("inbox/hw/{file}"), if file.ends_with(".toml") { &settings } else { "" });
    }
}

#[test]
fn a_copy_of_a_problem_stops_the_grading() {
    let scratch = homework();
    hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
    scratch.put("inbox/hw/problems/board (conflicted copy).txt", BOARD.replace('\n', "\r\n"));
    assert!(scratch.run("grade inbox/hw", 2).err.contains("the same problem as"));
}

#[test]
fn mistakes_in_the_folder_are_warned_of_and_handouts_are_not() {
    let download = zipped(&[("Ana_21_assignsubmission_file/maze1.txt", WALKED.as_bytes())]);
    let starter = zipped(&[("main.c", b"int main() {}")]);
    for (name, content, code, warning) in [
        ("submissions (1).zip", &starter[..], 1, "second download"),
        ("CS101-Homework 1-77.zip", &download, 1, "second download"),
        ("override.csv", b"id", 1, "name it `overrides`"),
        ("review.csv", b"id", 1, "name it `overrides`"),
        ("assignment.toml.bak", b"", 0, "another version"),
        ("Grades-CS101.csv", b"id", 0, "must be named"),
        ("sample submission.zip", &starter, 0, ""),
        ("assignment.pdf", b"%PDF-", 0, ""),
    ] {
        let scratch = homework();
        hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
        scratch.put(format!("inbox/hw/{name}"), content);
        let err = scratch.run("grade inbox/hw", code).err;
        assert!(err.contains(warning) && err.contains(name) != warning.is_empty(), "{name}: {err}");
    }
}

#[test]
fn a_picked_earlier_attempt_is_not_charged_with_a_later_ones_lateness() {
    let scratch = homework();
    scratch.put("inbox/hw/assignment.toml", LATE_RULES.to_owned() + &scratch.read("inbox/hw/assignment.toml"));
    let attempts = [
        ("HW_ana_attempt_2026-03-01-10-00-00_maze1.txt", WALKED),
        ("HW_ana_attempt_2026-03-02-10-00-00_board.txt", PAINTED),
    ];
    hand_in(&scratch, &attempts);
    scratch.put("inbox/hw/overrides.csv", "id,problem,file\nana,maze1,attempt 1/maze1.txt\n");
    assert_eq!(grade(&scratch, 1), "ana review");
    assert!(scratch.read("outbox/hw/review.csv").contains("a file of an earlier one was picked"));
}
