//! The families of test maps, and their shrinking. Each case is one map, in either scenario.
//!
//! A student's program cannot see the map, so a case is either impossible or won by our own blind players.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::map::{Cell, Map, SIDE, Scenario};
use super::play::{self, Algorithm, Cells, Outcome};
use super::{generate, shortest, write};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Family, MakeCase, Smaller, Testing, cuts, search, without};

const SIZE: usize = SIDE as usize;

const fn family(name: &'static str, aim: &'static str, make: MakeCase) -> Family {
    Family { name, aim, sizes: &[SIZE; 4], possible_sizes: SIZE..=SIZE, make }
}

pub const TESTING: Testing = Testing {
    asks_for_error_message: true,
    ..Testing::with_probes([("scenario-1", SIZE), ("scenario-2", SIZE), ("scenario-1", SIZE)])
};

pub static FAMILIES: [Family; 11] = [
    family("scenario-1", "Harry perceives his neighbours, and needs no cloak.", |_, rng, budget| {
        case(rng, budget, |map| map.scenario == Scenario::Near && Floor::of(map).wins_without_cloak(map))
    }),
    family("scenario-2", "Harry perceives the cells two steps away, and needs no cloak.", |_, rng, budget| {
        case(rng, budget, |map| map.scenario == Scenario::Far && Floor::of(map).wins_without_cloak(map))
    }),
    family("cloak-needed", "The book lies behind the zones, which only the cloak crosses.", |_, rng, budget| {
        case(rng, budget, |map| !Floor::of(map).bare_reach(map).contains(map.book) && is_winnable(map))
    }),
    family("exit-in-zone", "The exit lies in a zone, so Harry must fetch the cloak too.", |_, rng, budget| {
        fair_map(rng, budget, |map| map.in_zone(map.exit) && is_winnable(map)).map(|map| write::problem(&map))
    }),
    family("exit-crossed-early", "The only way to the book leads over the exit.", |_, rng, budget| {
        case(rng, budget, |map| !Floor::of(map).without(map.exit).reach(map).contains(map.book) && is_winnable(map))
    }),
    family(
        "narrow-gap",
        "The only way is one cell wide, so the zones must have their exact size.",
        |_, rng, budget| case(rng, budget, has_narrow_gap),
    ),
    family("inspector-in-the-way", "Even with the cloak, Harry must walk round an inspector.", |_, rng, budget| {
        let is_in_the_way = |map: &Map| {
            [map.filch, map.norris]
                .iter()
                .any(|&cell| is_on_diagonal(cell, map.cloak, map.exit) || is_on_diagonal(cell, map.book, map.exit))
        };
        let takes_the_cloak = |map: &Map| shortest::route(map).is_some_and(|route| route.contains(&map.cloak));
        case(rng, budget, |map| is_in_the_way(map) && takes_the_cloak(map))
    }),
    family("book-before-cloak", "The book is nearer than the cloak, which the way out needs.", |_, rng, budget| {
        case(rng, budget, |map| {
            map.harry.distance(map.book) + 2 < map.harry.distance(map.cloak)
                && Floor::of(map).bare_reach(map).contains(map.book)
                && !Floor::of(map).wins_without_cloak(map)
                && is_winnable(map)
        })
    }),
    family("book-out-of-reach", "Neither the book nor the cloak can be reached, so Harry loses.", |_, rng, budget| {
        case(rng, budget, |map| !Floor::of(map).reach(map).contains(map.book))
    }),
    family("exit-out-of-reach", "Harry finds the book but not the way out, so he loses.", |_, rng, budget| {
        case(rng, budget, |map| {
            Floor::of(map).reach(map).contains(map.book) && !Floor::of(map).reach(map).contains(map.exit)
        })
    }),
    family("invalid-input", "Input that breaks a rule gets an error message, and no run.", |_, rng, budget| {
        invalid(rng, budget)
    }),
];

/// The cells on which Harry may stand, without the cloak and with it.
#[derive(Clone, Copy)]
struct Floor {
    bare: Cells,
    cloaked: Cells,
}

impl Floor {
    fn of(map: &Map) -> Self {
        let open = |cloaked| Cell::all().filter(|&cell| !map.catches(cell, cloaked)).collect();
        Self { bare: open(false), cloaked: open(true) }
    }

    fn without(self, blocked: Cell) -> Self {
        let rest = |open: Cells| open.iter().filter(|&cell| cell != blocked).collect();
        Self { bare: rest(self.bare), cloaked: rest(self.cloaked) }
    }

    fn bare_reach(self, map: &Map) -> Cells {
        flood(map.harry, self.bare)
    }

