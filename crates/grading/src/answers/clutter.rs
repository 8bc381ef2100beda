//! Telling what compilers and editors leave in a submission from what may be an answer.

use puzzledrop_core::text::Text;

/// Only tools write in these folders.
const TOOL_FOLDERS: [&str; 13] = [
    "cmakefiles",
    "node_modules",
    "__pycache__",
    "site-packages",
    "venv",
    "meta-inf",
    "nbproject",
    "maven-status",
    "maven-archiver",
    "surefire-reports",
    "xcuserdata",
    "deriveddata",
    "ipch",
];
const TOOL_FOLDER_ENDINGS: [&str; 4] = [".tlog", ".dsym", ".xcodeproj", ".egg-info"];
/// Tools fill these folders, but a program that is run in one writes its output there too.
const BUILD_FOLDERS: [&str; 9] = ["build", "target", "bin", "obj", "dist", "debug", "release", "x64", "x86"];
const OUTPUT_EXTENSIONS: [&str; 3] = [".txt", ".out", ".csv"];
/// The first bytes of programs for Linux, Windows and macOS.
const PROGRAM_SIGNATURES: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
const LEAST_DATA_LINES: usize = 3;
/// So many numbers in one line are data, whatever words stand beside them.
const LEAST_DATA_NUMBERS: usize = 12;
/// Formats that hold a project's settings, but can hold an answer just as well.
const DATA_EXTENSIONS: [&str; 5] = [".json", ".xml", ".yml", ".yaml", ".rst"];
/// How the names begin that tools give to their files in those formats.
const TOOLS_OWN_FILES: [&str; 16] = [
    "package",
    "tsconfig",
    "jsconfig",
    "launch",
    "tasks",
    "settings",
    "c_cpp_properties",
    "compile_commands",
    "cmake",
    "vcpkg",
    "pom.",
    "build.",
    "docker-compose",
    "environment.",
    "pubspec",
    "readme",
];

fn has_folder(path: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    path.to_ascii_lowercase().rsplit('/').skip(1).any(is_wanted)
}

pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.') && name.len() > 1 && !name.starts_with(".."))
}

/// Whether the file lies where tools keep theirs. A student's answer may have strayed there all the same.
pub fn is_among_tools_files(path: &str) -> bool {
    let is_tools =
        |name: &str| TOOL_FOLDERS.contains(&name) || TOOL_FOLDER_ENDINGS.iter().any(|end| name.ends_with(end));
    is_hidden(path) || has_folder(path, is_tools)
}

/// Whether it is in a format for data, and nothing shows that a tool wrote it.
pub fn may_hold_data(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    DATA_EXTENSIONS.iter().any(|end| name.ends_with(end))
        && !TOOLS_OWN_FILES.iter().any(|start| name.starts_with(start))
        && !is_build_output(path)
}

/// A link may lead to the work itself.
pub fn has_link(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let body = text.split_once("<body").map_or(&*text, |(_, body)| body);
    ["://", "www.", "href=", ".com/", ".org/", ".net/", ".io/"].iter().any(|sign| body.contains(sign))
        || text.contains("url=")
}

/// Whether a file that reads as no puzzle can be put down to a build.
pub fn is_build_output(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let may_be_output = OUTPUT_EXTENSIONS.iter().any(|end| lower.ends_with(end));
    let is_visual_studios = lower.ends_with(".filelistabsolute.txt");
    let is_in_build = has_folder(path, |name| BUILD_FOLDERS.contains(&name) || name.starts_with("cmake-build-"));
    is_in_build && (!may_be_output || is_visual_studios)
}

pub fn is_program(bytes: &[u8]) -> bool {
    PROGRAM_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) && bytes.contains(&0)
}

/// Whether several lines in a row have no word, as a grid or a drawing has none. Commands and code have words.
pub fn has_block_of_data(text: &Text) -> bool {
    let mut run = 0;
    text.lines().map(|line| line.text.trim()).filter(|line| !line.is_empty()).any(|line| {
        let has_word = line.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().nth(1).is_some());
        let is_code = line.chars().all(|c| "{}()[];, ".contains(c));
        run = if has_word || is_code { 0 } else { run + 1 };
        let numbers = line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
        run >= LEAST_DATA_LINES || numbers >= LEAST_DATA_NUMBERS
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_output_in_a_build_folder_is_no_clutter() {
        assert!(is_among_tools_files("hw/build/CMakeFiles/hw.dir/link.txt") && !is_among_tools_files("venv"));
        assert!(is_build_output("cmake-build-debug/Testing/Temporary/LastTest.log"));
        assert!(!is_build_output("cmake-build-debug/output.txt") && !is_build_output("run.log"));
    }

    #[test]
    fn grids_are_data_and_commands_are_not() {
        let has_data = |text: &str| has_block_of_data(&Text::from(text));
        assert!(has_data("It printed:\nR B B\nB R B\nR R R\n"));
        assert!(!has_data("make\n./solve 1 2 3\ncat out\n") && !has_data("f(() => {\n  }\n });\n}\n"));
    }
}
