//! Reading a Solution-File line by line: rows go to the search for boards, and values to the board above them.

use super::clause::clauses;
use super::grids::GridFinder;
use super::phrasebook::{Clause, LONGEST_PHRASE, Phrasebook};
use super::under_board::{Headings, UnclearValue, UnderBoard, add_partial};
use super::used::UsedParts;
use super::wording::{Meaning, NamedCount, usual_count};
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::puzzles::fifteen::quantity::Quantity;
use crate::puzzles::fifteen::write::LONGEST_PARTIAL;
use crate::text::{Line, Row, Span, Text, Token};

/// The clock is read once in so many rows. One row may start a search through the next hundred.
const ROWS_PER_POLL: usize = 128;

pub struct AnswerReader<'t> {
    text: &'t Text,
    budget: &'t Budget,
    rows_read: usize,
    grids: GridFinder<'t>,
    /// The index of the board that values go to, and what has been read under it.
    open_board: Option<usize>,
    under_board: UnderBoard,
    pub headings: Headings,
    /// Whether a value came before any board.
    has_stray_value: bool,
    /// How many rows of two labels or more [`AnswerReader::take`] has been given.
    pub wide_rows: usize,
}

impl<'t> AnswerReader<'t> {
    pub fn new(text: &'t Text, budget: &'t Budget) -> Self {
        Self {
            text,
            budget,
            rows_read: 0,
            grids: GridFinder::new(text),
            open_board: None,
            under_board: UnderBoard::default(),
            headings: Headings::default(),
            has_stray_value: false,
            wide_rows: 0,
        }
    }

    /// Reads whole lines, until there is no room for more boards.
    pub fn read(&mut self, piece: Span, phrasebook: &mut Phrasebook) -> Result<(), OutOfTime> {
        let (mut rows, mut at) = (self.text.rows_in(piece), piece.start);
        while !self.is_full() {
            self.poll_budget()?;
            let rest = Span::new(at, piece.end);
            let Some(&first) = self.text.slice(rest).as_bytes().first() else { break };
            if first == b'\n' {
                at += 1;
            } else if first.is_ascii_alphabetic() {
                // Such a line is no row of numbers, so it need not be split into tokens.
                let Some(line) = self.text.lines_in(rest).next() else { break };
                self.take_words(line, phrasebook)?;
                at = line.span().end + 1;
            } else if let Some(end) = self.grids.take_usual_board(rest) {
                self.headings.section = None;
                at = end + 1;
            } else {
                rows.skip_to(at);
                let Some(row) = rows.next_row() else { break };
                self.take(&row, phrasebook)?;
                at = row.line().span().end + 1;
            }
        }
        Ok(())
    }

    pub fn take(&mut self, row: &Row, phrasebook: &mut Phrasebook) -> Result<(), OutOfTime> {
        self.poll_budget()?;
        if !row.is_numbers() {
            return self.take_words(row.line(), phrasebook);
        }
        self.take_numbers(row.tokens);
        Ok(())
    }

    #[inline]
    fn poll_budget(&mut self) -> Result<(), OutOfTime> {
        self.rows_read += 1;
        if self.rows_read.is_multiple_of(ROWS_PER_POLL) { self.budget.check() } else { Ok(()) }
    }

    #[inline]
    fn take_words(&mut self, line: Line, phrasebook: &mut Phrasebook) -> Result<(), OutOfTime> {
        if let Some(count) = usual_count(line) {
            self.take_count(count, line.span());
        } else if !line.text.contains(char::is_alphanumeric) {
            // A rule between the rows of a table means nothing.
        } else if line.text.len() <= LONGEST_PHRASE {
            phrasebook.clauses(line, self.text).for_each(|clause| self.take_clause(clause));
        } else {
            for clause in clauses(line) {
                self.budget.check()?;
                if self.is_full() {
                    break;
                }
                self.take_clause(Clause::read(clause, self.text));
            }
        }
        Ok(())
    }

    /// Every board that was printed, in order, and the lines that they used.
    pub fn finish(mut self) -> (Vec<PrintedBoard>, UsedParts) {
        self.grids.settle(false);
        self.close_board();
        (self.grids.shelf.boards, self.grids.shelf.used)
    }

    pub fn is_full(&self) -> bool {
        self.grids.shelf.is_full()
    }

    /// Whether the last board has four clear counts, and nothing of the next one has been read.
    pub fn is_between_boards(&self) -> bool {
        let is_last_open = self.open_board.is_some_and(|open| open + 1 == self.grids.shelf.boards.len());
        is_last_open && self.under_board.is_complete() && self.grids.is_settled()
    }

