//! What a grader is given to settle the reviews with, and what keeps their work safe.

use super::{grade, hand_in, homework};
use crate::support::*;

fn copies(scratch: &Scratch) -> Vec<String> {
    scratch.tree("outbox/hw/review").into_keys().collect()
}

fn sheet(scratch: &Scratch) -> Vec<Vec<String>> {
    let content = scratch.read("outbox/hw/review.csv");
    let rows = csv::Reader::from_reader(content.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// Student `a` hands in two different answers to the board, inside a zip.
fn two_answers() -> Scratch {
    let scratch = homework();
    let entries = [("board.txt", PAINTED), ("../../old/board.txt", WRONGLY_PAINTED), ("maze1.txt", WALKED)];
    scratch.put("inbox/hw/submissions/a.zip", zipped(&entries.map(|(name, content)| (name, content.as_bytes()))));
    hand_in(&scratch, &[("b/board.txt", PAINTED)]);
    assert_eq!(grade(&scratch, 1), "a review, b 4");
    scratch
}

#[test]
fn the_files_in_question_are_unpacked_linked_and_cleared_away() {
    let scratch = two_answers();
    assert_eq!(copies(&scratch), ["a/board.txt", "a/board~2.txt"]);
    assert_eq!(scratch.read("outbox/hw/review/a/board~2.txt"), WRONGLY_PAINTED);
    let report = scratch.read("outbox/hw/report.html");
    assert!(copies(&scratch).iter().all(|copy| report.contains(&format!("href=\"review/{copy}\""))));

    scratch.put("inbox/hw/overrides.csv", "id,problem,points\na,board,2\n");
    assert_eq!(grade(&scratch, 0), "a 8, b 4");
    assert!(!scratch.has("outbox/hw/review"));
}

#[test]
fn what_the_grader_edited_or_added_is_kept() {
    let scratch = two_answers();
    for edited in ["review.csv", "review/a/board.txt", "review/a/mine.txt", "feedback.zip"] {
        scratch.put(format!("outbox/hw/{edited}"), "my own");
    }
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\na,board,2\n");
    grade(&scratch, 0);
    assert_eq!(copies(&scratch), ["a/board.edited-1.txt", "a/mine.txt"]);
    for kept in ["review.edited-1.csv", "review/a/board.edited-1.txt", "feedback.zip"] {
        assert_eq!(scratch.read(&format!("outbox/hw/{kept}")), "my own", "{kept}");
    }
}

#[test]
fn a_broken_archive_is_at_hand_as_it_came() {
    let scratch = homework();
    scratch.put("inbox/hw/submissions.zip", zipped(&[("a/work.zip", b"PK cut short"), ("b/work.rar", b"Rar!")]));
    assert_eq!(grade(&scratch, 1), "a review, b review");
    let copied = ["a/work.zip", "b/work.rar"].map(|copy| scratch.read(&format!("outbox/hw/review/{copy}")));
    assert_eq!(copied, ["PK cut short", "Rar!"]);
}

#[test]
fn a_part_marked_by_hand_brings_a_bounded_number_of_harmless_files() {
    let scratch = homework();
    scratch.put("inbox/hw/assignment.toml", "[problems.style]\nmanual = true\n");
    hand_in(&scratch, &[("a/maze1.txt", WALKED), ("a/board.txt", PAINTED), ("a/index.html", "<script>go()</script>")]);
    (0..120).for_each(|number| scratch.put(format!("inbox/hw/submissions/a/src/{number}.c"), "int i;"));
    assert_eq!(grade(&scratch, 1), "a review");
    assert_eq!(copies(&scratch).len(), 100);
    assert!(scratch.has("outbox/hw/review/a/index.html.txt"));
    assert!(scratch.read("outbox/hw/report.html").contains("there are too many files"));
}

#[test]
fn the_review_sheet_carries_decisions_through_any_number_of_rounds() {
    let scratch = two_answers();
    scratch.put("inbox/hw/overrides.csv", "id,problem,points,comment\nb,board,2,\"-2 for haste,\n<see> me\"\n");
    for _ in 0..3 {
        assert_eq!(grade(&scratch, 1), "a review, b 2");
        let rows = sheet(&scratch);
        assert_eq!(rows.len(), 2);
        assert_eq!(rows[0][..6], ["b", "board", "2", "'-2 for haste,\n<see> me", "", ""]);
        assert_eq!(rows[1][..5], ["a", "board", "", "", ""]);
        assert!(scratch.read("outbox/hw/feedback/b.html").contains("<q>-2 for haste,\n&#60;see&#62; me</q>"));
        scratch.put("inbox/hw/overrides.csv", scratch.read("outbox/hw/review.csv"));
    }
    scratch.put("inbox/hw/overrides.csv", scratch.read("outbox/hw/review.csv").replace("a,board,,", "a,board,3,"));
    assert_eq!(grade(&scratch, 0), "a 9, b 2");
}

#[test]
fn a_warning_that_needs_a_person_is_told_everywhere_and_each_time() {
    let scratch = homework();
    hand_in(&scratch, &[("a/maze1.txt", WALKED)]);
    scratch.put("inbox/hw/submissions (1).zip", zipped(&[]));
    for command in ["grade inbox/hw -q", "grade inbox/hw -q", "run -q"] {
        assert!(scratch.run(command, 1).err.contains("submissions (1).zip"), "{command}");
    }
    let report = scratch.read("outbox/hw/report.html");
    assert!(report.find("submissions (1).zip").unwrap() < report.find("No student needs a person").unwrap());
    let status = scratch.command("status --json").output().unwrap().stdout;
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&status).unwrap()["needs_a_person"][0]["input"], "hw");
}

