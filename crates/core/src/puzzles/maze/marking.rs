//! One drawing laid over the problem: what it marks, which marks are its path, and what is wrong with them.

use super::DEAD_ENDS_SHOWN;
use super::cell_set::{CellSet, offsets_where};
use super::contents::family;
use super::drawing::{DOT, Drawing, FLOOR};
use super::layout::Layout;
use super::route::{self, Fault, Faults};
use crate::budget::OutOfTime;
use crate::puzzle::Terms;

pub struct Marking {
    /// The character that the drawing has on each cell of the problem's floor.
    marks: Vec<u8>,
    pub path: CellSet,
    pub faults: Faults,
}

/// Whether a drawing has the problem's size, and floor in the place of none of its walls.
pub fn is_same_maze(layout: &Layout, drawing: &Drawing) -> bool {
    drawing.size() == layout.drawing.size() && keeps_walls(layout, drawing, 0)
}

/// Whether the problem's walls stand in a drawing of its width, from `first_row` down.
pub fn keeps_walls(layout: &Layout, drawing: &Drawing, first_row: usize) -> bool {
    let drawn = &drawing.cells.cells()[first_row * drawing.cells.width()..];
    offsets_where(layout.drawing.cells.cells(), drawn, |set, drawn| (set != FLOOR) & (drawn == FLOOR)).next().is_none()
}

/// Whether a drawing of the problem's size has anything on the problem's floor, apart from the ends.
pub fn has_marks(layout: &Layout, drawing: &Drawing) -> bool {
    let (set, drawn) = (layout.drawing.cells.cells(), drawing.cells.cells());
    offsets_where(set, drawn, |set, drawn| (set == FLOOR) & (drawn != FLOOR)).any(|at| !layout.ends.contains(at))
}

impl Marking {
    /// The drawing must have the problem's size.
    pub fn new(layout: &Layout, drawing: &Drawing, terms: &Terms) -> Result<Self, OutOfTime> {
        let (marks, wall_faults) = marks_on_floor(layout, drawing);
        let (path, route_faults) = choose_path(layout, &marks, terms)?;
        Ok(Self { marks, path, faults: if wall_faults.is_empty() { route_faults } else { wall_faults } })
    }

    pub fn is_right(&self) -> bool {
        self.faults.is_empty()
    }

    /// Whether it stops short of the exit, as each frame of an animation does.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.faults[..], [(Fault::ExitMissed | Fault::NoPath, _)])
    }

    pub fn is_dead_end(&self, at: usize) -> bool {
        self.marks[at] != FLOOR && !self.path.contains(at)
    }

    pub fn has_dead_ends(&self) -> bool {
        marked(&self.marks).any(|at| !self.path.contains(at))
    }

    /// Whether this shows the search for the path in `solution`: it covers all of that path or none of it,
    /// and marks the other cells with a character of their own.
    pub fn shows_search_for(&self, solution: &Self, layout: &Layout) -> bool {
        let path = || solution.path.iter().filter(|&at| !layout.ends.contains(at));
        let mut is_path_mark = [false; 256];
        path().for_each(|at| is_path_mark[usize::from(solution.marks[at])] = true);
        let covered = path().filter(|&at| self.marks[at] != FLOOR).count();
        let mut others = marked(&self.marks).filter(|&at| !solution.path.contains(at)).map(|at| self.marks[at]);
        (covered == 0 || covered == path().count())
            && !self.faults.iter().any(|(fault, _)| matches!(fault, Fault::WallRemoved | Fault::WallAdded))
            && others.all(|mark| !is_path_mark[usize::from(mark)])
    }
}

fn marked(marks: &[u8]) -> impl Iterator<Item = usize> {
    offsets_where(marks, marks, |mark, _| mark != FLOOR)
}

