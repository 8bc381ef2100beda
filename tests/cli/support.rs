//! A scratch folder with the program in it, and a few small puzzles.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzledrop");

pub const BOARD: &str = "3\n2 3 0\n-1 0 -1\n0 -1 0\n";
pub const PAINTED: &str = "2 3 2\n-1 1 -1\n-1 -1 -1\n";
pub const WRONGLY_PAINTED: &str = "2 3 9\n-1 1 -1\n-1 -1 -1\n";
pub const MAZE: &str = "+-+-+-+\n      |\n+ +-+-+\n|      \n+-+-+-+\n";
pub const WALKED: &str = "+-+-+-+\n##    |\n+#+-+-+\n|######\n+-+-+-+\n";
pub const FIFTEEN: &str = "1\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15\n";
pub const CATMOUSE: &str = "2 4\n0 0 E\n1 0 N\n1 0 E\n0 1 S\n";
pub const LIBRARY: &str = "[0,0] [4,2] [2,7] [7,4] [0,8] [1,4]\n1\n";
pub const SAMPLES: [(&str, &str); 5] =
    [("fifteen", FIFTEEN), ("maze", MAZE), ("catmouse", CATMOUSE), ("library", LIBRARY), ("ohno", BOARD)];

/// [`FIFTEEN`] with that value for each count. The right one is 3233260800.
pub fn solution_file(value: u64) -> String {
    FIFTEEN.to_owned()
        + &["row", "column", "reverse row", "reverse column"].map(|name| format!("{name} = {value}\n")).concat()
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Waits for a condition. The limit is no measure of speed: it only turns a hang into a failure.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came to be that {what}");
        std::thread::park_timeout(Duration::from_micros(300));
    }
}

/// Says so past the test runner's capture, since a test that was left out still shows as passed.
pub fn leave_out(why: &str) {
    let line = format!("LEFT OUT {}: {why}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Leaves a test out for want of a tool. CI installs every tool, so there this fails instead.
pub fn lacks_tool(tool: &str) {
    assert!(std::env::var_os("PUZZLEDROP_NEEDS_TOOLS").is_none(), "{tool} is not on the PATH");
    leave_out(&format!("{tool} is not on the PATH"));
}

pub struct Ran {
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// Killed when dropped.
pub struct Daemon(pub Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Daemon {
    #[cfg(target_os = "linux")]
    pub fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap().success());
    }
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    /// With an inbox, and settings that spare the wait for quiet and leave no rescan to hide a lost event.
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.path("inbox")).unwrap();
        scratch.configure("");
        scratch
    }

    /// `more` follows the keys of `[watch]`.
    pub fn configure(&self, more: &str) {
        self.put("config.toml", format!("jobs = 2\n[watch]\nsettle_ms = 0\nrescan_s = 3600\n{more}"));
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn record(&self, input: &str) -> Value {
        serde_json::from_str(&self.read(&format!("outbox/{input}.result.json"))).unwrap_or_default()
    }

    /// The verdict where there is one, else the status.
    pub fn outcome(&self, input: &str) -> String {
        let record = self.record(input);
        record["verdict"].as_str().or(record["status"].as_str()).unwrap_or("none").to_owned()
    }

    #[track_caller]
    pub fn reaches(&self, input: &str, outcome: &str) {
        until(&format!("{input} is {outcome}"), || self.outcome(input) == outcome);
    }

    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let files =
            walkdir::WalkDir::new(self.path(folder)).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(self.path(folder)).unwrap().to_string_lossy().replace('\\', "/");
        files.filter_map(|entry| Some((name(entry.path()), fs::read(entry.path()).ok()?))).collect()
    }

    /// `line` is split at its blanks.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(line.split_whitespace()).current_dir(self.path(""));
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str, code: i32) -> Ran {
        self.feed(line, "", code)
    }

    #[track_caller]
    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>, code: i32) -> Ran {
        self.put(".input", input);
        finish(self.command(line).stdin(fs::File::open(self.path(".input")).unwrap()), code)
    }

    /// A daemon that has shown itself to be watching.
    pub fn daemon(&self) -> Daemon {
        self.start(&mut self.command("watch"))
    }

    pub fn start(&self, command: &mut Command) -> Daemon {
        self.put("inbox/up.txt", CATMOUSE);
        let daemon = Daemon(
            command.stdin(Stdio::null()).stderr(fs::File::create(self.path("daemon.log")).unwrap()).spawn().unwrap(),
        );
        self.reaches("up.txt", "solved");
        daemon
    }
}

#[track_caller]
pub fn finish(command: &mut Command, code: i32) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{out}\n{err}");
    Ran { out, err }
}

/// Without the lines that differ from run to run.
pub fn timeless(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with("Time:")).collect()
}
