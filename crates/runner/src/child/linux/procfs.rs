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
pub fn measure(root: Pid, memory_limit: u64) -> (Usage, Vec<Pid>) {
    let (mut usage, mut groups, tree) = (Usage::default(), Vec::new(), tree(root));
    for &pid in &tree {
        let folder = PathBuf::from(format!("/proc/{pid}"));
        let Some(stat) = Stat::read(&folder) else { continue };
        usage.cpu += stat.cpu();
        if stat.state == 'Z' && stat.threads == 1 {
            continue;
        }
        usage.processes += 1;
        usage.threads += stat.threads as usize;
        usage.memory_bytes += resident_bytes(&folder);
        usage.written_bytes += figures(&folder, "io", &["wchar", "write_bytes"]).into_iter().max().unwrap_or(0);
        for state in threads(pid).filter_map(|thread| Some(Stat::read(&thread)?.state)) {
            usage.is_busy |= state == 'R';
            usage.waits_for_disk |= state == 'D';
        }
        groups.extend(stat.group.filter(|group| !groups.contains(group)));
    }
    if usage.memory_bytes > memory_limit && usage.processes > 1 {
        usage.memory_bytes = with_shared_pages_once(&tree);
    }
    (usage, groups)
}

pub fn cpu(pid: Pid) -> Duration {
    Stat::read(Path::new(&format!("/proc/{pid}"))).map(|stat| stat.cpu()).unwrap_or_default()
}

/// This walks every page table, so it is asked only when the quick sum is past the limit.
fn with_shared_pages_once(tree: &[Pid]) -> u64 {
    let (mut bytes, mut seen) = (0, Vec::new());
    for folder in tree.iter().map(|pid| PathBuf::from(format!("/proc/{pid}"))) {
        match figures(&folder, "smaps_rollup", &["Rss", "Pss_Anon", "Pss_Shmem", "Anonymous"])[..] {
            // Between `vfork` and `exec`, as in `system`, two processes are one memory, and each claims all of it.
            [all, share, _, own] if share == own && seen.contains(&(all, own)) => {}
            [all, share, shared, own] => {
                seen.push((all, own));
                bytes += (share + shared) << 10;
            }
            _ => bytes += resident_bytes(&folder),
        }
    }
    bytes
}

/// Tells when a tree of processes waits for input.
pub struct InputWatch {
    root: Pid,
    /// Its standard input, as a link in /proc names it.
    pipe: PathBuf,
    /// The thread that last read it. It is asked first, so that the usual answer is quick.
    reader: PathBuf,
}

impl InputWatch {
    pub fn new(root: Pid, pipe_inode: u64) -> Self {
        Self { root, pipe: format!("pipe:[{pipe_inode}]").into(), reader: format!("/proc/{root}").into() }
    }

    /// In a dialogue, it waits if one thread is blocked on the input and no other has anything to do. Otherwise either
    /// is enough, since a line that comes early does little harm.
    pub fn is_waiting(&mut self, is_dialogue: bool) -> bool {
        let mut is_reading = self.is_reading(&self.reader);
        if is_reading && !is_dialogue {
            return true;
        }
        let threads: Vec<PathBuf> = tree(self.root).into_iter().flat_map(threads).collect();
        if !is_reading && let Some(reader) = threads.iter().find(|thread| self.is_reading(thread)) {
            (self.reader, is_reading) = (reader.clone(), true);
        }
        let is_idle = || !threads.iter().any(|thread| is_busy(thread));
        if is_dialogue { is_reading && is_idle() } else { is_reading || is_idle() }
    }

    fn is_reading(&self, thread: &Path) -> bool {
        let Some(call) = read(thread, "syscall") else {
            return read(thread, "wchan").is_some_and(|function| function.contains("pipe_read"));
        };
        let mut fields = call.split(' ');
        let number = fields.next().and_then(|number| number.parse().ok());
        let descriptor = fields.next().and_then(|first| u32::from_str_radix(first.trim_start_matches("0x"), 16).ok());
        matches!(number, Some(libc::SYS_read | libc::SYS_readv))
            && descriptor.and_then(|fd| thread.join(format!("fd/{fd}")).read_link().ok()).as_ref() == Some(&self.pipe)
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
    fn cpu(&self) -> Duration {
        Duration::from_millis(self.cpu_ticks * 1000 / clock_ticks_per_second())
    }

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