    /// All that Harry can reach, with the cloak if he can get it.
    fn reach(self, map: &Map) -> Cells {
        let bare = self.bare_reach(map);
        if bare.contains(map.cloak) { flood(map.cloak, self.cloaked) } else { bare }
    }

    fn wins(self, map: &Map) -> bool {
        self.reach(map).contains(map.book) && self.reach(map).contains(map.exit)
    }

    fn wins_without_cloak(self, map: &Map) -> bool {
        self.bare_reach(map).contains(map.book) && self.bare_reach(map).contains(map.exit)
    }
}

fn flood(start: Cell, open: Cells) -> Cells {
    (Cells::from(start) & open).rings(open).flat_map(Cells::iter).collect()
}

fn is_winnable(map: &Map) -> bool {
    Floor::of(map).wins(map)
}

fn has_narrow_gap(map: &Map) -> bool {
    let floor = Floor::of(map);
    let is_gap = |cell: &Cell| !map.positions().contains(cell) && !floor.without(*cell).wins(map);
    floor.wins_without_cloak(map) && shortest::route(map).is_some_and(|route| route.iter().any(is_gap))
}

/// On a diagonal there is just one shortest way, so a cell there cannot be avoided by chance.
fn is_on_diagonal(cell: Cell, from: Cell, to: Cell) -> bool {
    let is_diagonal = |a: Cell, b: Cell| a.x.abs_diff(b.x) == a.y.abs_diff(b.y);
    is_diagonal(from, to) && is_diagonal(from, cell) && from.distance(cell) + cell.distance(to) == from.distance(to)
}

fn is_fair_to_the_blind(map: &Map) -> bool {
    !is_winnable(map) || Algorithm::ALL.into_iter().all(|algorithm| play::play(map, algorithm).outcome == Outcome::Win)
}

/// The exit lies in no zone, so that a program which refuses such an exit loses only the family that is about it.
fn case(rng: &mut ChaCha8Rng, budget: &Budget, is_wanted: impl Fn(&Map) -> bool) -> Result<String, OutOfTime> {
    fair_map(rng, budget, |map| !map.in_zone(map.exit) && is_wanted(map)).map(|map| write::problem(&map))
}

fn fair_map(rng: &mut ChaCha8Rng, budget: &Budget, is_wanted: impl Fn(&Map) -> bool) -> Result<Map, OutOfTime> {
    search(budget, || {
        let map = Scenario::ALL.choose(rng).map(|&scenario| generate::map(scenario, rng));
        Ok(map.filter(|map| is_wanted(map) && is_fair_to_the_blind(map)))
    })
}

/// A sound map with one thing that the assignment's text rules out.
fn invalid(rng: &mut ChaCha8Rng, budget: &Budget) -> Result<String, OutOfTime> {
    let map = fair_map(rng, budget, |map| !map.in_zone(map.exit) && is_winnable(map))?;
    let beside =
        |inspector: Cell| Cell::all().find(|&cell| cell.distance(inspector) == 1 && !map.positions().contains(&cell));
    let faulty = [
        Map { book: beside(map.filch).unwrap_or(map.filch), ..map },
        Map { cloak: beside(map.norris).unwrap_or(map.norris), ..map },
        Map { exit: map.book, ..map },
        Map { exit: map.filch, ..map },
        Map { book: Cell { x: SIDE, ..map.book }, ..map },
    ];
    Ok(faulty.choose(rng).map(write::problem).unwrap_or_default())
}

/// Fewer maps. One map gets the first scenario, or has one thing moved a step nearer to the start.
pub fn smaller(maps: &[Map]) -> Smaller<'_> {
    let &[map] = maps else {
        return Box::new(cuts(maps.len()).map(|cut| without(maps, cut).iter().map(write::problem).collect()));
    };
    let simpler_scenario = (map.scenario != Scenario::Near).then_some(Map { scenario: Scenario::Near, ..map });
    let moves = (1..6).flat_map(|thing| [(1, 1), (1, 0), (0, 1)].map(|step| (thing, step)));
    let moved = moves.filter_map(move |(thing, (left, down)): (usize, (u8, u8))| {
        let mut positions = map.positions();
        positions[thing] = Cell { x: positions[thing].x.checked_sub(left)?, y: positions[thing].y.checked_sub(down)? };
        Some(Map::new(positions, map.scenario))
    });
    let candidates = simpler_scenario.into_iter().chain(moved);
    let is_alike = move |other: &Map| generate::is_fair(other) && (map.in_zone(map.exit) || !other.in_zone(other.exit));
    Box::new(candidates.filter(is_alike).filter(is_fair_to_the_blind).map(|map| write::problem(&map)))
}
