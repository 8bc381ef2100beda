//! A maze as it was drawn: one byte for each character, marks and all.

use super::locate::{self, is_blank, is_drawn_wall, is_marker};
use crate::core::grid::{Grid, Point};
use crate::core::puzzle::{Shape, fingerprint, past_limit};
use crate::core::text::{Finding, Line, Span, Text};

/// In characters: 5,000 rooms.
pub const MAX_SIDE: usize = 10_001;
pub const FLOOR: u8 = b' ';
const FIRST_IN_PALETTE: u8 = 0x80;
/// Short rows are filled up, and that must not make a maze many times the size of its file.
const MOST_CELLS_A_BYTE: usize = 8;

#[derive(Clone)]
pub struct Sketch {
    /// Each row ends in a line feed, which stops a step off either side, and is ready to be written.
    pub cells: Grid<u8>,
    /// The characters beyond ASCII, which `cells` holds by their place here.
    palette: Vec<char>,
    pub has_hash_walls: bool,
    is_wall: [bool; 256],
    /// Where each row stands in the text, indentation left out.
    rows: Vec<Span>,
    /// The rows that ended before the right border, and were filled up with floor.
    pub short_rows: Vec<usize>,
    /// False only if there is nothing but walls and floor.
    may_have_marks: bool,
}

/// Whether there is nothing but the usual walls and floor. It compiles to vector instructions.
pub fn is_plain(text: &str) -> bool {
    let plain = |byte: u8| (byte == b'+') | (byte == b'-') | (byte == b'|') | (byte == FLOOR) | (byte == b'\n');
    text.as_bytes().chunks(4096).all(|block| block.iter().fold(true, |all, &byte| all & plain(byte)))
}

fn no_maze(text: &Text) -> Finding {
    let finding = Finding::new("no-data", "there is no maze in this file").at(text.end());
    finding.mend("draw the walls with + - |, starting with the top border")
}

impl Sketch {
    pub fn of_problem(text: &Text) -> Result<Self, Finding> {
        let mut blocks = locate::blocks(text.lines(), MAX_SIDE);
        let sketch = Self::new(blocks.next().ok_or_else(|| no_maze(text))?)?;
        match blocks.next() {
            Some(second) => {
                let finding = Finding::new(
                    "second-maze",
                    "the maze was interrupted above this line, or a second one begins here",
                );
                Err(finding.at(second[0].span()).mend("keep one maze in a file, with nothing between its rows"))
            }
            None => Ok(sketch),
        }
    }

    /// The last drawing with a path in it, since a program may print the bare maze as well. Among
    /// several mazes, it is one that `is_wanted` if there is such.
    pub fn of_answer(text: &Text, is_wanted: impl Fn(&Self) -> bool) -> Result<Self, Finding> {
        let mut blocks = locate::blocks(text.lines(), MAX_SIDE).map(Self::new);
        let mut best = blocks.next().ok_or_else(|| no_maze(text))?;
        let rank = |sketch: &Result<Self, Finding>| {
            sketch.as_ref().ok().map(|sketch| (sketch.shows_a_path(), is_wanted(sketch)))
        };
        let mut best_rank = None;
        for sketch in blocks {
            let rank_before = *best_rank.get_or_insert_with(|| rank(&best));
            if rank(&sketch) >= rank_before {
                (best_rank, best) = (Some(rank(&sketch)), sketch);
            }
        }
        best
    }

