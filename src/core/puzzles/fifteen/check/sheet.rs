//! Reading a Solution-File: its boards, and where each value stands. Values are worked out later,
//! one board at a time, since a few characters can stand for thousands of digits.

use super::wording::{Meaning, Section, meanings};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzles::fifteen::assemble::{Assembler, Numbering, ends_in_space, is_board_row};
use crate::core::puzzles::fifteen::board::{Board, MAX_SIDE};
use crate::core::text::{Finding, Row, Rows, Span, Text};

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

    fn has_partial(&self, section: Option<Section>, k: usize) -> bool {
        self.partials.iter().any(|&(other, length, _)| (Some(other), length) == (section, k))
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
    text: &'t Text,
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
    /// How plainly each count was given; 0 while it has not been.
    clarity: [u8; 4],
}

impl<'t> Reader<'t> {
    fn new(text: &'t Text) -> Self {
        Self {
            text,
            assembler: Assembler::new(text),
            numbering: Numbering::default(),
            entries: Vec::new(),
            rows: 0,
            is_skipping: false,
            section: None,
            run_length: None,
            unclear: None,
            follows_count: false,
            clarity: [0; 4],
        }
    }

    fn row(&mut self, row: &Row) {
        if row.is_numbers() {
            // Under a heading, `2 9` is a partial, unless a 2×2 board begins with it.
            if let (Some(_), [k, value]) = (self.section, row.tokens)
                && let Some(k) = k.number.and_then(|k| usize::try_from(k).ok())
                && self.assembler.is_between_boards()
                && self.entries.last().is_some_and(|entry| {
                    entry.board().is_ok_and(|board| board.side > 2 && k <= board.side.max(4))
                        && !entry.has_partial(self.section, k)
                })
            {
                return self.meaning(Meaning::Partial { k, value: value.span() });
            }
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
        if self.is_skipping && !starts_whole_board(row) {
            return;
        }
        (self.rows, self.is_skipping) = (if self.is_skipping { 1 } else { self.rows + 1 }, false);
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
            2 if starts_whole_board(row) => {
                self.rows = 0;
                self.board_row(row);
            }
            _ => {
                self.open_entry(Err(fault));
                self.is_skipping = true;
                // A board that was cut short ends where the next begins.
                if self.rows > 1 {
                    self.board_row(row);
                }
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
        (self.section, self.follows_count, self.clarity) = (None, false, [0; 4]);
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
            Meaning::Count { sort, value, clarity, .. } => {
                // `Rows: 4` under a 4×4 board, like a remark that ends in a number, gives way to the real count.
                let is_side = entry.board().is_ok_and(|board| self.text.slice(value).parse() == Ok(board.side));
                let clarity = 1 + 2 * clarity + u8::from(!is_side);
                if clarity > self.clarity[sort as usize] {
                    (entry.counts[sort as usize], self.clarity[sort as usize]) = (Some(value), clarity);
                    entry.run_length = self.run_length;
                } else if clarity == self.clarity[sort as usize] {
                    // A name that comes twice has lost its "reverse" to a misspelling.
                    offer(2, value);
                }
            }
            Meaning::Unclear { value, is_likely } => {
                let is_beside_counts = follows_count || entry.counts.iter().all(Option::is_none);
                if is_beside_counts || is_likely {
                    offer(u8::from(follows_count) + 2 * u8::from(is_likely), value);
                }
            }
            Meaning::Partial { k, value } => {
                let has = |section| entry.has_partial(Some(section), k);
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
    let has_length =
        |next: Row, is_last: bool| next.tokens.len() + usize::from(is_last && !ends_in_space(&next)) == side;
    side > 1
        && (1..side).all(|index| {
            following.next_row().filter(is_board_row).is_some_and(|next| has_length(next, index + 1 == side))
        })
}
