//! Holds the manual to the program: its links, commands, flags, settings and codes, and what its guides print.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{BOARD, SAMPLES, Scratch, lacks_tool};

type Names = BTreeSet<String>;

fn in_project(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).replace("\r\n", "\n")
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(in_project(folder)).into_iter().map(|entry| entry.unwrap().path().to_owned());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// What stands between the pairs of `quote`.
fn quoted(text: &str, quote: char) -> Names {
    text.split(quote).skip(1).step_by(2).map(str::to_owned).collect()
}

#[track_caller]
fn assert_same(what: &str, documented: &Names, real: &Names) {
    let lacking: Vec<_> = real.difference(documented).collect();
    let invented: Vec<_> = documented.difference(real).collect();
    assert!(
        lacking.is_empty() && invented.is_empty(),
        "{what}: the manual lacks {lacking:?}, and the program lacks {invented:?}"
    );
}

#[derive(Default)]
struct Page {
    path: PathBuf,
    anchors: Names,
    links: Vec<String>,
    inline_code: Vec<String>,
    blocks: Vec<Block>,
    /// Each is a list of rows, the header first. Code in a cell keeps its backticks.
    tables: Vec<Vec<Vec<String>>>,
}

struct Block {
    /// The paragraph before it.
    lead: String,
    language: String,
    text: String,
}

impl Page {
    fn all() -> Vec<Self> {
        files_in("docs", "md").into_iter().chain([in_project("README.md")]).map(Self::open).collect()
    }

    fn named(name: &str) -> Self {
        Self::open(in_project("docs").join(name))
    }

    fn open(path: PathBuf) -> Self {
        let source = read(&path);
        let mut page = Self { path, ..Self::default() };
        let (mut text, mut lead, mut language) = (String::new(), String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Text(piece) => text.push_str(&piece),
                Event::SoftBreak => text.push(' '),
                Event::Code(code) => {
                    text.extend(["`", &*code, "`"]);
                    page.inline_code.push(code.to_string());
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::TableCell) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    if let CodeBlockKind::Fenced(name) = kind {
                        language = name.to_string();
                    }
                }
                Event::Start(Tag::Table(_)) => page.tables.push(Vec::new()),
                Event::Start(Tag::TableHead | Tag::TableRow) => page.tables.last_mut().unwrap().push(Vec::new()),
                Event::End(TagEnd::TableCell) => page.tables.last_mut().unwrap().last_mut().unwrap().push(text.clone()),
                Event::End(TagEnd::Paragraph) => lead.clone_from(&text),
                Event::End(TagEnd::Heading(_)) => {
                    let kept = text.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
                    page.anchors.insert(kept.to_lowercase().replace(' ', "-"));
                }
                Event::End(TagEnd::CodeBlock) => {
                    let [lead, language, text] = [&mut lead, &mut language, &mut text].map(std::mem::take);
                    page.blocks.push(Block { lead, language, text });
                }
                _ => {}
            }
        }
        page
    }

    /// The first cell of each row, in the tables whose first column has that header.
    fn column(&self, header: &str) -> Vec<&str> {
        let tables = self.tables.iter().filter(|rows| rows[0][0] == header);
        tables.flat_map(|rows| &rows[1..]).map(|row| row[0].as_str()).collect()
    }

    fn names_under(&self, header: &str) -> Names {
        self.column(header).into_iter().flat_map(|cell| quoted(cell, '`')).collect()
    }

    fn toml_examples(&self) -> Vec<toml::Table> {
        let blocks = self.blocks.iter().filter(|block| block.language == "toml");
        blocks.map(|block| toml::from_str(&block.text).unwrap()).collect()
    }
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_linked() {
    let pages = Page::all();
    let by_path: BTreeMap<PathBuf, &Page> =
        pages.iter().map(|page| (page.path.canonicalize().unwrap(), page)).collect();
    let mut reached = BTreeSet::from([in_project("README.md").canonicalize().unwrap()]);
    let mut faults = Vec::new();
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            let Ok(target) = target.canonicalize() else {
                faults.push(format!("{}: {link} names no file", page.path.display()));
                continue;
            };
            if !anchor.is_empty() && !by_path.get(&target).is_some_and(|other| other.anchors.contains(anchor)) {
                faults.push(format!("{}: {link} names no heading", page.path.display()));
            }
            if !file.is_empty() {
                reached.insert(target);
            }
        }
    }
    let unlinked = by_path.keys().filter(|path| !reached.contains(*path));
    faults.extend(unlinked.map(|path| format!("no page links to {}", path.display())));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The flags that `text` names, short or long.
