//! Putting a wrong value, and the way to the right one, into words.

use super::model::{CountingRule, Model};
use crate::puzzle::fingerprint;
use crate::puzzles::fifteen::board::Board;
use crate::puzzles::fifteen::count::{Factorials, windows};
use crate::puzzles::fifteen::quantity::{Quantity, Section};
use crate::text::{counted, excerpt};

const LONGEST_LABEL_LIST: usize = 100;

/// The set of labels as ranges, such as `1-13 15 20`; cut short and tagged if that is long.
pub fn label_set(board: Board) -> String {
    let mut labels = board.labels.to_vec();
    labels.sort_unstable();
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let ranges = labels.chunk_by(|a, b| b - a == 1).map(range).collect::<Vec<_>>().join(" ");
    if ranges.len() <= LONGEST_LABEL_LIST {
        return ranges;
    }
    let cut = ranges[..LONGEST_LABEL_LIST].rfind(' ').unwrap_or(0);
    format!("{} ... (#{:08x})", &ranges[..cut], fingerprint(labels.into_iter().map(u64::from)))
}

/// A board's first row, by which a reader finds it in a file.
pub fn first_row(board: Board) -> String {
    excerpt(&board.labels.iter().take(board.side).map(|label| label.to_string()).collect::<Vec<_>>().join(" "))
}

/// The runs found, the formula and the value under each reading. It ends on the value that `rule` wants.
pub fn working(model: &Model, quantity: Quantity, rule: CountingRule, factorials: &mut Factorials) -> String {
    let (n, m) = (model.board.side, model.board.labels.len());
    let mut value = |rule| model.value(quantity, rule, &[], factorials).abbreviated();
    let (wanted, all, full) = (value(rule), value(CountingRule::AllLines), value(CountingRule::FullLines));
    let runs = |k: usize| model.runs(k, &[]);
    let found = |k: usize| format!("{} of {k}", counted(runs(k), "run"));
    let labels = label_set(model.board);
    let of_partials = |k: usize, directions: &str| {
        if k > n {
            return format!("No line is {k} blocks long, which leaves {wanted}");
        }
        if n == 2 {
            return format!("The three boards that turns reach hold {wanted}");
        }
        let places = windows(n, k);
        let formula = format!("{directions}{places} x {} x {}!/2", runs(k), m - k);
        format!("The labels {labels} hold {}, and a board has {places} places for one: {formula} = {wanted}", found(k))
    };
    match (quantity, model.run_length.filter(|_| rule == CountingRule::StatedRuns)) {
        (Quantity::Partial(Section::Here, k), _) => {
            format!(
                "Of the windows of {k} blocks in a row or column, read either way, those that rise by 1 number {wanted}"
            )
        }
        (Quantity::Partial(Section::OverTurns, k), _) => of_partials(k, "4 x "),
        (Quantity::Count(_), Some(k)) => of_partials(k, ""),
        (Quantity::Count(_), None) => {
            let counts_short_line = model.effective(rule) == CountingRule::AllLines;
            let held = format!("The labels {labels} hold {} and {}", found(n), found(n - 1));
            let full_lines = format!("{} x {} x {}!/2 = {full}", n - 1, runs(n), m - n);
            let short_line = format!("{} x {}!/2", runs(n - 1), m - n + 1);
            match (n, counts_short_line) {
                (2, true) => {
                    format!("The three boards that turns reach hold {full} full lines, and with the short ones {all}")
                }
                (2, false) => {
                    format!("The three boards that turns reach hold {all} lines, and without the short ones {full}")
                }
                (_, true) => format!(
                    "{held}. The full lines give {full_lines}; the short line adds {short_line}, which makes {all}"
                ),
                (_, false) => {
                    format!("{held}. With the short line it would be {all}; the full lines alone give {full_lines}")
                }
            }
        }
    }
}
