//! The families of test proposals, and their shrinking. A size is the side of the grid.
//!
//! Most cases open with the few proposals that bring their rule about, and go on at random.

use std::collections::HashSet;
use std::fmt::Write;
use std::ops::Range;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::generate;
use super::wall::{LETTERS, Wall};
use crate::grid::Direction::{East, South};
use crate::grid::{Direction, Grid, Point};
use crate::puzzle::{Family, Form, Sizes, Smaller, Testing, cuts, without};

const LARGEST: usize = 100;

/// A wall as it is proposed, from one of its two sides.
pub type Proposal = (Point, Direction);

pub const TESTING: Testing = Testing {
    forms: &[Form {
        name: "size-alone",
        description: "the size on a line of its own",
        apply: |text| text.replacen(' ', "\n", 1),
    }],
    ..Testing::with_probes([("every-wall", 3), ("to-the-food", 4), ("every-wall", 5)])
};

pub static FAMILIES: [Family; 11] = [
    Family {
        name: "to-the-food",
        aim: "The proposals end when the mouse reaches the food.",
        sizes: &[2, 3, 5, 12, 100],
        possible_sizes: 2..=LARGEST,
        make: generate::proposals,
    },
    Family {
        name: "every-wall",
        aim: "Every inner wall is proposed, in any order and from either side.",
        sizes: &[2, 3, 4, 6, 11, 100],
        possible_sizes: 2..=LARGEST,
        make: |side, rng, _| Ok(with_the_rest(side, Vec::new(), rng)),
    },
    Family {
        name: "cat",
        aim: "A wall between the two regions is C, wherever the cat's and the mouse's meet.",
        sizes: &[3, 4, 7],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, _| {
            Ok(with_the_rest(side, [down(0, 0..1), down(side - 1, 0..1), across(1, 0..side - 1)].concat(), rng))
        },
    },
    Family {
        name: "mouse-loop",
        aim: "A wall between two rooms that the mouse reaches is X, and stays.",
        sizes: &[3, 4, 7],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, _| Ok(with_the_rest(side, ring(0, 0), rng)),
    },
    Family {
        name: "loop-joined",
        aim: "A loop elsewhere is K, but the wall that would join it to the mouse is X.",
        sizes: &[3, 4, 7],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, _| Ok(with_the_rest(side, [ring(1, 0), down(0, 0..1)].concat(), rng)),
    },
    Family {
        name: "loop-passed-on",
        aim: "A region that joins one with a loop has a loop too, whichever of the two is larger.",
        sizes: &[4, 5, 6, 7],
        possible_sizes: 4..=LARGEST,
        make: |side, rng, _| {
            let third = if side.is_multiple_of(2) {
                [down(0, 1..side - 1), across(side - 1, 0..side - 2)].concat()
            } else {
                Vec::new()
            };
            Ok(with_the_rest(side, [ring(1, 1), third, across(1, 0..1), down(0, 0..1)].concat(), rng))
        },
    },
    Family {
        name: "cat-and-loop",
        aim: "Where both C and X apply, it is C.",
        sizes: &[3, 5],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, _| Ok(with_the_rest(side, [ring(0, side - 2), across(0, 0..side - 2)].concat(), rng)),
    },
    Family {
        name: "cat-at-food",
        aim: "The cat may reach the food. The wall that then leads the mouse there is C, not D.",
        sizes: &[2, 3, 5],
        possible_sizes: 2..=LARGEST,
        make: |side, rng, _| Ok(with_the_rest(side, [down(side - 1, 0..side - 1), way_to_food(side)].concat(), rng)),
    },
    Family {
        name: "loop-at-food",
        aim: "The wall that leads the mouse to the food and to a loop is X, not D.",
        sizes: &[3, 5],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, _| Ok(with_the_rest(side, [ring(side - 2, side - 2), way_to_food(side)].concat(), rng)),
    },
    Family {
        name: "after-done",
        aim: "After the first D, every wall that may go is D too, and C and X still apply.",
        sizes: &[3, 4, 8],
        possible_sizes: 3..=LARGEST,
        make: |side, rng, _| {
            Ok(with_the_rest(side, [way_to_food(side), across(0, 1..2), across(1, 0..1), down(1, 1..2)].concat(), rng))
        },
    },
    Family {
        name: "never-done",
        aim: "The proposals may end before the mouse reaches the food.",
        sizes: &[2, 4, 9],
        possible_sizes: 2..=LARGEST,
        make: |side, rng, _| {
            let mut walls = shuffled_walls(side, rng);
            walls.retain(|&(room, way)| way.step(room, side, side) != Some(Point::new(side - 1, side - 1)));
            Ok(from_either_side(side, walls, rng))
        },
    },
];

