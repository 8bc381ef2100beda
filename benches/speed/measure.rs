//! Running the program in a scratch folder, and measuring it. Memory and CPU come from Linux's /proc.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap())
            .and_then(|()| fs::write(self.path(name), content))
            .unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// A command line, split at its blanks, in which `puzzledrop` is the build under test.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap().replace("puzzledrop", env!("CARGO_BIN_EXE_puzzledrop")));
        command.args(words).current_dir(self.0.path()).stdout(Stdio::null());
        command
    }

    pub fn spawn(&self, line: &str) -> Process {
        Process(self.command(line).spawn().unwrap())
    }

    /// Seconds for one run, which must succeed.
    pub fn time(&self, line: &str) -> f64 {
        let start = Instant::now();
        assert!(self.command(line).status().unwrap().success(), "{line}");
        start.elapsed().as_secs_f64()
    }

    /// The peak memory of one more run, in MB. It is apart from the timed ones, since it is polled.
    pub fn memory(&self, line: &str) -> f64 {
        let (mut process, mut peak) = (self.spawn(line), 0.0_f64);
        while process.0.try_wait().unwrap().is_none() {
            peak = peak.max(process.megabytes("VmHWM:"));
            std::thread::sleep(Duration::from_millis(2));
        }
        peak
    }

    pub fn wait_for(&self, name: &str) {
        while !self.path(name).exists() {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Killed when dropped.
pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Process {
    fn about(&self, name: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{name}", self.0.id())).unwrap_or_default()
    }

    pub fn megabytes(&self, field: &str) -> f64 {
        let kibibytes = self
            .about("status")
            .lines()
            .find_map(|line| line.strip_prefix(field)?.trim().trim_end_matches(" kB").parse().ok());
        kibibytes.unwrap_or(0.0) * 1024.0 / 1e6
    }

    pub fn cpu_seconds(&self) -> f64 {
        let stat = self.about("stat");
        stat.rsplit(')')
            .next()
            .unwrap()
            .split_whitespace()
            .skip(11)
            .take(2)
            .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
            .sum()
    }

    pub fn open_files(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.0.id())).map_or(0, Iterator::count)
    }
}
