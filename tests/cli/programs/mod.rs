//! Building and testing students' programs.

mod building;
#[cfg(target_os = "linux")]
mod calling;
// Programs are graded only on Linux, and an export holds a program for Linux.
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod export;
#[cfg(target_os = "linux")]
mod grading;
#[cfg(target_os = "linux")]
mod sandbox;
// Its programs are shell scripts.
#[cfg(unix)]
mod testing;
#[cfg(windows)]
mod windows;

#[cfg(not(target_os = "linux"))]
#[test]
fn grading_programs_says_what_it_needs() {
    let scratch = crate::support::Scratch::new();
    scratch.put("inbox/hw/assignment.toml", "[programs.pets]\nkind = 'catmouse'\n");
    scratch.put("inbox/hw/submissions/ana/main.py", "");
    for flag in ["", "--run-programs"] {
        let err = scratch.run(&format!("grade inbox/hw {flag}"), 2).err;
        assert!(err.contains("needs Linux or WSL"), "{err}");
    }
}
