//! The loop of the search: deduce, guess, and learn from each conflict.
//!
//! A conflict takes back its latest guess and the guesses that were built on it, and leaves the rest
//! of the board as it is. The search never starts afresh, except once to follow a forecast.

use super::learn::Learner;
use super::literal::Literal;
use super::model::{Model, blue};
use super::nogoods::Nogoods;
use super::order::Order;
use super::trail::{Conflict, Level, Reason, Trail};
use super::{forecast, rules};
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::ohno::board::{Board, Given};

/// A forecast costs as much as several easy searches, so it is made only after so many conflicts.
const CONFLICTS_BEFORE_FORECAST: usize = 600;
/// A guess whose consequences were taken back is made again, with what the conflict has taught. So are
/// those that this disturbs in turn, up to this many steps from the conflict.
const RETRACTION_DEPTH: usize = 2;

pub struct Solver<'a> {
    model: Model,
    trail: Trail,
    nogoods: Nogoods,
    order: Order,
    learner: Learner,
    /// The board is known to have no solution.
    is_refuted: bool,
    budget: &'a Budget,
    /// How many times a bound has been propagated.
    pub(super) steps: usize,
    conflicts: usize,
}

impl<'a> Solver<'a> {
    /// A solver for every rule but the one against lone blue cells.
    pub fn new(board: &Board, budget: &'a Budget) -> Result<Self, OutOfTime> {
        budget.check()?;
        let (model, trail) = Model::new(board, budget)?;
        let mut nogoods = Nogoods::default();
        for variable in 0..trail.variables() {
            budget.check_at(variable)?;
            nogoods.add_variable();
        }
        let order = Order::new(trail.variables(), model.clues_then_cells());
        let learner = Learner::default();
        Ok(Self { order, model, trail, nogoods, learner, is_refuted: false, budget, steps: 0, conflicts: 0 })
    }

    /// A solver for every rule.
    pub fn without_lone_blues(board: &Board, budget: &'a Budget) -> Result<Self, OutOfTime> {
        let mut solver = Self::new(board, budget)?;
        let mut lone = Vec::new();
        for (cell, point) in board.points().enumerate() {
            budget.check_at(cell)?;
            let has_company = board.neighbours(point).any(|other| matches!(board[other], Given::Blue(_)));
            if board[point] != Given::Empty || has_company {
                continue;
            }
            lone.clear();
            lone.push(blue(cell));
            let open = board.neighbours(point).filter(|&other| board[other] == Given::Empty);
            lone.extend(open.map(|other| !blue(board.offset(other))));
            if lone.len() == 1 {
                solver.state(!blue(cell));
            } else {
                solver.nogoods.add(&lone);
            }
        }
        solver.nogoods.make_all_permanent();
        Ok(solver)
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.trail.holds(literal)
    }

    /// Guesses this painting's colours first, which confines a search to the surroundings of a change.
    pub fn prefer(&mut self, is_blue: &[bool]) {
        for (variable, value) in self.model.values(is_blue).into_iter().enumerate() {
            self.order.prefer(variable, value);
        }
    }

    /// Adds a fact. No guess may be in force.
    pub fn state(&mut self, fact: Literal) {
        debug_assert!(!self.trail.has_guesses());
        self.is_refuted |= self.trail.set(fact, Reason::Assumed, &[]).is_err();
    }

    /// Draws every consequence of what holds, learning and backtracking until there is no conflict
    /// left. False if the board turns out to have no solution.
    pub fn deduce(&mut self) -> Result<bool, OutOfTime> {
        while !self.is_refuted
            && let Some(risen) = self.trail.next_pending()
        {
            self.steps += 1;
            self.budget.check_at(self.steps)?;
            let mut deduced = rules::propagate(&self.model, &mut self.trail, risen)
                .and_then(|()| self.nogoods.propagate(&mut self.trail, risen));
            if deduced.is_err() {
                // The conflict cut its propagation short, and its bound may outlast the conflict.
                self.trail.mark_pending(risen);
            }
            while let Err(conflict) = deduced {
                self.budget.check()?;
                deduced = self.learn_from(conflict);
            }
        }
        Ok(!self.is_refuted)
    }

