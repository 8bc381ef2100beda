//! Reading wall proposals.

use super::wall::{LETTERS, MAX_SIDE, Proposals, Wall};
use crate::core::budget::Budget;
use crate::core::grid::{Direction, Point};
use crate::core::puzzle::{Likeness, MAX_TITLE_LINES, Stop, past_limit};
use crate::core::text::{Finding, Row, Span, Text, Token, counted, excerpt, read_pieces};

const BY_LETTER: [Option<Direction>; 256] = {
    let mut table = [None; 256];
    let mut index = 0;
    while index < LETTERS.len() {
        table[LETTERS[index] as usize] = Some(Direction::ALL[index]);
        table[LETTERS[index].to_ascii_lowercase() as usize] = Some(Direction::ALL[index]);
        index += 1;
    }
    table
};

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

pub fn likeness(text: &Text) -> Likeness {
    let mut rows = text.sample_rows();
    // The count in the row before, if that could be the first line.
    let mut announced = None;
    for _ in 0..MAX_TITLE_LINES + 3 {
        let Some(row) = rows.next_row() else {
            return if announced == Some(0) { Likeness::Faint } else { Likeness::None };
        };
        let has_bad_direction =
            matches!(row.tokens, [r, c, way] if r.number.and(c.number).is_some() && way.number.is_none());
        if is_proposal(&row) || (announced.is_some() && has_bad_direction) {
            return Likeness::Evident;
        }
        announced = match row.tokens {
            [side, count] if side.number.is_some() => count.number,
            _ => None,
        };
    }
    Likeness::None
}

/// The first line: how many rooms each way, and how many proposals.
struct Header {
    side: usize,
    count: i64,
    count_span: Span,
    end: usize,
}

fn header(text: &Text) -> Result<Header, Finding> {
    let mut rows = text.rows();
    let lacks_header = |span| {
        let finding =
            Finding::new("no-data", "the first line should give the side of the grid and the number of proposals");
        finding.at(span).mend("begin with a line such as `4 19`")
    };
    while let Some(row) = rows.next_row() {
        match *row.tokens {
            [side @ Token { number: Some(rooms), .. }, count @ Token { number: Some(proposals), .. }] => {
                return match usize::try_from(rooms) {
                    Ok(rooms @ 2..=MAX_SIDE) => Ok(Header {
                        side: rooms,
                        count: proposals,
                        count_span: count.span(),
                        end: row.line().span().end,
                    }),
                    Ok(2..) => {
                        Err(past_limit(format!("the side is past the limit of {MAX_SIDE} rooms")).at(side.span()))
                    }
                    _ => {
                        Err(Finding::new("bad-size", "the cat and the mouse need a side of 2 or more").at(side.span()))
                    }
                };
            }
            _ if is_proposal(&row) => return Err(lacks_header(row.span())),
            _ => {}
        }
    }
    Err(lacks_header(text.end()))
}

pub fn proposals(text: &Text, budget: &Budget) -> Result<Proposals, Stop> {
    let Header { side, count, count_span, end } = header(text)?;
    let read = read_pieces(&text.pieces(end, "\n"), |piece| stretch(text, piece, side, budget));
    let mut walls = Vec::with_capacity(read.iter().map(|(walls, _)| walls.len()).sum());
    let mut proposed = vec![0_u64; (2 * side * side).div_ceil(64)];
    for (stretch, ending) in read {
        for &wall in &stretch {
            let (word, bit) = (&mut proposed[wall.index() / 64], 1 << (wall.index() % 64));
            if *word & bit != 0 {
                return Err(repeated(text, wall, side).into());
            }
            *word |= bit;
        }
        ending?;
        walls.extend(stretch);
    }
    if usize::try_from(count) != Ok(walls.len()) {
        let (said, found) = (excerpt(text.slice(count_span)), counted(walls.len(), "proposal"));
        let finding = Finding::new("count-mismatch", format!("the first line says {said}, but the file holds {found}"));
        return Err(finding.at(count_span).mend(format!("add what is missing, or write {} here", walls.len())).into());
    }
    Ok(Proposals { side, walls })
}

/// The walls up to the first fault, and that fault.
fn stretch(text: &Text, piece: Span, side: usize, budget: &Budget) -> (Vec<Wall>, Result<(), Stop>) {
    let (mut rows, mut walls) = (text.rows_from(piece.start), Vec::with_capacity((piece.end - piece.start) / 9));
    if let Err(late) = budget.check() {
        return (walls, Err(late.into()));
    }
    while let Some(row) = rows.next_row().filter(|row| row.span().start < piece.end) {
        match wall(&row, side) {
            Some(wall) => walls.push(wall),
            // The count line vouches that a remark is no lost proposal.
            None if row.is_prose() && row.tokens.iter().filter(|token| token.number.is_some()).count() < 2 => {}
            None => return (walls, Err(refusal(&row, side).into())),
        }
    }
    (walls, Ok(()))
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
        Finding::new("bad-proposal", why).at(span).mend("write a row, a column and one of N, E, S, W")
    };
    let [r, c, way] = row.tokens else { return malformed("this line is no proposal".to_owned(), row.span()) };
    match [r, c].into_iter().find(|token| coordinate(token, side).is_none()) {
        Some(token) if token.number.is_none() => {
            malformed(format!("`{}` is not a number", row.quote(token)), token.span())
        }
        Some(token) => Finding::new("off-grid", format!("{} is off the {side}x{side} grid", row.quote(token)))
            .at(token.span())
            .mend(format!("count rows and columns from 0 to {}", side - 1)),
        None if direction(row.bytes(way)).is_none() => {
            malformed(format!("`{}` is no direction", row.quote(way)), way.span())
        }
        None => Finding::new("outer-wall", "this is an outer wall")
            .at(row.span())
            .mend("propose inner walls only; north is up"),
    }
}

#[cold]
fn repeated(text: &Text, repeated: Wall, side: usize) -> Finding {
    let mut rows = text.rows();
    let walls = std::iter::from_fn(|| rows.next_row().map(|row| (wall(&row, side), row.span())));
    let mut places = walls.filter(|&(wall, _)| wall == Some(repeated)).map(|(_, span)| span);
    let [earlier, later] = [(); 2].map(|()| places.next().unwrap_or(text.end()));
    let message = format!(
        "the wall of line {} was proposed in line {} already",
        text.line_number(later.start),
        text.line_number(earlier.start)
    );
    Finding::new("repeated-wall", message).at(later).mend("propose each wall once, from either side")
}