fn flags_in(text: &str) -> Names {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let is_flag = |word: &str| word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_lowercase);
    words.filter(|word| is_flag(word)).map(str::to_owned).collect()
}

/// Each spelling of each flag in a help text, with its long form. Descriptions are indented further than flags.
fn spellings_in(help: &str) -> BTreeMap<String, String> {
    let mut spellings = BTreeMap::new();
    for line in help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --")) {
        let forms = flags_in(line.trim_start().split("  ").next().unwrap());
        let long = forms.iter().find(|form| form.starts_with("--")).unwrap();
        spellings.extend(forms.iter().map(|form| (form.clone(), long.clone())));
    }
    spellings
}

/// The flags of each command. Those that need no command are under the empty name.
fn commands() -> BTreeMap<String, BTreeMap<String, String>> {
    let scratch = Scratch::new();
    let help = scratch.run("--help", 0).out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let names = names.filter(|name| *name != "help").chain([""]);
    names.map(|name| (name.to_owned(), spellings_in(&scratch.run(&format!("{name} --help"), 0).out))).collect()
}

#[test]
fn the_page_of_commands_lists_every_command_and_flag_and_no_other() {
    let (page, mut commands) = (Page::named("commands.md"), commands());
    let mut documented = BTreeMap::<String, Names>::new();
    for cell in page.column("command") {
        let name = cell.trim_matches('`').split(' ').next().unwrap();
        documented.entry(name.to_owned()).or_default().extend(flags_in(cell));
    }
    documented.insert(String::new(), page.column("flag").into_iter().flat_map(flags_in).collect());
    assert_same("commands", &documented.keys().cloned().collect(), &commands.keys().cloned().collect());

    let shared: Names = commands[""].values().cloned().collect();
    for (name, flags) in documented {
        let spellings = commands.remove(&name).unwrap();
        let flags: Names = flags.iter().map(|flag| spellings.get(flag).unwrap_or(flag).clone()).collect();
        let mut real: Names = spellings.into_values().collect();
        real.retain(|flag| flag != "--help" && flag != "--version" && (name.is_empty() || !shared.contains(flag)));
        assert_same(&format!("the flags of `puzzledrop {name}`"), &flags, &real);
    }
}

