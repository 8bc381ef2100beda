//! Judging a painted board by counting what each cell sees.

use serde_json::json;

use super::board::{Board, Given, grades};
use super::draw::{self, RED};
use super::read::{Block, Cell, PaintedGrids, Value};
use super::{LONE_BLUE, words};
use crate::budget::OutOfTime;
use crate::grid::{Direction, Grid, Point};
use crate::puzzle::{Conflict, Judgement, Score, Terms};
use crate::text::{Finding, Text, counted, listed};

/// The last grid of the board's size is the answer, unless it merely repeats the problem.
pub fn judge(board: &Board, answer: &PaintedGrids, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let side = board.width();
    let lone_cell = answer.lone_cell.iter().filter(|_| side == 1);
    let of_this_width = || answer.blocks.iter().filter(|block| block.width() == side).chain(lone_cell.clone());
    let attempts: Vec<&Block> = of_this_width().filter(|block| !is_copy_of(board, block)).collect();
    let chosen = attempts.iter().copied().rfind(|block| block.is_square()).or(attempts.last().copied());
    let other_size = || answer.blocks.iter().rfind(|block| block.width() != side && block.is_painted());
    let Some(chosen) = chosen.or_else(other_size).or_else(|| of_this_width().last()) else {
        let why = Finding::new("no-data", "no painted board was found");
        return Ok(Judgement::unreadable(why.hint("print -1 for each red cell, and each blue cell's grade")));
    };
    // A `.` in an answer may stand for a colour as well as for an empty cell.
    let is_unclear = |cell: &&Cell| !matches!(cell.value, Value::Number(_));
    if let Some(cell) = chosen.cells().find(is_unclear) {
        return Ok(Judgement::unreadable(cell.refusal(text)));
    }
    if let Some(row) = chosen.unclear_row {
        let why = Finding::new("unread-data", "this row shares its line with other text, so its cells are not certain");
        return Ok(Judgement::unreadable(why.at(row).hint("print each row on a line of its own")));
    }
    let mut judgement = judge_block(board, chosen, terms);
    let terms = &Terms { wants_picture: false, ..*terms };
    let is_right = judgement.verdict().is_right();
    // A board may have many solutions, and a program may list them. It may not hedge.
    for &other in attempts.iter().filter(|other| other.is_painted() && !std::ptr::eq(**other, chosen)) {
        terms.budget.check()?;
        if judge_block(board, other, terms).verdict().is_right() != is_right {
            let why = Finding::new("two-answers", "the file holds both a right painting and a wrong one");
            judgement.conflicts.push(Conflict::Possible(why.at(other.row_span(0)).hint("print the final one only")));
            break;
        }
    }
    judgement.conflicts.extend(row_too_many(board, chosen, terms));
    Ok(judgement)
}

/// How many of the board's clues stand in the grid that keeps most of them. `None` if the answer has no grid.
pub fn clues_kept(board: &Board, answer: &PaintedGrids) -> Option<Score> {
    let is_clue = |given: &Given| *given != Given::Empty;
    let kept_in = |block: &Block| {
        let rows = block.rows.iter().zip(board.cells().chunks(board.width()));
        let cells = rows.flat_map(|(printed, given)| printed.iter().zip(given));
        cells.filter(|&(cell, given)| is_clue(given) && is_as_given(cell, *given)).count()
    };
    let kept = answer.blocks.iter().map(|block| if block.width() == board.width() { kept_in(block) } else { 0 });
    let clues = board.cells().iter().filter(|given| is_clue(given)).count();
    Some(Score { right: kept.max()? as u64, of: clues as u64 })
}

fn is_as_given(cell: &Cell, given: Given) -> bool {
    match given {
        Given::Red => cell.is_red(),
        Given::Empty => cell.is_empty(),
        Given::Blue(grade) => i32::try_from(grade).is_ok_and(|grade| cell.value == Value::Number(grade)),
    }
}

fn is_copy_of(board: &Board, block: &Block) -> bool {
    block.is_square()
        && !block.is_painted()
        && block.cells().zip(board.cells()).all(|(cell, &given)| is_as_given(cell, given))
}

