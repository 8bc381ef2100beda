//! Whether marked cells are a path, straight from the rules.
//!
//! A spur is whatever hangs on the rest by one cell and holds no end, which Tarjan's low points find
//! in a corridor of any width. A wall is ringed when it cannot be reached from outside without
//! crossing the marks, diagonal steps allowed.

use std::collections::VecDeque;

use super::ends::End;
use super::layout::Layout;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::grid::{Direction, Grid, Point};
use crate::core::text::Finding;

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
        let (code, message, mend) = match self {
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
        Finding::new(code, message).mend(mend)
    }
}

pub fn faults(layout: &Layout, path: &Grid<bool>, budget: &Budget) -> Result<Faults, OutOfTime> {
    let marked = |end: &End| end.opening.iter().copied().find(|&at| path[at]);
    let markers = [&layout.entry, &layout.exit].iter().filter(|end| end.marker.is_some()).count();
    let is_empty = path.cells().iter().filter(|&&marked| marked).nth(markers).is_none();
    let Some(start) = marked(&layout.entry) else {
        return Ok(vec![(if is_empty { Fault::NoPath } else { Fault::EntryMissed }, layout.entry.cells[0])]);
    };
    let walk = Walk::from(start, layout, path, budget)?;
    let is_reached = |at: Point| walk.order[at] != 0;
    if !layout.exit.opening.iter().any(|&at| is_reached(at)) {
        let is_gap = |&at: &Point| {
            let beside = |reached: bool| path.neighbours(at).any(|next| path[next] && is_reached(next) == reached);
            !path[at] && !layout.drawing.is_wall(at) && beside(true) && beside(false)
        };
        return Ok(vec![match path.points().find(is_gap) {
            Some(gap) => (Fault::Break, gap),
            None if is_empty => (Fault::NoPath, start),
            None if marked(&layout.exit).is_none() => (Fault::ExitMissed, walk.farthest),
            None => (Fault::Break, walk.farthest),
        }]);
    }
    let mut faults: Vec<_> = walk.spurs.iter().map(|&at| (Fault::Spur, at)).collect();
    let begins_stray =
        |&at: &Point| path[at] && !is_reached(at) && !path.neighbours(at).any(|other| other < at && path[other]);
    faults.extend(path.points().filter(begins_stray).map(|at| (Fault::Stray, at)).take(MAX_FAULTS));
    if walk.has_cycle {
        faults.extend(ringed_wall(layout, path, budget)?.map(|at| (Fault::Ring, at)));
    }
    Ok(faults)
}

/// A depth-first walk over the marks.
struct Walk {
    /// From 1, in the order of reaching; 0 where the walk did not come.
    order: Grid<u32>,
    /// The first cell of each spur.
    spurs: Vec<Point>,
    farthest: Point,
    has_cycle: bool,
}

impl Walk {
    fn from(start: Point, layout: &Layout, path: &Grid<bool>, budget: &Budget) -> Result<Self, OutOfTime> {
        let mut walk = Self {
            order: Grid::filled(path.width(), path.height(), 0),
            spurs: vec![],
            farthest: start,
            has_cycle: false,
        };
        let mut ends: Vec<Point> = layout.entry.opening.iter().chain(&layout.exit.opening).copied().collect();
        ends.sort_unstable();
        // Each frame: a cell's offset, the earliest cell that its subtree touches (0 for an end), and the ways tried.
        let mut stack = vec![(path.offset(start) as u32, 0_u32, 0_u8)];
        let (mut reached, mut deepest) = (1, 1);
        walk.order[start] = reached;
        for round in 0.. {
            budget.check_at(round)?;
            let parent = stack.len().checked_sub(2).map(|below| path.point(stack[below].0 as usize));
            let Some((offset, low, tried)) = stack.last_mut() else { break };
            let here = path.point(*offset as usize);
            let Some(&direction) = Direction::ALL.get(usize::from(*tried)) else {
                let low = *low;
                stack.pop();
                if let Some((parent, frame)) = parent.zip(stack.last_mut()) {
                    frame.1 = frame.1.min(low);
                    if low >= walk.order[parent] {
                        walk.add_spur(here);
                    }
                }
                continue;
            };
            *tried += 1;
            let Some(next) = path.step(here, direction).filter(|&next| path[next] && Some(next) != parent) else {
                continue;
            };
            if walk.order[next] != 0 {
                *low = walk.order[next].min(*low);
                walk.has_cycle = true;
                continue;
            }
            reached += 1;
            walk.order[next] = reached;
            stack.push((path.offset(next) as u32, if ends.binary_search(&next).is_ok() { 0 } else { reached }, 0));
            if stack.len() > deepest {
                (deepest, walk.farthest) = (stack.len(), next);
            }
        }
        Ok(walk)
    }

    /// Takes the place of the spurs that hang on this one.
    fn add_spur(&mut self, first: Point) {
        while self.spurs.pop_if(|inner| self.order[*inner] > self.order[first]).is_some() {}
        if self.spurs.len() < MAX_FAULTS {
            self.spurs.push(first);
        }
    }
}

fn ringed_wall(layout: &Layout, path: &Grid<bool>, budget: &Budget) -> Result<Option<Point>, OutOfTime> {
    let (width, height) = (path.width(), path.height());
    let is_on_border = |at: &Point| at.row == 0 || at.col == 0 || at.row == height - 1 || at.col == width - 1;
    let mut is_closed = path.clone();
    let mut queue: VecDeque<Point> = path.points().filter(|at| is_on_border(at) && !path[*at]).collect();
    for round in 0.. {
        budget.check_at(round)?;
        let Some(Point { row, col }) = queue.pop_front() else { break };
        for row in row.saturating_sub(1)..height.min(row + 2) {
            for at in (col.saturating_sub(1)..width.min(col + 2)).map(|col| Point::new(row, col)) {
                if !std::mem::replace(&mut is_closed[at], true) {
                    queue.push_back(at);
                }
            }
        }
    }
    Ok(path.points().find(|&at| !is_closed[at] && layout.drawing.is_wall(at)))
}
