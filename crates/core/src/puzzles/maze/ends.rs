//! Where a maze is entered and left.

use super::cell_set::CellSet;
use super::drawing::Drawing;
use crate::grid::Point;
use crate::text::{Finding, Text, counted};

#[derive(Clone)]
pub struct End {
    /// Where our own path may end.
    pub cells: Vec<Point>,
    /// Where anyone's may: the whole gap in the border, if it is wider than one character.
    pub opening: Vec<Point>,
    /// The letter that stood here, and stays in the solution.
    pub marker: Option<u8>,
}

impl End {
    /// Where in the drawing's cells anyone's path may end.
    pub fn opening_in(&self, drawing: &Drawing) -> CellSet {
        let mut opening = CellSet::none_of(drawing.cells.cells());
        self.opening.iter().for_each(|&at| opening.insert(drawing.cells.offset(at)));
        opening
    }
}

fn is_entry_marker(byte: u8) -> bool {
    byte.eq_ignore_ascii_case(&b'S')
}

fn is_exit_marker(byte: u8) -> bool {
    b"EFGT".contains(&byte.to_ascii_uppercase())
}

pub fn is_marker(byte: u8) -> bool {
    is_entry_marker(byte) || is_exit_marker(byte)
}

/// The entry and the exit.
pub fn find(drawing: &Drawing, text: &Text) -> Result<[End; 2], Finding> {
    markers(drawing).map_or_else(|| openings(drawing, text), Ok)
}

/// A marker's letter stands once. One that stands more often is somebody's path.
fn markers(drawing: &Drawing) -> Option<[End; 2]> {
    let mut seen = [(0_usize, 0); 256];
    for (at, byte) in drawing.marked_offsets() {
        seen[usize::from(byte)] = (seen[usize::from(byte)].0 + 1, at);
    }
    let only = |is_wanted: fn(u8) -> bool| {
        let mut letters = (0..=u8::MAX).filter(|&byte| is_wanted(byte) && seen[usize::from(byte)].0 == 1);
        let letter = letters.next().filter(|_| letters.next().is_none())?;
        let cells = vec![drawing.cells.point(seen[usize::from(letter)].1)];
        Some(End { opening: cells.clone(), cells, marker: Some(letter.to_ascii_uppercase()) })
    };
    Some([only(is_entry_marker)?, only(is_exit_marker)?])
}

/// The two usual places where both are open, else the border's only two gaps.
fn openings(drawing: &Drawing, text: &Text) -> Result<[End; 2], Finding> {
    let (mut gaps, right, bottom) = (border_gaps(drawing), drawing.width() - 1, drawing.height() - 1);
    let usual = |at: Point| {
        gaps.iter().find(|gap| gap.contains(&at)).map(|gap| End { cells: vec![at], opening: gap.clone(), marker: None })
    };
    if let (Some(entry), Some(exit)) = (usual(Point::new(1, 0)), usual(Point::new(bottom - 1, right))) {
        return Ok([entry, exit]);
    }
    // The entry is the gap nearer to the top left.
    gaps.sort_by_key(|gap| gap.iter().map(|at| at.row + at.col).min());
    match <[Vec<Point>; 2]>::try_from(gaps) {
        Ok(two) => Ok(two.map(|gap| End { cells: gap.clone(), opening: gap, marker: None })),
        Err(gaps) => {
            let message = format!("the border has {}, so the two ends are not certain", counted(gaps.len(), "opening"));
            let at = gaps.get(2).map_or(Point::new(1, 0), |third| third[0]);
            Err(Finding::new("no-ends", message)
                .at(drawing.span(text, at))
                .hint("leave just two openings, or mark the ends S and E"))
        }
    }
}

/// The cells of each opening in the border.
pub fn border_gaps(drawing: &Drawing) -> Vec<Vec<Point>> {
    let (right, bottom) = (drawing.width() - 1, drawing.height() - 1);
    let clockwise: Vec<Point> = ((0..right).map(|col| Point::new(0, col)))
        .chain((0..bottom).map(|row| Point::new(row, right)))
        .chain((1..=right).rev().map(|col| Point::new(bottom, col)))
        .chain((1..=bottom).rev().map(|row| Point::new(row, 0)))
        .collect();
    clockwise.split(|&at| drawing.is_wall(at)).filter(|gap| !gap.is_empty()).map(<[Point]>::to_vec).collect()
}
