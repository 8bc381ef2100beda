//! Holding an answer's values against the model: which reading its author took, and which slips.

use super::model::{Family, Item, Model, Reading};
use super::sheet::Entry;
use super::value::{Expression, Value, digits_of_factorial};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::Score;
use crate::core::puzzles::fifteen::board::{Board, Sort};
use crate::core::puzzles::fifteen::count::Factorials;
use crate::core::puzzles::fifteen::slip::Slip;
use crate::core::text::{Span, Text};

/// Readings that tie are told apart on this many boards, since each tries every set of slips.
const BOARDS_FOR_A_TIE: usize = 25;

/// A whole board of the answer.
pub type Answered<'s> = (Board<'s>, &'s Entry);

pub struct Marker<'t> {
    text: &'t Text,
    /// The settings' reading.
    pub usual: Reading,
    pub factorials: Factorials,
    budget: &'t Budget,
}

impl<'t> Marker<'t> {
    pub fn new(text: &'t Text, usual: Reading, budget: &'t Budget) -> Self {
        Self { text, usual, factorials: Factorials::default(), budget }
    }

    pub fn model<'s>(&self, (board, entry): Answered<'s>) -> Result<Model<'s>, OutOfTime> {
        self.budget.check()?;
        Ok(Model::new(board, self.usual, entry.run_length))
    }

    pub fn value(&mut self, board: Board, span: Span) -> Value {
        let most_digits = digits_of_factorial(board.labels.len() + 1) as usize + 60;
        match Expression::read(self.text.slice(span)) {
            // A unit or a remark may follow, but nothing that would change the value.
            Some((expression, rest))
                if !rest
                    .trim_start_matches([' ', '^', '*', '/', '+', '-', '!', ')'])
                    .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                expression.value(most_digits, &mut self.factorials)
            }
            _ => Value::Impossible,
        }
    }

    /// The values of one family that the answer gives for a board.
    fn values(&mut self, (board, entry): Answered, family: Family) -> Vec<(Item, Value)> {
        let given = items(entry).filter(|&(item, _)| Family::of(item) == family);
        given.map(|(item, span)| (item, self.value(board, span))).collect()
    }

    /// How many of the values that are given, and that `wanted` picks, are right.
    pub fn tally(
        &mut self,
        boards: &[Answered],
        reading: Reading,
        wanted: impl Fn(Board, Item) -> bool,
    ) -> Result<Score, OutOfTime> {
        let mut score = Score { right: 0, of: 0 };
        for &(board, entry) in boards {
            let model = self.model((board, entry))?;
            for (item, span) in items(entry).filter(|&(item, _)| wanted(board, item)) {
                let given = self.value(board, span);
                score.of += 1;
                score.right += u64::from(model.explains(&given, item, reading, &[], &mut self.factorials));
            }
        }
        Ok(score)
    }

    /// The reading that makes most counts right, then the one that explains most, then the settings'.
    pub fn reading(&mut self, boards: &[Answered], others: &[Reading]) -> Result<Reading, OutOfTime> {
        let is_count = |_: Board, item: Item| Family::of(item) == Family::Counts;
        let by_settings = self.tally(boards, self.usual, is_count)?;
        if by_settings.is_full() {
            return Ok(self.usual);
        }
        let mut tallies = vec![(self.usual, by_settings.right)];
        for &other in others {
            tallies.push((other, self.tally(boards, other, is_count)?.right));
        }
        let most = tallies.iter().map(|&(_, right)| right).max();
        tallies.retain(|&(_, right)| Some(right) == most);
        if tallies.len() > 1 {
            for (reading, explained) in &mut tallies {
                *explained = self.most_explained(&boards[..boards.len().min(BOARDS_FOR_A_TIE)], *reading)?;
            }
        }
        Ok(tallies.iter().rev().max_by_key(|&&(_, tally)| tally).map_or(self.usual, |&(reading, _)| reading))
    }

    /// The most counts that any one set of slips reproduces.
    fn most_explained(&mut self, boards: &[Answered], reading: Reading) -> Result<u64, OutOfTime> {
        let mut sets: Vec<_> = Family::Counts.slip_sets().into_iter().map(|slips| (slips, 0)).collect();
        for &answered in boards {
            let model = self.model(answered)?;
            for (item, given) in self.values(answered, Family::Counts) {
                for (slips, explained) in &mut sets {
                    *explained += u64::from(model.explains(&given, item, reading, slips, &mut self.factorials));
                }
            }
        }
        Ok(sets.into_iter().map(|(_, explained)| explained).max().unwrap_or(0))
    }

    /// The smallest set of slips that reproduces every value of the family; empty if none does.
    pub fn slips(&mut self, boards: &[Answered], family: Family, reading: Reading) -> Result<Vec<Slip>, OutOfTime> {
        'sets: for slips in family.slip_sets() {
            for &answered in boards {
                let model = self.model(answered)?;
                let values = self.values(answered, family);
                if !values
                    .iter()
                    .all(|(item, given)| model.explains(given, *item, reading, &slips, &mut self.factorials))
                {
                    continue 'sets;
                }
            }
            return Ok(slips);
        }
        Ok(Vec::new())
    }
}

/// Every value that stands under a board.
pub fn items(entry: &Entry) -> impl Iterator<Item = (Item, Span)> {
    let counts = Sort::ALL.into_iter().zip(entry.counts).filter_map(|(sort, span)| Some((Item::Count(sort), span?)));
    counts.chain(entry.partials.iter().map(|&(section, k, span)| (Item::Partial(section, k), span)))
}
