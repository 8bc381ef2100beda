//! Telling what compilers and editors leave in a submission from what may be an answer.

use puzzledrop_core::text::Text;

/// Only tools write in these folders.
const TOOL_FOLDERS: [&str; 14] = [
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
    "incremental",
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

fn has_folder(path: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    path.to_ascii_lowercase().rsplit('/').skip(1).any(is_wanted)
}

pub fn is_in_tool_folder(path: &str) -> bool {
    has_folder(path, |name| TOOL_FOLDERS.contains(&name) || TOOL_FOLDER_ENDINGS.iter().any(|end| name.ends_with(end)))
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
        run >= LEAST_DATA_LINES
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_output_in_a_build_folder_is_no_clutter() {
        assert!(is_in_tool_folder("hw/build/CMakeFiles/hw.dir/link.txt") && !is_in_tool_folder("venv"));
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
