//! Reading the choices that a prompt offers, and what each is for.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::tokens::pattern;

/// The ways in which a key is set off from the words that explain it. Each has one group, which is the key.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"[\[(<{]\s*(\d{1,2}|[A-Za-z])\s*[\])>}]",
        r#"|(?:^|\W)['"`](\w{1,12})['"`]"#,
        r"|(?:^|[\s|*,;(\[])(\d{1,2}|[A-Za-z])\s*(?:[):=]|\.(?:\s|[A-Za-z]\b|\b)|-+>|-+\s|\s-)",
        r"|\b(\d{1,2}|[A-Za-z])\s+(?:for|to|if)\s+[A-Za-z(]",
        r"|^[\s|*]*(\d{1,2})\s+[A-Za-z]",
        r"|(?i:press|type|enter)\s+(\d|[A-Z])\s*(?:[,.;:]|$)",
    ))
});
/// As in `(y/n)` and `[file|console]`.
static LIST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b\w{1,10}(?:\s?[/|]\s?\w{1,10})+\b|(?i:\by(?:es)? or no?\b)"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Load,
    /// To type the problem in.
    Type,
    Solve,
    /// To save or show the answer.
    Report,
    /// To save or show something else.
    Show,
    Random,
    Settings,
    Leave,
    Yes,
    No,
    Unknown,
}

/// The first row that has the beginning of one of a text's words decides.
const STEMS: [(Intent, &[&str]); 12] = [
    (Intent::Load, &["load", "read", "open", "import", "existing"]),
    (Intent::Random, &["random", "generat", "auto"]),
    (Intent::Type, &["manual", "keyboard", "yourself", "custom"]),
    (Intent::Leave, &["clear", "remov", "delet", "reset", "again", "another"]),
    (Intent::Show, &["save", "saving", "writ", "export", "print", "show", "display", "output", "view", "see"]),
    (Intent::Leave, &["exit", "quit", "return", "back", "close", "cancel", "stop"]),
    (Intent::Settings, &["setting", "set", "chang", "toggl", "help", "about", "instruction"]),
    (
        Intent::Solve,
        &["solv", "solut", "calcul", "comput", "find", "count", "analy", "search", "run", "start", "process", "check"],
    ),
    (Intent::Load, &["file"]),
    (Intent::Type, &["type", "enter", "input", "consol", "insert", "own"]),
    (Intent::Random, &["creat", "new", "make"]),
    (Intent::Solve, &["continu", "play", "go", "all", "both"]),
];
const ANSWER_STEMS: [&str; 7] = ["solut", "solv", "result", "answer", "calcul", "continu", "count"];

pub fn mentions(text: &str, stems: &[&str]) -> bool {
    let text = text.to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}

pub fn intent(text: &str) -> Intent {
    let first =
        text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default().to_lowercase();
    match (first.as_str(), STEMS.iter().find(|(_, stems)| mentions(text, stems)).map(|row| row.0)) {
        ("y" | "yes", _) => Intent::Yes,
        ("n" | "no", _) => Intent::No,
        (_, Some(Intent::Show)) if mentions(text, &ANSWER_STEMS) => Intent::Report,
        (_, Some(Intent::Random)) if mentions(text, &["solution"]) && !mentions(text, &["random"]) => Intent::Solve,
        (_, found) => found.unwrap_or(Intent::Unknown),
    }
}

/// Each key that the lines offer, with what it is for. Of two menus, the later counts.
pub fn choices(lines: &[&str]) -> Vec<(String, Intent)> {
    let mut found: Vec<(String, Intent)> = Vec::new();
    for (key, intent) in lines.iter().flat_map(|line| choices_in(line)) {
        let earlier = found.iter().position(|(known, _)| *known == key);
        // A last line such as "Choose (1/2):" repeats the keys, and says less about them.
        if earlier.is_none() || intent != Intent::Unknown {
            found.retain(|(known, _)| *known != key);
            found.push((key, intent));
        }
    }
    found
}

fn choices_in(line: &str) -> Vec<(String, Intent)> {
    let keys: Vec<_> = KEY.captures_iter(line).filter_map(|found| found.iter().skip(1).flatten().next()).collect();
    let has_words = |text: &str| text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1 && word != "or");
    let is_key_last = keys.last().is_some_and(|last| !has_words(&line[last.end()..]));
    let mut choices = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        let before = &line[index.checked_sub(1).map_or(0, |previous| keys[previous].end())..key.start()];
        let after = &line[key.end()..keys.get(index + 1).map_or(line.len(), |next| next.start())];
        let rest_of_word = after.strip_prefix([')', ']', '>']).filter(|rest| rest.starts_with(char::is_lowercase));
        let text = match rest_of_word {
            Some(rest) if key.as_str().starts_with(char::is_alphabetic) => format!("{}{rest}", key.as_str()),
            _ if is_key_last => format!("{} {before}", key.as_str()),
            _ if key.len() > 1 || matches!(key.as_str(), "y" | "Y") => format!("{} {after}", key.as_str()),
            _ => after.trim_start().trim_start_matches("for ").to_owned(),
        };
        // A row of numbers is no menu.
        if has_words(&text) {
            choices.push((key.as_str().to_owned(), intent(&text)));
        }
    }
    let listed = LIST.find_iter(line).flat_map(|list| list.as_str().split(['/', '|', ' ']));
    let listed = listed.filter(|&word| !word.is_empty() && word != "or").map(|word| (word.to_owned(), intent(word)));
    choices.extend(listed.filter(|(word, intent)| *intent != Intent::Unknown || (word.len() == 1 && has_words(line))));
    choices
}

#[cfg(test)]
mod tests {
    use super::Intent::*;
    use super::*;

    #[test]
    fn keys_are_found_however_a_menu_sets_them_off() {
        for (prompt, expected) in [
            (
                "1. Random boards\n2) Read a file\n[3] Solve\n(0)\tExit",
                &[("1", Random), ("2", Load), ("3", Solve), ("0", Leave)][..],
            ),
            ("(c)reate boards or (l)oad them?", &[("c", Random), ("l", Load)]),
            ("Enter 1 for a random map, or 2 to type one:", &[("1", Random), ("2", Type)]),
            ("Load (L) or generate (G)?", &[("L", Load), ("G", Random)]),
            ("Save the results (y/n)?", &[("y", Yes), ("n", No)]),
            ("Type 'solve' or 'quit' now", &[("solve", Solve), ("quit", Leave)]),
            ("4 - Print the solutions", &[("4", Report)]),
            ("1 2 3 4\nrow = 12", &[]),
        ] {
            let found = choices(&prompt.lines().collect::<Vec<_>>());
            assert_eq!(found.iter().map(|(key, intent)| (&**key, *intent)).collect::<Vec<_>>(), expected, "{prompt}");
        }
    }
}
