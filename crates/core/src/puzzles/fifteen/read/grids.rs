//! Finding the boards among the rows of numbers that a program printed.
//!
//! A date or a timing looks like a row, so rows are held back until the counts below them come. Then
//! every row is tried as the first of a board, and a stray row cannot take a board with it.

use std::ops::Range;

use super::assemble::{Assembler, are_rows_of_one_board, on_one_line};
use super::row::span_of;
use super::shelf::Shelf;
use super::usual::usual_board;
use crate::puzzles::fifteen::board::{MAX_SIDE, USUAL_SIDE};
use crate::puzzles::fifteen::printed::{Blocks, LoneNumber, NumbersAbove, PrintedBoard};
use crate::text::{Finding, Span, Text, Token};

/// Holding no more rows than this bounds the memory that a long copy of the problem takes.
const MOST_HELD_ROWS: usize = 8 * MAX_SIDE;

struct HeldRow {
    tokens: Range<usize>,
    is_labelled: bool,
}

pub struct GridFinder<'t> {
    text: &'t Text,
    assembler: Assembler<'t>,
    tokens: Vec<Token>,
    rows: Vec<HeldRow>,
    /// The latest lone numbers, the nearer first.
    numbers: NumbersAbove,
    pub shelf: Shelf<'t>,
    /// Whether a choice depended on which board is the file's first.
    pub has_used_first_board: bool,
}

impl<'t> GridFinder<'t> {
    pub fn new(text: &'t Text) -> Self {
        Self {
            text,
            assembler: Assembler::new(text),
            tokens: Vec::new(),
            rows: Vec::new(),
            numbers: [None; 2],
            shelf: Shelf::new(text),
            has_used_first_board: false,
        }
    }

    /// Whether no row or number awaits a board.
    pub fn is_settled(&self) -> bool {
        self.rows.is_empty() && self.numbers[0].is_none()
    }

    /// Goes on from where a finder for the text that follows has stopped.
    pub fn append(&mut self, later: Self) {
        self.shelf.append(later.shelf);
        (self.tokens, self.rows, self.numbers) = (later.tokens, later.rows, later.numbers);
    }

    #[inline]
    pub fn hold(&mut self, row: &[Token], is_labelled: bool) {
        self.rows.push(HeldRow { tokens: self.tokens.len()..self.tokens.len() + row.len(), is_labelled });
        self.tokens.extend_from_slice(row);
        if self.rows.len() >= MOST_HELD_ROWS {
            self.settle_first(self.rows.len() - MAX_SIDE, false);
        }
    }

    /// Takes the board that opens `rest`, if it is a usual one and no row above could belong to it. Gives its end.
    #[inline]
    pub fn take_usual_board(&mut self, rest: Span) -> Option<usize> {
        let usual = self.rows.is_empty().then(|| usual_board(self.text, rest))??;
        let board = PrintedBoard::new(USUAL_SIDE, Blocks::Few(usual.labels), usual.first_row, usual.end);
        self.shelve(board, rest.start);
        Some(usual.end)
    }

    /// Makes boards of all the held rows. `before_count` says that a count comes next.
    #[inline]
    pub fn settle(&mut self, before_count: bool) {
        if !self.rows.is_empty() {
            self.settle_first(self.rows.len(), before_count);
        }
    }

    /// Settles the boards that begin in the first `count` rows.
    fn settle_first(&mut self, count: usize, before_count: bool) {
        let (mut first_stray, mut next) = (0, 0);
        while next < count {
            match self.assemble(next..self.rows.len()) {
                Ok((end, _)) if end == next + 1 && self.lists_labels_above() => {
                    self.shelf.used.set_aside(span_of(self.row(next)), "a list of the board's labels", self.text);
                    (first_stray, next) = (end, end);
                }
                Ok((end, number)) if self.is_believable(next..end) => {
                    let side = self.assembler.board().side;
                    let (labels, first_row) = (Blocks::of(self.assembler.labels()), self.assembler.first_row());
                    self.settle_strays(first_stray..next, false);
                    number.into_iter().for_each(|number| self.note_number(number, self.rows[next].is_labelled));
                    self.add_board(side, labels, first_row, next..end);
                    (first_stray, next) = (end, end);
                }
                _ => next += 1,
            }
        }
        self.settle_strays(first_stray..next, before_count);
        let settled_tokens = self.rows.get(next).map_or(self.tokens.len(), |row| row.tokens.start);
        self.rows.drain(..next);
        self.tokens.drain(..settled_tokens);
        for row in &mut self.rows {
            row.tokens = row.tokens.start - settled_tokens..row.tokens.end - settled_tokens;
        }
    }

