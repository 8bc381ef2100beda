//! Two ways through a maze. Both leave their marks in the cells, which is all the memory of visits
//! that they need, and both enter each cell once.

use std::collections::VecDeque;

use super::Method;
use super::drawing::FLOOR;
use super::ends::End;
use super::layout::Layout;
use crate::budget::{Budget, OutOfTime};

/// Control characters, which no drawing holds.
pub const PATH: u8 = 1;
pub const DEAD_END: u8 = 2;
const GOAL: u8 = 3;
const START: u8 = 4;
/// Plus the direction of the step that led here.
const REACHED: u8 = 5;

fn offsets(layout: &Layout, end: &End) -> Vec<usize> {
    end.cells.iter().map(|&at| layout.drawing.cells.offset(at)).collect()
}

/// Marks a path, and returns how many cells it has. Where there is none, all that the entry reaches is a dead end.
pub fn mark_path(layout: &mut Layout, method: Method, budget: &Budget) -> Result<Option<usize>, OutOfTime> {
    if method == Method::Shortest
        && let Some(path) = shortest(layout, budget)?
    {
        path.iter().for_each(|&at| layout.drawing.cells.cells_mut()[at] = PATH);
        return Ok(Some(path.len()));
    }
    let (steps, starts, mut goals) =
        (layout.drawing.steps(), offsets(layout, &layout.entry), offsets(layout, &layout.exit));
    goals.sort_unstable();
    let cells = layout.drawing.cells.cells_mut();
    // The cells of one opening lie side by side, so the first reaches whatever the others do.
    backtrack(cells, steps, starts[0], &goals, budget)
}

/// `goals` is sorted.
fn backtrack(
    cells: &mut [u8],
    steps: [usize; 4],
    start: usize,
    goals: &[usize],
    budget: &Budget,
) -> Result<Option<usize>, OutOfTime> {
    let goal_range = goals.iter().copied().min().unwrap_or(0)..=goals.iter().copied().max().unwrap_or(0);
    // The way here, and how far along it lie the cells that had another way open.
    let (mut stack, mut forks, mut here) = (Vec::new(), Vec::new(), start);
    let mut has_met_itself = false;
    for round in 0.. {
        budget.check_at(round)?;
        // All four at once and then one branch: which way is open cannot be predicted.
        let beside = |way: usize| cells.get(here.wrapping_add(steps[way])).copied().unwrap_or(PATH);
        let around = u32::from_le_bytes([beside(0), beside(1), beside(2), beside(3)]);
        let (ways, visited) = (bytes_equal(around, FLOOR), bytes_equal(around, DEAD_END));
        has_met_itself |= (cells[here] == FLOOR) & (visited & visited.wrapping_sub(1) != 0);
        // A dead end, until it proves to be on the path.
        cells[here] = DEAD_END;
        if goal_range.contains(&here) && goals.binary_search(&here).is_ok() {
            break;
        }
        if ways == 0 {
            let Some(fork) = forks.pop() else { return Ok(None) };
            here = stack[fork as usize] as usize;
            stack.truncate(fork as usize);
            continue;
        }
        if !ways.is_power_of_two() {
            forks.push(stack.len() as u32);
        }
        stack.push(here as u32);
        here = here.wrapping_add(steps[ways.trailing_zeros() as usize / 8 % 4]);
    }
    stack.push(here as u32);
    stack.iter().for_each(|&at| cells[at as usize] = PATH);
    Ok(Some(if has_met_itself { cut_detours(cells, steps, &stack) } else { stack.len() }))
}

/// The top bit of each of the four bytes that equals `wanted`.
#[inline(always)]
fn bytes_equal(bytes: u32, wanted: u8) -> u32 {
    const LOW_BITS: u32 = 0x7f7f_7f7f;
    let differences = bytes ^ u32::from_le_bytes([wanted; 4]);
    !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
}

/// Where the path comes back beside itself, goes straight to the last cell that it touches.
fn cut_detours(cells: &mut [u8], steps: [usize; 4], path: &[u32]) -> usize {
    let (mut index, mut length) = (0, 1);
    while index + 1 < path.len() {
        let here = path[index] as usize;
        let beside = steps.map(|step| here.wrapping_add(step));
        // Earlier detours are gone, so of the cells behind only the previous one is still marked.
        let mut ahead = beside.iter().filter(|&&at| cells.get(at) == Some(&PATH)).count() - usize::from(index > 0);
        index += 1;
        while ahead > 1 || !beside.contains(&(path[index] as usize)) {
            ahead -= usize::from(beside.contains(&(path[index] as usize)));
            cells[path[index] as usize] = DEAD_END;
            index += 1;
        }
        length += 1;
    }
    length
}

/// Breadth first. The path's offsets, from the exit back to the entry.
fn shortest(layout: &Layout, budget: &Budget) -> Result<Option<Vec<usize>>, OutOfTime> {
    let (steps, mut cells) = (layout.drawing.steps(), layout.drawing.cells.cells().to_vec());
    let mut queue = VecDeque::from(offsets(layout, &layout.entry));
    offsets(layout, &layout.exit).into_iter().for_each(|goal| cells[goal] = GOAL);
    queue.iter().for_each(|&start| cells[start] = START);
    for round in 0.. {
        budget.check_at(round)?;
        let Some(here) = queue.pop_front() else { break };
        for (way, step) in steps.into_iter().enumerate() {
            let next = here.wrapping_add(step);
            match cells.get(next) {
                Some(&FLOOR) => {
                    cells[next] = REACHED + way as u8;
                    queue.push_back(next);
                }
                Some(&GOAL) => {
                    let back = |&at: &usize| Some(at.wrapping_sub(steps[usize::from(cells[at].checked_sub(REACHED)?)]));
                    return Ok(Some(std::iter::once(next).chain(std::iter::successors(Some(here), back)).collect()));
                }
                _ => {}
            }
        }
    }
    Ok(None)
}
