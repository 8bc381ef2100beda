//! Setting an assignment, rubrics, and the review page's server.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Daemon, SAMPLES, Scratch};

const MAZE: &str = "+-+-+\n     \n+-+-+\n";
const SOLVED: &str = "+-+-+\n#####\n+-+-+\n";
const SETTINGS: &str = "[problems.style]  # by hand\nmanual = true\npoints = 5\nfiles = ['*.c']\nrubric = [\n  \
    { id = 'magic', points = -1, text = 'Magic numbers' },  # common\n  { id = 'long', points = -7, text = 'Too long' },\n]\n";

/// Each student has a right maze, worth 1, and source code for the part `style`.
pub fn class_of(ids: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.put("inbox/hw/problems/maze.txt", MAZE);
    scratch.put("inbox/hw/assignment.toml", SETTINGS);
    for id in ids {
        scratch.put(format!("inbox/hw/submissions/{id}/maze.txt"), SOLVED);
        scratch.put(format!("inbox/hw/submissions/{id}/main.c"), format!("int {id};"));
    }
    scratch
}

pub fn totals(scratch: &Scratch) -> Vec<Option<f64>> {
    scratch.command("grade inbox/hw -q").output().unwrap();
    let grades: Value = serde_json::from_str(&scratch.read("outbox/hw/grades.json")).unwrap();
    grades["students"].as_array().unwrap().iter().map(|student| student["total"].as_f64()).collect()
}

pub struct Review {
    _process: Daemon,
    pub address: String,
}

impl Review {
    pub fn start(scratch: &Scratch, grader: &str) -> Self {
        let mut command = scratch.command(&format!("review inbox/hw --no-open -q --as {grader}"));
        // A killed review leaves its temporary file behind.
        let mut process = Daemon(command.env("TMPDIR", scratch.path("")).stdout(Stdio::piped()).spawn().unwrap());
        let address = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { _process: process, address }
    }

