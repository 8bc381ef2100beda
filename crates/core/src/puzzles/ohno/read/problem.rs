//! A board, from the rows of cells in a text.

use super::cells::{Cell, CellRow, Value, cells_in};
use crate::budget::Budget;
use crate::grid::Grid;
use crate::puzzle::past_limit;
use crate::puzzles::ohno::board::{Board, Given, MAX_SIDE};
use crate::text::{Finding, Span, Text, counted};

const SHEET_SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Where the first grid of a text begins.
#[derive(Debug, Clone, Copy)]
pub struct Start {
    pub size_line: Option<Span>,
    pub first_row: usize,
    /// As the size line says, or else as the first row is wide.
    pub side: usize,
    /// Whether empty cells are left empty between separators, as a spreadsheet saves them.
    pub is_sheet: bool,
}

impl Start {
    /// Titles may hold numbers too, so the grid is the first that a size line or a second row vouches for.
    pub fn find(rows: &[CellRow], text: &Text) -> Option<Self> {
        let vouched =
            |at| Self::under_size_line(rows, at).or_else(|| begins_grid(&rows[at..]).then(|| Self::at_row(rows, at)));
        let ragged = || Some(Self::at_row(rows, rows.iter().position(is_plain_row)?));
        Self::of_sheet(rows, text)
            .or_else(|| (0..rows.len()).find_map(vouched))
            .or_else(ragged)
            .or_else(|| Self::of_one_cell(rows))
    }

    /// A sheet leaves cells empty instead of writing 0, and has as many fields in one row as in the next.
    fn of_sheet(rows: &[CellRow], text: &Text) -> Option<Self> {
        let mut fields = rows.iter().enumerate().filter_map(|(at, row)| Some((at, sheet_cells(row, text)?.len())));
        let (first, width) = fields.next().filter(|_| !rows.iter().flat_map(|row| &row.cells).any(Cell::is_empty))?;
        let (last, count) =
            fields.try_fold((first, 1), |(_, count), (at, other)| (other == width).then_some((at, count + 1)))?;
        // The size line may be padded with separators like the rest. A board without one is square as it stands.
        let size_at = if count > width { Some(first) } else { first.checked_sub(1) };
        let size = size_at.and_then(|at| Some((at, usize::try_from(rows[at].lone_number()?).ok()?)));
        let start = match size {
            Some((at, side)) if at < last => {
                Self { size_line: Some(rows[at].span), first_row: at + 1, side, is_sheet: true }
            }
            _ if count == width => Self { size_line: None, first_row: first, side: width, is_sheet: true },
            _ => return None,
        };
        let full_rows = rows[start.first_row..].iter().filter(|row| row.width() == start.side).count();
        (start.side <= width && full_rows < start.side).then_some(start)
    }

    fn under_size_line(rows: &[CellRow], at: usize) -> Option<Self> {
        let side = usize::try_from(rows[at].lone_number()?).ok().filter(|&side| side > 1)?;
        let first_row = at + 1 + rows[at + 1..].iter().take(MAX_SIDE).position(|row| row.width() > 0)?;
        (rows[first_row].width() == side).then_some(Self {
            size_line: Some(rows[at].span),
            first_row,
            side,
            is_sheet: false,
        })
    }

    /// For a grid that no size line matches. Where rows are missing, those directly above are its first, but ragged.
    fn at_row(rows: &[CellRow], at: usize) -> Self {
        let side = rows[at].width();
        let missing = side - rows[at..].iter().take(side).take_while(|row| row.width() > 1).count();
        let first_row = at - rows[..at].iter().rev().take(missing).take_while(|row| is_plain_row(row)).count();
        let above = rows[..first_row].last().filter(|above| !above.is_labelled);
        match above.and_then(|above| Some((above.span, usize::try_from(above.lone_number()?).ok()?))) {
            Some((span, side)) => Self { size_line: Some(span), first_row, side, is_sheet: false },
            None => Self { size_line: None, first_row, side, is_sheet: false },
        }
    }

    fn of_one_cell(rows: &[CellRow]) -> Option<Self> {
        let lone: Vec<usize> = (0..rows.len()).filter(|&at| rows[at].width() == 1).collect();
        match lone[..] {
            [.., size, cell] if rows[size].lone_number() == Some(1) => {
                Some(Self { size_line: Some(rows[size].span), first_row: cell, side: 1, is_sheet: false })
            }
            [.., cell] if rows[cell].cells[0].is_red() => {
                Some(Self { size_line: None, first_row: cell, side: 1, is_sheet: false })
            }
            _ => None,
        }
    }

    /// The rows from the grid's first on, each with its cells. Remarks that end in numbers are left out.
    pub fn rows<'r>(self, rows: &'r [CellRow], text: &Text) -> impl Iterator<Item = (&'r CellRow, Vec<Cell>)> {
        rows[self.first_row..].iter().filter_map(move |row| {
            let mut cells =
                self.is_sheet.then(|| sheet_cells(row, text)).flatten().unwrap_or_else(|| row.cells.clone());
            // A sheet pads its rows to the widest.
            while self.is_sheet && cells.len() > self.side && cells.pop_if(|last| last.is_empty()).is_some() {}
            let is_remark = cells.is_empty() || (row.is_labelled && cells.len() != self.side);
            (!is_remark).then_some((row, cells))
        })
    }

    /// Programs print an answer with neither a size line nor placeholders. A list with empty cells is a problem too.
    pub fn is_set_out_as_problem(self, rows: &[CellRow]) -> bool {
        let cells = || rows[self.first_row..].iter().take(self.side).flat_map(|row| &row.cells);
        let has_size_or_list = self.size_line.is_some() || rows[self.first_row].is_in_list;
        self.is_sheet
            || cells().any(|cell| cell.value == Value::Placeholder)
            || (has_size_or_list && cells().any(Cell::is_empty))
    }
}

