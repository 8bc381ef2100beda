//! One drawing laid over the problem: what it marks, which marks are its path, and what is wrong with them.

use super::DEAD_ENDS_SHOWN;
use super::contents::family;
use super::drawing::{DOT, Drawing, FLOOR};
use super::layout::Layout;
use super::route::{self, Fault, Faults};
use crate::core::budget::OutOfTime;
use crate::core::grid::{Grid, Point};
use crate::core::puzzle::Terms;

pub struct Marking {
    /// The character that the drawing has on each cell of the problem's floor.
    marks: Grid<u8>,
    pub path: Grid<bool>,
    pub faults: Faults,
}

/// Whether a drawing has the problem's size, and floor in the place of none of its walls.
pub fn is_same_maze(layout: &Layout, drawing: &Drawing) -> bool {
    drawing.size() == layout.drawing.size() && keeps_walls(layout, drawing, 0)
}

/// Whether the problem's walls stand in a drawing of its width, from `first_row` down.
pub fn keeps_walls(layout: &Layout, drawing: &Drawing, first_row: usize) -> bool {
    let drawn = &drawing.cells.cells()[first_row * drawing.cells.width()..];
    layout.drawing.cells.cells().iter().zip(drawn).all(|(&set, &drawn)| set == FLOOR || drawn != FLOOR)
}

/// Whether a drawing of the problem's size has anything on the problem's floor, apart from the ends.
pub fn has_marks(layout: &Layout, drawing: &Drawing) -> bool {
    let mut cells = layout.drawing.cells.cells().iter().zip(drawing.cells.cells()).enumerate();
    cells.any(|(offset, (&set, &drawn))| set == FLOOR && drawn != FLOOR && !layout.is_end(drawing.cells.point(offset)))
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

    pub fn is_dead_end(&self, at: Point) -> bool {
        self.marks[at] != FLOOR && !self.path[at]
    }

    /// Whether this shows the search for the path in `solution`: it covers all of that path or none of it,
    /// and marks the other cells with a character of their own.
    pub fn shows_search_for(&self, solution: &Self, layout: &Layout) -> bool {
        let path = || self.marks.points().filter(|&at| solution.path[at] && !layout.is_end(at));
        let mut is_path_mark = [false; 256];
        path().for_each(|at| is_path_mark[usize::from(solution.marks[at])] = true);
        let covered = path().filter(|&at| self.marks[at] != FLOOR).count();
        let mut others = self.marks.points().filter(|&at| !solution.path[at]).map(|at| self.marks[at]);
        (covered == 0 || covered == path().count())
            && !self.faults.iter().any(|(fault, _)| matches!(fault, Fault::WallRemoved | Fault::WallAdded))
            && others.all(|mark| !is_path_mark[usize::from(mark)])
    }
}

/// What the answer has on the problem's floor, and where it changed a wall.
fn marks_on_floor(layout: &Layout, drawing: &Drawing) -> (Grid<u8>, Faults) {
    let has_marks = drawing.marks().any(|(at, _)| !layout.is_end(at));
    // Dots are floor if the problem's are and something else is the path. They are the path if nothing else is.
    let dots_are_floor =
        layout.drawing.has_dotted_floor && drawing.marks().any(|(at, mark)| mark != DOT && !layout.is_end(at));
    let floor_is_marked = drawing.has_dotted_floor && !layout.drawing.has_dotted_floor && !has_marks;
    let mut faults = Vec::new();
    let marks = Grid::from_fn(drawing.width(), drawing.height(), |at| {
        let (fault, mark) = match (layout.drawing.is_wall(at), drawing.is_wall(at), drawing.cells[at]) {
            (true, true, _) => return FLOOR,
            (true, false, mark) => (Fault::WallRemoved, mark),
            // With nothing else on the floor, even a wall's character may be the mark.
            (false, true, _) if has_marks => (Fault::WallAdded, FLOOR),
            (false, _, DOT) if dots_are_floor => return FLOOR,
            (false, _, FLOOR) if floor_is_marked => return DOT,
            (false, _, mark) => return mark,
        };
        if faults.len() < route::MAX_FAULTS {
            faults.push((fault, at));
        }
        mark
    });
    (marks, faults)
}

/// All marks as the path; or, where two characters share the floor, the one that is not dead ends.
fn choose_path(layout: &Layout, marks: &Grid<u8>, terms: &Terms) -> Result<(Grid<bool>, Faults), OutOfTime> {
    let path_of = |is_wanted: &dyn Fn(u8) -> bool| {
        let cells = marks.cells().iter().map(|&mark| mark != FLOOR && is_wanted(mark));
        let mut path = Grid::from_cells(marks.width(), cells.collect());
        for end in [&layout.entry, &layout.exit] {
            // Any letter may name an end, and a marker is on the path as it stands.
            if let [at] = end.opening[..] {
                path[at] = marks[at] != FLOOR || end.marker.is_some();
            }
        }
        route::faults(layout, &path, terms.budget).map(|faults| (path, faults))
    };
    let mut chosen = path_of(&|_| true)?;
    if chosen.1.is_empty() || !terms.allow(DEAD_ENDS_SHOWN) {
        return Ok(chosen);
    }
    let as_written = distinct_marks(layout, marks, std::convert::identity);
    let group: fn(u8) -> u8 = if as_written.len() > 2 { family } else { std::convert::identity };
    let Ok(pair) = <[u8; 2]>::try_from(distinct_marks(layout, marks, group)) else { return Ok(chosen) };
    // The path's own character leads away from the entry, and its faults are the ones to report.
    let near_entry = layout.entry.opening.iter().flat_map(|&at| std::iter::once(at).chain(marks.neighbours(at)));
    let leading = near_entry.map(|at| group(marks[at])).find(|mark| pair.contains(mark));
    for character in pair {
        let candidate = path_of(&|mark| group(mark) == character)?;
        if candidate.1.is_empty() {
            return Ok(candidate);
        }
        if leading == Some(character) {
            chosen = candidate;
        }
    }
    Ok(chosen)
}

fn distinct_marks(layout: &Layout, marks: &Grid<u8>, group: fn(u8) -> u8) -> Vec<u8> {
    let mut distinct = Vec::new();
    for at in marks.points().filter(|&at| marks[at] != FLOOR) {
        if !distinct.contains(&group(marks[at])) && !layout.is_end(at) {
            distinct.push(group(marks[at]));
        }
    }
    distinct
}
