//! What is taken for a maze, for a problem and for an answer.

use std::collections::HashSet;

use proptest::prelude::{prop, prop_assert_eq, proptest};

use super::{DEAD_ENDS, PLAIN, SMALL, SMALL_SOLVED, cells, perfect, with};
use crate::budget::Budget;
use crate::puzzle::{Likeness, Puzzle, Role, Verdict};
use crate::testing::{judged, judged_alone, refused, role, seeded, solved};
use crate::text::Text;

const STYLES: [fn(&str) -> String; 6] = [
    |maze| maze.to_owned(),
    |maze| maze.replace('+', "o"),
    |maze| maze.replace(' ', "."),
    |maze| maze.replace(['+', '-', '|'], "@"),
    |maze| maze.replace(['+', '-', '|'], "█"),
    |maze| maze.replace('#', "*").replace(['+', '-', '|'], "#"),
];

fn likeness(saved: &str) -> Likeness {
    PLAIN.read(&Text::from(saved), None, &Budget::unlimited()).unwrap().likeness
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_style_is_solved_in_its_own_characters(seed: u64, rooms in 2..7_usize, style in 0..STYLES.len()) {
        let (plain, styled) = (perfect(seed, rooms), STYLES[style]);
        let (maze, right) = (styled(&plain), styled(&solved(&PLAIN, &plain)));
        prop_assert_eq!(&solved(&PLAIN, &maze), &right);
        prop_assert_eq!([role(&PLAIN, &maze), role(&PLAIN, &right)], [Role::Problem, Role::Answer]);
        prop_assert_eq!(role(&PLAIN, &solved(&DEAD_ENDS, &maze)), Role::Answer);
        let side_by_side = maze.lines().zip(right.lines()).map(|(left, right)| format!("{left}   {right}\n")).collect();
        let glued = format!("Maze #1: {}Solution: {}user@host:~$ ", maze.trim_end(), right.trim_end());
        for answer in [format!("{maze}{right}"), glued, side_by_side] {
            prop_assert_eq!(judged(&PLAIN, &maze, &answer).verdict(), Verdict::Correct, "{}", answer);
            prop_assert_eq!(judged_alone(&PLAIN, &answer).verdict(), Verdict::Correct, "{}", answer);
        }
    }

    #[test]
    fn a_path_with_one_fault_is_still_an_answer(seed: u64, rooms in 3..8_usize, place: prop::sample::Index) {
        let right = solved(&PLAIN, &perfect(seed, rooms));
        for (old, new) in [('#', ' '), (' ', '#')].into_iter().filter(|&(old, _)| right.contains(old)) {
            let mut places: Vec<_> = cells(&right, old).into_iter().collect();
            places.sort_unstable();
            let answer = with(&right, &HashSet::from([*place.get(&places)]), new);
            prop_assert_eq!(role(&PLAIN, &answer), Role::Answer, "{}", answer);
            prop_assert_eq!(judged_alone(&PLAIN, &answer).verdict(), Verdict::Wrong, "{}", answer);
        }
    }

    #[test]
    fn a_trimmed_paste_is_refused(seed: u64, rooms in 2..8_usize) {
        let trimmed: String = perfect(seed, rooms).lines().map(|row| format!("{}\n", row.trim())).collect();
        prop_assert_eq!(refused(&PLAIN, &trimmed), ("row-length", 2));
    }
}

