//! A way through a maze, in words.

use super::drawing::Drawing;
use super::layout::Layout;
use super::solve::PATH;
use crate::text::listed;

/// In the order of [`Drawing::steps`].
const COMPASS: [&str; 4] = ["east", "south", "west", "north"];
const MOST_LEGS: usize = 40;

/// Such as "3 east, 2 south and 1 west", for a way given by the offsets of its cells.
pub fn legs(drawing: &Drawing, way: &[usize]) -> String {
    let headings: Vec<usize> = way.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
    let mut legs = headings.chunk_by(|a, b| a == b).map(|leg| {
        let heading = drawing.steps().into_iter().zip(COMPASS).find(|&(step, _)| step == leg[0]);
        format!("{} {}", leg.len(), heading.map_or("", |(_, name)| name))
    });
    let first: Vec<String> = legs.by_ref().take(MOST_LEGS).collect();
    listed(first.into_iter().chain(legs.next().map(|_| "so on".to_owned())))
}

/// The offsets of the path that a solver marked, from the entry on. Such a path never touches itself.
pub fn marked_path(layout: &Layout) -> Vec<usize> {
    let (cells, steps) = (&layout.drawing.cells, layout.drawing.steps());
    let is_marked = |&at: &usize| cells.cells().get(at) == Some(&PATH);
    let start = layout.entry.cells.iter().map(|&at| cells.offset(at)).find(is_marked);
    let onward = |&(before, here): &(usize, usize)| {
        let next = steps.map(|step| here.wrapping_add(step)).into_iter().find(|at| *at != before && is_marked(at))?;
        Some((here, next))
    };
    std::iter::successors(start.map(|start| (start, start)), onward).map(|(_, here)| here).collect()
}
