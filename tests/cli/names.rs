//! Names that some system refuses or takes for one, and how paths are shown.

use std::collections::HashSet;

use serde_json::Value;

use crate::grading::{grade, homework};
use crate::support::*;

const AWKWARD: [&str; 17] = [
    "aux.txt",
    "NUL",
    "com1/a.txt",
    "week/a.txt",
    "week /a.txt",
    "week./a.txt",
    "WEEK/a.txt",
    "week/A.txt",
    "a:b.txt",
    "a?b.txt",
    "a_b.txt",
    "C:/a.txt",
    "<\"*|>\t.txt",
    "homework 1/a.txt",
    "HOMEWO~1/a.txt",
    "b",
    "B.SVG/c.txt",
];

/// The input that each record below `folder` is about.
fn inputs_with_records(scratch: &Scratch, folder: &str) -> Vec<String> {
    let records = scratch.tree(folder).into_iter().filter(|(name, _)| name.ends_with(".result.json"));
    let input = |(_, bytes): (_, Vec<u8>)| serde_json::from_slice::<Value>(&bytes).unwrap()["input"].clone();
    let mut inputs: Vec<String> = records.map(|record| input(record).as_str().unwrap().to_owned()).collect();
    inputs.sort();
    inputs
}

#[test]
fn every_entry_of_an_archive_gets_a_result_of_its_own() {
    let scratch = Scratch::new();
    let deep = format!("{0}/{0}/{0}/a.txt", "long".repeat(30));
    let mut names: Vec<&str> = AWKWARD.into_iter().chain([&*deep]).collect();
    names.sort_unstable();
    scratch.put("inbox/a.zip", zipped(&names.iter().map(|name| (*name, BOARD.as_bytes())).collect::<Vec<_>>()));
    scratch.run("run", 0);
    let inputs: Vec<String> = names.iter().map(|name| format!("a.zip/{name}")).collect();
    assert_eq!(inputs_with_records(&scratch, "outbox"), inputs);
    assert_eq!(scratch.run("run", 0).err.matches(" solved ").count(), 0, "each result is found again");
    if cfg!(target_os = "linux") {
        assert!(inputs.iter().all(|input| scratch.outcome(input) == "solved"), "no name is changed");
    }
    let index = scratch.read("outbox/index.html");
    let links = index.split("href=\"").filter_map(|rest| rest.split('"').next()).filter(|link| link.ends_with(".svg"));
    let pictures: HashSet<_> =
        links.map(|link| percent_encoding::percent_decode_str(link).decode_utf8_lossy()).collect();
    assert_eq!(pictures.iter().filter(|name| scratch.has(&format!("outbox/{name}"))).count(), names.len());
}

#[test]
fn every_student_gets_a_page_and_copies_of_their_own() {
    let scratch = homework();
    let ids = ["aux", "con.x", "jr", "jr.", "a:b", "a?b"];
    let files = ids.iter().flat_map(|id| [(format!("{id}/nul.txt"), PAINTED), (format!("{id}/prn"), WRONGLY_PAINTED)]);
    let files: Vec<_> = files.collect();
    let entries: Vec<_> = files.iter().map(|(name, content)| (&**name, content.as_bytes())).collect();
    scratch.put("inbox/hw/submissions.zip", zipped(&entries));
    assert_eq!(grade(&scratch, 1).matches("review").count(), ids.len());
    assert_eq!(scratch.tree("outbox/hw/feedback").len(), ids.len());
    assert_eq!(scratch.tree("outbox/hw/review").len(), files.len());
    if cfg!(target_os = "linux") {
        assert!(scratch.has("outbox/hw/feedback/aux.html") && scratch.has("outbox/hw/review/jr./nul.txt"));
    }
}

#[test]
fn a_change_of_letter_case_loses_no_page_and_no_copy() {
    let scratch = homework();
    for (id, file) in [("Ana", "One.txt"), ("ana", "one.txt")] {
        let [right, wrong] = [format!("{id}/{file}"), format!("{id}/two.txt")];
        let entries = [(&*right, PAINTED), (&*wrong, WRONGLY_PAINTED), ("ben/board.txt", PAINTED)];
        scratch.put("inbox/hw/submissions.zip", zipped(&entries.map(|(name, content)| (name, content.as_bytes()))));
        assert_eq!(grade(&scratch, 1), format!("{id} review, ben 4"));
        assert!(scratch.has(&format!("outbox/hw/feedback/{id}.html")));
        assert!(scratch.has(&format!("outbox/hw/review/{id}/{file}")));
    }
}

#[test]
fn paths_are_shown_with_one_separator() {
    let scratch = homework();
    let native = |line: &str| line.replace('/', std::path::MAIN_SEPARATOR_STR);
    scratch.put("inbox/hw/submissions/ana/maze1.txt", WALKED);
    scratch.put("class/a/all.zip", zipped(&[("x/a:b.txt", solution_file(3_233_260_800).as_bytes())]));
    scratch.put("blocked/hw/grades.csv/in the way", "");
    for (line, code, path) in [
        ("grade inbox/hw -o marks/hw", 0, "marks/hw/report.html"),
        ("grade inbox/hw --outbox blocked", 2, "blocked/hw/grades.csv"),
        ("crosscheck class/a --json", 0, "class/a/all.zip/x/a:b.txt"),
        ("solve inbox/hw/problems/board.txt --json", 0, "inbox/hw/problems/board.txt"),
        ("init new/desk", 0, "new/desk/inbox"),
        ("run --inbox new/desk/inbox", 0, "/outbox/index.html"),
    ] {
        let Ran { out, err } = scratch.run(&native(line), code);
        let said = out + &err;
        assert!(said.contains(path) && !said.replace("\\n", "").contains('\\'), "{line}\n{said}");
    }
}