#[test]
fn every_dialect_is_read() {
    for saved in [
        format!("5 7\n{}", SMALL.replace("|      \n", "|\n")),
        format!("My maze\n-------\n{SMALL}\n=====\nMade in week 3\n"),
        format!("+--------+\n| Maze 1 |\n+--------+\n{SMALL}"),
        format!("#######\n\n### 1 ###\n{SMALL}"),
        format!("#####\n# a #\n#####\n\n{SMALL}"),
        format!("##########\n\n{}", SMALL.replace('\n', "  \n\n")),
        SMALL.lines().map(|row| format!("    {row}\n")).collect(),
    ] {
        assert_eq!(solved(&PLAIN, &saved), SMALL_SOLVED, "{saved}");
    }
    assert_eq!(solved(&PLAIN, "+--+\n\n+--+\n"), "+--+\n####\n+--+\n");
    assert_eq!(solved(&PLAIN, "#####\n#s  #\n### #\n#g  #\n#####\n"), "#####\n#S**#\n###*#\n#G**#\n#####\n");
    assert_eq!(solved(&PLAIN, "┌ ──┐\n│   │\n└── ┘\n"), "┌#──┐\n│###│\n└──#┘\n");
}

#[test]
fn what_is_not_certain_is_refused_at_its_line() {
    for (saved, expected) in [
        (SMALL.replace("+ +-+-+", "+ +-+"), ("row-length", 3)),
        (SMALL.replace("+ +-+-+", "+ +-+-+-+"), ("row-length", 3)),
        (SMALL.replace("|      ", "|  ?   "), ("stray-character", 4)),
        (SMALL.replace("|      ", "|  S   "), ("stray-character", 4)),
        (SMALL.replace("      |", "\t|"), ("stray-character", 2)),
        (SMALL.replace("      |", "|     |"), ("no-ends", 2)),
        (SMALL[..SMALL.len() - 4].to_owned(), ("maze-cut-short", 5)),
        (format!("5 7\n{}", &SMALL[..24]), ("maze-cut-short", 1)),
        (format!("{0}\n{1}{0}", "+".repeat(999), "|\n".repeat(999)), ("row-length", 1)),
        (format!("{SMALL}\n{SMALL}"), ("second-maze", 7)),
        (format!("{}+\n|\n|\n", "+-".repeat(6000)), ("too-large", 1)),
    ] {
        assert_eq!(refused(&PLAIN, &saved), expected, "{saved}");
    }
}

#[test]
fn a_maze_with_items_in_it_is_a_problem_that_is_refused() {
    for level in [
        "+--+--+--+\nP     | o|\n+--+  +  +\n| o      .\n+--+--+--+\n",
        "+-------+\n  $$$   |\n+-+ +-+ +\n|  $     \n+-------+\n",
        "#########\n#S ~~~  #\n#  ~~~  #\n#      E#\n#########\n",
        "#########\n#S37152##\n#8#4#9#6#\n#25817 E#\n#########\n",
        "+-+-+-+\n______|\n+_+-+-+\n|______\n+-+-+-+\n",
        "o---o---o\n  o     |\no---o   o\n|        \no---o---o\n",
    ] {
        assert_eq!(role(&PLAIN, level), Role::Problem, "{level}");
        assert_eq!(refused(&PLAIN, level).0, "stray-character", "{level}");
    }
}

#[test]
fn only_what_follows_a_maze_makes_it_an_answer() {
    for saved in [format!("Maze 4 (unsolvable)\n{SMALL}"), format!("{SMALL}From (1,0) to (3,6)\n")] {
        assert_eq!(role(&PLAIN, &saved), Role::Problem, "{saved}");
    }
    for below in ["No solution.", "(1,0) (1,1) (2,1) (3,1)", "Moves: ESSEEEEE"] {
        assert_eq!(role(&PLAIN, &format!("{SMALL}{below}\n")), Role::Answer, "{below}");
    }
}

#[test]
fn banners_and_tables_are_no_mazes() {
    for other in [
        "+------+\n| TEST |\n+------+\n",
        "+---+---+\n| 1 | 2 |\n+---+---+\n| 3 | 4 |\n+---+---+\n",
        "##############\n# Homework 3 #\n##############\n",
        "########\n#\n# Setup\n#\n########\n",
        "| name | mark |\n|------|------|\n| a    | 3    |\n",
    ] {
        assert_eq!(likeness(other), Likeness::None, "{other}");
        assert_eq!(solved(&PLAIN, &format!("{other}{SMALL}{other}")), SMALL_SOLVED, "{other}");
    }
}