#[test]
fn every_example_uses_real_commands_and_flags() {
    let commands = commands();
    let mut faults = Vec::new();
    for page in Page::all() {
        let typed = page.blocks.iter().flat_map(|block| {
            block.text.lines().filter_map(move |line| match block.language.as_str() {
                "sh" => Some(line),
                "console" => line.strip_prefix("$ "),
                _ => None,
            })
        });
        for line in typed.chain(page.inline_code.iter().map(String::as_str)) {
            for command in line.split(" #").next().unwrap().split(['|', '&', ';']) {
                let Some(arguments) = command.trim().strip_prefix("puzzledrop ") else { continue };
                let arguments = arguments.split(" -- ").next().unwrap();
                let first = arguments.split(' ').next().unwrap();
                let name = if first == "help" || first.starts_with('-') { "" } else { first };
                let flags = flags_in(arguments);
                if !commands.get(name).is_some_and(|known| flags.iter().all(|flag| known.contains_key(flag))) {
                    faults.push(format!("{}: {line}", page.path.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The keys that a table of a settings file takes, which the program lists when it meets an unknown one.
fn keys_taken(file: &str, table: &str, command: &str) -> Names {
    let scratch = Scratch::new();
    scratch.put("hw/problems/board.txt", BOARD);
    scratch.put("hw/submissions/a.txt", "");
    scratch.put(file, format!("{table}\nno_such_key = 1\n"));
    let said = scratch.command(command).stdin(Stdio::null()).output().unwrap().stderr;
    let said = String::from_utf8(said).unwrap();
    let (_, list) = said.split_once("`no_such_key`, expected").unwrap_or_else(|| panic!("{file} {table}: {said}"));
    quoted(list.lines().next().unwrap(), '`')
}

fn keys_of(table: &toml::Table) -> Names {
    table.keys().cloned().collect()
}

#[test]
fn the_commented_settings_file_has_every_key_and_no_other() {
    // There is no site by default, so its table is commented out.
    let text = read(&in_project("config.toml")).replace("# [[sites]]", "[[sites]]");
    let config: toml::Table = toml::from_str(&text).unwrap();
    assert_same("config.toml", &keys_of(&config), &keys_taken("config.toml", "", "status"));
    for (name, value) in &config {
        if let Some(table) = value.as_table() {
            assert_same(name, &keys_of(table), &keys_taken("config.toml", &format!("[{name}]"), "status"));
        }
    }
}

#[test]
fn the_keys_of_an_assignment_and_of_a_program_are_as_documented() {
    let taken = |table: &str| keys_taken("hw/assignment.toml", table, "grade hw");
    let example = Page::named("grading.md").toml_examples().remove(0);
    let mut top = keys_of(&example);
    top.insert("programs".to_owned());
    assert_same("assignment.toml", &top, &taken(""));

    let problems = example["problems"].as_table().unwrap().values();
    let keys: Names = problems.flat_map(|problem| keys_of(problem.as_table().unwrap())).collect();
    assert_same("[problems.NAME]", &keys, &taken("[problems.board]"));
    assert_same("[programs.NAME]", &Page::named("grading.md").names_under("key"), &taken("[programs.pets]"));

    let keys = Page::named("testing.md").names_under("key");
    assert_same("program.toml", &keys, &keys_taken("program.toml", "", "test maze"));
}

#[test]
fn every_family_of_cases_is_documented_and_no_other() {
    let scratch = Scratch::new();
    for (kind, _) in SAMPLES {
        let refusal = scratch.run(&format!("generate {kind} --suite --families none -o cases"), 2).err;
        let (_, list) = refusal.split_once("it has ").unwrap();
        let real: Names = list.trim().replace(" and ", ", ").split(", ").map(str::to_owned).collect();
        assert_same(kind, &Page::named(&format!("puzzles/{kind}.md")).names_under("family"), &real);
    }
}

/// The program has no list of its codes, so they are looked for in its sources, without their tests.
#[test]
fn every_code_of_a_finding_is_documented_and_no_other() {
    let documented: Names = Page::all().iter().flat_map(|page| page.names_under("code")).collect();
    let mut real = Names::new();
    for path in [files_in("src", "rs"), files_in("crates", "rs")].concat() {
        if path.strip_prefix(in_project("")).unwrap().to_string_lossy().contains("tests") {
            continue;
        }
        let file = read(&path);
        let source = file.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in source.split("Finding::new(").skip(1) {
            if let Some(literal) = rest.trim_start().strip_prefix('"') {
                real.insert(literal.split('"').next().unwrap().to_owned());
            }
        }
        for rest in source.split("faults: &[").skip(1) {
            real.extend(quoted(rest.split(']').next().unwrap(), '"'));
        }
        // A few codes reach `Finding::new` through a variable.
        real.extend(documented.iter().filter(|code| source.contains(&format!("\"{code}\""))).cloned());
    }
    assert_same("codes", &documented, &real);
}

/// docs/architecture.md promises that adding a puzzle changes nothing outside the puzzles.
#[test]
fn no_kind_is_named_outside_the_puzzles() {
    for path in [files_in("src", "rs"), files_in("crates", "rs")].concat() {
        let name = path.strip_prefix(in_project("")).unwrap().to_string_lossy().replace('\\', "/");
        let file = read(&path);
        let code = file.split("#[cfg(test)]\nmod tests {").next().unwrap().to_lowercase();
        let named = SAMPLES
            .iter()
            .find(|(kind, _)| code.contains(&format!(" kind::{kind}")) || code.contains(&format!("(kind::{kind}")));
        let is_test = name.contains("tests") || name.ends_with("simulation.rs");
        assert!(named.is_none() || name.contains("/puzzles/") || is_test, "{name} names {named:?}");
    }
}

/// Whether the lines are as shown. A line `...` stands for any number of lines, and `...` at the end of a line for
/// the rest of it.
fn is_as_shown(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([], _) => printed.is_empty(),
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| is_as_shown(rest, &printed[skipped..])),
        (_, []) => false,
        ([line, rest @ ..], [first, others @ ..]) => {
            let fits = line.strip_suffix("...").map_or(line == first, |start| first.starts_with(start));
            fits && is_as_shown(rest, others)
        }
    }
}

/// The example program is written in Python.
fn can_run_the_example_program() -> bool {
    let found = Command::new("python3").arg("--version").output().is_ok();
    if !found {
        lacks_tool("python3");
    }
    found
}

/// Runs the program, and gives both its outputs in the order in which a terminal would show them.
fn printed_by(scratch: &Scratch, folder: &Path, arguments: &str) -> String {
    let terminal = fs::File::create(scratch.path("terminal")).unwrap();
    let mut command = scratch.command(arguments);
    command.current_dir(folder).stdin(Stdio::null()).stdout(terminal.try_clone().unwrap()).stderr(terminal);
    let code = command.status().unwrap().code();
    let printed = scratch.read("terminal");
    assert!(matches!(code, Some(0 | 1)), "{arguments} exited with {code:?}:\n{printed}");
    printed
}

/// Does what a reader does: saves each block that follows the words "as `NAME`:", and types each command.
fn follow(guide: &str) {
    let scratch = Scratch::new();
    let mut folder = scratch.path("");
    for block in Page::named(guide).blocks {
        if let Some((_, name)) = block.lead.strip_suffix("`:").and_then(|lead| lead.rsplit_once(" as `")) {
            scratch.put(folder.join(name), &block.text);
        }
        if block.language != "console" {
            continue;
        }
        let session = format!("\n{}", block.text);
        for step in session.split("\n$ ").skip(1) {
            let lines: Vec<&str> = step.lines().map(str::trim_end).collect();
            let printed = match lines[0].split_once(' ') {
                Some(("cd", name)) => {
                    folder.push(name);
                    String::new()
                }
                Some(("cat", name)) => read(&folder.join(name)).replace('\u{feff}', ""),
                Some(("puzzledrop", rest)) if rest.starts_with("test ") && !can_run_the_example_program() => continue,
                Some(("puzzledrop", rest)) => printed_by(&scratch, &folder, rest),
                _ => panic!("{guide}: the test cannot type `{}`", lines[0]),
            };
            let printed = printed.replace('\\', "/");
            let printed_lines: Vec<&str> = printed.lines().map(str::trim_end).collect();
            assert!(
                is_as_shown(&lines[1..], &printed_lines),
                "{guide} shows\n$ {step}\nbut this is printed:\n{printed}"
            );
        }
    }
}

#[test]
fn the_guide_for_students_prints_what_it_shows() {
    follow("students.md");
}

#[test]
fn the_guide_for_staff_prints_what_it_shows() {
    follow("staff.md");
}
