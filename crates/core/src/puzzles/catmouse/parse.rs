//! Reading wall proposals.

use super::letters::letters_of;
use super::plain;
use super::wall::{BY_LETTER, MAX_SIDE, Proposals, Wall, is_decision};
use crate::budget::{Budget, OutOfTime};
use crate::grid::{Direction, Point};
use crate::puzzle::{Likeness, MAX_TITLE_LINES, Memo, Stop, past_limit};
use crate::text::{Finding, Line, Row, Span, Text, Token, WordList, counted, excerpt, read_pieces};

const MISNAMED_DIRECTIONS: &WordList = &WordList::new("u d l r up down left right");

#[inline(always)]
fn direction(word: &[u8]) -> Option<Direction> {
    match word {
        [letter] => BY_LETTER[usize::from(*letter)],
        _ => ["east", "south", "west", "north"]
            .iter()
            .position(|name| word.eq_ignore_ascii_case(name.as_bytes()))
            .map(|at| Direction::ALL[at]),
    }
}

fn is_proposal(row: &Row) -> bool {
    matches!(row.tokens, [r, c, way] if r.number.and(c.number).is_some() && direction(row.bytes(way)).is_some())
}

/// Whether the first rows that name a cell mostly go on with something that is no direction, even a misnamed one.
fn is_other_list(text: &Text) -> bool {
    let (mut rows, mut proposals, mut others) = (text.rows(), 0, 0);
    for _ in 0..2 * MAX_TITLE_LINES {
        let Some(row) = rows.next_values() else { break };
        let [r, c, way] = row.tokens else { continue };
        if is_proposal(&row) || (r.number.and(c.number).is_some() && MISNAMED_DIRECTIONS.contains(row.word(way))) {
            proposals += 1;
        } else if r.number.and(c.number).is_some() {
            others += 1;
        }
    }
    others > proposals.max(1)
}

/// The start of a problem: the line with the side and the count, and the first proposal.
pub struct Opening {
    pub likeness: Likeness,
    header: Option<[Token; 2]>,
    first_proposal: Option<Span>,
}

impl Opening {
    /// Titles may hold two numbers too, so the header is the last such line above the first proposal.
    /// Unless the text `is_expected` to be of this kind, only its first lines are looked at.
    pub fn find(text: &Text, is_expected: bool, budget: &Budget) -> Result<Self, OutOfTime> {
        let (mut rows, mut opening) =
            (text.rows(), Self { likeness: Likeness::None, header: None, first_proposal: None });
        let (mut follows_header, mut has_plain_header) = (false, false);
        for round in 0..if is_expected { usize::MAX } else { MAX_TITLE_LINES + 3 } {
            let Some(row) = rows.next_values() else {
                let announces_none = follows_header && opening.header.is_some_and(|[_, count]| count.number == Some(0));
                opening.likeness = if announces_none { Likeness::Faint } else { Likeness::None };
                break;
            };
            row.line().check_budget(round, budget)?;
            let has_bad_direction = follows_header
                && matches!(row.tokens, [r, c, way] if r.number.and(c.number).is_some() && row.bytes(way)[0].is_ascii_alphabetic());
            if is_proposal(&row) || has_bad_direction {
                (opening.likeness, opening.first_proposal) =
                    (if is_other_list(text) { Likeness::None } else { Likeness::Evident }, Some(row.span()));
                break;
            }
            let is_plain = row.label().is_none();
            follows_header = false;
            match *row.tokens {
                // A first proposal that lost its direction must not pass for the header.
                [_, _] if row.is_numbers() && has_plain_header && is_plain && opening.counts_proposals(&row) => {}
                [side, count] if row.is_numbers() && (is_plain || !has_plain_header) => {
                    (opening.header, follows_header, has_plain_header) = (Some([side, count]), true, is_plain);
                }
                _ => {}
            }
        }
        Ok(opening)
    }

    /// Whether the header so far has the number of rows from `row` on as its count.
    fn counts_proposals(&self, row: &Row) -> bool {
        let count = self.header.and_then(|[_, count]| usize::try_from(count.number?).ok()).unwrap_or(0);
        let mut following = row.following();
        let proposals = std::iter::from_fn(|| following.next_row().filter(is_proposal).map(drop)).take(count).count();
        proposals + 1 == count
    }

