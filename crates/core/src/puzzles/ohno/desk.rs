//! A half-painted board, and the simple rules by which a player paints more of it.

use std::collections::BTreeSet;

use super::board::{Board, Given};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Direction, Grid, Point};

/// What the simple rules make of one cell, which is the subject of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The clue sees enough, so each open end is red.
    Complete,
    /// One more blue cell this way would let the clue see so many.
    TooMany(Direction, usize),
    /// The clue can see only `elsewhere` in its other directions.
    Needed { direction: Direction, elsewhere: usize },
    /// The cell has only red neighbours.
    Enclosed,
    /// The blue cell has one neighbour that is not red.
    Company,
}

/// A rule that cannot be kept any more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breach {
    SeesTooMany(usize),
    SeesAtMost(usize),
    Alone,
}

#[derive(Debug)]
pub struct Deduction {
    pub subject: Point,
    pub rule: Rule,
    pub is_blue: bool,
    pub cells: Vec<Point>,
}

/// How the trial of a colour ends.
pub enum Trial {
    /// After these deductions the rules break down at that cell.
    Refuted(Vec<Deduction>, Point, Breach),
    /// Nothing more follows.
    Harmless,
    Unfinished,
}

/// What a clue has before it in one direction.
struct View {
    direction: Direction,
    /// The blue cells that it sees already, and the most that it could, up to its grade.
    seen: usize,
    room: usize,
    /// The empty cell after those that it sees, and how many more it would see if that were blue.
    open_end: Option<(Point, usize)>,
}

pub struct Desk<'b> {
    board: &'b Board,
    is_blue: Grid<Option<bool>>,
    /// The cells to look at, since something changed in their sight. They are taken in reading order.
    pending: BTreeSet<Point>,
    /// Every cell that has been painted, so that a trial can be taken back.
    painted: Vec<Point>,
    looked_at: Vec<Point>,
    longest_reach: usize,
}

/// How far off a cell can bear on a clue's rules: it may be the red one that ends the view.
fn reach(given: Given) -> usize {
    if let Given::Blue(grade) = given { grade as usize + 1 } else { 0 }
}

impl<'b> Desk<'b> {
    pub fn new(board: &'b Board) -> Self {
        let is_blue = Grid::from_fn(board.width(), board.height(), |at| match board[at] {
            Given::Empty => None,
            given => Some(given != Given::Red),
        });
        let longest_reach = board.cells().iter().copied().map(reach).max().unwrap_or(0);
        Self {
            board,
            is_blue,
            longest_reach,
            pending: board.points().collect(),
            painted: Vec::new(),
            looked_at: Vec::new(),
        }
    }

    pub fn is_empty(&self, at: Point) -> bool {
        self.is_blue[at].is_none()
    }

    /// Whether the cell is blue, unless it is empty.
    pub fn colour(&self, at: Point) -> Option<bool> {
        self.is_blue[at]
    }

    pub fn painted(&self) -> &[Point] {
        &self.painted
    }

    pub fn paint(&mut self, at: Point, is_blue: bool) {
        self.is_blue[at] = Some(is_blue);
        self.painted.push(at);
        let concerned: Vec<Point> = self.concerned_with(at).collect();
        self.pending.extend(concerned);
    }

    /// Goes back to when so many cells were painted, and nothing was left to deduce.
    pub fn take_back(&mut self, painted: usize) {
        self.painted.drain(painted..).for_each(|at| self.is_blue[at] = None);
        self.pending.clear();
    }

    /// The cells whose rules depend on the colour of `at`.
    pub fn concerned_with(&self, at: Point) -> impl Iterator<Item = Point> {
        let in_sight = Direction::ALL
            .into_iter()
            .flat_map(move |direction| (1..=self.longest_reach).zip(self.line(at, direction)));
        let clues = in_sight.filter(|&(distance, other)| distance <= reach(self.board[other])).map(|(_, clue)| clue);
        clues.chain(self.board.neighbours(at)).chain([at])
    }

    /// The cells that were looked at since the last call. What was deduced in that time rests on their views alone.
    pub fn take_looked_at(&mut self) -> Vec<Point> {
        std::mem::take(&mut self.looked_at)
    }

    /// Whether the cell keeps its rule in a painting that agrees with this desk.
    pub fn is_kept(&self, at: Point, is_blue: impl Fn(Point) -> bool) -> bool {
        let seen = |direction| self.line(at, direction).take_while(|&other| is_blue(other)).count();
        match self.board[at] {
            Given::Blue(grade) => Direction::ALL.into_iter().map(seen).sum::<usize>() == grade as usize,
            _ => !is_blue(at) || self.board.neighbours(at).any(&is_blue),
        }
    }

