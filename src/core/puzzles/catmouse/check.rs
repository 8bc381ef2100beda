//! Judging decisions by flooding regions, with nothing taken from the solver.
//!
//! A region only ever passes from unclaimed, to looped, to the cat's, or from unclaimed to the
//! mouse's. So each room is flooded a few times at most, however many walls are proposed.

use serde_json::json;

use super::draw::{self, Floor};
use super::wall::{Decision, Homes, Proposals, Wall};
use crate::core::budget::OutOfTime;
use crate::core::grid::{Direction, Grid};
use crate::core::puzzle::{Judgement, MAX_TITLE_LINES, Terms};
use crate::core::text::{Finding, Line, Span, Text, counted};

fn is_decision(byte: &u8) -> bool {
    b"CXDKcxdk".contains(byte)
}

/// The part of a line that holds decisions: all of it, or what follows a repeated proposal or a number.
fn decisions_in(line: Line<'_>) -> Option<Line<'_>> {
    let is_separator = |c: char| c.is_whitespace() || ",;\"'[]".contains(c);
    let mut words = line.text.split(is_separator).filter(|word| !word.is_empty());
    let is_letters = |word: &str| word.bytes().all(|byte| is_decision(&byte));
    if line.text.trim_start_matches(is_separator).starts_with(|c: char| c.is_ascii_digit() || c == '(') {
        let text = line.text.trim_end_matches(is_separator);
        let last = words.next_back().filter(|last| last.len() == 1 && is_letters(last) && words.next().is_some())?;
        return Some(Line { start: line.start + text.len() - 1, text: last }).filter(|_| text.len() < 40);
    }
    // A lone letter that is no decision is a wrong decision, not a title.
    let is_lone_letter = |word: &str| word.len() == 1 && word.starts_with(|c: char| c.is_ascii_alphabetic());
    words.all(|word| is_letters(word) || is_lone_letter(word)).then_some(line)
}

/// Each letter of an answer in upper case, and its offset.
pub fn letters<'t>(lines: impl Iterator<Item = Line<'t>>) -> impl Iterator<Item = (u8, usize)> {
    let letters = |line: Line<'t>| line.text.bytes().zip(line.start..).filter(|(byte, _)| byte.is_ascii_alphabetic());
    lines.filter_map(decisions_in).flat_map(letters).map(|(letter, offset)| (letter.to_ascii_uppercase(), offset))
}

/// Whether most of the first lines, titles aside, are decisions.
pub fn begins_with_letters(text: &Text) -> bool {
    let lines = text.sample_lines().filter(|line| !line.text.trim().is_empty()).take(MAX_TITLE_LINES + 10);
    let has_decision = |line: &Line| letters(std::iter::once(*line)).take(4).any(|(letter, _)| is_decision(&letter));
    // An `x` after numbers is the space of a 15-puzzle, and a first decision is hardly ever X.
    let mut data = lines.skip_while(|line| !has_decision(line)).take(10).peekable();
    let is_x = data.peek().is_some_and(|line| letters(std::iter::once(*line)).all(|(letter, _)| letter == b'X'));
    let (with, without): (Vec<_>, Vec<_>) = data.partition(has_decision);
    let count = letters(with.iter().copied()).take(10).count();
    !is_x && count > without.len()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// Not the mouse's or the cat's, and perhaps with a loop that nobody has looked for yet.
    Nobody,
    Looped,
    Mouse,
    Cat,
}

struct Referee {
    owners: Grid<Owner>,
    is_open: Vec<bool>,
}

impl Referee {
    fn new(side: usize) -> Self {
        let (mut owners, homes) = (Grid::filled(side, side, Owner::Nobody), Homes::new(side));
        (owners.cells_mut()[homes.mouse], owners.cells_mut()[homes.cat]) = (Owner::Mouse, Owner::Cat);
        Self { owners, is_open: vec![false; 2 * side * side] }
    }

    /// Gives the region of `room` to `owner`, and tells whether it holds a loop.
    fn flood(&mut self, room: usize, owner: Owner) -> bool {
        let (mut stack, mut rooms, mut doorways) = (vec![room as u32], 0, 0);
        self.owners.cells_mut()[room] = owner;
        while let Some(here) = stack.pop().map(|room| self.owners.point(room as usize)) {
            rooms += 1;
            for direction in Direction::ALL {
                let is_open =
                    Wall::new(here, direction, self.owners.width()).is_some_and(|wall| self.is_open[wall.index()]);
                let Some(next) = self.owners.step(here, direction).filter(|_| is_open) else { continue };
                doorways += 1;
                if std::mem::replace(&mut self.owners[next], owner) != owner {
                    stack.push(self.owners.offset(next) as u32);
                }
            }
        }
        doorways / 2 >= rooms
    }

