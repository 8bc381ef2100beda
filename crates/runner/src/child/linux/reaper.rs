//! Ending the processes that a child leaves behind, also those that left its process group.
//!
//! A child adopts its orphaned descendants while it lives, and we adopt them when it ends. So a process that is our
//! child, though we did not start it, was left behind.

use std::io;
use std::process::{Child, Command};
use std::sync::LazyLock;

use parking_lot::{Mutex, RwLock};
use rustix::process::{self as system, Pid, Signal, WaitOptions};

use super::procfs;

/// The children that are no orphans: those that we started, and any that we had before the first.
static KNOWN: LazyLock<Mutex<Vec<Pid>>> = LazyLock::new(|| {
    _ = system::set_child_subreaper(Some(system::getpid()));
    Mutex::new(procfs::children_of_first_thread(system::getpid()))
});

/// It is held for reading from before a child exists until that child is known.
static STARTING: RwLock<()> = RwLock::new(());

pub fn spawn(mut command: Command) -> io::Result<Child> {
    let known = &*KNOWN;
    let _starting = STARTING.read();
    let child = command.spawn()?;
    known.lock().push(Pid::from_child(&child));
    Ok(child)
}

/// For a child of our own, which stays in our session and so is never taken for an orphan.
pub fn spawn_helper(command: &mut Command) -> io::Result<Child> {
    let _starting = STARTING.read();
    command.spawn()
}

/// To be called between writing a program and running it.
///
/// A child that another thread is starting briefly shares our open files, and a file that is open for writing cannot
/// be run.
pub fn wait_for_starting_children() {
    drop(STARTING.write());
}

/// `child` must have been reaped.
pub fn end_orphans_of(child: Pid) {
    KNOWN.lock().retain(|&known| known != child);
    if orphans().is_empty() {
        return;
    }
    let _none_is_starting = STARTING.write();
    loop {
        // One that we may not kill, such as a setuid program, must not be waited for.
        let killed: Vec<Pid> = orphans().into_iter().filter(|&orphan| kill(orphan)).collect();
        if killed.is_empty() {
            return;
        }
        // As each ends, its own children become ours, and the next round finds them.
        for orphan in killed {
            _ = system::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

/// Children in our own session are spared, since no descendant of a supervised child can be in it.
fn orphans() -> Vec<Pid> {
    let mut children = procfs::children_of_first_thread(system::getpid());
    children.retain(|child| !KNOWN.lock().contains(child));
    children
        .retain(|&child| procfs::session(child).zip(procfs::session(system::getpid())).is_some_and(|(a, b)| a != b));
    children
}

/// Its whole group goes with it, so that processes which keep forking cannot outrun us.
fn kill(orphan: Pid) -> bool {
    if let Some(group) = procfs::group(orphan) {
        _ = system::kill_process_group(group, Signal::KILL);
    }
    system::kill_process(orphan, Signal::KILL).is_ok()
}
