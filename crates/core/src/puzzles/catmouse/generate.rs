//! The Monte Carlo system: random proposals until the maze is done, afresh when it no longer can be.
//!
//! Under a plain shuffle, regions with loops close in on the mouse long before it crosses a large
//! grid. So most proposals are drawn from the walls around the mouse's region, and the rest from
//! anywhere, which keeps the other regions small enough to be taken in or walked around.

use std::fmt::Write;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::solve::Regions;
use super::wall::{Decision, LETTERS, Wall};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Direction, Grid, Point};

/// One draw in this many is from anywhere on the grid.
const ANYWHERE: u32 = 7;

pub fn proposals(side: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
    loop {
        budget.check()?;
        if let Some((count, lines)) = attempt(side, rng, budget)? {
            return Ok(format!("{side} {count}\n{lines}"));
        }
    }
}

fn attempt(side: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<Option<(usize, String)>, OutOfTime> {
    let (mut regions, mut is_proposed) = (Regions::new(side), vec![false; 2 * side * side]);
    let mut is_entered = Grid::filled(side, side, false);
    let mut around_mouse = Direction::ALL.map(|direction| (Point::new(0, 0), direction)).to_vec();
    let (mut count, mut lines) = (0, String::new());
    for round in 0.. {
        budget.check_at(round)?;
        if around_mouse.is_empty() || regions.is_food_lost() {
            break;
        }
        let (room, direction) = if rng.random_ratio(1, ANYWHERE) {
            (is_entered.point(rng.random_range(0..side * side)), Direction::ALL[rng.random_range(0..4)])
        } else {
            around_mouse.swap_remove(rng.random_range(0..around_mouse.len()))
        };
        let Some(wall) = Wall::new(room, direction, side) else { continue };
        if !std::mem::replace(&mut is_proposed[wall.index()], true) {
            count += 1;
            // Writing to a string cannot fail.
            let _ = writeln!(lines, "{} {} {}", room.row, room.col, char::from(LETTERS[direction as usize]));
            if regions.propose(wall) == Decision::Done {
                return Ok(Some((count, lines)));
            }
        }
        for room in wall.points(side) {
            if !is_entered[room] && regions.is_with_mouse(is_entered.offset(room)) {
                is_entered[room] = true;
                around_mouse.extend(Direction::ALL.map(|direction| (room, direction)));
            }
        }
    }
    Ok(None)
}
