//! Rows of numbers to boards, for 15-Files and Solution-Files alike.
//!
//! Sizes are never declared: a board is as wide as its first row, and ends after that many rows.

use foldhash::{HashMap, HashMapExt};

use super::row::{is_space, span_of};
use crate::puzzle::past_limit;
use crate::puzzles::fifteen::board::{Board, MAX_SIDE, USUAL_BLOCKS, USUAL_HIGHEST, USUAL_SIDE};
use crate::text::{Finding, Span, Text, Token, counted, excerpt};

/// What a row completed.
#[derive(Default)]
pub struct Step {
    /// A count of boards, or a board's number.
    pub number: Option<Token>,
    /// Whether [`Assembler::board`] is a whole board.
    pub has_board: bool,
}

pub struct Assembler<'t> {
    text: &'t Text,
    side: usize,
    rows_missing: usize,
    labels: Vec<u32>,
    /// Where the rows of the latest board stand.
    rows: Vec<Span>,
}

impl<'t> Assembler<'t> {
    pub fn new(text: &'t Text) -> Self {
        Self { text, side: 0, rows_missing: 0, labels: Vec::new(), rows: Vec::new() }
    }

    /// The board that the latest row completed.
    pub fn board(&self) -> Board<'_> {
        Board::new(self.side, &self.labels)
    }

    /// The labels of that board.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    pub fn first_row(&self) -> Span {
        self.rows.first().copied().unwrap_or(Span::at(0))
    }

    /// Whether the unfinished board needs a row of this length next.
    pub fn awaits(&self, length: usize) -> bool {
        self.rows_missing > 0 && (length == self.side || (self.rows_missing == 1 && length + 1 == self.side))
    }

    pub fn is_between_boards(&self) -> bool {
        self.rows_missing == 0
    }

    /// Takes a row. After a fault, the next row begins a new board.
    ///
    /// `is_continued` tells a whole 4×4 board on one line from the first row of a large board.
    #[inline(always)]
    pub fn push(&mut self, row: &[Token], is_continued: impl FnOnce() -> bool) -> Result<Step, Box<Finding>> {
        let step = if self.is_between_boards() { self.begin(row, is_continued) } else { self.extend(row) };
        step.inspect_err(|_| self.rows_missing = 0)
    }

    /// Tells the assembler that no row follows.
    pub fn close(&mut self) -> Result<(), Box<Finding>> {
        if self.is_between_boards() {
            return Ok(());
        }
        let (side, rows) = (self.side, self.side - std::mem::take(&mut self.rows_missing));
        let line = self.text.line_number(self.first_row().start);
        let message = format!("the board from line {line} is {side} wide, but ends after {}", counted(rows, "row"));
        let last_row = self.rows.last().copied().unwrap_or(self.first_row());
        Err(Finding::new("board-cut-short", message).at(last_row).hint(format!("give it {side} rows")).into())
    }

    #[inline(always)]
    fn begin(&mut self, row: &[Token], is_continued: impl FnOnce() -> bool) -> Result<Step, Box<Finding>> {
        if let [number] = row {
            return Ok(Step { number: Some(*number), has_board: false });
        }
        self.labels.clear();
        self.rows.clear();
        if row.len() >= USUAL_BLOCKS
            && let Some((number, labels)) = on_one_line(self.text, row)
            && !is_continued()
        {
            self.side = USUAL_SIDE;
            self.rows.push(span_of(labels));
            self.take(labels)?;
            return Ok(Step { number, ..self.complete()? });
        }
        self.side = row.len();
        if self.side > MAX_SIDE {
            return Err(past_limit(format!("this row is longer than the limit of {MAX_SIDE} labels"))
                .at(span_of(row))
                .into());
        }
        self.rows_missing = self.side;
        self.extend(row)
    }

    #[inline(always)]
    fn extend(&mut self, row: &[Token]) -> Result<Step, Box<Finding>> {
        self.rows.push(span_of(row));
        self.rows_missing -= 1;
        let is_last = self.rows_missing == 0;
        let labels = match row {
            [labels @ .., last] if is_last && row.len() == self.side && is_space(self.text, last) => labels,
            labels => labels,
        };
        if labels.len() != self.side - usize::from(is_last) {
            return Err(self.wrong_length(row, is_last));
        }
        self.take(labels)?;
        if is_last { self.complete() } else { Ok(Step::default()) }
    }

    #[inline(always)]
    fn take(&mut self, labels: &[Token]) -> Result<(), Box<Finding>> {
        let highest = if self.side == USUAL_SIDE { USUAL_HIGHEST } else { u32::MAX };
        for token in labels {
            match token.number {
                Some(label) if (1..=i64::from(highest)).contains(&label) => self.labels.push(label as u32),
                _ => return Err(no_label(self.text, token, highest)),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn complete(&self) -> Result<Step, Box<Finding>> {
        let distinct = self.board().labels.as_bits().map(|bits| bits.count_ones() as usize);
        if distinct != Some(self.labels.len()) {
            self.refuse_repeats()?;
        }
        Ok(Step { number: None, has_board: true })
    }

    fn refuse_repeats(&self) -> Result<(), Box<Finding>> {
        let mut seen = HashMap::with_capacity(self.labels.len());
        for (later, label) in self.labels.iter().enumerate() {
            if let Some(earlier) = seen.insert(label, later) {
                let line = self.text.line_number(self.place_of(earlier).start);
                let finding =
                    Finding::new("repeated-label", format!("label {label} is on this board already, in line {line}"));
                return Err(finding.at(self.place_of(later)).hint("give each block a label of its own").into());
            }
        }
        Ok(())
    }

    /// Finds a label of the latest board again, which is cheaper than keeping every label's place.
    fn place_of(&self, index: usize) -> Span {
        let (row, column) = if self.rows.len() == 1 { (0, index) } else { (index / self.side, index % self.side) };
        let mut rows = self.text.rows_in(self.rows[row]);
        rows.next_row().and_then(|found| found.tokens.get(column)).map_or(self.rows[row], Token::span)
    }

    #[cold]
    fn wrong_length(&self, row: &[Token], is_last: bool) -> Box<Finding> {
        let (side, line) = (self.side, self.text.line_number(self.first_row().start));
        let finding = match row.iter().find(|token| is_space(self.text, token)) {
            Some(space) if row.len() == side => return no_label(self.text, space, 0),
            _ if is_last && row.len() == side => {
                Finding::new("misplaced-space", format!("the last row of the board from line {line} leaves no space"))
            }
            _ => {
                let (has, needs) = (counted(row.len(), "label"), side - usize::from(is_last));
                Finding::new(
                    "row-length",
                    format!("this row has {has}, where the board from line {line} needs {needs}"),
                )
            }
        };
        let hint = format!(
            "write {} of {side} labels, then one of {}, with the space last",
            counted(side - 1, "row"),
            side - 1
        );
        finding.at(span_of(row)).hint(hint).into()
    }
}

#[cold]
pub fn no_label(text: &Text, token: &Token, highest: u32) -> Box<Finding> {
    let shown = excerpt(text.slice(token.span()));
    let finding = if is_space(text, token) {
        Finding::new("misplaced-space", format!("`{shown}` marks the space, which is not at bottom right"))
            .hint("slide the space to the end of the last row")
    } else if token.number.is_some() {
        Finding::new("label-out-of-range", format!("label {shown} is out of range"))
            .hint(format!("use labels from 1 to {highest}"))
    } else {
        Finding::new("not-a-number", format!("`{shown}` is no label")).hint("write each label as a whole number")
    };
    finding.at(token.span()).into()
}

/// The number before it and the labels of a row that has the looks of a whole 4×4 board.
pub fn on_one_line<'r>(text: &Text, row: &'r [Token]) -> Option<(Option<Token>, &'r [Token])> {
    let tokens = match row {
        [labels @ .., last] if is_space(text, last) => labels,
        tokens => tokens,
    };
    let (number, labels) = match tokens.len().checked_sub(USUAL_BLOCKS)? {
        0 => (None, tokens),
        1 => (Some(tokens[0]), &tokens[1..]),
        _ => return None,
    };
    let is_in_range = |label: &&Token| label.number.is_some_and(|label| label <= USUAL_HIGHEST.into());
    (labels.iter().filter(is_in_range).count() * 2 > USUAL_BLOCKS).then_some((number, labels))
}

/// Two 4×4 boards on a line each share at least ten labels, while two rows of one large board share none.
pub fn are_rows_of_one_board(row: &[Token], next: &[Token]) -> bool {
    let shared = next.iter().filter(|token| row.iter().any(|label| label.number == token.number));
    next.len() == row.len() && shared.count() * 2 < USUAL_BLOCKS
}
