//! Each course site, from its download and its sheet to `upload.csv` and `feedback.zip`.

use std::io::Cursor;

use super::{grade, hand_in, homework};
use crate::support::*;

pub fn class(files: &[(&str, &str)], roster: &str) -> Scratch {
    let scratch = homework();
    hand_in(&scratch, files);
    scratch.put("inbox/hw/roster.csv", roster);
    scratch
}

pub fn upload(scratch: &Scratch) -> String {
    scratch.read("outbox/hw/upload.csv")
}

fn uploaded(scratch: &Scratch, column: usize) -> Vec<String> {
    let sheet = upload(scratch);
    csv::Reader::from_reader(sheet.as_bytes()).records().map(|row| row.unwrap()[column].to_owned()).collect()
}

fn feedback_zip(scratch: &Scratch) -> Vec<u8> {
    std::fs::read(scratch.path("outbox/hw/feedback.zip")).unwrap()
}

pub fn feedback_names(scratch: &Scratch) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(feedback_zip(scratch))).unwrap();
    (0..zip.len()).map(|at| String::from_utf8_lossy(zip.by_index(at).unwrap().name_raw()).into_owned()).collect()
}

pub fn report(scratch: &Scratch) -> String {
    scratch.read("outbox/hw/report.html")
}

#[test]
fn a_canvas_upload_is_scaled_and_changes_nothing_else() {
    let scratch = class(
        &[
            ("doe_11_901_maze1-2.txt", WALKED),
            ("doe_LATE_12_902_board-1.out.txt", PAINTED),
            ("roe_13_903_report.pdf", "%PDF-1.7"),
            ("moe_15_904_board.txt", PAINTED),
        ],
        "Student,ID,Section,Notes,HW 10 (7),HW 1 (8),Final Score\r\n  Points Possible,,,,5,50,\r\n\"Doe, J\",11,A,x,4,,1\r\n\
         =1+1,12,A,,,,\r\nRoe,13,B,,,2,\r\nPoe,14,B,,,3,\r\nMoe,15,B,,,EX,\r\nNoe,16,B,,,,\r\n",
    );
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\n16,*,EX\n");
    grade(&scratch, 1);
    assert_eq!(
        upload(&scratch),
        "Student,ID,Section,HW 1 (8)\r\n  Points Possible,,,50\r\n\"Doe, J\",11,A,30\r\n'=1+1,12,A,20\r\nNoe,16,B,EX\r\n"
    );
    assert_eq!(feedback_names(&scratch)[..2], ["doe_11_901_feedback.txt", "doe_LATE_12_902_feedback.txt"]);
    let first = feedback_zip(&scratch);
    grade(&scratch, 1);
    assert_eq!(feedback_zip(&scratch), first);
}

#[test]
fn a_column_that_canvas_lacks_is_added_with_a_warning_and_two_alike_stop_the_grading() {
    let scratch =
        class(&[("doe_11_901_maze1.txt", WALKED)], "Student;ID;Section;Mazes (3)\nPoints Possible;;;10\nDoe;11;A;\n");
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\n11,board,0.25\n");
    grade(&scratch, 0);
    assert_eq!(upload(&scratch), "Student;ID;Section;HW 1\nPoints Possible;;;\nDoe;11;A;6,25\n");
    assert!(report(&scratch).contains("has no column") && report(&scratch).contains("Mazes"));

    scratch.put("inbox/hw/roster.csv", "Student,ID,Section,HW 1 (3),HW 1 (4)\nDoe,11,A,,\n");
    assert_eq!(grade(&scratch, 2), "11 6.25");
    assert!(scratch.read("outbox/hw/error.txt").contains("more than one column"));
}

