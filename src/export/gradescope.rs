//! An autograder for Gradescope, and the `results.json` that it writes.

use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{listed, printable};
use puzzledrop_files::{Folder, InputError};
use puzzledrop_grading::{Gradebook, Mark, Part, Points, Student};
use serde_json::{Value, json};

use super::Package;
use crate::course::Setup;
use crate::course::layout::{CASES, PROBLEMS, SETTINGS_FILE};
use crate::pages;

const NOT_FINAL: &str = "THIS SCORE IS NOT FINAL. Some of the work could not be judged, for the reasons below, and has \
                         no points yet. Mend it and submit again, or ask the course's staff to look at it.\n\n";

/// Nothing of any student goes into it: no submission, roster, override or mended file.
pub fn package<'p>(folder: &Folder, setup: &Setup, binary: &'p [u8]) -> Result<Package<'p>, InputError> {
    let (mut package, assignment) = (Package::default(), &setup.assignment);
    package.add_executable("setup.sh", include_bytes!("files/setup.sh"));
    package.add_executable("run_autograder", include_bytes!("files/run_autograder"));
    package.add_executable("puzzledrop", binary);
    package.add("config.toml", config(setup));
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
    json!({
        "score": student.marks.iter().filter_map(|mark| mark.points).sum::<Points>(),
        "output": notice.to_owned() + &pages::feedback_text(&book.assignment, student),
        "output_format": "text",
        "tests": marks.flat_map(|(part, mark)| tests(part, mark)).collect::<Vec<_>>(),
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
            "output": format!("{} of {} passed. {}", tally.passed, tally.cases, family.aim),
        })
    });
    [whole].into_iter().chain(families).collect()
}
