//! Judging a painted board by counting what each cell sees.

use serde_json::json;

use super::board::{Board, Given, MAX_SIDE, grades};
use super::draw::{self, RED};
use super::parse::no_cell;
use crate::grid::{Grid, Point};
use crate::puzzle::{Convention, Judgement, Terms};
use crate::text::{Finding, Span, Text, Token, counted};

type Rows = Vec<Vec<Token>>;

/// The last grid of an answer, since a program may print the problem first.
fn last_grid(answer: &Text, is_one_cell: bool) -> Result<Rows, Finding> {
    let (mut rows, mut grid, mut is_closed) = (answer.rows(), Ok(Rows::new()), false);
    while let Some(row) = rows.next_row() {
        let is_whole = grid.as_ref().is_ok_and(|grid| grid.first().is_some_and(|first| grid.len() >= first.len()));
        if row.is_prose() || (row.tokens.len() == 1 && !is_one_cell) {
            // A rule between rows leaves a grid open, and a heading or a size line ends it.
            is_closed |= is_whole || row.line().text.contains(char::is_alphanumeric);
            continue;
        }
        if is_whole || is_closed {
            // A stray line of numbers below a whole grid is no new grid.
            let width = grid.as_ref().ok().and_then(|grid| grid.first()).map(Vec::len);
            let goes_on = row.following().next_row().is_some_and(|next| !next.is_prose());
            if is_whole && !goes_on && width != Some(row.tokens.len()) {
                continue;
            }
            (grid, is_closed) = (Ok(Rows::new()), false);
        }
        if let Some(word) = row.tokens.iter().find(|token| token.number.is_none()) {
            grid = grid.and(Err(no_cell(&row, word)));
        } else if let Some(grid) = grid.as_mut().ok().filter(|grid| grid.len() <= MAX_SIDE) {
            grid.push(row.tokens.to_vec());
        }
    }
    grid
}

/// The side that an answer shows, if it has a grid at all.
pub fn side(answer: &Text) -> Option<usize> {
    let width = |is_one_cell| last_grid(answer, is_one_cell).ok()?.first().map(Vec::len);
    width(false).or_else(|| width(true))
}

pub fn judge(board: &Board, answer: &Text, terms: &Terms) -> Judgement {
    let side = board.width();
    let rows = match last_grid(answer, side == 1) {
        Ok(rows) if !rows.is_empty() => rows,
        Ok(_) => {
            return Judgement::unreadable(
                Finding::new("no-data", "no painted board was found")
                    .mend("print -1 for each red cell, and each blue cell's grade"),
            );
        }
        Err(why) => return Judgement::unreadable(why),
    };
    let mut judgement = Judgement::new();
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
    if board.points().any(|at| printed[at] == 0 && seen[at] == 0) && terms.allow(Convention::LoneBlue) {
        judgement.add_convention(Convention::LoneBlue);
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
        (_, 0) if terms.allow(Convention::LoneBlue) => None,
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
