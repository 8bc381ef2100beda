//! `test` with no command, on programs in each language and layout. Each answers every map with two losses.

use std::process::Command;

use crate::support::{Scratch, lacks_tool};

const IMPOSSIBLE_MAPS: &str = "test library --families book-out-of-reach --cases 2 --seconds 20";
const C: &str = "#include <stdio.h>\nint main(void) { puts(\"Backtracking\\nLose\\nA*\\nLose\"); }\n";

/// `None` if the tool is not installed.
fn project(tool: &str, files: &[(&str, &str)]) -> Option<Scratch> {
    if Command::new(tool).arg("--version").output().is_err() {
        lacks_tool(tool);
        return None;
    }
    let scratch = Scratch::new();
    files.iter().for_each(|(name, content)| scratch.put(name, content));
    Some(scratch)
}

fn passes(tool: &str, files: &[(&str, &str)]) {
    let out = project(tool, files).map(|scratch| scratch.run(IMPOSSIBLE_MAPS, 0).out);
    assert!(out.as_ref().is_none_or(|out| out.contains("2 of 2 cases passed")), "{out:?}");
}

#[test]
fn loose_c_files_are_compiled_together() {
    let main = "#include \"say.h\"\n// int main() was here\nint main(void) { say(); }\n";
    let say = C.replace("int main", "void say");
    passes(
        "gcc",
        &[
            ("hw/src/main.c", main),
            ("hw/src/say.c", &say),
            ("hw/include/say.h", "void say(void);"),
            ("hw/CMakeFiles/id.c", C),
            ("plot.py", ""),
        ],
    );
}

#[test]
fn a_makefile_is_used_and_a_stale_binary_is_not() {
    let makefile = "all: pets report\npets: pets.c\n\tcc -Dsay=puts -o pets pets.c\nreport:\n\tfalse\n";
    passes(
        "make",
        &[("code/pets.c", &C.replace("puts", "say")), ("code/Makefile", makefile), ("code/pets", "\x7fELF stale")],
    );
}

#[test]
fn a_visual_studio_project_is_built_from_the_files_that_it_lists() {
    let project_file = r#"<Project><ItemGroup><ClCompile Include="Src\main.cpp" /></ItemGroup></Project>"#;
    let main =
        C.replace("<stdio.h>", "<conio.h>\n#include \"..\\Inc\\Size.h\"").replace("{ puts", "{ Size size = 0; puts");
    let Some(scratch) =
        project("g++", &[("P/P.vcxproj", project_file), ("P/old.cpp", C), ("P/inc/size.h", "typedef rsize_t Size;")])
    else {
        return;
    };
    scratch
        .put("P/src/main.cpp", format!("\u{feff}{main}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(scratch.run(IMPOSSIBLE_MAPS, 0).out.contains("2 of 2"));
}

#[test]
fn visual_studios_own_functions_are_there_and_hide_no_real_error() {
    let source = "#include <iostream>\nvoid main() {\n char a[99], b[9]; strcpy_s(b, \"Lose\"); strcpy_s(a, 99, b); strcat_s(a, \"\");\n\
                  sprintf_s(a, \"Backtracking\\n%s\\nA*\\n%s\", b, b); fprintf_s(stdout, \"%s\", a); }\n";
    passes("g++", &[("main.cpp", source)]);
    let Some(scratch) = project("g++", &[("main.cpp", &source.replace("b[9];", "b[9]; int n = 1 int m;"))]) else {
        return;
    };
    let err = scratch.run(IMPOSSIBLE_MAPS, 2).err;
    assert!(err.matches("error: ").count() == 2 && err.contains("main.cpp:3"), "{err}");
}

#[test]
fn a_last_prompt_does_not_hide_a_wrong_answer() {
    let source = "import os, sys\nos.system('cls')\nprint('K\\n' * int(sys.stdin.read().split()[1]))\ninput()\n";
    let Some(scratch) = project("python3", &[("main.py", source)]) else { return };
    let out = scratch.run("test catmouse --seed 1 --families after-done --cases 1 --sizes 3", 1).out;
    assert!(out.contains("wrong-decision") && !out.contains("crashed") && !out.contains("cls"), "{out}");
}

#[test]
fn what_a_program_says_in_place_of_its_file_is_shown() {
    let files = [("main.py", "print('Cannot open 15-File.txt')"), ("program.toml", "output = 'a.txt'")];
    let Some(scratch) = project("python3", &files) else { return };
    let out = scratch.run("test fifteen --cases 1", 1).out;
    assert!(out.contains("Cannot open 15-File.txt") && out.contains("called wrongly"), "{out}");
}

#[test]
fn java_runs_the_class_that_has_main() {
    let source = "package hw;\nclass Start { public static void main(String[] a) { System.out.println(\"Backtracking\\nLose\\nA*\\nLose\"); } }\n";
    passes("javac", &[("src/hw/Work.java", source)]);
}

#[test]
fn a_python_module_is_not_taken_for_the_program() {
    passes(
        "python3",
        &[("walk.py", "from words import LOSS\nprint(LOSS)"), ("words.py", r"LOSS = 'Backtracking\nLose\nA*\nLose'")],
    );
}

#[test]
fn a_run_key_alone_still_gets_its_program_built() {
    passes("gcc", &[("main.c", C), ("program.toml", "run = './solver {in}'")]);
}

#[test]
fn what_cannot_be_built_is_named_with_its_cause() {
    for (files, cause) in [
        (&[("main.c", "int main( {\n")][..], "main.c:1"),
        (&[("one.c", C), ("two.c", C)], "one.c and two.c"),
        (&[("one.py", ""), ("two.py", "")], "one.py and two.py"),
        (&[("notes.txt", "")], "no C, C++, Java or Python program"),
        (&[("program.toml", "build = 'no-such-tool'")], "`no-such-tool`, which is not installed"),
    ] {
        let Some(scratch) = project("gcc", files) else { return };
        let err = scratch.run(IMPOSSIBLE_MAPS, 2).err;
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn a_suite_is_written_as_files_and_a_maze_may_be_oblong() {
    let scratch = Scratch::new();
    scratch.run("generate maze --suite --seed 1 --sizes 4 --families loops,wide --cases 4 -o cases", 0);
    assert_eq!(
        scratch.tree("cases").into_keys().collect::<Vec<_>>(),
        ["01-wide.txt", "02-wide.txt", "03-loops.txt", "04-loops.txt"]
    );
    let maze = scratch.run("generate maze --size 2x25", 0).out;
    assert_eq!(maze.lines().map(str::len).collect::<Vec<_>>(), [51; 5]);
    assert!(scratch.run("generate ohno --size 2x3", 2).err.contains("square"));
    assert!(scratch.run("generate ohno --suite --sizes 30 -o cases", 2).err.contains("from 1 to 9"));
}
