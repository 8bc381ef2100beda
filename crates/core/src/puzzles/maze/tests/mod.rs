mod reading;

use std::collections::{HashMap, HashSet, VecDeque};

use proptest::prelude::{prop, prop_assert, prop_assert_eq, proptest};
use rand::RngExt;

use super::{DEAD_ENDS_SHOWN, Maze, Method, generate};
use crate::budget::Budget;
use crate::puzzle::Verdict;
use crate::testing::{first_fault, judged, rng, seeded, solved};

const PLAIN: Maze = Maze { method: Method::Backtracking, dead_ends: false };
const DEAD_ENDS: Maze = Maze { dead_ends: true, ..PLAIN };
const SHORTEST: Maze = Maze { method: Method::Shortest, ..PLAIN };

const SMALL: &str = "+-+-+-+\n      |\n+ +-+-+\n|      \n+-+-+-+\n";
const SMALL_SOLVED: &str = "+-+-+-+\n##    |\n+#+-+-+\n|######\n+-+-+-+\n";

type Cell = (usize, usize);

fn cells(maze: &str, wanted: char) -> HashSet<Cell> {
    let row = |(row, line): (usize, &str)| line.match_indices(wanted).map(|(col, _)| (row, col)).collect::<Vec<_>>();
    maze.lines().enumerate().flat_map(row).collect()
}

fn beside((row, col): Cell) -> [Cell; 4] {
    [(row, col + 1), (row + 1, col), (row, col.wrapping_sub(1)), (row.wrapping_sub(1), col)]
}

fn with(maze: &str, marks: &HashSet<Cell>, mark: char) -> String {
    let row = |(row, line): (usize, &str)| -> String {
        line.chars()
            .enumerate()
            .map(|(col, c)| if marks.contains(&(row, col)) { mark } else { c })
            .chain(['\n'])
            .collect()
    };
    maze.lines().enumerate().map(row).collect()
}

/// Plain breadth-first search between the usual ends.
fn oracle(maze: &str, floor: &HashSet<Cell>) -> Option<HashSet<Cell>> {
    let exit = (maze.lines().count() - 2, maze.find('\n').unwrap() - 1);
    let (mut came_from, mut queue) = (HashMap::from([((1, 0), None)]), VecDeque::from([(1, 0)]));
    while let Some(here) = queue.pop_front() {
        for next in beside(here).into_iter().filter(|next| floor.contains(next)) {
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                Some(here)
            });
        }
    }
    came_from.contains_key(&exit).then(|| std::iter::successors(Some(exit), |at| came_from[at]).collect())
}

fn perfect(seed: u64, rooms: usize) -> String {
    generate::maze(rooms, rooms, &mut rng(seed), &Budget::unlimited()).unwrap()
}

/// With walls and pillars knocked out and others put in: loops, wide corridors, perhaps no way at all.
fn battered(seed: u64, rooms: usize) -> String {
    let mut rng = rng(seed);
    let mut some =
        |count: usize| (0..count).map(|_| (rng.random_range(1..2 * rooms), rng.random_range(1..2 * rooms))).collect();
    with(&with(&perfect(seed, rooms), &some(seed as usize % 4 * rooms * rooms / 2), ' '), &some(2), '+')
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_methods_agree_with_breadth_first_search(seed: u64, rooms in 2..9_usize) {
        let maze = battered(seed, rooms);
        let (best, ours, shortest) = (oracle(&maze, &cells(&maze, ' ')), solved(&PLAIN, &maze), solved(&SHORTEST, &maze));
        let Some(best) = best else {
            prop_assert_eq!([ours, shortest], ["No solution.\n"; 2]);
            prop_assert_eq!(judged(&PLAIN, &maze, "no solution").verdict(), Verdict::Correct);
            return Ok(());
        };
        prop_assert_eq!(cells(&shortest, '#').len(), best.len());
        prop_assert_eq!(&ours.replace('#', " "), &maze);
        // A path with no detour that touches it is the only way through its own cells.
        prop_assert_eq!(oracle(&maze, &cells(&ours, '#')), Some(cells(&ours, '#')));
        for right in [ours.replace('\n', "\n\n"), ours, shortest, with(&maze, &best, 'o'), solved(&DEAD_ENDS, &maze)] {
            prop_assert!(judged(&PLAIN, &maze, &right).verdict().is_right(), "{right}");
        }
    }

    #[test]
    fn any_one_change_is_caught_where_it_is(seed: u64, rooms in 2..7_usize, row: prop::sample::Index, col: prop::sample::Index) {
        let maze = perfect(seed, rooms);
        let (right, at) = (solved(&PLAIN, &maze), (1 + row.index(2 * rooms - 1), 1 + col.index(2 * rooms - 1)));
        let (code, mark) = match right.lines().nth(at.0).unwrap().as_bytes()[at.1] {
            b'#' => ("broken-path", ' '),
            b' ' if beside(at).iter().any(|next| cells(&right, '#').contains(next)) => ("spur", '#'),
            b' ' => ("stray-mark", '#'),
            _ => ("changed-wall", ' '),
        };
        let answer = with(&right, &HashSet::from([at]), mark);
        prop_assert_eq!(first_fault(&judged(&PLAIN, &maze, &answer), &answer), (code, at.0 + 1, at.1 + 1));
    }

    #[test]
    fn a_generated_maze_is_a_tree(seed: u64, rooms in 1..12_usize) {
        let maze = perfect(seed, rooms);
        prop_assert_eq!(cells(&maze, ' ').len(), 2 * rooms * rooms + 1);
        prop_assert!(oracle(&maze, &cells(&maze, ' ')).is_some());
    }
}

