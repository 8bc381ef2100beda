//! Whether marked cells are a path, straight from the rules.
//!
//! A spur is whatever hangs on the rest by one cell and holds no end, which Tarjan's low points find
//! in a corridor of any width. A wall is ringed when it cannot be reached from outside without
//! crossing the marks, diagonal steps allowed.

use std::collections::VecDeque;

use super::cell_set::CellSet;
use super::drawing::FLOOR;
use super::ends::End;
use super::layout::Layout;
use crate::budget::{Budget, OutOfTime};
use crate::grid::Point;
use crate::text::Finding;

/// Well past what a report shows, and a bound on memory.
pub const MAX_FAULTS: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    WallRemoved,
    WallAdded,
    NoPath,
    EntryMissed,
    ExitMissed,
    Break,
    Stray,
    Spur,
    Ring,
}

pub type Faults = Vec<(Fault, Point)>;

impl Fault {
    /// `shown` is the character at the fault.
    pub fn finding(self, shown: &str) -> Finding {
        let (code, message, hint) = match self {
            Self::WallRemoved if shown == " " => {
                ("changed-wall", "a wall of the maze is missing here", "leave the walls as they were")
            }
            Self::WallRemoved => ("changed-wall", "a mark stands where the maze has a wall", "go round the walls"),
            Self::WallAdded => {
                ("changed-wall", "a wall stands where the maze has floor", "leave the walls as they were")
            }
            Self::NoPath => {
                ("no-path", "no path is marked", "mark each cell from the entry to the exit, with # for example")
            }
            Self::EntryMissed => ("broken-path", "the path does not begin at the entry", "mark the entry too"),
            Self::ExitMissed => {
                ("broken-path", "the path does not reach the exit", "mark every cell up to the exit, and the exit too")
            }
            Self::Break => {
                ("broken-path", "the path is broken here", "mark every cell on the way; there are no diagonal steps")
            }
            Self::Stray => ("stray-mark", "this mark is not joined to the path", "leave all other floor blank"),
            Self::Spur => ("spur", "the marks branch off into a dead end here", "unmark a cell when backing out of it"),
            Self::Ring => ("two-routes", "the marks pass on both sides of this wall", "mark one route only"),
        };
        Finding::new(code, message).hint(hint)
    }
}

pub fn faults(layout: &Layout, path: &CellSet, budget: &Budget) -> Result<Faults, OutOfTime> {
    let (cells, steps) = (&layout.drawing.cells, layout.drawing.steps());
    let first_in =
        |set: &CellSet, end: &End| end.opening.iter().map(|&at| cells.offset(at)).find(|&at| set.contains(at));
    let markers = [&layout.entry, &layout.exit].iter().filter(|end| end.marker.is_some()).count();
    let is_empty = path.iter().nth(markers).is_none();
    let Some(start) = first_in(path, &layout.entry) else {
        return Ok(vec![(if is_empty { Fault::NoPath } else { Fault::EntryMissed }, layout.entry.cells[0])]);
    };
    let walk = Walk::from(start, layout, path, budget)?;
    let unreached = || path.iter().filter(|&at| !walk.reached.contains(at));
    if first_in(&walk.reached, &layout.exit).is_none() {
        let beside = |at: usize| steps.into_iter().map(move |step| at.wrapping_add(step));
        let is_gap = |&at: &usize| {
            beside(at).any(|next| walk.reached.contains(next))
                && !path.contains(at)
                && cells.cells().get(at) == Some(&FLOOR)
        };
        let (fault, at) = match unreached().flat_map(beside).filter(is_gap).min() {
            Some(gap) => (Fault::Break, gap),
            None if is_empty => (Fault::NoPath, start),
            None if first_in(path, &layout.exit).is_none() => (Fault::ExitMissed, walk.farthest),
            None => (Fault::Break, walk.farthest),
        };
        return Ok(vec![(fault, cells.point(at))]);
    }
    let mut faults: Vec<_> = walk.spurs.iter().map(|spur| (Fault::Spur, cells.point(spur.offset as usize))).collect();
    let [_, _, west, north] = steps;
    let begins_stray = |&at: &usize| !path.contains(at.wrapping_add(west)) && !path.contains(at.wrapping_add(north));
    faults.extend(unreached().filter(begins_stray).map(|at| (Fault::Stray, cells.point(at))).take(MAX_FAULTS));
    if walk.has_cycle {
        faults.extend(ringed_wall(layout, path, budget)?.map(|at| (Fault::Ring, at)));
    }
    Ok(faults)
}

