//! Remarks on right walks. None of them changes a verdict.

use crate::puzzle::Observation;
use crate::puzzles::library::answer::ReportedRun;
use crate::puzzles::library::map::{Cell, Map};
use crate::puzzles::library::shortest;
use crate::text::counted;

/// Only the runs on so many maps get notes of their own.
const NOTED_MAPS: usize = 10;
const LONG_WALK_FACTOR: usize = 3;
const AIMLESS_WALK_FACTOR: usize = 8;
/// A nearer book is often hit by luck.
const FAR_BOOK_STEPS: usize = 3;
/// So many far books are needed for a note, and no more than so many are looked at.
const FAR_BOOKS: std::ops::Range<usize> = 5..1000;

/// The wins of one algorithm.
#[derive(Default)]
pub struct Wins {
    name: String,
    far_books: usize,
    /// Those to which it took a shortest way.
    straight: usize,
    /// The path of the latest win, and whether it was many times the shortest.
    latest: Option<(Vec<Cell>, bool)>,
}

impl Wins {
    /// Takes in a right win on the map at `index`, and gives the notes on it alone.
    pub fn add(
        &mut self,
        index: usize,
        map: &Map,
        name: &str,
        run: &ReportedRun,
        path: &[Cell],
        shortest: usize,
    ) -> Vec<String> {
        if self.far_books < FAR_BOOKS.end
            && let Some(fewest) = shortest::steps_to_book(map).filter(|&steps| steps >= FAR_BOOK_STEPS)
        {
            run.name().unwrap_or_default().clone_into(&mut self.name);
            self.far_books += 1;
            let is_straight = path.len() - 1 == shortest || path.iter().take(fewest + 1).any(|&cell| cell == map.book);
            self.straight += usize::from(is_straight);
        }
        if index >= NOTED_MAPS {
            return Vec::new();
        }
        let moves = path.len() - 1;
        self.latest = Some((path.to_vec(), moves > AIMLESS_WALK_FACTOR * shortest));
        let remark = if moves > LONG_WALK_FACTOR * shortest {
            " That is over three times as long, which is allowed."
        } else {
            ""
        };
        let length = format!("{name} wins in {}; the shortest route takes {shortest}.{remark}", counted(moves, "step"));
        let no_steps = run.steps.is_empty().then(|| format!("{name} does not state its number of steps."));
        std::iter::once(length).chain(no_steps).collect()
    }

    /// A note if nearly every walk goes straight to the book.
    pub fn note(&self) -> Option<String> {
        let Self { name, far_books, straight, .. } = self;
        (*far_books >= FAR_BOOKS.start && 10 * straight >= 9 * far_books).then(|| {
            format!(
                "{name} goes straight to a distant book on {straight} of {far_books} maps, though Harry cannot see it. \
                 The program may print a route that it worked out after its search, or it may read the book's place from the map."
            )
        })
    }
}

/// On one map's wins by backtracking and by the other algorithm.
pub fn observations(wins: &[Wins; 2]) -> Vec<Observation> {
    let mut all = Vec::new();
    for (wins, name) in wins.iter().zip(["backtracking", "the second algorithm"]) {
        let Some((_, is_aimless)) = wins.latest else { continue };
        all.extend((wins.far_books > 0).then(|| Observation {
            what: format!("{name} walks straight to the book, which Harry cannot see"),
            is_seen: wins.straight > 0,
        }));
        all.push(Observation { what: format!("{name} walks many times the shortest way"), is_seen: is_aimless });
    }
    if let [Some(one), Some(other)] = wins.each_ref().map(|wins| wins.latest.as_ref()) {
        all.push(Observation { what: "both algorithms take the very same path".to_owned(), is_seen: one == other });
    }
    all
}
