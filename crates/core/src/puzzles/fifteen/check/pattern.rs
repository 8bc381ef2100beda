//! What wrong counts have in common on every board, which points to their cause where no known slip gives them.

use std::fmt;

use num_bigint::BigInt;

use super::compare::{Answered, Comparer};
use super::model::CountingRule;
use crate::budget::OutOfTime;
use crate::puzzles::fifteen::board::Direction;
use crate::puzzles::fifteen::quantity::Quantity;
use crate::puzzles::fifteen::value::Value;
use crate::puzzles::fifteen::whole::Whole;
use crate::text::listed;

pub enum Pattern {
    Zeros,
    /// The counts in these directions are all right.
    RightIn(Vec<Direction>),
    /// Every board has the first one's right count.
    FirstBoards,
    Constant,
    RunningSum,
    Times(BigInt),
    Over(BigInt),
    OffBy(BigInt),
}

/// A count, beside what it should be.
struct Count {
    direction: Direction,
    given: BigInt,
    right: BigInt,
    /// The sum of the right counts in its direction, up to and with its board.
    total: BigInt,
}

impl Pattern {
    /// Those that the first board allows, the most telling first.
    fn suggested_by(board: &[Count]) -> Vec<Self> {
        let right_in = board.iter().filter(|count| count.given == count.right).map(|count| count.direction);
        let mut patterns =
            vec![Self::Zeros, Self::FirstBoards, Self::Constant, Self::RunningSum, Self::RightIn(right_in.collect())];
        if let Some(Count { given, right, .. }) = board.first().filter(|count| count.given != count.right) {
            patterns.extend(given.checked_div(right).map(Self::Times));
            patterns.extend(right.checked_div(given).map(Self::Over));
            patterns.push(Self::OffBy(given - right));
        }
        patterns
    }

    /// Whether it can still hold after this count. `first` is the file's first.
    fn allows(&mut self, Count { direction, given, right, total }: &Count, first: &Count) -> bool {
        match self {
            Self::Zeros => *given == BigInt::ZERO,
            Self::RightIn(directions) => {
                directions.retain(|other| other != direction || given == right);
                !directions.is_empty()
            }
            Self::FirstBoards => *given == first.right,
            Self::Constant => *given == first.given,
            Self::RunningSum => given == total,
            Self::Times(factor) => *given == right * &*factor,
            Self::Over(divisor) => given * &*divisor == *right,
            Self::OffBy(difference) => given - right == *difference,
        }
    }

    /// Whether the counts are left over from other boards.
    pub fn is_stale(&self) -> bool {
        matches!(self, Self::FirstBoards | Self::RunningSum)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |number: &BigInt| Whole::from(number.clone()).abbreviated();
        match self {
            Self::Zeros => f.write_str("every count is 0, as when the labels are not sorted or a search stops early"),
            Self::RightIn(directions) => {
                write!(f, "the {} counts are always right", listed(directions.iter().map(|direction| direction.name())))
            }
            Self::FirstBoards => f.write_str("every board has the count of the first"),
            Self::Constant => f.write_str("every board has the same count, whatever its labels"),
            Self::RunningSum => f.write_str("each count also holds those of the boards before it"),
            Self::Times(factor) => write!(f, "every count is {} times the right one", shown(factor)),
            Self::Over(divisor) => write!(f, "every count is the right one divided by {}", shown(divisor)),
            Self::OffBy(difference) => write!(f, "every count is off by {}", shown(difference)),
        }
    }
}

impl Comparer<'_> {
    pub fn pattern(&mut self, boards: &[Answered], rule: CountingRule) -> Result<Option<Pattern>, OutOfTime> {
        let (mut patterns, mut first_board, mut totals) = (Vec::new(), Vec::new(), [BigInt::ZERO; 4]);
        let (mut do_boards_differ, mut is_any_wrong) = (false, false);
        for &answered in boards {
            let board = self.evaluate(answered, |quantity| matches!(quantity, Quantity::Count(_)))?;
            let (mut counts, mut are_exact) = (Vec::new(), true);
            self.for_each_value(&board, rule, &[], |given, right| match (given.quantity, &given.value) {
                (Quantity::Count(direction), Value::Exact(value)) => {
                    let (given, right) = (value.big().into_owned(), right.big().into_owned());
                    totals[direction as usize] += &right;
                    counts.push(Count { direction, given, right, total: totals[direction as usize].clone() });
                }
                _ => are_exact &= !given.is_number,
            });
            let is_first = first_board.is_empty();
            if is_first {
                patterns = Pattern::suggested_by(&counts);
                std::mem::swap(&mut first_board, &mut counts);
            }
            for count in if is_first { &first_board } else { &counts } {
                patterns.retain_mut(|pattern| pattern.allows(count, &first_board[0]));
                do_boards_differ |= count.right != first_board[0].right;
                is_any_wrong |= count.given != count.right;
            }
            if patterns.is_empty() || !are_exact {
                return Ok(None);
            }
        }
        // Any one value is some multiple of the right one, or off by something.
        let is_shown = |pattern: &Pattern| do_boards_differ || matches!(pattern, Pattern::Zeros | Pattern::RightIn(_));
        Ok(patterns.into_iter().find(is_shown).filter(|_| is_any_wrong))
    }
}
