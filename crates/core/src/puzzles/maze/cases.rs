//! The families of test mazes. A size is the number of rooms along the longer side.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::drawing::FLOOR;
use super::generate;
use super::rooms::{Rooms, door_between};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Grid, Point};
use crate::puzzle::{Family, MakeShaped, Testing, search};

const LARGEST: usize = 100;
/// One wall in this many is opened to make loops.
const LOOP_ONE_IN: usize = 6;

pub const TESTING: Testing = Testing {
    extras: &["unsolvable", "unsolvable-loops", "shut-in"],
    common_size: Some(25),
    ..Testing::with_probes([("one-way", 5), ("one-way", 7), ("one-way", 4)])
};

pub static FAMILIES: [Family; 10] = [
    Family {
        name: "one-way",
        aim: "There is one way through, and dead ends must not stay marked.",
        sizes: &[1, 2, 3, 4, 10, 25],
        possible_sizes: 1..=LARGEST,
        make: |size, rng, budget| Ok(tree(size, size, rng, budget)?.text()),
    },
    Family {
        name: "loops",
        aim: "The search must not go round in circles, and must mark one route only.",
        sizes: &[2, 3, 4, 8, 25],
        possible_sizes: 2..=LARGEST,
        make: |size, rng, budget| Ok(with_loops(tree(size, size, rng, budget)?, rng).text()),
    },
    Family {
        name: "unsolvable",
        aim: "With no way through, the answer is `No solution.`",
        sizes: &[2, 3, 6, 25],
        possible_sizes: 2..=LARGEST,
        make: |size, rng, budget| {
            let rooms = tree(size, size, rng, budget)?;
            let door = rng.random_range(1..rooms.way_back().len());
            Ok(blocked(rooms, door).text())
        },
    },
    Family {
        name: "unsolvable-loops",
        aim: "The search must end although there are loops and no way through.",
        sizes: &[3, 5, 10],
        possible_sizes: 3..=LARGEST,
        make: |size, rng, budget| Ok(with_loops(blocked(tree(size, size, rng, budget)?, 1), rng).text()),
    },
    Family {
        name: "shut-in",
        aim: "The first room has no door, so the search ends at once.",
        sizes: &[2, 5],
        possible_sizes: 2..=LARGEST,
        make: |size, rng, budget| {
            let mut rooms = tree(size, size, rng, budget)?;
            rooms.doors().into_iter().take(2).for_each(|door| rooms.set(door, false));
            Ok(rooms.text())
        },
    },
    Family {
        name: "wide",
        aim: "Rows and columns must not be mixed up.",
        sizes: &[3, 8, 60],
        possible_sizes: 3..=LARGEST,
        make: |size, rng, budget| Ok(tree(size.div_ceil(2), size, rng, budget)?.text()),
    },
    Family {
        name: "tall",
        aim: "A maze may have more rows than columns.",
        sizes: &[3, 8, 60],
        possible_sizes: 3..=LARGEST,
        make: |size, rng, budget| Ok(tree(size, size.div_ceil(2), rng, budget)?.text()),
    },
    Family {
        name: "corridor",
        aim: "A maze may be one row or one column of rooms.",
        sizes: &[2, 3, 9, 100],
        possible_sizes: 2..=LARGEST,
        make: |size, rng, budget| {
            let row = tree(1, size, rng, budget)?;
            Ok(if size.is_multiple_of(2) { row } else { row.transposed() }.text())
        },
    },
    Family {
        name: "backwards",
        aim: "The only way through goes north and west too.",
        sizes: &[5, 6, 12],
        possible_sizes: 5..=LARGEST,
        make: |size, rng, budget| {
            let goes_backwards = |rooms: &Rooms| {
                let way = rooms.way_back();
                way.windows(2).any(|step| step[0].row < step[1].row)
                    && way.windows(2).any(|step| step[0].col < step[1].col)
            };
            Ok(search(budget, || Ok(Some(tree(size, size, rng, budget)?).filter(goes_backwards)))?.text())
        },
    },
    Family {
        name: "long",
        aim: "The way passes through nearly every room, which overflows a small stack.",
        sizes: &[9, 25, 99],
        possible_sizes: 3..=LARGEST,
        make: |size, rng, _| Ok(if rng.random() { winding(size) } else { winding(size).transposed() }.text()),
    },
];

pub fn shaped(family: &'static Family, rows: usize, columns: usize) -> Option<MakeShaped> {
    let one_way = move |rng: &mut ChaCha8Rng, budget: &Budget| tree(rows, columns, rng, budget);
    match family.name {
        _ if rows == 0 || columns == 0 => None,
        "wide" | "tall" | "corridor" if rows == columns => None,
        _ if rows == columns => Some(Box::new(move |rng, budget| (family.make)(rows, rng, budget))),
        "one-way" => Some(Box::new(move |rng, budget| Ok(one_way(rng, budget)?.text()))),
        "loops" if rows.min(columns) > 1 => {
            Some(Box::new(move |rng, budget| Ok(with_loops(one_way(rng, budget)?, rng).text())))
        }
        _ => None,
    }
}

/// A maze with just one way between any two rooms.
fn tree(rows: usize, columns: usize, rng: &mut ChaCha8Rng, budget: &Budget) -> Result<Rooms, OutOfTime> {
    let cells = Grid::from_cells(2 * columns + 2, generate::maze(rows, columns, rng, budget)?.into_bytes());
    Ok(Rooms::from_drawing(rows, columns, |at| cells[at] != FLOOR))
}

/// Opens walls between rooms that the entry reaches, so a maze with no way through gains none.
fn with_loops(mut rooms: Rooms, rng: &mut ChaCha8Rng) -> Rooms {
    let (reached, mut walls) = (rooms.reached(), rooms.doors());
    walls.retain(|&door| !rooms.is_open(door) && door.iter().all(|&room| reached[room].is_some()));
    walls.shuffle(rng);
    walls.iter().take(walls.len().div_ceil(LOOP_ONE_IN)).for_each(|&door| rooms.set(door, true));
    rooms
}

/// Closes a door of the way through, counted from the exit and from 1.
fn blocked(mut rooms: Rooms, door: usize) -> Rooms {
    let way = rooms.way_back();
    rooms.set(door_between(way[door - 1], way[door]), false);
    rooms
}

/// Corridors from side to side, joined at alternate ends.
fn winding(size: usize) -> Rooms {
    let mut rooms = Rooms::closed(size, size);
    for door @ [Point { row, col }, below] in rooms.doors() {
        rooms.set(door, below.row == row || col == if row.is_multiple_of(2) { size - 1 } else { 0 });
    }
    rooms
}
