//! The names in each site's download. The sheets and the uploads are tested through the command line.

use std::collections::HashSet;

use puzzledrop_grading::Id;

use crate::all_sites::label_all;
use crate::blackboard;
use crate::site::{Label, Role};

/// The labels of names that lie side by side, as `id:rest`, or `-` for a plain name.
fn read(folder: &str, names: &[&str], known: &[&str]) -> Vec<String> {
    let known = known.iter().map(|id| Id::new(id)).collect();
    let brief = |label: Label| format!("{}:{}", label.owner.id(), label.rest);
    label_all(folder, names, None, &known).into_iter().map(|label| label.map_or("-".to_owned(), brief)).collect()
}

fn label(name: &str) -> Label {
    label_all("", &[name], None, &HashSet::new()).remove(0).unwrap()
}

#[test]
fn each_site_gives_its_id_and_the_students_own_name_for_the_file() {
    for (name, expected) in [
        ("doejane_1234_98765_my_maze_1.txt", "1234:my_maze_1.txt"),
        ("van_roe_LATE_13_904_all-2.zip", "13:all-2.zip"),
        ("doe_5_6_a.txt", "5:a.txt"),
        ("doe_20260301_98765_a.txt", "20260301:a.txt"),
        ("doe_1234_98765_123456789_a.txt", "1234:123456789_a.txt"),
        ("team_1_1234_98765_a.txt", "1234:a.txt"),
        ("LATE_anon_1234_98765_a.txt", "1234:a.txt"),
        ("anon_aB3xZ_98765_a.txt", "aB3xZ:a.txt"),
        ("doejane_1234_text.html", "1234:text.html"),
        ("Jane_Doe_4567_assignsubmission_file_", "4567:"),
        ("Jane Doe_4567_assignsubmission_file", "4567:"),
        ("Jane Doe_4567_assignsubmission_file_maze_1.txt", "4567:maze_1.txt"),
        ("HW_1_jdoe_attempt_2026-03-01-23-59-07_maze1.txt", "jdoe:maze1.txt"),
        ("HW_1_j_doe_Versuch_2026-03-01-23-59-07_maze1.txt", "j_doe:maze1.txt"),
        ("397063-2557369 - Jane Doe - Sep 24, 2026 926 PM - a - b.txt", "397063:a - b.txt"),
        ("397063-2557369 - jd2026 - Jane Doe - 24 sept. 2026 21h26", "397063:"),
    ] {
        assert_eq!(read("", &[name], &["j_doe", "ana", "5"]), [expected], "{name}");
    }
    assert!(label("x_LATE_13_904_a.txt").is_late);
    assert_eq!(label("H_x_attempt_2026-03-01-23-59-07.txt").role, Role::Receipt);
}

#[test]
fn plain_names_are_no_sites() {
    for name in [
        "ana_maze1.txt",
        "ben_2026_03_maze.txt",
        "ana_12_2026_maze.txt",
        "1-2 - notes",
        "_",
        "",
        "cs_101_2026_hw1",
        "out_20260301_101500_a.txt",
        "ben_2026_1201_a.txt",
        "ben_maze_2026-03-01-23-59-07.txt",
        "hw1-ben",
    ] {
        assert_eq!(read("", &[name], &["ana"]), ["-"], "{name}");
    }
}

#[test]
fn the_names_beside_it_settle_a_doubtful_one() {
    let canvas = ["doe_1234_101499_a.txt", "roe_20260301_101500_a.txt", "lab_101_5678_101501_a.txt"];
    assert_eq!(read("", &canvas, &[]), ["1234:a.txt", "20260301:a.txt", "5678:a.txt"]);
    let blackboard = ["HW_1_a_x_poging_2026-03-01-23-59-07_f", "HW_1_b_x_poging_2026-03-01-23-59-07_f"];
    assert_eq!(read("", &blackboard, &[]), ["a_x:f", "b_x:f"]);
    let alike = ["HW_s_1_attempt_2026-03-01-23-59-07_f", "HW_s_2_attempt_2026-03-01-23-59-07_f"];
    assert_eq!(read("", &alike, &["s_1"]), ["s_1:f", "s_2:f"]);
    assert_eq!(read("hw-1-submissions", &["hw-1-r-roe", "notes"], &[]), ["r-roe:", "-"]);
}

#[test]
fn a_receipt_holds_typed_text_in_any_language_or_none() {
    let typed = |receipt: &str| (blackboard::SITE.typed_text)(receipt);
    let english = "Name: J (j)\n\nSubmission Field:\n1 2\n\nComments:\n3\n\nComments:\nNone.\n\nFiles:\nNone.\n";
    assert_eq!(typed(english).as_deref(), Some("1 2\n\nComments:\n3\n"));
    let dutch = "Naam: J (j)\n\nVeld:\n1 2\n3 4\n\nOpmerkingen:\nGeen.\n\nBestanden:\nGeen.\n";
    assert_eq!(typed(dutch).as_deref(), Some("1 2\n3 4\n"));
    assert_eq!(typed(&dutch.replace("1 2\n3 4", "Er is geen tekst ingeleverd.")), None);
    assert_eq!(
        typed("Name: J (j)\n\nSubmission Field:\nThere is no student submission text data for this assignment.\n"),
        None
    );
    assert_eq!(typed("Name: J (j)\n"), None);
}
