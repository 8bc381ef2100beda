use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::grid::{Direction, Grid};
use crate::puzzle::Verdict;
use crate::testing::{first_fault, judged, refused, rng, role, seeded, solved};

const EXAMPLE: &str = "3\n0 3 0\n0 0 -1\n1 0 0\n";
const PAINTED: &str = "2 3 2\n-1 1 -1\n1 -1 -1\n";

/// A board and a painting of it, made without the solver and graded by walking out from each cell.
fn planted(seed: u64, side: usize) -> (String, Grid<i64>) {
    let mut rng = rng(seed);
    let blue = Grid::from_fn(side, side, |_| rng.random_ratio(2, 3));
    let seen = |at, way| {
        std::iter::successors(blue.step(at, way), |&at| blue.step(at, way)).take_while(|&at| blue[at]).count()
    };
    let painted = Grid::from_fn(side, side, |at| match Direction::ALL.map(|way| seen(at, way)).iter().sum::<usize>() {
        grade @ 1.. if blue[at] => grade as i64,
        _ => -1,
    });
    let clues = Grid::from_fn(side, side, |at| if rng.random_ratio(1, 3) { painted[at] } else { 0 });
    (format!("{side}\n{}", draw::grid_text(&clues)), painted)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_right_painting_is_accepted(seed: u64, side in 1..9_usize) {
        let (problem, painted) = planted(seed, side);
        let theirs = draw::grid_text(&painted);
        for answer in [solved(&OhNo, &problem), format!("Given:\n{problem}Result:\n{side}\n{theirs}"), theirs] {
            prop_assert_eq!(judged(&OhNo, &problem, &answer).verdict(), Verdict::Correct, "{}", answer);
        }
    }

    #[test]
    fn any_one_changed_grade_is_found_at_its_cell(seed: u64, side in 2..9_usize, pick: prop::sample::Index) {
        let (problem, mut painted) = planted(seed, side);
        let blue: Vec<_> = painted.points().filter(|&at| painted[at] > 0).collect();
        prop_assume!(!blue.is_empty());
        let at = *pick.get(&blue);
        painted[at] += 1;
        let judgement = judged(&OhNo, &problem, &draw::grid_text(&painted));
        let cell = format!("row {}, column {} ", at.row + 1, at.col + 1);
        prop_assert!(matches!(&judgement.findings[..], [only] if only.message.contains(&cell)), "{:?}", judgement.findings);
        painted[at] = -1;
        prop_assert_eq!(judged(&OhNo, &problem, &draw::grid_text(&painted)).verdict(), Verdict::Wrong);
    }
}

#[test]
fn a_board_is_read_as_people_write_it() {
    let clean = solved(&OhNo, "3\n2 3 0\n0 0 0\n0 -1 0\n");
    for saved in [
        "Week 3, 2026\nn = 3\n2 3 .\n. . .\n. r .\n",
        "3\n2 3 ?\n? ? ?\n? X ?\nSolve by 12 noon\n",
        "3,,\n2,3,\n,,\n,-1,\n",
        "3\n2\t3\t\n\t\t\n\t-1\t\n",
        "2;3;\n;;\n;-1;\n",
        "3,,\n,,\n2,3,0\n0,0,0\n,,\n0,-1,0\n",
        "[[2, 3, 0], [0, 0, 0], [0, -1, 0]]",
        "[\n [\n  2,\n  3,\n  0\n ],\n [0, 0, 0],\n [0, -1, 0]\n]\n",
        "3\n2.0e+00 3.0e+00 0.0e+00\n0. 0. 0.\n0 -1.0e+00 0\n",
    ] {
        assert_eq!((solved(&OhNo, saved), role(&OhNo, saved)), (clean.clone(), Role::Problem), "{saved}");
    }
}

