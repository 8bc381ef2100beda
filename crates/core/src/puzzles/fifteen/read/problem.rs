//! Reading a 15-File.

use super::assemble::{Assembler, are_rows_of_one_board, no_label, on_one_line};
use super::row::{is_board_row, is_mostly_numbers, is_space};
use super::usual::usual_board;
use super::wording::{Meaning, meaning};
use crate::budget::Budget;
use crate::puzzle::Stop;
use crate::puzzles::fifteen::board::Boards;
use crate::text::{Finding, Row, Span, Text, Token, counted, excerpt, read_pieces};

/// The file's boards, in stretches that were read side by side and can be written so.
pub fn boards(text: &Text, budget: &Budget) -> Result<Vec<Boards>, Stop> {
    let pieces = text.pieces(text.body_span().start, "\n\n");
    let read = read_pieces(&pieces, |piece| stretch(text, piece, budget));
    // A blank line nearly always lies between boards. Where one did not, or boards are numbered, or
    // there is a fault to report, the file is read again as one.
    let is_sound = read
        .iter()
        .enumerate()
        .all(|(index, read)| read.as_ref().is_ok_and(|(_, numbering)| index == 0 || numbering.is_empty()));
    let read = if is_sound || pieces.len() == 1 {
        read.into_iter().collect::<Result<_, _>>()?
    } else {
        drop(read);
        vec![stretch(text, text.body_span(), budget)?]
    };
    let (count_line, found) = (read[0].1.count(), read.iter().map(|(boards, _)| boards.len()).sum::<usize>());
    match count_line {
        Some((count, span)) if usize::try_from(count) != Ok(found) => {
            let (said, holds) = (excerpt(text.slice(span)), counted(found, "board"));
            let finding =
                Finding::new("count-mismatch", format!("the count line says {said}, but the file holds {holds}"));
            Err(finding.at(span).hint(format!("add what is missing, or write {found} here")).into())
        }
        _ if found == 0 => {
            let finding = Finding::new("no-data", "there is no board in this file");
            Err(finding.at(text.end()).hint("write each board as rows of labels, with the space last").into())
        }
        _ => Ok(read.into_iter().map(|(boards, _)| boards).collect()),
    }
}

fn stretch(text: &Text, piece: Span, budget: &Budget) -> Result<(Boards, Numbering), Stop> {
    let mut reader = ProblemReader {
        text,
        assembler: Assembler::new(text),
        boards: Boards::for_text(piece.end - piece.start),
        numbering: Numbering::default(),
    };
    let (mut rows, mut at) = (text.rows_from(piece.start), piece.start);
    for round in 0.. {
        budget.check_at(round)?;
        at += usize::from(text.slice(Span::new(at, piece.end)).starts_with('\n'));
        if reader.assembler.is_between_boards()
            && let Some(board) = usual_board(text, Span::new(at, piece.end))
        {
            reader.boards.push_usual(&board.labels);
            at = board.end + 1;
            continue;
        }
        rows.skip_to(at);
        let Some(row) = rows.next_row().filter(|row| row.span().start < piece.end) else { break };
        at = row.line().span().end + 1;
        // A line with words may start a search through the next hundred rows.
        if !row.is_numbers() {
            budget.check()?;
        }
        let taken = if row.is_numbers() { reader.take(&row) } else { reader.take_worded(&row) };
        taken.map_err(|fault| *fault)?;
    }
    reader.assembler.close().map_err(|fault| *fault)?;
    Ok((reader.boards, reader.numbering))
}

struct ProblemReader<'t> {
    text: &'t Text,
    assembler: Assembler<'t>,
    boards: Boards,
    numbering: Numbering,
}

