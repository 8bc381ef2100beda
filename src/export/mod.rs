//! An assignment as a package for students or for another system. It returns files, and writes nothing.

mod domjudge;
pub mod gradescope;
pub mod handout;
pub mod kattis;
pub mod sources;

use std::borrow::Cow;
use std::io::{self, Cursor, Write};

use anyhow::{Context, Result};
use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::suite::Case;
use puzzledrop_files::Item;
use puzzledrop_grading::{Assignment, ProgramTask};
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

/// A file of a package.
#[derive(Clone)]
pub struct PackageFile<'p> {
    /// With `/` between its names.
    pub path: String,
    pub content: Cow<'p, [u8]>,
    pub is_executable: bool,
}

#[derive(Default)]
pub struct Package<'p> {
    pub files: Vec<PackageFile<'p>>,
    /// What the assignment asks for that the other system will not do.
    pub warnings: Vec<String>,
}

impl<'p> Package<'p> {
    pub fn zipped(&self) -> io::Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.files {
            let mode = if file.is_executable { 0o755 } else { 0o644 };
            let method = if file.path.ends_with(".gz") { Stored } else { Deflated };
            zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(mode).compression_method(method))?;
            zip.write_all(&file.content)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.files.push(PackageFile { path: path.into(), content: Cow::Owned(content.into()), is_executable: false });
    }

    fn add_executable(&mut self, path: impl Into<String>, content: impl Into<Cow<'p, [u8]>>) {
        self.files.push(PackageFile { path: path.into(), content: content.into(), is_executable: true });
    }
}

/// Our own answer to a case.
fn solve(case: &Case, program: &ProgramTask, assignment: &Assignment, budget: &Budget) -> Result<Vec<u8>> {
    let options = assignment.options.with_kind(Some(program.kind()));
    let (budget, mut answer) = (budget.within(options.time_limit), Vec::new());
    let problem = case.problem(&options, &budget).context("it cannot be read")?.problem.clone();
    problem.solve(&budget)?.write_repeatable(&mut answer)?;
    Ok(answer)
}

fn read(item: &Item) -> Result<Vec<u8>> {
    item.read().ok().with_context(|| format!("cannot read {}", item.path))
}
