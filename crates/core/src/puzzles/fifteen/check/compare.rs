//! Holding the values under a board against the model.

use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::model::{CountingRule, Model, Theory, prints_as};
use super::slip::Slip;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::Score;
use crate::puzzles::fifteen::board::Board;
use crate::puzzles::fifteen::count::Factorials;
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::puzzles::fifteen::quantity::Quantity;
use crate::puzzles::fifteen::value::Value;
use crate::puzzles::fifteen::whole::Whole;
use crate::text::{Span, Text};

/// So many boards go to one core at a time. It is tiny in the unit tests, so that they cross its seams.
const CHUNK_BOARDS: usize = if cfg!(test) { 2 } else { 8192 };
/// The clock is read after boards with so many blocks in all.
const BLOCKS_PER_POLL: usize = 1024;
/// So many values are remembered, since a file's boards share a few.
const MOST_KNOWN_VALUES: usize = 1024;

/// A sound board of the answer.
#[derive(Clone, Copy)]
pub struct Answered<'a> {
    pub printed: &'a PrintedBoard,
}

impl<'a> Answered<'a> {
    pub fn of(printed: &'a PrintedBoard) -> Option<Self> {
        printed.board().is_ok().then_some(Self { printed })
    }

    #[inline]
    pub fn board(self) -> Board<'a> {
        self.printed.board().expect("only a sound board is answered")
    }
}

/// A board with its values worked out.
pub struct Evaluated<'a> {
    pub model: Model<'a>,
    pub values: SmallVec<[GivenValue; 4]>,
}

pub struct GivenValue {
    pub quantity: Quantity,
    pub span: Span,
    pub value: Value,
    /// Otherwise it is a word such as `TODO`, which no program has worked out.
    pub is_number: bool,
}

pub struct Comparer<'t> {
    pub text: &'t Text,
    /// The settings' rule.
    pub usual: CountingRule,
    pub factorials: Factorials,
    pub budget: &'t Budget,
    /// The values that are more than bare digits, by their spelling and their board's number of blocks.
    known_values: HashMap<(&'t str, usize), Value>,
    blocks_since_poll: usize,
}

impl<'t> Comparer<'t> {
    pub fn new(text: &'t Text, usual: CountingRule, budget: &'t Budget) -> Self {
        Self {
            text,
            usual,
            budget,
            factorials: Factorials::default(),
            known_values: HashMap::default(),
            blocks_since_poll: 0,
        }
    }

    /// The results of `work` on the boards, chunk by chunk and in order. Few boards start no threads.
    pub fn in_chunks<'a, T: Send>(
        &mut self,
        boards: &[Answered<'a>],
        work: impl Fn(&mut Self, &[Answered<'a>]) -> Result<T, OutOfTime> + Sync,
    ) -> Result<Vec<T>, OutOfTime> {
        if boards.len() <= CHUNK_BOARDS {
            return Ok(vec![work(self, boards)?]);
        }
        let fresh = || Self::new(self.text, self.usual, self.budget);
        boards.par_chunks(CHUNK_BOARDS).map_init(fresh, |comparer, chunk| work(comparer, chunk)).collect()
    }

    /// Counts a board as work done, and reads the clock now and then.
    #[inline]
    pub fn poll(&mut self, board: Board) -> Result<(), OutOfTime> {
        self.blocks_since_poll += board.labels.len();
        if self.blocks_since_poll < BLOCKS_PER_POLL {
            return Ok(());
        }
        self.blocks_since_poll = 0;
        self.budget.check()
    }

    #[inline]
    pub fn model<'a>(&self, answered: Answered<'a>) -> Model<'a> {
        Model::new(answered.board(), self.usual, answered.printed.run_length())
    }

    #[inline]
    pub fn value(&mut self, board: Board, span: Span) -> Result<Value, OutOfTime> {
        let written = self.text.slice(span);
        Value::plain(written).map_or_else(|| self.spelt_value(written, board.labels.len()), Ok)
    }

    fn spelt_value(&mut self, written: &'t str, blocks: usize) -> Result<Value, OutOfTime> {
        if let Some(known) = self.known_values.get(&(written, blocks)) {
            return Ok(known.clone());
        }
        self.budget.check()?;
        if self.known_values.len() == MOST_KNOWN_VALUES {
            self.known_values.clear();
        }
        let value = Value::of(written, blocks, &mut self.factorials);
        self.known_values.insert((written, blocks), value.clone());
        Ok(value)
    }

    /// Works out those of a board's values that `wanted` picks.
    #[inline(always)]
    pub fn evaluate<'a>(
        &mut self,
        answered: Answered<'a>,
        wanted: impl Fn(Quantity) -> bool,
    ) -> Result<Evaluated<'a>, OutOfTime> {
        let mut board = Evaluated { model: self.model(answered), values: SmallVec::new() };
        self.poll(board.model.board)?;
        for (quantity, span) in answered.printed.values().filter(|&(quantity, _)| wanted(quantity)) {
            let value = match board.values.last() {
                Some(last) if self.text.slice(last.span) == self.text.slice(span) => last.value.clone(),
                _ => self.value(board.model.board, span)?,
            };
            let is_number =
                !matches!(value, Value::Impossible) || self.text.slice(span).contains(|c: char| c.is_ascii_digit());
            board.values.push(GivenValue { quantity, span, value, is_number });
        }
        Ok(board)
    }

    /// Hands `visit` each value, with what a program with these slips works out for it.
    #[inline]
    pub fn for_each_value(
        &mut self,
        board: &Evaluated,
        rule: CountingRule,
        slips: &[Slip],
        mut visit: impl FnMut(&GivenValue, &Whole),
    ) {
        for alike in board.values.chunk_by(|a, b| board.model.are_alike(a.quantity, b.quantity, slips)) {
            let computed = board.model.value(alike[0].quantity, rule, slips, &mut self.factorials);
            alike.iter().for_each(|given| visit(given, &computed));
        }
    }

    /// Whether a program that the theory describes could have printed the value.
    pub fn reproduces(&mut self, model: &Model, given: &GivenValue, Theory { rule, slips }: Theory) -> bool {
        prints_as(&model.value(given.quantity, rule, slips, &mut self.factorials), &given.value, slips)
    }

    /// How many of the given values that `wanted` picks are right.
    pub fn tally(
        &mut self,
        boards: &[Answered],
        rule: CountingRule,
        wanted: impl Fn(Board, Quantity) -> bool + Sync,
    ) -> Result<Score, OutOfTime> {
        let scores = self.in_chunks(boards, |comparer, chunk| {
            let mut score = Score { right: 0, of: 0 };
            for &answered in chunk {
                let board = answered.board();
                let board = comparer.evaluate(answered, |quantity| wanted(board, quantity))?;
                comparer.for_each_value(&board, rule, &[], |given, right| {
                    score.of += 1;
                    score.right += u64::from(given.value.is(right));
                });
            }
            Ok(score)
        })?;
        Ok(scores.into_iter().fold(Score { right: 0, of: 0 }, sum))
    }
}

pub fn sum(one: Score, other: Score) -> Score {
    Score { right: one.right + other.right, of: one.of + other.of }
}
