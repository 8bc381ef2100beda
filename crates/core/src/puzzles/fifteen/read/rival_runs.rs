//! Telling appended runs, which repeat a program's output, from rivals such as `My output` and `Expected`.

use std::collections::HashSet;

use crate::budget::{Budget, OutOfTime};
use crate::puzzle::Conflict;
use crate::puzzles::fifteen::board_index::BoardIndex;
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::puzzles::fifteen::solution_file::SolutionFile;
use crate::text::{Finding, Span, Text};

/// So many lines with words are compared above and below a run.
const MOST_HEADING_LINES: usize = 10_000;

/// The doubt that arises where an earlier run disagrees with the last, and stands under another heading.
pub fn rival_run(file: &SolutionFile, text: &Text, budget: &Budget) -> Result<Option<Conflict>, OutOfTime> {
    if file.earlier_boards.is_empty() {
        return Ok(None);
    }
    let latest = BoardIndex::new(&file.boards, budget)?;
    for (index, printed) in file.earlier_boards.iter().enumerate().rev() {
        budget.check_at(index)?;
        let again =
            printed.board().ok().and_then(|board| latest.first(board)).map(|first| &file.boards[latest.last(first)]);
        if let Some(again) = again.filter(|again| disagree(printed, again, text)) {
            return Ok(under_another_heading(file, index, again, text));
        }
    }
    Ok(None)
}

/// The doubt about the earlier board at `index`, which disagrees with `again`, if their runs' headings differ.
fn under_another_heading(file: &SolutionFile, index: usize, again: &PrintedBoard, text: &Text) -> Option<Conflict> {
    let (earlier, body) = (&file.earlier_boards, text.body_span());
    let (previous, first, last) = (earlier.last()?, file.boards.first()?, file.boards.last()?);
    let start = earlier[..=index].iter().rposition(|printed| printed.board() == first.board()).unwrap_or(0);
    let above_rival = earlier[..start].last().map_or(body.start, |printed| printed.extent().end);

    // What the program prints after its last board stands above the next run too, but is no heading.
    let closing = wordings(Span::new(last.extent().end, body.end), text);
    let rival_heading = &wordings(Span::new(above_rival, earlier[start].first_row().start), text) - &closing;
    let last_heading = &wordings(Span::new(previous.extent().end, first.first_row().start), text) - &closing;
    // A title, such as the author's name, stands above the first run alone.
    let has_own_heading = rival_heading.difference(&last_heading).any(|wording| wording.ends_with(':'));
    if last_heading.is_subset(&rival_heading) && !has_own_heading {
        return None;
    }
    let line = text.line_number(earlier[index].first_row().start);
    let message = format!("this board has other values from line {line} on, under another heading");
    let finding = Finding::new("two-answers", message).at(again.first_row()).hint("hand in your program's output only");
    Some(Conflict::Possible(finding))
}

fn disagree(one: &PrintedBoard, other: &PrintedBoard, text: &Text) -> bool {
    let digits = |span: Span| text.slice(span).bytes().filter(u8::is_ascii_digit);
    one.values().any(|(quantity, span)| other.value(quantity).is_some_and(|again| digits(span).ne(digits(again))))
}

/// The lines with words in them, cut down to their letters and colons.
fn wordings(span: Span, text: &Text) -> HashSet<String> {
    let worded = text.lines_in(span).filter(|line| line.text.contains(char::is_alphabetic));
    worded
        .take(MOST_HEADING_LINES)
        .map(|line| line.text.chars().filter(|&c| c.is_alphabetic() || c == ':').collect())
        .collect()
}
