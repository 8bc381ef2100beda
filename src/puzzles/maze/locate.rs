//! Finding the rows of a maze among titles, size lines and remarks.

use crate::puzzle::{Likeness, MAX_TITLE_LINES};
use crate::text::{Line, Text};

/// So much of a line tells what it is.
const TELLING_CHARS: usize = 400;

/// A wall in the mazes where `#` is the path.
pub fn is_drawn_wall(c: char) -> bool {
    matches!(c, '+' | '-' | '|' | '\u{2500}'..='\u{2595}' | '■' | '⬛')
}

fn is_any_wall(c: char) -> bool {
    c == '#' || is_drawn_wall(c)
}

fn telling(line: &str) -> impl Iterator<Item = char> + Clone {
    line.trim().chars().take(TELLING_CHARS)
}

fn is_blank(line: &Line) -> bool {
    line.text.trim().is_empty()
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
    length >= 3 && (walls * 5 >= length * 3 || has_corners) && !is_rule(line) && !is_prose(line)
}

fn is_row(line: &Line) -> bool {
    line.text.starts_with(['+', '|']) || !is_prose(line.text)
}

/// The lines of each maze in turn, from its top border on. They may be ragged.
pub fn blocks<'t>(
    mut lines: impl Iterator<Item = Line<'t>> + Clone,
    most_rows: usize,
) -> impl Iterator<Item = Vec<Line<'t>>> {
    std::iter::from_fn(move || {
        loop {
            let mut block = vec![lines.find(|line| is_border(line.text))?];
            let mut ahead = lines.clone();
            while let Some(line) = ahead.next().filter(|line| is_row(line) && block.len() <= 2 * most_rows) {
                // A blank line between two borders parts two mazes, or a banner from a maze.
                if let [.., bottom, gap] = block.as_slice()
                    && is_blank(gap)
                    && parts(&block[0], bottom, &line, block.len())
                {
                    break;
                }
                if !(is_blank(&line) && block.last().is_some_and(is_blank)) {
                    block.push(line);
                }
                lines = ahead.clone();
            }
            while block.last().is_some_and(|last| !last.text.contains(is_any_wall) || is_rule(last.text)) {
                block.pop();
            }
            if block.len() >= 2 {
                return Some(block);
            }
        }
    })
}

/// Whether `next`, after a blank line, is the top of another drawing than the one that `top` began.
fn parts(top: &Line, bottom: &Line, next: &Line, rows: usize) -> bool {
    let is_closed = |line: &Line| {
        is_border(line.text) && line.text.trim().matches(' ').count() <= top.text.trim().matches(' ').count()
    };
    let is_banner = rows == 2 && top.text.trim().chars().count() != next.text.trim().chars().count();
    is_border(next.text) && is_closed(next) && (is_banner || (rows > 3 && is_closed(bottom)))
}

pub fn likeness(text: &Text) -> Likeness {
    let lines = || text.sample_lines().filter(|line| !is_blank(line));
    let head = lines().take(MAX_TITLE_LINES + 3);
    let Some(block) = blocks(head, 2).find(|block| !block.iter().any(|row| is_table_row(row.text))) else {
        // One row may be all that the sample holds of a very wide maze.
        let is_wide = lines().take(2).any(|line| line.text.len() > TELLING_CHARS && line.text.starts_with("+-"));
        return if is_wide { Likeness::Plausible } else { Likeness::None };
    };
    let titles = lines().take_while(|line| line.start < block[0].start).count();
    if titles <= 3 { Likeness::Evident } else { Likeness::Plausible }
}

/// Words or numbers between the bars make a table. A path is one character over and over.
fn is_table_row(line: &str) -> bool {
    let mut digits = telling(line).filter(char::is_ascii_digit);
    is_prose(line) || digits.next().is_some_and(|first| digits.any(|other| other != first))
}
