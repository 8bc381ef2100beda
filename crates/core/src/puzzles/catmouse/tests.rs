use std::collections::HashSet;

use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use crate::puzzle::Verdict;
use crate::testing::{first_fault, judged, read, refused, rng, seeded, solved};

type Room = (i32, i32);

/// Every inner wall in a random order, each from a random side.
fn shuffled(seed: u64, side: i32) -> String {
    let (mut rng, mut lines) = (rng(seed), Vec::new());
    for (a, b) in (0..side).flat_map(|a| (1..side).map(move |b| (a, b))) {
        lines.push(if rng.random() { format!("{a} {b} W\n") } else { format!("{a} {} E\n", b - 1) });
        lines.push(if rng.random() { format!("{b} {a} N\n") } else { format!("{} {a} S\n", b - 1) });
    }
    lines.shuffle(&mut rng);
    format!("{side} {}\n{}", lines.len(), lines.concat())
}

/// Tries each removal, and floods the mouse's region from scratch.
fn oracle(problem: &str) -> String {
    let side: i32 = problem.split(' ').next().unwrap().parse().unwrap();
    let mut doors: Vec<[Room; 2]> = Vec::new();
    let decide = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        let (row, col): Room = (words[0].parse().unwrap(), words[1].parse().unwrap());
        let beyond = [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]["NESW".find(words[2]).unwrap()];
        doors.push([(row, col), beyond]);
        let mut region = HashSet::from([(0, 0)]);
        while let Some(&door) = doors.iter().find(|[a, b]| region.contains(a) != region.contains(b)) {
            region.extend(door);
        }
        let has_loop = doors.iter().filter(|[a, _]| region.contains(a)).count() >= region.len();
        if region.contains(&(0, side - 1)) || has_loop {
            doors.pop();
            return if region.contains(&(0, side - 1)) { "C\n" } else { "X\n" };
        }
        if region.contains(&(side - 1, side - 1)) { "D\n" } else { "K\n" }
    };
    problem.lines().skip(1).map(decide).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_solver_and_the_checker_agree_with_flooding(seed: u64, side in 2..8) {
        let problem = shuffled(seed, side);
        let right = oracle(&problem);
        prop_assert_eq!(&solved(&CatMouse, &problem), &right);
        prop_assert_eq!(judged(&CatMouse, &problem, &right).verdict(), Verdict::Correct);
    }

    #[test]
    fn any_one_wrong_letter_is_found_at_its_line(seed: u64, side in 2..7, pick: prop::sample::Index, other in "[CXDKQ]") {
        let problem = shuffled(seed, side);
        let mut answer = oracle(&problem);
        let line = pick.index(answer.len() / 2);
        prop_assume!(answer[2 * line..=2 * line] != other);
        answer.replace_range(2 * line..=2 * line, &other);
        let judgement = judged(&CatMouse, &problem, &answer);
        prop_assert_eq!((first_fault(&judgement, &answer), judgement.findings.len()), (("wrong-decision", line + 1, 1), 1));
    }

    #[test]
    fn generated_proposals_end_with_the_maze_done(seed: u64, side in 2..9_usize) {
        let decisions = oracle(&generate::proposals(side, &mut rng(seed), &Budget::unlimited()).unwrap());
        prop_assert_eq!(decisions.find('D'), Some(decisions.len() - 2));
    }
}

const SMALL: &str = "2 4\n0 0 E\n1 0 N\n1 0 E\n0 1 S\n";

#[test]
fn the_finished_maze_shows_the_way() {
    assert_eq!(solved(&CatMouse, "Week 2\nr,c,dir\n2,4\n0,0,east\n1 0 n\n1 0 E\n\n0 1 S\nthe end\n"), "C\nK\nD\nC\n");
    let maze = read(&CatMouse, SMALL).solve(&Budget::unlimited()).unwrap().built_maze();
    assert_eq!(maze.as_deref(), Some("+-+-+\n|M|C|\n+#+-+\n|##F|\n+-+-+\n"));
}

#[test]
fn each_fault_is_named_at_its_line() {
    for (saved, expected) in [
        ("3 2\n1 1 E\n0 0 N\n", ("outer-wall", 3)),
        ("3 2\n1 1 E\n2 2 E\n", ("outer-wall", 3)),
        ("3 2\n1 1 E\n1 2 W\n", ("repeated-wall", 3)),
        ("3 2\n1 1 E\n3 1 N\n", ("off-grid", 3)),
        ("3 2\n1 1 E\n1 1 Q\n", ("bad-proposal", 3)),
        ("3 2\n1 1 E\n1 1\n", ("bad-proposal", 3)),
        ("3 99999999999\n1 1 E\n", ("count-mismatch", 1)),
        ("1 0\n", ("bad-size", 1)),
        ("5001 0\n", ("too-large", 1)),
        ("1 1 E\n", ("no-data", 1)),
    ] {
        assert_eq!(refused(&CatMouse, saved), expected, "{saved}");
    }
}

#[test]
fn answers_are_read_loosely_and_counted_exactly() {
    for right in ["c k d c", "CKDC", "Output:\nC\nK\n\nD\nC\n+-+-+\n|M|C|\n", "0 0 E: C\n1 0 N -> K\n3. D\n4) C\n"] {
        assert_eq!(judged(&CatMouse, SMALL, right).verdict(), Verdict::Correct, "{right}");
        assert_eq!(crate::testing::role(&CatMouse, right), Role::Answer, "{right}");
    }
    assert_eq!(first_fault(&judged(&CatMouse, SMALL, "C K"), "C K"), ("missing-decision", 1, 4));
    assert_eq!(first_fault(&judged(&CatMouse, SMALL, "CKDCK"), "CKDCK"), ("surplus-decision", 1, 5));
    assert_eq!(judged(&CatMouse, SMALL, "Segmentation fault").verdict(), Verdict::Unreadable);
}