#[test]
fn each_fault_of_a_board_is_named_at_its_line() {
    for (saved, expected) in [
        (EXAMPLE.replace("0 0 -1\n", ""), ("board-cut-short", 3)),
        (EXAMPLE.replace("0 0 -1", "0 -1"), ("row-length", 3)),
        (EXAMPLE.replace("-1", "-2"), ("bad-cell", 3)),
        (EXAMPLE.replace("0 0 -1", "O O -1"), ("bad-cell", 3)),
        (EXAMPLE.replace("0 0 -1", "0 nan -1"), ("bad-cell", 3)),
        (EXAMPLE.repeat(2), ("count-mismatch", 5)),
        (format!("{EXAMPLE}0 0 0\n"), ("count-mismatch", 5)),
        ("501\n0 0\n".to_owned(), ("too-large", 1)),
    ] {
        assert_eq!(refused(&OhNo, &saved), expected, "{saved}");
    }
    assert_eq!(solved(&OhNo, "2\n99999999999 0\n0 0\n"), "No solution.\n");
}

#[test]
fn each_fault_of_an_answer_is_named_at_its_cell() {
    for (answer, expected) in [
        (PAINTED, ("clue-unmet", 3, 1)),
        ("2 3 2\n-1 1 -1\n1 0 -1\n", ("unpainted", 3, 3)),
        ("2 3 2\n-1 1 1\n1 1 -1\n", ("changed-clue", 2, 6)),
        ("2 3 2\n-1 1 -1\n", ("wrong-size", 2, 1)),
    ] {
        assert_eq!(first_fault(&judged(&OhNo, EXAMPLE, answer), answer), expected, "{answer}");
    }
    assert_eq!(judged(&OhNo, "2\n0 0\n0 0\n", "0 -1\n-1 -1\n").conventions, [LONE_BLUE]);
    assert_eq!(judged(&OhNo, EXAMPLE, "No solution").verdict(), Verdict::Wrong);
    assert_eq!(judged(&OhNo, "2\n3 0\n0 0\n", "There is no  solution!").verdict(), Verdict::Correct);
}

#[test]
fn the_grid_is_found_among_other_lines_and_two_answers_are_not_chosen_between() {
    let (problem, right, wrong) =
        ("3\n2 3 0\n0 0 -1\n0 0 0\n", "2 3 2\n-1 1 -1\n-1 -1 -1\n", "2 3 9\n-1 1 -1\n-1 -1 -1\n");
    let verdict = |problem, answer: String| judged(&OhNo, problem, &answer).verdict();
    for above in ["3 3\n", "2026 12 25 9\n", "0 1 2\n", "Board 1 (3, 3)\n", problem] {
        assert_eq!(verdict(problem, format!("{above}{right}12 5\n")), Verdict::Correct, "{above}");
    }
    for two in [format!("{wrong}{right}"), format!("{right}Or:\n{wrong}"), format!("{right}No solution.")] {
        assert_eq!(verdict(problem, two), Verdict::Unreadable);
    }
    let unsolvable = "2\n3 0\n0 0\n";
    assert_eq!(verdict(unsolvable, format!("{unsolvable}No solution.")), Verdict::Correct);
    for remark in ["Error: impossible to open input.txt", "Sorry, I have no solution for this part"] {
        assert_eq!(verdict(unsolvable, remark.to_owned()), Verdict::Unreadable);
    }
}

#[test]
fn an_answer_is_found_at_either_end_of_more_rows_than_are_kept() {
    let (problem, right, junk) = ("3\n2 3 0\n0 0 -1\n0 0 0\n", "2 3 2\n-1 1 -1\n-1 -1 -1\n", "7\n".repeat(250_000));
    for answer in
        [format!("{right}{junk}"), format!("{junk}{right}"), format!("{}Board: {right}", "k=2 ".repeat(30_000))]
    {
        assert_eq!(judged(&OhNo, problem, &answer).verdict(), Verdict::Correct);
    }
}

#[test]
fn a_board_is_searched_once_and_running_out_of_time_is_not_remembered() {
    let problem = crate::testing::read(&OhNo, "2\n3 0\n0 0\n");
    let spent = Budget::unlimited().within(std::time::Duration::ZERO);
    assert_eq!(problem.has_solution(&spent), Err(OutOfTime));
    assert_eq!(problem.has_solution(&Budget::unlimited()), Ok(false));
    assert_eq!(problem.has_solution(&spent), Ok(false));
}