/// A right painting with one more line of small numbers: that may be a row too many, or other output.
fn row_too_many(board: &Board, block: &Block, terms: &Terms) -> Option<Conflict> {
    let side = board.width();
    let is_stray = |&row: &usize| {
        let mut rest = block.clone();
        let has_red = rest.rows.remove(row).iter().any(Cell::is_red);
        !has_red && judge_block(board, &rest, terms).verdict().is_right()
    };
    let stray = [0, side].into_iter().filter(|_| block.rows.len() == side + 1).find(is_stray)?;
    let why =
        Finding::new("wrong-size", "the painting is right without this line, which may or may not be a row of it");
    Some(Conflict::Possible(why.at(block.row_span(stray)).hint("print nothing but the board's rows together")))
}

fn wrong_size(side: usize, block: &Block) -> Option<Finding> {
    let (row, has) = match block.rows.iter().position(|row| row.len() != side) {
        Some(row) => (row, format!("this row has {}", counted(block.rows[row].len(), "number"))),
        None if block.rows.len() == side => return None,
        None => (block.rows.len() - 1, format!("this grid has {}", counted(block.rows.len(), "row"))),
    };
    Some(Finding::new("wrong-size", format!("{has}, but the board is {side}x{side}")).at(block.row_span(row)))
}

fn judge_block(board: &Board, block: &Block, terms: &Terms) -> Judgement {
    let (side, mut judgement) = (board.width(), Judgement::new());
    if let Some(finding) = wrong_size(side, block) {
        judgement.find(|| finding);
        return judgement.all_or_nothing(String::new());
    }
    let printed = Grid::from_fn(side, side, |at| match block.rows[at.row][at.col].value {
        Value::Number(number) => number.into(),
        Value::Placeholder | Value::Unknown => 0,
    });
    let seen = grades(&Grid::from_fn(side, side, |at| printed[at] >= 0));
    let faults_by = |rule: &dyn Fn(Point) -> Option<(&'static str, String)>| {
        board.points().filter_map(|at| Some((at, rule(at)?))).collect::<Vec<_>>()
    };
    // A cell of the wrong colour upsets the grades around it, so those are looked at last.
    let mut faults = faults_by(&|at| colour_fault(board[at], printed[at], seen[at], terms));
    let has_right_colours = faults.is_empty();
    if has_right_colours {
        faults = faults_by(&|at| grade_fault(board[at], printed[at], seen[at]));
    }
    for (at, (code, why)) in &faults {
        let span = block.rows[at.row][at.col].span;
        judgement.find(|| {
            let evidence =
                if has_right_colours && seen[*at] > 0 { format!(": {}", views(&printed, *at)) } else { String::new() };
            Finding::new(code, format!("the cell in {} {why}{evidence}", at.place())).at(span)
        });
    }
    if board.points().any(|at| printed[at] == 0 && seen[at] == 0) && terms.allow(LONE_BLUE) {
        judgement.add_convention(LONE_BLUE);
    }
    let mut judgement = judgement.all_or_nothing(format!("the {side}x{side} painting keeps the rules"));
    judgement.details = json!({ "side": side, "faulty_cells": faults.len() });
    if terms.wants_picture {
        let scene = draw::scene(format!("Answer: {}", judgement.verdict()), board, Some(&printed));
        judgement.scene = Some(scene.map(|scene| scene.with_faults(faults.iter().map(|&(at, _)| at))));
    }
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
        (_, 0) if terms.allow(LONE_BLUE) => None,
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

/// Such as "2 to its right and 1 above it". It walks four lines, so it is asked only for a finding that is made.
fn views(painting: &Grid<i64>, at: Point) -> String {
    listed(Direction::ALL.into_iter().filter_map(|direction| {
        let line = std::iter::successors(painting.step(at, direction), |&from| painting.step(from, direction));
        let count = line.take_while(|&other| painting[other] > RED).count();
        (count > 0).then(|| format!("{count} {}", words::side(direction)))
    }))
}
