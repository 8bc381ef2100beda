//! Counting the right values among those that are asked for.

use super::compare::{Answered, Comparer, sum};
use super::model::CountingRule;
use super::{is_scored, scored_quantities};
use crate::budget::OutOfTime;
use crate::puzzle::Score;
use crate::puzzles::fifteen::Fifteen;
use crate::puzzles::fifteen::quantity::Family;
use crate::puzzles::fifteen::value::Value;

/// How some boards fare under one rule.
pub struct Scored<'a> {
    pub score: Score,
    /// The share of right ones among the counts that are given.
    pub counts: Score,
    /// The boards with a wrong or missing value.
    pub faulty: Vec<Answered<'a>>,
    /// The families that have a wrong value.
    pub wrong_families: Vec<Family>,
    /// Whether a rounded value was taken as right.
    pub has_rounded: bool,
}

impl Scored<'_> {
    fn new() -> Self {
        let nothing = Score { right: 0, of: 0 };
        Self { score: nothing, counts: nothing, faulty: Vec::new(), wrong_families: Vec::new(), has_rounded: false }
    }

    fn followed_by(mut self, later: Self) -> Self {
        (self.score, self.counts) = (sum(self.score, later.score), sum(self.counts, later.counts));
        self.faulty.extend(later.faulty);
        self.wrong_families.extend(later.wrong_families);
        self.has_rounded |= later.has_rounded;
        self
    }
}

impl Comparer<'_> {
    pub fn score<'a>(
        &mut self,
        asked: &[Answered<'a>],
        rule: CountingRule,
        options: Fifteen,
    ) -> Result<Scored<'a>, OutOfTime> {
        let chunks = self.in_chunks(asked, |comparer, chunk| {
            let mut scored = Scored::new();
            chunk.iter().try_for_each(|&answered| comparer.add_to_score(&mut scored, answered, rule, options))?;
            Ok(scored)
        })?;
        Ok(chunks.into_iter().fold(Scored::new(), Scored::followed_by))
    }

    fn add_to_score<'a>(
        &mut self,
        scored: &mut Scored<'a>,
        answered: Answered<'a>,
        rule: CountingRule,
        options: Fifteen,
    ) -> Result<(), OutOfTime> {
        let board = answered.board();
        let evaluated = self.evaluate(answered, |quantity| is_scored(options, board, quantity))?;
        let (mut right, of) = (0, scored_quantities(options, board.side).count() as u64);
        self.for_each_value(&evaluated, rule, &[], |given, expected| {
            let (is_right, family) = (given.value.is(expected), given.quantity.family());
            if family == Family::Counts {
                scored.counts = sum(scored.counts, Score::all_or_nothing(is_right));
            }
            if is_right {
                right += 1;
                scored.has_rounded |=
                    matches!(&given.value, Value::Rounded { shown, .. } if **shown != *expected.big());
            } else if !scored.wrong_families.contains(&family) {
                scored.wrong_families.push(family);
            }
        });
        scored.score = sum(scored.score, Score { right, of });
        if right < of {
            scored.faulty.push(answered);
        }
        Ok(())
    }
}
