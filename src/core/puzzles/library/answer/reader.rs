//! Gathering names, outcomes, steps and cells into runs, in one pass over the lines.

use super::facts::{Expected, Facts};
use super::path::{self, CellList, ListUse, Title};
use super::phrase::{self, Phrase};
use super::{Claim, Name, ReportedRun, StepCount, Transcript, steps};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::{Conflict, MAX_TITLE_LINES, past_limit};
use crate::core::puzzles::library::coordinates;
use crate::core::puzzles::library::map::{Cell, Scenario};
use crate::core::text::{Finding, Line, Sort, Span, Text};

/// Several for each map of the largest problem. It bounds memory.
const MAX_RUNS: usize = 500_000;
/// An answer shows its first run within so many lines, even below a menu and a drawing of the map.
const OPENING_LINES: usize = 300;
/// Lines such as `A* steps: 16` may come back to one of so many earlier runs.
const RECENT_RUNS: usize = 3;

pub fn read(text: &Text, budget: &Budget) -> Result<Transcript, OutOfTime> {
    let mut reader = Reader::default();
    reader.read_lines(text.lines(), budget)?;
    Ok(reader.finish())
}

/// Like [`read`], but gives up on a text whose opening lines show no run.
pub fn read_if_likely(text: &Text, budget: &Budget) -> Result<Option<Transcript>, OutOfTime> {
    // Plain maps and the data of other puzzles have no words, so they are turned away unread.
    let has_word =
        |line: Line| line.text.as_bytes().windows(2).take(200).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    if !text.lines().take(OPENING_LINES).any(has_word) {
        return Ok(None);
    }
    let (mut reader, mut lines) = (Reader::default(), text.lines());
    for line in lines.by_ref().take(OPENING_LINES) {
        reader.read_lines([line], budget)?;
        if reader.title_lines > 2 * MAX_TITLE_LINES {
            return Ok(None);
        }
    }
    if !reader.shows_runs() && reader.list.is_none() {
        return Ok(None);
    }
    reader.read_lines(lines, budget)?;
    Ok(Some(reader.finish()).filter(|transcript| transcript.is_evident))
}

#[derive(Default)]
struct Reader {
    transcript: Transcript,
    /// The place of the run that is being read.
    current: Option<usize>,
    /// The cells that the next line may carry on.
    list: Option<CellList>,
    expected: Expected,
    scenario: Option<Scenario>,
    /// A name may head the runs on several maps, so it outlasts a map's line.
    inherited_name: Option<Name>,
    /// The first run that may belong to the latest map, and where that map is quoted.
    first_run_of_map: usize,
    end_of_map: usize,
    /// Lines of words that were not understood, above the first result.
    title_lines: usize,
    has_result: bool,
}

