mod slips;

use num_bigint::BigInt;
use proptest::prelude::*;

use super::slip::Slip;
use crate::budget::Budget;
use crate::puzzle::{Convention, GeneratorParams, Judgement, Puzzle, Score, Terms, Verdict};
use crate::puzzles::fifteen::board::Direction;
use crate::puzzles::fifteen::{FULL_LINES_ONLY, Fifteen, SHORT_LINES_COUNT, STATED_RUN_LENGTH, read};
use crate::testing::{first_fault, judged, judged_alone, rng, seeded, solved};
use crate::text::Text;

const PLAIN: Fifteen = Fifteen { full_lines_only: false, partials: false };
const PARTIALS: Fifteen = Fifteen { partials: true, ..PLAIN };
const FULL: Fifteen = Fifteen { full_lines_only: true, ..PLAIN };

const FIRST: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15\n";
const SECOND: &str = "2 1 4 3\n6 5 8 7\n10 9 12 11\n14 13 15\n";
/// By hand: 3·10·11!/2 + 11·12!/2, and 3·12·11!/2 + 13·12!/2.
const COUNTS: [i64; 2] = [3_233_260_800, 3_832_012_800];
const FULL_COUNTS: [i64; 2] = [598_752_000, 718_502_400];

fn four(value: impl std::fmt::Display) -> String {
    Direction::ALL.map(|direction| format!("{} = {value}\n", direction.name())).concat()
}

fn answer(values: [impl std::fmt::Display; 2]) -> String {
    format!("2\n{FIRST}{}\n{SECOND}{}", four(&values[0]), four(&values[1]))
}

fn alone(answer: &str, options: Fifteen) -> Judgement {
    judged_alone(&options, answer)
}

fn outcome(judgement: &Judgement) -> (Verdict, &[Convention], &[crate::puzzle::Slip]) {
    (judgement.verdict(), &judgement.conventions, &judgement.slips)
}

fn generated(seed: u64, size: usize) -> String {
    PLAIN
        .generate(GeneratorParams { count: 3, size, columns: None, scenario: 1 }, &mut rng(seed), &Budget::unlimited())
        .unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_solver_and_the_checker_agree(seed: u64, size in 2..9_usize, full_lines_only: bool, partials: bool) {
        let (options, problem) = (Fifteen { full_lines_only, partials }, generated(seed, size));
        prop_assert_eq!(judged(&options, &problem, &solved(&options, &problem)).verdict(), Verdict::Correct);
    }

    #[test]
    fn any_one_wrong_value_is_found_at_its_line(seed: u64, size in 2..7_usize, pick: prop::sample::Index) {
        let problem = generated(seed, size);
        let mut lines: Vec<String> = solved(&PARTIALS, &problem).lines().map(str::to_owned).collect();
        let values: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].contains(" = ")).collect();
        let at = *pick.get(&values);
        let (name, value) = lines[at].split_once(" = ").unwrap();
        lines[at] = format!("{name} = {}", value.parse::<BigInt>().unwrap() + 1);
        let answer = lines.join("\n");
        let judgement = judged(&PARTIALS, &problem, &answer);
        prop_assert_eq!(judgement.score, Some(Score { right: values.len() as u64 - 1, of: values.len() as u64 }));
        prop_assert_eq!(first_fault(&judgement, &answer).1, at + 1);
    }
}

#[test]
fn each_reading_is_named() {
    assert_eq!(outcome(&alone(&answer(COUNTS), PLAIN)), (Verdict::Correct, &[][..], &[][..]));
    assert_eq!(alone(&answer(FULL_COUNTS), PLAIN).conventions, [FULL_LINES_ONLY]);
    assert_eq!(alone(&answer(COUNTS), FULL).conventions, [SHORT_LINES_COUNT]);
    // 7 places × 11 runs × 12!/2
    let of_threes = format!("{FIRST}These are 3-partials\n{}", four("38.5 x 12!"));
    assert_eq!(outcome(&alone(&of_threes, PLAIN)), (Verdict::Convention, &[STATED_RUN_LENGTH][..], &[][..]));
    assert_eq!(alone(&of_threes.replace("These are 3-partials\n", ""), PLAIN).verdict(), Verdict::Wrong);
}

