//! Holding the values under a board against the model.

use num_bigint::BigInt;

use super::model::{CountingRule, Model, prints_as};
use super::slip::Slip;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::Score;
use crate::core::puzzles::fifteen::board::Board;
use crate::core::puzzles::fifteen::count::Factorials;
use crate::core::puzzles::fifteen::quantity::Quantity;
use crate::core::puzzles::fifteen::solution_file::PrintedBoard;
use crate::core::puzzles::fifteen::value::Value;
use crate::core::text::{Span, Text};

/// A sound board of the answer.
#[derive(Clone, Copy)]
pub struct Answered<'a> {
    pub board: Board<'a>,
    pub printed: &'a PrintedBoard,
}

/// A board with its values worked out.
pub struct Evaluated<'a> {
    pub model: Model<'a>,
    pub values: Vec<GivenValue>,
}

pub struct GivenValue {
    pub quantity: Quantity,
    pub span: Span,
    pub value: Value,
}

pub struct Comparer<'t> {
    pub text: &'t Text,
    /// The settings' rule.
    pub usual: CountingRule,
    pub factorials: Factorials,
    pub budget: &'t Budget,
}

impl Comparer<'_> {
    pub fn model<'a>(&self, answered: Answered<'a>) -> Model<'a> {
        Model::new(answered.board, self.usual, answered.printed.run_length)
    }

    pub fn value(&mut self, board: Board, span: Span) -> Value {
        Value::of(self.text.slice(span), board.labels.len(), &mut self.factorials)
    }

    /// Works out those of a board's values that `wanted` picks.
    pub fn evaluate<'a>(
        &mut self,
        answered: Answered<'a>,
        wanted: impl Fn(Quantity) -> bool,
    ) -> Result<Evaluated<'a>, OutOfTime> {
        self.budget.check()?;
        let picked = answered.printed.values().filter(|&(quantity, _)| wanted(quantity));
        let values = picked
            .map(|(quantity, span)| GivenValue { quantity, span, value: self.value(answered.board, span) })
            .collect();
        Ok(Evaluated { model: self.model(answered), values })
    }

    /// Hands `visit` each value, with what a program with these slips works out for it.
    pub fn for_each_value(
        &mut self,
        board: &Evaluated,
        rule: CountingRule,
        slips: &[Slip],
        mut visit: impl FnMut(&GivenValue, &BigInt),
    ) {
        for alike in board.values.chunk_by(|a, b| board.model.are_alike(a.quantity, b.quantity, slips)) {
            let computed = board.model.value(alike[0].quantity, rule, slips, &mut self.factorials);
            alike.iter().for_each(|given| visit(given, &computed));
        }
    }

    /// Whether a program with these slips could have printed the value.
    pub fn reproduces(&mut self, model: &Model, given: &GivenValue, rule: CountingRule, slips: &[Slip]) -> bool {
        prints_as(&model.value(given.quantity, rule, slips, &mut self.factorials), &given.value, slips)
    }

    /// How many of the given values that `wanted` picks are right.
    pub fn tally(
        &mut self,
        boards: &[Answered],
        rule: CountingRule,
        wanted: impl Fn(Board, Quantity) -> bool,
    ) -> Result<Score, OutOfTime> {
        let mut score = Score { right: 0, of: 0 };
        for &answered in boards {
            let board = self.evaluate(answered, |quantity| wanted(answered.board, quantity))?;
            self.for_each_value(&board, rule, &[], |given, right| {
                score.of += 1;
                score.right += u64::from(given.value.is(right));
            });
        }
        Ok(score)
    }
}
