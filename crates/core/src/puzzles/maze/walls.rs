//! The characters that walls are drawn with, and what a border of them looks like.

use crate::text::{Line, Sort, is_rule};

/// So many characters decide whether a line is a border, however long it is.
const SAMPLED_CHARS: usize = 400;

/// A maze's top border sets the style for all of its rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WallStyle {
    /// `+ - |`, or box-drawing and block characters.
    Lines,
    /// Lines with `o` for the posts, as in micromouse files.
    RoundPosts,
    /// One character throughout: `#` or `@`.
    Solid(char),
}

impl WallStyle {
    /// The style of `text`, if it could be a top border.
    pub fn of_border(text: &str) -> Option<Self> {
        let count = |style: Self| sample(text).filter(|&c| style.is_wall(c)).count();
        let has_round_posts = text.starts_with('o') && text.ends_with('o') && text.contains("-o");
        let lines = if has_round_posts { Self::RoundPosts } else { Self::Lines };
        let commonest = [Self::Solid('@'), Self::Solid('#'), lines].into_iter().max_by_key(|&style| count(style))?;
        // A path of `#` through a wide opening may outnumber the walls.
        let style = if has_corners(text) && text.contains('-') { lines } else { commonest };
        style.is_border(text).then_some(style)
    }

    pub fn is_wall(self, c: char) -> bool {
        match self {
            Self::Solid(wall) => c == wall,
            Self::RoundPosts if c == 'o' => true,
            Self::Lines | Self::RoundPosts => matches!(c, '+' | '-' | '|' | '\u{2500}'..='\u{2595}' | '■' | '⬛'),
        }
    }

    /// Whether `text` could be a top or bottom border: from corner to corner, or mostly wall.
    pub fn is_border(self, text: &str) -> bool {
        let text = text.trim();
        let (length, walls) = (sample(text).count(), sample(text).filter(|&c| self.is_wall(c)).count());
        let is_mostly_wall = walls * 5 >= length * 3;
        let is_framed = has_corners(text) && text.starts_with(|c| self.is_wall(c));
        length >= 3 && (is_mostly_wall || is_framed) && !is_rule(text) && !has_words(text)
    }

    /// Whether the walls in `text` are interrupted at most twice, as a border is by the two ends.
    pub fn has_few_openings(self, text: &str) -> bool {
        text.trim().split(|c| self.is_wall(c)).filter(|run| !run.is_empty()).nth(2).is_none()
    }

    /// Whether two rows have their walls in the same columns.
    pub fn has_same_walls(self, row: &str, other: &str) -> bool {
        let columns = |text| str::chars(text).enumerate().filter(|&(_, c)| self.is_wall(c)).map(|(col, _)| col);
        columns(row).eq(columns(other))
    }

    /// What our own solution marks its path with.
    pub fn path_mark(self) -> u8 {
        if self == Self::Solid('#') { b'*' } else { b'#' }
    }
}

/// Whether a border of some style may begin with `c`.
pub fn is_corner(c: char) -> bool {
    matches!(c, '#' | '@' | 'o') || (c != '-' && WallStyle::Lines.is_wall(c))
}

/// Whether `text` holds a label or prose.
pub fn has_words(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(SAMPLED_CHARS)];
    text.contains(char::is_alphabetic)
        && Line { start: 0, text }.segments().any(|segment| matches!(segment.sort, Sort::Label | Sort::Prose))
}

fn has_corners(text: &str) -> bool {
    ['+', 'o'].into_iter().any(|corner| text.starts_with(corner) && text.ends_with(corner))
}

fn sample(text: &str) -> impl Iterator<Item = char> {
    text.chars().take(SAMPLED_CHARS)
}
