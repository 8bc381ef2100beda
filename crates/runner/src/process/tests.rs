//! Every program here ends by itself, so that a fault in the runner cannot harm the machine.

use std::fs;

use puzzledrop_files::clock;

use super::*;
use crate::launcher::{Direct, Launcher};

const SPIN: &str = "i=0; while [ $i -lt 9000000 ]; do i=$((i+1)); done";
/// Starts a process in a session of its own, and waits until it has written its id to the file `pid`.
const DETACH: &str =
    "(setsid sh -c 'echo $$ >new; mv new pid; exec sleep 60' &); timeout 60 sh -c 'until [ -e pid ]; do :; done'";

fn shell_in(folder: &Path, script: &str, typed: &str, limits: Limits, budget: &Budget) -> io::Result<Finished> {
    let argv = ["sh", "-c", script].map(String::from).into();
    Direct.open(folder)?.run(&Invocation { argv, typed: typed.to_owned(), limits, ..Invocation::default() }, budget)
}

fn shell(script: &str, typed: &str, limits: Limits) -> Finished {
    shell_in(tempfile::tempdir().unwrap().path(), script, typed, limits, &clock::budget()).unwrap()
}

fn brief() -> Limits {
    Limits { cpu: Duration::from_millis(100), ..Limits::default() }
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "the condition never held");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn detached_is_running(folder: &Path) -> bool {
    let pid = fs::read_to_string(folder.join("pid")).unwrap();
    fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn both_streams_and_the_ending_are_kept() {
    let finished = shell("cat; echo oh >&2; exit 3", "a\nb", Limits::default());
    assert_eq!(
        (finished.ending, &*finished.stdout, &*finished.stderr),
        (Ending::Exited(3), &b"a\nb"[..], &b"oh\n"[..])
    );
    assert_eq!(shell("kill -s SEGV $$", "", Limits::default()).ending, Ending::Signalled(11));
}

#[test]
fn each_of_several_readers_gets_its_own_line() {
    let finished = shell("for n in 1 2 3; do head -n 1; done", "a\nb\nc\n", Limits::default());
    assert_eq!(finished.stdout, b"a\nb\nc\n");
}

#[test]
fn a_dialogue_is_cut_at_each_key_and_ends_when_more_is_wanted() {
    let (folder, script) =
        (tempfile::tempdir().unwrap(), "echo first; while read key; do sleep 0.02; echo got $key; done");
    let (argv, typed) = (["sh", "-c", script].map(String::from).into(), "a\nb\n".to_owned());
    let invocation = Invocation { argv, typed, keys: 2, stop_when_waiting: true, limits: Limits::default() };
    let finished = Direct.open(folder.path()).unwrap().run(&invocation, &clock::budget()).unwrap();
    assert_eq!(finished.ending, Ending::Waiting);
    assert_eq!(finished.screens().collect::<Vec<_>>(), [b"first\n", b"got a\n", b"got b\n"]);
}

#[test]
fn the_stack_may_take_the_memory_limit() {
    assert_eq!(shell("ulimit -s", "", Limits { memory_bytes: 64 << 20, ..Limits::default() }).stdout, b"65536\n");
}

#[test]
fn long_input_arrives_whole_and_need_not_be_read() {
    let typed = "x".repeat(100_000) + &"\n1 2 N".repeat(20_000);
    assert!(shell("cat", &typed, Limits::default()).stdout == typed.as_bytes());
    assert_eq!(shell("exec <&-; echo done", &typed, Limits::default()).stdout, b"done\n");
}

#[test]
fn cpu_time_counts_in_orphans_too_and_waiting_has_its_own_limit() {
    assert_eq!(shell(SPIN, "", brief()).ending, Ending::TimedOut);
    assert_eq!(shell(&format!("(setsid sh -c '{SPIN}' &); sleep 60"), "", brief()).ending, Ending::TimedOut);
    assert_eq!(shell("sleep 0.3", "", brief()).ending, Ending::Exited(0));
    assert_eq!(shell("sleep 60", "", brief()).ending, Ending::Stalled);
}

#[test]
fn output_is_bounded_on_both_streams_and_in_files() {
    let limits = Limits { output_bytes: 100_000, ..Limits::default() };
    let flood = shell("head -c 9000000 /dev/zero", "", limits);
    assert_eq!((flood.ending, flood.stdout.len()), (Ending::TooMuchOutput, 100_000));
    assert_eq!(shell("head -c 9000000 /dev/zero >log", "", limits).ending, Ending::TooMuchOutput);

    let chatter = shell("{ echo first; head -c 3000000 /dev/zero; echo last; } >&2", "", limits);
    assert_eq!(chatter.ending, Ending::Exited(0));
    assert!(chatter.stderr.starts_with(b"first") && chatter.stderr.ends_with(b"last\n"));
    assert!(chatter.stderr.len() < 3 * STDERR_END_BYTES);
}

#[test]
fn memory_and_processes_are_bounded() {
    let limits = Limits { memory_bytes: 16 << 20, cpu: Duration::from_secs(10), ..Limits::default() };
    assert_eq!(shell("dd if=/dev/zero bs=64M count=1 | sleep 20", "", limits).ending, Ending::OutOfMemory);
    let limits = Limits { memory_bytes: u64::MAX, ..limits };
    assert_eq!(shell("for n in $(seq 300); do sleep 20 & done; wait", "", limits).ending, Ending::TooManyProcesses);
}

#[test]
fn nothing_outlives_the_command() {
    let folder = tempfile::tempdir().unwrap();
    let finished = shell_in(folder.path(), DETACH, "", Limits::default(), &clock::budget()).unwrap();
    assert_eq!(finished.ending, Ending::Exited(0));
    assert!(!detached_is_running(folder.path()));
}

#[test]
fn cancelling_ends_everything() {
    let (folder, budget) = (tempfile::tempdir().unwrap(), clock::budget());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_until(|| folder.path().join("pid").exists());
            budget.cancel();
        });
        let result = shell_in(folder.path(), &format!("{DETACH}; sleep 60"), "", Limits::default(), &budget);
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::Interrupted);
    });
    assert!(!detached_is_running(folder.path()));
}

/// The test starts itself again, as the runner that is killed.
#[test]
fn nothing_outlives_a_runner_that_is_killed() {
    const FOLDER: &str = "PUZZLEDROP_TEST_KILLED_IN";
    if let Some(folder) = std::env::var_os(FOLDER) {
        // The runner can only have read this much once it has gone on to measure the detached process.
        let script =
            format!("{DETACH}; for n in 1 2 3; do sleep 0.02; head -c 3000000 /dev/zero >&2; done; >seen; sleep 60");
        shell_in(Path::new(&folder), &script, "", Limits::default(), &clock::budget()).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("nothing_outlives_a_runner_that_is_killed").env(FOLDER, folder.path());
    let mut runner = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    wait_until(|| folder.path().join("seen").exists());
    assert!(detached_is_running(folder.path()));
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !detached_is_running(folder.path()));
}
