//! The programs that an assignment asks for: the tables `[programs.NAME]`, and the cases in `cases/NAME/`.

use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::{Case, SuiteParams};
use puzzledrop_core::job::{JobOptions, OtherFile, ProblemFile};
use puzzledrop_core::puzzle::{Role, Size, Sizes};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Text, excerpt};
use puzzledrop_core::toml_file::{Seconds, nearest, within};
use puzzledrop_files::{Folder, InputError, Item, ReadError, archive_stem};
use puzzledrop_grading::{Id, Part, Points, ProgramTask, Task};
use puzzledrop_runner::build::Language;
use puzzledrop_runner::process::Limits;
use puzzledrop_runner::settings::{CommandLine, FormName, InnerPath, Inputs, ProgramSettings, TestSettings};
use serde::Deserialize;

use super::layout::CASES;
use super::problems::{files_below, not_a_problem};

const MOST_SECONDS: Duration = Duration::from_secs(3600);
/// The limit on output grows with the largest case, since an answer may repeat its problem several times over.
const OUTPUT_FOR_INPUT: u64 = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProgramTable {
    kind: Kind,
    points: Option<Points>,
    cases: Option<usize>,
    families: Option<Vec<String>>,
    sizes: Option<Vec<Size>>,
    seed: Option<u64>,
    #[serde(default)]
    show_cases: bool,
    adapt: Option<bool>,
    #[serde(default)]
    languages: Vec<Language>,
    seconds: Option<Seconds>,
    #[serde(default = "default_memory_mib", deserialize_with = "within::<_, 16, 65_536>")]
    memory_mib: u64,
    // The keys of program.toml are repeated here, since `flatten` would lose the line of a mistake.
    build: Option<CommandLine>,
    project: Option<String>,
    run: Option<CommandLine>,
    arguments: Option<Vec<String>>,
    #[serde(rename = "type")]
    typed: Option<String>,
    stop_when_waiting: Option<bool>,
    input: Option<Inputs>,
    output: Option<InnerPath>,
    final_newline: Option<bool>,
    forms: Option<Vec<FormName>>,
    first_answer: Option<bool>,
}

fn default_memory_mib() -> u64 {
    Limits::default().memory_bytes >> 20
}

impl ProgramTable {
    pub fn into_part(self, name: String) -> Result<Part, Finding> {
        let Self { kind, cases, families, build, run, typed, input, output, final_newline, .. } = self;
        let Self { project, arguments, stop_when_waiting, forms, first_answer, languages, .. } = self;
        let cpu = self.seconds.map_or(Limits::default().cpu, |seconds| seconds.0);
        if cpu > MOST_SECONDS {
            let why = format!("`seconds` is past the limit of {}", MOST_SECONDS.as_secs());
            return Err(Finding::new("bad-setting", why));
        }
        let generated =
            SuiteParams { kind, seed: self.seed.unwrap_or_default(), cases, families, sizes: Sizes(self.sizes) };
        if cases != Some(0) {
            generated.check()?;
        }
        let task = ProgramTask {
            generated,
            has_own_seed: self.seed.is_some(),
            staff_cases: Vec::new(),
            shows_staff_cases: self.show_cases,
            adapts: self.adapt.unwrap_or(true),
            languages,
            limits: Limits { cpu, memory_bytes: self.memory_mib << 20, ..Limits::default() },
            defaults: ProgramSettings {
                test: TestSettings::default(),
                kind: Some(kind),
                build,
                project,
                run,
                arguments,
                typed,
                stop_when_waiting,
                input,
                output,
                final_newline,
                forms,
                first_answer,
            },
        };
        Ok(Part { points: self.points.unwrap_or(Points::ONE), ..Part::new(name, Task::Program(Box::new(task))) })
    }
}

/// Gives the programs among `parts` the files in `cases/NAME/`. `notes` gains one for each file there that is no case.
pub fn add_staff_cases(
    parts: &mut [Part],
    folder: &Folder,
    options: &JobOptions,
    budget: &Budget,
    notes: &mut Vec<String>,
) -> Result<(), InputError> {
    let mut programs = Vec::new();
    for Part { name, task, .. } in parts {
        programs.extend(if let Task::Program(task) = task { Some((name.as_str(), task)) } else { None });
    }
    // Where no program is asked for, a folder of this name is a handout like any other.
    if programs.is_empty() {
        return Ok(());
    }
    let top = folder.path.join(CASES);
    for item in files_below(folder, CASES, budget)? {
        let below = item.path.strip(&top).unwrap_or_default().to_string();
        let owner = archive_stem(below.split('/').next().unwrap_or_default());
        let Some((_, task)) = programs.iter_mut().find(|(name, _)| Id::new(name) == Id::new(owner)) else {
            let name = nearest(owner, programs.iter().map(|&(name, _)| name)).unwrap_or("NAME");
            let why = Finding::new("bad-setting", format!("there is no program `{}`", excerpt(owner)));
            return Err(InputError::invalid(&item.path, &why.hint(format!("move it to {CASES}/{name}/")), None));
        };
        match read_case(&item, task.kind(), options, budget)? {
            Some(case) => {
                if case.problem(&options.with_kind(Some(task.kind())), budget).is_none() {
                    notes.push(format!("{} is invalid, so programs must answer it with an error message.", item.path));
                }
                task.limits.output_bytes = task.limits.output_bytes.max(OUTPUT_FOR_INPUT * case.text.len() as u64);
                task.staff_cases.push(case);
            }
            None => notes.push(format!("{} is no case, and is not used.", item.path)),
        }
    }
    match programs.iter().find(|(_, task)| task.generated.cases == Some(0) && task.staff_cases.is_empty()) {
        Some((name, _)) => {
            let why = Finding::new("no-data", format!("program `{}` has no cases", excerpt(name)));
            Err(InputError::invalid(&top, &why.hint(format!("put some in {CASES}/{name}/, or raise `cases`")), None))
        }
        None => Ok(()),
    }
}

/// The case as clean text, however it was saved. `None` for what lies beside cases: model answers and notes.
fn read_case(item: &Item, kind: Kind, options: &JobOptions, budget: &Budget) -> Result<Option<Case>, InputError> {
    let name = item.path.to_string();
    if item.refusal().is_none() && OtherFile::never_a_puzzle(&name).is_some() {
        return Ok(None);
    }
    let options = options.with_kind(Some(kind));
    let document = item.document(name, &options, budget).map_err(|unread| InputError::unread(&item.path, unread))?;
    let is_model_answer =
        document.role == Some(Role::Answer) || [".ans", ".out"].iter().any(|end| document.input.ends_with(end));
    if is_model_answer {
        return Ok(None);
    }
    let case = |text: &Text| Case::new(ProgramTask::STAFF_CASES, format!("{}\n", text.body().trim_matches('\n')));
    match ProblemFile::read(&document, &options, &budget.within(options.time_limit)) {
        Ok(_) => Ok(document.text().map(case)),
        Err(_) if budget.was_interrupted() => Err(InputError::Unsettled(ReadError::Interrupted)),
        Err(_) if document.is_prose() => Ok(None),
        Err(_) if kind.about().testing.asks_for_error_message && document.text().is_some() => {
            Ok(document.text().map(case))
        }
        Err(outcome) => Err(not_a_problem(&item.path, &outcome, &document)),
    }
}
