//! The pages about one file, which the program and the web page both show, and the look that all pages share.
//!
//! Each page is one file that opens from disk, and its templates escape all that users wrote.

mod check;
mod crosscheck;

use askama::Template;
pub use check::check;
pub use crosscheck::crosscheck;
use puzzledrop_core::job::{Located, Status, Summary};
use puzzledrop_core::puzzle::{Block, ReportPage, Verdict};
use puzzledrop_core::version::VERSION;

/// A larger drawing would make a page slow.
pub const MOST_SVG_BYTES: usize = 1 << 20;
/// Further findings are folded away, so that they do not bury the picture and the points.
pub const UNFOLDED_FINDINGS: usize = 10;

#[derive(Template)]
#[template(path = "stats.html")]
struct StatsPage<'p> {
    page: &'p ReportPage,
}

/// The page of an experiment's statistics.
pub fn stats(page: &ReportPage) -> String {
    render(&StatsPage { page })
}

/// Our templates write to a string and call nothing that fails.
pub fn render(page: &impl Template) -> String {
    page.render().unwrap_or_default()
}

/// Whether a file is one of these pages, and not somebody's own.
pub fn is_ours(page: &[u8]) -> bool {
    page.starts_with(b"<!doctype html>") && memchr::memmem::rfind(page, b"<footer>puzzledrop ").is_some()
}

/// The class of a result's badge. Each has a sign of its own as well as a colour.
pub fn tone(summary: &Summary) -> &'static str {
    match (summary.status, summary.verdict) {
        (status, _) if status.needs_a_person() => "act",
        (Status::Unknown, _) => "mute",
        (_, Some(Verdict::Wrong | Verdict::Unreadable)) => "bad",
        (Status::Unsolvable, _) | (_, Some(Verdict::Convention)) => "other",
        _ => "good",
    }
}

/// Whether the headline says no more than the first finding does.
pub fn repeats_a_finding(summary: &Summary, findings: &[Located]) -> bool {
    findings.first().is_some_and(|first| first.message == summary.headline)
}

fn percent(part: u64, whole: u64) -> u64 {
    (100 * u128::from(part) / u128::from(whole.max(1))) as u64
}
