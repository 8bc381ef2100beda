//! Whose file it is, and which of a student's files count.

use super::{grade, hand_in, homework};
use crate::support::*;

const GROUPS: &str = "id,name,Group\na,A,Team A\nb,B,Team A\nc,C,Team B\nd,D,Team B\ne,E,\n";

fn set(scratch: &Scratch, settings: &str) {
    scratch.put("inbox/hw/assignment.toml", format!("{settings}\n{}", scratch.read("inbox/hw/assignment.toml")));
}

fn says(scratch: &Scratch, words: &str) {
    let grades = scratch.read("outbox/hw/grades.csv");
    assert!(grades.contains(words), "{grades}");
}

#[test]
fn one_submission_counts_for_the_whole_group() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", GROUPS);
    set(&scratch, "groups = true");
    hand_in(&scratch, &[("b/maze1.txt", WALKED), ("team_b_board.txt", PAINTED)]);
    assert_eq!(grade(&scratch, 0), "a 6, b 6, c 4, d 4, e missing");
    says(&scratch, "handed in by b for the group Team A");

    scratch.put("inbox/hw/submissions/a.zip", zipped(&[("hw/out.txt", WALKED.as_bytes())]));
    assert_eq!(grade(&scratch, 0), "a 6, b 6, c 4, d 4, e missing", "the same file, renamed and packed");
}

#[test]
fn a_groups_different_submissions_wait_for_a_person() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", GROUPS);
    set(&scratch, "groups = true");
    hand_in(&scratch, &[("a/board.txt", WRONGLY_PAINTED), ("b/board.txt", PAINTED), ("c/board.txt", PAINTED)]);
    assert_eq!(grade(&scratch, 1), "a review, b review, c 4, d 4, e missing");
    says(&scratch, "the group Team A handed in different submissions");

    scratch.put("inbox/hw/mended/Team A/board.txt", PAINTED);
    assert_eq!(grade(&scratch, 0), "a 4, b 4, c 4, d 4, e missing");
}

#[test]
fn a_members_late_copy_costs_the_group_nothing() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", GROUPS);
    set(&scratch, "groups = true");
    set(&scratch, "due = 2026-03-01T23:59:00\nlate_per_day = 50");
    for (student, day) in [("a", "02"), ("b", "01"), ("c", "02")] {
        hand_in(&scratch, &[(&format!("HW_{student}_attempt_2026-03-{day}-10-00-00_board.txt"), PAINTED)]);
    }
    assert_eq!(grade(&scratch, 0), "a 4, b 4, c 2, d 2, e missing");
}

#[test]
fn a_sites_number_is_never_taken_for_a_group() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", "id,name,Group\n11,A,7\n12,B,7\n");
    hand_in(&scratch, &[("stranger_7_901_board.txt", PAINTED)]);
    assert_eq!(grade(&scratch, 1), "11 missing, 12 missing, 7 review");
}

#[test]
fn attempts_after_closing_do_not_count() {
    let scratch = homework();
    set(&scratch, "due = 2026-03-01T23:59:00\ncloses = 2026-03-08T23:59:00");
    hand_in(
        &scratch,
        &[
            ("HW_a_attempt_2026-03-01-10-00-00_board.txt", WRONGLY_PAINTED),
            ("HW_a_attempt_2026-03-09-10-00-00_board.txt", PAINTED),
            ("HW_b_attempt_2026-03-09-10-00-00_board.txt", PAINTED),
            ("HW_c_attempt_2026-03-08-23-59-00_board.txt", PAINTED),
        ],
    );
    assert_eq!(grade(&scratch, 0), "a 0, b missing, c 4");
    says(&scratch, "1 attempt came after the assignment closed");

    scratch.put("inbox/hw/extensions.csv", "id,due\nb,2026-03-05 12:00\n");
    assert_eq!(grade(&scratch, 0), "a 0, b 4, c 4");
}

