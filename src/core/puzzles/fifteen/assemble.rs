//! Rows of numbers to boards, for 15-Files and Solution-Files alike.
//!
//! Sizes are never declared: a board is as wide as its first row, and ends after that many rows.

use std::collections::HashMap;

use super::board::{Board, MAX_SIDE, USUAL_BLOCKS, USUAL_HIGHEST, USUAL_SIDE};
use crate::core::puzzle::past_limit;
use crate::core::text::{Finding, Row, Span, Text, Token, counted};

/// Whether a row belongs to a board, if perhaps with a slip of the finger in it.
#[inline]
pub fn is_board_row(row: &Row) -> bool {
    row.is_numbers() || {
        let numbers = row.tokens.iter().filter(|token| token.number.is_some()).count();
        let words = row.tokens.iter().filter(|token| token.number.is_none() && !is_space(row, token)).count();
        let names_a_size = matches!(row.tokens, [a, x, b] if x.number.is_none() && a.number == b.number);
        numbers > 0 && numbers >= 3 * words && !names_a_size && !row.is_heading()
    }
}

/// Whether another row of a board follows, perhaps after the rule of a table.
pub fn goes_on(row: &Row) -> bool {
    let mut following = row.following();
    let is_rule = |next: &Row| !next.line().text.contains(char::is_alphanumeric);
    std::iter::from_fn(|| following.next_row().map(|next| (is_rule(&next), is_board_row(&next))))
        .take(2)
        .find(|(is_rule, _)| !is_rule)
        .is_some_and(|(_, is_board_row)| is_board_row)
}

pub fn ends_in_space(row: &Row) -> bool {
    row.tokens.last().is_some_and(|last| is_space(row, last))
}

fn is_space(row: &Row, token: &Token) -> bool {
    match token.number {
        Some(number) => number == 0 || number == -1,
        None => row.word(token).len() <= 3 && row.word(token).chars().all(|c| matches!(c, '_' | 'x' | 'X')),
    }
}

/// What a row completed.
#[derive(Default)]
pub struct Step {
    /// A count of boards, or a board's number.
    pub number: Option<Token>,
    /// See [`Assembler::board`].
    pub has_board: bool,
}

pub struct Assembler<'t> {
    text: &'t Text,
    side: usize,
    rows_missing: usize,
    labels: Vec<u32>,
    /// The first row of the latest board.
    first_row: Span,
    latest_row: Span,
}

impl<'t> Assembler<'t> {
    pub fn new(text: &'t Text) -> Self {
        Self { text, side: 0, rows_missing: 0, labels: Vec::new(), first_row: Span::at(0), latest_row: Span::at(0) }
    }

