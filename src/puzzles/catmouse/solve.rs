//! Union-find over the rooms, where each region's root knows who lives in it and whether it holds a
//! loop. Removing a wall within a region makes a loop, and joining two regions pools what they hold,
//! so every rule is a question about the two roots.

use super::wall::{Decision, Homes, Proposals, Wall};
use crate::budget::{Budget, OutOfTime};

const MOUSE: u32 = 1;
const CAT: u32 = 2;
const FOOD: u32 = 4;
const LOOP: u32 = 8;
const CONTENTS: u32 = MOUSE | CAT | FOOD | LOOP;
/// Above its contents a root counts its other rooms, so that 0 is a room on its own.
const ONE_ROOM: u32 = 16;
/// Set on a room that is no root. The other bits are then its parent.
const HAS_PARENT: u32 = 1 << 31;

pub struct Regions {
    side: usize,
    rooms: Vec<u32>,
    is_done: bool,
}

impl Regions {
    pub fn new(side: usize) -> Self {
        let (mut rooms, homes) = (vec![0; side * side], Homes::new(side));
        (rooms[homes.mouse], rooms[homes.cat], rooms[homes.food]) = (MOUSE, CAT, FOOD);
        Self { side, rooms, is_done: false }
    }

    /// The root, and what it knows. Halves the way there.
    #[inline]
    fn root(&mut self, mut room: usize) -> (usize, u32) {
        let mut entry = self.rooms[room];
        while entry & HAS_PARENT != 0 {
            let parent = (entry ^ HAS_PARENT) as usize;
            entry = self.rooms[parent];
            if entry & HAS_PARENT != 0 {
                self.rooms[room] = entry;
            }
            room = parent;
        }
        (room, entry)
    }

    /// Decides, and removes the wall if it may go.
    #[inline]
    pub fn propose(&mut self, wall: Wall) -> Decision {
        let [(a, in_a), (b, in_b)] = wall.rooms(self.side).map(|room| self.root(room));
        let contents = (in_a | in_b) & CONTENTS | if a == b { LOOP } else { 0 };
        if contents & MOUSE != 0 && contents & (CAT | LOOP) != 0 {
            return if contents & CAT != 0 { Decision::Cat } else { Decision::Loop };
        }
        let (larger, smaller) = if in_a >= in_b { (a, b) } else { (b, a) };
        let size = if a == b { in_a & !CONTENTS } else { (in_a & !CONTENTS) + (in_b & !CONTENTS) + ONE_ROOM };
        self.rooms[smaller] = larger as u32 | HAS_PARENT;
        self.rooms[larger] = size | contents;
        self.is_done |= contents & (MOUSE | FOOD) == MOUSE | FOOD;
        if self.is_done { Decision::Done } else { Decision::Knock }
    }

    pub fn is_with_mouse(&mut self, room: usize) -> bool {
        self.root(room).1 & MOUSE != 0
    }

    /// Whether the food lies where the mouse will never be let in.
    pub fn is_food_lost(&mut self) -> bool {
        self.root(Homes::new(self.side).food).1 & (CAT | LOOP) != 0
    }
}

pub fn decide(proposals: &Proposals, budget: &Budget) -> Result<Vec<Decision>, OutOfTime> {
    let mut regions = Regions::new(proposals.side);
    let mut decisions = Vec::with_capacity(proposals.walls.len());
    for block in proposals.walls.chunks(4096) {
        budget.check()?;
        decisions.extend(block.iter().map(|&wall| regions.propose(wall)));
    }
    Ok(decisions)
}
