//! The kinds of file that students hand in and that staff keep their sheets in.

use super::{grade, hand_in, homework};
use crate::support::*;

fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

#[test]
fn a_tar_is_marked_like_a_folder_and_a_broken_one_goes_to_review() {
    let scratch = homework();
    let tar = tar_gz(&[("hw/maze1.txt", WALKED), ("hw/board.txt", PAINTED)]);
    scratch.put("inbox/hw/submissions/ana/work.tar.gz", &tar);
    scratch.put("inbox/hw/submissions/ben/work.tgz", &tar[..tar.len() / 2]);
    assert_eq!(grade(&scratch, 1), "ana 10, ben review");
    assert!(scratch.read("outbox/hw/grades.csv").contains("it is cut short"));
}

#[test]
fn two_zip_entries_of_one_name_go_to_review_unless_they_are_the_same() {
    let scratch = homework();
    for (student, second) in [("ana", WRONGLY_PAINTED), ("ben", PAINTED)] {
        // The zip library refuses to write one name twice, so the second is renamed afterwards.
        let mut zip = zipped(&[("board.txt", PAINTED.as_bytes()), ("BOARD.txt", second.as_bytes())]);
        while let Some(at) = zip.windows(5).position(|name| name == b"BOARD") {
            zip[at..at + 5].make_ascii_lowercase();
        }
        scratch.put(format!("inbox/hw/submissions/{student}.zip"), zip);
    }
    assert_eq!(grade(&scratch, 1), "ana review, ben 4");
}

#[test]
fn a_roster_may_be_a_workbook() {
    let scratch = homework();
    hand_in(&scratch, &[("1001/maze1.txt", WALKED), ("1001/board.txt", PAINTED)]);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["id", "name"]).unwrap().write_column(1, 0, [1001, 1002]).unwrap();
    scratch.put("inbox/hw/roster.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(grade(&scratch, 0), "1001 10, 1002 missing");
}

#[test]
fn the_inbox_solves_puzzles_in_a_tar_and_in_sound_json() {
    let scratch = Scratch::new();
    let files = [("board.txt", BOARD), ("map.json", LIBRARY), ("package.json", "{\n\"files\": [1, 2]\n}\n")];
    scratch.put("inbox/all.tar.gz", tar_gz(&files));
    scratch.run("run", 0);
    let outcomes = files.map(|(name, _)| scratch.record(&format!("all.tar.gz/{name}"))["status"].clone());
    assert_eq!(outcomes, ["solved", "solved", "unknown"]);
}
