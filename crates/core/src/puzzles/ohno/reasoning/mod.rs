//! A board solved as a player would: by simple rules, then by trying a colour, and by a choice only where several
//! solutions remain.

mod agenda;
mod mending;
mod telling;
#[cfg(test)]
mod tests;

use self::agenda::Agenda;
use super::board::{Board, Painting};
use super::conflict::{self, Conflict};
use super::desk::{Desk, Trial};
use super::draw::Stroke;
use super::search::Rivals;
use super::{draw, words};
use crate::budget::{Budget, OutOfTime};
use crate::grid::Point;
use crate::puzzle::{Explanation, MAX_STEPS, Step};

/// Trials are followed this far, and further only if none fails, so that the simplest is told.
const TRIAL_DEPTHS: [usize; 3] = [1, 3, 40];

pub fn towards_solution(board: &Board, solution: &Painting, budget: &Budget) -> Explanation {
    let mut player = Player::new(board, budget);
    let finished = player.solve(solution);
    player.into_explanation(finished)
}

/// It reasons from the cells in conflict alone.
pub fn towards_breach(board: &Board, conflict: &Conflict, budget: &Budget) -> Explanation {
    let reduced = conflict::reduced(board, &conflict.cells);
    let mut player = Player::new(&reduced, budget);
    let sets_aside = reduced != *board && conflict.cells.len() > 1;
    let aside = if sets_aside { " To see why, take every other cell to be empty." } else { "" };
    player.remark("conflict", conflict.sentences(board) + aside, None);
    let finished = if conflict.cells.len() > 1 { player.refute() } else { Ok(()) };
    player.into_explanation(finished)
}

struct Player<'b> {
    board: &'b Board,
    desk: Desk<'b>,
    budget: &'b Budget,
    steps: Vec<(Step, Stroke)>,
    /// The colours to try, each with its place in [`TRIAL_DEPTHS`].
    trials: Agenda<(usize, Point, bool)>,
    /// The cells that are not known to be free to have either colour.
    doubtful: Agenda<Point>,
}

impl<'b> Player<'b> {
    fn new(board: &'b Board, budget: &'b Budget) -> Self {
        let (trials, doubtful) = (Agenda::from_iter([]), Agenda::from_iter([]));
        Self { board, desk: Desk::new(board), budget, steps: Vec::new(), trials, doubtful }
    }

    fn into_explanation(self, finished: Result<(), OutOfTime>) -> Explanation {
        let ((steps, strokes), board): ((Vec<_>, Vec<_>), _) = (self.steps.into_iter().unzip(), self.board.clone());
        let explanation = steps.into_iter().collect::<Explanation>().cut_short_if(finished.is_err());
        explanation.with_pictures(move |done| draw::part_way(&board, &strokes[..done]))
    }

    /// The steps end where time or room runs out.
    fn may_go_on(&self) -> Result<(), OutOfTime> {
        if self.steps.len() > MAX_STEPS { Err(OutOfTime) } else { self.budget.check() }
    }

    fn record(&mut self, rule: &'static str, message: String, stroke: Stroke) {
        let colour = (!stroke.cells.is_empty()).then(|| words::colour(stroke.is_blue));
        let step = Step::new(rule, message).with("colour", colour).with("cells", words::coordinates(&stroke.cells));
        self.doubtful.wake(stroke.cells.iter().copied());
        self.steps.push((step, stroke));
    }

    fn remark(&mut self, rule: &'static str, message: String, subject: Option<Point>) {
        self.record(rule, message, Stroke { cells: Vec::new(), is_blue: false, subject });
    }

    fn paint(&mut self, rule: &'static str, message: String, at: Point, is_blue: bool, subject: Option<Point>) {
        self.desk.paint(at, is_blue);
        self.record(rule, message, Stroke { cells: vec![at], is_blue, subject });
    }

    fn empty_cells(&self) -> impl Iterator<Item = Point> {
        self.board.points().filter(|&at| self.desk.is_empty(at))
    }

