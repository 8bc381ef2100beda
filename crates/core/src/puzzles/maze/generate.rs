//! A random maze with one way through: a random depth-first walk opens one door into each room, so
//! the doors form a tree.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::drawing::FLOOR;
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Direction, Grid, Point};

pub fn maze(rows: usize, columns: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
    let mut cells = Grid::walled_rooms(rows, columns);
    let mut is_reached = Grid::filled(columns, rows, false);
    // Offsets, since the stack may hold a good part of 25 million rooms.
    let mut stack = vec![0_u32];
    let mut unreached = Vec::with_capacity(Direction::ALL.len());
    for round in 0.. {
        budget.check_at(round)?;
        let Some(here) = stack.last().map(|&offset| is_reached.point(offset as usize)) else { break };
        is_reached[here] = true;
        unreached.clear();
        unreached.extend(is_reached.neighbours(here).filter(|&room| !is_reached[room]));
        if let Some(&next) = unreached.choose(rng) {
            cells[Point::new(here.row + next.row + 1, here.col + next.col + 1)] = FLOOR;
            stack.push(is_reached.offset(next) as u32);
        } else {
            stack.pop();
        }
    }
    cells[Point::new(1, 0)] = FLOOR;
    cells[Point::new(2 * rows - 1, 2 * columns)] = FLOOR;
    Ok(cells.into_text())
}