#[test]
fn backtracking_tries_east_first_and_shows_its_dead_ends() {
    assert_eq!(solved(&DEAD_ENDS, SMALL), "+-+-+-+\n##DDDD|\n+#+-+-+\n|######\n+-+-+-+\n");
}

#[test]
fn answers_are_judged_by_the_rules() {
    let verdict = |maze: &str, answer: &str| judged(&PLAIN, maze, answer).verdict();
    assert_eq!(verdict(SMALL, &format!("Before:\n{SMALL}After:\n{SMALL_SOLVED}Length: 9\n")), Verdict::Correct);
    assert_eq!(verdict(SMALL, &SMALL_SOLVED.replace('#', "+")), Verdict::Correct);
    assert_eq!(verdict(SMALL, &SMALL_SOLVED.replace("\n##", "\nS#").replace("#\n", "E\n")), Verdict::Correct);
    assert_eq!(judged(&PLAIN, SMALL, &solved(&DEAD_ENDS, SMALL)).conventions, [DEAD_ENDS_SHOWN]);
    assert_eq!(first_fault(&judged(&PLAIN, SMALL, SMALL), SMALL).0, "no-path");
    assert_eq!(verdict(SMALL, "No solution."), Verdict::Wrong);
    for below in ["1.2e-05 s", "\n--- 3 ms ---", "(1,0)->(1,1)", "####################", "\n+-+\n###\n+-+"] {
        assert_eq!(verdict(SMALL, &format!("{SMALL}=======\n{SMALL_SOLVED}{below}\n")), Verdict::Correct, "{below}");
    }
    assert_eq!(verdict("+-+-+\n  |  \n+-+-+\n", "+-+-+\nDD|  \n+-+-+\nNo solution.\n"), Verdict::Correct);
    assert_eq!(verdict(SMALL, "Segmentation fault"), Verdict::Unreadable);

    let wide = "+--+--+\n      |\n+--+  +\n|      \n+--+--+\n";
    assert_eq!(verdict(wide, "+--+--+\n######|\n+--+##+\n|   ###\n+--+--+\n"), Verdict::Correct);
    let ring = "+-+-+-+\n      |\n+ +-+ +\n|      \n+-+-+-+\n";
    let both_ways = ring.replace(' ', "#");
    assert_eq!(first_fault(&judged(&PLAIN, ring, &both_ways), &both_ways), ("two-routes", 3, 3));
    let hall = "+-----+\n       \n+-+ +-+\n|     |\n|     |\n+-----+\n".replace("       ", "S     E");
    let blob = "+-----+\nS#####E\n+-+#+-+\n|  ## |\n|  ## |\n+-----+\n";
    assert_eq!(first_fault(&judged(&PLAIN, &hall, blob), blob), ("spur", 3, 4));
}