    /// Follows the simple rules as far as they go. False if they end in a breach.
    fn deduce(&mut self) -> Result<bool, OutOfTime> {
        loop {
            self.may_go_on()?;
            match self.desk.deduce() {
                Ok(Some(found)) => {
                    let (rule, message) = telling::deduction(self.board, &found);
                    let stroke = Stroke { cells: found.cells, is_blue: found.is_blue, subject: Some(found.subject) };
                    self.record(rule, message, stroke);
                }
                Ok(None) => {
                    self.trials.wake(self.desk.take_looked_at());
                    return Ok(true);
                }
                Err((at, breach)) => {
                    let message = format!("Now {}, so there is no solution.", telling::breach(self.board, at, breach));
                    self.remark("contradiction", message, Some(at));
                    return Ok(false);
                }
            }
        }
    }

    /// Paints one cell on which a tried colour leads to a breach. False if there is none.
    fn try_colours(&mut self) -> Result<bool, OutOfTime> {
        while let Some((level, at, tried)) = self.trials.take() {
            let Some(&depth) = TRIAL_DEPTHS.get(level).filter(|_| self.desk.is_empty(at)) else { continue };
            self.may_go_on()?;
            match self.desk.try_colour(at, tried, depth) {
                Trial::Refuted(chain, subject, breach) => {
                    let message = telling::trial(at, tried, &chain, &telling::breach(self.board, subject, breach));
                    self.paint("trial", message, at, !tried, Some(subject));
                    return Ok(true);
                }
                Trial::Unfinished => self.trials.add((level + 1, at, tried)),
                Trial::Harmless => {}
            }
            self.trials.defer((0, at, tried), self.desk.take_looked_at());
        }
        Ok(false)
    }

    /// Paints one cell that has the same colour in every solution. False if there is none.
    fn search(&mut self, solution: &Painting, rivals: &mut Rivals) -> Result<bool, OutOfTime> {
        while let Some(at) = self.doubtful.take() {
            if !self.desk.is_empty(at) {
                continue;
            }
            self.may_go_on()?;
            let nearby = mending::differing_at(&mut self.desk, solution, at);
            // Nothing was painted for good, so this need wake no trial.
            self.desk.take_looked_at();
            let Some(differing) = (if nearby.is_some() { nearby } else { rivals.differing_at(at)? }) else {
                let [other, colour] = [!solution[at], solution[at]].map(words::colour);
                let message = format!(
                    "No short argument is left. A search finds no solution with {other} in {}, so the cell is {colour}.",
                    at.place()
                );
                self.paint("search", message, at, solution[at], None);
                return Ok(true);
            };
            // It is free while all the cells that change with it are empty.
            self.doubtful.defer(at, differing);
        }
        Ok(false)
    }

    fn refute(&mut self) -> Result<(), OutOfTime> {
        self.trials = self.empty_cells().flat_map(|at| [(0, at, true), (0, at, false)]).collect();
        while self.deduce()? {
            if !self.try_colours()? {
                let message = "A search through every way to paint the rest finds that each breaks one of these cells.";
                self.remark("contradiction", message.to_owned(), None);
                break;
            }
        }
        Ok(())
    }

    fn solve(&mut self, solution: &Painting) -> Result<(), OutOfTime> {
        let mut rivals = Rivals::new(self.board, solution, self.budget)?;
        self.deduce()?;
        self.trials = self.empty_cells().map(|at| (0, at, !solution[at])).collect();
        self.doubtful = self.empty_cells().collect();
        for first in solution.points() {
            while self.desk.is_empty(first) {
                if !self.try_colours()? && !self.search(solution, &mut rivals)? {
                    let (place, colour) = (first.place(), words::colour(solution[first]));
                    let message =
                        format!("Every cell that is left could have either colour. Choose {colour} in {place}.");
                    self.paint("choice", message, first, solution[first], None);
                    rivals.settle(first);
                }
                self.deduce()?;
            }
        }
        Ok(())
    }
}
