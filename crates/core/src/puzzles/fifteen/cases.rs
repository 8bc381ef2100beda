//! The families of test 15-Files, and their shrinking. All boards are 4×4, as the assignment has them.
//!
//! Any 15 labels from 1 to 20 hold a run of three, so there is no family without runs.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::board::{Board, Boards, USUAL_BLOCKS, USUAL_HIGHEST, USUAL_SIDE};
use super::write::fifteen_file;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Family, Form, MakeCase, Smaller, Testing, cuts, search, without};

const fn family(name: &'static str, aim: &'static str, make: MakeCase) -> Family {
    Family { name, aim, sizes: &[USUAL_SIDE; 3], possible_sizes: USUAL_SIDE..=USUAL_SIDE, make }
}

pub const TESTING: Testing = Testing {
    forms: &[
        Form { name: "space-as-zero", description: "the space written as 0", apply: with_space_as_zero },
        Form { name: "tabs", description: "a tab after each label", apply: with_tabs },
    ],
    ..Testing::with_probes([("any-labels", USUAL_SIDE), ("same-board-twice", USUAL_SIDE), ("one-run", USUAL_SIDE)])
};

pub static FAMILIES: [Family; 9] = [
    family("any-labels", "The counts follow from the runs among the labels.", |_, rng, _| Ok(file(&[labels(rng)]))),
    family("runs-of-three", "With no run of four, only the short last line can be continuous.", |_, rng, budget| {
        one_board(rng, budget, |labels| runs(labels, 4) == 0)
    }),
    family("lowest-run", "A run that begins at 1 counts, and the space is no label 0.", |_, rng, budget| {
        one_board(rng, budget, |labels| (1..=4).all(|label| labels.contains(&label)) && !labels.contains(&5))
    }),
    family("highest-run", "A run that ends at 20 counts.", |_, rng, budget| {
        one_board(rng, budget, |labels| (17..=20).all(|label| labels.contains(&label)) && !labels.contains(&16))
    }),
    // Eight runs of three and six of four give 2,275,257,600.
    family("large-counts", "The counts do not fit in a 32-bit integer with a sign.", |_, rng, budget| {
        one_board(rng, budget, |labels| runs(labels, 3) >= 8 && runs(labels, 4) >= 6)
    }),
    family("one-run", "Runs overlap: 15 labels in a row hold twelve runs of four.", |_, rng, _| {
        let mut labels: Vec<u32> = (rng.random_range(1..=6)..).take(USUAL_BLOCKS).collect();
        labels.shuffle(rng);
        Ok(file(&[labels]))
    }),
    family("sorted-board", "The order of the labels changes no count.", |_, rng, _| {
        let mut labels = labels(rng);
        labels.sort_unstable();
        Ok(file(&[labels]))
    }),
    family("same-board-twice", "Nothing may carry over from one board to the next.", |_, rng, _| {
        let twice = labels(rng);
        Ok(file(&[twice.clone(), labels(rng), twice]))
    }),
    family("many-boards", "The number of boards may have two digits.", |_, rng, _| {
        Ok(file(&(0..rng.random_range(10..=30)).map(|_| labels(rng)).collect::<Vec<_>>()))
    }),
];

/// A board's last row is one label shorter than the row above it.
fn with_space_as_zero(file: &str) -> String {
    let mut above = 0;
    let row = |line: &str| {
        let labels = line.split_whitespace().count();
        let is_last = labels > 0 && labels + 1 == above;
        above = labels;
        format!("{line}{}\n", if is_last { " 0" } else { "" })
    };
    file.lines().map(row).collect()
}

fn with_tabs(file: &str) -> String {
    let (count, boards) = file.split_once('\n').unwrap_or((file, ""));
    let row = |line: &str| line.split_whitespace().map(|label| format!("{label}\t")).collect::<String>() + "\n";
    format!("{count}\n{}", boards.lines().map(row).collect::<String>())
}

fn labels(rng: &mut ChaCha8Rng) -> Vec<u32> {
    let mut labels: Vec<u32> = (1..=USUAL_HIGHEST).collect();
    labels.shuffle(rng);
    labels.truncate(USUAL_BLOCKS);
    labels
}

fn runs(labels: &[u32], length: u32) -> usize {
    labels.iter().filter(|&&first| (first..first + length).all(|label| labels.contains(&label))).count()
}

fn one_board(rng: &mut ChaCha8Rng, budget: &Budget, is_wanted: fn(&[u32]) -> bool) -> Result<String, OutOfTime> {
    search(budget, || Ok(Some(labels(rng)).filter(|labels| is_wanted(labels)))).map(|labels| file(&[labels]))
}

fn file(boards: &[Vec<u32>]) -> String {
    let mut all = Boards::default();
    boards.iter().for_each(|labels| all.push((labels.len() + 1).isqrt(), labels));
    fifteen_file(&all)
}

/// Fewer boards, and then each with its labels in order, which shows its runs at a glance.
pub fn smaller<'b>(boards: impl Iterator<Item = Board<'b>>) -> Smaller<'static> {
    let boards: Vec<Vec<u32>> = boards.map(|board| board.labels.to_vec()).collect();
    let all = boards.clone();
    let fewer = cuts(all.len()).map(move |cut| file(&without(&all, cut)));
    let sorted = (0..boards.len()).filter_map(move |index| {
        let mut changed = (!boards[index].is_sorted()).then(|| boards.clone())?;
        changed[index].sort_unstable();
        Some(file(&changed))
    });
    Box::new(fewer.chain(sorted))
}
