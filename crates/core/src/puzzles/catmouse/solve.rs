//! Union-find over the rooms, where each region's root knows who lives in it and whether it holds a
//! loop. Removing a wall within a region makes a loop, and joining two regions pools what they hold,
//! so every rule is a question about the two roots.

use std::hint::select_unpredictable;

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

const BLOCK: usize = 128;
/// The smaller region joins the larger, which keeps nearly every room this close to its root.
const STEPS_TOGETHER: usize = 4;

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

    /// Points a room straight at one of its ancestors, for the next wall around it.
    #[inline(always)]
    fn shorten(&mut self, room: usize, ancestor: usize) {
        self.rooms[room] = select_unpredictable(room == ancestor, self.rooms[room], ancestor as u32 | HAS_PARENT);
    }

    /// The room's root, and what it knows.
    #[inline(always)]
    fn root(&self, mut room: usize) -> (usize, u32) {
        while self.rooms[room] & HAS_PARENT != 0 {
            room = self.up(room);
        }
        (room, self.rooms[room])
    }

    /// Decides, and removes the wall if it may go.
    pub fn propose(&mut self, wall: Wall) -> Decision {
        self.join(wall.rooms(self.side))
    }

    /// The same for a wall between the regions of two rooms, which need not be its own.
    #[inline(always)]
    fn join(&mut self, [first, second]: [usize; 2]) -> Decision {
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

    pub fn is_with_mouse(&self, room: usize) -> bool {
        self.root(room).1 & MOUSE != 0
    }

    /// Whether the food lies where the mouse will never be let in.
    pub fn is_food_lost(&self) -> bool {
        self.root(Homes::new(self.side).food).1 & (CAT | LOOP) != 0
    }
}

pub fn decide(proposals: &Proposals, budget: &Budget) -> Result<Vec<Decision>, OutOfTime> {
    let mut regions = Regions::new(proposals.side);
    let mut decisions = Vec::with_capacity(proposals.walls.len());
    let mut ancestors = [[0; 2]; BLOCK];
    for (index, block) in proposals.walls.chunks(BLOCK).enumerate() {
        budget.check_at(index)?;
        // Rooms lie all over memory, and how far each is from its root cannot be predicted. So a whole
        // block climbs together, a step at a time, with no branch and no write for a read to wait on.
        ancestors.iter_mut().zip(block).for_each(|(pair, wall)| *pair = wall.rooms(proposals.side));
        for _ in 0..STEPS_TOGETHER {
            ancestors.as_flattened_mut().iter_mut().for_each(|room| *room = regions.up(*room));
        }
        for (wall, pair) in block.iter().zip(&ancestors) {
            let rooms = wall.rooms(proposals.side);
            regions.shorten(rooms[0], pair[0]);
            regions.shorten(rooms[1], pair[1]);
        }
        decisions.extend(ancestors[..block.len()].iter().map(|&pair| regions.join(pair)));
    }
    Ok(decisions)
}
