//! What /proc says about a tree of processes. Any of them may end while it is read, and is then left out.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::platform::child::Usage;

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
        usage.memory_bytes += private_pages(&folder).unwrap_or(0) * page_size() as u64;
        usage.written_bytes += written_bytes(&folder).unwrap_or(0);
        usage.is_busy = usage.is_busy || threads(pid).any(|thread| is_busy(&thread));
        groups.extend(stat.group.filter(|group| !groups.contains(group)));
    }
    (usage, groups)
}

/// Whether a thread of `root` waits to read a pipe, or no thread in the tree has anything to do.
pub fn is_waiting(root: Pid) -> bool {
    let reads_pipe = |thread: &Path| read(thread, "wchan").is_some_and(|function| function.contains("pipe_read"));
    if reads_pipe(Path::new(&format!("/proc/{root}"))) {
        // Its input is empty, so the usual program of one thread is recognised by a single read.
        return true;
    }
    threads(root).any(|thread| reads_pipe(&thread)) || !tree(root).into_iter().flat_map(threads).any(|t| is_busy(&t))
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

fn private_pages(folder: &Path) -> Option<u64> {
    let line = read(folder, "statm")?;
    let mut pages = line.split_whitespace().skip(1).map_while(|count| count.parse::<u64>().ok());
    let (resident, shared) = (pages.next()?, pages.next()?);
    resident.checked_sub(shared)
}

fn written_bytes(folder: &Path) -> Option<u64> {
    read(folder, "io")?.lines().find_map(|line| line.strip_prefix("write_bytes: ")?.parse().ok())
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