    /// An empty cell on which the rule of `subject` depends.
    pub fn open_cell_of(&self, subject: Point) -> Option<Point> {
        let in_sight = Direction::ALL.into_iter().flat_map(|direction| self.line(subject, direction));
        std::iter::once(subject).chain(in_sight).find(|&at| self.is_empty(at))
    }

    /// Makes the next deduction that the simple rules allow, or finds the cell at which they are broken.
    pub fn deduce(&mut self) -> Result<Option<Deduction>, (Point, Breach)> {
        while let Some(subject) = self.pending.pop_first() {
            self.looked_at.push(subject);
            let found = match self.board[subject] {
                Given::Blue(grade) => self.look_from_clue(subject, grade as usize),
                Given::Empty => self.look_around(subject),
                Given::Red => Ok(None),
            };
            if let Some((rule, is_blue, cells)) = found.map_err(|breach| (subject, breach))? {
                cells.iter().for_each(|&at| self.paint(at, is_blue));
                return Ok(Some(Deduction { subject, rule, is_blue, cells }));
            }
        }
        Ok(None)
    }

    /// The cell at which the simple rules break down, if they do.
    pub fn first_breach(mut self, budget: &Budget) -> Result<Option<Point>, OutOfTime> {
        loop {
            budget.check()?;
            match self.deduce() {
                Ok(Some(_)) => {}
                Ok(None) => return Ok(None),
                Err((at, _)) => return Ok(Some(at)),
            }
        }
    }

    /// Paints a cell, follows the simple rules for at most so many deductions, and takes it all back.
    /// Nothing may be left to deduce before.
    pub fn try_colour(&mut self, at: Point, is_blue: bool, most: usize) -> Trial {
        let (before, mut chain) = (self.painted.len(), Vec::new());
        self.paint(at, is_blue);
        let trial = loop {
            match self.deduce() {
                Ok(Some(deduction)) if chain.len() < most => chain.push(deduction),
                Ok(Some(_)) => break Trial::Unfinished,
                Ok(None) => break Trial::Harmless,
                Err((subject, breach)) => break Trial::Refuted(chain, subject, breach),
            }
        };
        self.take_back(before);
        trial
    }

    /// The cells beyond `from`, up to the first red one.
    fn line(&self, from: Point, direction: Direction) -> impl Iterator<Item = Point> {
        std::iter::successors(self.board.step(from, direction), move |&at| self.board.step(at, direction))
            .take_while(|&at| self.is_blue[at] != Some(false))
    }

    fn view(&self, from: Point, grade: usize, direction: Direction) -> View {
        let blue_beyond = |from| self.line(from, direction).take_while(|&at| !self.is_empty(at)).count();
        let seen = blue_beyond(from);
        let open_end = self.line(from, direction).nth(seen).map(|end| (end, 1 + blue_beyond(end)));
        View { direction, seen, room: self.line(from, direction).take(grade).count(), open_end }
    }

    fn look_from_clue(&self, clue: Point, grade: usize) -> Result<Option<(Rule, bool, Vec<Point>)>, Breach> {
        let views = Direction::ALL.map(|direction| self.view(clue, grade, direction));
        let (seen, room) = views.iter().fold((0, 0), |(seen, room), view| (seen + view.seen, room + view.room));
        if seen > grade {
            return Err(Breach::SeesTooMany(seen));
        } else if room < grade {
            return Err(Breach::SeesAtMost(room));
        }
        let open_ends: Vec<Point> = views.iter().filter_map(|view| Some(view.open_end?.0)).collect();
        if seen == grade {
            return Ok((!open_ends.is_empty()).then_some((Rule::Complete, false, open_ends)));
        }
        let too_many = views.iter().find_map(|view| {
            let (end, gain) = view.open_end.filter(|&(_, gain)| seen + gain > grade)?;
            Some((Rule::TooMany(view.direction, seen + gain), false, vec![end]))
        });
        let needed = |&View { direction, seen, room: own_room, .. }: &View| {
            let elsewhere = room - own_room;
            let needed = grade.checked_sub(elsewhere).filter(|&needed| needed > seen)?;
            let cells = self.line(clue, direction).take(needed).filter(|&at| self.is_empty(at));
            Some((Rule::Needed { direction, elsewhere }, true, cells.collect()))
        };
        Ok(too_many.or_else(|| views.iter().find_map(needed)))
    }

    fn look_around(&self, at: Point) -> Result<Option<(Rule, bool, Vec<Point>)>, Breach> {
        let mut company = self.board.neighbours(at).filter(|&other| self.is_blue[other] != Some(false));
        match (self.is_blue[at], company.next(), company.next()) {
            (None, None, _) => Ok(Some((Rule::Enclosed, false, vec![at]))),
            (Some(true), None, _) => Err(Breach::Alone),
            (Some(true), Some(only), None) if self.is_empty(only) => Ok(Some((Rule::Company, true, vec![only]))),
            _ => Ok(None),
        }
    }
}