#[test]
fn a_canvas_group_shares_one_feedback_file_unless_its_members_fare_differently() {
    let roster = "Student,ID,Section,HW 1 (8),Group\nDoe,111,A,,Team 1\nRoe,112,A,,Team 1\n";
    let scratch = class(&[("team_1_111_9001_maze1.txt", WALKED)], roster);
    scratch.put("inbox/hw/assignment.toml", format!("groups = true\n{}", scratch.read("inbox/hw/assignment.toml")));
    assert_eq!(grade(&scratch, 0), "111 6, 112 6");
    assert_eq!(feedback_names(&scratch), ["team_111_9001_feedback.txt"]);
    scratch.put("inbox/hw/overrides.csv", "id,problem,points,comment\n111,maze1,1,took no part\n");
    assert!(scratch.run("grade inbox/hw", 1).err.contains("leaves out Team 1") && !upload(&scratch).contains("111"));
    assert!(!scratch.has("outbox/hw/feedback.zip"));
}

#[test]
fn a_moodle_groups_number_is_nobodys_id_in_any_language() {
    for header in [
        "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade),Feedback comments",
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert,Feedback als Kommentar",
        "Kimlik,Tam ad,Durum,Takım,Not,En yüksek not,Son düzenleme,Yorumlar",
    ] {
        let scratch = class(
            &[
                ("Team A_12_assignsubmission_file/maze1.txt", WALKED),
                ("Team B_11_assignsubmission_file/board.txt", PAINTED),
            ],
            &format!(
                "{header}\nP 11,Al_A,x,Team A,,20.00,-,\nP 12,Bo,x,Team B,,20.00,-,\nP 13,Cy,x,Team A,,20.00,-,\n"
            ),
        );
        scratch.put("inbox/hw/overrides.csv", "id,problem,points,comment\n12,board,4,<b>fine\n");
        assert_eq!(grade(&scratch, 0), "11 6, 12 4, 13 6", "{header}");
        assert_eq!(uploaded(&scratch, 4), ["12", "8", "12"]);
        let comments = uploaded(&scratch, 7);
        assert!(comments[0].starts_with("Marks by problem: "), "{comments:?}");
        assert!(comments[1].contains("board 4 of 4 (&lt;b&gt;fine)"), "{comments:?}");
        assert_eq!(feedback_names(&scratch)[0], "Team A_12_assignsubmission_file_/feedback.html");

        let first = upload(&scratch);
        scratch.put("inbox/hw/roster.csv", &first);
        grade(&scratch, 0);
        assert_eq!(upload(&scratch), first, "a second round adds no second comment");
    }
}

#[test]
fn a_moodle_scale_of_numbers_gets_its_nearest_item_and_one_of_words_nothing() {
    let roster = |scale: &str| format!("Identifier,Full name,Grade,Scale\nParticipant 11,A,,\"{scale}\"\n");
    let scratch = class(&[("A_11_assignsubmission_file/maze1.txt", WALKED)], &roster("0\n2.50\n5"));
    grade(&scratch, 0);
    assert_eq!(uploaded(&scratch, 2), ["2.50"]);
    scratch.put("inbox/hw/roster.csv", roster("Fail\nPass"));
    grade(&scratch, 0);
    assert!(!scratch.has("outbox/hw/upload.csv") && report(&scratch).contains("scale of words"));
}

#[test]
fn a_translated_worksheet_that_was_edited_stops_the_grading() {
    let roster = "ID,Name,Status,Bewertung,Bestwertung,Geändert\nTeilnehmer/in11,A,x,,N/A,-\n";
    let scratch = class(&[("A_11_assignsubmission_file/maze1.txt", WALKED)], roster);
    grade(&scratch, 2);
    assert!(scratch.read("outbox/hw/error.txt").contains("Moodle's worksheet"));
}

