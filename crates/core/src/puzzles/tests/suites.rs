//! The suites, tested as one tests tests: every seed must catch each plausible wrong solver, and pass the right one.

use std::collections::HashSet;
use std::fmt::Debug;

use super::wrong_solvers as solvers;
use crate::budget::Budget;
use crate::job::suite::{Suite, SuiteParams};
use crate::job::{Effort, JobOptions, shrink};
use crate::puzzle::{Size, Sizes, Verdict};
use crate::puzzles::{Kind, Puzzles};
use crate::testing::{judged, seeded, solved};

fn params(kind: Kind, seed: u64) -> SuiteParams {
    SuiteParams { kind, seed, cases: None, families: Some(vec!["all".to_owned()]), sizes: Sizes::default() }
}

fn texts(params: &SuiteParams) -> Vec<String> {
    Suite::new(params, &Budget::unlimited()).unwrap().cases.into_iter().map(|case| case.text).collect()
}

/// Each bug comes with the most bytes that its smallest failing case may have.
fn catches<Bug: Copy + Debug>(kind: Kind, solver: fn(&str, Option<Bug>) -> String, bugs: &[(Bug, usize)]) {
    let puzzles = Puzzles::default();
    let fails =
        |problem: &str, bug| judged(puzzles.get(kind), problem, &solver(problem, bug)).verdict() != Verdict::Correct;
    for seed in 0..u64::from(seeded(5).cases) {
        let mut cases = Suite::new(&params(kind, seed), &Budget::unlimited()).unwrap().cases;
        cases.retain(|case| case.family.name != "invalid-input");
        let cases: Vec<String> = cases.into_iter().map(|case| case.text).collect();
        assert!((20..=100).contains(&cases.len()), "{} cases", cases.len());
        assert_eq!(cases.iter().find(|case| fails(case, None)), None, "the right solver fails with seed {seed}");
        for &(bug, most_bytes) in bugs {
            let first = cases
                .iter()
                .find(|case| fails(case, Some(bug)))
                .unwrap_or_else(|| panic!("seed {seed} misses {bug:?}"));
            let mut first_failing = |batch: &[String]| batch.iter().position(|case| fails(case, Some(bug)));
            let smallest = shrink(
                kind,
                first,
                &Sizes::default(),
                &puzzles,
                &Budget::unlimited(),
                &mut first_failing,
                Effort { batch: 2, tries: usize::MAX },
            );
            assert!(fails(&smallest, Some(bug)) && smallest.len() <= most_bytes, "{bug:?}, seed {seed}:\n{smallest}");
        }
    }
}

#[test]
fn the_fifteen_suite_catches_wrong_solvers() {
    use solvers::FifteenBug::*;
    let bugs = [
        (Overflows, 60),
        (MissesTheTopRun, 60),
        (CountsTheSpace, 60),
        (ZeroWithoutARunOfFour, 60),
        (CarriesOver, 100),
        (ReadsOneDigit, 420),
    ];
    catches(Kind::Fifteen, solvers::fifteen, &bugs);
}

#[test]
fn the_maze_suite_catches_wrong_solvers() {
    use solvers::MazeBug::*;
    let bugs = [
        (AssumesASquare, 80),
        (NeverGivesUp, 80),
        (KeepsDeadEnds, 120),
        (NeverGoesNorth, 120),
        (NeverGoesWest, 120),
        (SmallStack, 420),
    ];
    catches(Kind::Maze, solvers::maze, &bugs);
}

#[test]
fn the_catmouse_suite_catches_wrong_solvers() {
    use solvers::CatMouseBug::*;
    let bugs = [
        RefusesAnyLoop,
        JoinsLoops,
        ForgetsTheSmallerRegionsLoop,
        DoneOnlyOnce,
        LoopBeforeCat,
        DoneBeforeLoop,
        RemovesRefusedWalls,
    ];
    catches(Kind::CatMouse, solvers::catmouse, &bugs.map(|bug| (bug, 110)));
}

#[test]
fn the_library_suite_catches_wrong_solvers() {
    use solvers::LibraryBug::*;
    let bugs =
        [IgnoresTheCloak, RefusesAnExitInAZone, CannotCrossTheExit, WalksOverInspectors, WiderZones, SkipsTheBook];
    catches(Kind::Library, solvers::library, &bugs.map(|bug| (bug, 50)));
}

#[test]
fn the_ohno_suite_catches_wrong_solvers() {
    use solvers::OhNoBug::*;
    let bugs = [OnlyGuessesRed, OnlyGuessesBlue, NeverGuesses, IgnoresGivenReds, KeepsLoneBlues, ReadsOneDigit];
    catches(Kind::OhNo, solvers::ohno, &bugs.map(|bug| (bug, 170)));
}

#[test]
fn a_suite_follows_from_its_seed_and_its_settings() {
    for kind in Kind::all() {
        let (whole, family) = (texts(&params(kind, 1)), Puzzles::default().get(kind).families()[0].name.to_owned());
        assert_eq!(whole, texts(&params(kind, 1)));
        assert_ne!(whole, texts(&params(kind, 2)));
        assert!(
            texts(&SuiteParams { families: Some(vec![family]), ..params(kind, 1) })
                .iter()
                .all(|case| whole.contains(case))
        );
        let counted = texts(&SuiteParams { cases: Some(13), ..params(kind, 1) });
        assert_eq!(counted.iter().collect::<HashSet<_>>().len(), 13);
    }
}

#[test]
fn only_the_families_that_say_so_are_unsolvable() {
    for kind in [Kind::Maze, Kind::OhNo] {
        for case in Suite::new(&params(kind, 3), &Budget::unlimited()).unwrap().cases {
            let is_meant = ["unsolvable", "shut-in", "too-large"].iter().any(|word| case.family.name.contains(word));
            assert_eq!(kind.about().testing.extras.contains(&case.family.name), is_meant);
            assert_eq!(solved(Puzzles::default().get(kind), &case.text) == "No solution.\n", is_meant, "{}", case.text);
        }
    }
}

#[test]
fn only_one_family_of_maps_is_invalid_and_only_one_has_its_exit_in_a_zone() {
    let (options, budget) = (JobOptions::default().with_kind(Some(Kind::Library)), Budget::unlimited());
    for case in (0..5).flat_map(|seed| Suite::new(&params(Kind::Library, seed), &budget).unwrap().cases) {
        assert_eq!(case.problem(&options, &budget).is_none(), case.family.name == "invalid-input", "{}", case.text);
        if case.family.name != "invalid-input" {
            let answer = solvers::library(&case.text, Some(solvers::LibraryBug::RefusesAnExitInAZone));
            let is_right = judged(Puzzles::default().get(Kind::Library), &case.text, &answer).verdict().is_right();
            assert_eq!(is_right, case.family.name != "exit-in-zone", "{}", case.text);
        }
    }
}

#[test]
fn a_shape_gives_only_that_shape() {
    for (rows, columns) in [(25, 25), (3, 8)] {
        let sizes = Sizes(Some(vec![Size::Shape(rows, columns)]));
        for maze in texts(&SuiteParams { sizes, ..params(Kind::Maze, 1) }) {
            assert_eq!((maze.lines().count(), maze.find('\n')), (2 * rows + 1, Some(2 * columns + 1)));
        }
    }
}
