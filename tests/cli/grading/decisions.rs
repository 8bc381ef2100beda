//! No decision is lost, and none lands on other work than it was made for.

use super::course::{LATE_RULES, STYLE};
use super::{grade, hand_in, homework, homework_with};
use crate::support::*;

/// review.csv, with points and a comment in each open row that begins with `start`.
fn filled(scratch: &Scratch, rows: &[(&str, &str)]) -> String {
    let fill = |sheet: String, (start, rest): &(&str, &str)| {
        sheet.replace(&format!("{start},,,"), &format!("{start},{rest},"))
    };
    rows.iter().fold(scratch.read("outbox/hw/review.csv"), fill)
}

fn class_with_style(ids: &[&str]) -> Scratch {
    let scratch = homework_with("", STYLE);
    ids.iter().for_each(|id| hand_in(&scratch, &[(&format!("{id}/maze1.txt"), WALKED)]));
    grade(&scratch, 1);
    scratch
}

#[test]
fn each_grader_has_a_sheet_and_a_vanished_decision_is_kept() {
    let scratch = class_with_style(&["ana", "ben", "cy"]);
    let second = filled(&scratch, &[("ben,style", "3,"), ("cy,style", "2,")]);
    scratch
        .put("inbox/hw/overrides/first.csv", filled(&scratch, &[("ana,style", "5,well laid out"), ("cy,style", "1,")]));
    scratch.put("inbox/hw/overrides/second.csv", second);
    assert_eq!(grade(&scratch, 1), "ana 11, ben 9, cy review");
    assert!(!scratch.read("outbox/hw/feedback/cy.html").contains("disagree"), "the staff's working is not shown");

    scratch.put("inbox/hw/overrides.csv", "id,problem,points,replaces\ncy,style,,second.csv\n");
    assert_eq!(grade(&scratch, 0), "ana 11, ben 9, cy 7");

    std::fs::remove_file(scratch.path("inbox/hw/overrides/first.csv")).unwrap();
    for _ in 0..2 {
        assert_eq!(grade(&scratch, 1), "ana review, ben 9, cy review");
        assert!(scratch.read("outbox/hw/report.html").contains("2 decisions vanished"));
    }
    scratch.put("inbox/hw/overrides/back.csv", scratch.read("outbox/hw/withdrawn.csv"));
    assert_eq!(grade(&scratch, 0), "ana 11, ben 9, cy 7");
    assert!(scratch.read("outbox/hw/feedback/ana.html").contains("well laid out"));
    assert!(!scratch.has("outbox/hw/withdrawn.csv"));
}

#[test]
fn a_row_is_about_one_version_and_one_maximum() {
    let scratch = class_with_style(&["ana", "ben"]);
    let decided = filled(&scratch, &[("ana,style", "1,"), ("ben,style", "4,")]);
    hand_in(&scratch, &[("ana/main.c", "int main() {}")]);
    scratch.put("inbox/hw/overrides.csv", decided);
    std::fs::remove_dir_all(scratch.path("outbox")).unwrap();
    assert_eq!(grade(&scratch, 1), "ana review, ben 10");
    scratch.put("inbox/hw/assignment.toml", scratch.read("inbox/hw/assignment.toml").replace("= 5", "= 50"));
    assert_eq!(grade(&scratch, 1), "ana review, ben review");
    assert!(scratch.read("outbox/hw/review.csv").contains("overridden with 4 of 5"));
}

#[test]
fn a_typed_row_keeps_its_work_while_its_sheet_is_away() {
    let scratch = class_with_style(&["ana"]);
    let typed = "id,problem,points\nana,style,1\n";
    scratch.put("inbox/hw/overrides.csv", typed);
    grade(&scratch, 0);
    scratch.put("inbox/hw/overrides.csv", "");
    hand_in(&scratch, &[("ana/main.c", "int main() {}")]);
    grade(&scratch, 1);
    scratch.put("inbox/hw/overrides.csv", typed);
    assert_eq!(grade(&scratch, 1), "ana review");
}

#[test]
fn a_slip_of_the_finger_is_held() {
    for (setting, expected) in
        [("", "ana review, ben review, cy review"), ("bonus = true\n", "ana 46, ben review, cy 11")]
    {
        let scratch = homework_with(setting, "");
        hand_in(&scratch, &[("ana/maze1.txt", WALKED), ("ben/maze1.txt", WALKED), ("cy/maze1.txt", WALKED)]);
        scratch.put("inbox/hw/overrides.csv", "id,problem,points\nana,board,40\nben,board,+2\ncy,*,11\n");
        assert_eq!(grade(&scratch, 1), expected);
    }
}

#[test]
fn the_narrowest_row_wins() {
    let scratch = homework_with("groups = true\n", "");
    scratch.put("inbox/hw/roster.csv", "id,Group\na,Red\nb,Red\nc,\nd,\n");
    hand_in(&scratch, &[("a/board.txt", WRONGLY_PAINTED), ("c/board.txt", WRONGLY_PAINTED)]);
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\n*,board,4\nred,board,3\nb,board,1\n");
    assert_eq!(grade(&scratch, 0), "a 3, b 1, c 4, d missing");
    hand_in(&scratch, &[("c/board.txt", PAINTED)]);
    assert_eq!(grade(&scratch, 0), "a 3, b 1, c 4, d missing", "a row for everybody is about no version");
}

#[test]
fn a_time_follows_a_regrade_and_a_total_is_held() {
    let scratch = homework_with(LATE_RULES, "");
    hand_in(&scratch, &[("doe_LATE_11_901_maze1.txt", WALKED), ("roe_LATE_12_902_maze1.txt", WALKED)]);
    let rows = "id,problem,points,submitted\n11,*,,3 Mar 2026 10:00\n12,*,5,\n";
    scratch.put("inbox/hw/overrides.csv", rows);
    assert_eq!(grade(&scratch, 0), "11 4.8, 12 5");
    scratch.put("inbox/hw/overrides.csv", scratch.read("outbox/hw/review.csv"));
    scratch.put("inbox/hw/overrides/regrade.csv", "id,problem,points\n*,board,4\n");
    assert_eq!(grade(&scratch, 1), "11 8, 12 review");
    assert!(scratch.read("outbox/hw/review.csv").contains("a mark under it has changed"));
}

#[test]
fn feedback_lists_no_file_of_a_namesake() {
    let scratch = homework();
    hand_in(
        &scratch,
        &[
            ("31-77 - Jo Doe - Sep 24, 2026 926 PM/first.txt", PAINTED),
            ("32-77 - Jo Doe - Sep 24, 2026 930 PM/second.txt", WALKED),
        ],
    );
    scratch.put("inbox/hw/roster.csv", "OrgDefinedId,Last Name,First Name\n#101,Doe,Jo\n#102,Doe,Jo\n");
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\n101,*,4\n102,*,6\n");
    assert_eq!(grade(&scratch, 0), "101 4, 102 6");
    assert!(!scratch.read("outbox/hw/feedback/101.html").contains("second.txt"));
}