    /// A reader for a later piece of the text, which takes the headings there to be as they are here.
    pub fn for_later_piece(&self) -> Self {
        Self { headings: self.headings, ..Self::new(self.text, self.budget) }
    }

    /// Takes over the reading of the next piece, unless the text above could have changed that reading.
    pub fn join(&mut self, later: Self) -> bool {
        let stands_alone = !later.has_stray_value && !later.grids.has_used_first_board;
        let fits = stands_alone && self.is_between_boards() && self.grids.shelf.can_append(&later.grids.shelf);
        let Some(open) = later.open_board.filter(|_| fits) else { return false };
        self.close_board();
        self.open_board = Some(self.grids.shelf.boards.len() + open);
        self.grids.append(later.grids);
        (self.under_board, self.headings) = (later.under_board, later.headings);
        true
    }

    #[inline]
    fn take_numbers(&mut self, row: &[Token]) {
        match row {
            [k, value] if self.headings.section.is_some() => match self.bare_partial(k) {
                Some(length) => self.take_partial(length, value.span(), Span::new(k.span().start, value.span().end)),
                None => self.hold(row, false),
            },
            _ => self.hold(row, false),
        }
    }

    /// Under a heading, `2 9` is a partial, unless it could begin a 2×2 board.
    fn bare_partial(&mut self, k: &Token) -> Option<usize> {
        self.grids.settle(false);
        self.has_stray_value |= self.grids.shelf.boards.is_empty();
        let (k, board) = (usize::try_from(k.number?).ok()?, self.grids.shelf.boards.last()?);
        let is_wanted = board.side() > 2 && (2..=board.side().max(LONGEST_PARTIAL)).contains(&k);
        (is_wanted && board.value(Quantity::Partial(self.headings.section?, k)).is_none()).then_some(k)
    }

    fn take_clause(&mut self, Clause { span, meaning, has_row }: Clause) {
        match meaning {
            Meaning::Count(count) if count.is_number => self.take_count(count, span),
            Meaning::Partial { k, value } => self.take_partial(k, value, span),
            // `Row 1: 5 6 7 8` has the name of a count, but is a row.
            Meaning::Count(_) if has_row => self.hold_values(span),
            Meaning::Count(count) => self.take_count(count, span),
            Meaning::Unclear { value, is_likely } => {
                if has_row {
                    self.hold_values(span);
                }
                self.under_board.take_unclear(UnclearValue { value, clause: span, is_likely });
            }
            Meaning::Prose { section, run_length } => {
                if has_row {
                    self.hold_values(span);
                } else {
                    self.headings.section = section.or(self.headings.section);
                }
                self.headings.run_length = run_length.or(self.headings.run_length);
            }
        }
    }

    /// Holds what follows the clause's labels.
    fn hold_values(&mut self, clause: Span) {
        if let Some(values) = self.text.rows_in(clause).next_values() {
            self.hold(values.tokens, values.label().is_some());
        }
    }

    #[inline]
    fn hold(&mut self, row: &[Token], is_labelled: bool) {
        if row.len() > 1 {
            self.wide_rows += 1;
            self.headings.section = self.headings.section.filter(|_| is_labelled);
        }
        self.grids.hold(row, is_labelled);
    }

    fn take_count(&mut self, count: NamedCount, clause: Span) {
        self.headings.run_length = count.run_length.or(self.headings.run_length);
        if let Some(index) = self.board_above(count.is_plain || count.direction.is_reverse()) {
            self.under_board.take_count(count, clause, self.headings, &mut self.grids.shelf.boards[index], self.text);
        }
    }

    fn take_partial(&mut self, k: usize, value: Span, clause: Span) {
        if let Some(index) = self.board_above(false)
            && add_partial(&mut self.grids.shelf.boards[index], self.headings.section, k, value)
        {
            self.grids.shelf.used.mark(clause, self.text);
        }
    }

    /// The index of the board that a value belongs to. The board before it is closed first.
    fn board_above(&mut self, before_count: bool) -> Option<usize> {
        self.grids.settle(before_count);
        self.has_stray_value |= self.grids.shelf.boards.is_empty();
        let last = self.grids.shelf.boards.len().checked_sub(1)?;
        if self.open_board != Some(last) {
            let below = self.under_board.unclear_from(self.grids.shelf.boards[last].extent().end);
            self.close_board();
            self.under_board.start_again(below);
            self.open_board = Some(last);
        }
        Some(last)
    }

    fn close_board(&mut self) {
        if let Some(index) = self.open_board.take() {
            self.under_board.close(&mut self.grids.shelf.boards[index], &mut self.grids.shelf.used, self.text);
        }
    }
}
