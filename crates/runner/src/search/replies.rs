//! What a person who wants a problem solved would type at a prompt, and pass as arguments.

use super::menu::{self, Intent, mentions};
use crate::call::{LINES, PROBLEM, USUAL_INPUT, USUAL_OUTPUT};

/// A menu is looked for in so many of a screen's last lines.
const MENU_LINES: usize = 30;
const MOST_DIGITS: usize = 3;
const SIZE_STEMS: [&str; 8] = ["size", "dimension", "side", "row", "column", "width", "height", "partial"];
const COUNT_STEMS: [&str; 7] = ["many", "number", "amount", "integer", "count", "digit", "value"];
const FILE_STEMS: [&str; 4] = ["file", "path", "name", "txt"];
const OUTPUT_STEMS: [&str; 8] = ["sav", "out", "writ", "solution", "result", "dest", "export", "answer"];
const SECOND_LINE_STEMS: [&str; 5] = ["scenario", "variant", "perception", "vision", "mode"];
const COMPLAINT_STEMS: [&str; 10] =
    ["invalid", "error", "wrong", "incorrect", "illegal", "unable", "cannot", "couldn", "fail", "bad"];

pub fn is_complaint(line: &str) -> bool {
    mentions(line, &COMPLAINT_STEMS)
        || ["not valid", "try again"].iter().any(|words| line.to_lowercase().contains(words))
}

/// How far a dialogue has come.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Stage {
    pub has_problem: bool,
    /// The keys that may have solved it since. They change nothing that can be seen.
    pub solving_keys: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub key: String,
    pub intent: Intent,
    /// 0 for what is plainly wanted, up to about 9.
    pub penalty: i32,
}

pub struct Prompt<'p> {
    pub screen: &'p str,
    pub stage: &'p Stage,
    pub keys: &'p [String],
    pub last_intent: Intent,
    /// The size of the problems, if all have the same.
    pub side: Option<usize>,
}

impl Prompt<'_> {
    /// The likeliest first.
    pub fn replies(&self) -> Vec<Reply> {
        let lines: Vec<&str> = self.screen.lines().filter(|line| !line.trim().is_empty()).collect();
        let lines = &lines[lines.len().saturating_sub(MENU_LINES)..];
        let question = lines.iter().rev().find(|line| line.contains(char::is_alphabetic)).copied().unwrap_or_default();
        let mut replies = self.menu_keys(lines, question);
        let has_menu = replies.len() > 1;
        let free = self.free_replies(question).into_iter();
        replies.extend(free.map(|(key, penalty)| Reply {
            key,
            intent: Intent::Unknown,
            penalty: penalty + 3 * i32::from(has_menu),
        }));
        replies.sort_by_key(|reply| reply.penalty);

        let mut seen = std::collections::HashSet::new();
        replies.retain(|reply| seen.insert(reply.key.clone()));
        // Where nothing is plainly wanted, the best that there is must be followed all the same.
        let least = replies.first().map_or(0, |best| best.penalty.min(2));
        let has_complained = !self.keys.is_empty() && lines.first().is_some_and(|line| is_complaint(line));
        replies.iter_mut().for_each(|reply| reply.penalty += 4 * i32::from(has_complained) - least);
        replies
    }

    fn menu_keys(&self, lines: &[&str], question: &str) -> Vec<Reply> {
        let mut choices = menu::choices(lines);
        if choices.is_empty() && ["would you", "do you"].iter().any(|start| question.to_lowercase().contains(start)) {
            choices = [("y", Intent::Yes), ("n", Intent::No), ("yes", Intent::Yes)]
                .map(|(key, intent)| (key.to_owned(), intent))
                .into();
        }
        let asked = menu::intent(lines.iter().rev().find(|line| line.contains('?')).unwrap_or(&question));
        let reply = |(key, intent)| match intent {
            Intent::Yes => Reply { key, intent: asked, penalty: self.penalty(asked).min(4) },
            Intent::No => Reply { key, intent: Intent::Unknown, penalty: 2 },
            _ => Reply { key, intent, penalty: self.penalty(intent) },
        };
        choices.into_iter().map(reply).collect()
    }

    /// Load, then solve, then save. Random boards and leaving come last.
    fn penalty(&self, intent: Intent) -> i32 {
        let [at_first, once_loaded, once_solved] = match intent {
            Intent::Load => [0, 5, 6],
            Intent::Type => [1, 7, 8],
            Intent::Solve => [1, 0, 1],
            Intent::Report => [2, 1, 0],
            Intent::Show => [5, 3, 2],
            Intent::Yes | Intent::No | Intent::Unknown => [3, 2, 2],
            Intent::Settings => [6, 5, 6],
            Intent::Random => [6, 8, 9],
            Intent::Leave => [8, 5, 4],
        };
        match self.stage {
            Stage { has_problem: false, .. } => at_first,
            Stage { solving_keys, .. } if solving_keys.is_empty() => once_loaded,
            _ => once_solved,
        }
    }

    fn free_replies(&self, question: &str) -> Vec<(String, i32)> {
        let asks = |stems: &[&str]| mentions(question, stems);
        let mut replies: Vec<(String, i32)> = Vec::new();
        let mut offer = |key: &str, penalty: i32| replies.push((key.to_owned(), penalty));
        let has_typed = |key: &str| self.keys.iter().any(|typed| typed == key || typed == PROBLEM);
        let is_saving = matches!(self.last_intent, Intent::Report | Intent::Show) || asks(&OUTPUT_STEMS);

        if asks(&["press", "hit"]) {
            offer("", 0);
            offer("x", 2);
        }
        if !has_typed(LINES[1]) && (has_typed(LINES[0]) || asks(&SECOND_LINE_STEMS)) {
            offer(LINES[1], -3);
        }
        // A digit in a question is often a key that no mark sets off, and 0 its opposite.
        let digits = question
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.len() == 1 && word.starts_with(char::is_numeric));
        digits.take(MOST_DIGITS).flat_map(|digit| [digit, "0"]).for_each(|key| offer(key, 2));
        let asks_number = asks(&SIZE_STEMS) || asks(&COUNT_STEMS);
        if asks(&FILE_STEMS) || (!asks_number && (is_saving || self.last_intent == Intent::Load)) {
            let bare_first = i32::from(asks(&["without", "extension", "exclud"]));
            let output_first =
                3 * i32::from(self.stage.has_problem || (is_saving && !asks(&["load", "read", "input"])));
            for (name, penalty) in [(USUAL_INPUT, output_first), (USUAL_OUTPUT, 3 - output_first)] {
                offer(name, penalty + bare_first);
                offer(name.trim_end_matches(".txt"), penalty + 1 - bare_first);
            }
        }
        if asks_number {
            self.side.iter().for_each(|side| offer(&side.to_string(), if asks(&SIZE_STEMS) { 0 } else { 2 }));
            ["0", "1", "2"].into_iter().zip([1, 1, 3]).for_each(|(number, penalty)| offer(number, penalty));
        }
        if has_typed(LINES[1]) && !has_typed(LINES[0]) {
            offer(LINES[0], 0);
        } else if !self.stage.has_problem {
            offer(PROBLEM, if asks(&FILE_STEMS) { 4 } else { 1 });
            offer(LINES[0], if asks(&FILE_STEMS) { 6 } else { 2 });
        }
        ["", "1", USUAL_INPUT].into_iter().zip([4, 4, 5]).for_each(|(key, penalty)| offer(key, penalty));
        replies
    }
}

