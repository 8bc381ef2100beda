//! Walking a claimed path by the rules.

use super::transcript::Claimed;
use crate::core::puzzle::{Convention, Terms};
use crate::core::puzzles::library::map::{Cell, Map, Scenario};
use crate::core::text::{Finding, Span};

/// What became of one run.
pub struct Replay {
    /// As far as it stays on the grid.
    pub path: Vec<Cell>,
    /// The convention that it needs, or what is wrong with it and on which cell.
    pub ruling: Result<Option<Convention>, (Finding, Option<Cell>)>,
}

pub fn replay(map: &Map, is_winnable: bool, name: &str, run: &Claimed, terms: &Terms) -> Replay {
    let mut walk = Walk {
        map,
        path: vec![map.harry],
        has_book: map.harry == map.book,
        has_cloak: map.harry == map.cloak,
        last: run.span,
    };
    let mishap = walk.follow(run).err();
    let fault = |code, why: String, span, cell| Err((Finding::new(code, format!("{name} {why}")).at(span), cell));
    let (end, moves) = (walk.path[walk.path.len() - 1], walk.path.len() as i64 - 1);
    let ruling = match (run.is_win() != Some(false), mishap) {
        (false, _) if !is_winnable => Ok(None),
        (false, Some(Mishap::Caught { is_last: true }))
            if walk.was_blind() && terms.allow(crate::core::puzzles::library::BLIND_LOSS) =>
        {
            Ok(Some(crate::core::puzzles::library::BLIND_LOSS))
        }
        (false, Some(Mishap::Caught { .. })) => fault(
            "needless-loss",
            format!("loses at {end}, but this map can be won without being seen"),
            walk.last,
            Some(end),
        ),
        (false, _) => fault("needless-loss", "gives the game up, but this map can be won".to_owned(), run.span, None),
        (true, Some(Mishap::OffGrid)) => {
            fault("illegal-step", format!("steps from {end} off the grid"), walk.last, Some(end))
        }
        (true, Some(Mishap::NoStep { from })) if from == end => {
            fault("illegal-step", format!("names {end} twice in a row, but every step must move"), walk.last, Some(end))
        }
        (true, Some(Mishap::NoStep { from })) => {
            fault("illegal-step", format!("jumps from {from} to {end}, which is no neighbour"), walk.last, Some(end))
        }
        (true, Some(Mishap::Caught { .. })) => {
            let place = if walk.has_cloak { "an inspector's own cell" } else { "a zone, without the cloak" };
            fault("caught", format!("claims a win, but at {end} Harry is in {place}"), walk.last, Some(end))
        }
        (true, None) if !walk.has_book => {
            fault("no-book", format!("never stands on the book at {}", map.book), walk.last, Some(map.book))
        }
        (true, None) if end != map.exit => {
            fault("not-at-exit", format!("ends at {end}, not at the exit {}", map.exit), walk.last, Some(end))
        }
        (true, None) => match run.steps {
            Some((steps, _)) if steps == moves + 1 && terms.allow(crate::core::puzzles::library::STEPS_COUNT_CELLS) => {
                Ok(Some(crate::core::puzzles::library::STEPS_COUNT_CELLS))
            }
            Some((steps, span)) if steps != moves => {
                fault("wrong-steps", format!("says {steps} steps, but its path has {moves}"), span, None)
            }
            _ => Ok(None),
        },
    };
    Replay { path: walk.path, ruling }
}

enum Mishap {
    OffGrid,
    NoStep { from: Cell },
    Caught { is_last: bool },
}

struct Walk<'m> {
    map: &'m Map,
    path: Vec<Cell>,
    has_book: bool,
    has_cloak: bool,
    /// Where the latest cell stands in the answer.
    last: Span,
}

impl Walk<'_> {
    fn follow(&mut self, run: &Claimed) -> Result<(), Mishap> {
        let mut here = self.map.harry;
        if self.map.in_zone(here) {
            return Err(Mishap::Caught { is_last: false });
        }
        // The start may be left out.
        let names_start = run.path.first().is_some_and(|first| Cell::new(first.x, first.y) == Some(here));
        for (index, spot) in run.path.iter().enumerate().skip(usize::from(names_start)) {
            self.last = spot.span;
            let from = std::mem::replace(&mut here, Cell::new(spot.x, spot.y).ok_or(Mishap::OffGrid)?);
            self.path.push(here);
            if from.distance(here) != 1 {
                return Err(Mishap::NoStep { from });
            }
            if self.map.catches(here, self.has_cloak) {
                return Err(Mishap::Caught { is_last: index + 1 == run.path.len() });
            }
            self.has_book |= here == self.map.book;
            self.has_cloak |= here == self.map.cloak;
        }
        Ok(())
    }

    /// Whether the last cell was perceived from none of those before it.
    fn was_blind(&self) -> bool {
        let scenario = self.map.scenario;
        let unperceived =
            |(&last, before): (&Cell, &[Cell])| !before.iter().any(|&from| scenario.perceives(from, last));
        scenario == Scenario::Far && self.path.split_last().is_some_and(unperceived)
    }
}