/// A depth-first walk over the marks.
struct Walk {
    reached: CellSet,
    /// The first cell of each spur.
    spurs: Vec<Visit>,
    farthest: usize,
    has_cycle: bool,
}

/// A cell on the walk's stack.
#[derive(Clone, Copy)]
struct Visit {
    offset: u32,
    /// From 1, in the order of reaching.
    order: u32,
    /// The earliest cell that its subtree touches, or 0 if that holds an end.
    low: u32,
    /// A bit for each direction in which a mark is still to be tried.
    ways: u8,
}

impl Walk {
    fn from(start: usize, layout: &Layout, path: &CellSet, budget: &Budget) -> Result<Self, OutOfTime> {
        let reached = CellSet::none_of(layout.drawing.cells.cells());
        let mut walk = Self { reached, spurs: Vec::new(), farthest: start, has_cycle: false };
        let (steps, rank, mut orders) = (layout.drawing.steps(), path.ranks(), vec![0; path.count()]);
        let ways_from =
            |at: usize| (0..4).fold(0, |ways, way| ways | u8::from(path.contains(at.wrapping_add(steps[way]))) << way);
        let mut stack = vec![Visit { offset: start as u32, order: 1, low: 0, ways: ways_from(start) }];
        let (mut order, mut deepest) = (1, 1);
        orders[rank(start)] = order;
        walk.reached.insert(start);
        for round in 0.. {
            budget.check_at(round)?;
            let Some(here) = stack.last_mut() else { break };
            if here.ways == 0 {
                let finished = *here;
                stack.pop();
                if let Some(parent) = stack.last_mut() {
                    parent.low = parent.low.min(finished.low);
                    if finished.low >= parent.order {
                        walk.add_spur(finished);
                    }
                }
                continue;
            }
            let way = here.ways.trailing_zeros() as usize % 4;
            here.ways &= here.ways - 1;
            let next = (here.offset as usize).wrapping_add(steps[way]);
            if walk.reached.contains(next) {
                here.low = here.low.min(orders[rank(next)]);
                walk.has_cycle = true;
                continue;
            }
            order += 1;
            orders[rank(next)] = order;
            walk.reached.insert(next);
            let (low, way_back) = (if layout.ends.contains(next) { 0 } else { order }, (way + 2) % 4);
            stack.push(Visit { offset: next as u32, order, low, ways: ways_from(next) & !(1 << way_back) });
            if stack.len() > deepest {
                (deepest, walk.farthest) = (stack.len(), next);
            }
        }
        Ok(walk)
    }

    /// Takes the place of the spurs that hang on this one.
    fn add_spur(&mut self, first: Visit) {
        while self.spurs.pop_if(|inner| inner.order > first.order).is_some() {}
        if self.spurs.len() < MAX_FAULTS {
            self.spurs.push(first);
        }
    }
}

fn ringed_wall(layout: &Layout, path: &CellSet, budget: &Budget) -> Result<Option<Point>, OutOfTime> {
    let cells = &layout.drawing.cells;
    let mut enclosed = CellSet::of(cells.cells(), |_| true);
    for at in path.iter() {
        enclosed.remove(at);
    }
    // The line feeds lie beside both the left border and the right one, and join them to the outside.
    let (stride, size) = (cells.width(), cells.cells().len());
    let outside = (0..stride).chain(size - stride..size).chain((stride - 1..size).step_by(stride));
    let mut queue: VecDeque<usize> = outside.filter(|&at| enclosed.remove(at)).collect();
    for round in 0.. {
        budget.check_at(round)?;
        let Some(here) = queue.pop_front() else { break };
        for middle in [here.wrapping_sub(stride), here, here + stride] {
            for at in [middle.wrapping_sub(1), middle, middle.wrapping_add(1)] {
                if enclosed.remove(at) {
                    queue.push_back(at);
                }
            }
        }
    }
    Ok(enclosed.iter().find(|&at| cells.cells()[at] != FLOOR).map(|at| cells.point(at)))
}
