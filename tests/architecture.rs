//! Holds the sources to the rules in docs/architecture.md. The order of the modules is read from its table.

use std::fs;
use std::path::Path;

const MAP: &str = include_str!("../docs/architecture.md");
/// The core may use none of these, so that it could also run in a browser.
const IMPURE: [&str; 18] = [
    "fs::",
    "File::open",
    "std::path",
    "std::env",
    "std::net",
    "std::process",
    "std::thread",
    "stdin",
    "stdout",
    "stderr",
    "println!",
    "Instant",
    "SystemTime",
    "jiff::",
    "clap::",
    "walkdir::",
    "notify::",
    "tempfile::",
];

struct SourceFile {
    /// Such as `core/job/check.rs`.
    path: String,
    /// Without comments and tests.
    code: String,
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: &Path| {
        let path = file.strip_prefix(&root).ok()?.to_str()?.replace('\\', "/");
        let is_test = path.split(['/', '.']).any(|name| ["tests", "testing", "simulation"].contains(&name));
        let text = fs::read_to_string(file).ok().filter(|_| !is_test && path != "main.rs")?.replace('\r', "");
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next()?;
        let lines: Vec<&str> = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        Some(SourceFile { path, code: lines.join("\n") })
    };
    let files: Vec<SourceFile> =
        walkdir::WalkDir::new(&root).into_iter().flatten().filter_map(|entry| read(entry.path())).collect();
    assert!(files.len() > 100, "the sources were not found");
    files
}

/// The row of the map's first table that lists the module in which `path` lies, and that module.
fn row_of(path: &str) -> Option<(usize, &'static str)> {
    let first_cells = MAP.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    first_cells.enumerate().find_map(|(row, cell)| {
        let mut modules = cell.split(['`', ',', ' ']).filter(|name| !name.is_empty());
        let holds_path = |module: &&str| {
            let rest = path.strip_prefix(module.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
        };
        Some((row, modules.find(holds_path)?))
    })
}

/// What follows each `crate::`, as a path such as `core/text/Finding`.
fn imports(code: &str) -> Vec<String> {
    let path_in =
        |text: &str| text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next().map(str::to_owned);
    let mut paths = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let start = path_in(rest).unwrap_or_default();
        match rest[start.len()..].strip_prefix('{').and_then(|group| group.split('}').next()) {
            Some(group) => {
                paths.extend(group.split(',').filter_map(|item| Some(start.clone() + &path_in(item.trim())?)))
            }
            None => paths.push(start),
        }
    }
    paths.iter().map(|path| path.replace("::", "/")).collect()
}

#[test]
fn imports_run_down_the_map() {
    let mut faults = Vec::new();
    for SourceFile { path, code } in source_files().iter().filter(|file| file.path != "core/mod.rs") {
        let (own_row, own_module) = row_of(path).unwrap_or_else(|| panic!("{path} is not on the map"));
        for import in imports(code) {
            let is_allowed = row_of(&import).is_some_and(|(row, module)| row > own_row || module == own_module);
            faults.extend((!is_allowed).then(|| format!("{path} imports {import}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_core_uses_no_file_clock_process_or_command_line() {
    let mut faults = Vec::new();
    for SourceFile { path, code } in source_files().iter().filter(|file| file.path.starts_with("core/")) {
        let outside = imports(code).into_iter().filter(|import| !import.starts_with("core/"));
        let impure = IMPURE.iter().filter(|&&name| code.contains(name)).map(ToString::to_string);
        faults.extend(outside.chain(impure).map(|name| format!("{path} uses {name}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_kind_is_named_outside_the_puzzles() {
    let files = source_files();
    let list = &files.iter().find(|file| file.path == "core/puzzles/mod.rs").unwrap().code;
    let entries = list.split("\nkinds! {\n").nth(1).unwrap().lines().take_while(|line| *line != "}");
    let variants: Vec<String> =
        entries.map(|line| format!("Kind::{}", line.split_whitespace().next().unwrap())).collect();
    assert!(variants.len() >= 5, "{variants:?}");
    for SourceFile { path, code } in files.iter().filter(|file| !file.path.starts_with("core/puzzles/")) {
        assert_eq!(variants.iter().find(|&variant| code.contains(variant)), None, "in {path}");
    }
}
