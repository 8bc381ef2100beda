//! `index.html`: every file, the newest first, below the latest few that need a person.
//!
//! A large inbox's rows are spread over further files, which the page loads when it is searched. So a drop
//! rewrites only the first rows and one of those files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use askama::Template;
use puzzledrop_core::text::printable;
use puzzledrop_core::version::VERSION;
use puzzledrop_files::{RelPath, platform, sha256};

use super::{render, tone};
use crate::results::{FileResult, OutputFile, Results};

/// A page on disk may load a script but not fetch a file, so this is how it learns that it is old.
pub const STAMP_FILE: &str = ".index-stamp.js";
pub const PROGRESS_FILE: &str = ".puzzledrop-progress.js";
/// The other rows wait in a `<template>`, where they cost no layout.
const SHOWN_ROWS: usize = 200;
/// Only so many of the files that need a person go on top, so that they cannot bury a new drop.
const LEADING_QUESTIONS: usize = 5;
/// With more files than this, the page itself holds only the rows that are shown.
const MOST_ROWS_IN_PAGE: usize = 2000;
/// About so many rows go in each further file.
const ROWS_IN_FILE: usize = 2000;
const SCRIPT: &str = include_str!("templates/index.js");
const STAMP_PLACE: &str = "data-stamp=\"";

#[derive(Template)]
#[template(path = "index.html")]
pub struct Index<'p> {
    results: &'p Results,
    /// Those that belong to no assignment, whose results are private.
    files: Vec<&'p FileResult>,
    /// The first rows, in order.
    rows: Vec<Row<'p>>,
    row_files: Vec<RowFile<'p>>,
    /// The page of each cross-check, and the folder that it is about.
    crosschecks: &'p [(RelPath, RelPath)],
    is_live: bool,
}

#[derive(Template, Clone, Copy)]
#[template(path = "index_row.html")]
struct Row<'p> {
    result: &'p FileResult,
}

/// Some of the rows of a large index.
pub struct RowFile<'p> {
    number: usize,
    rows: Vec<Row<'p>>,
    /// Changes when the rows do.
    pub fingerprint: u64,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

impl<'p> Index<'p> {
    pub fn new(results: &'p Results, crosschecks: &'p [(RelPath, RelPath)], is_live: bool) -> Self {
        let files: Vec<&FileResult> = results.loose_files().collect();
        let mut rows: Vec<Row> = files.iter().map(|&result| Row { result }).collect();
        let mut questions: Vec<_> = rows.iter().filter(|row| row.needs_a_person()).map(Row::age).collect();
        questions.sort_unstable();
        questions.truncate(LEADING_QUESTIONS);
        let rank = |row: &Row<'p>| (!questions.contains(&row.age()), row.age());
        let mut row_files = Vec::new();
        if rows.len() > MOST_ROWS_IN_PAGE {
            // The count changes seldom, and until it does each row stays in its file.
            let count = rows.len().div_ceil(ROWS_IN_FILE).next_power_of_two();
            row_files.extend((0..count).map(|number| RowFile { number, rows: Vec::new(), fingerprint: 0 }));
            for &row in &rows {
                let FileResult { path, place, outputs, arrived, summary, .. } = row.result;
                let file = &mut row_files[hash(path) as usize % count];
                file.fingerprint ^= hash((place, outputs.len(), arrived, summary.status as u8, &summary.headline));
                file.rows.push(row);
            }
            rows.select_nth_unstable_by_key(SHOWN_ROWS, rank);
            rows.truncate(SHOWN_ROWS);
        }
        rows.sort_by_key(rank);
        Self { results, files, rows, row_files, crosschecks, is_live }
    }

    pub fn row_files(&self) -> &[RowFile<'p>] {
        &self.row_files
    }

    /// The page, and the script that goes into [`STAMP_FILE`].
    pub fn files(&self) -> (String, String) {
        let mut page = render(self);
        let stamp = &sha256(page.as_bytes())[..16];
        if let Some(at) = page.find(STAMP_PLACE) {
            page.insert_str(at + STAMP_PLACE.len(), stamp);
        }
        (page, format!("document.body.dataset.latest = \"{stamp}\";\n"))
    }

    fn tally(&self) -> BTreeMap<(&'static str, String), usize> {
        let mut alike = BTreeMap::new();
        for summary in self.files.iter().map(|result| &result.summary) {
            alike.entry((summary.status, summary.verdict.map(|verdict| verdict as u8))).or_insert((summary, 0)).1 += 1;
        }
        alike.into_values().map(|(summary, count)| ((tone(summary), summary.label()), count)).collect()
    }
}

impl RowFile<'_> {
    pub fn name(&self) -> String {
        format!(".index-rows-{}.js", self.number)
    }

    /// It adds the rows to the page's `<template id="all">`.
    pub fn script(&self) -> String {
        let html = serde_json::Value::String(self.rows.iter().map(render).collect());
        format!(
            "document.getElementById(\"all\").content.append(Object.assign(document.createElement(\"template\"), {{ innerHTML: {html} }}).content);\n"
        )
    }
}

impl<'p> Row<'p> {
    fn needs_a_person(&self) -> bool {
        self.result.summary.status.needs_a_person()
    }

    fn age(&self) -> (Reverse<i64>, &'p RelPath) {
        (Reverse(self.result.arrived), &self.result.path)
    }

    fn base(&self) -> String {
        self.result.place.as_ref().map(RelPath::url).unwrap_or_default()
    }

    fn endings(&self) -> impl Iterator<Item = &'static str> {
        self.result.outputs.iter().chain([&OutputFile::Record]).map(|part| part.ending())
    }

    /// The output that a reader most likely wants.
    fn main_ending(&self) -> &'static str {
        use OutputFile::{Check, CheckPage, Error, Record, Solution, StatsHtml};
        let mut by_interest = [CheckPage, Check, Error, StatsHtml, Solution].into_iter();
        by_interest.find(|output| self.result.outputs.contains(output)).unwrap_or(Record).ending()
    }

    fn picture(&self) -> Option<&'static str> {
        let mut pictures = [OutputFile::Svg, OutputFile::Png].into_iter();
        pictures.find(|picture| self.result.outputs.contains(picture)).map(OutputFile::ending)
    }

    fn time(&self) -> String {
        platform::local_time(self.result.arrived, "%Y-%m-%d %H:%M:%S")
    }
}