    /// The board that the latest row completed.
    pub fn board(&self) -> Board<'_> {
        Board { side: self.side, labels: &self.labels }
    }

    pub fn first_row(&self) -> Span {
        self.first_row
    }

    pub fn is_between_boards(&self) -> bool {
        self.rows_missing == 0
    }

    /// After a fault, the next row begins a new board.
    #[inline(always)]
    pub fn push(&mut self, row: &Row) -> Result<Step, Box<Finding>> {
        let step = if self.is_between_boards() { self.begin(row) } else { self.extend(row) };
        step.inspect_err(|_| self.rows_missing = 0)
    }

    /// Tells the assembler that no row follows.
    pub fn close(&mut self) -> Result<(), Box<Finding>> {
        if self.is_between_boards() {
            return Ok(());
        }
        let (side, rows) = (self.side, self.side - std::mem::take(&mut self.rows_missing));
        let line = self.text.line_number(self.first_row.start);
        let message = format!("the board from line {line} is {side} wide, but ends after {}", counted(rows, "row"));
        Err(Finding::new("board-cut-short", message).at(self.latest_row).mend(format!("give it {side} rows")).into())
    }

    #[inline(always)]
    fn begin(&mut self, row: &Row) -> Result<Step, Box<Finding>> {
        if let [number] = row.tokens {
            return Ok(Step { number: Some(*number), has_board: false });
        }
        self.labels.clear();
        self.first_row = row.span();
        if row.tokens.len() >= USUAL_BLOCKS
            && let Some((number, labels)) = on_one_line(row)
        {
            (self.side, self.first_row.start) = (USUAL_SIDE, labels[0].span().start);
            self.take(row, labels)?;
            return Ok(Step { number, ..self.complete()? });
        }
        self.side = row.tokens.len();
        if self.side > MAX_SIDE {
            return Err(past_limit(format!("this row is longer than the limit of {MAX_SIDE} labels"))
                .at(row.span())
                .into());
        }
        self.rows_missing = self.side;
        self.extend(row)
    }

    #[inline(always)]
    fn extend(&mut self, row: &Row) -> Result<Step, Box<Finding>> {
        self.latest_row = row.span();
        self.rows_missing -= 1;
        let is_last = self.rows_missing == 0;
        let labels = match row.tokens {
            [labels @ .., last] if is_last && row.tokens.len() == self.side && is_space(row, last) => labels,
            labels => labels,
        };
        if labels.len() != self.side - usize::from(is_last) {
            return Err(self.wrong_length(row, is_last));
        }
        self.take(row, labels)?;
        if is_last { self.complete() } else { Ok(Step::default()) }
    }

    #[inline(always)]
    fn take(&mut self, row: &Row, labels: &[Token]) -> Result<(), Box<Finding>> {
        let highest = if self.side == USUAL_SIDE { USUAL_HIGHEST } else { u32::MAX };
        for token in labels {
            match token.number {
                Some(label) if (1..=i64::from(highest)).contains(&label) => self.labels.push(label as u32),
                _ => return Err(no_label(row, token, highest)),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn complete(&self) -> Result<Step, Box<Finding>> {
        let as_bits = || self.labels.iter().fold(0_u32, |bits, label| bits | 1 << label);
        if self.side != USUAL_SIDE || as_bits().count_ones() as usize != USUAL_BLOCKS {
            self.refuse_repeats()?;
        }
        Ok(Step { number: None, has_board: true })
    }

    fn refuse_repeats(&self) -> Result<(), Box<Finding>> {
        let mut seen = HashMap::with_capacity(self.labels.len());
        for (later, label) in self.labels.iter().enumerate() {
            if let Some(earlier) = seen.insert(label, later) {
                let line = self.text.line_number(self.span_of(earlier).start);
                let finding =
                    Finding::new("repeated-label", format!("label {label} is on this board already, in line {line}"));
                return Err(finding.at(self.span_of(later)).mend("give each block a label of its own").into());
            }
        }
        Ok(())
    }

    /// Finds a label of the latest board again: cheaper than keeping every label's place.
    fn span_of(&self, mut index: usize) -> Span {
        let mut rows = self.text.rows_from(self.first_row.start);
        while let Some(row) = rows.next_row() {
            match row.tokens.get(index) {
                _ if !is_board_row(&row) => {}
                Some(token) => return token.span(),
                None => index -= row.tokens.len(),
            }
        }
        self.first_row
    }

    #[cold]
    fn wrong_length(&self, row: &Row, is_last: bool) -> Box<Finding> {
        let (side, line) = (self.side, self.text.line_number(self.first_row.start));
        let finding = match row.tokens.iter().find(|token| is_space(row, token)) {
            Some(space) if row.tokens.len() == side => return no_label(row, space, 0),
            _ if is_last && row.tokens.len() == side => {
                Finding::new("misplaced-space", format!("the last row of the board from line {line} leaves no space"))
            }
            _ => {
                let (has, needs) = (counted(row.tokens.len(), "label"), side - usize::from(is_last));
                Finding::new(
                    "row-length",
                    format!("this row has {has}, where the board from line {line} needs {needs}"),
                )
            }
        };
        let mend = format!(
            "write {} of {side} labels, then one of {}, with the space last",
            counted(side - 1, "row"),
            side - 1
        );
        finding.at(row.span()).mend(mend).into()
    }
}

#[cold]
fn no_label(row: &Row, token: &Token, highest: u32) -> Box<Finding> {
    let shown = row.quote(token);
    let finding = if is_space(row, token) {
        Finding::new("misplaced-space", format!("`{shown}` marks the space, which is not at bottom right"))
            .mend("slide the space to the end of the last row")
    } else if token.number.is_some() {
        Finding::new("label-out-of-range", format!("label {shown} is out of range"))
            .mend(format!("use labels from 1 to {highest}"))
    } else {
        Finding::new("not-a-number", format!("`{shown}` is no label")).mend("write each label as a whole number")
    };
    finding.at(token.span()).into()
}

/// The number before it and the labels of a 4×4 board that stands on one line.
fn on_one_line<'r>(row: &Row<'r>) -> Option<(Option<Token>, &'r [Token])> {
    let tokens = match row.tokens {
        [labels @ .., last] if is_space(row, last) => labels,
        tokens => tokens,
    };
    let (number, labels) = match tokens.len().checked_sub(USUAL_BLOCKS)? {
        0 => (None, tokens),
        1 => (Some(tokens[0]), &tokens[1..]),
        _ => return None,
    };
    // Two boards on one line each share at least ten labels; two rows of one board share none.
    let mut following = row.following();
    let is_continued = following.next_row().is_some_and(|next| {
        let shared = next.tokens.iter().filter(|token| labels.iter().any(|label| label.number == token.number)).count();
        next.tokens.len() == row.tokens.len() && is_board_row(&next) && shared * 2 < USUAL_BLOCKS
    });
    let in_range =
        labels.iter().filter(|label| label.number.is_some_and(|label| label <= USUAL_HIGHEST.into())).count();
    (!is_continued && in_range * 2 > USUAL_BLOCKS).then_some((number, labels))
}

/// The lone numbers between boards: a count of them at the top, their own numbers, or both.
#[derive(Default)]
pub struct Numbering {
    /// The first number of the file, if it stands before the first board.
    top: Option<Token>,
    /// How many numbers have been a board's own, `top` aside.
    ordinals: usize,
    top_is_count: bool,
    is_from_zero: bool,
}

impl Numbering {
    /// Takes a number that stands after `boards` whole boards. False if it is neither sort.
    pub fn push(&mut self, token: Token, boards: usize) -> bool {
        if boards == 0 && self.top.is_none() {
            self.is_from_zero = token.number == Some(0);
            self.top = Some(token);
            return true;
        }
        if boards == 0 {
            (self.top_is_count, self.is_from_zero) = (true, token.number == Some(0));
        }
        self.ordinals += 1;
        token.number == Some(boards as i64 + i64::from(!self.is_from_zero))
    }

    pub fn is_empty(&self) -> bool {
        self.top.is_none() && self.ordinals == 0
    }

    /// The count line, unless the top number was only the first board's own.
    pub fn count(&self) -> Option<(i64, Span)> {
        let top = self.top?;
        let number = top.number?;
        let is_ordinal = !self.top_is_count && self.ordinals > 0 && (number == 0 || number == 1);
        (!is_ordinal).then_some((number, top.span()))
    }
}
