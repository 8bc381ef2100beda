//! The listing of `check -v`: which lines of an answer were used, and which were passed over.

use std::fmt::Write;

use crate::core::puzzle::{Account, Usage};
use crate::core::text::{Span, Text, excerpt};

const MOST_ENTRIES: usize = 200;

/// `claim` is where the answer says that there is no solution, if that was judged.
pub fn listing(account: &Account, claim: Option<Span>, text: &Text) -> String {
    let mut account = account.clone();
    claim.into_iter().for_each(|claim| account.mark_used(claim));
    let understood = account.stretches().iter().map(|&(span, usage)| (span, Some(usage)));
    let mut parts: Vec<_> = understood.chain(account.unused(text).map(|line| (line.span(), None))).collect();
    parts.sort_by_key(|(span, _)| span.start);

    let entries: Vec<_> = parts.chunk_by(|a, b| a.1 == b.1).collect();
    let mut listing = String::from("How the file was read:\n");
    for entry in entries.iter().take(MOST_ENTRIES) {
        let ((first, usage), (last, _)) = (entry[0], entry[entry.len() - 1]);
        let (from, to) = (text.line_number(first.start), text.line_number(last.end.saturating_sub(1)));
        let lines = if from >= to { format!("line {from}") } else { format!("lines {from}-{to}") };
        let what = match usage {
            Some(Usage::Answer) => "used".to_owned(),
            Some(Usage::Aside(what)) => format!("set aside: {what}"),
            None => format!("passed over: {}", excerpt(text.slice(first))),
        };
        let _ = writeln!(listing, "  {lines:<16}{what}");
    }
    if entries.len() > MOST_ENTRIES {
        let _ = writeln!(listing, "  and {} more", entries.len() - MOST_ENTRIES);
    }
    listing
}
