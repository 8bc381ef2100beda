//! Finding the lines of each maze among titles, prompts and remarks.

use super::block::{Block, MAX_SIDE, is_blank, width};
use super::walls::{WallStyle, has_words, is_corner};
use crate::budget::{Budget, OutOfTime};
use crate::text::{Line, Span, Text, is_rule};

/// A top border may follow a prompt, which may itself hold a few corners, as `C++ maze #2:` does.
const MOST_CORNERS_TRIED: usize = 12;

/// Goes through a text once, and hands out each block of lines that is drawn like a maze.
pub struct Scanner<'t> {
    text: &'t Text,
    /// Where the search goes on. It is within a line if text was printed right after a bottom border.
    offset: usize,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t Text) -> Self {
        Self { text, offset: text.body_span().start }
    }

    pub fn next_block(&mut self, budget: &Budget) -> Result<Option<Block<'t>>, OutOfTime> {
        let mut lines = self.text.lines_in(Span::new(self.offset, self.text.body_span().end));
        for round in 0.. {
            let Some(line) = lines.next() else { break };
            line.check_budget(round, budget)?;
            let Some(top) = Top::on(line) else { continue };
            if let Some(block) = top.block(lines.clone(), budget)? {
                self.offset = block.span().end;
                return Ok(Some(block));
            }
        }
        Ok(None)
    }
}

/// A line that could be the top border of a maze.
struct Top<'t> {
    /// Without the indentation or the label before it.
    border: Line<'t>,
    style: WallStyle,
    width: usize,
    is_labelled: bool,
}

impl<'t> Top<'t> {
    fn on(line: Line<'t>) -> Option<Self> {
        let line = line.trimmed();
        // An opening may take the corner itself, so the character before it counts too.
        if !line.text.chars().rev().take(2).any(|c| is_corner(c) || c == '-') {
            return None;
        }
        let follows_wall = |at: usize| line.text[..at].ends_with(|c| c != 'o' && is_corner(c));
        let corners = line.text.match_indices(is_corner).map(|(at, _)| at).filter(|&at| at > 0 && !follows_wall(at));
        let starts_with_wall = line.text.chars().take(2).any(is_corner) || !line.text.contains(is_corner);
        let mut starts = starts_with_wall.then_some(0).into_iter().chain(corners).take(MOST_CORNERS_TRIED);
        starts.find_map(|start| {
            let border = Line { start: line.start + start, text: &line.text[start..] };
            let style = WallStyle::of_border(border.text)?;
            let mut first = border.text.chars();
            let has_corner = first.next().is_some_and(|c| style.is_wall(c) || (start == 0 && c.is_alphabetic()));
            // The number in `Maze #1 #####` is no step of a path.
            let is_numbered = start > 0 && first.next().is_some_and(|c| c.is_ascii_digit());
            (has_corner && !is_numbered).then(|| Self { border, style, width: width(&border), is_labelled: start > 0 })
        })
    }