    /// Builds the board that begins with the first of `rows`. Gives the row after it and the number on its
    /// line, or else its fault, if the row begins a board at all.
    fn assemble(&mut self, rows: Range<usize>) -> Result<(usize, Option<Token>), Option<Box<Finding>>> {
        let tokens = |index: usize| self.rows.get(index).map_or(&[][..], |row| &self.tokens[row.tokens.clone()]);
        for index in rows {
            let step =
                self.assembler.push(tokens(index), || are_rows_of_one_board(tokens(index), tokens(index + 1)))?;
            if step.has_board {
                return Ok((index + 1, step.number));
            }
            if step.number.is_some() {
                return Err(None);
            }
        }
        Err(self.assembler.close().err())
    }

    /// Whether the one-line board just built is only a list of labels, below a board that awaits its values.
    fn lists_labels_above(&mut self) -> bool {
        let list = self.assembler.board();
        let Some(above) = self.shelf.boards.last().filter(|above| !above.has_values()) else { return false };
        let Ok(board) = above.board() else { return false };
        let has_same_labels =
            board.side == list.side && list.labels.iter().all(|label| board.labels.iter().any(|own| own == label));
        // After a copy of the problem, the answer begins with the first board again.
        self.has_used_first_board = true;
        let is_printed_again = board == list || self.shelf.boards[0].board() == Ok(list);
        let signs = [has_same_labels, list.labels.iter().is_sorted(), above.extent() != above.first_row()];
        // Any one sign alone fits a real board too: the same labels, sorted labels, or a line below a grid.
        signs.into_iter().filter(|&sign| sign).count() >= 2 && !is_printed_again
    }

    /// Any three numbers make a 2×2 board, as `Time: 1,5` and `Choice: 2` would.
    fn is_believable(&self, rows: Range<usize>) -> bool {
        self.assembler.board().side > 2 || !self.rows[rows.end - 1].is_labelled
    }

    /// Rows that are part of no sound board: lone numbers, a broken board, or other output.
    fn settle_strays(&mut self, strays: Range<usize>, before_count: bool) {
        if strays.is_empty() {
            return;
        }
        let broken = self.broken_board(strays.clone(), before_count).unwrap_or(strays.end..strays.end);
        self.note_numbers(strays.start..broken.start);
        if !broken.is_empty()
            && let Err(Some(fault)) = self.assemble(broken.clone())
        {
            let first = self.row(broken.start);
            let side = if on_one_line(self.text, first).is_some() { USUAL_SIDE } else { first.len() };
            self.add_board(side, Blocks::Broken(fault), span_of(first), broken.clone());
        }
        self.note_numbers(broken.end..strays.end);
    }

    /// The stray rows that were meant as a board, from the first of the most common length.
    fn broken_board(&self, strays: Range<usize>, before_count: bool) -> Option<Range<usize>> {
        let length = |index: usize| self.row(index).len();
        let wide = || strays.clone().filter(|&index| length(index) > 1);
        let mut lengths: Vec<_> = wide().map(length).collect();
        lengths.sort_unstable();
        let rows_of = |length| {
            lengths.partition_point(|&other| other <= length) - lengths.partition_point(|&other| other < length)
        };
        let first = wide().rev().max_by_key(|&index| rows_of(length(index)))?;
        let last = wide().next_back()?;
        // The last row of a 2×2 board is one number.
        let end = if length(first) == 2 { strays.end.min(first + 2).max(last + 1) } else { last + 1 };
        // One row alone is more likely a date or a time, unless counts follow that have no other board.
        let are_counts_new = before_count && self.shelf.boards.last().is_none_or(|above| above.has_all_counts());
        let has_several_rows = (first..end).filter(|&index| !self.rows[index].is_labelled).count() > 1;
        let is_whole_line = on_one_line(self.text, self.row(first)).is_some();
        (are_counts_new || is_whole_line || (has_several_rows && !(before_count && length(first) == 2)))
            .then_some(first..end)
    }

    fn row(&self, index: usize) -> &[Token] {
        &self.tokens[self.rows[index].tokens.clone()]
    }

    fn note_numbers(&mut self, rows: Range<usize>) {
        for index in rows {
            if let &[number] = self.row(index) {
                self.note_number(number, self.rows[index].is_labelled);
            }
        }
    }

    fn note_number(&mut self, token: Token, is_labelled: bool) {
        if let Some(value) = token.number.and_then(|number| usize::try_from(number).ok()) {
            self.numbers = [Some(LoneNumber { value, span: token.span(), is_labelled }), self.numbers[0]];
        }
    }

    fn add_board(&mut self, side: usize, blocks: Blocks, first_row: Span, rows: Range<usize>) {
        let end = span_of(self.row(rows.end - 1)).end;
        self.shelve(PrintedBoard::new(side, blocks, first_row, end), span_of(self.row(rows.start)).start);
    }

    /// `start` is before the first row where a number shares the board's line.
    #[inline]
    fn shelve(&mut self, mut board: PrintedBoard, start: usize) {
        self.shelf.used.mark(Span::new(start, board.extent().end), self.text);
        board.set_numbers_above(std::mem::take(&mut self.numbers));
        self.shelf.push(board);
    }
}
