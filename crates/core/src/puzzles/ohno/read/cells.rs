//! The rows of cells in a text, before it is known whether they make a problem or an answer.

use super::MAX_SIDE;
use crate::budget::{Budget, OutOfTime};
use crate::text::{Finding, Line, Segment, Sort, Span, Text, Token, excerpt};

/// About eight of the largest boards. Of a longer text the middle is passed over: a program may print
/// its answer and then run away, or print its board after every step.
const MOST_CELLS: usize = 2_000_000;
/// A row itself takes as much memory as so many cells.
const CELLS_PER_ROW: usize = 8;
/// A list's row is read no further once it is clearly too long for any board.
const MOST_CELLS_IN_A_ROW: usize = 2 * MAX_SIDE;
/// A row after a label is sought within so many bytes of its line's end.
const LONGEST_ROW_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    /// An `r` or an `x` is read as -1.
    Number(i32),
    /// A `.`, a `?`, or an empty cell of a sheet.
    Placeholder,
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub struct Cell {
    pub value: Value,
    pub span: Span,
}

impl Cell {
    pub fn read(word: &str, number: Option<i64>, span: Span) -> Self {
        let value = match (number.or_else(|| numpy_number(word)), word.trim_matches('\'')) {
            (Some(number), _) => Value::Number(number.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            (None, "" | "." | "?" | "_") => Value::Placeholder,
            (None, "r" | "R" | "x" | "X") => Value::Number(-1),
            (None, quoted) => quoted.parse().map_or(Value::Unknown, Value::Number),
        };
        Self { value, span }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.value, Value::Placeholder | Value::Number(0))
    }

    pub fn is_red(&self) -> bool {
        self.value == Value::Number(-1)
    }

    /// Whether it could stand on a board of that side. No cell sees more than its row and its column.
    pub fn fits(&self, side: usize) -> bool {
        match self.value {
            Value::Number(number) => (-1..=2 * (side as i64 - 1)).contains(&i64::from(number)),
            other => other == Value::Placeholder,
        }
    }

    pub fn refusal(&self, text: &Text) -> Finding {
        let finding = Finding::new("bad-cell", format!("`{}` is no cell", excerpt(text.slice(self.span))));
        finding.at(self.span).hint("write -1 for red, 0 for empty, or a blue cell's grade")
    }
}

/// NumPy prints a whole number as `4.`, and saves it as `4.000000000000000000e+00`.
fn numpy_number(word: &str) -> Option<i64> {
    let value: f64 = word.parse().ok().filter(|_| word.ends_with('.') || word.contains(['e', 'E']))?;
    (value.fract() == 0.0).then_some(value as i64)
}

/// What lies between a row and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    /// A blank line, or a rule.
    Blank,
    Words,
}

#[derive(Debug, Clone)]
pub struct CellRow {
    /// There are none in a sheet's row of nothing but separators.
    pub cells: Vec<Cell>,
    pub span: Span,
    pub gap: Gap,
    /// How many lines that are not blank stand above it.
    pub lines_above: usize,
    pub is_labelled: bool,
    /// Whether it is a row of a list such as `[[0, 1], [2, 0]]`.
    pub is_in_list: bool,
    /// The word at which the line goes on with something else.
    pub trailer: Option<Cell>,
}

impl CellRow {
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The number that the row consists of.
    pub fn lone_number(&self) -> Option<i32> {
        match self.cells[..] {
            [Cell { value: Value::Number(number), .. }] => Some(number),
            _ => None,
        }
    }
}

pub fn rows(text: &Text, budget: &Budget) -> Result<Vec<CellRow>, OutOfTime> {
    let (mut rows, mut kept_cells) = (Vec::new(), 0);
    let (mut gap, mut lines_above, mut read_until) = (Gap::None, 0, 0);
    for (round, line) in text.lines().enumerate() {
        line.check_budget(round, budget)?;
        if line.start < read_until {
            continue;
        }
        let first = rows.len();
        match rows_of_list(line, text, &mut rows) {
            Some(end) => read_until = end,
            None => rows.extend(row_of_line(line, text)),
        }
        if let Some(row) = rows.get_mut(first) {
            (row.gap, row.lines_above) = (std::mem::replace(&mut gap, Gap::None), lines_above);
        } else {
            gap = gap.max(if line.text.contains(char::is_alphanumeric) { Gap::Words } else { Gap::Blank });
        }
        lines_above += usize::from(!line.text.trim().is_empty());
        kept_cells += cells_of(&rows[first..]);
        if kept_cells > MOST_CELLS {
            drop_middle(&mut rows);
            kept_cells = cells_of(&rows);
            budget.check()?;
        }
    }
    Ok(rows)
}

