//! `NAME.check.html`: what is wrong with one answer, beside its picture and its own lines.

use std::collections::BTreeSet;

use askama::Template;
use puzzledrop_core::job::{Located, Summary};
use puzzledrop_core::picture::Scene;
use puzzledrop_core::text::{Span, Text, printable};

use super::{MOST_SVG_BYTES, UNFOLDED_FINDINGS, VERSION, render, repeats_a_finding, tone};

/// A shorter answer is shown whole.
const MOST_LINES: usize = 60;
const LINES_AROUND_A_FAULT: usize = 2;
const MOST_CHARS_IN_LINE: usize = 200;

#[derive(Template)]
#[template(path = "check.html")]
struct CheckPage<'p> {
    summary: &'p Summary,
    findings: &'p [Located],
    notes: &'p [String],
    picture: Option<String>,
    lines: Vec<ShownLine>,
    has_more_lines: bool,
}

struct ShownLine {
    number: usize,
    text: String,
    is_at_fault: bool,
    follows_gap: bool,
}

pub fn check(
    summary: &Summary,
    findings: &[Located],
    notes: &[String],
    text: Option<&Text>,
    scene: Option<&Scene>,
) -> String {
    let picture = scene.and_then(|scene| scene.svg_within(MOST_SVG_BYTES));
    let (lines, has_more_lines) = text.map(|text| shown_lines(text, findings)).unwrap_or_default();
    render(&CheckPage { summary, findings, notes, picture, lines, has_more_lines })
}

/// The lines around the faults, or else the first ones. It also returns whether more follow.
fn shown_lines(text: &Text, findings: &[Located]) -> (Vec<ShownLine>, bool) {
    let at_fault: BTreeSet<usize> = findings.iter().filter_map(|finding| finding.line).collect();
    let count = text.line_number(text.end().start);
    let around = |&line: &usize| line.saturating_sub(LINES_AROUND_A_FAULT).max(1)..=line + LINES_AROUND_A_FAULT;
    let wanted: BTreeSet<usize> = if count <= MOST_LINES || at_fault.is_empty() {
        (1..=count.min(MOST_LINES)).collect()
    } else {
        at_fault.iter().flat_map(around).collect()
    };
    let last = wanted.last().copied().unwrap_or(0);
    let numbered = (1..=last).zip(text.lines_in(Span::new(0, text.body_span().end)));
    let shown = numbered.filter(|(number, _)| wanted.contains(number)).map(|(number, line)| {
        let start: String = line.text.chars().take(MOST_CHARS_IN_LINE).collect();
        let ellipsis = if start.len() < line.text.len() { "…" } else { "" };
        ShownLine {
            number,
            text: format!("{}{ellipsis}", printable(&start.replace('\t', " "))),
            is_at_fault: at_fault.contains(&number),
            follows_gap: number > 1 && !wanted.contains(&(number - 1)),
        }
    });
    (shown.collect(), last < count)
}

#[cfg(test)]
mod tests {
    use puzzledrop_core::text::Finding;

    use super::*;

    #[test]
    fn a_long_answer_is_shown_around_its_faults() {
        let text = Text::from("K\n".repeat(100).as_str());
        let fault = Located::new(&Finding::new("wrong", "").at(Span::at(2 * 49)), Some(&text));
        let (lines, has_more) = shown_lines(&text, &[fault]);
        let shown: Vec<_> = lines.iter().map(|line| (line.number, line.is_at_fault, line.follows_gap)).collect();
        assert_eq!(
            shown,
            [(48, false, true), (49, false, false), (50, true, false), (51, false, false), (52, false, false)]
        );
        assert!(has_more);
    }
}
