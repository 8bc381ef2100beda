//! Deciding proposals by flooding regions, with nothing taken from the solver.
//!
//! A region only ever passes from unclaimed, to looped, to the cat's, or from unclaimed to the
//! mouse's. So each room is flooded a few times at most, however many walls are proposed.

use std::hint::select_unpredictable;

use super::wall::{Homes, Proposals, Ruling, Wall};
use crate::budget::{Budget, OutOfTime};

/// The ruling on each proposal. They are worked out for the first answer, and kept for the others.
pub fn rulings<'p>(proposals: &'p Proposals, budget: &Budget) -> Result<&'p [Ruling], OutOfTime> {
    let rule_on_all = || {
        let (mut referee, mut rulings) = (Referee::new(proposals.side), Vec::with_capacity(proposals.walls.len()));
        for (round, &wall) in proposals.walls.iter().enumerate() {
            budget.check_at(round)?;
            rulings.push(referee.rule(wall, budget)?);
        }
        Ok(rulings)
    };
    proposals.rulings.get(budget, rule_on_all).map(Vec::as_slice)
}

/// A room is one byte, so that a million of them stay in the processor's cache. The low bits are its
/// open doors: east, south, west and north.
const DOORS: u8 = 0x0f;
/// The other bits are its owner, of which the larger takes over from the smaller.
const OWNER: u8 = !DOORS;
/// Not the mouse's or the cat's, and perhaps with a loop that nobody has looked for yet.
const NOBODY: u8 = 0x00;
const LOOPED: u8 = 0x10;
const MOUSE: u8 = 0x20;
const CAT: u8 = 0x30;

struct Referee {
    side: usize,
    rooms: Vec<u8>,
    /// The rooms of one flood, in the order of reaching, and a spare place.
    queue: Vec<u32>,
}

impl Referee {
    fn new(side: usize) -> Self {
        let (mut rooms, homes) = (vec![NOBODY; side * side], Homes::new(side));
        (rooms[homes.mouse], rooms[homes.cat]) = (MOUSE, CAT);
        Self { side, rooms, queue: vec![0; side * side + 1] }
    }

    /// Gives the region of `room` to `owner`, and tells whether it holds a loop.
    fn flood(&mut self, room: usize, owner: u8, budget: &Budget) -> Result<bool, OutOfTime> {
        let steps = [1, self.side, 1_usize.wrapping_neg(), self.side.wrapping_neg()];
        let (rooms, queue) = (self.rooms.as_mut_slice(), self.queue.as_mut_slice());
        let (mut flooded, mut queued, mut doorways) = (0, 1, 0);
        rooms[room] = rooms[room] & DOORS | owner;
        queue[0] = room as u32;
        while flooded < queued {
            budget.check_at(flooded)?;
            let here = queue[flooded] as usize;
            let doors = rooms[here];
            flooded += 1;
            // Which doors are open cannot be predicted. So a closed one leads back here, and needs no branch.
            for (way, step) in steps.into_iter().enumerate() {
                let is_open = (doors >> way) & 1 != 0;
                let next = select_unpredictable(is_open, here.wrapping_add(step), here);
                let before = rooms[next];
                rooms[next] = before & DOORS | owner;
                queue[queued] = next as u32;
                queued += usize::from(before & OWNER != owner);
                doorways += usize::from(is_open);
            }
        }
        Ok(doorways / 2 >= flooded)
    }

    #[inline]
    fn rule(&mut self, wall: Wall, budget: &Budget) -> Result<Ruling, OutOfTime> {
        let [first, second] = wall.rooms(self.side);
        let (one, other) = (self.rooms[first] & OWNER, self.rooms[second] & OWNER);
        if one != other {
            let room = if one < other { first } else { second };
            match (one.min(other), one.max(other)) {
                (MOUSE, CAT) => return Ok(Ruling::LetsCatIn),
                (LOOPED, MOUSE) => return Ok(Ruling::JoinsLoop),
                (_, stronger) => {
                    let has_loop = self.flood(room, stronger, budget)?;
                    if has_loop && stronger == MOUSE {
                        self.flood(room, LOOPED, budget)?;
                        return Ok(Ruling::JoinsLoop);
                    }
                }
            }
        } else if one == MOUSE {
            return Ok(Ruling::MakesLoop);
        }
        // The first room opens to the east or the south, and the second to the west or the north.
        let door = 1 << u8::from(second != first + 1);
        self.rooms[first] |= door;
        self.rooms[second] |= door << 2;
        let has_food = self.rooms[Homes::new(self.side).food] & OWNER == MOUSE;
        Ok(if has_food { Ruling::ReachesFood } else { Ruling::Harmless })
    }
}
