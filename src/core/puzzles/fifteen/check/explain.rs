//! Putting a wrong value, and the way to the right one, into words.

use super::model::{Item, Model, Reading};
use super::value::abbreviated;
use super::wording::Section;
use crate::core::puzzle::fingerprint;
use crate::core::puzzles::fifteen::board::Board;
use crate::core::puzzles::fifteen::count::Factorials;
use crate::core::text::counted;

const LONGEST_LABEL_LIST: usize = 100;

pub fn name(item: Item) -> String {
    match item {
        Item::Count(sort) => format!("the {} count", sort.name()),
        Item::Partial(Section::Here, k) => format!("the total of {k}-partials on this board"),
        Item::Partial(Section::OverTurns, k) => format!("the total of {k}-partials over all turns"),
    }
}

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

/// The runs found, the formula, and the value under each reading.
pub fn working(model: &Model, item: Item, reading: Reading, factorials: &mut Factorials) -> String {
    let (n, m) = (model.board.side, model.board.labels.len());
    let mut value = |reading| abbreviated(&model.value(item, reading, &[], factorials));
    let runs = |k: usize| model.runs(k, &[]);
    let found = |k: usize| format!("{} of {k}", counted(runs(k), "run"));
    let windows = |k: usize| (n - 1) * (n + 1 - k) + n - k;
    let labels = label_set(model.board);
    match (item, model.run_length().filter(|_| reading == Reading::StatedRuns)) {
        (Item::Partial(Section::Here, k), _) => {
            format!(
                "Among all {k} neighbouring blocks in a row or column, either way round, {} rise by 1",
                value(reading)
            )
        }
        (Item::Partial(..), _) if n == 2 => format!("The three boards that turns reach hold {}", value(reading)),
        (Item::Partial(_, k), _) => {
            let formula = format!("4 x {} x {} x {}!/2", windows(k), runs(k), m - k);
            format!(
                "The labels {labels} hold {}, and a board has {} places for one: {formula} = {}",
                found(k),
                windows(k),
                value(reading)
            )
        }
        (Item::Count(_), _) if n == 2 => {
            let (all, full) = (value(Reading::AllLines), value(Reading::FullLines));
            format!("The three boards that turns reach hold {all} with the short line, and {full} without it")
        }
        (Item::Count(_), Some(k)) => {
            format!(
                "The labels {labels} hold {}: {} x {} x {}!/2 = {}",
                found(k),
                windows(k),
                runs(k),
                m - k,
                value(reading)
            )
        }
        (Item::Count(_), None) => {
            let full = format!("{} x {} x {}!/2 = {}", n - 1, runs(n), m - n, value(Reading::FullLines));
            let all = format!("{} x {}!/2, which makes {}", runs(n - 1), m - n + 1, value(Reading::AllLines));
            format!(
                "The labels {labels} hold {} and {}. The full lines give {full}; the short line adds {all}",
                found(n),
                found(n - 1)
            )
        }
    }
}