#[test]
fn a_reading_that_is_not_allowed_is_wrong() {
    let terms = Terms {
        conventions: Some(&[]),
        show_expected: false,
        quota: None,
        wants_picture: true,
        budget: &Budget::unlimited(),
    };
    let text = Text::from(answer(FULL_COUNTS).as_str());
    let file = read::solution_file(&text, PLAIN, terms.budget).unwrap();
    let judgement = super::judge(None, &file, &text, PLAIN, &terms).unwrap();
    assert_eq!(judgement.score, Some(Score { right: 0, of: 8 }));
    assert!(!judgement.findings[0].message.contains("3233260800"), "the right value is held back");
}

#[test]
fn partials_are_scored_only_when_asked_for() {
    let quartered =
        "for all turns\n2 = 410983372800\n3 = 18441561600\n4 = 598752000\nthis board\n4 = 3\n3 = 6\n2 = 9\n";
    let answer = format!("{FIRST}{}{quartered}", four(COUNTS[0]));
    let asked = alone(&answer, PARTIALS);
    assert_eq!((asked.score, asked.slips), (Some(Score { right: 7, of: 10 }), vec![Slip::OneDirection.described()]));
    let unasked = alone(&answer, PLAIN);
    assert_eq!(outcome(&unasked), (Verdict::Correct, &[][..], &[][..]));
    assert!(unasked.notes[0].contains("3 of 6") && unasked.notes[0].contains("one-direction"), "{:?}", unasked.notes);
}

#[test]
fn dialects_are_read() {
    let clean = answer(COUNTS);
    for dialect in [
        clean.replace("reverse column", "column row").replace(" = ", ":"),
        clean.replace("reverse row", "rvrs row").replace(" = ", " "),
        clean.replace("\nrow = ", "\nfirst = "),
        clean.replace("2\n1 2", "2026 12 25\n1 2").replace("15\n", "15 x\ntook 3 ms\n"),
        format!("{FIRST}{SECOND}Results\n{}", &clean[2..]),
        format!("{clean}12 30 59\n"),
        clean.replace("15\n", "15\nResults for rows of board 1\nRows: 4\nColumns: 4\n").replace("0\n", "0 // ok\n"),
        clean.replace("\n2 1 4 3", "\nIn this configuration\n2 9\n3 6\n4 3\n2 1 4 3"),
        clean.replace("0\ncolumn", "0, column"),
    ] {
        let judgement = alone(&dialect, PLAIN);
        assert_eq!(judgement.score, Some(Score { right: 8, of: 8 }), "{dialect}\n{:?}", judgement.findings);
    }
}

#[test]
fn a_broken_or_missing_board_costs_that_board_alone() {
    let (clean, half) = (answer(COUNTS), Some(Score { right: 4, of: 8 }));
    let problem = format!("{FIRST}{SECOND}");
    for damaged in [
        clean.replace("5 6 7 8", "5 6 7 7"),
        clean.replace("5 6 7 8\n", ""),
        clean.replace("5 6 7 8", "5 6 7 7").replace(&four(COUNTS[0]), "Invalid board\n"),
        clean.replace("13 20 15\n", "").replace(&four(COUNTS[0]), ""),
        clean.replace("1 2 3 4\n", "1 2 3\n"),
        clean[..clean.find(SECOND).unwrap()].to_owned(),
        clean[..clean.find("6 5 8 7").unwrap()].to_owned(),
    ] {
        assert_eq!(alone(&damaged, PLAIN).score, half, "{damaged}");
        assert_eq!(judged(&PLAIN, &problem, &damaged).score, half, "{damaged}");
    }
}

#[test]
fn what_follows_a_value_must_not_change_it() {
    assert_eq!(alone(&answer(COUNTS.map(|count| format!("{count} - 5"))), PLAIN).verdict(), Verdict::Wrong);
}

#[test]
fn extra_boards_are_only_noted() {
    let judgement = judged(&PLAIN, FIRST, &answer([COUNTS[0], 7]));
    assert_eq!((judgement.verdict(), judgement.notes.len()), (Verdict::Correct, 1));
}

#[test]
fn a_wrong_count_shows_its_working() {
    let judgement = alone(&answer([7, COUNTS[1]]), PLAIN);
    let working = "the four counts are not 7 but 3233260800. The labels 1-13 15 20 hold 10 runs of 4 and 11 runs of 3. The full \
                   lines give 3 x 10 x 11!/2 = 598752000; the short line adds 11 x 12!/2, which makes 3233260800";
    assert_eq!(judgement.findings[0].message, working);
}

#[test]
fn the_working_ends_on_the_value_of_the_files_reading() {
    let judgement = alone(&answer([7, FULL_COUNTS[1]]), PLAIN);
    assert!(judgement.findings[0].message.ends_with("3 x 10 x 11!/2 = 598752000"), "{:?}", judgement.findings);
}
