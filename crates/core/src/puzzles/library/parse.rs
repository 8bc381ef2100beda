//! Reading maps, and the rules that a map must keep.

use super::coordinates::{self, Coordinates};
use super::map::{Cell, FILCH_REACH, Map, Scenario};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Likeness, MAX_TITLE_LINES, Stop, past_limit};
use crate::text::{Finding, Row, Rows, Sort, Span, Text, Token, counted};

pub const MAX_MAPS: usize = 100_000;
const NAMES: [&str; 6] = ["Harry", "Filch", "Mrs Norris", "the book", "the cloak", "the exit"];
const LABELS: [&str; 6] = ["harry", "filch", "norris", "book", "cloak", "exit"];
const COORDINATES: usize = 2 * NAMES.len();
const EXAMPLE: &str =
    "write Harry, Filch, Mrs Norris, the book, the cloak and the exit, as in [0,0] [4,2] [2,7] [7,4] [0,8] [1,4]";

/// What one line of a problem holds.
enum Content {
    /// A title, a remark or a rule.
    Remark,
    /// The tokens that should be twelve coordinates, and perhaps the scenario.
    Positions { is_bracketed: bool },
    /// One number, which is the scenario where one is due.
    Number(Token),
}

/// The maps, or the first fault, and how much the text looks like maps at all.
pub fn maps(text: &Text, budget: &Budget) -> Result<(Likeness, Result<Vec<Map>, Finding>), OutOfTime> {
    let mut reader = MapReader { likeness: Likeness::None, maps: Vec::new(), remarks: 0 };
    let outcome = Stop::split(reader.read(text, budget))?;
    Ok((reader.likeness, outcome.map(|()| reader.maps)))
}

struct MapReader {
    /// The first map decides it.
    likeness: Likeness,
    maps: Vec<Map>,
    remarks: usize,
}

impl MapReader {
    fn read(&mut self, text: &Text, budget: &Budget) -> Result<(), Stop> {
        let (mut rows, mut tokens) = (text.rows(), Vec::new());
        while let Some(row) = rows.next_row() {
            budget.check_at(self.maps.len() + self.remarks)?;
            let is_bracketed = match content(&row, &mut tokens) {
                // A date may stand above the maps.
                Content::Positions { is_bracketed: false } if self.maps.is_empty() && tokens.len() <= 3 => {
                    self.remarks += 1;
                    continue;
                }
                Content::Positions { is_bracketed } => is_bracketed,
                Content::Number(_) if row.is_numbers() && !self.maps.is_empty() => false,
                Content::Number(_) | Content::Remark => {
                    self.remarks += 1;
                    continue;
                }
            };
            if self.maps.len() == MAX_MAPS {
                return Err(past_limit(format!("the file is past the limit of {MAX_MAPS} maps")).at(row.span()).into());
            }
            let on_same_line = if tokens.len() == COORDINATES + 1 { tokens.pop() } else { None };
            let (span, count, has_words) = (row.span(), tokens.len(), !row.is_numbers());
            let is_assignment = row.line().text.contains('=');
            let stands_alone = self.remarks == 0 || row.line().span().end >= text.end().end;
            let cells = positions(&row, &tokens);
            let scenario = match on_same_line {
                Some(token) => Some(scenario(&row, &token)),
                None => scenario_below(&mut rows, &mut tokens),
            };
            if self.maps.is_empty() && self.remarks <= MAX_TITLE_LINES {
                let is_nearly_six = count.abs_diff(COORDINATES) <= 2;
                self.likeness = match (&cells, &scenario) {
                    (Ok(_), Some(Ok(_))) => Likeness::Evident,
                    // Source code has lists of pairs too.
                    _ if is_assignment => Likeness::None,
                    (_, Some(_)) if is_bracketed && count >= COORDINATES / 2 => Likeness::Evident,
                    (_, None) if is_bracketed && is_nearly_six && !has_words && stands_alone => Likeness::Sound,
                    (Err(why), Some(Ok(_))) if matches!(why.code, "in-zone" | "exit-blocked") => Likeness::Sound,
                    (Ok(_), Some(Err(_))) => Likeness::Outline,
                    _ => Likeness::None,
                };
            }
            self.maps.push(Map::new(cells?, scenario.unwrap_or_else(|| Err(no_scenario(span)))?));
        }
        if self.maps.is_empty() {
            return Err(Finding::new("no-data", "there is no map in this file").at(text.end()).hint(EXAMPLE).into());
        }
        Ok(())
    }
}

