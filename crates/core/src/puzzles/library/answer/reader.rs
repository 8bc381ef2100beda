//! One pass over a program's output, which tells runs from maps, menus, drawings and other lists.

use super::facts::{Expected, Facts};
use super::path::{self, CellList, Title};
use super::phrase::{self, MAX_CELLS, Phrase};
use super::runs::RunBuilder;
use super::{Transcript, steps};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Account, Conflict, MAX_TITLE_LINES, past_limit};
use crate::puzzles::library::map::{SIDE, Scenario};
use crate::text::{Line, Sort, Text};

/// Several for each map of the largest problem. It bounds memory.
const MAX_RUNS: usize = 500_000;
/// So many short phrases are read between two looks at the budget.
const PHRASES_AT_ONCE: usize = 256;
/// An answer shows its first run within so many lines, even below a menu and drawings of the map.
const OPENING_LINES: usize = 300;
/// The program's own prompts come on top of the titles that any file may have.
const MAX_OPENING_REMARKS: usize = 2 * MAX_TITLE_LINES;

pub fn read(text: &Text, budget: &Budget) -> Result<Transcript, OutOfTime> {
    let mut reader = Reader::default();
    reader.read_lines(text.lines(), budget)?;
    Ok(reader.finish())
}

/// Like [`read`], but gives up on a text whose opening lines show no run.
pub fn read_if_likely(text: &Text, budget: &Budget) -> Result<Option<Transcript>, OutOfTime> {
    // Plain maps and the data of other puzzles have no words, so they are turned away unread.
    let has_word = |line: Line| phrase::has_word(&line.text[..line.text.floor_char_boundary(phrase::MAX_WORD_BYTES)]);
    if !text.lines().take(OPENING_LINES).any(has_word) {
        return Ok(None);
    }
    let (mut reader, mut lines) = (Reader::default(), text.lines());
    for line in lines.by_ref().take(OPENING_LINES) {
        reader.read_lines([line], budget)?;
        if reader.opening_remarks > MAX_OPENING_REMARKS {
            return Ok(None);
        }
    }
    if !reader.runs.is_evident() && reader.list.is_none() {
        return Ok(None);
    }
    reader.read_lines(lines, budget)?;
    Ok(Some(reader.finish()).filter(|transcript| transcript.is_evident))
}

#[derive(Default)]
struct Reader {
    runs: RunBuilder,
    /// The cells that the next line may carry on.
    list: Option<CellList>,
    expected: Expected,
    /// Lines of words that were not understood, above the first result.
    opening_remarks: usize,
}

