//! The length of a shortest path, which a report gives beside the answer's.

use super::cell_set::CellSet;
use super::drawing::FLOOR;
use super::layout::Layout;
use crate::budget::{Budget, OutOfTime};

/// In cells, both ends included, or `None` if there is no way through. It searches breadth first, a ring at a time.
pub fn shortest_length(layout: &Layout, budget: &Budget) -> Result<Option<usize>, OutOfTime> {
    let (cells, steps) = (&layout.drawing.cells, layout.drawing.steps());
    let mut unseen = CellSet::of(cells.cells(), |cell| cell == FLOOR);
    let mut goals = CellSet::none_of(cells.cells());
    layout.exit.cells.iter().for_each(|&at| goals.insert(cells.offset(at)));
    let mut ring: Vec<usize> = layout.entry.cells.iter().map(|&at| cells.offset(at)).collect();
    ring.retain(|&start| unseen.remove(start));
    let (mut next_ring, mut size, mut length, mut round) = (Vec::new(), ring.len(), 1, 0);
    while size > 0 {
        next_ring.resize(next_ring.len().max(4 * size), 0);
        let mut found = 0;
        for &here in &ring[..size] {
            budget.check_at(round)?;
            round += 1;
            if goals.contains(here) {
                return Ok(Some(length));
            }
            // Each neighbour is written down, and kept only if it is new, since a branch could not be predicted.
            for step in steps {
                let next = here.wrapping_add(step);
                next_ring[found] = next;
                found += usize::from(unseen.remove(next));
            }
        }
        std::mem::swap(&mut ring, &mut next_ring);
        (size, length) = (found, length + 1);
    }
    Ok(None)
}
