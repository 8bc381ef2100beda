//! Telling a text's kind by its content: every kind reads it, and the best reading is kept.

use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Account, Claims, Likeness, Reading};
use crate::puzzles::{Kind, Puzzles};
use crate::text::Text;

/// The kinds compete on the start of a large text, and only the winner reads all of it. The longer
/// start is tried where the shorter settles nothing, as under a long menu or in a very wide maze.
const START_BYTES: [usize; 2] = [16 << 10, 256 << 10];
/// A longer text that says "no solution" somewhere is a report, not an answer.
const MOST_LINES_OF_A_DENIAL: usize = 12;

pub fn detect(text: &Text, puzzles: &Puzzles, budget: &Budget) -> Result<Option<(Kind, Reading)>, OutOfTime> {
    let mut best = None;
    for bytes in START_BYTES {
        let Some(start) = text.first_part(bytes) else { return best_reading(text, puzzles, budget) };
        best = best_reading(&start, puzzles, budget)?.map(|(kind, reading)| (kind, reading.likeness));
        if best.is_some_and(|(_, likeness)| likeness >= Likeness::Sound) {
            break;
        }
    }
    best.map(|(kind, _)| Ok((kind, puzzles.get(kind).read(text, None, budget)?))).transpose()
}

/// Of two kinds that read a text equally well, the earlier in the list wins.
fn best_reading(text: &Text, puzzles: &Puzzles, budget: &Budget) -> Result<Option<(Kind, Reading)>, OutOfTime> {
    let (mut best, mut likeness) = (None, Likeness::None);
    for kind in Kind::all() {
        let reading = puzzles.get(kind).read(text, None, budget)?;
        if reading.likeness > likeness {
            likeness = reading.likeness;
            best = Some((kind, reading));
        }
        if likeness == Likeness::Evident {
            break;
        }
    }
    Ok(best)
}

/// A bare "No solution." is an answer, though of no kind that could be named.
pub fn is_bare_denial(text: &Text, budget: &Budget) -> Result<bool, OutOfTime> {
    let is_short = text.lines().filter(|line| !line.text.trim().is_empty()).nth(MOST_LINES_OF_A_DENIAL).is_none();
    Ok(is_short && Claims::among_unused(&Account::default(), text, budget)?.denial.is_some())
}
