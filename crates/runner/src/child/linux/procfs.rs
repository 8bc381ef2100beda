//! What /proc says about a tree of processes. Any of them may end while it is read, and is then left out.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::clock_ticks_per_second;
use rustix::process::Pid;

use crate::child::Usage;

/// A walk stops here, since a tree may grow faster than it can be read.
const MAX_WALKED: usize = 1024;

/// `root` and its descendants, parents first.
fn tree(root: Pid) -> Vec<Pid> {
    let mut tree = vec![root];
    let mut next = 0;
    while let Some(&pid) = tree.get(next).filter(|_| tree.len() < MAX_WALKED) {
        tree.extend(threads(pid).flat_map(|thread| children(&thread)));
        next += 1;
    }
    tree
}

/// The kernel hands the orphans that a process adopts to its first thread.
pub fn children_of_first_thread(pid: Pid) -> Vec<Pid> {
    children(Path::new(&format!("/proc/{pid}/task/{pid}")))
}

pub fn group(pid: Pid) -> Option<Pid> {
    Stat::read(Path::new(&format!("/proc/{pid}")))?.group
}

/// It is 0 for a session that began outside our namespace.
pub fn session(pid: Pid) -> Option<u64> {
    Some(Stat::read(Path::new(&format!("/proc/{pid}")))?.session)
}

/// Returns the tree's usage, and its process groups.
///
/// A parent's figures include the children that it has reaped. It is read before them, so none is counted twice.
pub fn measure(root: Pid) -> (Usage, Vec<Pid>) {
    let (mut usage, mut groups) = (Usage::default(), Vec::new());
    for pid in tree(root) {
        let folder = PathBuf::from(format!("/proc/{pid}"));
        let Some(stat) = Stat::read(&folder) else { continue };
        usage.cpu += Duration::from_millis(stat.cpu_ticks * 1000 / clock_ticks_per_second());
        if stat.state == 'Z' && stat.threads == 1 {
            continue;
        }
        usage.processes += 1;
        usage.threads += stat.threads as usize;
        usage.memory_bytes += resident_bytes(&folder);
        usage.written_bytes += figures(&folder, "io", &["wchar", "write_bytes"]).into_iter().max().unwrap_or(0);
        usage.is_busy = usage.is_busy || threads(pid).any(|thread| is_busy(&thread));
        groups.extend(stat.group.filter(|group| !groups.contains(group)));
    }
    (usage, groups)
}

/// Tells when a tree of processes waits for input.
pub struct InputWatch {
    root: Pid,
    /// The thread that last read a pipe. It is asked first, so that the usual answer takes a single read.
    reader: PathBuf,
}

impl InputWatch {
    pub fn new(root: Pid) -> Self {
        Self { root, reader: format!("/proc/{root}").into() }
    }

    /// Whether the innermost process waits to read a pipe, or no thread in the tree has anything to do.
    ///
    /// The processes around it are shells or a sandbox.
    pub fn is_waiting(&mut self) -> bool {
        let reads_pipe = |thread: &Path| read(thread, "wchan").is_some_and(|function| function.contains("pipe_read"));
        if reads_pipe(&self.reader) {
            return true;
        }
        let tree = tree(self.root);
        if let Some(reader) = tree.last().and_then(|&innermost| threads(innermost).find(|thread| reads_pipe(thread))) {
            self.reader = reader;
            return true;
        }
        !tree.into_iter().flat_map(threads).any(|thread| is_busy(&thread))
    }
}

/// The fields of /proc/PID/stat that we need, which proc_pid_stat(5) numbers.
struct Stat {
    state: char,
    group: Option<Pid>,
    session: u64,
    cpu_ticks: u64,
    threads: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let line = read(folder, "stat")?;
        // The second field is the program's name, which may hold spaces and brackets.
        let from_third: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| from_third.get(number - 3).copied();
        let count = |number| field(number)?.parse::<u64>().ok();
        Some(Self {
            state: field(3)?.chars().next()?,
            group: parse_pid(field(5)?),
            session: count(6)?,
            cpu_ticks: (14..=17).map(count).sum::<Option<u64>>()?,
            threads: count(20)?,
        })
    }
}

fn is_busy(thread: &Path) -> bool {
    Stat::read(thread).is_some_and(|stat| matches!(stat.state, 'R' | 'D'))
}

/// A process whose first thread has ended shows no memory, so each thread is asked in turn.
fn resident_bytes(folder: &Path) -> u64 {
    let kibibytes =
        |thread: &Path| figures(thread, "status", &["RssAnon", "RssShmem"]).into_iter().reduce(|a, b| a + b);
    let from_another =
        || fs::read_dir(folder.join("task")).ok()?.flatten().find_map(|thread| kibibytes(&thread.path()));
    kibibytes(folder).or_else(from_another).unwrap_or(0) << 10
}

/// The numbers of the lines `KEY: NUMBER` in a file.
fn figures(folder: &Path, name: &str, keys: &[&str]) -> Vec<u64> {
    let figure = |line: &str| {
        let (_, value) = line.split_once(':').filter(|(key, _)| keys.contains(key))?;
        value.split_whitespace().next()?.parse().ok()
    };
    read(folder, name).unwrap_or_default().lines().filter_map(figure).collect()
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

fn children(thread: &Path) -> Vec<Pid> {
    read(thread, "children").unwrap_or_default().split_whitespace().filter_map(parse_pid).collect()
}

fn parse_pid(number: &str) -> Option<Pid> {
    number.parse().ok().filter(|&number| number > 1).and_then(Pid::from_raw)
}

fn read(folder: &Path, name: &str) -> Option<String> {
    fs::read(folder.join(name)).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}
