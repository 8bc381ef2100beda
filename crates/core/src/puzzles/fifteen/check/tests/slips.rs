use rand::seq::SliceRandom;

use super::*;

const OTHER_RUN_LENGTH: crate::puzzle::Slip = super::super::SLIPS[16];

#[test]
fn each_slip_is_named() {
    let full = [FULL_LINES_ONLY];
    for (values, conventions, slips) in [
        (COUNTS.map(|count| 2 * count), &[][..], &[Slip::NotHalved.described()][..]),
        (FULL_COUNTS.map(|count| 2 * count), &full, &[Slip::NotHalved.described()]),
        (COUNTS.map(|count| (count as i32).into()), &[], &[Slip::Overflow32.described()]),
        (
            COUNTS.map(|count| ((2 * count) as u32).into()),
            &[],
            &[Slip::NotHalved.described(), Slip::Overflow32.described()],
        ),
        // With a 0, each has one more run of 4 and of 3, and so as many as it has of 3 and of 2.
        (COUNTS.map(|count| count + 299_376_000), &[], &[Slip::SpaceAsBlock.described(), OTHER_RUN_LENGTH]),
        // In reading order the second board has no run, but a 0 is no evidence of that.
        ([COUNTS[0], 0], &[], &[]),
        ([10, 12], &[], &[Slip::RunsOnly.described()]),
        (FULL_COUNTS.map(|count| count / 3), &[], &[Slip::OneLineOnly.described()]),
        (FULL_COUNTS.map(|count| count / 3 * 4), &[], &[Slip::AllLinesFull.described()]),
        (FULL_COUNTS.map(|count| count * 12), &full, &[Slip::SpaceMovesFreely.described()]),
        // Only the second board has a run that ends at its highest label.
        ([COUNTS[0], COUNTS[1] - 299_376_000], &[], &[Slip::LastRunMissed.described()]),
        (COUNTS.map(|count| count + 1), &[], &[]),
    ] {
        assert_eq!(outcome(&alone(&answer(values), PLAIN)), (Verdict::Wrong, conventions, slips), "{values:?}");
    }
    let start_only = format!("{FIRST}row = 3\ncolumn = 0\nreverse row = 0\nreverse column = 0\n");
    assert_eq!(alone(&start_only, PLAIN).slips, [Slip::StartOnly.described()]);
    let five: String = (1..25).map(|label| format!("{label}{}", if label % 5 == 0 { '\n' } else { ' ' })).collect();
    assert_eq!(
        alone(&format!("{five}\n{}", four(30_411_275_102_208_000_000_u128 as u64)), PLAIN).slips,
        [Slip::Overflow64.described()]
    );
}

#[test]
fn a_slip_is_worked_once_and_its_other_boards_are_listed() {
    let board = |value: i64| format!("{FIRST}{}", four(value));
    let judgement = alone(&board(2 * COUNTS[0]).repeat(4), PLAIN);
    assert_eq!(judgement.findings.len(), 2);
    assert!(
        judgement.findings[1].message.ends_with("3 more boards, in lines 13, 21 and 29"),
        "{:?}",
        judgement.findings
    );
}

#[test]
fn a_slip_must_give_nine_values_in_ten() {
    let right = solved(
        &PLAIN,
        &PLAIN
            .generate(
                GeneratorParams { count: 10, size: 5, columns: None, scenario: 1 },
                &mut rng(1),
                &Budget::unlimited(),
            )
            .unwrap(),
    );
    for (strays, slips) in [(4, &[Slip::NotHalved.described()][..]), (5, &[])] {
        let mut counts = 0;
        let doubled = |line: &str| {
            let Some((name, value)) = line.split_once(" = ") else { return format!("{line}\n") };
            counts += 1;
            format!("{name} = {}\n", value.parse::<BigInt>().unwrap() * 2 + u8::from(counts <= strays))
        };
        assert_eq!(alone(&right.lines().map(doubled).collect::<String>(), PLAIN).slips, slips);
    }
}

