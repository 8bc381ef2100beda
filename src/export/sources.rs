//! One clean folder of source files for each student, for a tool that looks for copying.

use std::collections::HashSet;

use anyhow::{Context, Result};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::to_string;
use puzzledrop_files::platform::names::as_stem;
use puzzledrop_grading::{Class, source_files};

use super::Package;

/// A team's work stands once, under its first member's id. Every file is saved as UTF-8.
pub fn package(class: &Class, budget: &Budget) -> Result<Package<'static>> {
    let (mut package, mut teams) = (Package::default(), HashSet::new());
    for student in
        class.submissions.iter().filter(|student| student.group.as_ref().is_none_or(|team| teams.insert(team)))
    {
        let files =
            source_files(student, budget).ok().with_context(|| format!("cannot read the files of {}", student.id))?;
        for (path, item) in files {
            let names = [student.id.replace(['/', '\\'], "_")]
                .into_iter()
                .chain(path.names().map(|name| String::from_utf8_lossy(name).into_owned()));
            let safe = |name: String| if name.trim_matches('.').is_empty() { "_".to_owned() } else { as_stem(&name) };
            match item.read() {
                Ok(bytes) => package.add(names.map(safe).collect::<Vec<_>>().join("/"), to_string(bytes)),
                Err(_) => package.warnings.push(format!("{} cannot be read, and is left out", item.path)),
            }
        }
    }
    Ok(package)
}
