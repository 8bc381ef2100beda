//! Reading a Solution-File line by line: rows go to the search for boards, and values to the board above them.

use super::clause::clauses;
use super::grids::GridFinder;
use super::nameless::take_nameless_counts;
use super::program_runs::last_run;
use super::rival_runs::rival_run;
use super::row::is_board_row;
use super::under_board::{UnclearValue, UnderBoard, add_partial};
use super::wording::{Meaning, NamedCount, meaning, usual_count};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::Account;
use crate::core::puzzles::fifteen::Fifteen;
use crate::core::puzzles::fifteen::quantity::{Quantity, Section};
use crate::core::puzzles::fifteen::solution_file::{PrintedBoard, SolutionFile};
use crate::core::puzzles::fifteen::write::LONGEST_PARTIAL;
use crate::core::text::{Line, Row, Span, Text, Token};

pub fn solution_file(text: &Text, options: Fifteen, budget: &Budget) -> Result<SolutionFile, OutOfTime> {
    let (mut reader, mut rows) = (AnswerReader::new(text, budget), text.rows());
    while let Some(row) = rows.next_row() {
        reader.take(&row)?;
    }
    let (mut boards, mut account) = reader.finish();
    take_nameless_counts(&mut boards, &mut account, text);
    let mut file = last_run(boards, account, options);
    file.account.conflicts.extend(rival_run(&file, text));
    Ok(file)
}

pub struct AnswerReader<'t> {
    text: &'t Text,
    budget: &'t Budget,
    clauses_read: usize,
    grids: GridFinder<'t>,
    /// The index of the board that values go to, and what has been read under it.
    open_board: Option<usize>,
    under_board: UnderBoard,
    /// What the latest heading since the last board has said.
    section: Option<Section>,
    /// What the file last said its counts are of.
    run_length: Option<usize>,
    /// How many rows of two labels or more there have been.
    pub wide_rows: usize,
}

impl<'t> AnswerReader<'t> {
    pub fn new(text: &'t Text, budget: &'t Budget) -> Self {
        Self {
            text,
            budget,
            clauses_read: 0,
            grids: GridFinder::new(text),
            open_board: None,
            under_board: UnderBoard::default(),
            section: None,
            run_length: None,
            wide_rows: 0,
        }
    }

    pub fn take(&mut self, row: &Row) -> Result<(), OutOfTime> {
        self.poll_budget()?;
        let line = row.line();
        if row.is_numbers() {
            self.take_numbers(row.tokens);
        } else if let Some(count) = usual_count(line) {
            self.take_count(count, line.span());
        } else if line.text.contains(char::is_alphanumeric) {
            for clause in clauses(line) {
                self.poll_budget()?;
                self.take_clause(clause);
            }
        }
        Ok(())
    }

    /// Every board that was printed, in order, and the lines that they used.
    pub fn finish(mut self) -> (Vec<PrintedBoard>, Account) {
        self.grids.settle(false);
        self.close_board();
        (self.grids.boards, self.grids.account)
    }

    fn poll_budget(&mut self) -> Result<(), OutOfTime> {
        self.clauses_read += 1;
        self.budget.check_at(self.clauses_read)
    }

    fn take_numbers(&mut self, row: &[Token]) {
        match row {
            [k, value] if self.section.is_some() => match self.bare_partial(k) {
                Some(length) => self.take_partial(length, value.span(), Span::new(k.span().start, value.span().end)),
                None => self.hold(row, false),
            },
            _ => self.hold(row, false),
        }
    }

    /// Under a heading, `2 9` is a partial, unless it could begin a 2×2 board.
    fn bare_partial(&mut self, k: &Token) -> Option<usize> {
        self.grids.settle(false);
        let (k, board) = (usize::try_from(k.number?).ok()?, self.grids.boards.last()?);
        let is_wanted = board.side > 2 && (2..=board.side.max(LONGEST_PARTIAL)).contains(&k);
        (is_wanted && board.value(Quantity::Partial(self.section?, k)).is_none()).then_some(k)
    }

    fn take_clause(&mut self, clause: Line) {
        let span = clause.span();
        match meaning(clause) {
            Meaning::Count(count) if count.is_number => self.take_count(count, span),
            Meaning::Partial { k, value } => self.take_partial(k, value, span),
            Meaning::Count(count) => {
                // `Row 1: 5 6 7 8` has the name of a count, but is a row.
                if !self.hold_values(clause) {
                    self.take_count(count, span);
                }
            }
            Meaning::Unclear { value, is_likely } => {
                self.hold_values(clause);
                self.under_board.take_unclear(UnclearValue { value, clause: span, is_likely });
            }
            Meaning::Prose { section, run_length } => {
                if !self.hold_values(clause) {
                    self.section = section.or(self.section);
                }
                self.run_length = run_length.or(self.run_length);
            }
        }
    }

    /// Holds what follows the clause's labels, if that could be a row or a lone number.
    fn hold_values(&mut self, clause: Line) -> bool {
        let mut rows = self.text.rows_in(clause.span());
        let values = rows.next_values().filter(|values| is_board_row(self.text, values.tokens));
        values.inspect(|values| self.hold(values.tokens, values.label().is_some())).is_some()
    }

    fn hold(&mut self, row: &[Token], is_labelled: bool) {
        if row.len() > 1 {
            self.wide_rows += 1;
            self.section = self.section.filter(|_| is_labelled);
        }
        self.grids.hold(row, is_labelled);
    }

    fn take_count(&mut self, count: NamedCount, clause: Span) {
        self.run_length = count.run_length.or(self.run_length);
        if let Some(index) = self.board_above(count.is_plain || count.direction.is_reverse()) {
            let headings = (self.section, self.run_length);
            self.under_board.take_count(count, clause, headings, &mut self.grids.boards[index], self.text);
        }
    }

    fn take_partial(&mut self, k: usize, value: Span, clause: Span) {
        if let Some(index) = self.board_above(false)
            && add_partial(&mut self.grids.boards[index], self.section, k, value)
        {
            self.grids.account.mark_used(clause);
        }
    }

    /// The index of the board that a value belongs to. The board before it is closed first.
    fn board_above(&mut self, before_count: bool) -> Option<usize> {
        self.grids.settle(before_count);
        let last = self.grids.boards.len().checked_sub(1)?;
        if self.open_board != Some(last) {
            let below = self.under_board.unclear_from(self.grids.boards[last].extent.end);
            self.close_board();
            self.under_board = UnderBoard::starting_with(below);
            self.open_board = Some(last);
        }
        Some(last)
    }

    fn close_board(&mut self) {
        if let Some(index) = self.open_board.take() {
            self.under_board.close(&mut self.grids.boards[index], &mut self.grids.account, self.text);
        }
    }
}