/// The walls east of those rooms of a row.
fn across(row: usize, columns: Range<usize>) -> Vec<Proposal> {
    columns.map(|col| (Point::new(row, col), East)).collect()
}

/// The walls south of those rooms of a column.
fn down(col: usize, rows: Range<usize>) -> Vec<Proposal> {
    rows.map(|row| (Point::new(row, col), South)).collect()
}

/// The four walls of the smallest loop, by its top left room.
fn ring(row: usize, col: usize) -> Vec<Proposal> {
    [across(row, col..col + 1), down(col, row..row + 1), down(col + 1, row..row + 1), across(row + 1, col..col + 1)]
        .concat()
}

fn way_to_food(side: usize) -> Vec<Proposal> {
    [down(0, 0..side - 1), across(side - 1, 0..side - 1)].concat()
}

fn shuffled_walls(side: usize, rng: &mut ChaCha8Rng) -> Vec<Proposal> {
    let rooms = Grid::filled(side, side, ()).points();
    let mut walls = valid(side, rooms.flat_map(|room| [(room, East), (room, South)]));
    walls.shuffle(rng);
    walls
}

fn with_the_rest(side: usize, opening: Vec<Proposal>, rng: &mut ChaCha8Rng) -> String {
    from_either_side(side, valid(side, opening.into_iter().chain(shuffled_walls(side, rng))), rng)
}

fn from_either_side(side: usize, mut proposals: Vec<Proposal>, rng: &mut ChaCha8Rng) -> String {
    for (room, way) in &mut proposals {
        if let Some(beyond) = way.step(*room, side, side).filter(|_| rng.random()) {
            (*room, *way) = (beyond, way.opposite());
        }
    }
    text(side, &proposals)
}

/// Leaves out outer walls, and walls that were proposed before.
fn valid(side: usize, proposals: impl Iterator<Item = Proposal>) -> Vec<Proposal> {
    let mut seen = HashSet::new();
    proposals.filter(|&(room, way)| Wall::new(room, way, side).is_some_and(|wall| seen.insert(wall.index()))).collect()
}

fn text(side: usize, proposals: &[Proposal]) -> String {
    proposals.iter().fold(format!("{side} {}\n", proposals.len()), |mut text, &(room, way)| {
        let _ = writeln!(text, "{} {} {}", room.row, room.col, char::from(LETTERS[way as usize]));
        text
    })
}

/// Fewer proposals, and then a smaller grid. Each proposal keeps the side that it was made from.
pub fn smaller(side: usize, proposals: Vec<Proposal>, sizes: &Sizes) -> Smaller<'_> {
    let all = proposals.clone();
    let fewer = cuts(all.len()).map(move |cut| text(side, &without(&all, cut)));
    // A cut takes away the gaps between neighbouring rows and columns, whose rooms then merge.
    let same_width = move |rows: Range<usize>| cuts(side - 1).filter(move |columns| columns.len() == rows.len());
    let crops =
        cuts(side - 1).flat_map(move |rows| same_width(rows.clone()).map(move |columns| (rows.clone(), columns)));
    let merged = crops.filter(move |(rows, _)| sizes.allow(side - rows.len())).filter_map(move |(rows, columns)| {
        let moved = |at: usize, gaps: &Range<usize>| at - (at.clamp(gaps.start, gaps.end) - gaps.start);
        let place = |room: Point| Point::new(moved(room.row, &rows), moved(room.col, &columns));
        let stays =
            |&&(room, way): &&Proposal| way.step(room, side, side).is_some_and(|beyond| place(beyond) != place(room));
        let kept = valid(side - rows.len(), proposals.iter().filter(stays).map(|&(room, way)| (place(room), way)));
        (!kept.is_empty()).then(|| text(side - rows.len(), &kept))
    });
    Box::new(fewer.chain(merged))
}