impl Reader {
    fn read_lines<'t>(&mut self, lines: impl IntoIterator<Item = Line<'t>>, budget: &Budget) -> Result<(), OutOfTime> {
        let lines = lines.into_iter().map(Line::trimmed);
        for (round, phrase) in lines.flat_map(phrase::phrases).enumerate() {
            if round % PHRASES_AT_ONCE == 0 || phrase.span.end - phrase.span.start > phrase::MAX_WORD_BYTES {
                budget.check()?;
            }
            if let Some(limit) = self.limit_passed(&phrase) {
                let why = past_limit(format!("the file is past the limit of {limit}")).at(phrase.span);
                self.account().conflicts.push(Conflict::Possible(why));
                break;
            }
            let expected = std::mem::take(&mut self.expected);
            if !self.take_map(&phrase, expected) {
                self.read_phrase(phrase, expected);
            }
        }
        Ok(())
    }

    fn limit_passed(&self, phrase: &Phrase) -> Option<String> {
        let longest_list = self.list.as_ref().map_or(0, |list| list.cells.len()).max(phrase.cells.len());
        if longest_list > MAX_CELLS {
            return Some(format!("{MAX_CELLS} cells in one list"));
        }
        (self.runs.transcript.runs.len() > MAX_RUNS).then(|| format!("{MAX_RUNS} runs"))
    }

    fn finish(mut self) -> Transcript {
        self.end_list();
        Transcript { is_evident: self.runs.is_evident(), ..self.runs.transcript }
    }

    fn account(&mut self) -> &mut Account {
        &mut self.runs.transcript.account
    }

    fn end_list(&mut self) {
        if let Some(list) = self.list.take() {
            self.runs.take_list(list);
        }
    }

    fn read_phrase(&mut self, Phrase { words, cells, span }: Phrase, expected: Expected) {
        let title = match (Title::of(words.text), expected) {
            (Title::Absent, Expected::Cells(heading)) => heading,
            (title, _) => title,
        };
        if title == Title::Absent && self.list.as_mut().is_some_and(|list| list.carry_on(&cells, span)) {
            return;
        }
        self.end_list();

        let mut facts = Facts::read(words);
        if cells.is_empty() && (self.skip_menu(words, &facts, expected) || self.take_number(words, expected)) {
            return;
        }
        if path::is_best_route(words.text) && facts.algorithm.is_none() {
            self.account().set_aside(span, path::BEST_ROUTE);
            self.expected = if cells.is_empty() { Expected::Cells(Title::Other) } else { Expected::Nothing };
            return;
        }
        if title == Title::Shortest && self.runs.current().is_some_and(|run| !run.path.is_empty()) {
            // The run has a path of its own, so this is said of another route.
            (facts.claim, facts.steps) = (None, None);
        }
        if cells.is_empty() {
            self.expected = facts.expectation(words, title, expected);
        }

        // One or two cells in a sentence are places, as in `Book found at [7,4]`.
        let is_announced = title != Title::Unknown || expected == Expected::Cells(title);
        if cells.len() > 2 || (is_announced && !cells.is_empty()) {
            self.runs.take_facts(&facts, title != Title::Other, span);
            self.list = Some(CellList::new(title, cells, span));
        } else if !facts.is_empty() {
            self.runs.take_facts(&facts, false, span);
            self.account().mark_used(span);
        } else {
            self.pass_over(words);
        }
    }

    /// Takes the phrase if it quotes a map.
    fn take_map(&mut self, phrase: &Phrase, expected: Expected) -> bool {
        let positions = path::as_map(&phrase.cells, phrase.words.text);
        let Some(positions) = positions.filter(|_| expected != Expected::Cells(Title::Path)) else { return false };
        self.end_list();
        self.runs.take_map(positions, phrase.span);
        self.runs.take_facts(&Facts::read(phrase.words), false, phrase.span);
        self.account().set_aside(phrase.span, "a copy of the map");
        self.expected = Expected::Scenario;
        true
    }

    /// Sets the line aside if it is an item of a menu: `1. Backtracking`, `2. A*`, `3. Quit`.
    fn skip_menu(&mut self, words: Line, facts: &Facts, expected: Expected) -> bool {
        let Some(number) = phrase::list_number(words).filter(|_| facts.claim.is_none() && facts.steps.is_none()) else {
            return false;
        };
        let first_item = match expected {
            Expected::MenuItem if number > 1 => None,
            Expected::RunOrMenu { item } if number.checked_sub(1) == Some(item) && facts.offers_choice(words) => {
                self.runs.take_back_name()
            }
            _ => return false,
        };
        for item in first_item.into_iter().chain([words.span()]) {
            self.account().set_aside(item, "a menu");
        }
        self.expected = Expected::MenuItem;
        true
    }

    /// Takes a number that stands alone, where the line above says what it is.
    fn take_number(&mut self, words: Line, expected: Expected) -> bool {
        let Some(count) = steps::lone_number(words) else { return false };
        match (expected, self.runs.current()) {
            (Expected::Steps, Some(run)) => run.take_steps(count),
            (Expected::StepsOrPath, Some(run)) if run.path.is_empty() => run.take_steps(count),
            (Expected::Scenario, _) => self.runs.scenario = words.text.parse().ok().and_then(Scenario::from_number),
            _ => return false,
        }
        self.account().mark_used(words.span());
        true
    }

    /// Notes what a line that was not understood may tell a person about its run.
    fn pass_over(&mut self, words: Line) {
        let is_drawing = is_row_of_drawing(words);
        self.opening_remarks += usize::from(!is_drawing && !self.runs.has_result);
        match self.runs.current() {
            Some(run) if is_drawing => run.drawing_rows += 1,
            Some(run) => run.unread = run.unread.or(Some(words.span())),
            None => {}
        }
    }
}

/// Only the width of the grid is looked at, since a legend may stand to its right.
fn is_row_of_drawing(line: Line) -> bool {
    let side = usize::from(SIDE);
    let grid = Line { text: &line.text[..line.text.floor_char_boundary(2 * side - 1)], ..line };
    grid.text.len() >= side && grid.segments().all(|segment| matches!(segment.sort, Sort::Drawing | Sort::Values))
}
