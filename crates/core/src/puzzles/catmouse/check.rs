//! Judging decisions: one for each proposal, and each of them right.

use std::ops::Range;

use serde_json::json;

use super::draw::{self, Floor};
use super::letters::Letters;
use super::list::LetterList;
use super::referee;
use super::wall::{Proposals, Wall, is_decision};
use crate::budget::OutOfTime;
use crate::puzzle::{Conflict, Judgement, Terms};
use crate::text::{Finding, Text, counted};

pub fn judge(proposals: &Proposals, letters: &Letters, text: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let (side, asked) = (proposals.side, proposals.walls.len());
    let (completed, unclear) = letters.completed(asked).unzip();
    let answer = completed.as_ref().unwrap_or(&letters.list);
    if asked > 0 && !answer.all.iter().any(|&letter| is_decision(letter)) {
        let why = Finding::new("no-data", "no decision was found");
        return Ok(Judgement::unreadable(why.hint("write one of C, X, D, K for each proposal")));
    }
    let given = answer.decisions_for(asked);
    let (mut judgement, rulings) = (Judgement::new(), referee::rulings(proposals, terms.budget)?);
    let (mut right, mut first_wrong) = (0, None);
    for (index, ruling) in rulings.iter().enumerate() {
        terms.budget.check_at(index)?;
        let decision = ruling.decision();
        let at = Some(given.start + index).filter(|at| given.contains(at));
        if at.is_some_and(|at| answer.all[at].eq_ignore_ascii_case(&(decision as u8))) {
            right += 1;
            continue;
        }
        let is_first = *first_wrong.get_or_insert(index) == index;
        let (which, why) = (|| describe(index, asked, proposals.walls[index], side), ruling.reason());
        // The first fault always says why, or nothing could be learnt from it.
        let truth = || match (terms.show_expected, is_first) {
            (true, _) => format!("; it is {}, as {why}", char::from(decision as u8)),
            (false, true) => format!(": {why}"),
            (false, false) => String::new(),
        };
        match at {
            // After a decision that was left out, every later one is out of step and says nothing more.
            Some(_) if !is_first && given.len() != asked => {}
            Some(at) => judgement.find(|| {
                let letter = char::from(answer.all[at].to_ascii_uppercase());
                Finding::new("wrong-decision", format!("{} is not {letter}{}", which(), truth())).at(answer.span(at))
            }),
            None if index == given.len() => judgement
                .find(|| Finding::new("missing-decision", format!("{} is missing{}", which(), truth())).at(text.end())),
            None => {}
        }
    }
    if given.len() > asked {
        let message = format!("there are {}, so this decision is one too many", counted(asked, "proposal"));
        judgement.find(|| Finding::new("surplus-decision", message).at(answer.span(given.start + asked)));
        let expected: Vec<u8> = rulings.iter().map(|ruling| ruling.decision() as u8).collect();
        judgement.conflicts.extend(right_among_others(answer, &expected));
    }
    if let Some(span) = unclear.flatten().filter(|_| first_wrong.is_none()) {
        let why =
            Finding::new("unread-data", "the answer is right if this letter is a decision, but that is not certain");
        judgement.conflicts.push(Conflict::Possible(why.at(span).hint("end each decision with a line break")));
    }
    let mut judgement = judgement.all_or_nothing(format!("all {} right", counted(asked, "decision")));
    judgement.details = json!({ "right": right, "of": asked, "first_wrong": first_wrong.map(|index| index + 1) });
    let title = first_wrong
        .map_or(format!("Answer: {}", judgement.verdict()), |index| format!("The maze before decision {}", index + 1));
    judgement.scene = terms.wants_picture.then(|| {
        draw::canvas(title, side).map(|canvas| {
            let earlier = proposals.walls[..first_wrong.unwrap_or(asked)].iter().zip(rulings);
            let floor =
                Floor::new(side, earlier.filter(|(_, ruling)| ruling.decision().removes()).map(|(&wall, _)| wall));
            floor.draw(canvas).with_faults(first_wrong.map(|index| draw::cell_of(proposals.walls[index], side)))
        })
    });
    Ok(judgement)
}

fn describe(index: usize, asked: usize, wall: Wall, side: usize) -> String {
    let [a, b] = wall.points(side);
    format!("decision {} of {asked}, on the wall between rooms {} {} and {} {},", index + 1, a.row, a.col, b.row, b.col)
}

/// The right decisions, set apart from further letters, may be the answer or one of two.
fn right_among_others(answer: &LetterList, expected: &[u8]) -> Option<Conflict> {
    let is_right = |list: &Range<usize>| answer.all[list.clone()].eq_ignore_ascii_case(expected);
    let list = answer.lists_of(expected.len()).find(is_right)?;
    let other = if list.end < answer.all.len() { list.end } else { 0 };
    let why = Finding::new("two-answers", "the file holds the right decisions, but also others, which begin here");
    Some(Conflict::Possible(why.at(answer.span(other)).hint("print one list of decisions, and no other letters")))
}
