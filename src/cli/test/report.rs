//! What `test` prints: a line for each family, and then the smallest failing case.

use puzzledrop_core::job::suite::Suite;
use puzzledrop_core::puzzle::{Convention, Verdict};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{counted, printable};
use puzzledrop_runner::Program;
use puzzledrop_runner::case::{Outcome, Remark};
use puzzledrop_runner::excerpt::{abridged, shortened};
use puzzledrop_runner::results::{Failure, SuiteResult, Tally};
use puzzledrop_runner::search::Way;
use puzzledrop_runner::settings::keys_for;

const CALLED_WRONGLY: &str = "\
No case passed, so the program may have been called wrongly. `puzzledrop record` lets you show how it is called.
";

/// What is to be said before the first case.
pub fn way(way: &Way, kind: Kind, program: &Program) -> String {
    let warning = program
        .caution
        .iter()
        .map(|caution| format!("Built without optimising, because of this: {}\n", shortened(&caution.warning)));
    let found = way.call().map(|call| {
        let keys = keys_for(call, kind, program)
            .into_iter()
            .filter_map(|(key, value)| Some(format!("    {key} = {}\n", value?)));
        format!("{} As a program.toml, which is not needed:\n{}", call.sentence(kind), keys.collect::<String>())
    });
    let more = match way {
        Way::OnlyAtSize(_, side) => Some(format!(
            "The program answers only at size {side}. If that is all that is asked, add `--sizes {side}x{side}`.\n"
        )),
        Way::NotFound(Some(prompt)) => {
            Some(quoted("No way to call the program was found. It waits here", prompt.as_bytes()))
        }
        _ => None,
    };
    warning.chain(found).chain(more).collect()
}

/// A line for each family, in the order in which they first come in the suite.
pub fn families(suite: &Suite, result: &SuiteResult) -> String {
    let families = suite.families();
    let width = families.iter().map(|family| family.name.len()).max().unwrap_or(0);
    families.iter().map(|family| family_line(family.name, width, &result.tally(suite, *family))).collect()
}

fn family_line(name: &str, width: usize, tally: &Tally) -> String {
    let status = match tally.passed == tally.cases {
        true => "ok",
        false if tally.skipped == tally.cases => "-",
        false => "FAIL",
    };
    let faults: String = tally.faults().iter().map(|fault| format!(", {fault}")).collect();
    format!("{status:4}  {name:width$}  {} of {}{faults}\n", tally.passed, tally.cases)
}

pub fn total(result: &SuiteResult, seed: u64) -> String {
    format!("{} of {} passed, with seed {seed}.\n", result.passed(), counted(result.marks.len(), "case"))
}

/// A note on each other reading of the rules that a passing answer needed.
pub fn notes(result: &SuiteResult) -> Vec<String> {
    let note = |used: Convention| format!("Right if {} ({used}), which grading accepts by default.", used.condition);
    let on_screen = (result.cases_with(Remark::ScreenWasBetter) > 0)
        .then(|| "The screen held a better answer than the file.".to_owned());
    result.conventions().into_iter().map(note).chain(on_screen).collect()
}

/// The case, what the program made of it, and what is wrong with that.
pub fn failure(failure: &Failure, has_passed_any: bool) -> String {
    let Failure { case, result, .. } = failure;
    let mut parts = vec![
        format!("The first failure came from the family {}, which tests this: {}\n", case.family.name, case.family.aim),
        quoted("The smallest case found", case.text.as_bytes()),
        quoted("The program's output", &result.output),
    ];
    parts.extend((!result.printed.is_empty()).then(|| quoted("What it printed instead", &result.printed)));
    parts.extend((!result.stderr.is_empty()).then(|| quoted("Its standard error", &result.stderr)));
    parts.push(diagnosis(failure));
    if !has_passed_any && result.outcome != Outcome::Judged(Verdict::Wrong) {
        parts.push(CALLED_WRONGLY.to_owned());
    }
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
    text.extend(judgement.causes().map(|cause| cause + "\n"));
    text.extend(finding.map(|finding| finding.render(output.text())));
    text
}

/// A heading, and below it the text, indented, shortened and safe to print.
fn quoted(heading: &str, bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return format!("{heading} is empty.\n");
    }
    let lines: String = abridged(bytes).lines().map(|line| format!("    {line}\n")).collect();
    format!("{heading}:\n{lines}")
}
