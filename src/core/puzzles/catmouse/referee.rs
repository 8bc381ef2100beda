//! Deciding proposals by flooding regions, with nothing taken from the solver.
//!
//! A region only ever passes from unclaimed, to looped, to the cat's, or from unclaimed to the
//! mouse's. So each room is flooded a few times at most, however many walls are proposed.

use super::wall::{Decision, Homes, Wall};
use crate::core::grid::{Direction, Grid};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// Not the mouse's or the cat's, and perhaps with a loop that nobody has looked for yet.
    Nobody,
    Looped,
    Mouse,
    Cat,
}

pub struct Referee {
    owners: Grid<Owner>,
    pub is_open: Vec<bool>,
}

impl Referee {
    pub fn new(side: usize) -> Self {
        let (mut owners, homes) = (Grid::filled(side, side, Owner::Nobody), Homes::new(side));
        (owners.cells_mut()[homes.mouse], owners.cells_mut()[homes.cat]) = (Owner::Mouse, Owner::Cat);
        Self { owners, is_open: vec![false; 2 * side * side] }
    }

    /// Gives the region of `room` to `owner`, and tells whether it holds a loop.
    fn flood(&mut self, room: usize, owner: Owner) -> bool {
        let (mut stack, mut rooms, mut doorways) = (vec![room as u32], 0, 0);
        self.owners.cells_mut()[room] = owner;
        while let Some(here) = stack.pop().map(|room| self.owners.point(room as usize)) {
            rooms += 1;
            for direction in Direction::ALL {
                let is_open =
                    Wall::new(here, direction, self.owners.width()).is_some_and(|wall| self.is_open[wall.index()]);
                let Some(next) = self.owners.step(here, direction).filter(|_| is_open) else { continue };
                doorways += 1;
                if std::mem::replace(&mut self.owners[next], owner) != owner {
                    stack.push(self.owners.offset(next) as u32);
                }
            }
        }
        doorways / 2 >= rooms
    }

    /// The decision, and the rule that gives it.
    pub fn rule(&mut self, wall: Wall) -> (Decision, &'static str) {
        const JOINS_LOOP: (Decision, &str) = (Decision::Loop, "the mouse's region would join one that holds a loop");
        let side = self.owners.width();
        let mut rooms = wall.rooms(side).map(|room| (self.owners.cells()[room], room));
        rooms.sort_by_key(|&(owner, _)| owner as u8);
        match rooms {
            [(Owner::Mouse, _), (Owner::Cat, _)] => return (Decision::Cat, "the cat could then reach the mouse"),
            [(Owner::Mouse, _), (Owner::Mouse, _)] => {
                return (Decision::Loop, "the mouse can reach both rooms already, so its region would hold a loop");
            }
            [(Owner::Looped, _), (Owner::Mouse, _)] => return JOINS_LOOP,
            [(weaker, room), (stronger, _)] if weaker != stronger => {
                let has_loop = self.flood(room, stronger);
                if has_loop && stronger == Owner::Mouse {
                    self.flood(room, Owner::Looped);
                    return JOINS_LOOP;
                }
            }
            _ => {}
        }
        self.is_open[wall.index()] = true;
        if self.owners.cells()[Homes::new(side).food] == Owner::Mouse {
            (Decision::Done, "the wall may go, and the mouse can then reach the food")
        } else {
            (
                Decision::Knock,
                "it brings neither the cat nor a loop to the mouse, and the mouse cannot reach the food yet",
            )
        }
    }
}