/// The scenario on the lines below a map, or `None` if another map or the end comes first.
fn scenario_below(rows: &mut Rows, tokens: &mut Vec<Token>) -> Option<Result<Scenario, Finding>> {
    for _ in 0..=MAX_TITLE_LINES {
        let row = rows.next_row()?;
        match content(&row, tokens) {
            Content::Number(token) => return Some(scenario(&row, &token)),
            Content::Positions { .. } => break,
            Content::Remark => {}
        }
    }
    None
}

/// Sorts a line, and leaves its values in `values`. A line with words is data only where it fits as such.
fn content(row: &Row, values: &mut Vec<Token>) -> Content {
    let line = row.line();
    values.clear();
    if is_comment(line.text) {
        return Content::Remark;
    }
    if row.is_numbers() {
        values.extend(row.tokens);
        return match row.tokens {
            [number] => Content::Number(*number),
            _ => Content::Positions {
                is_bracketed: coordinates::pairs(line).take(3).filter(|pair| pair.is_bracketed).count() == 3,
            },
        };
    }
    let numbers = || row.tokens.iter().filter(|token| token.number.is_some());
    let is_scenario_word = |token: &Token| {
        let word = row.word(token).trim_end_matches([':', '=']);
        word.eq_ignore_ascii_case("scenario") || word.eq_ignore_ascii_case("variant")
    };
    let named_scenario = row.tokens.windows(2).find(|two| is_scenario_word(&two[0]) && two[1].number.is_some());
    let named_scenario = named_scenario.map(|two| two[1]);
    let last_values = line.last_segment().filter(|last| last.sort == Sort::Values);
    let pairs: Vec<Coordinates> = coordinates::pairs(line).take(NAMES.len() + 2).collect();
    let is_bracketed = pairs.iter().any(|pair| pair.is_bracketed);

    if let (6, Some(first), Some(last)) = (pairs.len(), pairs.first(), pairs.last())
        && coordinates::jumps(&pairs) > 0
    {
        // Words may stand before, between and after the six pairs.
        let within = |token: &&Token| (first.span().start..last.span().end).contains(&token.span().start);
        values.extend(numbers().filter(within));
        let next = row.tokens.iter().find(|token| token.span().start >= last.span().end);
        values.extend(next.copied().filter(|token| token.number.is_some()).or(named_scenario));
        return Content::Positions { is_bracketed };
    }
    values.extend(row.tokens.iter().filter(|token| last_values.is_some_and(|last| token.span().start >= last.start)));
    let is_walk = pairs.len() > 2 && coordinates::jumps(&pairs) == 0;
    if values.len().abs_diff(COORDINATES) <= 2 && !is_walk {
        return Content::Positions { is_bracketed };
    }
    let only_number = numbers().next().filter(|_| numbers().count() == 1).copied();
    let is_value = |number: &Token| values.as_slice() == [*number] || row.tokens.first() == Some(number);
    named_scenario.or(only_number.filter(is_value)).map_or(Content::Remark, Content::Number)
}

/// Whether a line is commented out. In `#2` the sign only numbers a map.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("//") || line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The index in [`NAMES`] of the one thing that a label names.
fn named_by(label: &str) -> Option<usize> {
    let label = label.to_lowercase();
    let mut named = (0..LABELS.len()).filter(|&which| label.contains(LABELS[which]));
    named.next().filter(|_| named.next().is_none())
}

