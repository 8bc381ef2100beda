//! A maze as it was drawn: one byte for each character, marks and all.

use super::block::{Block, MAX_SIDE, ragged_row};
use super::cell_set::offsets_where;
use super::walls::WallStyle;
use crate::grid::{Grid, Point};
use crate::puzzle::{Shape, Sketch, fingerprint, past_limit};
use crate::text::{Finding, Line, Span, Text};

pub const FLOOR: u8 = b' ';
pub const DOT: u8 = b'.';
const FIRST_IN_PALETTE: u8 = 0x80;
/// Short rows are filled up, and that must not make a maze many times the size of its file.
const MOST_CELLS_A_BYTE: usize = 8;

#[derive(Clone)]
pub struct Drawing {
    /// Each row ends in a line feed, which stops a step off either side, and is ready to be written.
    pub cells: Grid<u8>,
    /// The characters beyond ASCII, which `cells` holds by their place here.
    palette: Vec<char>,
    pub style: WallStyle,
    /// Whether the floor was drawn with dots. `cells` has blanks for it all the same.
    pub has_dotted_floor: bool,
    is_wall: [bool; 256],
    /// Where each row stands in the text, indentation left out.
    pub rows: Vec<Span>,
    /// The rows that ended before the right border, and were filled up with floor.
    pub short_rows: Vec<usize>,
    /// False only if there is nothing but walls and floor.
    may_have_marks: bool,
}

/// Whether there is nothing but the usual walls and floor. It compiles to vector instructions.
fn is_plain(row: &str) -> bool {
    let mut has_other = 0;
    for &byte in row.as_bytes() {
        has_other |= u8::from(byte != b'+') & u8::from(byte != b'-') & u8::from(byte != b'|') & u8::from(byte != FLOOR);
    }
    has_other == 0
}

fn is_printable_ascii(row: &str) -> bool {
    let mut has_other = 0;
    for &byte in row.as_bytes() {
        has_other |= u8::from(byte < b' ') | u8::from(byte > b'~');
    }
    has_other == 0
}

impl Drawing {
    pub fn new(block: &Block) -> Result<Self, Finding> {
        refuse_misshapen(block)?;
        let (width, style) = (block.width(), block.style);
        let (mut cells, mut palette) = (Vec::with_capacity((width + 1) * block.rows.len()), Vec::new());
        let (mut short_rows, mut may_have_marks) = (Vec::new(), style != WallStyle::Lines);
        for (index, &row) in block.rows.iter().enumerate() {
            let start = cells.len();
            may_have_marks = may_have_marks || !is_plain(row.text);
            if !may_have_marks || is_printable_ascii(row.text) {
                cells.extend_from_slice(&row.text.as_bytes()[..row.text.len().min(width + 1)]);
            } else {
                encode(row, width + 1, &mut palette, &mut cells)?;
            }
            if cells.len() - start > width {
                let message = format!("this row is longer than the top border's {width} characters");
                return Err(ragged_row(message, span_in(row, width)));
            }
            if cells.len() - start < width {
                short_rows.push(index);
            }
            cells.resize(start + width, FLOOR);
            cells.push(b'\n');
        }
        let mut drawing = Self {
            cells: Grid::from_cells(width + 1, cells),
            palette,
            style,
            has_dotted_floor: false,
            is_wall: [false; 256],
            rows: block.rows.iter().map(Line::span).collect(),
            short_rows,
            may_have_marks,
        };
        drawing.is_wall =
            std::array::from_fn(|byte| byte as u8 == b'\n' || style.is_wall(drawing.character(byte as u8)));
        drawing.clear_dotted_floor();
        Ok(drawing)
    }

    /// Dots are the floor where they leave no blank inside the border. Among blanks they are marks.
    fn clear_dotted_floor(&mut self) {
        let inner_rows = || self.cells.rows().take(self.height() - 1).skip(1);
        let has_blanks = || inner_rows().any(|row| row[1..self.width() - 1].contains(&FLOOR));
        self.has_dotted_floor = self.may_have_marks && !has_blanks() && self.cells.cells().contains(&DOT);
        if self.has_dotted_floor {
            self.cells.cells_mut().iter_mut().filter(|cell| **cell == DOT).for_each(|cell| *cell = FLOOR);
        }
    }

    /// Leaves only walls and floor.
    pub fn clear_marks(&mut self) {
        if std::mem::take(&mut self.may_have_marks) {
            let cleared: [u8; 256] = std::array::from_fn(|byte| if self.is_wall[byte] { byte as u8 } else { FLOOR });
            self.cells.cells_mut().iter_mut().for_each(|cell| *cell = cleared[usize::from(*cell)]);
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width(), self.height())
    }

    pub fn width(&self) -> usize {
        self.cells.width() - 1
    }

    pub fn height(&self) -> usize {
        self.cells.height()
    }

