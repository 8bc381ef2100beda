//! What the unit tests share.

use std::sync::Arc;

pub use puzzledrop_testing::*;

use crate::budget::Budget;
use crate::job;
use crate::puzzle::{AnyChecker, Content, Explanation, Judgement, Problem, Puzzle, Role, Terms};
use crate::text::{Finding, Text};

fn read_problem(puzzle: &dyn Puzzle, text: &Text) -> Result<Arc<dyn Problem>, Finding> {
    let Content::Problem(problem) = puzzle.read(text, Some(Role::Problem), &Budget::unlimited()).unwrap().content
    else {
        panic!("a problem was asked for")
    };
    problem
}

pub fn read(puzzle: &dyn Puzzle, problem: &str) -> Arc<dyn Problem> {
    read_problem(puzzle, &Text::from(problem)).unwrap_or_else(|why| panic!("{why:?} in\n{problem}"))
}

/// The code and the line of the refusal.
pub fn refused(puzzle: &dyn Puzzle, problem: &str) -> (&'static str, usize) {
    let text = Text::from(problem);
    let Err(finding) = read_problem(puzzle, &text) else { panic!("read\n{problem}") };
    (finding.code, text.line_number(finding.span.unwrap().start))
}

/// What a text is by its content, if it is of this kind.
pub fn role(puzzle: &dyn Puzzle, saved: &str) -> Role {
    puzzle.read(&Text::from(saved), None, &Budget::unlimited()).unwrap().role()
}

pub fn solved(puzzle: &dyn Puzzle, problem: &str) -> String {
    let mut written = Vec::new();
    read(puzzle, problem).solve(&Budget::unlimited()).unwrap().write(&mut written, false).unwrap();
    String::from_utf8(written).unwrap()
}

pub fn explained(puzzle: &dyn Puzzle, problem: &str) -> Explanation {
    read(puzzle, problem).solve(&Budget::unlimited()).unwrap().explain(&Budget::unlimited())
}

/// The final judgement, with the leftover lines weighed.
pub fn judged(puzzle: &dyn Puzzle, problem: &str, answer: &str) -> Judgement {
    judged_text(puzzle, Some(&*read(puzzle, problem)), &Text::from(answer))
}

pub fn judged_alone(puzzle: &dyn Puzzle, answer: &str) -> Judgement {
    judged_text(puzzle, None, &Text::from(answer))
}

pub fn judged_text(puzzle: &dyn Puzzle, problem: Option<&dyn Problem>, text: &Text) -> Judgement {
    let budget = Budget::unlimited();
    let Content::Answer(answer) = puzzle.read(text, Some(Role::Answer), &budget).unwrap().content else {
        panic!("an answer was asked for")
    };
    let judge =
        |checker: &dyn AnyChecker| job::judge(puzzle.about(), checker, &*answer, text, &Terms::open(&budget)).unwrap();
    match problem {
        Some(problem) => judge(problem),
        None => answer.own_checker(text).unwrap().map_or_else(Judgement::unreadable, |own| judge(&*own)),
    }
}

/// The code, line and column of the first finding.
pub fn first_fault(judgement: &Judgement, answer: &str) -> (&'static str, usize, usize) {
    let finding = judgement.findings.first().unwrap_or_else(|| panic!("no finding in\n{answer}"));
    let position = Text::from(answer).position(finding.span.unwrap().start);
    (finding.code, position.line, position.column)
}
