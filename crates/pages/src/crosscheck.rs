//! The cross-check of a folder's answers.

use askama::Template;
use puzzledrop_core::job::crosscheck::{self, CrossCheck};
use puzzledrop_core::puzzle::{PartResult, Verdict};
use puzzledrop_core::text::{counted, printable};

use super::{VERSION, percent, render, tone};

#[derive(Template)]
#[template(path = "crosscheck.html")]
struct CrossCheckPage<'p> {
    check: &'p CrossCheck<'p>,
    folder: &'p str,
    link: &'p dyn Fn(&crosscheck::File) -> Option<String>,
}

impl CrossCheckPage<'_> {
    fn report(&self, file: &crosscheck::File) -> Option<String> {
        (self.link)(file)
    }

    fn short(&self, input: &str) -> String {
        printable(input.strip_prefix(self.folder).and_then(|rest| rest.strip_prefix('/')).unwrap_or(input)).into_owned()
    }

    fn origin(&self, file: &crosscheck::File) -> String {
        file.origin(self.check.nouns, |input| self.short(input))
    }

    fn names(&self, inputs: &[&str]) -> String {
        // Where all the files have one name, their folders tell them apart.
        let shared = self.check.files.first().and_then(|first| Some(&first.input[first.input.rfind('/')?..]));
        let shared = shared.filter(|name| self.check.files.iter().all(|file| file.input.ends_with(name))).unwrap_or("");
        let names = inputs.iter().map(|input| self.short(input.strip_suffix(shared).unwrap_or(input)));
        names.collect::<Vec<_>>().join(", ")
    }
}

/// A file's four counts with their names, if they differ.
fn labelled<'v>(value: &'v str, labels: &[&'static str]) -> Option<Vec<(&'static str, &'v str)>> {
    let counts = value.split(PartResult::BETWEEN);
    (counts.clone().count() == labels.len()).then(|| labels.iter().copied().zip(counts).collect())
}

/// `folder` is left off the files' names, and `link` gives the address of a file's own report.
pub fn crosscheck(check: &CrossCheck, folder: &str, link: &dyn Fn(&crosscheck::File) -> Option<String>) -> String {
    render(&CrossCheckPage { check, folder, link })
}