impl ProblemReader<'_> {
    #[inline(always)]
    fn take(&mut self, row: &Row) -> Result<(), Box<Finding>> {
        let is_continued =
            || row.following().next_row().is_some_and(|next| are_rows_of_one_board(row.tokens, next.tokens));
        let step = self.assembler.push(row.tokens, is_continued)?;
        if let Some(number) = step.number {
            self.take_number(number)?;
        }
        if step.has_board {
            self.boards.push(self.assembler.board().side, self.assembler.labels());
        }
        Ok(())
    }

    fn take_number(&mut self, number: Token) -> Result<(), Box<Finding>> {
        if number.number.is_none() {
            return Err(no_label(self.text, &number, 0));
        }
        if self.numbering.push(number, self.boards.len()) {
            return Ok(());
        }
        let shown = excerpt(self.text.slice(number.span()));
        let message = format!("`{shown}` is neither the count of boards nor the next board's number");
        Err(Finding::new("stray-number", message).at(number.span()).hint("remove it, or complete its row").into())
    }

    /// Takes a line that is not all numbers: a row with a mark or a typing error in it, a labelled row, or a remark.
    fn take_worded(&mut self, row: &Row) -> Result<(), Box<Finding>> {
        if is_board_row(self.text, row.tokens) {
            return self.take(row);
        }
        // A rule between the rows of a table is harmless.
        if row.tokens.iter().all(|token| token.number.is_none()) {
            return Ok(());
        }
        let mut rows = self.text.rows_from(row.line().start);
        match rows.next_values() {
            Some(values) if self.fits(&values) => self.take(&values),
            // A remark with numbers in it may be a lost row, so a board does not go on past one.
            _ => self.assembler.close(),
        }
    }

    /// Whether values after a label, or with a word among them, are just what the grammar needs here.
    fn fits(&self, values: &Row) -> bool {
        if !self.assembler.is_between_boards() {
            return self.assembler.awaits(values.tokens.len()) && is_mostly_numbers(values.tokens);
        }
        is_board_row(self.text, values.tokens)
            && !matches!(meaning(values.line()), Meaning::Count(count) if count.is_number)
            && (on_one_line(self.text, values.tokens).is_some() || starts_whole_board(self.text, values))
    }
}

/// Whether `first` and the rows after it have the outline of a board.
fn starts_whole_board(text: &Text, first: &Row) -> bool {
    let (side, mut following) = (first.tokens.len(), first.following());
    let mut has_row = |is_last: bool| {
        following.next_values().filter(|row| is_board_row(text, row.tokens)).is_some_and(|row| {
            let lacks_space = is_last && !row.tokens.last().is_some_and(|last| is_space(text, last));
            row.tokens.len() + usize::from(lacks_space) == side
        })
    };
    let is_whole = side > 1 && (1..side).all(|index| has_row(index + 1 == side));
    // `Date: 12 25` above a count line has the outline of a 2×2 board, but then a first row follows at once.
    let is_first_row = |next: Row| is_board_row(text, next.tokens) && (next.tokens.len() > 2 || next.label().is_none());
    is_whole && (side > 2 || !following.next_values().is_some_and(is_first_row))
}

/// The lone numbers between boards: a count of them at the top, their own numbers, or both.
#[derive(Default)]
struct Numbering {
    /// The first number of the file, if it stands before the first board.
    top: Option<Token>,
    /// How many numbers have been a board's own, `top` aside.
    ordinals: usize,
    top_is_count: bool,
    is_from_zero: bool,
}

