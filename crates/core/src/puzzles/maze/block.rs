//! The lines of one drawing, lined up: without indentation, and parted where two stand side by side.

use super::walls::{WallStyle, has_words, is_corner};
use crate::text::{Finding, Line, Span};

/// In characters: 5,000 rooms.
pub const MAX_SIDE: usize = 10_001;
/// The most that may stand between two mazes that are printed side by side.
const WIDEST_GUTTER: usize = 60;

pub struct Block<'t> {
    /// The first is the top border. They may be ragged.
    pub rows: Vec<Line<'t>>,
    pub style: WallStyle,
    /// The first row that begins to the left of the borders.
    pub outdented: Option<Span>,
}

pub fn is_blank(line: &Line) -> bool {
    line.text.trim().is_empty()
}

/// In characters, without trailing blanks.
pub fn width(line: &Line) -> usize {
    line.text.trim_end().chars().count()
}

pub fn ragged_row(message: impl Into<String>, span: Span) -> Finding {
    Finding::new("row-length", message).at(span).hint("make every row as long as the top one")
}

impl<'t> Block<'t> {
    /// `lines` begins with the top border alone. A label may have stood before that, so the bottom border
    /// shows how far the rows are indented.
    pub fn new(lines: Vec<Line<'t>>, style: WallStyle) -> Self {
        let borders = lines[1..].iter().rev().filter(|line| style.is_border(line.text));
        let indent = borders.map(|line| line.text.len() - line.text.trim_start().len()).next().unwrap_or(0);
        let mut block = Self { rows: vec![lines[0]], style, outdented: None };
        for at in (1..lines.len()).filter(|&at| is_row(&lines, at, indent)) {
            let text = lines[at].text.trim_end();
            let blanks = text.bytes().take(indent).take_while(u8::is_ascii_whitespace).count();
            if blanks < indent.min(text.len()) {
                block.outdented.get_or_insert(lines[at].span());
            }
            block.rows.push(Line { start: lines[at].start + blanks, text: &text[blanks..] });
        }
        block
    }

    pub fn width(&self) -> usize {
        width(&self.rows[0])
    }

    pub fn span(&self) -> Span {
        Span::new(self.rows[0].start, self.rows[self.rows.len() - 1].span().end)
    }

    pub fn has_words(&self) -> bool {
        self.rows.iter().any(|row| has_words(row.text))
    }

    /// How many rows are just as wide as the top border.
    pub fn full_rows(&self) -> usize {
        let full = self.width();
        self.rows.iter().filter(|row| width(row) == full).count()
    }

    /// The two halves, if the block is a maze and its solution side by side. Otherwise the block itself.
    pub fn into_panels(self) -> Vec<Self> {
        let (top, total) = (self.rows[0].text, self.width());
        if !top.contains([' ', '\t']) || total > 2 * MAX_SIDE + WIDEST_GUTTER {
            return vec![self];
        }
        let narrowest = (total.saturating_sub(WIDEST_GUTTER) / 2).max(3);
        let halves = (narrowest..total.div_ceil(2)).find_map(|panel| self.halves(panel, total));
        halves.map_or_else(|| vec![self], Vec::from)
    }

    fn halves(&self, panel: usize, total: usize) -> Option<[Self; 2]> {
        let is_clear = |row: &Line, col: usize| row.text.chars().nth(col).is_none_or(char::is_whitespace);
        let is_parted = |row: &Line| is_clear(row, panel) && is_clear(row, total - panel - 1);
        if is_clear(&self.rows[0], panel - 1) || !self.rows.iter().all(is_parted) {
            return None;
        }
        // A sign or an arrow may stand in the gutter, but a third maze there must not be overlooked.
        if columns(self.rows[0], panel, total - panel).text.matches(is_corner).count() > 1 {
            return None;
        }
        let [left, right] = [(0, panel), (total - panel, usize::MAX)]
            .map(|(from, to)| Self { rows: self.rows.iter().map(|row| columns(*row, from, to)).collect(), ..*self });
        // One maze with a straight corridor down its middle has a gutter too, but its halves are no copies.
        let pairs = || left.rows.iter().zip(&right.rows);
        let copied = pairs().filter(|(a, b)| self.style.has_same_walls(a.text, b.text)).count();
        let is_marked = |(a, b): (&Line, &Line)| a.text != b.text;
        (copied * 2 > self.rows.len() && pairs().any(is_marked) && self.has_marks()).then_some([left, right])
    }

    fn has_marks(&self) -> bool {
        self.rows.iter().any(|row| row.text.contains(|c| c != ' ' && !self.style.is_wall(c)))
    }
}

/// Blank lines mean nothing, unless one can only be a row that is open from side to side.
fn is_row(lines: &[Line], at: usize, indent: usize) -> bool {
    let has_posts = |at: usize| lines.get(at).is_some_and(|line| line.text.trim_start().starts_with(['+', 'o']));
    !is_blank(&lines[at])
        || lines[at].text.len() == indent + width(&lines[0])
        || lines.len() == 3
        || (has_posts(at - 1) && has_posts(at + 1))
}

/// The part of a row from one column up to another, without trailing blanks.
fn columns(row: Line<'_>, from: usize, to: usize) -> Line<'_> {
    let offset = |col: usize| row.text.char_indices().nth(col).map_or(row.text.len(), |(at, _)| at);
    Line { start: row.start + offset(from), text: row.text[offset(from)..offset(to)].trim_end() }
}