/// Twelve coordinates in the order of [`NAMES`], where the line's labels give them in another.
fn in_usual_order(row: &Row, coordinates: &[Token]) -> Result<Vec<Token>, Finding> {
    let (line, pairs) = (row.line(), coordinates.as_chunks::<2>().0);
    let starts = std::iter::once(line.start).chain(pairs.iter().map(|[_, y]| y.span().end));
    let ends = pairs.iter().map(|[x, _]| x.span().start).chain([line.span().end]);
    let gaps = starts.zip(ends).map(|(start, end)| line.text.get(start - line.start..end - line.start));
    let named: Vec<_> = gaps.map(|gap| gap.and_then(named_by)).collect();
    let labels = match named.as_slice() {
        [None, after @ ..] if after.last().is_some_and(Option::is_some) => after,
        before => &before[..pairs.len()],
    };
    // One name alone may be part of a title.
    let is_titled = labels[1..].iter().all(Option::is_none);
    if is_titled || labels.iter().enumerate().all(|(place, label)| label.is_none_or(|which| which == place)) {
        return Ok(coordinates.to_vec());
    }
    let pair_of = |which| labels.iter().position(|&label| label == Some(which)).map(|place| pairs[place]);
    let ordered: Option<Vec<_>> = (0..NAMES.len()).map(pair_of).collect();
    ordered.map(|pairs| pairs.concat()).ok_or_else(|| {
        let message = "the labels are not in the usual order, and do not name each of the six positions";
        Finding::new("bad-map", message).at(row.span()).hint(EXAMPLE)
    })
}

fn no_scenario(map: Span) -> Finding {
    Finding::new("bad-scenario", "this map has no scenario").at(map).hint("write 1 or 2 on the line below it")
}

pub fn scenario(row: &Row, token: &Token) -> Result<Scenario, Finding> {
    token.number.and_then(Scenario::from_number).ok_or_else(|| {
        Finding::new("bad-scenario", format!("there is no scenario {}", row.quote(token)))
            .at(token.span())
            .hint("write 1 or 2")
    })
}

/// Six positions that keep the rules.
pub fn positions(row: &Row, coordinates: &[Token]) -> Result<[Cell; 6], Finding> {
    if let Some(word) = coordinates.iter().find(|token| token.number.is_none()) {
        let message = format!("{} is not a whole number", row.quote(word));
        return Err(Finding::new("bad-map", message).at(word.span()).hint(EXAMPLE));
    }
    if coordinates.len() != COORDINATES {
        let message = format!("a map has six positions, but this line has {}", counted(coordinates.len(), "number"));
        return Err(Finding::new("bad-map", message).at(row.span()).hint(EXAMPLE));
    }
    let coordinates = in_usual_order(row, coordinates)?;
    let span = |which: usize| Span::new(coordinates[2 * which].span().start, coordinates[2 * which + 1].span().end);
    let mut cells = [Cell::ORIGIN; 6];
    for (which, [x, y]) in coordinates.as_chunks().0.iter().enumerate() {
        cells[which] = x.number.zip(y.number).and_then(|(x, y)| Cell::new(x, y)).ok_or_else(|| {
            let message = format!("{} at [{},{}] is off the grid", NAMES[which], row.quote(x), row.quote(y));
            Finding::new("off-grid", message).at(span(which)).hint("use coordinates from 0 to 8")
        })?;
    }
    let map = Map::new(cells, Scenario::Near);
    let zone_of = |cell: Cell| if cell.distance(map.filch) <= FILCH_REACH { "Filch's" } else { "Mrs Norris's" };
    if let Some(which) = (3..=4).find(|&which| map.in_zone(cells[which])) {
        let message = format!("{} at {} lies in {} zone", NAMES[which], cells[which], zone_of(cells[which]));
        return Err(Finding::new("in-zone", message)
            .at(span(which))
            .hint("keep it over 2 cells from Filch, and over 1 from Mrs Norris"));
    }
    match (1..=3).find(|&which| cells[which] == map.exit) {
        Some(which) => {
            let message = format!("the exit at {} is on the same cell as {}", map.exit, NAMES[which]);
            Err(Finding::new("exit-blocked", message).at(span(5)).hint("move the exit"))
        }
        None => Ok(cells),
    }
}
