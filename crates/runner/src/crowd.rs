//! Programs run side by side, and share the disk, the memory and the processes. None may pay for another's greed.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use parking_lot::RwLock;

use crate::launcher::is_our_trouble;
use crate::process::{Ending, Finished};

/// With less room than this, a failure may be the disk's.
const LEAST_FREE_BYTES: u64 = 32 << 20;

static MACHINE: RwLock<()> = RwLock::new(());
/// Counts the commands that ended with the machine short of something.
static SHORTAGES: AtomicU64 = AtomicU64::new(0);

/// A run, and what went on around it.
pub struct Attended<T> {
    pub result: T,
    /// Whether the machine was short of something while it ran.
    pub was_disturbed: bool,
    /// Whether the disk was nearly full before it began.
    pub lacked_room: bool,
}

/// Runs a command beside others, or waits until it can run alone.
pub fn attend<T>(is_alone: bool, run: impl FnOnce() -> T) -> Attended<T> {
    let _turn = if is_alone { (Some(MACHINE.write()), None) } else { (None, Some(MACHINE.read())) };
    let (before, lacked_room) = (SHORTAGES.load(SeqCst), lacks_room());
    let result = run();
    Attended { result, was_disturbed: lacked_room || SHORTAGES.load(SeqCst) != before, lacked_room }
}

/// Runs a command beside others. If it has failed, and the machine may be the cause, it is run once more alone.
pub fn reliably<T>(mut run: impl FnMut() -> io::Result<T>, has_failed: impl Fn(&T) -> bool) -> io::Result<T> {
    let first = attend(false, &mut run);
    if !first.result.as_ref().map_or_else(is_our_trouble, |result| first.was_disturbed && has_failed(result)) {
        return first.result;
    }
    let second = attend(true, run);
    if second.lacked_room && second.result.as_ref().is_ok_and(has_failed) { Err(no_room()) } else { second.result }
}

/// To be called when a command has ended, and before its files are cleared away.
pub fn note_shortage(finished: &Finished, folder: &Path) {
    let was_greedy = matches!(finished.ending, Ending::OutOfMemory | Ending::TooManyProcesses | Ending::TooManyFiles);
    if was_greedy || is_nearly_full(folder) {
        SHORTAGES.fetch_add(1, SeqCst);
    }
}

pub fn lacks_room() -> bool {
    is_nearly_full(&std::env::temp_dir())
}

pub fn no_room() -> io::Error {
    let why = format!("the temporary folder {} is nearly full", std::env::temp_dir().display());
    io::Error::new(io::ErrorKind::StorageFull, why)
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn is_nearly_full(folder: &Path) -> bool {
    #[cfg(target_os = "linux")]
    let free = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0).map(|disk| {
        let has_no_inodes = disk.f_files > 0 && disk.f_favail == 0;
        if has_no_inodes { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) }
    });
    #[cfg(not(target_os = "linux"))]
    let free: Option<u64> = None;
    free.is_some_and(|free| free < LEAST_FREE_BYTES)
}
