//! Judging a painted board by counting what each cell sees.

use serde_json::json;

use super::board::{Board, Given, MAX_SIDE, grades};
use super::draw::{self, RED};
use super::parse::no_cell;
use super::search;
use crate::core::budget::OutOfTime;
use crate::core::grid::{Grid, Point};
use crate::core::puzzle::{Judgement, Terms, whole::has_no_solution_line};
use crate::core::text::{Finding, Span, Text, Token, counted};

type Rows = Vec<Vec<Token>>;

/// What an answer holds. A program may print the problem first, or the board after each step.
#[derive(Default)]
struct Grids {
    /// The last square one, and the last other one without a 0 before it.
    last: Option<Rows>,
    earlier: Option<Rows>,
    /// The longest stretch of rows, for telling what is amiss where none is square.
    longest: Rows,
    bad_cell: Option<Finding>,
}

fn numbers(rows: &Rows) -> impl Iterator<Item = Option<i64>> {
    rows.iter().flatten().map(|token| token.number)
}

impl Grids {
    fn read(answer: &Text, is_one_cell: bool) -> Self {
        let (mut rows, mut grids, mut stretch) = (answer.rows(), Self::default(), Rows::new());
        while let Some(row) = rows.next_row() {
            if row.is_prose() || (row.tokens.len() == 1 && !is_one_cell) {
                // A rule between rows leaves a grid open, and a heading or a size line ends it.
                if row.line().text.contains(char::is_alphanumeric) {
                    grids.take(std::mem::take(&mut stretch));
                }
            } else if let Some(word) = row.tokens.iter().find(|token| token.number.is_none()) {
                grids.bad_cell.get_or_insert_with(|| no_cell(&row, word));
            } else {
                stretch.push(row.tokens.to_vec());
                if stretch.len() >= 4 * MAX_SIDE && stretch.len().is_multiple_of(row.tokens.len()) {
                    grids.take(std::mem::take(&mut stretch));
                }
            }
        }
        grids.take(stretch);
        grids
    }

    /// Stray lines of numbers above and below a grid are of another width, or number its columns.
    fn take(&mut self, stretch: Rows) {
        for mut alike in stretch.chunk_by(|a, b| a.len() == b.len()) {
            let side = alike[0].len();
            if alike.len() == side + 1 && alike[0].windows(2).all(|pair| pair[0].number < pair[1].number) {
                alike = &alike[1..];
            }
            for grid in alike.chunks(side).filter(|_| alike.len().is_multiple_of(side)).map(<[_]>::to_vec) {
                let is_rival = |last: &Rows| {
                    last.len() == side
                        && side > 1
                        && numbers(last).all(|cell| cell != Some(0))
                        && numbers(last).ne(numbers(&grid))
                };
                self.earlier = self.last.take().filter(is_rival).or(self.earlier.take());
                self.last = Some(grid);
            }
        }
        if stretch.len() > self.longest.len() {
            self.longest = stretch;
        }
    }

    fn rows(&self) -> &Rows {
        self.last.as_ref().unwrap_or(&self.longest)
    }
}

/// The side that an answer shows, if it has a grid at all.
pub fn side(answer: &Text) -> Option<usize> {
    let width = |is_one_cell| Grids::read(answer, is_one_cell).rows().first().map(Vec::len);
    width(false).or_else(|| width(true))
}

pub fn judge(board: &Board, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let grids = Grids::read(answer, board.width() == 1);
    let is_painted = grids.last.as_ref().is_some_and(|last| numbers(last).all(|cell| cell != Some(0)));
    let two_answers = || {
        Judgement::unreadable(
            Finding::new("two-answers", "the file gives more than one answer").mend("print the final one only"),
        )
    };
    if has_no_solution_line(answer) {
        if is_painted && judge_rows(board, grids.rows(), terms).verdict().is_right() {
            return Ok(two_answers());
        }
        // The one claim that no look at the answer can settle.
        return Ok(Judgement::on_giving_up(search::solve(board, terms.budget)?.is_some()));
    }
    Ok(match &grids {
        Grids { last: None, bad_cell: Some(why), .. } => Judgement::unreadable(why.clone()),
        _ if grids.rows().is_empty() => Judgement::unreadable(
            Finding::new("no-data", "no painted board was found")
                .mend("print -1 for each red cell, and each blue cell's grade"),
        ),
        Grids { earlier, .. } => {
            let judgement = judge_rows(board, grids.rows(), terms);
            // A board may have many solutions, and a program may list them.
            let agrees = |earlier: &Rows| {
                judge_rows(board, earlier, terms).verdict().is_right() == judgement.verdict().is_right()
            };
            if earlier.as_ref().is_none_or(agrees) { judgement } else { two_answers() }
        }
    })
}

