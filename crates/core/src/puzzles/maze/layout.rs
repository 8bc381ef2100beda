//! A maze that keeps the rules: walls, floor and two ends.

use super::block::ragged_row;
use super::cell_set::CellSet;
use super::drawing::{Drawing, FLOOR};
use super::ends::{self, End, is_marker};
use super::walls::WallStyle;
use crate::grid::Point;
use crate::text::{Finding, Span, Text, excerpt};

#[derive(Clone)]
pub struct Layout {
    /// With floor wherever the drawing had a mark or a marker.
    pub drawing: Drawing,
    pub entry: End,
    pub exit: End,
    /// The cells of both openings.
    pub ends: CellSet,
}

impl Layout {
    /// A problem has nothing on its floor but a pair of markers.
    pub fn of_problem(drawing: Drawing, text: &Text) -> Result<Self, Finding> {
        refuse_missing_rows(&drawing, text)?;
        let marks: Vec<(Point, u8)> = drawing.marks().take(3).collect();
        let item = marks.iter().copied().find(|&(_, byte)| !is_marker(byte));
        if let Some(item) = item.or_else(|| misplaced_post(&drawing)) {
            return Err(stray_character(&drawing, item, text));
        }
        let layout = Self::under_marks(drawing, text)?;
        match marks.iter().rev().find(|(at, _)| !layout.is_end(*at)) {
            Some(&mark) => Err(stray_character(&layout.drawing, mark, text)),
            None => Ok(layout),
        }
    }

    /// The maze that lies under whatever is marked in a drawing.
    pub fn under_marks(mut drawing: Drawing, text: &Text) -> Result<Self, Finding> {
        let last_row = drawing.height() - 1;
        let bottom = drawing.rows[last_row];
        if last_row < 2 || !drawing.style.is_border(text.slice(bottom)) || drawing.short_rows.contains(&last_row) {
            let finding = Finding::new("maze-cut-short", "the maze ends without a whole bottom border");
            return Err(finding.at(bottom).hint("add what is missing of its last rows"));
        }
        refuse_trimmed_rows(&drawing, text)?;
        let [entry, exit] = ends::find(&drawing, text)?;
        drawing.clear_marks();
        let mut ends = entry.opening_in(&drawing);
        exit.opening.iter().for_each(|&at| ends.insert(drawing.cells.offset(at)));
        let layout = Self { drawing, entry, exit, ends };
        match layout.drawing.short_rows.iter().find(|&&row| !layout.ends_in_opening(row)) {
            Some(&row) => Err(short_row(&layout.drawing, row)),
            None => Ok(layout),
        }
    }

    pub fn is_end(&self, at: Point) -> bool {
        self.ends.contains(self.drawing.cells.offset(at))
    }

    /// Only an opening has trailing blanks to lose, and none runs through a row of posts.
    fn ends_in_opening(&self, row: usize) -> bool {
        let has_posts = b"+o".contains(&self.drawing.cells[Point::new(row, 0)]);
        self.is_end(Point::new(row, self.drawing.width() - 1)) && !has_posts
    }
}

pub fn stray_character(drawing: &Drawing, (at, byte): (Point, u8), text: &Text) -> Finding {
    let shown = excerpt(&drawing.character(byte).to_string());
    Finding::new("stray-character", format!("`{shown}` is neither wall nor floor, nor one of a pair of markers"))
        .at(drawing.span(text, at))
        .hint("leave the floor blank, but for one S and one of E, F, G or T")
}

pub fn short_row(drawing: &Drawing, row: usize) -> Finding {
    let message = format!("this row is shorter than the top border's {} characters", drawing.width());
    ragged_row(message, Span::at(drawing.rows[row].end))
}

/// An `o` that stands under no post of either border is an item, and must not be taken for a wall.
fn misplaced_post(drawing: &Drawing) -> Option<(Point, u8)> {
    let is_post = |row: usize, col: usize| drawing.cells[Point::new(row, col)] == b'o';
    let has_posts = |at: Point| is_post(at.row, 0) && (is_post(0, at.col) || is_post(drawing.height() - 1, at.col));
    let mut cells = (drawing.style == WallStyle::RoundPosts).then(|| drawing.cells.points())?;
    cells.find(|&at| is_post(at.row, at.col) && !has_posts(at)).map(|at| (at, b'o'))
}

/// Where no row begins with a blank, a short row may have lost its blanks on either side. It is trusted
/// only in the exit's usual row, since otherwise the other reading is another maze.
fn refuse_trimmed_rows(drawing: &Drawing, text: &Text) -> Result<(), Finding> {
    let keeps_leading_blanks = drawing.rows.iter().any(|&row| text.slice(row).starts_with(char::from(FLOOR)));
    let is_uncertain = |&&row: &&usize| row != drawing.height() - 2 && !text.slice(drawing.rows[row]).is_empty();
    match drawing.short_rows.iter().find(is_uncertain).filter(|_| !keeps_leading_blanks) {
        Some(&row) => Err(short_row(drawing, row).hint("put back the blanks that it lost at its start or its end")),
        None => Ok(()),
    }
}

/// A maze that was cut off after a row of walls looks whole, and only its size line knows better.
fn refuse_missing_rows(drawing: &Drawing, text: &Text) -> Result<(), Finding> {
    let (mut rows, top) = (text.rows(), drawing.span(text, Point::new(0, 0)).start);
    while let Some(row) = rows.next_row().filter(|row| row.span().start < top) {
        let [Some(a), Some(b)] = [0, 1].map(|at| row.tokens.get(at).filter(|_| row.tokens.len() == 2)?.number) else {
            continue;
        };
        let (width, height) = (drawing.width() as i64, drawing.height() as i64);
        if let Some(said) =
            [(a, b), (b, a)].into_iter().find_map(|(across, down)| (across == width && down > height).then_some(down))
        {
            let finding =
                Finding::new("maze-cut-short", format!("the size line says {said} rows, but the maze has {height}"));
            return Err(finding.at(row.span()).hint("add the rows that are missing, or mend this line"));
        }
    }
    Ok(())
}
