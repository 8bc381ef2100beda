//! Union-find over the rooms, where each region's root knows who lives in it and whether it holds a
//! loop. Removing a wall within a region makes a loop, and joining two regions pools what they hold,
//! so every rule is a question about the two roots.

use std::hint::{black_box, select_unpredictable};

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

    /// The room's parent, or the room itself if it is a root.
    #[inline(always)]
    fn up(&self, room: usize) -> usize {
        let entry = self.rooms[room];
        select_unpredictable(entry & HAS_PARENT != 0, (entry ^ HAS_PARENT) as usize, room)
    }

    /// The root, and what it knows. The room then points straight at it.
    #[inline(always)]
    fn root(&mut self, room: usize) -> (usize, u32) {
        // Three steps without a branch nearly always arrive, and how many are needed cannot be predicted.
        let mut root = self.up(self.up(self.up(room)));
        while self.rooms[root] & HAS_PARENT != 0 {
            root = self.up(root);
        }
        let entry = self.rooms[root];
        self.rooms[room] = select_unpredictable(room == root, entry, root as u32 | HAS_PARENT);
        (root, entry)
    }

    /// Decides, and removes the wall if it may go.
    #[inline(always)]
    pub fn propose(&mut self, wall: Wall) -> Decision {
        let [first, second] = wall.rooms(self.side);
        let ((a, in_a), (b, in_b)) = (self.root(first), self.root(second));
        let contents = (in_a | in_b) & CONTENTS | if a == b { LOOP } else { 0 };
        if contents & MOUSE != 0 && contents & (CAT | LOOP) != 0 {
            return if contents & CAT != 0 { Decision::Cat } else { Decision::Loop };
        }
        let (larger, smaller) = select_unpredictable(in_a >= in_b, (a, b), (b, a));
        let size = (in_a & !CONTENTS) + select_unpredictable(a == b, 0, (in_b & !CONTENTS) + ONE_ROOM);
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
    for (index, block) in proposals.walls.chunks(256).enumerate() {
        budget.check_at(index)?;
        // Rooms lie all over memory. Asked for together they come in the time of a few.
        black_box(
            block.iter().flat_map(|wall| wall.rooms(proposals.side)).fold(0, |all, room| all | regions.rooms[room]),
        );
        decisions.extend(block.iter().map(|&wall| regions.propose(wall)));
    }
    Ok(decisions)
}