fn cells_of(rows: &[CellRow]) -> usize {
    rows.iter().map(|row| row.width() + CELLS_PER_ROW).sum()
}

/// Keeps a third of [`MOST_CELLS`] at each end, which is room for the largest problem and its answer.
fn drop_middle(rows: &mut Vec<CellRow>) {
    let fits = |kept: &mut usize, row: &CellRow| {
        *kept += row.width() + CELLS_PER_ROW;
        (*kept <= MOST_CELLS / 3).then_some(())
    };
    let (head, tail) = (rows.iter().scan(0, fits).count(), rows.iter().rev().scan(0, fits).count());
    rows.drain(head..rows.len() - tail);
    if let Some(after_seam) = rows.get_mut(head) {
        after_seam.gap = Gap::Words;
    }
}

/// What follows the line's labels. The time that this takes is bounded, however long the line.
pub fn last_segment(line: Line<'_>) -> Option<Segment<'_>> {
    let line = line.trimmed();
    let skipped = line.text.ceil_char_boundary(line.text.len().saturating_sub(LONGEST_ROW_BYTES));
    Line { start: line.start + skipped, text: &line.text[skipped..] }.last_segment()
}

fn new_row(mut cells: Vec<Cell>, span: Span) -> CellRow {
    // A few cells may be all that is left of a long line.
    cells.shrink_to_fit();
    CellRow { cells, span, gap: Gap::None, lines_above: 0, is_labelled: false, is_in_list: false, trailer: None }
}

pub fn cells_in(span: Span, text: &Text) -> Vec<Cell> {
    let (mut rows, mut cells) = (text.rows_in(span), Vec::new());
    while let Some(row) = rows.next_row().filter(|_| cells.len() < MOST_CELLS_IN_A_ROW) {
        let cell = |token: &Token| Cell::read(row.word(token), token.number, token.span());
        cells.extend(row.tokens.iter().map(cell));
    }
    cells
}

fn row_of_line(line: Line, text: &Text) -> Option<CellRow> {
    let is_sheet_separator = |c: char| matches!(c, ',' | ';' | '\t' | '"');
    if !line.text.is_empty() && line.text.chars().all(is_sheet_separator) {
        return Some(new_row(Vec::new(), line.span()));
    }
    let (whole, last) = (line.trimmed().span(), last_segment(line)?);
    let is_known = |cell: &Cell| cell.value != Value::Unknown;
    if last.start == whole.start && last.sort != Sort::Prose {
        let cells = cells_in(whole, text);
        let is_row = if last.sort == Sort::Values { cells.iter().any(is_known) } else { cells.iter().all(is_known) };
        return (is_row && !cells.is_empty()).then(|| new_row(cells, whole));
    }
    // A last row without a line end runs into whatever is printed next.
    let mut leading = cells_in(whole, text);
    let known = leading.iter().take_while(|cell| is_known(cell)).count();
    if known >= 2 && !text.slice(whole).starts_with(char::is_alphabetic) {
        let trailer = leading.get(known).copied();
        leading.truncate(known);
        let span = Span::new(whole.start, leading[known - 1].span.end);
        return Some(CellRow { trailer, ..new_row(leading, span) });
    }
    let mut cells = if last.sort == Sort::Values { cells_in(last.span(), text) } else { Vec::new() };
    // The end of a prompt, such as `(1-3)`, may have no word in it.
    cells.drain(..cells.iter().take_while(|cell| !is_known(cell)).count());
    let is_row = !cells.is_empty() && cells.iter().all(is_known);
    is_row.then(|| CellRow { is_labelled: true, ..new_row(cells, last.span()) })
}

/// Reads a list of lists that opens on this line, however it is broken into lines. Returns where it ends.
fn rows_of_list(line: Line, text: &Text, rows: &mut Vec<CellRow>) -> Option<usize> {
    let body_end = text.body_span().end;
    let rest_from = |at: usize| text.slice(Span::new(at, body_end));
    let mut at = line.start + line.text.find('[')? + 1;
    let mut found = Vec::new();
    while let Some(inner) = rest_from(at).trim_start_matches([' ', '\t', '\n', ',']).strip_prefix('[') {
        let start = body_end - inner.len();
        let length = inner.find(['[', ']']).filter(|&end| inner[end..].starts_with(']'))?;
        let span = Span::new(start, start + length);
        found.push(CellRow { is_in_list: true, ..new_row(cells_in(span, text), span) });
        at = span.end + 1;
        if found.len() > MAX_SIDE {
            break;
        }
    }
    let is_grid = found.first()?.width() > 0 && found.iter().all(|row| row.width() > 0);
    is_grid.then(|| rows.append(&mut found)).map(|()| at)
}