    /// Whether `board`, for which this solver was made, has a solution. If so, the bounds now spell it out.
    pub fn solve(&mut self, board: &Board) -> Result<bool, OutOfTime> {
        if let Some(is_solvable) = self.search_until(None, CONFLICTS_BEFORE_FORECAST)? {
            return Ok(is_solvable);
        }
        self.follow_forecast(board)?;
        self.search(None)
    }

    /// Starts afresh, guessing first what is likeliest. On a sparse board a wrong guess may show only a
    /// hundred cells away, after much has been built on it.
    pub fn follow_forecast(&mut self, board: &Board) -> Result<(), OutOfTime> {
        self.restart();
        let chances = forecast::chances_of_red(board, self.budget)?;
        let is_blue: Vec<bool> = chances.iter().map(|&red| red < 0.5).collect();
        let sequence = forecast::clearest_cells(&chances).into_iter().chain(self.model.clues_then_cells());
        self.order = Order::with_forecast(self.model.values(&is_blue), sequence);
        Ok(())
    }

    /// Whether there is a solution in which `assumption` holds. If so, the bounds now spell it out;
    /// if not, no guess is in force and the solver can be asked again.
    pub fn search(&mut self, assumption: Option<Literal>) -> Result<bool, OutOfTime> {
        self.search_until(assumption, usize::MAX)?.ok_or(OutOfTime)
    }

    /// Gives `None` once there have been `most_conflicts` in all.
    fn search_until(&mut self, assumption: Option<Literal>, most_conflicts: usize) -> Result<Option<bool>, OutOfTime> {
        while self.deduce()? {
            if self.conflicts >= most_conflicts {
                return Ok(None);
            }
            if self.nogoods.is_full() {
                self.nogoods.forget_half(&self.trail);
            }
            let guess = match assumption.filter(|&literal| !self.holds(literal)) {
                // The assumption is always the first guess, so only a fact can contradict it.
                Some(_) if self.trail.has_guesses() => {
                    self.restart();
                    continue;
                }
                Some(literal) if self.holds(!literal) => return Ok(Some(false)),
                Some(literal) => Some(literal),
                None => self.order.next_guess(&self.trail),
            };
            let Some(guess) = guess else { return Ok(Some(true)) };
            self.trail.guess(guess);
        }
        Ok(Some(false))
    }

    /// Takes back every guess.
    pub fn restart(&mut self) {
        for level in self.trail.levels() {
            self.retract(level);
        }
    }

    /// Takes back the latest guess behind the conflict and applies its nogood, which may conflict in turn.
    fn learn_from(&mut self, conflict: Conflict) -> Result<(), Conflict> {
        self.conflicts += 1;
        let nogood = self.learner.analyse(conflict, &self.trail, &mut self.nogoods, &mut self.order).to_vec();
        let Some((&culprit, premises)) = nogood.split_first() else {
            self.is_refuted = true;
            return Ok(());
        };
        let reason = if premises.is_empty() { Reason::Assumed } else { self.nogoods.add(&nogood) };
        let level = premises.first().map_or(0, |&latest| self.trail.level_of(latest));
        // The culprit may follow from several bounds on its term, each with a guess of its own.
        while self.trail.holds(culprit) && self.trail.level_of(culprit) > level {
            self.retract(self.trail.level_of(culprit));
        }
        self.trail.set(!culprit, reason, premises)
    }

    /// Takes back the guess of `level`, and the later ones that were built on it.
    fn retract(&mut self, level: Level) {
        let (mut levels, mut fallen) = (vec![level], Vec::new());
        for _ in 0..=RETRACTION_DEPTH {
            for level in std::mem::take(&mut levels) {
                self.trail.retract(level, |event, value| {
                    self.order.release(event.literal.term.variable(), value);
                    fallen.push(event.literal.term);
                    levels.extend((event.level != level).then_some(event.level));
                });
            }
        }
        for term in fallen {
            rules::wake_causes(&self.model, &mut self.trail, term);
        }
    }
}
