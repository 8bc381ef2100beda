//! Problem packages for Kattis and DOMjudge, in the "legacy" version of the ICPC format, which both read.

use anyhow::{Context, Result, bail};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzle::Convention;
use puzzledrop_grading::{Assignment, Part, ProgramTask};
use serde_json::{Value, json};

use super::{Package, domjudge, solve};

const ANSWERS: &str = include_str!("files/answers.c");
const ANSWERS_PLACEHOLDER: &str = "    {0, \"CASES\"},\n";
/// Kattis's own limit on a submission's size, in KiB.
const USUAL_CODE_KIB: usize = 128;

/// For each program a folder for Kattis, and a zip for DOMjudge.
pub fn packages<'p>(assignment: &Assignment, binary: &'p [u8], seed: u64, budget: &Budget) -> Result<Package<'p>> {
    if assignment.parts.programs().next().is_none() {
        bail!("Kattis and DOMjudge run programs, and assignment.toml has no table [programs.NAME]");
    }
    let (mut all, packed_binary) = (Package::default(), domjudge::packed(binary)?);
    all.warnings.extend(domjudge::size_warning(&packed_binary));
    for (Part { name, .. }, program) in assignment.parts.programs() {
        let mut package = package(name, program, assignment, binary, seed, budget)?;
        let folder = short_name(name);
        if all.files.iter().any(|file| file.path.starts_with(&format!("{folder}/"))) || folder.is_empty() {
            bail!("a judge knows a program only by the letters a to z and the digits in its name; rename `{}`", name);
        }
        all.add(format!("{folder}.zip"), domjudge::zip(&package, &plain_statement(name, program), &packed_binary)?);
        package.files.iter_mut().for_each(|file| file.path = format!("{folder}/{}", file.path));
        all.files.append(&mut package.files);
        if program.defaults.has_own_calling_convention() {
            all.warnings
                .push(format!("a judge gives `{}` its problem on standard input, whatever `run` or `type` say", name));
        }
    }
    if assignment.scoring.conventions != Convention::credited() {
        all.warnings.push("the validator accepts the default conventions, and not the assignment's".to_owned());
    }
    if !assignment.parts.problems().is_empty() {
        all.warnings.push("the problems that students answer with files are left out".to_owned());
    }
    Ok(all)
}

fn short_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

fn package<'p>(
    name: &str,
    program: &ProgramTask,
    assignment: &Assignment,
    binary: &'p [u8],
    seed: u64,
    budget: &Budget,
) -> Result<Package<'p>> {
    let (mut package, mut lookup, mut suite) = (Package::default(), String::new(), program.suite(seed, budget)?);
    // The format has no place for an invalid input that programs are run on.
    suite.cases.retain(|case| case.problem(&assignment.options.with_kind(Some(program.kind())), budget).is_some());
    let sample = suite.cases.iter().position(|case| !program.is_secret(case)).filter(|_| suite.cases.len() > 1);
    for (index, (name, case)) in suite.named_cases().enumerate() {
        let answer =
            solve(case, program, assignment, budget).with_context(|| format!("cannot solve the case {name}"))?;
        let group = if Some(index) == sample { "sample" } else { "secret" };
        lookup += &format!("    {{{}u, {}}},\n", input_hash(&case.text), c_string(&answer));
        package.add(format!("data/{group}/{name}.in"), &*case.text);
        package.add(format!("data/{group}/{name}.ans"), answer);
    }
    let (accepted, flags) = (ANSWERS.replace(ANSWERS_PLACEHOLDER, &lookup), flags(program, assignment));
    let (title, seconds) = (json!(name), program.limits.cpu.as_secs_f64());
    let limits = json!({
        "memory": program.limits.memory_bytes >> 20,
        "output": program.limits.output_bytes.div_ceil(1 << 20),
        "code": accepted.len().div_ceil(1 << 10).max(USUAL_CODE_KIB),
    });
    // JSON values are YAML too.
    package.add(
        "problem.yaml",
        format!("name: {title}\nvalidation: custom\nvalidator_flags: {}\nlimits: {limits}\n", json!(flags)),
    );
    package.add("data/testdata.yaml", format!("input_validator_flags: {}\n", json!(flags)));
    package.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
    package.add(".timelimit", format!("{seconds}\n"));
    package.add("problem_statement/problem.en.tex", statement(name, program));
    package.add("submissions/accepted/answers.c", accepted);
    for (folder, run) in [
        ("input_validators", include_str!("files/validate_input")),
        ("output_validators", include_str!("files/validate_output")),
    ] {
        package.add_executable(format!("{folder}/puzzledrop/build"), include_bytes!("files/build_validator"));
        package.add_executable(format!("{folder}/puzzledrop/run"), run.as_bytes());
        package.add_executable(format!("{folder}/puzzledrop/puzzledrop"), binary);
    }
    Ok(package)
}

/// The kind and its options, as our command line takes them.
fn flags(program: &ProgramTask, assignment: &Assignment) -> String {
    let options = assignment.options.puzzles.options(program.kind()).unwrap_or_default();
    let flag = |(key, value): (&String, &Value)| match value {
        Value::Bool(true) => Some(format!(" --{}", key.replace('_', "-"))),
        Value::String(value) => Some(format!(" --{}={value}", key.replace('_', "-"))),
        _ => None,
    };
    format!(
        "--kind={}{}",
        program.kind(),
        options.as_object().into_iter().flatten().filter_map(flag).collect::<String>()
    )
}

fn statement(name: &str, program: &ProgramTask) -> String {
    let title: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect();
    format!(
        "\\problemname{{{title}}}\n\nSolve {}, by the rules of the assignment.\n\n\
         \\section*{{Input}}\nOne problem, on standard input, in the form of the sample.\n\n\
         \\section*{{Output}}\nAny right answer, on standard output.\n",
        program.kind().about().noun
    )
}

fn plain_statement(name: &str, program: &ProgramTask) -> String {
    let noun = program.kind().about().noun;
    format!(
        "{name}\n\nSolve {noun}, by the rules of the assignment.\n\n\
         Read one problem from standard input, in the form of the sample, and write any right answer to standard output.\n"
    )
}

/// As answers.c computes it.
fn input_hash(input: &str) -> u64 {
    input.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(257).wrapping_add(byte.into()))
}

/// Three octal digits cannot run on into the next character, as a hexadecimal escape would.
fn c_string(bytes: &[u8]) -> String {
    let escaped = |&byte: &u8| match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(escaped).collect::<String>())
}
