//! What stands inside a drawing: nothing, a path, items, or the text of a table.
//!
//! This decides whether a file is a problem or an answer, so it is lenient about faults. A path with a
//! gap or a spur is still a path, but coins, boxes and a player are none.

use super::block::Block;
use super::drawing::{Drawing, FLOOR};
use super::ends::{self, End, is_marker};
use crate::text::Text;

/// Fewer marks in a row than this, short of the exit, could as well be items.
const SHORTEST_UNFINISHED_PATH: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// Walls and floor, and perhaps the markers of the two ends.
    Bare,
    Path,
    /// Other things, as in the level of a game.
    Items,
    /// Words or numbers in a frame: a table or a banner, and no maze.
    Text,
}

impl Contents {
    pub fn of(drawing: &Drawing, block: &Block, text: &Text) -> Self {
        let first_marks: Vec<u8> = drawing.marks().map(|(_, byte)| byte).take(3).collect();
        if first_marks.len() <= 2 && first_marks.iter().all(|&byte| is_marker(byte)) {
            return Self::Bare;
        }
        let ends = ends::find(drawing, text).ok();
        if forms_a_path(drawing, ends.as_ref()) {
            return Self::Path;
        }
        let is_closed_frame = ends.is_none() && ends::border_gaps(drawing).is_empty();
        // The line under the head of a Markdown table looks like a top border.
        let is_markdown = block.rows[0].text.starts_with("|-");
        let has_text = || drawing.marks().any(|(_, byte)| drawing.character(byte).is_alphanumeric());
        if block.has_words() || ((is_closed_frame || is_markdown) && has_text()) { Self::Text } else { Self::Items }
    }
}

/// The one character that stands for all step numbers, or for all arrows. Any other stands for itself.
pub fn family(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' => b'0',
        b'<' | b'>' | b'^' | b'v' | b'V' => b'>',
        other => other,
    }
}

/// How the marks of one character, or of one family, hang together.
#[derive(Default)]
struct Trail {
    family: char,
    cells: usize,
    /// The cells that are linked to no other.
    isolated: usize,
    /// The cells that are linked to one other.
    tips: usize,
    /// The cells that are linked to three or four others.
    forks: usize,
    /// Whether it comes up to the entry, and to the exit.
    touches: [bool; 2],
}

impl Trail {
    fn is_joined_up(&self) -> bool {
        self.isolated * 4 <= self.cells
    }

    /// Whether it is a line in a few long pieces, rather than a patch or a scattering.
    fn is_line(&self) -> bool {
        self.cells >= SHORTEST_UNFINISHED_PATH
            && self.tips + 2 * self.isolated <= 2 + self.cells / 5
            && self.forks * 4 <= self.cells
    }
}

fn forms_a_path(drawing: &Drawing, ends: Option<&[End; 2]>) -> bool {
    let Some(trails) = trails(drawing, ends) else { return false };
    let has_floor = drawing.cells.cells().contains(&FLOOR);
    let distance = ends.map_or(0, |[entry, exit]| {
        entry.cells[0].row.abs_diff(exit.cells[0].row) + entry.cells[0].col.abs_diff(exit.cells[0].col)
    });
    let is_path = |trail: &Trail| match trail.touches {
        // One character in every corridor is how this maze draws its floor.
        _ if !has_floor && trails.len() == 1 && trail.forks > 0 => false,
        // The letters of `TEST` are no path, though they touch an S and an E.
        [true, true] if trail.cells < SHORTEST_UNFINISHED_PATH && trail.tips > 0 => false,
        [true, true] => trail.is_joined_up() && 2 * (trail.cells + 1) >= distance,
        [true, false] | [false, true] => trail.is_line() && trails.iter().all(Trail::is_joined_up),
        // A path may have overwritten the markers. With no end to go by, it must be long and hardly branch.
        [false, false] => {
            let is_long = 2 * trail.cells >= drawing.width() + drawing.height();
            trails.len() == 1 && is_long && trail.is_line() && (2..=6).contains(&trail.tips) && trail.forks <= 2
        }
    };
    trails.iter().any(is_path)
}

/// `None` if there are more sorts of mark than a path and its dead ends.
fn trails(drawing: &Drawing, ends: Option<&[End; 2]>) -> Option<Vec<Trail>> {
    let openings = ends.map(|ends| ends.each_ref().map(|end| end.opening_in(drawing)));
    let end_at = |at: usize| openings.as_ref()?.iter().position(|opening| opening.contains(at));
    let families: [char; 256] = std::array::from_fn(|byte| match drawing.character(family(byte as u8)) {
        '←'..='↓' => '>',
        other => other,
    });
    let family_of = |byte: u8| families[usize::from(byte)];
    let (cells, steps) = (drawing.cells.cells(), drawing.steps());
    let mut trails: Vec<Trail> = Vec::new();
    for (at, byte) in drawing.marked_offsets().filter(|&(at, _)| end_at(at).is_none()) {
        let family = family_of(byte);
        let index = trails.iter().position(|trail| trail.family == family).unwrap_or(trails.len());
        if index == trails.len() {
            trails.push(Trail { family, ..Trail::default() });
        }
        let trail = trails.get_mut(index).filter(|_| index < 2)?;
        let mut links = 0;
        for step in steps {
            let next = at.wrapping_add(step);
            let Some(&other) = cells.get(next) else { continue };
            let end = end_at(next);
            links += usize::from(end.is_some() | ((family_of(other) == family) & could_follow(byte, other)));
            if let Some(end) = end {
                trail.touches[end] = true;
            }
        }
        trail.cells += 1;
        match links {
            0 => trail.isolated += 1,
            1 => trail.tips += 1,
            2 => {}
            _ => trail.forks += 1,
        }
    }
    Some(trails)
}

/// Step numbers count on by one, and start again after 9. Other digits side by side are costs or heights.
fn could_follow(mark: u8, other: u8) -> bool {
    !mark.is_ascii_digit() || matches!(mark.abs_diff(other), 0 | 1 | 9)
}
