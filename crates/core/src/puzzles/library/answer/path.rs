//! Which list of cells is a run's path. A path may come in legs, and other lists may stand beside it.

use super::ReportedRun;
use super::phrase::{has_only, has_word, mentions};
use crate::puzzles::library::coordinates::{self, Coordinates};
use crate::puzzles::library::map::Cell;
use crate::text::{Span, WordList};

pub const BEST_ROUTE: &str = "the shortest route, which is no run";
/// So many cells show whether a list is a walk or the order of a search.
const SAMPLED_CELLS: usize = 100;

const PATH_WORDS: &WordList = &WordList::new("path route way walk trail trajectory");
const EXPECTED: &WordList = &WordList::new("expected");
const MAP_WORDS: &WordList = &WordList::new("map input");
const BEST_WORDS: &WordList = &WordList::new("shortest optimal");
const SEARCH_WORDS: &WordList = &WordList::new(
    "visited explored expanded queue stack frontier open closed zone zones danger dangerous \
                            perceived blocked neighbours neighbors",
);
/// These number the cells of a path that is printed one step to a line.
const MOVE_WORDS: &WordList = &WordList::new("step steps move moves moved moving go goes going harry is at to from");

/// What the words above or before a list call it. A later one here makes it more surely the path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Title {
    /// Cells that are never the path, such as those that a search looked at.
    Other,
    Unknown,
    /// `Shortest path`, which is the run's own only where it has no other.
    Shortest,
    Absent,
    Path,
}

impl Title {
    pub fn of(words: &str) -> Self {
        if !has_word(words) {
            if has_only(words, &[]) { Self::Absent } else { Self::Unknown }
        } else if mentions(words, EXPECTED) {
            Self::Other
        } else if mentions(words, PATH_WORDS) {
            if mentions(words, BEST_WORDS) { Self::Shortest } else { Self::Path }
        } else if mentions(words, SEARCH_WORDS) || mentions(words, BEST_WORDS) {
            Self::Other
        } else if has_only(words, &[MOVE_WORDS]) {
            Self::Absent
        } else {
            Self::Unknown
        }
    }
}

/// Whether the words head the best route for someone who knows the map, as our `Shortest:` does.
pub fn is_best_route(words: &str) -> bool {
    has_word(words) && mentions(words, BEST_WORDS) && !mentions(words, PATH_WORDS)
}

/// Six cells are a map if they are labelled so, or if they are nothing like a walk.
pub fn as_map(cells: &[Coordinates], words: &str) -> Option<[Cell; 6]> {
    let six: [Coordinates; 6] = cells.try_into().ok()?;
    let jumps = coordinates::jumps(cells);
    let is_map = mentions(words, MAP_WORDS) || jumps >= 2;
    let positions: Vec<Cell> = six.iter().map_while(|pair| pair.cell()).collect();
    positions.try_into().ok().filter(|_| is_map && !mentions(words, PATH_WORDS))
}

/// Cells on one line, or on several lines in a row.
pub struct CellList {
    pub title: Title,
    pub cells: Vec<Coordinates>,
    pub span: Span,
    /// Whether its last line had one step only.
    is_step_by_step: bool,
}

impl CellList {
    pub fn new(title: Title, cells: Vec<Coordinates>, span: Span) -> Self {
        Self { title, is_step_by_step: cells.len() <= 2, cells, span }
    }

    /// Takes the cells of the next line, if they carry the list on.
    pub fn carry_on(&mut self, cells: &[Coordinates], span: Span) -> bool {
        let (Some(last), Some(first)) = (self.cells.last(), cells.first()) else { return false };
        let starts_again = cells.len() > 2 && self.cells[0].distance(*first) == 0 && !self.is_step_by_step;
        let follows =
            (self.is_step_by_step && cells.len() <= 2) || last.distance(*first) <= 1 || self.title == Title::Other;
        let is_carried_on = last.is_bracketed == first.is_bracketed && follows && !starts_again;
        if is_carried_on {
            self.cells.extend(cells);
            self.span.end = span.end;
        }
        is_carried_on
    }
}

/// What a list turned out to be.
pub enum ListUse {
    Path,
    Aside(&'static str),
    Unclear,
}

impl ReportedRun {
    /// A list carries the path on, takes the place of a less likely one, or is something else.
    pub(super) fn take_list(&mut self, list: CellList) -> ListUse {
        let CellList { title, cells, .. } = list;
        let same = |a: &Coordinates, b: &Coordinates| a.distance(*b) == 0;
        let shared = self.path.iter().zip(&cells).take_while(|(a, b)| same(a, b)).count();
        let gap = self.path.last().zip(cells.first()).map(|(last, first)| last.distance(*first));
        // With no words to say otherwise, `1,5` below `[1,4]` is a number.
        let is_alike = self.path.last().zip(cells.first()).is_some_and(|(a, b)| a.is_bracketed == b.is_bracketed);
        let is_next_leg = shared == 0
            && (is_alike || title != Title::Absent)
            && match gap {
                Some(0) => title >= Title::Shortest || title == self.path_title,
                Some(1) => title >= Title::Shortest,
                _ => false,
            };
        if title == Title::Other {
            ListUse::Aside("a list of cells that is no path")
        } else if shared == cells.len() && shared > 1 {
            ListUse::Aside("the same path again")
        } else if is_next_leg {
            self.path.extend(cells);
            ListUse::Path
        } else if shared == self.path.len() || (cells.len() > 1 && (title > self.path_title || self.path.len() == 1)) {
            (self.path, self.path_title) = (cells, title);
            ListUse::Path
        } else if title == Title::Shortest && coordinates::jumps(&self.path[..self.path.len().min(SAMPLED_CELLS)]) <= 1
        {
            ListUse::Aside(BEST_ROUTE)
        } else {
            ListUse::Unclear
        }
    }
}