fn is_plain_row(row: &CellRow) -> bool {
    row.width() > 1 && !row.is_labelled
}

/// Two rows of one width begin a grid. A labelled row does only if the grid needs it, or all rows have labels.
fn begins_grid(rows: &[CellRow]) -> bool {
    let width = rows[0].width();
    let alike = rows.iter().take(width + 1).take_while(|row| row.width() == width).count();
    width > 1 && alike > 1 && (!rows[0].is_labelled || alike == width || rows[1].is_labelled)
}

/// The row as the fields of a sheet, if its line has separators and at most one cell between any two.
fn sheet_cells(row: &CellRow, text: &Text) -> Option<Vec<Cell>> {
    if row.is_labelled || row.is_in_list {
        return None;
    }
    let line = text.line_at(row.span.start);
    let separator = SHEET_SEPARATORS.into_iter().find(|&separator| line.text.contains(separator))?;
    let (mut given, mut start) = (row.cells.iter().peekable(), line.start);
    let fields = line.text.split(separator).take(2 * MAX_SIDE).map(|field| {
        let span = Span::new(start, start + field.len());
        start = span.end + 1;
        given.next_if(|cell| cell.span.start < span.end).copied().unwrap_or(Cell { value: Value::Placeholder, span })
    });
    let cells: Vec<Cell> = fields.collect();
    given.next().is_none().then_some(cells)
}

/// The size line may be missing, where the file is known to be a problem.
pub fn board(rows: &[CellRow], start: Option<Start>, text: &Text, budget: &Budget) -> Result<Board, Finding> {
    let Some(start) = start else { return Err(no_board(rows, text)) };
    let side = checked_side(start.side, start.size_line.unwrap_or(rows[start.first_row].span))?;
    let (mut rows, mut givens) = (start.rows(rows, text), Vec::new());
    for (row, cells) in rows.by_ref().take(side) {
        let stray = row.trailer.filter(|_| cells.len() < side);
        for cell in cells.iter().chain(&stray) {
            givens.push(given(cell).ok_or_else(|| cell.refusal(text))?);
        }
        if cells.len() != side {
            let message = format!("this row has {}, but the side is {side}", counted(cells.len(), "number"));
            let hint = "write a number for every cell, and 0 for an empty one";
            return Err(Finding::new("row-length", message).at(row.span).hint(hint));
        }
    }
    if givens.len() < side * side {
        word_in_a_row(start, text, budget).map_or(Ok(()), |word| Err(word.refusal(text)))?;
        let message = format!("the board ends after {} of its {side} rows", givens.len() / side);
        return Err(Finding::new("board-cut-short", message).at(text.end()).hint("add the rows that are missing"));
    }
    let surplus: Vec<&CellRow> = rows.map(|(row, _)| row).filter(|row| row.width() > 0).take(3).collect();
    let is_row = |row: &CellRow| row.width() > 1 || side == 1 || start.is_sheet;
    match surplus.iter().position(|row| is_row(row) && !row.is_labelled) {
        None => Ok(Grid::from_cells(side, givens)),
        Some(0) if surplus.len() < side.min(3) => {
            let finding = Finding::new("count-mismatch", format!("the board has its {} already", counted(side, "row")));
            Err(finding.at(surplus[0].span).hint("a board has as many rows as columns"))
        }
        Some(_) => {
            let finding = Finding::new("count-mismatch", "there are two boards in this file: the second begins here");
            Err(finding.at(surplus[0].span).hint("keep one board in a file"))
        }
    }
}

/// A row with a word such as `nan` in it was taken for a remark, and is the real cause of a short board.
fn word_in_a_row(start: Start, text: &Text, budget: &Budget) -> Option<Cell> {
    let below = Span::new(start.size_line?.end, text.body_span().end);
    let in_time =
        text.lines_in(below).enumerate().take_while(|(round, line)| line.check_budget(*round, budget).is_ok());
    in_time.map(|(_, line)| cells_in(line.span(), text)).find_map(|cells| {
        let mut words = cells.iter().filter(|cell| cell.value == Value::Unknown);
        words.next().copied().filter(|_| cells.len() == start.side && words.next().is_none())
    })
}

fn no_board(rows: &[CellRow], text: &Text) -> Finding {
    let size = rows.iter().filter(|row| !row.is_labelled).find_map(|row| Some((row.lone_number()?, row.span)));
    match size.map(|(size, span)| checked_side(usize::try_from(size).unwrap_or(0), span)) {
        Some(Err(refusal)) => refusal,
        Some(Ok(side)) => {
            Finding::new("board-cut-short", format!("the board ends before the first of its {side} rows"))
                .at(text.end())
                .hint("add the rows that are missing")
        }
        None => Finding::new("no-data", "there is no board in this file")
            .at(text.end())
            .hint("write the side n, then n rows of n numbers"),
    }
}

fn checked_side(side: usize, at: Span) -> Result<usize, Finding> {
    match side {
        0 => Err(Finding::new("bad-size", "the side must be 1 or more").at(at)),
        1..=MAX_SIDE => Ok(side),
        _ => Err(past_limit(format!("the side is past the limit of {MAX_SIDE}")).at(at)),
    }
}

fn given(cell: &Cell) -> Option<Given> {
    match cell.value {
        Value::Number(-1) => Some(Given::Red),
        Value::Number(0) | Value::Placeholder => Some(Given::Empty),
        Value::Number(grade @ 1..) => Some(Given::Blue(grade.unsigned_abs())),
        Value::Number(_) | Value::Unknown => None,
    }
}