impl Numbering {
    /// Takes a number that stands after `boards` whole boards. False if it is neither a count nor that of the next board.
    fn push(&mut self, token: Token, boards: usize) -> bool {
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

    fn is_empty(&self) -> bool {
        self.top.is_none() && self.ordinals == 0
    }

    /// The count line, unless the top number was only the first board's own.
    fn count(&self) -> Option<(i64, Span)> {
        let top = self.top?;
        let number = top.number?;
        let is_ordinal = !self.top_is_count && self.ordinals > 0 && (number == 0 || number == 1);
        (!is_ordinal).then_some((number, top.span()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15";
    const LINE: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 20 15";

    fn labels(saved: &str) -> Vec<Vec<u32>> {
        boards(&Text::from(saved), &Budget::unlimited())
            .unwrap()
            .iter()
            .flat_map(Boards::iter)
            .map(|board| board.labels.to_vec())
            .collect()
    }

    fn sides(saved: &str) -> Vec<usize> {
        labels(saved).iter().map(|labels| (labels.len() + 1).isqrt()).collect()
    }

    fn refusal(saved: &str) -> (&'static str, usize, String) {
        let text = Text::from(saved);
        let Err(Stop::Refused(finding)) = boards(&text, &Budget::unlimited()) else { panic!("{saved} was read") };
        (finding.code, text.line_number(finding.span.unwrap().start), finding.message)
    }

    #[test]
    fn boards_are_read_as_colleagues_write_them() {
        let clean = labels(&format!("2\n{ROWS}\n\n{ROWS}\n"));
        for saved in [
            format!("{ROWS} 0\n{ROWS} -1"),
            format!("1\n{ROWS} _\n2\n{ROWS} X"),
            format!("2\n0\n{ROWS}\n1\n{ROWS}"),
            format!("Week 3\n4 x 4\n2\nBoard 1:\n{}\nBoard 2:\n{ROWS}\nbye", ROWS.replace('\n', "\n\n-----\n")),
            format!("2 {LINE}\n{LINE} 0"),
            format!("Size: 4 4\n2\nFirst: {ROWS}\nSecond: {LINE}\nTime: 1,5"),
            format!("1 {LINE}\n2 {LINE}"),
            format!("1\n{ROWS}\n\n2\n{ROWS}"),
            format!("{ROWS}\n{ROWS}").replace('\n', "\n\n"),
        ] {
            assert_eq!(labels(&saved), clean, "{saved}");
        }
    }

    #[test]
    fn sizes_come_from_the_rows() {
        assert_eq!(sides(&format!("3\n1 2\n3\n{ROWS}\n4294967295 2 3\n4 5 6\n7 8 x")), [2, 4, 3]);
        for side in [15, 16] {
            let labels: Vec<String> = (1..side * side).map(|label: usize| label.to_string()).collect();
            assert_eq!(sides(&labels.chunks(side).map(|row| row.join(" ") + "\n").collect::<String>()), [side]);
        }
    }

    #[test]
    fn each_fault_is_named_at_its_line() {
        for (saved, code, line) in [
            (ROWS.replace("20", "21"), "label-out-of-range", 4),
            (LINE.replace("20", "21"), "label-out-of-range", 1),
            ("1 2\n4294967296".to_owned(), "label-out-of-range", 2),
            (ROWS.replace(" 6 ", " 0 ") + " 6", "misplaced-space", 2),
            (format!("{ROWS} 16"), "misplaced-space", 4),
            (ROWS.replace(" 6 ", " "), "row-length", 2),
            (ROWS.replace("10", "1O"), "not-a-number", 3),
            (ROWS.replace("20", "2O"), "not-a-number", 4),
            (ROWS.replace("20", "twenty"), "not-a-number", 4),
            (format!("1O\n{ROWS}"), "not-a-number", 1),
            ("1O 2\n3".to_owned(), "not-a-number", 1),
            (ROWS.replace("\n13 20 15", ""), "board-cut-short", 3),
            (format!("3\n{ROWS}"), "count-mismatch", 1),
            (format!("1\n{ROWS}\n{ROWS}"), "count-mismatch", 1),
            (format!("{ROWS}\n7\n{ROWS}"), "stray-number", 5),
            ("7 ".repeat(101), "too-large", 1),
            ("nothing".to_owned(), "no-data", 1),
        ] {
            let found = refusal(&saved);
            assert_eq!((found.0, found.1), (code, line), "{saved}");
        }
        let message = "label 5 is on this board already, in line 2".to_owned();
        assert_eq!(refusal(&ROWS.replace("10", "5")), ("repeated-label", 3, message));
    }
}