impl Reader {
    fn read_lines<'t>(&mut self, lines: impl IntoIterator<Item = Line<'t>>, budget: &Budget) -> Result<(), OutOfTime> {
        let lines = lines.into_iter().map(Line::trimmed);
        for (round, phrase) in lines.flat_map(phrase::phrases).enumerate() {
            budget.check_at(round)?;
            if self.transcript.runs.len() > MAX_RUNS {
                let why = past_limit(format!("the file is past the limit of {MAX_RUNS} runs")).at(phrase.span);
                self.transcript.account.conflicts.push(Conflict::Possible(why));
                break;
            }
            self.read_phrase(phrase);
        }
        Ok(())
    }

    fn finish(mut self) -> Transcript {
        self.end_list();
        Transcript { is_evident: self.shows_runs(), ..self.transcript }
    }

    /// Whether the runs so far could hardly be anything else, such as prose, source code or a problem's titles.
    fn shows_runs(&self) -> bool {
        let has_several = self.transcript.runs.iter().filter(|run| run.has_result()).nth(1).is_some();
        self.transcript.runs.iter().any(|run| {
            let has_walk = run.path.len() > 2 && 2 * coordinates::jumps(&run.path) < run.path.len() - 1;
            let is_claimed = run.claim.is_some_and(|claim| claim.span.start >= self.end_of_map);
            let is_explicit = run.claim.is_some_and(|claim| claim.is_explicit);
            (has_walk && (run.has_heading() || is_explicit))
                || (run.has_heading() && is_claimed && (is_explicit || has_several))
        })
    }

    fn read_phrase(&mut self, phrase: Phrase) {
        let expected = std::mem::take(&mut self.expected);
        let Phrase { words, cells, span } = phrase;
        if let Some(positions) = path::as_map(&cells, words.text).filter(|_| expected != Expected::Cells(Title::Path)) {
            self.begin_map(positions, span);
            return self.take_facts(Facts::read(words), false, span);
        }
        let mut facts = Facts::read(words);
        let title = match (Title::of(words.text), expected) {
            (Title::Absent, Expected::Cells(heading)) => heading,
            (title, _) => title,
        };
        let carries_on = |list: &mut CellList| list.carry_on(&cells, span);
        if title == Title::Absent && self.list.as_mut().is_some_and(carries_on) {
            return;
        }
        self.end_list();
        if cells.is_empty() && (self.skip_menu(words, &facts, expected) || self.take_number(words, expected)) {
            return;
        }
        if path::is_best_route(words.text) && facts.algorithm.is_none() {
            self.transcript.account.set_aside(span, "the shortest route, which is no run");
            self.expected = if cells.is_empty() { Expected::Cells(Title::Search) } else { Expected::Nothing };
            return;
        }
        if title == Title::Shortest && self.run().is_some_and(|run| !run.path.is_empty()) {
            (facts.claim, facts.steps) = (None, None);
        }
        // One or two cells in a sentence are places, as in `Book found at [7,4]`.
        let is_list =
            cells.len() > 2 || (!cells.is_empty() && (title != Title::Unknown || expected == Expected::Cells(title)));
        if cells.is_empty() {
            self.expected = facts.expectation(words, title, expected);
        }
        if facts.is_empty() && !is_list {
            return self.pass_over(words, title);
        }
        self.take_facts(facts, is_list && title != Title::Search, span);
        self.list = is_list.then(|| CellList::new(title, cells, span));
    }

    fn run(&mut self) -> Option<&mut ReportedRun> {
        self.transcript.runs.get_mut(self.current?)
    }

    fn begin_run(&mut self, span: Span, algorithm: Option<Name>) {
        self.current = Some(self.transcript.runs.len());
        let algorithm = algorithm.or(self.inherited_name.take());
        self.transcript.runs.push(ReportedRun::new(span, algorithm));
    }

    fn begin_map(&mut self, positions: [Cell; 6], span: Span) {
        self.end_list();
        self.transcript.maps.push(positions);
        self.transcript.account.set_aside(span, "a copy of the map");
        (self.expected, self.end_of_map) = (Expected::Scenario, span.end);
        // The map may also stand under the algorithm's name, and then the run goes on.
        if let Some(run) = self.run().filter(|run| run.has_result()) {
            self.inherited_name = run.algorithm.clone();
            self.current = None;
        }
        self.first_run_of_map = self.current.unwrap_or(self.transcript.runs.len());
    }

    /// Whether the line is an item of a menu: `1. Backtracking`, `2. A*`, `3. Quit`.
    fn skip_menu(&mut self, words: Line, facts: &Facts, expected: Expected) -> bool {
        let Some(number) = phrase::list_number(words).filter(|_| facts.claim.is_none() && facts.steps.is_none()) else {
            return false;
        };
        match expected {
            Expected::MenuItem if number > 1 => {}
            Expected::Result { item } if number.checked_sub(1) == Some(item) && facts.offers_choice(words) => {
                let first_item = self.transcript.runs.pop_if(|run| !run.has_result());
                first_item.into_iter().for_each(|run| self.transcript.account.set_aside(run.span, "a menu"));
                self.current = None;
            }
            _ => return false,
        }
        self.transcript.account.set_aside(words.span(), "a menu");
        self.expected = Expected::MenuItem;
        true
    }

    /// Takes a number that stands alone, where the line above says what it is.
    fn take_number(&mut self, words: Line, expected: Expected) -> bool {
        let Some(count) = steps::lone_number(words) else { return false };
        match (expected, self.run()) {
            (Expected::Steps, Some(run)) if run.path.is_empty() => run.take_steps(count),
            (Expected::Scenario, _) => self.scenario = words.text.parse().ok().and_then(Scenario::from_number),
            _ => return false,
        }
        self.transcript.account.mark_used(words.span());
        true
    }

    /// Notes what a line that was not understood may tell a person about its run.
    fn pass_over(&mut self, words: Line, title: Title) {
        let is_wordy = |line: Line| {
            line.segments().any(|part| {
                part.sort == Sort::Prose || part.text.contains(char::is_alphabetic) && part.sort == Sort::Label
            })
        };
        // A legend may stand to the right of a drawing.
        let left_part = Line { text: &words.text[..words.text.floor_char_boundary(17)], ..words };
        let is_drawing = left_part.text.len() >= 9 && !is_wordy(left_part);
        self.title_lines += usize::from(!is_drawing && !self.has_result);
        match self.run() {
            Some(run) if is_drawing => run.drawing_rows += 1,
            Some(run) => run.unread = run.unread.or(Some(words.span())),
            None => {}
        }
        if title == Title::Path {
            self.transcript.account.mark_used(words.span());
        }
    }

    fn take_facts(&mut self, facts: Facts, has_cells: bool, span: Span) {
        self.scenario = facts.scenario.or(self.scenario);
        if let Some(name) = facts.algorithm.clone() {
            self.choose_run(name, &facts, has_cells, span);
        }
        if self.current.is_none() && (facts.claim.is_some() || has_cells) {
            self.begin_run(span, None);
        }
        if let Some(claim) = facts.claim {
            self.take_claim(claim, span);
        }
        let (map, scenario) = (self.transcript.maps.last().copied(), self.scenario);
        let Some(run) = self.run() else { return };
        if run.path.is_empty() && (facts.claim.is_some() || (has_cells && run.claim.is_none())) {
            (run.map, run.scenario) = (map, scenario);
        }
        facts.steps.into_iter().for_each(|count| run.take_steps(count));
        self.has_result |= facts.claim.is_some() || has_cells;
        if !has_cells && !facts.is_empty() {
            self.transcript.account.mark_used(span);
        }
    }

    /// Makes the run of this name the current one: a recent run that lacks what the phrase gives, or a new one.
    fn choose_run(&mut self, name: Name, facts: &Facts, has_cells: bool, span: Span) {
        let gives_something = facts.claim.is_some() || facts.steps.is_some() || has_cells;
        // A name in a sentence does not interrupt a run that has a heading and is still incomplete.
        let is_incomplete =
            |run: &mut ReportedRun| run.has_heading() && run.path.is_empty() && run.is_win() != Some(false);
        if !name.is_heading && !gives_something && self.run().is_some_and(is_incomplete) {
            return;
        }
        let runs = &self.transcript.runs;
        let recent = runs.len().saturating_sub(RECENT_RUNS).max(self.first_run_of_map)..runs.len();
        let latest = recent.rev().find(|&index| runs[index].name() == Some(&*name.text));
        let goes_on = |&index: &usize| {
            let (run, is_current) = (&runs[index], self.current == Some(index));
            if !gives_something {
                return is_current && run.path.is_empty() && run.is_win() != Some(false);
            }
            let repeats = (facts.claim.is_some() && run.claim.is_some()) || (has_cells && !run.path.is_empty());
            !repeats && (is_current || (run.has_result() || !run.steps.is_empty()) && run.is_win() != Some(false))
        };
        match latest.filter(goes_on) {
            Some(index) => {
                self.current = Some(index);
                if name.is_heading {
                    self.transcript.runs[index].algorithm = Some(name);
                }
            }
            None => self.begin_run(span, Some(name)),
        }
    }

    fn take_claim(&mut self, claim: Claim, span: Span) {
        let Some(run) = self.run() else { return };
        let has_path = !run.path.is_empty();
        match run.claim {
            Some(earlier) if earlier.is_explicit && claim.is_explicit && (has_path || !earlier.is_win) => {
                // This is a remark on the run above, or a run that has no name. The checker can tell which.
                if run.algorithm.is_some() || has_path {
                    self.begin_run(span, None);
                }
            }
            Some(earlier) if earlier.is_win == claim.is_win && earlier.is_explicit => return,
            Some(earlier) if earlier.is_win && !claim.is_win && earlier.is_explicit => {
                if (has_path || claim.is_explicit) && self.transcript.account.conflicts.is_empty() {
                    self.transcript.account.conflicts.push(Conflict::Possible(contradiction(claim.span)));
                }
                return;
            }
            Some(earlier) if !earlier.is_win && claim.is_win && !claim.is_explicit => return,
            _ => {}
        }
        if let Some(run) = self.run() {
            run.claim = Some(claim);
        }
    }

    fn end_list(&mut self) {
        let Some(list) = self.list.take() else { return };
        let span = list.span;
        match self.run().map(|run| run.take_list(list)) {
            Some(ListUse::Path) => self.transcript.account.mark_used(span),
            Some(ListUse::Aside(what)) => self.transcript.account.set_aside(span, what),
            Some(ListUse::Unclear) | None => {}
        }
    }
}

pub fn contradiction(span: Span) -> Finding {
    Finding::new("two-answers", "this contradicts the outcome above it").at(span).mend("print one outcome for each run")
}

impl ReportedRun {
    fn take_steps(&mut self, count: StepCount) {
        self.steps.retain(|earlier| earlier.label >= count.label);
        if self.steps.first().is_none_or(|earlier| earlier.label == count.label) {
            self.steps.push(count);
        }
    }
}