/// What the answer has on the problem's floor, and where it changed a wall.
fn marks_on_floor(layout: &Layout, drawing: &Drawing) -> (Vec<u8>, Faults) {
    let inner_marks = || drawing.marked_offsets().filter(|&(at, _)| !layout.ends.contains(at));
    let has_marks = inner_marks().next().is_some();
    // Dots are floor if the problem's are and something else is the path. They are the path if nothing else is.
    let dots_are_floor = layout.drawing.has_dotted_floor && inner_marks().any(|(_, mark)| mark != DOT);
    let floor_is_marked = drawing.has_dotted_floor && !layout.drawing.has_dotted_floor && !has_marks;
    // Otherwise a cell with the problem's own byte is neither a mark nor a fault.
    let needs_every_cell = floor_is_marked || !drawing.has_wall_bytes_of(&layout.drawing);
    let (set, drawn) = (layout.drawing.cells.cells(), drawing.cells.cells());
    let (mut marks, mut faults) = (vec![FLOOR; drawn.len()], Vec::new());
    for at in offsets_where(set, drawn, move |set, drawn| (set != drawn) | needs_every_cell) {
        let (mark, fault) = match (set[at] != FLOOR, drawing.is_wall_byte(drawn[at]), drawn[at]) {
            (true, true, _) => (FLOOR, None),
            (true, false, mark) => (mark, Some(Fault::WallRemoved)),
            // With nothing else on the floor, even a wall's character may be the mark.
            (false, true, _) if has_marks => (FLOOR, Some(Fault::WallAdded)),
            (false, _, DOT) if dots_are_floor => (FLOOR, None),
            (false, _, FLOOR) if floor_is_marked => (DOT, None),
            (false, _, mark) => (mark, None),
        };
        marks[at] = mark;
        if let Some(fault) = fault.filter(|_| faults.len() < route::MAX_FAULTS) {
            faults.push((fault, drawing.cells.point(at)));
        }
    }
    (marks, faults)
}

/// All marks as the path; or, where two characters share the floor, the one that is not dead ends.
fn choose_path(layout: &Layout, marks: &[u8], terms: &Terms) -> Result<(CellSet, Faults), OutOfTime> {
    let cells = &layout.drawing.cells;
    let with_faults = |mut path: CellSet| {
        for end in [&layout.entry, &layout.exit] {
            // Any letter may name an end, and a marker is on the path as it stands.
            if let [at] = end.opening[..]
                && (marks[cells.offset(at)] != FLOOR || end.marker.is_some())
            {
                path.insert(cells.offset(at));
            }
        }
        route::faults(layout, &path, terms.budget).map(|faults| (path, faults))
    };
    let mut chosen = with_faults(CellSet::of(marks, |mark| mark != FLOOR))?;
    if chosen.1.is_empty() || !terms.allow(DEAD_ENDS_SHOWN) {
        return Ok(chosen);
    }
    let as_written = distinct(marked(marks).filter(|&at| !layout.ends.contains(at)).map(|at| marks[at]));
    let group: fn(u8) -> u8 = if as_written.len() > 2 { family } else { std::convert::identity };
    let Ok(pair) = <[u8; 2]>::try_from(distinct(as_written.into_iter().map(group))) else { return Ok(chosen) };
    // The path's own character leads away from the entry, and its faults are the ones to report.
    let near_entry = layout.entry.opening.iter().flat_map(|&at| std::iter::once(at).chain(cells.neighbours(at)));
    let leading = near_entry.map(|at| group(marks[cells.offset(at)])).find(|mark| pair.contains(mark));
    for character in pair {
        let is_wanted: [bool; 256] = std::array::from_fn(|mark| group(mark as u8) == character);
        let candidate = with_faults(CellSet::of(marks, |mark| is_wanted[usize::from(mark)]))?;
        if candidate.1.is_empty() {
            return Ok(candidate);
        }
        if leading == Some(character) {
            chosen = candidate;
        }
    }
    Ok(chosen)
}

/// Each mark once, in the order of first appearance.
fn distinct(marks: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut is_seen = [false; 256];
    marks.filter(|&mark| !std::mem::replace(&mut is_seen[usize::from(mark)], true)).collect()
}
