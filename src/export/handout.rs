//! What students get. Nothing goes in unless it is named here, so no seed, case, model or key can.

use anyhow::Result;
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::{Case, Suite, SuiteParams};
use puzzledrop_core::text::to_string;
use puzzledrop_files::Folder;
use puzzledrop_grading::{Assignment, ProgramTask};
use puzzledrop_runner::settings::SETTINGS_FILE as PROGRAM_FILE;

use super::{Package, read, solve};
use crate::course::Setup;
use crate::course::layout::{HANDOUT, PROBLEMS, SETTINGS_FILE};

const SAMPLES: usize = 3;
/// The keys of a program's table that go into the `[test]` of a program.toml.
const TEST_KEYS: [&str; 2] = ["families", "sizes"];

pub fn package(folder: &Folder, setup: &Setup, seed: u64, budget: &Budget) -> Result<Package<'static>> {
    let (mut package, assignment) = (Package::default(), &setup.assignment);
    for item in folder.below(PROBLEMS).flat_map(|item| item.unfold(budget).unwrap_or_default()) {
        if setup.problem_files.contains(&item.path) {
            package.add(format!("{PROBLEMS}/{}", String::from_utf8_lossy(item.path.name())), read(&item)?);
        }
    }
    let written: toml::Table =
        to_string(folder.file(SETTINGS_FILE).map(read).transpose()?.unwrap_or_default()).parse()?;
    let is_one_of_several = assignment.parts.programs().count() > 1;
    for (part, task) in assignment.parts.programs() {
        let place = if is_one_of_several { format!("{}/", part.name) } else { String::new() };
        package.add(
            format!("{place}{PROGRAM_FILE}"),
            program_toml(written.get("programs").and_then(|all| all.get(&part.name)), task)?,
        );
        for (number, case) in (1..).zip(samples(task, assignment, seed, budget)?) {
            package.add(format!("{place}samples/{number}.ans"), solve(&case, task, assignment, budget)?);
            package.add(format!("{place}samples/{number}.in"), case.text);
        }
    }
    package.add("README.txt", note(assignment));
    for item in folder.below(HANDOUT).filter(|item| !item.is_folder()) {
        let path = item.path.strip(&folder.path.join(HANDOUT)).unwrap_or_default().to_string();
        package.files.retain(|ours| !ours.path.eq_ignore_ascii_case(&path));
        package.add(path, read(item)?);
    }
    Ok(package)
}

/// Small valid cases from another seed, none of which is known to be marked.
fn samples(task: &ProgramTask, assignment: &Assignment, seed: u64, budget: &Budget) -> Result<Vec<Case>> {
    let marked = task.suite(task.generated.seed, budget)?;
    let mut cases = Suite::new(&SuiteParams { seed, cases: None, ..task.generated.clone() }, budget)
        .map_or_else(|_| Vec::new(), |suite| suite.cases);
    let options = assignment.options.with_kind(Some(task.kind()));
    cases.retain(|case| {
        marked.cases.iter().all(|other| other.text != case.text) && case.problem(&options, budget).is_some()
    });
    let step = (cases.len() / (2 * SAMPLES)).max(1);
    Ok(cases.into_iter().step_by(step).take(SAMPLES).collect())
}

fn program_toml(table: Option<&toml::Value>, task: &ProgramTask) -> Result<String> {
    let copied = |keys: &[&str]| {
        keys.iter().filter_map(|&key| Some((key.to_owned(), table?.get(key)?.clone()))).collect::<toml::Table>()
    };
    // The values are copied as the teacher wrote them, under those keys that a program.toml has.
    let program_keys = toml::Table::try_from(&task.defaults)?;
    let program_keys: Vec<_> = program_keys.keys().map(String::as_str).collect();
    let (mut settings, mut test) = (copied(&program_keys), copied(&TEST_KEYS));
    test.insert("seconds".to_owned(), task.limits.cpu.as_secs_f64().into());
    test.insert("memory_mib".to_owned(), (task.limits.memory_bytes >> 20).cast_signed().into());
    settings.insert("test".to_owned(), test.into());
    Ok(settings.to_string())
}

fn note(assignment: &Assignment) -> String {
    let problems =
        "Solve each problem in problems/. `puzzledrop check PROBLEM ANSWER` tells you whether your answer is right.\n";
    let programs = "Put program.toml beside your source code, and run `puzzledrop test` there. It builds your program, runs it on\n\
        cases like those that will be marked, and shows the smallest one that it fails.\n\n\
        Each .in file in samples/ is a case, and the .ans file beside it is a right answer.\n";
    let has = [assignment.parts.has_set_problems(), assignment.parts.programs().next().is_some()];
    let paragraphs =
        [problems, programs].into_iter().zip(has).filter_map(|(text, is_needed)| is_needed.then_some(text));
    format!("{}\n\n{}", assignment.title, paragraphs.collect::<Vec<_>>().join("\n"))
}
