//! What must hold for every kind alike.

mod containment;
mod noise;
mod suites;
mod verdicts;
mod wrong_solvers;

use proptest::prelude::*;

use super::*;
use crate::budget::Budget;
use crate::job::{Document, JobOptions};
use crate::puzzle::{GeneratorParams, Role, Stop};
use crate::testing::{Damage, damaged, damages, judged_text, read, rng, seeded, solved};

const PUZZLES: Puzzles = Puzzles {
    fifteen: fifteen::Fifteen { full_lines_only: false, partials: true },
    maze: maze::Maze { method: maze::Method::Backtracking, dead_ends: true },
};

fn document(bytes: Vec<u8>, kind: Option<Kind>) -> Document {
    let options = JobOptions { kind, puzzles: PUZZLES, ..JobOptions::default() };
    Document::new("a.txt".to_owned(), None, bytes, &options, &Budget::unlimited())
}

fn identified(saved: &str) -> (Option<Kind>, Option<Role>) {
    let document = document(saved.into(), None);
    (document.kind, document.role)
}

/// A problem and its solution.
fn sample(kind: Kind, seed: u64) -> [String; 2] {
    let order = GeneratorParams {
        count: 1 + seed as usize % 3,
        size: 3 + seed as usize % 4,
        columns: None,
        scenario: 1 + seed as i64 % 2,
    };
    let problem = PUZZLES.get(kind).generate(order, &mut rng(seed), &Budget::unlimited()).unwrap();
    let solution = solved(PUZZLES.get(kind), &problem);
    [problem, solution]
}

/// Puts a damaged file through all that a file can go through. Whatever comes out must hold together.
fn survives(kind: Kind, seed: u64, is_answer: bool, damages: &[Damage]) -> Result<(), TestCaseError> {
    let (puzzle, budget, good) = (PUZZLES.get(kind), Budget::unlimited(), sample(kind, seed));
    let bytes = damaged(good[usize::from(is_answer)].as_bytes(), damages);
    document(bytes.clone(), None).shape();
    let document = document(bytes, Some(kind));
    let Ok((_, text)) = document.puzzle() else { return Ok(()) };
    match document.problem(&PUZZLES, &budget).unwrap() {
        Ok(problem) => {
            let mut written = Vec::new();
            let solution = problem.clone().solve(&budget).unwrap();
            solution.write(&mut written, false).unwrap();
            solution.scene(&budget).map(|scene| scene.unwrap().svg());
            let explanation = solution.explain(&budget);
            for done in [0, 1, explanation.steps.len() / 2, usize::MAX] {
                explanation.picture_after(done).map(|scene| scene.unwrap().svg());
            }
            let judgement = judged_text(puzzle, Some(&*problem), &Text::decode(written).unwrap());
            prop_assert!(judgement.verdict().is_right(), "our own solution: {:?}\n{}", judgement.findings, text.body());
        }
        Err(Stop::Refused(why)) => prop_assert!(why.span.is_some() && why.render(Some(text)).len() < 4000),
        Err(stop) => prop_assert!(false, "{stop:?}"),
    }
    let paired = judged_text(puzzle, Some(&*read(puzzle, &good[0])), text);
    let alone = puzzle.about().answer_holds_problem.then(|| judged_text(puzzle, None, text));
    for judgement in [Some(paired), alone].into_iter().flatten() {
        prop_assert_eq!(judgement.verdict().is_right(), judgement.findings.is_empty(), "{:?}", judgement.findings);
        prop_assert!(judgement.findings.iter().all(|finding| finding.render(Some(text)).len() < 4000));
    }
    Ok(())
}

macro_rules! damaged_files {
    ($($name:ident: $kind:expr,)+) => {
        proptest! {
            #![proptest_config(seeded(600))]
            $(
                #[test]
                fn $name(seed in 0..5000_u64, is_answer: bool, damages in damages()) {
                    survives($kind, seed, is_answer, &damages)?;
                }
            )+
        }
    };
}

damaged_files! {
    damaged_fifteen_files: Kind::Fifteen,
    damaged_maze_files: Kind::Maze,
    damaged_catmouse_files: Kind::CatMouse,
    damaged_library_files: Kind::Library,
    damaged_ohno_files: Kind::OhNo,
}

#[test]
fn every_problem_and_solution_is_told_by_its_content() {
    for (kind, seed) in Kind::all().flat_map(|kind| (0..100).map(move |seed| (kind, seed))) {
        for (saved, role) in sample(kind, seed).iter().zip([Role::Problem, Role::Answer]) {
            assert_eq!(identified(saved), (Some(kind), Some(role)), "{saved}");
            assert_eq!(identified(&format!("Homework 3, week 12\n\n{saved}")), (Some(kind), Some(role)), "{saved}");
        }
    }
}

#[test]
fn grids_of_numbers_are_told_apart() {
    use Kind::*;
    use Role::*;
    for (saved, kind, role) in [
        ("1\n1 2\n3\n", Fifteen, Problem),
        ("2\n1 2\n3 0\n4 5\n6 -1\n", Fifteen, Problem),
        ("1 2 3\n4 0 5\n6 7 8\n", Fifteen, Problem),
        ("1 2\n2\n", Fifteen, Problem),
        (&"1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\n".repeat(16), Fifteen, Problem),
        ("3\n1 2 3\n4 0 5\n6 7 8\n", Fifteen, Problem),
        ("3\n0 9 0\n0 0 0\n0 0 9\n", OhNo, Problem),
        ("1\n1 2 3\n4 5 6\n7 8 9\n10 11 12\n13 14 15\n", Fifteen, Problem),
        ("3 3\n1 1 U\n0 1 L\n1 0 D\n", CatMouse, Problem),
        ("1\n0\n", OhNo, Problem),
        ("4\n0 0\n", OhNo, Problem),
        ("3\n,-1,\n,4,2\n,,3\n", OhNo, Problem),
        ("-1\n", OhNo, Answer),
        ("2 2\n2 2\n", OhNo, Answer),
        ("2\n2 1\n1 -1\n", OhNo, Answer),
        ("0 -1\n-1 -1\n", OhNo, Answer),
        ("2 0\n", CatMouse, Problem),
        ("3 1\n1 1 Q\n", CatMouse, Problem),
        ("K\n", CatMouse, Answer),
    ] {
        assert_eq!(identified(saved), (Some(kind), Some(role)), "{saved}");
    }
}

#[test]
fn other_writing_is_no_puzzle() {
    for saved in [
        "",
        "Dear all,\nsee you at 9.\n",
        "Notes\n-----\n\n+-------+------+\n| name  | mark |\n+-------+------+\n",
        "I tried backtracking first, and it failed, so I lost a day on this assignment.\n",
        "a\n",
        "5 5\n0 1 2\n2 2 W\n3 0 4\n4 4 1\n1 3 3\n",
        "5 3\n0 1 A\n2 2 B\n3 0 C\n",
        "3\n0 70 90\n70 0 80\n90 80 0\n",
        "530070000\n600195000\n098000060\n800060003\n400803001\n700020006\n060000280\n000419005\n000080079\n"
            .replace("", " ")
            .as_str(),
        "q1,q2,q3\n1,2,3\n2,0,1\n3,3,2\n",
        "int g[2][2] = {\n{0,0},\n{0,2}};\n",
        "#include <stdio.h>\nint main() { return 0; }\n",
    ] {
        assert_eq!(identified(saved), (None, None), "{saved}");
    }
    assert_eq!(identified("No solution.\n"), (None, Some(Role::Answer)));
}