#[test]
fn three_full_lines_are_named_on_a_larger_board() {
    let five: String = (1..25).map(|label| format!("{label}{}", if label % 5 == 0 { '\n' } else { ' ' })).collect();
    let judgement = alone(&format!("{five}\n{}", four("3 x 20 x 19!/2 + 21 x 20!/2")), PLAIN);
    assert_eq!(judgement.slips, [Slip::ThreeFullLines.described()]);
}

fn names(judgement: &Judgement) -> Vec<&str> {
    judgement.slips.iter().map(|slip| slip.name).collect()
}

/// A Solution-File for generated boards, with the counts that `program` works out from each board's labels.
fn printed_by(seed: u64, sides: &[usize], program: impl Fn(usize, &[i128]) -> i128) -> String {
    let mut rng = rng(seed);
    let mut board = |side: usize| {
        let mut labels: Vec<i128> = (1..side * side + 5).map(|label| label as i128).collect();
        labels.shuffle(&mut rng);
        labels.truncate(side * side - 1);
        let rows =
            labels.chunks(side).map(|row| row.iter().map(|label| format!("{label} ")).collect::<String>() + "\n");
        rows.collect::<String>() + &four(program(side, &labels)) + "\n"
    };
    sides.iter().map(|&side| board(side)).collect()
}

fn half_factorial(n: usize) -> i128 {
    (3..=n as i128).product()
}

fn runs(labels: &[i128], k: usize) -> i128 {
    labels.iter().filter(|&&first| (first..first + k as i128).all(|label| labels.contains(&label))).count() as i128
}

/// The formula, with the runs that `runs` finds.
fn count(side: usize, runs: impl Fn(usize) -> i128) -> i128 {
    let blocks = side * side - 1;
    (side as i128 - 1) * runs(side) * half_factorial(blocks - side) + runs(side - 1) * half_factorial(blocks - side + 1)
}

#[test]
fn programs_with_a_slip_are_found_out() {
    type Program = fn(usize, &[i128]) -> i128;
    let programs: [(&str, Program); 9] = [
        ("labels-assumed", |n, labels| count(n, |k| (labels.len() + 1 - k) as i128)),
        ("ends-only", |n, labels| {
            count(n, |k| labels.windows(k).filter(|run| run[k - 1] - run[0] == k as i128 - 1).count() as i128)
        }),
        ("other-run-length", |n, labels| count(n, |k| runs(labels, k - 1))),
        ("other-run-length", |n, labels| count(n, |_| runs(labels, n))),
        ("other-run-length", |_, labels| 3 * runs(labels, 3) * half_factorial(12)),
        ("other-run-length", |_, labels| 7 * runs(labels, 3) * half_factorial(12)),
        ("other-run-length", |_, labels| 9 * runs(labels, 2) * half_factorial(13)),
        ("search-cut-off", |_, labels| 1000 + 37 * labels[0]),
        ("not-halved", |n, labels| 2 * count(n, |k| runs(labels, k))),
    ];
    for (seed, (name, program)) in (0..).zip(programs) {
        let judgement = alone(&printed_by(seed, &[4; 12], program), PLAIN);
        assert_eq!((names(&judgement), &judgement.caveats[..]), (vec![name], &[][..]), "program {seed}");
    }
}

#[test]
fn counts_that_no_program_gives_get_no_slip() {
    for seed in 0..20 {
        let near = |n, labels: &[i128]| count(n, |k| runs(labels, k)) + half_factorial(11) * labels[0];
        assert_eq!(names(&alone(&printed_by(seed, &[4; 5], near), PLAIN)), [""; 0], "seed {seed}");
    }
}

#[test]
fn a_slip_on_boards_of_one_size_is_named_with_that_size() {
    let program = |n, labels: &[i128]| count(n, |k| runs(labels, k)) * if n == 4 { 2 } else { 1 };
    let judgement = alone(&printed_by(1, &[3, 4, 5, 4, 3, 4, 4, 4], program), PLAIN);
    assert_eq!(names(&judgement), ["not-halved"]);
    assert_eq!(judgement.caveats, ["The counts of the 4x4 boards fit not-halved."]);
}

