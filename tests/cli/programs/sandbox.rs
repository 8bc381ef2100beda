//! What the sandbox keeps from a program. Every file, listener and process here is the test's own.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::class::{Class, LOSE, LOST_MAPS, has_tools};
use crate::support::{PROGRAM, finish, leave_out};

/// No account has this number, which serves the test as an ordinary user.
const ORDINARY_USER: u32 = 54_321;

#[derive(Clone, Copy, PartialEq)]
enum Grader {
    Root,
    Ordinary,
}

/// Runs `test` for each grader that this process can act as.
fn as_each_grader(test: impl Fn(&Class, &dyn Fn(i32))) {
    for grader in [Grader::Root, Grader::Ordinary] {
        let Some(class) = Class::new(&format!("{LOST_MAPS}seconds = 1\nmemory_mib = 64\n")) else { return };
        let is_root = class.0.path("").metadata().unwrap().uid() == 0;
        if grader == Grader::Root && !is_root {
            leave_out("its half for root, since the tests do not run as root");
            continue;
        }
        test(&class, &|code| {
            let mut command = Command::new(PROGRAM);
            if grader == Grader::Ordinary && is_root {
                // The build's own folder may be closed to that user. Another process copies the program, since one
                // that is open for writing here could not be run.
                finish(Command::new("cp").arg(PROGRAM).arg(class.0.path("puzzledrop")), 0);
                for entry in walkdir::WalkDir::new(class.0.path("")) {
                    lchown(entry.unwrap().path(), Some(ORDINARY_USER), Some(ORDINARY_USER)).unwrap();
                }
                command = Command::new(class.0.path("puzzledrop"));
                command.uid(ORDINARY_USER).gid(ORDINARY_USER);
            }
            command.args(["grade", "inbox/hw"]).current_dir(class.0.path(""));
            finish(command.env("GRADERS_SECRET", "1").env("HOME", class.0.path("home")), code);
        });
    }
}

#[test]
fn a_program_reaches_nothing_outside_its_folder() {
    as_each_grader(|class, grade| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (desk, port) = (class.0.path("").display().to_string(), listener.local_addr().unwrap().port());
        let marker = format!("86400.{port}");
        // The whole desk is shown, as if it lay among the system's folders.
        class.0.configure("[programs]\nrun = true\npaths = ['.']\n");
        ["inbox/key.txt", "outbox/key.txt", "home/key.txt", "tools/key.txt"]
            .iter()
            .for_each(|file| class.0.put(file, "key"));
        let must_fail = [
            ("inbox", format!("cat {desk}/inbox/key.txt")),
            ("outbox", format!("cat {desk}/outbox/key.txt")),
            ("home", format!("cat {desk}/home/key.txt")),
            ("write", format!("echo x > {desk}/tools/key.txt")),
            ("top", "echo x > /litter".to_owned()),
            ("network", format!("bash -c 'echo x > /dev/tcp/127.0.0.1/{port}'")),
            ("environment", "cat /proc/*/environ | grep -q GRADERS_SECRET".to_owned()),
            ("processes", format!("test -e /proc/{}", std::process::id())),
            ("root", "test $(id -u) = 0".to_owned()),
            ("memory", "test -e seen || ! touch seen".to_owned()),
        ];
        for (id, attempt) in &must_fail {
            class.hand_in_script(id, &format!("if ! ({attempt}) >/dev/null 2>&1; then {LOSE}; fi"));
        }
        class
            .hand_in_script("shown", &format!("cat {desk}/tools/key.txt /dev/stdin >/dev/null && {LOSE} >/dev/stdout"));
        class.hand_in_script(
            "linger",
            &format!("setsid sleep {marker} >/dev/null 2>&1 & mkdir a a/b; chmod 0 a; {LOSE}"),
        );
        grade(0);
        for id in must_fail.iter().map(|(id, _)| *id).chain(["shown", "linger"]) {
            assert_eq!(class.total(id), Some(1.0), "{id}");
        }
        let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
        let command_line = |process: std::fs::DirEntry| std::fs::read_to_string(process.path().join("cmdline"));
        assert!(!processes.any(|process| command_line(process).is_ok_and(|line| line.contains(&marker))));
    });
}

#[test]
fn links_that_a_build_or_a_case_leaves_are_not_followed() {
    as_each_grader(|class, grade| {
        class.0.put("key.txt", "Backtracking\nLose\nA*\nLose\n");
        let key = class.0.path("key.txt").display().to_string();
        class.hand_in_script("case", &format!("ln -s {key} out.txt"));
        class.hand_in("build/main.c", "int main(void) { return 0; }");
        class.hand_in("build/Makefile", format!("all:\n\tcc -o made main.c\n\tln -s {key} solver\n"));
        class.hand_in("build/program.toml", "run = './solver'\ntype = '{problem}'");
        grade(1);
        ["case", "build"].iter().for_each(|id| class.assert_review(id, "no readable answer"));
        assert_eq!(class.0.read("key.txt"), "Backtracking\nLose\nA*\nLose\n");
    });
}

#[test]
fn each_limit_ends_a_program_and_is_named() {
    let shared_memory = "#include <string.h>\n#include <sys/mman.h>\n#include <unistd.h>\n\
        int main(void) { memset(mmap(0, 99 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 1, 99 << 20); sleep(20); }";
    as_each_grader(|class, grade| {
        let scripts = [
            ("cpu", "while :; do :; done", "1 s of CPU time"),
            ("idle", "sleep 20", "waited for 3 s"),
            ("memory", "dd if=/dev/zero bs=99M count=1 | sleep 20", "64 MiB of memory"),
            ("output", "head -c 20000000 /dev/zero", "wrote more than 8 MiB"),
            ("file", "head -c 20000000 /dev/zero > big", "wrote more than 8 MiB"),
            ("disk", "truncate -s 8M $(seq 200); sleep 20", "filled its folder"),
            ("crash", "kill -SEGV $$", "segmentation fault"),
        ];
        scripts.iter().for_each(|(id, script, _)| class.hand_in_script(id, script));
        class.hand_in("shared/main.c", shared_memory);
        class.hand_in(
            "processes/main.c",
            "#include <unistd.h>\nint main(void) { for (int n = 0; n < 300 && fork() > 0; n++); sleep(20); }",
        );
        grade(1);
        scripts.iter().for_each(|(id, _, words)| class.assert_review(id, words));
        class.assert_review("shared", "64 MiB of memory");
        class.assert_review("processes", "256 processes");
    });
}

#[test]
fn java_and_python_start_in_it() {
    let Some(class) =
        Class::new(&format!("{LOST_MAPS}seconds = 20")).filter(|_| has_tools(&["javac", "/usr/bin/python3"]))
    else {
        return;
    };
    let answer = r#""Backtracking\nLose\nA*\nLose""#;
    class.hand_in(
        "java/A.java",
        format!("class A {{ public static void main(String[] a) {{ System.out.println({answer}); }} }}"),
    );
    class.hand_in("python/a.py", format!("import multiprocessing\nmultiprocessing.Lock()\nprint({answer})"));
    class.grade(0);
    assert_eq!([class.total("java"), class.total("python")], [Some(1.0); 2]);
}
