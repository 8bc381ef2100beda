//! `index.html`: every file, with what needs a person on top.

use std::collections::BTreeMap;

use askama::Template;

use super::{render, tone};
use crate::core::text::printable;
use crate::core::version::VERSION;
use crate::hash::sha256;
use crate::inbox::RelPath;
use crate::platform;
use crate::results::{FileResult, OutputFile, Results};

/// A page on disk may load a script but not fetch a file, so this is how it learns that it is old.
pub const STAMP_FILE: &str = ".index-stamp.js";
/// The other rows wait in a `<template>`, where they cost no layout.
const SHOWN_ROWS: usize = 200;
const SCRIPT: &str = include_str!("templates/index.js");
const STAMP_PLACE: &str = "data-stamp=\"";

#[derive(Template)]
#[template(path = "index.html")]
pub struct Index<'p> {
    results: &'p Results,
    file_results: Vec<&'p FileResult>,
    /// The page of each cross-check, and the folder that it is about.
    crosschecks: &'p [(RelPath, RelPath)],
    is_live: bool,
}

impl<'p> Index<'p> {
    pub fn new(results: &'p Results, crosschecks: &'p [(RelPath, RelPath)], is_live: bool) -> Self {
        let mut file_results: Vec<&FileResult> = results.files.iter().map(|result| &**result).collect();
        file_results.sort_by_key(|result| {
            (!result.summary.status.needs_a_person(), std::cmp::Reverse(result.arrived), &result.path)
        });
        Self { results, file_results, crosschecks, is_live }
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
        let mut tally = BTreeMap::new();
        self.file_results
            .iter()
            .for_each(|result| *tally.entry((tone(&result.summary), result.summary.label())).or_default() += 1);
        tally
    }

    fn base(result: &FileResult) -> String {
        result.place.as_ref().map(RelPath::url).unwrap_or_default()
    }

    fn parts(result: &FileResult) -> impl Iterator<Item = &'static str> {
        result.outputs.iter().chain([&OutputFile::Record]).map(|part| part.ending())
    }

    fn picture(result: &FileResult) -> Option<&'static str> {
        [OutputFile::Svg, OutputFile::Png]
            .into_iter()
            .find(|part| result.outputs.contains(part))
            .map(OutputFile::ending)
    }

    fn time(result: &FileResult) -> String {
        platform::local_time(result.arrived, "%Y-%m-%d %H:%M:%S")
    }
}