    fn raw(&self, request: &str, host: Option<&str>, body: &str) -> (u16, String) {
        let own = self.address.split('/').nth(2).unwrap();
        let (mut stream, mut reply) = (TcpStream::connect(own).unwrap(), String::new());
        write!(
            stream,
            "{request} HTTP/1.0\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}",
            host.unwrap_or(own),
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn key(&self) -> &str {
        self.address.split_once('?').unwrap().1
    }

    fn post(&self, path: &str, body: &Value) -> (u16, String) {
        self.raw(&format!("POST /{path}?{}", self.key()), None, &body.to_string())
    }

    /// The first student's `style`, as the page would send it back.
    fn target(&self) -> Value {
        let class: Value = serde_json::from_str(&self.raw(&format!("GET /class?{}", self.key()), None, "").1).unwrap();
        let student = &class["class"]["students"][0];
        json!([{ "student": student["id"], "part": "style", "version": student["marks"][1]["version"], "seen": student["marks"][1]["seen"] }])
    }

    fn give(&self, points: &str) -> u16 {
        self.post("decide", &json!({ "targets": self.target(), "points": points })).0
    }
}

#[test]
fn a_new_assignment_has_a_handout_without_its_secrets() {
    let scratch = Scratch::new();
    for (kind, _) in SAMPLES {
        scratch.run(&format!("new {kind} inbox/{kind}"), 0);
        scratch.run(&format!("new {kind} inbox/{kind}"), 2);
    }
    scratch.put("inbox/maze/model/main.c", "the model");
    scratch.put("inbox/maze/handout/notes.txt", "for all");
    scratch.run("handout inbox/maze -o out.zip", 0);
    let mut zip = zip::ZipArchive::new(Cursor::new(std::fs::read(scratch.path("out.zip")).unwrap())).unwrap();
    zip.extract(scratch.path("student")).unwrap();
    let files = scratch.tree("student");
    assert_eq!(files.len(), 9, "{:?}", files.keys());
    assert!(scratch.has("student/notes.txt") && !scratch.read("student/program.toml").contains("seed"));
    scratch.run("check student/samples/1.in student/samples/1.ans", 0);
}

#[test]
fn a_rubric_gives_the_mark_and_only_its_own_files_reopen_it() {
    let scratch = class_of(&["a", "b"]);
    scratch.put("inbox/hw/overrides.csv", "id,problem,rubric\na,style,MAGIC\nb,style,magic long\n");
    assert_eq!(totals(&scratch), [Some(5.0), Some(1.0)]);
    assert!(
        scratch.read("outbox/hw/feedback/b.html").contains("5 − 1 (Magic numbers) − 7 (Too long), which counts as 0")
    );
    scratch.put("inbox/hw/assignment.toml", SETTINGS.replace("-1", "-0.5"));
    scratch.put("inbox/hw/submissions/a/README.md", "new");
    scratch.put("inbox/hw/submissions/b/main.c", "int changed;");
    assert_eq!(totals(&scratch), [Some(5.5), None]);
    scratch.put("inbox/hw/overrides.csv", "id,problem,rubric\na,style,magik\n");
    assert!(scratch.run("grade inbox/hw", 2).err.contains("magik"));
}

#[test]
fn a_model_that_loses_points_is_named_and_is_no_student() {
    let scratch = class_of(&["a"]);
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\na,style,5\n");
    scratch.put("inbox/hw/model/maze.txt", SOLVED);
    scratch.run("grade inbox/hw", 0);
    scratch.put("inbox/hw/model/maze.txt", SOLVED.replace("#####", "## ##"));
    assert!(scratch.run("grade inbox/hw", 1).err.contains("The model loses points in maze"));
    assert_eq!(totals(&scratch), [Some(6.0)]);
}

#[test]
fn the_page_needs_its_secret_and_its_own_host_and_serves_only_the_students_files() {
    let scratch = class_of(&["a", "b"]);
    let review = Review::start(&scratch, "first");
    let status = |path: &str, host| review.raw(&format!("GET {path}&{}", review.key()), host, "").0;
    assert_eq!(
        [status("/?", None), status("/?", Some("example.com")), review.raw("GET /", None, "").0],
        [200, 403, 403]
    );
    let file = |path: &str| status(&format!("/file?student=a&path=hw/submissions/{path}"), None);
    assert_eq!([file("a/main.c"), file("b/main.c"), file("../assignment.toml")], [200, 409, 409]);
}

#[test]
fn decisions_are_corrected_undone_and_made_again() {
    let scratch = class_of(&["a"]);
    let (review, undo) = (Review::start(&scratch, "first"), Value::Null);
    assert_eq!(["6", "+1", "x", "3", "4"].map(|points| review.give(points)), [409, 409, 409, 200, 200]);
    assert_eq!(totals(&scratch), [Some(5.0)]);
    review.post("undo", &undo);
    assert_eq!(totals(&scratch), [Some(4.0)]);
    review.post("undo", &undo);
    assert_eq!(totals(&scratch), [None]);
    review.give("3");
    drop(review);
    assert_eq!(totals(&scratch), [Some(4.0)]);
}

#[test]
fn nobody_decides_on_what_they_have_not_seen() {
    let scratch = class_of(&["a"]);
    let (first, second) = (Review::start(&scratch, "first"), Review::start(&scratch, "second"));
    let seen = second.target();
    let decide =
        |targets: &Value, points: &str| second.post("decide", &json!({ "targets": targets, "points": points }));
    first.give("3");
    assert!(decide(&seen, "4").1.contains("first has decided"));
    let seen = second.target();
    assert_eq!([decide(&seen, "4").0, decide(&seen, "4").0], [200, 200]);
    assert_eq!(scratch.read("inbox/hw/overrides/second.csv").lines().count(), 2);
    let seen = second.target();
    scratch.put("inbox/hw/submissions/a/main.c", "int changed;");
    assert!(decide(&seen, "5").1.contains("has changed"));
}

#[test]
fn a_rubric_item_is_saved_with_the_files_comments_kept() {
    let scratch = class_of(&["a"]);
    let review = Review::start(&scratch, "first");
    review.post("rubric", &json!({ "part": "style", "id": "magic", "points": "-0,5", "text": "Magic numbers" }));
    review.post("rubric", &json!({ "part": "style", "points": "-2", "text": "No comments" }));
    let added = "  { id = \"comments\", points = -2, text = \"No comments\" },\n]";
    let expected = SETTINGS
        .replace("'magic', points = -1, text = 'Magic numbers'", "\"magic\", points = -0.5, text = \"Magic numbers\"");
    assert_eq!(scratch.read("inbox/hw/assignment.toml"), expected.replace("\n]", &format!("\n{added}")));
}

#[test]
fn neither_the_index_nor_the_report_outlasts_its_truth() {
    let scratch = class_of(&["a"]);
    scratch.put("inbox/loose.txt", MAZE);
    scratch.run("run", 1);
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\na,style,3\n");
    scratch.run("grade inbox/hw", 0);
    let index = scratch.read("outbox/index.html");
    assert!(index.contains("0 for review") && index.contains("loose.txt"), "{index}");
    scratch.put("inbox/hw/overrides.csv", "id,problem,points\na,style,three\n");
    scratch.run("grade inbox/hw", 2);
    assert!(scratch.read("outbox/hw/report.html").contains("`three` is not a number"));
}