#[test]
fn slips_that_fit_equally_well_are_named_as_rivals() {
    // 4 lines × 9 runs, or 3 lines × the 12 runs of the labels 1 to 15.
    let judgement = alone(&format!("1 2 3 4\n5 7 8 9\n10 11 12 13\n14 15 16\n{}", four("36 x 11!/2")), PLAIN);
    assert_eq!(names(&judgement), ["all-lines-full", "labels-assumed"]);
    let rivals = "either all-lines-full, or labels-assumed (if only full lines count); more boards would tell which";
    assert_eq!(judgement.caveats, [format!("The counts fit {rivals}.")]);
}

#[test]
fn a_slip_that_few_values_fit_is_named_with_a_doubt() {
    let judgement = alone(&answer(COUNTS.map(|count| 2 * count)), PLAIN);
    let doubt = "The counts fit not-halved, but so few values may do that by chance; more boards would tell.";
    assert_eq!(judgement.caveats, [doubt]);
}

#[test]
fn a_mistake_that_is_no_known_slip_is_never_named_as_one_for_certain() {
    let as_text = |n, labels: &[i128]| {
        let mut sorted = labels.to_vec();
        sorted.sort_by_key(i128::to_string);
        count(n, |k| sorted.windows(k).filter(|run| run.windows(2).all(|two| two[1] == two[0] + 1)).count() as i128)
    };
    let mut wrong = 0;
    for (seed, sides) in (0..60).zip([&[4][..], &[4, 4], &[3, 4, 5]].into_iter().cycle()) {
        let judgement = alone(&printed_by(seed, sides, as_text), PLAIN);
        wrong += usize::from(judgement.verdict() == Verdict::Wrong);
        let is_doubted = judgement.caveats.iter().any(|caveat| caveat.contains("more boards would tell"));
        assert!(judgement.slips.is_empty() || is_doubted, "seed {seed}: {:?}", judgement.slips);
    }
    assert!(wrong > 40);
}

#[test]
fn unfinished_counts_do_not_hide_a_slip() {
    let doubled = printed_by(1, &[4; 6], |n, labels| 2 * count(n, |k| runs(labels, k)));
    let unfinished = |line: &str| {
        if line.starts_with("reverse") {
            format!("{} TODO\n", line.trim_end_matches(char::is_numeric))
        } else {
            format!("{line}\n")
        }
    };
    assert_eq!(names(&alone(&doubled.lines().map(unfinished).collect::<String>(), PLAIN)), ["not-halved"]);
}

#[test]
fn what_holds_on_every_board_is_told_where_no_slip_fits() {
    let [first, second] = COUNTS;
    let no_reverse = answer(COUNTS).replace(&format!("reverse row = {first}"), "reverse row = 0");
    for (answer, pattern) in [
        (answer([0, 0]), "every count is 0, as when the labels are not sorted or a search stops early"),
        (answer([first, first]), "every board has the count of the first"),
        (answer([first + 7, first + 7]), "every board has the same count, whatever its labels"),
        (answer([first, first + second]), "each count also holds those of the boards before it"),
        (answer([7 * first, 7 * second]), "every count is 7 times the right one"),
        (answer([first / 2, second / 2]), "every count is the right one divided by 2"),
        (answer([first - 1, second - 1]), "every count is off by -1"),
        (no_reverse, "the row, column and reverse column counts are always right"),
    ] {
        let judgement = alone(&answer, PLAIN);
        assert_eq!(
            (names(&judgement), &judgement.caveats),
            (vec![], &vec![format!("No known slip fits, but {pattern}.")])
        );
    }
    assert_eq!(alone(&answer([first + 1, second + 2]), PLAIN).caveats, [""; 0]);
}