    /// The rows under this border, or `None` if it heads no drawing.
    fn block(
        &self,
        mut below: impl Iterator<Item = Line<'t>> + Clone,
        budget: &Budget,
    ) -> Result<Option<Block<'t>>, OutOfTime> {
        if self.is_rule_above(below.clone()) {
            return Ok(None);
        }
        let mut lines = vec![self.border];
        // Blank lines may stand between the rows, which doubles the lines of the tallest maze.
        while let Some(line) = below.next().filter(|_| lines.len() <= 2 * MAX_SIDE) {
            // Each row may be compared with thousands of others.
            budget.check()?;
            if is_blank(&line) && lines.last().is_some_and(is_blank) {
                continue;
            }
            if self.starts_another_drawing(&lines, line, below.clone()) || self.heads_other_width(line, below.clone()) {
                break;
            }
            if let Some(bottom) = self.bottom_before_other_text(line).filter(|_| lines.len() >= 2) {
                lines.push(bottom);
                break;
            }
            if !self.could_be_row(line) {
                break;
            }
            lines.push(line);
        }
        while lines.len() > 1 && lines.pop_if(|last| !self.could_be_last_row(*last)).is_some() {}
        // A row of `#` may be a mere rule. It, or what follows a label, is a border only if a row below fits it.
        let is_doubtful = self.is_labelled || matches!(self.style, WallStyle::Solid(_));
        let fits = !is_doubtful || lines[1..].iter().any(|row| self.is_as_wide(*row));
        Ok((lines.len() >= 2 && fits).then(|| Block::new(lines, self.style)))
    }

    /// Whether this line only decorates a maze of another width that begins under it.
    fn is_rule_above(&self, below: impl Iterator<Item = Line<'t>>) -> bool {
        let next: Vec<Line> = below.take(6).filter(|line| !is_blank(line)).take(3).collect();
        next.first().is_some_and(|first| WallStyle::of_border(first.text.trim()).is_some())
            && next.len() > 1
            && !next.iter().any(|line| self.is_as_wide(*line))
    }

    fn is_as_wide(&self, line: Line) -> bool {
        width(&line.trimmed()) == self.width
    }

    /// Dashes are left out, since sentences have them too.
    fn has_walls(&self, line: Line) -> bool {
        line.text.contains(|c| c != '-' && self.style.is_wall(c))
    }

    /// A ragged row counts too, so that it is refused by name. Marks such as `Sooo` can look like a word.
    fn could_be_row(&self, line: Line) -> bool {
        let fits = self.is_as_wide(line) || width(&line) == self.width;
        match (fits, self.has_walls(line)) {
            (true, true) => true,
            (false, false) => is_blank(&line),
            (false, true) => !has_words(line.text),
            (true, false) => !is_rule(line.text) && !line.text.trim_start().starts_with("+-"),
        }
    }

    fn could_be_last_row(&self, line: Line) -> bool {
        let starts_as_row = line.text.trim_start().starts_with(|c| self.style.is_wall(c));
        self.has_walls(line) && !has_words(line.text) && (starts_as_row || width(&line) == self.width)
    }

    /// Whether a line is a border with no more openings than a maze's two ends.
    fn is_closed(&self, line: Line) -> bool {
        self.style.has_few_openings(line.text) && self.style.is_border(line.text)
    }

    /// The bottom border in a line such as `+-+-+Done`, from a program that printed no line end.
    fn bottom_before_other_text(&self, line: Line<'t>) -> Option<Line<'t>> {
        let trimmed =
            Some(line.trimmed()).filter(|trimmed| trimmed.text.len() > self.width && width(trimmed) > self.width)?;
        let (border, rest) = trimmed.text.split_at(trimmed.text.char_indices().nth(self.width)?.0);
        let is_other_text = rest.contains(|c| c != ' ' && !self.style.is_wall(c)) || rest == self.border.text;
        let length = trimmed.start - line.start + border.len();
        (is_other_text && self.style.is_border(border) && border.ends_with(|c| self.style.is_wall(c)))
            .then(|| Line { start: line.start, text: &line.text[..length] })
    }

    /// Whether `line` is the top of a drawing of another width, as under a table that has no bottom border.
    fn heads_other_width(&self, line: Line, below: impl Iterator<Item = Line<'t>>) -> bool {
        if self.is_as_wide(line) || width(&line) == self.width || !self.is_closed(line) {
            return false;
        }
        let (other_width, next) = (width(&line.trimmed()), below.take(3));
        next.filter(|row| width(&row.trimmed()) == other_width || width(row) == other_width).count() >= 2
    }

    /// Whether the drawing in `lines` is complete, and `next` is the top of another one.
    fn starts_another_drawing(
        &self,
        lines: &[Line],
        next: Line,
        mut below: impl Iterator<Item = Line<'t>> + Clone,
    ) -> bool {
        let (second, bottom, is_set_apart) = match lines {
            // Where every row is followed by a blank line, one more says nothing.
            [_, second, .., bottom, gap] if is_blank(gap) => (second, *bottom, !is_blank(second)),
            [_, second, .., bottom] => (second, *bottom, false),
            _ => return false,
        };
        if !self.is_closed(bottom) || !self.is_closed(next) {
            return false;
        }
        let is_row_of_posts = |line: Line| ["+-", "o-"].iter().any(|start| line.text.trim_start().starts_with(start));
        let is_solid = |line: Line| line.text.trim().chars().all(|c| self.style.is_wall(c));
        let has_no_room_between =
            is_row_of_posts(bottom) && is_row_of_posts(next) && !lines.last().is_some_and(is_blank);
        let after_next = below.clone().find(|line| !is_blank(line));
        let changes_width = self.is_as_wide(bottom)
            && (is_solid(bottom) || is_solid(next))
            && ![Some(next), after_next].into_iter().flatten().any(|line| self.is_as_wide(line));
        // A thick wall repeats the top border too, so the whole drawing must come again.
        let has_same_walls = |row: &Line, other: Line| self.style.has_same_walls(row.text, other.text);
        let starts_over = has_same_walls(&self.border, next.trimmed())
            && !has_same_walls(&self.border, second.trimmed())
            && lines[1..].iter().all(|row| below.next().is_some_and(|other| has_same_walls(row, other)));
        is_set_apart || has_no_room_between || changes_width || starts_over
    }
}