    /// The decision, and the rule that gives it.
    fn rule(&mut self, wall: Wall) -> (Decision, &'static str) {
        const JOINS_LOOP: (Decision, &str) = (Decision::Loop, "the mouse's region would join one that holds a loop");
        let side = self.owners.width();
        let mut rooms = wall.rooms(side).map(|room| (self.owners.cells()[room], room));
        rooms.sort_by_key(|&(owner, _)| owner as u8);
        match rooms {
            [(Owner::Mouse, _), (Owner::Cat, _)] => return (Decision::Cat, "the cat could then reach the mouse"),
            [(Owner::Mouse, _), (Owner::Mouse, _)] => {
                return (Decision::Loop, "the mouse can reach both rooms already, so its region would hold a loop");
            }
            [(Owner::Looped, _), (Owner::Mouse, _)] => return JOINS_LOOP,
            [(weaker, room), (stronger, _)] if weaker != stronger => {
                let has_loop = self.flood(room, stronger);
                if has_loop && stronger == Owner::Mouse {
                    self.flood(room, Owner::Looped);
                    return JOINS_LOOP;
                }
            }
            _ => {}
        }
        self.is_open[wall.index()] = true;
        if self.owners.cells()[Homes::new(side).food] == Owner::Mouse {
            (Decision::Done, "the wall may go, and the mouse can then reach the food")
        } else {
            (
                Decision::Knock,
                "it brings neither the cat nor a loop to the mouse, and the mouse cannot reach the food yet",
            )
        }
    }
}

pub fn judge(proposals: &Proposals, answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let (side, asked) = (proposals.side, proposals.walls.len());
    if asked > 0 && !letters(answer.lines()).any(|(letter, _)| is_decision(&letter)) {
        let why = Finding::new("no-data", "no decision was found");
        return Ok(Judgement::unreadable(why.mend("write one of C, X, D, K for each proposal")));
    }
    let (mut judgement, mut referee, mut given) = (Judgement::new(), Referee::new(side), letters(answer.lines()));
    let (mut right, mut first_wrong) = (0, None);
    for (index, &wall) in proposals.walls.iter().enumerate() {
        terms.budget.check_at(index)?;
        let ((decision, why), letter) = (referee.rule(wall), given.next());
        if letter.is_some_and(|(letter, _)| letter == decision as u8) {
            right += 1;
            continue;
        }
        let is_first = first_wrong.get_or_insert(index) == &index;
        judgement.find(|| {
            let [a, b] = wall.points(side);
            let which = format!(
                "decision {} of {asked}, on the wall between rooms {} {} and {} {},",
                index + 1,
                a.row,
                a.col,
                b.row,
                b.col
            );
            // The first fault always says why, or nothing could be learnt from it.
            let truth = if terms.show_expected {
                format!("; it is {}, as {why}", char::from(decision as u8))
            } else if is_first {
                format!(": {why}")
            } else {
                String::new()
            };
            match letter {
                Some((letter, at)) => {
                    Finding::new("wrong-decision", format!("{which} is not {}{truth}", char::from(letter)))
                        .at(Span::new(at, at + 1))
                }
                None => Finding::new("missing-decision", format!("{which} is missing{truth}")).at(answer.end()),
            }
        });
        if letter.is_none() {
            break;
        }
    }
    if let Some((_, at)) = given.next() {
        let message = format!("there are {}, so this decision is one too many", counted(asked, "proposal"));
        judgement.find(|| Finding::new("surplus-decision", message).at(Span::new(at, at + 1)));
    }
    let mut judgement = judgement.all_or_nothing(format!("all {} right", counted(asked, "decision")));
    judgement.details = json!({ "right": right, "of": asked, "first_wrong": first_wrong.map(|index| index + 1) });
    let title = first_wrong
        .map_or(format!("Answer: {}", judgement.verdict()), |index| format!("The maze before decision {}", index + 1));
    judgement.scene = Some(draw::canvas(title, side).map(|canvas| {
        let earlier = proposals.walls[..first_wrong.unwrap_or(asked)].iter().copied();
        let floor = Floor::new(side, earlier.filter(|wall| referee.is_open[wall.index()]));
        floor.draw(canvas).with_faults(first_wrong.map(|index| draw::cell_of(proposals.walls[index], side)))
    }));
    Ok(judgement)
}
