//! The loop of the search: deduce, guess, and learn from each conflict.
//!
//! After a conflict only its own level is taken back, not every level down to where the new nogood
//! first applies. Most guesses in between concern other parts of the board, and would just be made
//! again. For the same reason the search starts afresh only when it must forget some nogoods.

use super::learn::Learner;
use super::literal::{Literal, Variable};
use super::model::{Model, blue};
use super::nogoods::Nogoods;
use super::order::Order;
use super::rules;
use super::trail::{Conflict, Level, Reason, Trail};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzles::ohno::board::{Board, Given};

pub struct Solver<'a> {
    model: Model,
    trail: Trail,
    nogoods: Nogoods,
    order: Order,
    learner: Learner,
    /// The board is known to have no solution.
    is_refuted: bool,
    budget: &'a Budget,
    steps: usize,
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
        Ok(Self {
            order: Order::new(trail.variables()),
            model,
            trail,
            nogoods,
            learner: Learner::default(),
            is_refuted: false,
            budget,
            steps: 0,
        })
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

    pub fn prefer(&mut self, variable: Variable, value: i32) {
        self.order.prefer(variable, value);
    }

    /// Adds a fact. No guess may be in force.
    pub fn state(&mut self, fact: Literal) {
        debug_assert_eq!(self.trail.level(), 0);
        self.is_refuted |= self.trail.set(fact, Reason::Assumed, 0).is_err();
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
            while let Err(conflict) = deduced {
                self.budget.check()?;
                deduced = self.learn_from(conflict);
            }
        }
        Ok(!self.is_refuted)
    }

    /// Whether there is a solution in which `assumption` holds. If so, the bounds now spell it out;
    /// if not, no guess is in force and the solver can be asked again.
    pub fn search(&mut self, assumption: Option<Literal>) -> Result<bool, OutOfTime> {
        while self.deduce()? {
            if self.nogoods.is_full() {
                self.restart()?;
                continue;
            }
            // The assumption is always the first guess, so only a fact can contradict it.
            let guess = match assumption {
                Some(literal) if self.holds(!literal) => return Ok(false),
                Some(literal) if !self.holds(literal) => Some(literal),
                _ => self.order.next_guess(&self.trail),
            };
            let Some(guess) = guess else { return Ok(true) };
            self.trail.guess(guess);
        }
        Ok(false)
    }

    /// Takes back every guess, and forgets the less useful half of what was learned.
    pub fn restart(&mut self) -> Result<(), OutOfTime> {
        self.backtrack(0);
        self.budget.check()?;
        self.nogoods.forget_half();
        Ok(())
    }

    /// Takes back the conflict's level and applies its nogood, which may conflict in turn.
    fn learn_from(&mut self, conflict: Conflict) -> Result<(), Conflict> {
        let nogood = self.learner.analyse(conflict, &self.trail, &mut self.nogoods, &mut self.order);
        let (culprit, reason, level) = match *nogood {
            [] => {
                self.is_refuted = true;
                return Ok(());
            }
            [culprit] => (culprit, Reason::Assumed, 0),
            [culprit, next, ..] => (culprit, self.nogoods.add(nogood), self.trail.level_of(next)),
        };
        self.backtrack(self.trail.level_of(culprit) - 1);
        // If two literals shared the level, both were taken back and nothing follows yet.
        if level <= self.trail.level() { self.trail.set(!culprit, reason, level) } else { Ok(()) }
    }

    fn backtrack(&mut self, level: Level) {
        self.trail.backtrack(level, |variable, value| {
            if let Some(value) = value {
                self.order.prefer(variable, value);
            }
            self.order.release(variable);
        });
    }
}