fn judge_rows(board: &Board, rows: &Rows, terms: &Terms) -> Judgement {
    let (side, mut judgement) = (board.width(), Judgement::new());
    let extent = |row: &[Token]| Span::new(row[0].span().start, row[row.len() - 1].span().end);
    if let Some(row) = rows.iter().find(|row| row.len() != side).or(rows.last().filter(|_| rows.len() != side)) {
        let has = if row.len() == side {
            format!("this grid has {}", counted(rows.len(), "row"))
        } else {
            format!("this row has {}", counted(row.len(), "number"))
        };
        judgement.find(|| Finding::new("wrong-size", format!("{has}, but the board is {side}x{side}")).at(extent(row)));
        return judgement.all_or_nothing(String::new());
    }
    let printed = Grid::from_fn(side, side, |at| rows[at.row][at.col].number.unwrap_or(0));
    let seen = grades(&Grid::from_fn(side, side, |at| printed[at] >= 0));
    let faults_by = |rule: &dyn Fn(Point) -> Option<(&'static str, String)>| {
        board.points().filter_map(|at| Some((at, rule(at)?))).collect::<Vec<_>>()
    };
    // A cell of the wrong colour upsets the grades around it, so those are looked at last.
    let mut faults = faults_by(&|at| colour_fault(board[at], printed[at], seen[at], terms));
    if faults.is_empty() {
        faults = faults_by(&|at| grade_fault(board[at], printed[at], seen[at]));
    }
    for (at, (code, why)) in &faults {
        let span = rows[at.row][at.col].span();
        judgement.find(|| {
            Finding::new(code, format!("the cell in row {}, column {} {why}", at.row + 1, at.col + 1)).at(span)
        });
    }
    if board.points().any(|at| printed[at] == 0 && seen[at] == 0) && terms.allow(crate::core::puzzles::ohno::LONE_BLUE)
    {
        judgement.add_convention(crate::core::puzzles::ohno::LONE_BLUE);
    }
    let mut judgement = judgement.all_or_nothing(format!("the {side}x{side} painting keeps the rules"));
    judgement.details = json!({ "side": side, "faulty_cells": faults.len() });
    let scene = draw::scene(format!("Answer: {}", judgement.verdict()), board, Some(&printed));
    judgement.scene = Some(scene.map(|scene| scene.with_faults(faults.iter().map(|&(at, _)| at))));
    judgement
}

fn colour_fault(given: Given, printed: i64, seen: u32, terms: &Terms) -> Option<(&'static str, String)> {
    match (given, printed) {
        (Given::Red, RED) => None,
        (Given::Red, _) => Some(("changed-clue", "is red in the problem, and must stay -1".to_owned())),
        (Given::Blue(grade), _) if printed != i64::from(grade) => {
            Some(("changed-clue", format!("is {grade} in the problem, and must stay so")))
        }
        _ if printed < RED => Some(("bad-cell", "is neither -1 nor a grade".to_owned())),
        (_, 0) if seen > 0 => Some(("unpainted", "is still 0: paint it red (-1), or blue with its grade".to_owned())),
        (_, 0) if terms.allow(crate::core::puzzles::ohno::LONE_BLUE) => None,
        (Given::Empty, 0..) if seen == 0 => {
            Some(("lone-blue", "is blue but sees no other, so it must be red".to_owned()))
        }
        _ => None,
    }
}

fn grade_fault(given: Given, printed: i64, seen: u32) -> Option<(&'static str, String)> {
    let sees = || counted(seen as usize, "blue cell");
    match given {
        _ if printed == RED || printed == i64::from(seen) => None,
        Given::Blue(grade) => Some(("clue-unmet", format!("must see {grade}, but sees {} in this painting", sees()))),
        _ => Some(("wrong-grade", format!("says {printed}, but sees {} in this painting", sees()))),
    }
}
