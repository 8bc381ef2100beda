//! The grids in an answer. A program may print the problem first, or its board after each step.

use std::borrow::Cow;

use super::cells::{Cell, CellRow, Gap, Value, last_segment};
use crate::puzzle::{Account, Answer, Shape};
use crate::text::{Finding, Line, Sort, Span, Text};

/// A row is copied only if its number must be cut off.
type Row<'r> = Cow<'r, CellRow>;

/// Rows that stand together.
#[derive(Debug, Clone)]
pub struct Block {
    pub rows: Vec<Vec<Cell>>,
    /// A row of the wrong length that shares its line with other text, which may have taken or added a cell.
    pub unclear_row: Option<Span>,
}

impl Block {
    fn new(rows: &[Row]) -> Self {
        let is_unclear = |row: &&Row| row.width() != rows.len() && (row.is_labelled || row.trailer.is_some());
        let is_ragged = rows.iter().any(|row| row.width() != rows[0].width());
        let unclear_row = rows.iter().find(is_unclear).filter(|_| is_ragged).map(|row| row.span);
        Self { rows: rows.iter().map(|row| row.cells.clone()).collect(), unclear_row }
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten()
    }

    /// That of the middle row, which a stray line at either end does not decide.
    pub fn width(&self) -> usize {
        self.rows[self.rows.len() / 2].len()
    }

    pub fn is_square(&self) -> bool {
        self.rows.iter().all(|row| row.len() == self.rows.len())
    }

    pub fn is_painted(&self) -> bool {
        !self.cells().any(Cell::is_empty)
    }

    pub fn row_span(&self, row: usize) -> Span {
        let cells = &self.rows[row];
        Span::new(cells[0].span.start, cells[cells.len() - 1].span.end)
    }

    /// Whether it could be a board at all, rather than some table of timings.
    pub fn has_grades(&self) -> bool {
        let side = self.width().max(self.rows.len());
        self.cells().filter(|cell| cell.fits(side)).count() * 2 >= self.cells().count()
    }
}

#[derive(Debug, Default)]
pub struct PaintedGrids {
    /// In the order of the text. Each is square, or has two or more rows that make no square.
    pub blocks: Vec<Block>,
    /// The number that would answer a board of one cell.
    pub lone_cell: Option<Block>,
    account: Account,
    /// That of the likeliest block. This and `is_attempt` are asked for every leftover line.
    width: Option<usize>,
    is_attempt: bool,
}

impl PaintedGrids {
    pub(super) fn new(rows: &[CellRow]) -> Self {
        let (mut grids, mut stretch) = (Self::default(), Vec::<Row>::new());
        for row in rows.iter().filter(|row| row.width() > 0) {
            let is_whole = || stretch.len() > 1 && stretch.iter().all(|row| row.width() == stretch.len());
            let goes_on = match stretch.last() {
                _ if row.width() == 1 || row.gap == Gap::Words => false,
                Some(last) if row.is_labelled && !last.is_labelled => false,
                _ => row.gap == Gap::None || !is_whole(),
            };
            if !goes_on {
                grids.take(std::mem::take(&mut stretch));
            }
            if row.width() > 1 {
                stretch.push(Cow::Borrowed(row));
            }
        }
        grids.take(stretch);
        if grids.blocks.is_empty() {
            // A size line or a menu's choice may be 1 too, but nothing else is -1.
            let lone = || rows.iter().rev().filter(|row| row.lone_number().is_some());
            let row = lone().find(|row| row.cells[0].is_red()).or_else(|| lone().find(|row| !row.is_labelled));
            grids.lone_cell = row.map(|row| Block::new(&[Cow::Borrowed(row)]));
        }
        grids.width = grids.likeliest().map(Block::width);
        grids.is_attempt = grids.blocks.iter().any(Block::is_painted);
        grids
    }

