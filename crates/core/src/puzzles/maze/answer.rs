//! An answer as it was read: every drawing in it, before it is known which maze was set.

use super::contents::Contents;
use super::drawing::Drawing;
use super::layout::{Layout, stray_character};
use super::walls::has_words;
use super::{Maze, MazeProblem, listing, marking};
use crate::puzzle::{Account, Answer, AnyChecker, Shape};
use crate::text::{Finding, Line, Text};

/// A drawing, and what stands in it.
pub struct Figure {
    pub drawing: Drawing,
    pub contents: Contents,
}

pub struct MazeAnswer {
    pub figures: Vec<Figure>,
    /// Why one more drawing could not be read.
    pub refusal: Option<Finding>,
    pub account: Account,
    pub options: Maze,
}

impl MazeAnswer {
    pub fn last_with(&self, contents: Contents) -> Option<&Drawing> {
        self.figures.iter().rfind(|figure| figure.contents == contents).map(|figure| &figure.drawing)
    }

    /// The drawing most likely meant as the answer, going by the file alone.
    pub fn main_drawing(&self) -> Option<&Drawing> {
        [Contents::Path, Contents::Items, Contents::Bare].into_iter().find_map(|contents| self.last_with(contents))
    }

    pub fn why_no_maze(&self, text: &Text) -> Finding {
        self.refusal.clone().unwrap_or_else(|| no_maze(text))
    }

    /// An echo of the problem is the better witness, since a path may have overwritten markers or walls.
    fn own_layout(&self, text: &Text) -> Result<Layout, Finding> {
        let layout_of = |drawing: &Drawing| Layout::under_marks(drawing.clone(), text);
        let echo = self.last_with(Contents::Bare).map(layout_of);
        match (self.last_with(Contents::Path), echo) {
            (Some(marked), Some(Ok(echo))) if marking::is_same_maze(&echo, marked) => Ok(echo),
            (Some(marked), _) => layout_of(marked),
            (None, Some(echo)) => echo,
            (None, None) => {
                let items = self.last_with(Contents::Items);
                let item = items.and_then(|drawing| Some(stray_character(drawing, drawing.marks().next()?, text)));
                Err(item.unwrap_or_else(|| self.why_no_maze(text)))
            }
        }
    }

    /// Whether a line has walls and is about as wide as the maze, perhaps behind a label.
    fn resembles_a_row(&self, line: Line) -> bool {
        let Some((drawing, row)) = self.main_drawing().zip(line.last_segment()) else { return false };
        let walls = row.text.chars().filter(|&c| c != '-' && drawing.style.is_wall(c)).count();
        walls >= 2 && row.text.chars().count().abs_diff(drawing.width()) * 2 < drawing.width() && !has_words(row.text)
    }
}

impl Answer for MazeAnswer {
    fn shape(&self) -> Shape {
        self.main_drawing().map(Drawing::shape).unwrap_or_default()
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        self.figures.iter().any(|figure| matches!(figure.contents, Contents::Path | Contents::Items))
    }

    /// A fault inside a whole maze cannot be mended from outside it. Only a missing path or missing rows can.
    fn could_be_part(&self, unused: Line, text: &Text, faults: &[Finding]) -> bool {
        match faults.first().map(|fault| fault.code) {
            Some("no-path") => listing::begins_on(unused, text) || self.resembles_a_row(unused),
            Some("wrong-size") => self.resembles_a_row(unused),
            _ => false,
        }
    }

    fn own_checker(&self, text: &Text) -> Option<Result<Box<dyn AnyChecker>, Finding>> {
        Some(self.own_layout(text).map(|layout| Box::new(MazeProblem::new(layout, self.options)) as _))
    }
}

pub fn no_maze(text: &Text) -> Finding {
    let finding = Finding::new("no-data", "there is no maze in this file").at(text.end());
    finding.hint("draw the walls with + - |, starting with the top border")
}
