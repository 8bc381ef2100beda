//! Reading maps, and the rules that a map must keep.

use super::map::{Cell, FILCH_REACH, Map, Scenario};
use crate::core::puzzle::{Likeness, MAX_TITLE_LINES, past_limit};
use crate::core::text::{Finding, Row, Span, Text, Token, counted};

pub const MAX_MAPS: usize = 100_000;
const NAMES: [&str; 6] = ["Harry", "Filch", "Mrs Norris", "the book", "the cloak", "the exit"];
const COORDINATES: usize = 2 * NAMES.len();
const EXAMPLE: &str =
    "write Harry, Filch, Mrs Norris, the book, the cloak and the exit, as in [0,0] [4,2] [2,7] [7,4] [0,8] [1,4]";

fn numbers(row: &Row) -> Vec<Token> {
    row.tokens.iter().filter(|token| token.number.is_some()).copied().collect()
}

pub fn likeness(text: &Text) -> Likeness {
    let mut rows = text.sample_rows();
    for _ in 0..=MAX_TITLE_LINES {
        let Some(row) = rows.next_row() else { break };
        if row.is_prose() {
            continue;
        }
        let (numbers, line) = (numbers(&row), row.line().text);
        let are_bracketed_pairs =
            numbers.len() >= 6 && (line.matches(['[', '(']).count() * 2).abs_diff(numbers.len()) <= 2;
        let is_on_grid = numbers.iter().all(|token| token.number.is_some_and(|number| (0..=9).contains(&number)));
        let has_scenario = numbers.len() == COORDINATES + 1
            || (numbers.len() == COORDINATES && row.following().next_row().is_some_and(|next| next.tokens.len() == 1));
        if are_bracketed_pairs || (is_on_grid && has_scenario) {
            return Likeness::Evident;
        }
        if numbers.len() > 1 {
            break;
        }
    }
    Likeness::None
}

pub fn maps(text: &Text) -> Result<Vec<Map>, Finding> {
    let (mut rows, mut maps) = (text.rows(), Vec::new());
    let mut waiting: Option<([Cell; 6], Span)> = None;
    while let Some(row) = rows.next_row() {
        let numbers = numbers(&row);
        let (cells, number) = match (waiting.take(), numbers.as_slice()) {
            (unchanged, []) => {
                waiting = unchanged;
                continue;
            }
            (Some((cells, _)), [number]) => (cells, number),
            (Some((_, span)), _) => return Err(no_scenario(span)),
            (None, _) if row.is_prose() && numbers.len() < 6 => continue,
            (None, [coordinates @ .., number]) if coordinates.len() == COORDINATES => {
                (positions(&row, coordinates)?, number)
            }
            (None, coordinates) => {
                waiting = Some((positions(&row, coordinates)?, row.span()));
                continue;
            }
        };
        if maps.len() == MAX_MAPS {
            return Err(past_limit(format!("the file is past the limit of {MAX_MAPS} maps")).at(row.span()));
        }
        maps.push(Map::new(cells, scenario(&row, number)?));
    }
    match waiting {
        Some((_, span)) => Err(no_scenario(span)),
        None if maps.is_empty() => {
            Err(Finding::new("no-data", "there is no map in this file").at(text.end()).mend(EXAMPLE))
        }
        None => Ok(maps),
    }
}

fn no_scenario(map: Span) -> Finding {
    Finding::new("bad-scenario", "this map has no scenario").at(map).mend("write 1 or 2 on the line below it")
}

pub fn scenario(row: &Row, token: &Token) -> Result<Scenario, Finding> {
    token.number.and_then(Scenario::from_number).ok_or_else(|| {
        Finding::new("bad-scenario", format!("there is no scenario {}", row.quote(token)))
            .at(token.span())
            .mend("write 1 or 2")
    })
}

/// Six positions that keep the rules.
pub fn positions(row: &Row, coordinates: &[Token]) -> Result<[Cell; 6], Finding> {
    if coordinates.len() != COORDINATES {
        let message = format!("a map has six positions, but this line has {}", counted(coordinates.len(), "number"));
        return Err(Finding::new("bad-map", message).at(row.span()).mend(EXAMPLE));
    }
    let span = |which: usize| Span::new(coordinates[2 * which].span().start, coordinates[2 * which + 1].span().end);
    let mut cells = [Cell::ORIGIN; 6];
    for (which, [x, y]) in coordinates.as_chunks().0.iter().enumerate() {
        cells[which] = x.number.zip(y.number).and_then(|(x, y)| Cell::new(x, y)).ok_or_else(|| {
            let message = format!("{} at [{},{}] is off the grid", NAMES[which], row.quote(x), row.quote(y));
            Finding::new("off-grid", message).at(span(which)).mend("use coordinates from 0 to 8")
        })?;
    }
    let map = Map::new(cells, Scenario::Near);
    let zone_of = |cell: Cell| if cell.distance(map.filch) <= FILCH_REACH { "Filch's" } else { "Mrs Norris's" };
    if let Some(which) = (3..=4).find(|&which| map.in_zone(cells[which])) {
        let message = format!("{} at {} lies in {} zone", NAMES[which], cells[which], zone_of(cells[which]));
        return Err(Finding::new("in-zone", message)
            .at(span(which))
            .mend("keep it over 2 cells from Filch, and over 1 from Mrs Norris"));
    }
    match (1..=3).find(|&which| cells[which] == map.exit) {
        Some(which) => {
            let message = format!("the exit at {} is on the same cell as {}", map.exit, NAMES[which]);
            Err(Finding::new("exit-blocked", message).at(span(5)).mend("move the exit"))
        }
        None => Ok(cells),
    }
}
