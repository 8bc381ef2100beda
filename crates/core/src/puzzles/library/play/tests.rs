//! Whole games, held against the rules.

use proptest::prelude::*;

use super::{Algorithm, Outcome, Run, play};
use crate::puzzles::library::generate::{self, any_legal_map};
use crate::puzzles::library::map::{Cell, Map, Scenario};
use crate::puzzles::library::shortest;
use crate::testing::{rng, seeded};

fn map_of(positions: [(u8, u8); 6], scenario: Scenario) -> Map {
    Map::new(positions.map(|(x, y)| Cell { x, y }), scenario)
}

/// How the rules say that `path` ends. Panics if it is no walk, or goes on after the game is over.
fn replay(map: &Map, path: &[Cell]) -> Outcome {
    assert_eq!(path[0], map.harry);
    assert!(path.windows(2).all(|step| step[0].distance(step[1]) == 1), "a jump on {map:?}");
    let (mut has_book, mut cloaked, mut ending) = (false, false, None);
    for &cell in path {
        assert_eq!(ending, None, "a step after the end on {map:?}");
        if map.catches(cell, cloaked) {
            ending = Some(Outcome::Caught);
        } else if has_book && cell == map.exit {
            ending = Some(Outcome::Win);
        }
        has_book |= cell == map.book;
        cloaked |= cell == map.cloak;
    }
    ending.unwrap_or(if has_book { Outcome::ExitOutOfReach } else { Outcome::BookOutOfReach })
}

/// Plays a game and checks what holds of every run.
fn play_checked(map: &Map, algorithm: Algorithm) -> Run {
    let run = play(map, algorithm);
    assert_eq!(run.outcome, replay(map, &run.path), "{algorithm:?} on {map:?}");
    match run.outcome {
        Outcome::Win => {}
        Outcome::Caught => {
            assert!(map.scenario == Scenario::Far || run.steps() == 0, "{algorithm:?} on {map:?}")
        }
        Outcome::BookOutOfReach | Outcome::ExitOutOfReach => {
            assert_eq!(shortest::route(map), None, "{algorithm:?} gave up on {map:?}");
        }
    }
    run
}

/// Whether Harry, standing on `cell`, can tell the two maps apart.
fn differ_at(a: &Map, b: &Map, cell: Cell) -> bool {
    let underfoot = |map: &Map| (cell == map.book, cell == map.cloak);
    let sight = |map: &Map, seen| (map.in_zone(seen), map.has_inspector(seen));
    let mut view = Cell::all().filter(|&seen| a.scenario.perceives(cell, seen));
    underfoot(a) != underfoot(b) || view.any(|seen| sight(a, seen) != sight(b, seen))
}

#[test]
fn generated_maps_are_won_in_few_steps() {
    for scenario in Scenario::ALL {
        for (algorithm, most_steps) in [(Algorithm::Backtracking, 45.0), (Algorithm::AStar, 34.0)] {
            let mut rng = rng(1);
            let (mut measured, mut wins, mut steps) = (0, 0, 0);
            while measured < 3000 {
                let map = generate::map(scenario, &mut rng);
                let run = play_checked(&map, algorithm);
                assert_eq!(run.outcome == Outcome::Win, shortest::route(&map).is_some(), "{algorithm:?} on {map:?}");
                // An exit in a zone adds a search for the cloak, which the bounds do not cover.
                if map.in_zone(map.exit) {
                    continue;
                }
                measured += 1;
                if run.outcome == Outcome::Win {
                    wins += 1;
                    steps += run.steps();
                }
            }
            let mean = steps as f64 / f64::from(wins);
            assert!(mean <= most_steps, "{algorithm:?} takes {mean:.2} steps in {scenario:?}");
        }
    }
}

#[test]
fn the_two_algorithms_seldom_take_the_same_walk() {
    for scenario in Scenario::ALL {
        let mut rng = rng(1);
        let maps = (0..500).map(|_| generate::map(scenario, &mut rng));
        let alike =
            maps.filter(|map| play(map, Algorithm::Backtracking).path == play(map, Algorithm::AStar).path).count();
        assert!(alike <= 50, "{alike} of 500 in {scenario:?}");
    }
}

#[test]
fn backtracking_tries_the_directions_clockwise_from_north() {
    let map = map_of([(0, 0), (6, 2), (7, 7), (2, 7), (4, 8), (2, 0)], Scenario::Near);
    let walk = play(&map, Algorithm::Backtracking).path;
    assert_eq!(walk[7..12], [(0, 7), (0, 8), (1, 8), (2, 8), (3, 8)].map(|(x, y)| Cell { x, y }));
}

#[test]
fn unusual_maps_end_as_they_must() {
    let cases = [
        ("start in a zone", [(0, 0), (2, 2), (8, 8), (7, 0), (0, 7), (5, 5)], Outcome::Caught),
        ("book, cloak and Harry on one cell", [(0, 0), (4, 4), (8, 8), (0, 0), (0, 0), (4, 5)], Outcome::Win),
        ("exit in a zone", [(0, 0), (4, 4), (8, 8), (8, 0), (0, 8), (4, 5)], Outcome::Win),
        ("cloak on the exit, book walled off", [(0, 0), (2, 5), (6, 7), (0, 8), (3, 0), (3, 0)], Outcome::Win),
        ("book and cloak walled off", [(0, 0), (2, 5), (6, 7), (0, 8), (1, 8), (3, 0)], Outcome::BookOutOfReach),
        ("exit and cloak walled off", [(0, 0), (2, 5), (6, 7), (3, 0), (1, 8), (0, 8)], Outcome::ExitOutOfReach),
    ];
    for (name, positions, outcome) in cases {
        for algorithm in Algorithm::ALL {
            assert_eq!(play_checked(&map_of(positions, Scenario::Near), algorithm).outcome, outcome, "{name}");
        }
    }
}

#[test]
fn backtracking_leaves_a_dead_end_the_way_it_came() {
    let mut rng = rng(1);
    let mut steps_back = 0;
    for _ in 0..500 {
        let map = generate::map(Scenario::Near, &mut rng);
        let path = play(&map, Algorithm::Backtracking).path;
        // A find can end the depth-first search, and crossing the exit starts a new one.
        let search: Vec<_> = path.iter().take_while(|cell| ![map.book, map.cloak, map.exit].contains(cell)).collect();
        let mut trail = Vec::new();
        for (i, cell) in search.iter().enumerate() {
            if search[..i].contains(cell) {
                trail.pop();
                assert_eq!(trail.last(), Some(cell), "{map:?}");
                steps_back += 1;
            } else {
                trail.push(*cell);
            }
        }
    }
    assert!(steps_back > 0);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_legal_map_is_played_by_the_rules(map in any_legal_map()) {
        for algorithm in Algorithm::ALL {
            play_checked(&map, algorithm);
        }
    }

    #[test]
    fn two_maps_are_walked_alike_until_they_look_different(map in any_legal_map(), other in any_legal_map()) {
        let twin = Map { harry: map.harry, exit: map.exit, scenario: map.scenario, ..other };
        if twin.has_inspector(twin.exit) || twin.exit == twin.book {
            return Ok(());
        }
        for algorithm in Algorithm::ALL {
            let (path, twin_path) = (play(&map, algorithm).path, play(&twin, algorithm).path);
            for (&cell, &twin_cell) in path.iter().zip(&twin_path) {
                prop_assert_eq!(cell, twin_cell);
                if differ_at(&map, &twin, cell) {
                    break;
                }
            }
        }
    }
}
