//! Reading a Solution-File: its boards, and where each value stands. Values are worked out later,
//! one board at a time, since a few characters can stand for thousands of digits.

use super::wording::{Meaning, Section, meanings};
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::fifteen::assemble::{Assembler, Numbering, is_board_row};
use crate::puzzles::fifteen::board::{Board, MAX_SIDE};
use crate::text::{Finding, Row, Rows, Span, Text};

pub struct Sheet {
    pub entries: Vec<Entry>,
    /// What the count line says, and where.
    pub count_line: Option<(i64, Span)>,
}

/// One board of an answer, with the values under it.
pub struct Entry {
    blocks: Result<(usize, Box<[u32]>), Box<Finding>>,
    pub first_row: Span,
    /// The length of run that the file says its counts are of.
    pub run_length: Option<usize>,
    pub counts: [Option<Span>; 4],
    pub partials: Vec<(Section, usize, Span)>,
}

impl Entry {
    pub fn board(&self) -> Result<Board<'_>, &Finding> {
        self.blocks.as_ref().map(|(side, labels)| Board { side: *side, labels }).map_err(Box::as_ref)
    }

    pub fn has_values(&self) -> bool {
        self.counts.iter().any(Option::is_some) || !self.partials.is_empty()
    }
}

impl Sheet {
    pub fn read(text: &Text, mut rows: Rows, budget: &Budget) -> Result<Self, OutOfTime> {
        let mut reader = Reader::new(text);
        for round in 0.. {
            budget.check_at(round)?;
            let Some(row) = rows.next_row() else { break };
            reader.row(&row);
        }
        reader.close_board(false);
        reader.close_entry();
        Ok(Self { entries: reader.entries, count_line: reader.numbering.count() })
    }
}

struct Reader<'t> {
    assembler: Assembler<'t>,
    numbering: Numbering,
    entries: Vec<Entry>,
    /// The rows since the last whole board or value. After a fault they all count as one board.
    rows: usize,
    is_skipping: bool,
    section: Option<Section>,
    run_length: Option<usize>,
    /// The best candidate for a fourth count, and how good it is.
    unclear: Option<(u8, Span)>,
    follows_count: bool,
}

impl<'t> Reader<'t> {
    fn new(text: &'t Text) -> Self {
        Self {
            assembler: Assembler::new(text),
            numbering: Numbering::default(),
            entries: Vec::new(),
            rows: 0,
            is_skipping: false,
            section: None,
            run_length: None,
            unclear: None,
            follows_count: false,
        }
    }

    fn row(&mut self, row: &Row) {
        if row.is_numbers() {
            return self.board_row(row);
        }
        for meaning in meanings(row.line()) {
            let is_value = matches!(meaning, Meaning::Count { .. } | Meaning::Partial { .. });
            if !is_value && is_board_row(row) && !row.line().text.contains(['=', ':']) {
                return self.board_row(row);
            }
            if is_value {
                self.close_board(matches!(meaning, Meaning::Count { .. }));
            }
            self.meaning(meaning);
        }
    }

    fn board_row(&mut self, row: &Row) {
        self.rows += 1;
        if self.is_skipping {
            return;
        }
        match self.assembler.push(row) {
            Ok(step) => {
                if let Some(number) = step.number {
                    self.numbering.push(number, self.entries.len());
                }
                if step.has_board {
                    let board = self.assembler.board();
                    self.open_entry(Ok((board.side, board.labels.into())));
                }
                if self.assembler.is_between_boards() {
                    self.rows = 0;
                }
            }
            Err(fault) => self.recover(row, fault),
        }
    }

    /// A stray line of numbers above a board must not take the board with it.
    fn recover(&mut self, row: &Row, fault: Box<Finding>) {
        let mut following = row.following();
        let next = following.next_row();
        match self.rows {
            1 if next.is_none_or(|next| is_board_row(&next) && starts_whole_board(&next)) => self.rows = 0,
            2 if fault.code == "row-length" && starts_whole_board(row) => {
                self.rows = 0;
                self.board_row(row);
            }
            _ => {
                self.open_entry(Err(fault));
                self.is_skipping = true;
            }
        }
    }

    /// One row alone is more likely a date or a time than a board, unless new counts follow it.
    fn close_board(&mut self, before_count: bool) {
        let begins_counts =
            before_count && self.entries.last().is_none_or(|entry| entry.counts.iter().all(Option::is_some));
        if let Err(fault) = self.assembler.close()
            && (self.rows > 1 || begins_counts)
        {
            self.open_entry(Err(fault));
        }
        (self.rows, self.is_skipping) = (0, false);
    }

    fn open_entry(&mut self, blocks: Result<(usize, Box<[u32]>), Box<Finding>>) {
        self.close_entry();
        let first_row = self.assembler.first_row();
        self.entries.push(Entry {
            blocks,
            first_row,
            run_length: self.run_length,
            counts: [None; 4],
            partials: Vec::new(),
        });
    }

    fn close_entry(&mut self) {
        let unclear = self.unclear.take();
        (self.section, self.follows_count) = (None, false);
        let Some(entry) = self.entries.last_mut() else { return };
        let mut missing = entry.counts.iter_mut().filter(|count| count.is_none());
        if let (Some(fourth), None) = (missing.next(), missing.next()) {
            *fourth = unclear.map(|(_, value)| value);
        }
    }

    fn meaning(&mut self, meaning: Meaning) {
        let follows_count = std::mem::replace(&mut self.follows_count, matches!(meaning, Meaning::Count { .. }));
        if let Meaning::Prose { run_length: Some(k), .. } | Meaning::Count { run_length: Some(k), .. } = meaning {
            self.run_length = Some(k);
        }
        let Some(entry) = self.entries.last_mut() else { return };
        let mut offer = |rank: u8, value: Span| {
            if self.unclear.is_none_or(|(best, _)| rank > best) {
                self.unclear = Some((rank, value));
            }
        };
        match meaning {
            Meaning::Count { sort, value, .. } if entry.counts[sort as usize].is_none() => {
                entry.counts[sort as usize] = Some(value);
                entry.run_length = self.run_length;
            }
            // A name that comes twice has lost its "reverse" to a misspelling.
            Meaning::Count { value, .. } => offer(2, value),
            Meaning::Unclear { value, is_likely } => {
                let is_beside_counts = follows_count || entry.counts.iter().all(Option::is_none);
                if is_beside_counts || is_likely {
                    offer(u8::from(follows_count) + 2 * u8::from(is_likely), value);
                }
            }
            Meaning::Partial { k, value } => {
                let has = |section| entry.partials.iter().any(|&(other, length, _)| (other, length) == (section, k));
                // Without headings, the board's own partials come first.
                let section = self.section.filter(|&section| !has(section));
                let section =
                    section.or([Section::Here, Section::OverTurns].into_iter().find(|&section| !has(section)));
                if let Some(section) = section.filter(|_| (1..=MAX_SIDE).contains(&k)) {
                    entry.partials.push((section, k, value));
                }
            }
            Meaning::Prose { section, .. } => self.section = section.or(self.section),
        }
    }
}

/// Whether `row` and those after it have the outline of a whole board.
fn starts_whole_board(row: &Row) -> bool {
    let (side, mut following) = (row.tokens.len(), row.following());
    let rows_after = std::iter::from_fn(|| following.next_row().filter(is_board_row).map(|next| next.tokens.len()));
    side > 1 && rows_after.take(side - 1).filter(|&length| length + 1 >= side).count() == side - 1
}
