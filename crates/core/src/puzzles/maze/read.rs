//! The one pass over a text, which gives its likeness, its role, and the problem or the answer.

use super::answer::{Figure, MazeAnswer, no_maze};
use super::block::{Block, is_blank};
use super::contents::Contents;
use super::drawing::Drawing;
use super::layout::Layout;
use super::locate::Scanner;
use super::{Maze, MazeProblem, ends, listing};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Account, Claims, Likeness, MAX_TITLE_LINES, Reading, Role, past_limit};
use crate::text::{Finding, Span, Text};

/// Enough for a long animation, and a bound on memory.
const MAX_DRAWINGS: usize = 100_000;
/// In all of a file's drawings together. A narrow row takes several times its size in memory.
const MAX_ROWS: usize = 4_000_000;
/// Under more lines than these, a drawing may only illustrate the answer to another puzzle.
const FEW_TITLE_LINES: usize = 3;
/// No other puzzle draws anything this large. Detection may have cut such a maze off before its exit.
const CELLS_OF_A_LARGE_MAZE: usize = 4000;

/// All that a text holds of mazes.
struct Scan {
    /// In the order of the text. Tables are kept, since odd marks can make a real answer look like one.
    figures: Vec<Figure>,
    /// Why the first drawing that could not be read was refused.
    refusal: Option<Finding>,
    account: Account,
    /// The top borders of the first two mazes, whether or not they could be read.
    tops: Vec<Span>,
    likeness: Likeness,
}

pub fn read(text: &Text, role: Option<Role>, options: Maze, budget: &Budget) -> Result<Reading, OutOfTime> {
    let scan = Scan::new(text, budget)?;
    let likeness = scan.likeness;
    Ok(if role.map_or_else(|| scan.role(text, budget), Ok)? == Role::Answer {
        let Scan { figures, refusal, account, .. } = scan;
        Reading::answer(likeness, MazeAnswer { figures, refusal, account, options })
    } else {
        Reading::problem(likeness, scan.into_layout(text).map(|layout| MazeProblem::new(layout, options)))
    })
}

impl Scan {
    fn new(text: &Text, budget: &Budget) -> Result<Self, OutOfTime> {
        let (figures, tops, account) = (Vec::new(), Vec::new(), Account::default());
        let mut scan = Self { figures, refusal: None, account, tops, likeness: Likeness::None };
        let (mut scanner, mut rows) = (Scanner::new(text), 0);
        while let Some(block) = scanner.next_block(budget)? {
            if scan.figures.len() >= MAX_DRAWINGS || rows >= MAX_ROWS {
                let message = format!("this file is past the limit of {MAX_DRAWINGS} drawings or {MAX_ROWS} rows");
                (scan.figures, scan.refusal) = (Vec::new(), Some(past_limit(message).at(block.rows[0].span())));
                break;
            }
            let first_new = scan.figures.len();
            scan.add(block, text);
            rows += scan.figures[first_new..].iter().map(|figure| figure.drawing.height()).sum::<usize>();
        }
        // One row may be all that detection sees of a very wide maze.
        let is_wide_border = |line: &str| line.len() > CELLS_OF_A_LARGE_MAZE && line.starts_with("+-");
        if text.lines().take(FEW_TITLE_LINES + 1).any(|line| is_wide_border(line.text)) {
            scan.likeness = scan.likeness.max(Likeness::Outline);
        }
        Ok(scan)
    }

    fn add(&mut self, block: Block, text: &Text) {
        let (span, first_new) = (block.span(), self.figures.len());
        for panel in block.into_panels() {
            let figure = Drawing::new(&panel).map(|drawing| {
                let contents = Contents::of(&drawing, &panel, text);
                Figure { drawing, contents }
            });
            let is_maze = figure.as_ref().map_or_else(|_| !panel.has_words(), |read| read.contents != Contents::Text);
            if is_maze && self.tops.len() < 2 {
                self.likeness = self.likeness.max(likeness(&panel, figure.as_ref().ok(), text));
                self.tops.push(panel.rows[0].span());
            }
            match figure {
                Ok(figure) => self.figures.push(figure),
                Err(why) if is_maze && self.refusal.is_none() => self.refusal = Some(why),
                Err(_) => {}
            }
        }
        let holds = |contents| self.figures[first_new..].iter().any(|figure| figure.contents == contents);
        if holds(Contents::Path) || holds(Contents::Items) {
            self.account.mark_used(span);
        } else if holds(Contents::Bare) {
            self.account.set_aside(span, "a maze with no path marked in it");
        }
    }

    fn role(&self, text: &Text, budget: &Budget) -> Result<Role, OutOfTime> {
        if self.figures.iter().any(|figure| figure.contents == Contents::Path) {
            return Ok(Role::Answer);
        }
        // Every kind is shown every file, and one with no maze is not worth searching for words.
        let is_worth_searching = !self.tops.is_empty() || text.lines().nth(MAX_TITLE_LINES).is_none();
        if !is_worth_searching || self.refusal.is_some() {
            return Ok(Role::Problem);
        }
        for (round, line) in self.account.unused(text).enumerate() {
            line.check_budget(round, budget)?;
            if listing::begins_on(line, text) {
                return Ok(Role::Answer);
            }
        }
        let denies = Claims::among_unused(&self.account, text, budget)?.denies_below(&self.account);
        Ok(if denies { Role::Answer } else { Role::Problem })
    }

    fn into_layout(self, text: &Text) -> Result<Layout, Finding> {
        if let Some(why) = self.refusal {
            return Err(why);
        }
        if let Some(&second) = self.tops.get(1) {
            let message = "the maze was interrupted above this line, or a second one begins here";
            let finding = Finding::new("second-maze", message).at(second);
            return Err(finding.hint("keep one maze in a file, with nothing between its rows"));
        }
        // With nothing but a table, the refusal can at least point at its text.
        let figure = self.figures.into_iter().min_by_key(|figure| figure.contents == Contents::Text);
        Layout::of_problem(figure.ok_or_else(|| no_maze(text))?.drawing, text)
    }
}

fn likeness(block: &Block, figure: Option<&Figure>, text: &Text) -> Likeness {
    let above = text.lines().take_while(|line| line.span().end < block.span().start);
    let titles = above.filter(|line| !is_blank(line)).take(MAX_TITLE_LINES + 1).count();
    let is_large = block.width() * block.rows.len() >= CELLS_OF_A_LARGE_MAZE;
    let is_sound = |figure: &Figure| match figure.contents {
        Contents::Bare => ends::find(&figure.drawing, text).is_ok(),
        contents => contents == Contents::Path,
    };
    let is_sound = is_large || figure.is_some_and(is_sound);
    if titles > MAX_TITLE_LINES || (!is_sound && block.full_rows() < 3) {
        Likeness::None
    } else if titles <= FEW_TITLE_LINES {
        Likeness::Evident
    } else if is_sound {
        Likeness::Sound
    } else {
        Likeness::Outline
    }
}
