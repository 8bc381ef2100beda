//! The listing of `check -v`: which lines of an answer were used, and which were passed over.

use std::fmt::Write;

use crate::puzzle::{Account, Usage};
use crate::text::{Span, Text, excerpt};

const MOST_ENTRIES: usize = 200;

/// `claim` is where the answer says that there is no solution, if that was judged.
pub fn listing(account: &Account, claim: Option<Span>, text: &Text) -> String {
    let mut account = account.clone();
    claim.into_iter().for_each(|claim| account.mark_used(claim));
    let mut understood = account.stretches().map(|(span, usage)| (span, Some(usage))).peekable();
    let mut unused = account.unused(text).map(|line| (line.span(), None)).peekable();
    let in_order = std::iter::from_fn(|| {
        let next_unused = unused.peek().map_or(usize::MAX, |(span, _)| span.start);
        understood.next_if(|(span, _)| span.start <= next_unused).or_else(|| unused.next())
    });
    let mut parts = in_order.peekable();
    // An entry is a run of parts with one usage: its first part, its last, and the usage.
    let mut entries = std::iter::from_fn(|| {
        let (first, usage) = parts.next()?;
        let rest = std::iter::from_fn(|| parts.next_if(|&(_, other)| other == usage));
        Some((first, rest.last().map_or(first, |(last, _)| last), usage))
    });

    let mut listing = String::from("How the file was read:\n");
    for (first, last, usage) in entries.by_ref().take(MOST_ENTRIES) {
        let (from, to) = (text.line_number(first.start), text.line_number(last.end.saturating_sub(1)));
        let lines = if from >= to { format!("line {from}") } else { format!("lines {from}-{to}") };
        let what = match usage {
            Some(Usage::Answer) => "used".to_owned(),
            Some(Usage::Aside(what)) => format!("set aside: {what}"),
            None => format!("passed over: {}", excerpt(text.slice(first))),
        };
        let _ = writeln!(listing, "  {lines:<16}{what}");
    }
    let more = entries.count();
    if more > 0 {
        let _ = writeln!(listing, "  and {more} more");
    }
    listing
}