#[test]
fn a_date_that_cannot_be_read_matters_only_under_a_deadline() {
    for (settings, code, expected) in [
        ("", 0, "5 4"),
        ("due = 2026-03-01T23:59:00\nlate_per_day = 10", 1, "5 review"),
        ("due = 2026-03-01T23:59:00\ncloses = 2026-03-08T23:59:00", 1, "5 review"),
    ] {
        let scratch = homework();
        set(&scratch, settings);
        hand_in(&scratch, &[("5-6 - E - 24 Xyz 2026 926/board.txt", PAINTED)]);
        assert_eq!(grade(&scratch, code), expected, "{settings}");
    }
}

#[test]
fn namesakes_wait_until_their_files_are_told_apart() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", "id,name\na,Jane Doe\nb,Jane Doe\nc,Al Roe\n");
    hand_in(
        &scratch,
        &[
            ("31-77 - Jane Doe - Sep 24, 2026 926 PM/board.txt", PAINTED),
            ("32-77 - Jane Doe - Sep 24, 2026 927 PM/second.txt", WALKED),
            ("33-77 - Al Roe - Sep 24, 2026 928 PM/maze1.txt", WALKED),
        ],
    );
    assert_eq!(grade(&scratch, 1), "a review, b review, c 6");
    scratch.put("inbox/hw/mended/A/board.txt", PAINTED);
    assert_eq!(grade(&scratch, 1), "a 4, b review, c 6");
    assert!(!scratch.read("outbox/hw/feedback/a.html").contains("second.txt"));
}

#[test]
fn what_moodles_sheet_knows_is_held_against_the_download() {
    let scratch = homework();
    let header = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)";
    let rows = "Participant 1,A,Draft (not submitted),,10.00,-,-\n\
                Participant 2,B,Submitted for grading,,10.00,-,-\n\
                Participant 3,C,Submitted for grading,,10.00,\"Monday, 9 March 2026, 10:00 AM\",-\n\
                Participant 4,D,No submission,,10.00,-,-\n";
    scratch.put("inbox/hw/roster.csv", format!("{header}\n{rows}"));
    set(&scratch, "due = 2026-03-01T23:59:00\ncloses = 2026-03-08T23:59:00");
    hand_in(
        &scratch,
        &[("A_1_assignsubmission_file/board.txt", PAINTED), ("C_3_assignsubmission_file/board.txt", PAINTED)],
    );
    assert_eq!(grade(&scratch, 1), "1 review, 2 review, 3 review, 4 missing");
    for student in 1..=3 {
        scratch.put(format!("inbox/hw/mended/{student}/board.txt"), PAINTED);
    }
    assert_eq!(grade(&scratch, 1), "1 review, 2 4, 3 review, 4 missing");
}

#[test]
fn a_misplaced_mended_file_stops_the_grading() {
    for (file, cause) in [("anna/board.txt", "did you mean `ana`"), ("board.txt", "no student's folder")] {
        let scratch = homework();
        hand_in(&scratch, &[("ana/maze1.txt", WALKED)]);
        grade(&scratch, 0);
        scratch.put(format!("inbox/hw/mended/{file}"), PAINTED);
        assert_eq!(grade(&scratch, 2), "ana 6");
        assert!(scratch.read("outbox/hw/error.txt").contains(cause), "{file}");
    }
}

#[test]
fn one_broken_archive_in_a_download_holds_up_nobody_else() {
    let scratch = homework();
    scratch.put("inbox/hw/roster.csv", "id,name\na,A\nb,B\n");
    let entries = [("a/maze1.txt", WALKED), ("b (1).zip", "PK cut short"), ("homework.rar", "Rar!")];
    scratch.put("inbox/hw/submissions.zip", zipped(&entries.map(|(name, content)| (name, content.as_bytes()))));
    assert_eq!(grade(&scratch, 1), "a 6, b review, homework review");
}