#[test]
fn blackboard_gets_quoted_cells_with_our_column_and_its_feedback() {
    let files = [("HW_j_doe_poging_2026-03-01-10-00-00_maze1.txt", WALKED)];
    let roster = "Achternaam\tVoornaam\tGebruikersnaam\tQuiz [Totaal: 5 Score] |7\tHW 1 [Totaal: 20 Score] |8\tA\tB\tC\tD\n\
                  Doe\tJo\tj_doe\t3\t\t\t\t\t\nRoe\tAl\troe\t4\t1\t\t\t\t\n";
    let scratch = class(&files, roster);
    assert_eq!(grade(&scratch, 0), "j_doe 6, roe missing");
    let header = r#""Achternaam","Voornaam","Gebruikersnaam","HW 1 [Totaal: 20 Score] |8","A""#;
    assert!(upload(&scratch).contains(header), "{}", upload(&scratch));
    assert_eq!([3, 4, 7].map(|column| uploaded(&scratch, column)), [["12"], [""], ["HTML"]]);
    scratch.put("inbox/hw/roster.csv", roster.replace("3\t\t", "3\t\tmine"));
    grade(&scratch, 0);
    assert!(upload(&scratch).trim_end().ends_with("\"12\""), "a teacher's notes are not written back");

    scratch.put("inbox/hw/roster.csv", roster.replace("HW 1", "HW 11"));
    grade(&scratch, 0);
    assert!(!scratch.has("outbox/hw/upload.csv") && report(&scratch).contains("HW 11"));
}

#[test]
fn brightspace_is_joined_by_name_or_username_and_never_by_its_own_number() {
    let scratch = class(
        &[
            ("2-77 - Zoe Ng - Sep 24, 2026 926 PM/maze1.txt", WALKED),
            ("32-77 - al2 Al Roe - Sep 24, 2026 926 PM - board.txt", PAINTED),
            ("33-77 - Bo Li - Sep 24, 2026 926 PM/board.txt", PAINTED),
        ],
        "OrgDefinedId,Username,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:5 Weight:20>,End-of-Line Indicator\n\
         #1,#zng,Ng,Zoë,,#\n#2,#al1,Roe,Al,1,#\n#3,#al2,Roe,Al,,#\n#4,#li1,Li,Bo,,#\n#5,#li2,Li,Bo,,#\n",
    );
    assert_eq!(grade(&scratch, 1), "1 6, 2 missing, 3 4, 4 review, 5 review");
    assert_eq!(
        upload(&scratch),
        "OrgDefinedId,Username,HW 1 Points Grade <Numeric MaxPoints:5 Weight:20>,End-of-Line Indicator\n\
         #1,#zng,3,#\n#3,#al2,2,#\n"
    );
    assert_eq!(
        feedback_names(&scratch),
        ["2-77 - Zoe Ng - Sep 24, 2026 926 PM/feedback.html", "32-77 - al2 Al Roe - Sep 24, 2026 926 PM/feedback.html"]
    );
}

#[test]
fn cloned_repositories_belong_to_the_rosters_identifiers() {
    let scratch = class(
        &[("hw-1-r-roe/maze1.txt", WALKED), ("hw-1-roe/board.txt", PAINTED)],
        "identifier,github_username,github_id,name\n7001,R-Roe,1,R\n7002,roe,2,S\n7003,,,\n",
    );
    assert_eq!(grade(&scratch, 0), "7001 6, 7002 4, 7003 missing");
    assert!(!scratch.has("outbox/hw/upload.csv") && !scratch.has("outbox/hw/feedback.zip"));
}

#[test]
fn a_plain_roster_is_no_sites_and_one_without_ids_says_so() {
    let scratch = class(&[("s1/maze1.txt", WALKED)], "id,name,note,year,Group\ns1,A,,2026,-\ns2,B,,2026,-\n");
    assert_eq!(grade(&scratch, 0), "s1 6, s2 missing");
    assert!(!scratch.has("outbox/hw/upload.csv"));
    scratch.put("inbox/hw/roster.csv", "name,email\nA,a@example.org\n");
    assert_eq!(grade(&scratch, 2), "s1 6, s2 missing");
    assert!(scratch.read("outbox/hw/error.txt").contains("no ID column"));
}
