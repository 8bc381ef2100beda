//! Which of several equally near cells to search first.
//!
//! A step is wasted when it crosses a cell already searched, and that happens when a cell is left
//! behind with no unsearched neighbour. So the cell with the fewest goes first, as in Warnsdorff's rule
//! for the knight's tour.

use super::cells::Cells;
use crate::core::puzzles::library::map::Cell;

pub fn most_hemmed_in(candidates: Cells, unsearched: Cells) -> Option<Cell> {
    candidates.iter().min_by_key(|&cell| (Cells::around(cell) & unsearched).len())
}