    /// Stray lines of numbers above and below a grid are of another width, or could be no row of it.
    fn take(&mut self, mut stretch: Vec<Row>) {
        self.drop_numbering(&mut stretch);
        let before = self.blocks.len();
        for alike in stretch.chunk_by(|a, b| a.width() == b.width()) {
            let (side, rows) = (alike[0].width(), without_stray_row(alike));
            if rows.len().is_multiple_of(side) {
                rows.chunks(side).for_each(|grid| self.add(grid));
            }
        }
        if self.blocks.len() == before && stretch.len() > 1 {
            self.add(&stretch);
        }
    }

    /// Some programs number the columns above the grid, and the rows down its left side.
    fn drop_numbering(&mut self, stretch: &mut Vec<Row>) {
        let Some(first) = stretch.first() else { return };
        let below = stretch[1..].iter().take_while(|row| row.width() >= first.width()).count();
        if below == first.width() && first.width() > 2 && counts_up(first.cells.iter()) {
            self.account.set_aside(stretch.remove(0).span, "the numbers of the columns");
        }
        let side = stretch.len();
        if stretch.iter().all(|row| row.width() == side + 1)
            && side > 2
            && counts_up(stretch.iter().map(|row| &row.cells[0]))
        {
            stretch.iter_mut().for_each(|row| _ = row.to_mut().cells.remove(0));
        }
    }

    fn add(&mut self, rows: &[Row]) {
        let block = Block::new(rows);
        if block.has_grades() || block.cells().any(Cell::is_red) {
            rows.iter().for_each(|row| self.account.mark_used(row.span));
            self.blocks.push(block);
        }
    }

    pub fn has_painted_grid(&self) -> bool {
        self.blocks.iter().any(|block| block.is_square() && block.is_painted())
    }

    /// The last square, or else the last block of any form.
    fn likeliest(&self) -> Option<&Block> {
        self.blocks.iter().rfind(|block| block.is_square()).or(self.blocks.last()).or(self.lone_cell.as_ref())
    }
}

fn counts_up<'c>(cells: impl Iterator<Item = &'c Cell> + Clone) -> bool {
    (0..=1).any(|first| cells.clone().zip(first..).all(|(cell, number)| cell.value == Value::Number(number)))
}

/// Leaves out the one row that keeps `rows` from being whole grids, if it plainly is no row of a board.
fn without_stray_row<'s, 'r>(rows: &'s [Row<'r>]) -> &'s [Row<'r>] {
    let side = rows[0].width();
    let is_stray = |row: &CellRow| {
        !row.cells.iter().any(Cell::is_red) && (row.is_labelled || !row.cells.iter().all(|cell| cell.fits(side)))
    };
    match rows {
        _ if rows.len() % side != 1 || rows.len() == 1 => rows,
        [first, rest @ ..] if is_stray(first) => rest,
        [rest @ .., last] if is_stray(last) => rest,
        _ => rows,
    }
}

impl Answer for PaintedGrids {
    fn shape(&self) -> Shape {
        self.width.map_or_else(Shape::default, Shape::of_size)
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        self.is_attempt
    }

    fn could_be_part(&self, unused: Line, text: &Text, faults: &[Finding]) -> bool {
        let mut rows = text.rows_in(unused.span());
        let Some(row) = rows.next_row() else { return false };
        let numbers = || row.tokens.iter().filter_map(|token| token.number);
        let width = self.width.unwrap_or(1);
        // Where rows are missing, or all that was read is the problem, the painting may be in another form.
        let lacks_rows = !self.is_attempt() || faults.iter().any(|fault| fault.code == "wrong-size");
        let is_row_like = || {
            last_segment(unused).is_some_and(|last| {
                matches!(last.sort, Sort::Values) && last.text.split_whitespace().count() >= width.max(2)
            })
        };
        (numbers().count() >= (width - 1).max(2) && numbers().any(|number| number == -1))
            || (lacks_rows && is_row_like())
    }
}