/// The arguments that a line such as `usage: solver [-v] -i <maze> OUTPUT` asks for.
pub fn arguments_from_usage(printed: &str) -> Option<Vec<String>> {
    let start = printed.to_ascii_lowercase().find("usage")? + "usage".len();
    let line = printed[start..].trim_start_matches([':', ' ', '\n', '\r', '\t']).lines().next()?;
    let words = crate::tokens::pattern(r"\[-[^\]]*\]|<[^>]*>|\[[^\]]*\]|\S+");
    let words = words.find_iter(line).map(|word| word.as_str()).filter(|word| !word.starts_with("[-"));
    let mut files = [USUAL_INPUT, USUAL_OUTPUT].into_iter();
    let argument = |word: &str| {
        let alternatives = word.trim_matches(['<', '>', '[', ']', '{', '}', '(', ')']).split(['|', ',']);
        let is_literal = word.starts_with('-') || word.contains(['|', ',']) || matches!(word, "solve" | "load" | "run");
        let best = alternatives.min_by_key(|word| !matches!(menu::intent(word), Intent::Solve | Intent::Load));
        if is_literal { best } else { files.next() }.map(str::to_owned)
    };
    Some(words.skip_while(|word| word.starts_with("python") || *word == "java").skip(1).filter_map(argument).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_menu_is_followed_from_loading_to_saving() {
        let screen = "1 Random boards\n2 Save the solutions\n3 Solve\n4 Load a file\n0 Quit\n> ";
        let best = |has_problem, solving_keys| {
            let stage = Stage { has_problem, solving_keys };
            Prompt { screen, stage: &stage, keys: &[], last_intent: Intent::Unknown, side: None }
                .replies()
                .remove(0)
                .key
        };
        assert_eq!([best(false, vec![]), best(true, vec![]), best(true, vec!["3".into()])], ["4", "3", "2"]);
    }

    #[test]
    fn a_usage_line_gives_arguments() {
        let found = arguments_from_usage("Usage: python3 main.py [-h] {draw,solve} -i <maze file> -o OUT\n").unwrap();
        assert_eq!(found, ["solve", "-i", "in.txt", "-o", "out.txt"]);
    }
}