    pub fn is_found(&self) -> bool {
        self.likeness > Likeness::None
    }
}

/// The first line: how many rooms each way, and how many proposals.
struct Header {
    side: usize,
    count: Token,
}

fn header(opening: &Opening, text: &Text) -> Result<Header, Finding> {
    let Some([side, count]) = opening.header else {
        let finding =
            Finding::new("no-data", "the first line should give the side of the grid and the number of proposals");
        return Err(finding.at(opening.first_proposal.unwrap_or(text.end())).hint("begin with a line such as `4 19`"));
    };
    match side.number.map(usize::try_from) {
        Some(Ok(side @ 2..=MAX_SIDE)) => Ok(Header { side, count }),
        Some(Ok(2..)) => Err(past_limit(format!("the side is past the limit of {MAX_SIDE} rooms")).at(side.span())),
        _ => Err(Finding::new("bad-size", "the cat and the mouse need a side of 2 or more").at(side.span())),
    }
}

/// The problem, and whether the text holds decisions too, which makes it a program's output.
pub fn proposals(text: &Text, opening: &Opening, budget: &Budget) -> (Result<Proposals, Stop>, bool) {
    let header = match header(opening, text) {
        Ok(header) => header,
        Err(why) => match has_decisions(text, budget) {
            Ok(has_decisions) => return (Err(why.into()), has_decisions),
            Err(late) => return (Err(late.into()), false),
        },
    };
    let pieces = text.pieces(header.count.span().end, "\n");
    let stretches = read_pieces(&pieces, |piece| Stretch::read(text, piece, header.side, budget));
    let has_decisions = stretches.iter().any(|stretch| stretch.has_decisions);
    (join(stretches, &header, text), has_decisions)
}

