//! Finding a board among the boards of an answer, at a few bytes for each.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::board::Board;
use super::printed::PrintedBoard;
use crate::budget::{Budget, OutOfTime};

/// The positions of the sound boards that have values.
pub struct BoardIndex<'a> {
    boards: &'a [PrintedBoard],
    hasher: RandomState,
    firsts: HashTable<u32>,
    /// Whether each position is among the `firsts`.
    is_first: Vec<bool>,
    /// For the first position of a board that is printed again, its other positions.
    repeats: HashMap<usize, Vec<usize>, RandomState>,
}

impl<'a> BoardIndex<'a> {
    pub fn new(boards: &'a [PrintedBoard], budget: &Budget) -> Result<Self, OutOfTime> {
        let (hasher, mut firsts) = (RandomState::default(), HashTable::with_capacity(boards.len()));
        let mut repeats: HashMap<_, Vec<_>, _> = HashMap::default();
        let mut is_first = vec![false; boards.len()];
        let board_at = |&position: &u32| boards[position as usize].board().ok();
        for (position, printed) in boards.iter().enumerate() {
            budget.check_at(position)?;
            let board = printed.board().ok();
            if board.is_none() || !printed.has_values() {
                continue;
            }
            let hash_again = |other: &u32| hasher.hash_one(board_at(other));
            match firsts.entry(hasher.hash_one(board), |other| board_at(other) == board, hash_again) {
                Entry::Occupied(first) => repeats.entry(*first.get() as usize).or_default().push(position),
                Entry::Vacant(place) => {
                    place.insert(position as u32);
                    is_first[position] = true;
                }
            }
        }
        Ok(Self { boards, hasher, firsts, is_first, repeats })
    }

    /// Where the board is first answered.
    pub fn first(&self, board: Board) -> Option<usize> {
        let is_same = |&position: &u32| self.boards[position as usize].board().ok() == Some(board);
        self.firsts.find(self.hasher.hash_one(Some(board)), is_same).map(|&position| position as usize)
    }

    /// Like [`BoardIndex::first`], but much quicker where the guess is right.
    #[inline]
    pub fn first_near(&self, board: Board, guess: usize) -> Option<usize> {
        let is_right = self.is_first.get(guess) == Some(&true) && self.boards[guess].board() == Ok(board);
        if is_right { Some(guess) } else { self.first(board) }
    }

    /// Where each board is first answered.
    pub fn firsts(&self) -> impl Iterator<Item = usize> {
        (0..self.boards.len()).filter(|&position| self.is_first[position])
    }

    /// Where the board at `first` is answered again.
    pub fn later(&self, first: usize) -> &[usize] {
        self.repeats.get(&first).map_or(&[], Vec::as_slice)
    }

    /// Where the board at `first` is answered for the last time.
    pub fn last(&self, first: usize) -> usize {
        self.later(first).last().copied().unwrap_or(first)
    }

    /// Where each board that is answered again is first answered, in no order.
    pub fn repeated(&self) -> impl Iterator<Item = usize> {
        self.repeats.keys().copied()
    }
}
