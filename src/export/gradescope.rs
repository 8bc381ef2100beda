//! An autograder for Gradescope, and the `results.json` that it writes.

use puzzledrop_core::puzzles::Kind;
use puzzledrop_core::text::{listed, printable};
use serde_json::{Value, json};

use super::Package;
use crate::grading::{
    Assignment, CASES, Column, Folder, Gradebook, InputError, Mark, PROBLEMS, Points, SETTINGS_FILE, Student,
};
use crate::pages;

const NOT_FINAL: &str = "THIS SCORE IS NOT FINAL. Some of the work could not be judged, for the reasons below, and has \
                         no points yet. Mend it and submit again, or ask the course's staff to look at it.\n\n";

/// Nothing of any student goes into it: no submission, roster, override or mended file.
pub fn package<'p>(folder: &Folder, assignment: &Assignment, binary: &'p [u8]) -> Result<Package<'p>, InputError> {
    let mut package = Package::default();
    package.add_executable("setup.sh", include_bytes!("files/setup.sh"));
    package.add_executable("run_autograder", include_bytes!("files/run_autograder"));
    package.add_executable("puzzledrop", binary);
    package.add("config.toml", config(assignment));
    let files = folder.file(SETTINGS_FILE).into_iter().chain(folder.below(PROBLEMS)).chain(folder.below(CASES));
    for item in files.filter(|item| !item.is_folder()) {
        let path = item.path.strip(folder.path).unwrap_or_default();
        package.add(format!("assignment/{path}"), item.read().map_err(|why| InputError::unread(&item.path, why))?);
    }

    if !assignment.manual.is_empty() {
        let parts = listed(assignment.manual.iter().map(|part| &part.name));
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
fn config(assignment: &Assignment) -> String {
    let settings = &assignment.settings;
    let mut config = json!({
        "jobs": 1,
        "limits": { "file_mib": settings.limits.file_mib, "seconds": settings.time_limit().as_secs_f64() },
        "programs": { "run": !assignment.programs.is_empty(), "sandbox": "none" },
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
    let marks = book.assignment.columns().into_iter().zip(&student.marks);
    let notice = if student.reviews.is_empty() { "" } else { NOT_FINAL };
    json!({
        "score": student.marks.iter().filter_map(|mark| mark.points).sum::<Points>(),
        "output": notice.to_owned() + &pages::feedback_text(&book.assignment, student),
        "output_format": "text",
        "tests": marks.flat_map(|(column, mark)| tests(&column, mark)).collect::<Vec<_>>(),
        "extra_data": { "review": student.reviews.iter().map(ToString::to_string).collect::<Vec<_>>() },
    })
}

/// One test for the mark, and then one without points for each family of cases.
fn tests(column: &Column, mark: &Mark) -> Vec<Value> {
    let status = |has_passed: bool| if has_passed { "passed" } else { "failed" };
    let mut whole =
        json!({ "name": column.name, "status": status(mark.is_right()), "output": printable(&mark.working) });
    match mark.points {
        Some(points) => (whole["score"], whole["max_score"]) = (json!(points), json!(column.points)),
        None => whole["tags"] = json!(["review"]),
    }
    let families = mark.program.iter().flat_map(|program| &program.families).map(|result| {
        let (family, tally) = (result.family, &result.tally);
        json!({
            "name": format!("{}: {}", column.name, family.name),
            "status": status(tally.passed == tally.cases),
            "output": format!("{} of {} passed. {}", tally.passed, tally.cases, family.aim),
        })
    });
    [whole].into_iter().chain(families).collect()
}
