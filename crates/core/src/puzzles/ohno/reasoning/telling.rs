//! A player's reasoning, in words.

use crate::grid::Point;
use crate::puzzles::ohno::board::{Board, Given};
use crate::puzzles::ohno::desk::{Breach, Deduction, Rule};
use crate::puzzles::ohno::words::{self, capitalised, colour, side};
use crate::text::{counted, listed};

/// A longer chain of consequences is told by its first few.
const MOST_CONSEQUENCES: usize = 4;

fn places(cells: &[Point]) -> String {
    let mut cells = cells.to_vec();
    cells.sort_unstable();
    let numbers = |number: fn(&Point) -> usize| listed(cells.iter().map(|at| number(at) + 1));
    match cells[..] {
        [only] => format!("the cell in {}", only.place()),
        [first, ..] if cells.iter().all(|at| at.row == first.row) => {
            format!("the cells in row {}, columns {}", first.row + 1, numbers(|at| at.col))
        }
        [first, ..] if cells.iter().all(|at| at.col == first.col) => {
            format!("the cells in column {}, rows {}", first.col + 1, numbers(|at| at.row))
        }
        _ => format!("the cells {}", listed(cells.iter().map(|&at| format!("in {}", at.place())))),
    }
}

/// The rule's name, and the sentences.
pub fn deduction(board: &Board, deduction: &Deduction) -> (&'static str, String) {
    let &Deduction { subject, rule, is_blue, ref cells } = deduction;
    let (subject_words, verb) =
        (capitalised(&words::cell(board, subject)), if cells.len() == 1 { "is" } else { "are" });
    let outcome = format!("{} {verb} {}", places(cells), colour(is_blue));
    match rule {
        Rule::Complete => ("complete", format!("{subject_words} sees enough already, so {outcome}.")),
        Rule::TooMany(direction, count) => (
            "too-many",
            format!("{subject_words} would see {count} with one more blue cell {}, so {outcome}.", side(direction)),
        ),
        Rule::Needed { direction, elsewhere } => {
            let grade = if let Given::Blue(grade) = board[subject] { grade as usize } else { 0 };
            let message = match elsewhere {
                0 => format!("{subject_words} can only see cells {}, so {outcome}.", side(direction)),
                _ => format!(
                    "{subject_words} can see at most {elsewhere} in other directions, and needs {} {}. So {outcome}.",
                    grade - elsewhere,
                    side(direction)
                ),
            };
            ("needed", message)
        }
        Rule::Enclosed => ("enclosed", format!("{subject_words} could see no blue cell, so it is red.")),
        Rule::Company => ("company", format!("{subject_words} is blue and must see another, so {outcome}.")),
    }
}

/// Ends the sentence "Then ...".
pub fn breach(board: &Board, at: Point, breach: Breach) -> String {
    let subject = words::cell(board, at);
    match breach {
        Breach::SeesTooMany(seen) => format!("{subject} sees {seen}"),
        Breach::SeesAtMost(room) => format!("{subject} can see at most {room}"),
        Breach::Alone => format!("{subject} is blue and sees no other"),
    }
}

/// Why `at` cannot have the colour that was `tried`.
pub fn trial(at: Point, tried: bool, chain: &[Deduction], breach: &str) -> String {
    let told =
        chain.iter().take(MOST_CONSEQUENCES).map(|link| format!("{} {}", places(&link.cells), colour(link.is_blue)));
    let untold: usize = chain.iter().skip(MOST_CONSEQUENCES).map(|link| link.cells.len()).sum();
    let more = (untold > 0).then(|| format!("settles {}", counted(untold, "more cell")));
    let told = told.map(|link| format!("makes {link}")).chain(more);
    let consequences = if chain.is_empty() { String::new() } else { format!(" That {}.", listed(told)) };
    let (place, [tried, other]) = (at.place(), [tried, !tried].map(colour));
    format!("Try {tried} in {place}.{consequences} Then {breach}. So {place} is {other}.")
}
