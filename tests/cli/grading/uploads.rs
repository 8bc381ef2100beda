//! An import changes nothing but the grades that we mean to change.

use super::sites::{class, feedback_names, report, upload};
use super::{grade, hand_in};
use crate::support::*;

#[test]
fn a_grade_that_a_person_gave_stays_until_the_grader_settles_it() {
    let roster = |roe: &str| {
        format!("Student,ID,Section,HW 1 (8)\nPoints Possible,,,20\nDoe,11,A,9\nRoe,12,A,{roe}\nPoe,13,A,2\n")
    };
    let scratch = class(&[("doe_11_901_maze1.txt", WALKED), ("roe_12_902_maze1.txt", WALKED)], &roster(""));
    let rows = || upload(&scratch).lines().skip(2).collect::<Vec<_>>().join(" ");
    assert!(scratch.run("grade inbox/hw", 1).err.contains("leaves out 11 (9)"));
    assert_eq!(rows(), "Roe,12,A,12");

    scratch.put("inbox/hw/roster.csv", roster("12.00"));
    hand_in(&scratch, &[("roe_12_903_board.txt", PAINTED)]);
    grade(&scratch, 1);
    assert_eq!(rows(), "Roe,12,A,20", "a grade of ours may change");

    scratch.run("grade inbox/hw --overwrite", 0);
    grade(&scratch, 0);
    assert_eq!(rows(), "Doe,11,A,12 Roe,12,A,20");

    scratch.put("inbox/hw/roster.csv", roster("7"));
    grade(&scratch, 1);
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\n12,*,3.5\n");
    grade(&scratch, 0);
    assert_eq!(rows(), "Doe,11,A,12 Roe,12,A,7");
}

#[test]
fn a_teachers_comment_is_never_written_back() {
    let roster = |comment: &str| {
        let header = "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments";
        format!("{header}\nParticipant 1,A,,10.00,3. März 2026 10:00,{comment}\n")
    };
    let scratch = class(&[("A_1_assignsubmission_file/maze1.txt", WALKED)], &roster(""));
    grade(&scratch, 0);
    let first = upload(&scratch);
    assert!(first.contains(",6,10.00,2026-03-03T22:01:00+00:00,Marks by problem"), "{first}");
    let ours = &first[first.find("Marks by").unwrap()..].trim_end();
    scratch.put("inbox/hw/roster.csv", roster(ours));
    grade(&scratch, 0);
    assert_eq!(upload(&scratch), first);
    scratch.put("inbox/hw/roster.csv", roster(&format!("{ours} Use vector<int>.")));
    grade(&scratch, 0);
    assert!(!upload(&scratch).contains("omments") && !upload(&scratch).contains("vector"));
}

#[test]
fn a_moodle_teams_feedback_goes_under_its_own_number_and_the_default_group_is_named() {
    let scratch = class(
        &[
            ("Team A_2_assignsubmission_file/maze1.txt", WALKED),
            ("Default group_assignsubmission_file/board.txt", PAINTED),
        ],
        "Identifier,Full name,Group,Grade,Scale\nParticipant 1,Al,Team A,,0   5   10\nParticipant 2,Bo,Default group,,0   5   10\n\
         Participant 3,Cy,Team A,,0   5   10\n",
    );
    assert_eq!(grade(&scratch, 0), "1 6, 2 4, 3 6");
    assert_eq!(feedback_names(&scratch), ["Team A_2_assignsubmission_file_/feedback.html"]);
    assert!(upload(&scratch).contains("Al,Team A,5,") && report(&scratch).contains("feedback.zip has nothing for 2."));
}