fn has_decisions(text: &Text, budget: &Budget) -> Result<bool, OutOfTime> {
    for (round, line) in text.lines().enumerate() {
        line.check_budget(round, budget)?;
        if holds_decision(line) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn holds_decision(line: Line) -> bool {
    letters_of(line).is_some_and(|(part, _)| part.text.bytes().any(is_decision))
}

fn join(stretches: Vec<Stretch>, &Header { side, count }: &Header, text: &Text) -> Result<Proposals, Stop> {
    let mut walls = Vec::with_capacity(stretches.iter().map(|stretch| stretch.walls.len()).sum());
    let mut proposed = vec![0_u64; (2 * side * side).div_ceil(64)];
    for stretch in stretches {
        for &wall in &stretch.walls {
            let (word, bit) = (&mut proposed[wall.index() / 64], 1 << (wall.index() % 64));
            if *word & bit != 0 {
                return Err(repeated(text, wall, side).into());
            }
            *word |= bit;
        }
        stretch.fault.map_or(Ok(()), Err)?;
        walls.extend(stretch.walls);
    }
    if count.number.map(usize::try_from) != Some(Ok(walls.len())) {
        let (said, found) = (excerpt(text.slice(count.span())), counted(walls.len(), "proposal"));
        let finding = Finding::new("count-mismatch", format!("the first line says {said}, but the file holds {found}"));
        return Err(finding
            .at(count.span())
            .hint(format!("add what is missing, or write {} here", walls.len()))
            .into());
    }
    Ok(Proposals { side, walls, rulings: Memo::default() })
}

/// One piece of the file, up to its first fault.
struct Stretch {
    walls: Vec<Wall>,
    fault: Option<Stop>,
    has_decisions: bool,
}

impl Stretch {
    fn read(text: &Text, piece: Span, side: usize, budget: &Budget) -> Self {
        let (mut rows, walls) = (text.rows_in(piece), Vec::with_capacity((piece.end - piece.start) / 9));
        let mut stretch = Self { walls, fault: budget.check().err().map(Stop::from), has_decisions: false };
        if stretch.fault.is_some() {
            return stretch;
        }
        loop {
            rows.skip_lines(|rest| plain::take_proposals(rest, side, &mut stretch.walls));
            let Some(row) = rows.next_row() else { break };
            match wall(&row, side) {
                Some(wall) => stretch.walls.push(wall),
                None => {
                    // Passing the row itself would make every round of this loop put it in memory.
                    stretch.take_other_line(row.line(), text, side);
                    if stretch.fault.is_some() {
                        break;
                    }
                }
            }
        }
        stretch
    }

    /// The count in the header vouches that a remark is no lost proposal.
    #[cold]
    fn take_other_line(&mut self, line: Line, text: &Text, side: usize) {
        let (mut whole, mut values) = (text.rows_in(line.span()), text.rows_in(line.span()));
        let Some(row) = &whole.next_row() else { return };
        let labelled = values.next_values().filter(|values| values.label().is_some() && is_proposal(values));
        self.has_decisions |= labelled.is_none() && holds_decision(row.line());
        let is_broken_proposal = row.tokens.len() > 1 && row.tokens[..2].iter().all(|token| token.number.is_some());
        let has_slip = row.tokens.len() == 3
            && direction(row.bytes(&row.tokens[2])).is_some()
            && row.tokens[..2].iter().any(|token| token.number.is_some());
        let Some(row) = labelled.as_ref().or((is_broken_proposal || has_slip).then_some(row)) else { return };
        match wall(row, side) {
            Some(wall) => self.walls.push(wall),
            None => self.fault = Some(refusal(row, side).into()),
        }
    }
}

/// Each proposal from the side that it names, which a [`Wall`] does not keep.
pub fn as_written(text: &Text, side: usize) -> Vec<(Point, Direction)> {
    let (mut rows, mut proposals) = (text.rows(), Vec::new());
    while let Some(row) = rows.next_values() {
        if let [r, c, way] = row.tokens {
            let room = coordinate(r, side).zip(coordinate(c, side)).map(|(r, c)| Point::new(r, c));
            proposals.extend(room.zip(direction(row.bytes(way))));
        }
    }
    proposals
}

#[inline(always)]
fn wall(row: &Row, side: usize) -> Option<Wall> {
    let [r, c, way] = row.tokens else { return None };
    Wall::new(Point::new(coordinate(r, side)?, coordinate(c, side)?), direction(row.bytes(way))?, side)
}

#[inline(always)]
fn coordinate(token: &Token, side: usize) -> Option<usize> {
    usize::try_from(token.number?).ok().filter(|&value| value < side)
}

/// Why [`wall`] found none.
#[cold]
fn refusal(row: &Row, side: usize) -> Finding {
    let malformed = |why: String, span| {
        Finding::new("bad-proposal", why).at(span).hint("write a row, a column and one of N, E, S, W")
    };
    let [r, c, way] = row.tokens else { return malformed("this line is no proposal".to_owned(), row.span()) };
    match [r, c].into_iter().find(|token| coordinate(token, side).is_none()) {
        Some(token) if token.number.is_none() => {
            malformed(format!("`{}` is not a number", row.quote(token)), token.span())
        }
        Some(token) => Finding::new("off-grid", format!("{} is off the {side}x{side} grid", row.quote(token)))
            .at(token.span())
            .hint(format!("count rows and columns from 0 to {}", side - 1)),
        None if direction(row.bytes(way)).is_none() => {
            malformed(format!("`{}` is no direction", row.quote(way)), way.span())
        }
        None => Finding::new("outer-wall", "this is an outer wall")
            .at(row.span())
            .hint("propose inner walls only; north is up"),
    }
}

#[cold]
fn repeated(text: &Text, repeated: Wall, side: usize) -> Finding {
    let mut rows = text.rows();
    let walls = std::iter::from_fn(|| rows.next_values().map(|row| (wall(&row, side), row.span())));
    let mut places = walls.filter(|&(wall, _)| wall == Some(repeated)).map(|(_, span)| span);
    let [earlier, later] = [(); 2].map(|()| places.next().unwrap_or(text.end()));
    let message = format!(
        "the wall of line {} was proposed in line {} already",
        text.line_number(later.start),
        text.line_number(earlier.start)
    );
    Finding::new("repeated-wall", message).at(later).hint("propose each wall once, from either side")
}
