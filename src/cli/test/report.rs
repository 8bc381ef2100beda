//! What `test` prints: a line for each family, and then the smallest failing case.

use std::collections::BTreeSet;

use crate::core::job::suite::{Case, Suite};
use crate::core::puzzle::Verdict;
use crate::core::text::{counted, printable, to_string};
use crate::programs::trial::{Failure, Mark, SuiteResult};

/// Of a longer text, the terminal shows half so many lines from each end. The saved files are whole.
const SHOWN_LINES: usize = 30;
const SHOWN_COLUMNS: usize = 160;

/// A line for each family, in the order in which they first come in the suite.
pub fn families(suite: &Suite, result: &SuiteResult) -> String {
    let mut families: Vec<(&str, Vec<Option<&Mark>>)> = Vec::new();
    for (case, mark) in suite.cases.iter().zip(&result.marks) {
        match families.iter_mut().find(|(name, _)| *name == case.family.name) {
            Some((_, marks)) => marks.push(mark.as_ref()),
            None => families.push((case.family.name, vec![mark.as_ref()])),
        }
    }
    let width = families.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    families.iter().map(|(name, marks)| family_line(&format!("{name:width$}"), marks)).collect()
}

fn family_line(name: &str, marks: &[Option<&Mark>]) -> String {
    let not_passed = |mark: &Option<&Mark>| match mark {
        Some(mark) => (!mark.outcome.is_pass()).then(|| mark.outcome.to_string()),
        None => Some("skipped".to_owned()),
    };
    let mut faults: Vec<String> = marks.iter().filter_map(not_passed).collect();
    faults.sort();
    let status = match faults.len() {
        0 => "ok",
        _ if marks.iter().all(Option::is_none) => "-",
        _ => "FAIL",
    };
    let tally: String = faults.chunk_by(String::eq).map(|same| format!(", {} {}", same.len(), same[0])).collect();
    format!("{status:4}  {name}  {} of {}{tally}\n", marks.len() - faults.len(), marks.len())
}

pub fn total(result: &SuiteResult, seed: u64) -> String {
    format!("{} of {} passed, with seed {seed}.\n", result.passed(), counted(result.marks.len(), "case"))
}

/// A note on each other reading of the rules that a passing answer needed.
pub fn notes(result: &SuiteResult) -> Vec<String> {
    let passes = result.marks.iter().flatten().filter(|mark| mark.outcome.is_pass());
    let used: BTreeSet<_> = passes.flat_map(|mark| &mark.conventions).collect();
    used.iter().map(|used| format!("Right if {} ({used}), which grading accepts by default.", used.condition)).collect()
}

/// The case, what the program made of it, and what is wrong with that.
pub fn failure(failure: &Failure, case: &Case) -> String {
    let result = &failure.result;
    let mut parts = vec![
        format!("The first failure is in {}. {}\n", case.family.name, case.family.aim),
        quoted("The smallest case found", failure.problem.as_bytes()),
        quoted("The program's output", &result.output),
    ];
    parts.extend((!result.stderr.is_empty()).then(|| quoted("Its standard error", &result.stderr)));
    parts.push(diagnosis(failure));
    parts.join("\n")
}

/// The outcome, with the first finding if the output was judged.
fn diagnosis(Failure { result, .. }: &Failure) -> String {
    let Some((checked, output)) = &result.checked else {
        return format!("{}: {}\n", result.outcome, printable(&result.message));
    };
    let judgement = &checked.judgement;
    let finding = judgement.findings.first();
    let mut text = match finding {
        Some(finding) if finding.message == result.message => String::new(),
        _ => format!("{}: {}\n", result.outcome, printable(&result.message)),
    };
    text.extend(judgement.slips.iter().map(|slip| format!("Slip {slip}: {}.\n", slip.explanation)));
    text.extend(finding.map(|finding| finding.render(output.text())));
    if judgement.verdict() == Verdict::Unreadable {
        text += "If the program has a menu, or uses files of fixed names, say so in program.toml (docs/programs.md).\n";
    }
    text
}

/// A heading, and below it the text, indented, shortened and safe to print.
fn quoted(heading: &str, bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return format!("{heading} is empty.\n");
    }
    let text = to_string(bytes.to_vec());
    let (count, half) = (text.lines().count(), SHOWN_LINES / 2);
    let mut quote = format!("{heading}:\n");
    for (index, line) in text.lines().enumerate() {
        if index < half || index + half >= count {
            quote += &format!("    {}\n", shortened(line));
        } else if index == half {
            quote += &format!("    [{} left out]\n", counted(count - SHOWN_LINES, "line"));
        }
    }
    quote
}

fn shortened(line: &str) -> String {
    let start: String = line.chars().take(SHOWN_COLUMNS).collect();
    let ellipsis = if start.len() < line.len() { "..." } else { "" };
    format!("{}{ellipsis}", printable(&start.replace('\t', "    ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_both_of_its_ends() {
        let text = |lines: usize| (1..=lines).map(|number| format!("{number}\n")).collect::<String>();
        assert!(!quoted("Text", text(30).as_bytes()).contains("left out"));
        let quote = quoted("Text", text(100).as_bytes());
        assert!(quote.contains("    15\n    [70 lines left out]\n    86\n") && quote.ends_with("    100\n"), "{quote}");
        assert_eq!(shortened(&"é".repeat(200)), "é".repeat(160) + "...");
    }
}