    pub fn character(&self, byte: u8) -> char {
        match byte.checked_sub(FIRST_IN_PALETTE) {
            Some(place) => self.palette.get(usize::from(place)).copied().unwrap_or('?'),
            None => char::from(byte),
        }
    }

    pub fn is_ascii(&self) -> bool {
        self.palette.is_empty()
    }

    pub fn is_wall(&self, at: Point) -> bool {
        self.is_wall_byte(self.cells[at])
    }

    pub fn is_wall_byte(&self, byte: u8) -> bool {
        self.is_wall[usize::from(byte)]
    }

    /// Every cell that is neither wall nor floor.
    pub fn marks(&self) -> impl Iterator<Item = (Point, u8)> {
        self.marked_offsets().map(|(offset, byte)| (self.cells.point(offset), byte))
    }

    /// [`Drawing::marks`], by their places in `cells`.
    pub fn marked_offsets(&self) -> impl Iterator<Item = (usize, u8)> {
        let cells = if self.may_have_marks { self.cells.cells() } else { &[] };
        let [a, b, c] = match self.style {
            WallStyle::Solid(wall) => [wall as u8; 3],
            WallStyle::Lines | WallStyle::RoundPosts => *b"+-|",
        };
        let is_unusual = move |byte: u8, _| (byte != FLOOR) & (byte != a) & (byte != b) & (byte != c);
        let unusual = offsets_where(cells, cells, is_unusual).map(|offset| (offset, cells[offset]));
        unusual.filter(|&(_, byte)| !self.is_wall_byte(byte))
    }

    /// East, south, west and north as offsets, which wrap. The line feed ends a row, so only a step off
    /// the top or the bottom leaves the grid.
    pub fn steps(&self) -> [usize; 4] {
        let stride = self.cells.width();
        [1, stride, 1_usize.wrapping_neg(), stride.wrapping_neg()]
    }

    /// Whether the same bytes stand for walls in both drawings.
    pub fn has_wall_bytes_of(&self, other: &Self) -> bool {
        self.is_wall == other.is_wall
    }

    pub fn shape(&self) -> Shape {
        let packed = |block: &[u8]| block.iter().fold(0, |bits, &byte| bits << 1 | u64::from(self.is_wall_byte(byte)));
        let size = self.width() * (MAX_SIDE + 1) + self.height();
        Shape::new(Some(size), [fingerprint(self.cells.cells().chunks(64).map(packed))])
            .with_sketch(Sketch::of_walls(self.cells.cells(), |byte| self.is_wall_byte(byte)))
    }

    /// Where a cell stands in the text, or the end of its row if that is short.
    pub fn span(&self, text: &Text, at: Point) -> Span {
        let row = self.rows[at.row];
        span_in(Line { start: row.start, text: text.slice(row) }, at.col)
    }
}

fn refuse_misshapen(block: &Block) -> Result<(), Finding> {
    let (width, height, top) = (block.width(), block.rows.len(), block.rows[0].span());
    if width > MAX_SIDE || height > MAX_SIDE {
        return Err(past_limit(format!("this maze is past the limit of {MAX_SIDE} characters each way")).at(top));
    }
    let bytes: usize = block.rows.iter().map(|row| row.text.len() + 1).sum();
    if width * height > MOST_CELLS_A_BYTE * bytes {
        return Err(ragged_row(format!("most rows are far shorter than this border's {width} characters"), top));
    }
    match block.outdented {
        Some(row) => Err(ragged_row("this row begins to the left of the borders", row).hint("line the rows up")),
        None => Ok(()),
    }
}

fn encode(row: Line, most: usize, palette: &mut Vec<char>, cells: &mut Vec<u8>) -> Result<(), Finding> {
    for (col, c) in row.text.chars().take(most).enumerate() {
        let refused =
            |why: &str, hint: &str| Err(Finding::new("stray-character", why).at(span_in(row, col)).hint(hint));
        if c == '\t' {
            return refused("a tab has no certain width", "write blanks instead");
        }
        if c.is_control() {
            return refused("this control character is neither wall nor floor", "write a blank or a wall instead");
        }
        if c.is_ascii() {
            cells.push(c as u8);
            continue;
        }
        let place = palette.iter().position(|&known| known == c).unwrap_or_else(|| {
            palette.push(c);
            palette.len() - 1
        });
        match u8::try_from(place).ok().and_then(|place| place.checked_add(FIRST_IN_PALETTE)) {
            Some(byte) => cells.push(byte),
            None => {
                return refused("no maze is drawn with this many different characters", "draw the walls with + - |");
            }
        }
    }
    Ok(())
}

fn span_in(row: Line, col: usize) -> Span {
    match row.text.char_indices().nth(col) {
        Some((at, c)) => Span::new(row.start + at, row.start + at + c.len_utf8()),
        None => Span::at(row.span().end),
    }
}
