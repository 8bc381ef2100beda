//! An autograder for Gradescope, and the `results.json` that it writes.

use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{listed, printable};
use puzzledrop_files::{Folder, InputError, ReadError};
use puzzledrop_grading::{Gradebook, Mark, Part, Points, ProgramTask, Student};
use serde_json::{Value, json};

use super::Package;
use crate::course::Setup;
use crate::course::layout::{CASES, PROBLEMS, SETTINGS_FILE};
use crate::pages::Feedback;

const NOT_FINAL: &str = "THIS SCORE IS NOT FINAL. Some of the work could not be judged, for the reasons below, and has \
                         no points yet. Mend it and submit again, or ask the course's staff to look at it.\n\n";

/// What an autograder gets unless its settings say otherwise.
const USUAL_MEMORY_MB: u64 = 768;
const USUAL_TIME: Duration = Duration::from_secs(600);
const ONCE_PUBLISHED: &str = "after_published";

/// Nothing of any student goes into it: no submission, roster, override or mended file.
pub fn package<'p>(
    folder: &Folder,
    setup: &Setup,
    binary: &'p [u8],
    seed: u64,
    budget: &Budget,
) -> Result<Package<'p>, InputError> {
    let (mut package, assignment) = (Package::default(), &setup.assignment);
    package.add_executable("setup.sh", include_bytes!("files/setup.sh"));
    package.add_executable("run_autograder", include_bytes!("files/run_autograder"));
    package.add_executable("puzzledrop", binary);
    package.add("config.toml", config(setup));
    package.add("seed", seed.to_string());
    let files = folder.file(SETTINGS_FILE).into_iter().chain(folder.below(PROBLEMS)).chain(folder.below(CASES));
    for item in files.filter(|item| !item.is_folder()) {
        let path = item.path.strip(folder.path).unwrap_or_default();
        package.add(format!("assignment/{path}"), item.read().map_err(|why| InputError::unread(&item.path, why))?);
    }

    let parts = listed(assignment.parts.iter().filter(|part| part.is_by_hand()).map(|part| &part.name));
    if !parts.is_empty() {
        package
            .warnings
            .push(format!("the autograder leaves out what is marked by hand ({parts}); use Gradescope's rubric"));
    }
    if assignment.schedule.is_set() {
        package.warnings.push("the autograder knows no deadline or penalty; set them in Gradescope".to_owned());
    }
    let mut longest = Duration::ZERO;
    for (Part { name, .. }, task) in assignment.parts.programs() {
        longest += task.limits.cpu * task.suite(seed, budget).map_err(ReadError::from)?.cases.len() as u32;
        if task.limits.memory_bytes >= USUAL_MEMORY_MB * 1_000_000 {
            let why = format!("`{name}` may use more memory than the {USUAL_MEMORY_MB} MB that Gradescope gives");
            package.warnings.push(format!("{why}; choose a larger container there, or lower `memory_mib`"));
        }
    }
    if longest > USUAL_TIME {
        let why = format!("the cases may take {} s, and Gradescope stops after ten minutes", longest.as_secs());
        package.warnings.push(format!("{why}; raise its timeout, or lower `seconds` or `cases`"));
    }
    Ok(package)
}

/// Gradescope's container is the sandbox. Cases run one at a time there, so that none can reach into another's folder.
fn config(Setup { assignment, settings, .. }: &Setup) -> String {
    let mut config = json!({
        "jobs": 1,
        "limits": { "file_mib": settings.limits.file_mib, "seconds": settings.time_limit().as_secs_f64() },
        "programs": { "run": assignment.parts.programs().next().is_some(), "sandbox": "none" },
    });
    for kind in Kind::all() {
        if let Some(options) = settings.puzzles.options(kind).filter(|_| !kind.about().options.is_empty()) {
            config[kind.name()] = options;
        }
    }
    toml::to_string(&config).unwrap_or_default()
}

/// Gradescope shows nothing without a score, so what is under review adds no points, and says so.
pub fn results(book: &Gradebook, student: &Student) -> Value {
    let marks = book.assignment.parts.iter().zip(&student.marks);
    let notice = if student.reviews.is_empty() { "" } else { NOT_FINAL };
    let feedback = || Feedback::new(&book.assignment, student);
    let (early, whole) = (feedback().early().text(), feedback().text());
    let mut tests: Vec<Value> = marks.flat_map(|(part, mark)| tests(part, mark)).collect();
    // A hidden test hides the total too, so there is one only if it has something to tell.
    tests.extend(
        (whole != early)
            .then(|| json!({ "name": "The whole feedback", "output": whole, "visibility": ONCE_PUBLISHED })),
    );
    json!({
        "score": student.marks.iter().filter_map(|mark| mark.points).sum::<Points>(),
        "output": notice.to_owned() + &early,
        "output_format": "text",
        "tests": tests,
        "extra_data": { "review": student.reviews.iter().map(ToString::to_string).collect::<Vec<_>>() },
    })
}

/// One test for the mark, and then one without points for each family of cases.
fn tests(part: &Part, mark: &Mark) -> Vec<Value> {
    let status = |has_passed: bool| if has_passed { "passed" } else { "failed" };
    let mut whole = json!({ "name": part.name, "status": status(mark.is_right()), "output": printable(&mark.working) });
    match mark.points {
        Some(points) => (whole["score"], whole["max_score"]) = (json!(points), json!(part.points)),
        None => whole["tags"] = json!(["review"]),
    }
    let families = mark.program.iter().flat_map(|program| &program.families).map(|result| {
        let (family, tally) = (result.family, &result.tally);
        json!({
            "name": format!("{}: {}", part.name, family.name),
            "status": status(tally.passed == tally.cases),
            "visibility": if family == ProgramTask::STAFF_CASES { ONCE_PUBLISHED } else { "visible" },
            "output": format!("{} of {} passed. {}", tally.passed, tally.cases, family.aim),
        })
    });
    [whole].into_iter().chain(families).collect()
}