#[test]
fn another_class_of_the_same_name_moves_the_earlier_marks_aside() {
    let scratch = two_answers();
    let mut first = scratch.tree("outbox/hw");
    first.retain(|name, _| !name.starts_with(".puzzledrop-cache/"));
    scratch.put("outbox/hw/mine.txt", "my own");
    scratch.put("other/hw/problems/maze1.txt", MAZE);
    scratch.put("other/hw/submissions/z/maze1.txt", WALKED);

    assert!(scratch.run("grade other/hw", 0).err.contains("earlier-1"));
    scratch.run("grade other/hw", 0);
    assert_eq!(scratch.tree("outbox/hw/earlier-1"), first);
    assert_eq!(super::marks(&scratch), "z 1");
    assert!(!scratch.read("outbox/hw/changes.txt").contains("\ta\t"));
    assert!(scratch.has("outbox/hw/mine.txt") && !scratch.has("outbox/hw/earlier-2"));
}

#[test]
fn a_class_that_has_moved_keeps_its_place_and_its_history() {
    let scratch = two_answers();
    let history = scratch.read("outbox/hw/changes.txt");
    scratch.rename("inbox", "archive");
    scratch.put("archive/hw/submissions/c/maze1.txt", WALKED);
    scratch.run("grade archive/hw", 1);
    assert!(scratch.read("outbox/hw/changes.txt").starts_with(&history) && !scratch.has("outbox/hw/earlier-1"));
}

#[test]
fn canvas_gets_the_feedback_as_plain_text() {
    let scratch = homework();
    let entries = [("doe_11_901_maze1.txt", WALKED), ("doe_11_902_board.txt", WRONGLY_PAINTED)];
    scratch.put("inbox/hw/submissions.zip", zipped(&entries.map(|(name, content)| (name, content.as_bytes()))));
    scratch.put("inbox/hw/overrides.csv", "id,problem,points,comment\n11,board,1,<nearly>\n");
    grade(&scratch, 0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(scratch.path("outbox/hw/feedback.zip")).unwrap()).unwrap();
    let text = std::io::read_to_string(zip.by_index(0).unwrap()).unwrap();
    for line in ["maze1: 6 of 6", "The grader writes: <nearly>\n", "\nTotal: 7 of 10\n", "[wrong-grade]\n"] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
}
