//! The programs that an assignment asks for: the tables `[programs.NAME]`, and the cases in `cases/NAME/`.

use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::{Case, FamilyLabel, Suite, SuiteParams};
use puzzledrop_core::job::{JobOptions, OtherFile, ProblemFile};
use puzzledrop_core::puzzle::{Role, Sizes, Stop};
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{Finding, Text, excerpt};
use puzzledrop_core::toml_file::{Seconds, nearest, within};
use puzzledrop_files::{Item, ReadError};
use puzzledrop_runner::process::Limits;
use puzzledrop_runner::settings::{CommandLine, InnerPath, ProgramSettings};
use serde::Deserialize;

use crate::grading::id::Id;
use crate::grading::{CASES, Folder, InputError, Points};

const TEACHERS_CASES: FamilyLabel = FamilyLabel { name: "course", aim: "The course's own cases." };
const DEFAULT_SEED: u64 = 1;
const MOST_SECONDS: Duration = Duration::from_secs(3600);
/// The limit on output grows with the largest case, since an answer may repeat its problem several times over.
const OUTPUT_FOR_INPUT: u64 = 16;

/// A program that every student hands in.
pub struct ProgramTask {
    pub name: String,
    pub kind: Kind,
    pub points: Points,
    pub suite: Suite,
    pub sizes: Sizes,
    pub limits: Limits,
    /// For the keys that a student's program.toml does not set.
    pub defaults: ProgramSettings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProgramTable {
    kind: Kind,
    points: Option<Points>,
    cases: Option<usize>,
    families: Option<Vec<String>>,
    sizes: Option<Vec<usize>>,
    seed: Option<u64>,
    seconds: Option<Seconds>,
    #[serde(default = "default_memory_mib", deserialize_with = "within::<_, 16, 65_536>")]
    memory_mib: u64,
    // The keys of program.toml are repeated here, since `flatten` would lose the line of a mistake.
    build: Option<CommandLine>,
    run: Option<CommandLine>,
    #[serde(rename = "type")]
    typed: Option<String>,
    input: Option<InnerPath>,
    output: Option<InnerPath>,
    final_newline: Option<bool>,
}

fn default_memory_mib() -> u64 {
    Limits::default().memory_bytes >> 20
}

impl ProgramTable {
    /// The task with its generated cases. `cases = 0` leaves only the teacher's own.
    pub fn into_task(self, name: String, budget: &Budget) -> Result<ProgramTask, Stop> {
        let Self { kind, cases, families, build, run, typed, input, output, final_newline, .. } = self;
        let cpu = self.seconds.map_or(Limits::default().cpu, |seconds| seconds.0);
        if cpu > MOST_SECONDS {
            let why = format!("`seconds` is past the limit of {}", MOST_SECONDS.as_secs());
            return Err(Finding::new("bad-setting", why).into());
        }
        let params =
            SuiteParams { kind, seed: self.seed.unwrap_or(DEFAULT_SEED), cases, families, sizes: Sizes(self.sizes) };
        Ok(ProgramTask {
            name,
            kind,
            points: self.points.unwrap_or(Points::ONE),
            suite: if cases == Some(0) { Suite { cases: Vec::new() } } else { Suite::new(&params, budget)? },
            sizes: params.sizes,
            limits: Limits { cpu, memory_bytes: self.memory_mib << 20, ..Limits::default() },
            defaults: ProgramSettings { kind: Some(kind), build, run, typed, input, output, final_newline },
        })
    }
}

/// Adds the files in `cases/NAME/` to the suites. Returns a note for each file there that is no case.
pub fn add_teachers_cases(
    programs: &mut [ProgramTask],
    folder: &Folder,
    options: &JobOptions,
    budget: &Budget,
) -> Result<Vec<String>, InputError> {
    // Where no program is asked for, a folder of this name is a handout like any other.
    if programs.is_empty() {
        return Ok(Vec::new());
    }
    let (top, mut notes) = (folder.path.join(CASES), Vec::new());
    for packed in folder.below(CASES) {
        let items = packed.unfold(budget).map_err(InputError::Unsettled)?;
        for item in items.iter().filter(|item| !item.is_folder()) {
            let below = item.path.strip(&top).unwrap_or_default().to_string();
            let owner = puzzledrop_files::archive_stem(below.split('/').next().unwrap_or_default());
            let Some(program) = programs.iter_mut().find(|program| Id::new(&program.name) == Id::new(owner)) else {
                let name = nearest(owner, programs.iter().map(|program| program.name.as_str())).unwrap_or("NAME");
                let why = Finding::new("bad-setting", format!("there is no program `{}`", excerpt(owner)));
                return Err(InputError::invalid(&item.path, &why.hint(format!("move it to {CASES}/{name}/")), None));
            };
            match read_case(item, program.kind, options, budget)? {
                Some(case) => program.add_case(case),
                None => notes.push(format!("{} is no case, and is not used.", item.path)),
            }
        }
    }
    match programs.iter().find(|program| program.suite.cases.is_empty()) {
        Some(ProgramTask { name, .. }) => {
            let why = Finding::new("no-data", format!("program `{}` has no cases", excerpt(name)));
            Err(InputError::invalid(&top, &why.hint(format!("put some in {CASES}/{name}/, or raise `cases`")), None))
        }
        None => Ok(notes),
    }
}

impl ProgramTask {
    fn add_case(&mut self, case: Case) {
        self.limits.output_bytes = self.limits.output_bytes.max(OUTPUT_FOR_INPUT * case.text.len() as u64);
        let cases = &mut self.suite.cases;
        cases.insert(cases.partition_point(|other| other.text.len() <= case.text.len()), case);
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
    match ProblemFile::read(&document, &options, &budget.within(options.time_limit)) {
        Ok(_) => {
            let text = document.text().map_or("", Text::body).trim_matches('\n');
            Ok(Some(Case::new(TEACHERS_CASES, format!("{text}\n"))))
        }
        Err(_) if budget.was_interrupted() => Err(InputError::Unsettled(ReadError::Interrupted)),
        Err(_) if document.is_prose() => Ok(None),
        Err(outcome) => Err(crate::grading::not_a_problem(&item.path, &outcome, &document)),
    }
}
