//! The review page's server, with a class of 300.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{Bench, median};

const STUDENTS: usize = 300;
const MARKED: usize = 21;
const SOURCE: &str = include_str!("../../tests/programs/pets.c");

pub fn page(bench: &Bench) {
    bench.put("hw/assignment.toml", "[problems.style]\nmanual = true\n");
    bench.put("hw/problems/maze.txt", "");
    bench.time("puzzledrop generate maze --seed 1 -o hw/problems/maze.txt");
    bench.time("puzzledrop solve hw/problems/maze.txt -o answer.txt");
    for id in 0..STUDENTS {
        bench.put(&format!("hw/submissions/s{id}/maze.txt"), bench.read("answer.txt"));
        bench.put(&format!("hw/submissions/s{id}/main.c"), format!("{}// {id}\n", SOURCE.repeat(10)));
    }

    let (start, mut command) = (Instant::now(), Command::new(env!("CARGO_BIN_EXE_puzzledrop")));
    command
        .args(["review", "hw", "-q", "--no-open", "--as", "bench"])
        .current_dir(bench.path(""))
        .env("TMPDIR", bench.path(""));
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, key) = address.trim_start_matches("http://").split_once("/?").unwrap();
    let ask = |request: &str, body: String| -> Value {
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "{request}{key} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    };
    let work_of = |student: &Value| {
        ask(&format!("GET /work?part=style&student={}&", student["id"].as_str().unwrap()), String::new())
    };
    let students = ask("GET /class?", String::new())["class"]["students"].take();
    work_of(&students[0]);
    let opened = start.elapsed().as_secs_f64();

    let mark = |at: usize| {
        let (start, student) = (Instant::now(), &students[at]);
        let target =
            json!({ "student": student["id"], "part": "style", "version": student["marks"][1]["version"], "seen": [] });
        ask("POST /decide?", json!({ "targets": [target], "points": "1" }).to_string());
        work_of(&students[at + 1]);
        let next = start.elapsed().as_secs_f64();
        assert_eq!(ask("GET /class?", String::new())["class"]["students"][at]["marks"][2]["points"], 2.0);
        (next, start.elapsed().as_secs_f64())
    };
    let (next, total): (Vec<f64>, Vec<f64>) = (0..MARKED).map(mark).unzip();
    server.kill().and_then(|()| server.wait()).unwrap();
    println!(
        "{STUDENTS} students: opens in {opened:.2} s; the next student in {:.3} s; the new total in {:.2} s",
        median(next.into_iter()),
        median(total.into_iter())
    );
}
