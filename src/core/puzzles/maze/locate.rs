//! Finding the rows of a maze among titles, size lines and remarks.

use crate::core::puzzle::{Likeness, MAX_TITLE_LINES};
use crate::core::text::{Line, Text};

/// So much of a line tells what it is.
const TELLING_CHARS: usize = 400;

/// A wall in the mazes where `#` is the path.
pub fn is_drawn_wall(c: char) -> bool {
    matches!(c, '+' | '-' | '|' | '\u{2500}'..='\u{2595}' | '■' | '⬛')
}

fn is_any_wall(c: char) -> bool {
    c == '#' || is_drawn_wall(c)
}

pub fn is_entry_marker(byte: u8) -> bool {
    byte.eq_ignore_ascii_case(&b'S')
}

pub fn is_exit_marker(byte: u8) -> bool {
    b"EFGT".contains(&byte.to_ascii_uppercase())
}

pub fn is_marker(byte: u8) -> bool {
    is_entry_marker(byte) || is_exit_marker(byte)
}

fn telling(line: &str) -> impl Iterator<Item = char> + Clone {
    line.trim().chars().take(TELLING_CHARS)
}

pub fn is_blank(line: &Line) -> bool {
    line.text.trim().is_empty()
}

fn width(line: &Line) -> usize {
    line.text.trim_end().chars().count()
}

/// Marks repeat themselves, and words do not.
fn is_prose(line: &str) -> bool {
    let mut recent = [' '; 3];
    let has_word = telling(line).any(|c| {
        recent = [recent[1], recent[2], c];
        recent.iter().all(|c| c.is_alphanumeric()) && recent[0] != recent[1] && recent[1] != recent[2] && recent[0] != c
    });
    let is_number_line = || line.contains(|c: char| c.is_ascii_digit()) && !line.contains(is_any_wall);
    has_word || is_number_line()
}

/// A line under a title, or above a remark.
fn is_rule(line: &str) -> bool {
    telling(line).all(|c| matches!(c, '-' | '=' | '_' | '~' | '`' | '─' | '═'))
}

pub fn is_border(line: &str) -> bool {
    let (length, walls) = (telling(line).count(), telling(line).filter(|&c| is_any_wall(c)).count());
    let has_corners = line.trim().starts_with('+') && line.trim().ends_with('+');
    let is_dense = walls * 5 >= length * 3 && !telling(line).any(|c| c.is_ascii_digit());
    length >= 3 && (is_dense || has_corners) && !is_rule(line) && !is_prose(line)
}

/// Whether the maze under this top border has `#` for its walls.
pub fn has_hash_walls(top: &str) -> bool {
    top.matches('#').count() > top.matches(is_drawn_wall).count()
}

/// A top border, and so the sort of wall that the rows under it must have.
struct Top<'t> {
    line: Line<'t>,
    is_hashed: bool,
}

impl Top<'_> {
    fn is_wall(&self, c: char) -> bool {
        if self.is_hashed { c == '#' } else { is_drawn_wall(c) }
    }

    fn gaps(&self, line: &Line) -> usize {
        line.text.trim().chars().filter(|&c| !self.is_wall(c)).count()
    }

    /// Whether a line begins as rows do, or is a corridor from side to side. It may still be ragged.
    fn has_row(&self, line: &Line) -> bool {
        let is_usual = !self.is_hashed && line.text.starts_with(['+', '|']);

        let has_walls = || line.text.contains(|c| c != '-' && self.is_wall(c));
        let is_of_other_walls = || self.is_hashed && line.text.trim_start().starts_with("+-");
        is_usual
            || is_blank(line)
            || (!is_prose(line.text)
                && !is_rule(line.text)
                && !is_of_other_walls()
                && (has_walls() || width(line) == width(&self.line)))
    }

    /// Whether `next` is the top of another drawing, rather than one more row of `block`.
    fn is_parted(&self, block: &[Line], next: &Line) -> bool {
        let is_closed = |line: &Line| is_border(line.text) && self.gaps(line) <= self.gaps(&self.line) + 1;
        match block {
            // A lone rule above a maze.
            [top] => {
                top.text.starts_with('+') && next.text.starts_with('+') && is_closed(next) && width(top) != width(next)
            }
            [top, gap] => is_blank(gap) && (width(next) > width(top) || (width(next) < width(top) && is_closed(next))),
            [_, second, .., bottom, gap] => is_blank(gap) && !is_blank(second) && is_closed(bottom) && is_closed(next),
            _ => false,
        }
    }
}

/// A title in a frame.
fn is_banner(top: &Line, middle: &Line, bottom: &Line) -> bool {
    let inside = middle.text.trim().trim_matches(is_any_wall);
    let has_words =
        inside.contains(|c: char| c.is_alphanumeric() && !u8::try_from(c).is_ok_and(is_marker)) && inside.contains(' ');
    top.text.trim() == bottom.text.trim() && middle.text.trim().ends_with(is_any_wall) && has_words
}

/// The lines of each maze in turn, from its top border on. They may be ragged.
pub fn blocks<'t>(
    mut lines: impl Iterator<Item = Line<'t>> + Clone,
    most_rows: usize,
) -> impl Iterator<Item = Vec<Line<'t>>> {
    std::iter::from_fn(move || {
        loop {
            let line = lines.find(|line| is_border(line.text))?;
            let (top, mut block, mut ahead) =
                (Top { line, is_hashed: has_hash_walls(line.text) }, vec![line], lines.clone());
            if let (Some(middle), Some(bottom)) = (ahead.next(), ahead.next())
                && is_banner(&line, &middle, &bottom)
                && !ahead
                    .clone()
                    .next()
                    .is_some_and(|next| top.has_row(&next) && !is_blank(&next) && !is_border(next.text))
            {
                lines = ahead;
                continue;
            }
            ahead = lines.clone();
            while let Some(line) = ahead
                .next()
                .filter(|line| block.len() <= 2 * most_rows && top.has_row(line) && !top.is_parted(&block, line))
            {
                if !(is_blank(&line) && block.last().is_some_and(is_blank)) {
                    block.push(line);
                }
                lines = ahead.clone();
            }
            while block.pop_if(|last| !last.text.contains(|c| top.is_wall(c))).is_some() {}
            if block.len() >= 2 {
                return Some(block);
            }
        }
    })
}

pub fn likeness(text: &Text) -> Likeness {
    let lines = || text.sample_lines().filter(|line| !is_blank(line));
    let head = lines().take(MAX_TITLE_LINES + 3);
    let Some(block) = blocks(head, 2).find(|block| !block.iter().any(|row| is_table_row(row.text))) else {
        // One row may be all that the sample holds of a very wide maze.
        let is_wide = lines().take(2).any(|line| line.text.len() > TELLING_CHARS && line.text.starts_with("+-"));
        return if is_wide { Likeness::Outline } else { Likeness::None };
    };
    let titles = lines().take_while(|line| line.start < block[0].start).count();
    if titles <= 3 { Likeness::Evident } else { Likeness::Outline }
}

/// Words or numbers between the bars make a table. A path is one character over and over.
fn is_table_row(line: &str) -> bool {
    let mut digits = telling(line).filter(char::is_ascii_digit);
    is_prose(line) || digits.next().is_some_and(|first| digits.any(|other| other != first))
}