    fn new(block: Vec<Line>) -> Result<Self, Finding> {
        let (top, lines) = (block[0], rows_of(block));
        let indent = top.text.len() - top.text.trim_start().len();
        let width = top.text.trim().chars().count();
        if width > MAX_SIDE || lines.len() > MAX_SIDE {
            return Err(
                past_limit(format!("this maze is past the limit of {MAX_SIDE} characters each way")).at(top.span())
            );
        }
        if width * lines.len() > 4096 + MOST_CELLS_A_BYTE * lines.iter().map(|line| line.text.len() + 1).sum::<usize>()
        {
            let finding =
                Finding::new("row-length", format!("most rows are far shorter than this border's {width} characters"));
            return Err(finding.at(top.span()).mend("make every row as long as the top one"));
        }
        let has_hash_walls = locate::has_hash_walls(top.text);
        let (mut cells, mut palette) = (Vec::with_capacity((width + 1) * lines.len()), Vec::new());
        let (mut rows, mut short_rows, mut may_have_marks) = (Vec::new(), Vec::new(), false);
        for line in lines {
            let row = unindented(line, indent)?;
            let start = cells.len();
            if is_plain(row.text) {
                may_have_marks |= has_hash_walls;
                cells.extend_from_slice(&row.text.as_bytes()[..row.text.len().min(width + 1)]);
            } else {
                may_have_marks = true;
                encode(row, width + 1, &mut palette, &mut cells)?;
            }
            if cells.len() - start > width {
                let finding =
                    Finding::new("row-length", format!("this row is longer than the top border's {width} characters"));
                return Err(finding.at(span_in(row, width)).mend("make every row as long as the top one"));
            }
            if cells.len() - start < width {
                short_rows.push(rows.len());
            }
            cells.resize(start + width, FLOOR);
            cells.push(b'\n');
            rows.push(row.span());
        }
        let cells = Grid::from_cells(width + 1, cells);
        let mut sketch =
            Self { cells, palette, has_hash_walls, is_wall: [false; 256], rows, short_rows, may_have_marks };
        sketch.is_wall = std::array::from_fn(|byte| match sketch.character(byte as u8) {
            '\n' => true,
            c if has_hash_walls => c == '#',
            c => is_drawn_wall(c),
        });
        Ok(sketch)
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
        let cells = if self.may_have_marks { self.cells.cells() } else { &[] };
        let marks = cells.iter().enumerate().filter(|&(_, &byte)| byte != FLOOR && !self.is_wall_byte(byte));
        marks.map(|(offset, &byte)| (self.cells.point(offset), byte))
    }

    /// Two markers and a slip of the finger are not yet a path.
    pub fn shows_a_path(&self) -> bool {
        let first: Vec<u8> = self.marks().map(|(_, byte)| byte).take(4).collect();
        first.len() == 4 || first.iter().filter(|&&byte| !is_marker(byte)).count() >= 2
    }

    pub fn shape(&self) -> Shape {
        let packed = |block: &[u8]| block.iter().fold(0, |bits, &byte| bits << 1 | u64::from(self.is_wall_byte(byte)));
        let size = self.width() * (MAX_SIDE + 1) + self.height();
        Shape::new(Some(size), [fingerprint(self.cells.cells().chunks(64).map(packed))])
    }

    /// Where a cell stands in the text, or the end of its row if that is short.
    pub fn span(&self, text: &Text, at: Point) -> Span {
        let row = self.rows[at.row];
        span_in(Line { start: row.start, text: text.slice(row) }, at.col)
    }
}

/// Blank lines mean nothing, unless one can only be a row that is open from side to side.
fn rows_of(block: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let is_of_corners = |at: usize| block.get(at).is_some_and(|line| line.text.trim_start().starts_with('+'));
    let width = block[0].text.chars().count();
    let is_row = |at: usize| {
        !is_blank(&block[at])
            || block[at].text.len() == width
            || block.len() == 3
            || (is_of_corners(at - 1) && is_of_corners(at + 1))
    };
    (0..block.len()).filter(|&at| is_row(at)).map(|at| block[at]).collect()
}

fn unindented(line: Line<'_>, indent: usize) -> Result<Line<'_>, Finding> {
    let text = line.text.trim_end();
    let blanks = text.bytes().take(indent).take_while(u8::is_ascii_whitespace).count();
    if blanks < indent.min(text.len()) {
        let finding = Finding::new("row-length", "this row begins to the left of the top border");
        return Err(finding.at(line.span()).mend("line the rows up"));
    }
    Ok(Line { start: line.start + blanks, text: &text[blanks..] })
}

fn encode(row: Line, most: usize, palette: &mut Vec<char>, cells: &mut Vec<u8>) -> Result<(), Finding> {
    for (col, c) in row.text.chars().take(most).enumerate() {
        let refused =
            |why: &str, mend: &str| Err(Finding::new("stray-character", why).at(span_in(row, col)).mend(mend));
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
