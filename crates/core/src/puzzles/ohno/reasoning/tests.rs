//! The reasoning and the conflicts, held against trying every painting.

use std::cell::Cell;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::grid::Grid;
use crate::puzzles::ohno::board::Given;
use crate::puzzles::ohno::search::tests::all_solutions;
use crate::puzzles::ohno::{OhNo, generate, search};
use crate::testing::{explained, judged, read, rng, seeded};

fn small_board() -> impl Strategy<Value = Board> {
    let given = prop_oneof![6 => Just(Given::Empty), 1 => Just(Given::Red), 3 => (1..5_u32).prop_map(Given::Blue)];
    (1..=4_usize)
        .prop_flat_map(move |side| {
            prop::collection::vec(given.clone(), side * side).prop_map(move |cells| Grid::from_cells(side, cells))
        })
        .prop_filter("too many paintings", |board| {
            board.cells().iter().filter(|&&cell| cell == Given::Empty).count() <= 12
        })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_step_is_forced_unless_it_is_a_choice_and_then_none_is(board in small_board(), pick: prop::sample::Index) {
        let (budget, mut left) = (Budget::unlimited(), all_solutions(&board));
        if left.is_empty() {
            return Ok(());
        }
        let (solution, mut player) = (pick.get(&left).clone(), Player::new(&board, &budget));
        player.solve(&solution).unwrap();
        let mut empty: Vec<Point> = board.points().filter(|&at| board[at] == Given::Empty).collect();
        for (step, stroke) in &player.steps {
            let is_forced = |at: &Point| left.iter().all(|other| other[*at] == solution[*at]);
            if step.rule == "choice" {
                prop_assert!(!empty.iter().any(is_forced), "{}", step.message);
            } else {
                prop_assert!(stroke.cells.iter().all(is_forced), "{}", step.message);
            }
            prop_assert!(stroke.cells.iter().all(|at| empty.contains(at) && solution[*at] == stroke.is_blue));
            empty.retain(|at| !stroke.cells.contains(at));
            left.retain(|other| stroke.cells.iter().all(|&at| other[at] == stroke.is_blue));
        }
        prop_assert!(empty.is_empty());
    }

    #[test]
    fn a_conflict_has_no_solution_and_no_cell_to_spare(board in small_board()) {
        let budget = Budget::unlimited();
        let is_solvable = |kept: &[Point]| {
            search::solve(&conflict::reduced(&board, kept), &budget).unwrap().is_some()
        };
        if !all_solutions(&board).is_empty() {
            return Ok(());
        }
        let found = Conflict::of(&board, &budget);
        prop_assert!(found.is_minimal && !is_solvable(&found.cells));
        for spared in 0..found.cells.len() {
            prop_assert!(is_solvable(&[&found.cells[..spared], &found.cells[spared + 1..]].concat()));
        }
        let last = towards_breach(&board, &found, &budget).steps.pop().unwrap();
        prop_assert_eq!(last.rule, if found.cells.len() > 1 { "contradiction" } else { "conflict" });
    }
}

/// A generated board with only one given cell in so many left.
fn thinned(side: usize, one_in: usize) -> (Board, Painting) {
    let budget = Budget::unlimited();
    let full = generate::board(side, &mut rng(1), &budget).unwrap();
    let board =
        Grid::from_fn(side, side, |at| if (7 * at.row + at.col) % one_in == 0 { full[at] } else { Given::Empty });
    (board, search::solve(&full, &budget).unwrap().unwrap())
}

#[test]
fn no_trial_that_was_put_off_would_have_been_simpler_than_the_step_told() {
    for one_in in [1, 2, 3] {
        let ((board, solution), budget) = (thinned(14, one_in), Budget::unlimited());
        let (mut player, mut desk) = (Player::new(&board, &budget), Desk::new(&board));
        player.solve(&solution).unwrap();
        for (step, stroke) in &player.steps {
            if desk.deduce().unwrap().is_some() {
                continue;
            }
            let mut trials = TRIAL_DEPTHS.into_iter().flat_map(|depth| board.points().map(move |at| (depth, at)));
            let simplest = trials.find(|&(depth, at)| {
                desk.is_empty(at) && matches!(desk.try_colour(at, !solution[at], depth), Trial::Refuted(..))
            });
            assert_eq!(simplest.map(|(_, at)| at), (step.rule == "trial").then_some(stroke.cells[0]));
            desk.paint(stroke.cells[0], stroke.is_blue);
        }
    }
}

#[test]
fn the_work_on_a_large_board_grows_with_its_cells_and_not_with_their_square() {
    thread_local!(static POLLS: Cell<u64> = const { Cell::new(0) });
    // Every trial and every search polls the budget, so this clock counts them.
    let counting = Budget::new(|| Duration::from_secs(POLLS.replace(POLLS.get() + 1)));
    for one_in in [1, usize::MAX] {
        let (board, solution) = thinned(60, one_in);
        let budget = counting.within(Duration::from_secs(30 * 60 * 60));
        assert_eq!(towards_solution(&board, &solution, &budget).note(), None, "one in {one_in}");
    }
}

#[test]
fn the_assignments_example_is_told_in_a_players_words() {
    insta::assert_snapshot!(explained(&OhNo, "4\n0 0 1 0\n0 4 0 3\n0 0 -1 1\n2 0 2 0\n"));
}

#[test]
fn several_solutions_are_told_apart_and_a_false_denial_is_shown_one() {
    let (budget, problem) = (Budget::unlimited(), "2\n1 0\n0 -1\n");
    let solution = read(&OhNo, problem).solve(&budget).unwrap();
    assert_eq!(solution.details(&budget)["differs"], serde_json::json!([[1, 2], [2, 1]]));
    assert!(solution.notes(&budget)[0].contains("the cell in row 1, column 2 and the cell in row 2, column 1"));
    let judgement = judged(&OhNo, "2\n2 0\n0 -1\n", "No solution.");
    assert!(judgement.summary.ends_with("there is one: its rows are 2 1 / 1 -1"), "{}", judgement.summary);
    assert!(judgement.scene.is_some());
}
