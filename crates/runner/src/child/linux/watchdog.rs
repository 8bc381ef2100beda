//! A shell that outlives us by a moment, to end our children's descendants if we are killed.
//!
//! Each line that we send it lists the process groups that are running. When its input ends, as it does however we
//! die, it kills those on the last line. It is only started once a child has run for long enough to be measured.

use std::collections::HashMap;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use parking_lot::Mutex;
use rustix::process::Pid;

const SCRIPT: &str = "while read -r line; do groups=$line; done; for id in $groups; do kill -s KILL -- -$id; done";

#[derive(Default)]
struct Watchdog {
    shell: Option<Child>,
    groups_by_child: HashMap<Pid, Vec<Pid>>,
}

static WATCHDOG: LazyLock<Mutex<Watchdog>> = LazyLock::new(Mutex::default);

/// Replaces the groups that are watched for `child`. Where there is no shell, it does nothing.
pub fn watch(child: Pid, groups: &[Pid]) {
    let Watchdog { shell, groups_by_child } = &mut *WATCHDOG.lock();
    let before = match groups {
        [] => groups_by_child.remove(&child),
        _ => groups_by_child.insert(child, groups.to_vec()),
    };
    if before.unwrap_or_default() == groups {
        return;
    }
    if shell.is_none() {
        *shell = start();
    }
    if let Some(input) = shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
        let ids: Vec<String> = groups_by_child.values().flatten().map(Pid::to_string).collect();
        _ = input.write_all(format!("{}\n", ids.join(" ")).as_bytes());
    }
}

/// It has a process group of its own, so that a signal to ours spares it.
fn start() -> Option<Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
}
