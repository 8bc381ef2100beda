//! The HTML pages. Each is one file that opens from disk, and its templates escape all that users wrote.

mod check;
mod feedback;
mod index;
mod report;
mod stats;

use std::collections::HashMap;

use askama::Template;
pub use check::check;
pub use feedback::{feedback, feedback_text};
pub use index::{Index, STAMP_FILE};
pub use report::{Copies, FileCopy, report};
pub use stats::stats;

use crate::core::job::crosscheck::{self, CrossCheck};
use crate::core::job::{Located, Status, Summary};
use crate::core::puzzle::Verdict;
use crate::core::text::{counted, printable};
use crate::core::version::VERSION;
use crate::inbox::RelPath;
use crate::results::{FileResult, OutputFile};

/// Our templates write to a string and call nothing that fails.
fn render(page: &impl Template) -> String {
    page.render().unwrap_or_default()
}

/// Whether a file is one of these pages, and not somebody's own.
pub fn is_ours(page: &[u8]) -> bool {
    page.starts_with(b"<!doctype html>") && memchr::memmem::rfind(page, b"<footer>puzzledrop ").is_some()
}

/// The class of a result's badge. Each has a sign of its own as well as a colour.
fn tone(summary: &Summary) -> &'static str {
    match (summary.status, summary.verdict) {
        (status, _) if status.needs_a_person() => "act",
        (Status::Unknown, _) => "mute",
        (_, Some(Verdict::Wrong | Verdict::Unreadable)) => "bad",
        (Status::Unsolvable, _) | (_, Some(Verdict::Convention)) => "other",
        _ => "good",
    }
}

/// Whether the headline says no more than the first finding does.
fn repeats_a_finding(summary: &Summary, findings: &[Located]) -> bool {
    findings.first().is_some_and(|first| first.message == summary.headline)
}

fn percent(part: u64, whole: u64) -> u64 {
    (100 * u128::from(part) / u128::from(whole.max(1))) as u64
}

#[derive(Template)]
#[template(path = "crosscheck.html")]
struct CrossCheckPage<'p> {
    check: &'p CrossCheck<'p>,
    /// Where each input's outputs are.
    places: HashMap<&'p str, &'p RelPath>,
    /// Where the page lies, and the folder of the inbox that it is about.
    place: &'p RelPath,
    folder: String,
}

impl CrossCheckPage<'_> {
    fn report(&self, file: &crosscheck::File) -> Option<String> {
        let place = self.places.get(file.input)?;
        let report = if file.verdict?.is_right() { OutputFile::Check } else { OutputFile::CheckPage };
        Some(place.strip(self.place)?.with_ending(report.ending()).url())
    }

    fn short(&self, input: &str) -> String {
        printable(input.strip_prefix(&self.folder).and_then(|rest| rest.strip_prefix('/')).unwrap_or(input))
            .into_owned()
    }

    fn origin(&self, file: &crosscheck::File) -> String {
        file.origin(self.check.nouns, |input| self.short(input))
    }

    fn names(&self, inputs: &[&str]) -> String {
        // Where all the files have one name, their folders tell them apart.
        let shared = self.check.files.first().and_then(|first| Some(&first.input[first.input.rfind('/')?..]));
        let shared = shared.filter(|name| self.check.files.iter().all(|file| file.input.ends_with(name))).unwrap_or("");
        inputs
            .iter()
            .map(|input| self.short(input.strip_suffix(shared).unwrap_or(input)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

pub fn crosscheck(check: &CrossCheck, files: &[&FileResult], folder: &RelPath, place: &RelPath) -> String {
    let places = files.iter().filter_map(|file| Some((file.summary.input.as_str(), file.place.as_ref()?))).collect();
    render(&CrossCheckPage { check, places, place, folder: folder.to_string() })
}
