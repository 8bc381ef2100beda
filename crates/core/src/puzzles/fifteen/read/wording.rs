//! What a line of words in a Solution-File means, however its author put it.

use super::source_code::is_code;
use crate::puzzles::fifteen::board::{Direction, MAX_SIDE};
use crate::puzzles::fifteen::quantity::Section;
use crate::puzzles::fifteen::value::Expression;
use crate::text::{Line, Span};

/// No name or heading is longer. It bounds the work on a line of garbage.
pub const LONGEST_NAME: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Count(NamedCount),
    /// A named number that may be the fourth count. `is_likely` if the name speaks of lines.
    Unclear {
        value: Span,
        is_likely: bool,
    },
    Partial {
        k: usize,
        value: Span,
    },
    /// May open a section, and may say that the counts are of partials of some length.
    Prose {
        section: Option<Section>,
        run_length: Option<usize>,
    },
}

/// A value whose name is that of one of the four counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NamedCount {
    pub direction: Direction,
    pub name: Span,
    pub value: Span,
    pub sign: Sign,
    /// Whether the name says nothing else, as `Rows processed` does.
    pub is_plain: bool,
    pub is_number: bool,
    /// Whether the value is digits alone, and no digit stands before it.
    pub is_bare: bool,
    pub run_length: Option<usize>,
}

/// What stands between a name and its value, from the least telling to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Blank,
    Colon,
    Equals,
}

/// A count in the assignment's own spelling. Most lines of a large file are, so it is read without allocating.
#[inline]
pub fn usual_count(line: Line) -> Option<NamedCount> {
    Direction::ALL.into_iter().find_map(|direction| {
        let digits = line.text.strip_prefix(direction.name())?.strip_prefix(" = ")?;
        let end = line.span().end;
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| NamedCount {
            direction,
            name: Span::new(line.start, line.start + direction.name().len()),
            value: Span::new(end - digits.len(), end),
            sign: Sign::Equals,
            is_plain: true,
            is_number: true,
            is_bare: true,
            run_length: None,
        })
    })
}

/// The meaning of a line that holds at most one name with its value.
pub fn meaning(line: Line) -> Meaning {
    if is_code(line.text) {
        return Meaning::Prose { section: None, run_length: None };
    }
    let Some((name, value, sign)) = name_and_value(line) else { return prose(line.text) };
    let is_number = Expression::read_whole(value.text).is_some();
    let bare = name.text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';' | '-' | '>'));
    if let Some(k) = bare.parse().ok().filter(|_| is_number) {
        // In `2 = 7 = 3row = 120` a count has run on from a line of partials.
        let working = line.text.get(name.text.len()..value.start - line.start).unwrap_or_default();
        return match direction(&words(
            &working[working.ceil_char_boundary(working.len().saturating_sub(LONGEST_NAME))..],
        )) {
            Some(_) => Meaning::Unclear { value: value.span(), is_likely: true },
            None => Meaning::Partial { k, value: value.span() },
        };
    }
    let name = without_prompt(name).trimmed();
    let (words, value) = (words(name.text), value.span());
    let has = |test: fn(&str) -> bool| words.iter().any(|word| test(word));
    let is_plain = words.iter().all(|word| belongs_in_a_name(word));
    match direction(&words) {
        Some(direction) if is_number || is_plain => {
            let run_length = only_number(name.text);
            let (before, written) = line.text[..value.end - line.start].split_at(value.start - line.start);
            let is_digit = |byte: u8| byte.is_ascii_digit();
            let is_bare = !before.bytes().any(is_digit) && written.bytes().all(is_digit);
            Meaning::Count(NamedCount {
                direction,
                name: name.span(),
                value,
                sign,
                is_plain,
                is_number,
                is_bare,
                run_length,
            })
        }
        None if is_number && !speaks_of_run_length(&words) => {
            Meaning::Unclear { value, is_likely: has(names_rows) || has(names_reverse) }
        }
        _ => prose(line.text),
    }
}

fn direction(words: &[String]) -> Option<Direction> {
    let has = |test: fn(&str) -> bool| words.iter().any(|word| test(word));
    let runs_back =
        ["right to left", "bottom to top", "bottom up"].iter().any(|phrase| words.join(" ").contains(phrase));
    match (has(names_rows), has(names_columns), has(names_reverse) || runs_back) {
        (true, false, false) => Some(Direction::Row),
        (false, true, false) => Some(Direction::Column),
        (true, false, true) => Some(Direction::ReverseRow),
        (false, true, true) => Some(Direction::ReverseColumn),
        _ => None,
    }
}

/// Drops the `Board 1:` from `Board 1: row`, if what is left names a count.
fn without_prompt(name: Line<'_>) -> Line<'_> {
    let last = name.last_segment().map(|last| last.as_line());
    last.filter(|last| direction(&words(last.text)).is_some()).unwrap_or(name)
}

fn name_and_value(line: Line<'_>) -> Option<(Line<'_>, Line<'_>, Sign)> {
    let text = line.text.trim_end_matches([' ', '\t', ',', ';', '"', '.', '}', '|']);
    let part = |start: usize, end: usize| Line { start: line.start + start, text: &text[start..end] };
    let split = |name_end: usize, value_start: usize, sign: Sign| {
        let value = text[value_start..].trim_start_matches([' ', '\t', ',', ';', '"', '=', ':', '>']);
        let is_pair = name_end <= LONGEST_NAME && !value.is_empty();
        is_pair.then(|| (part(0, name_end), part(text.len() - value.len(), text.len()), sign))
    };
    // The value follows the last sign, since working may stand between the name and the value.
    if let Some((first, last)) = text.find('=').zip(text.rfind('=')) {
        return split(first, last, Sign::Equals);
    }
    if let Some(last) = text.rfind(':') {
        return split(last, last, Sign::Colon);
    }
    let head = &text[..text.floor_char_boundary(LONGEST_NAME)];
    let mut starts = head.match_indices([' ', '\t', ',', ';']).map(|(at, _)| at + 1);
    let ends_the_line = |&at: &usize| Expression::read(&text[at..]).is_some_and(|(_, rest)| rest.is_empty());
    if let Some(start) = starts.clone().find(ends_the_line) {
        let is_name = |name: &str| name.contains(char::is_alphabetic) || name.contains("->");
        return split(start, start, Sign::Blank).filter(|(name, ..)| is_name(name.text));
    }
    // In "There are 120 continuous rows" the name comes last.
    let (start, name) = starts.find_map(|at| Some((at, Expression::read(&text[at..])?.1)))?;
    let is_sentence = text[..start].trim().eq_ignore_ascii_case("there are") && name.len() <= LONGEST_NAME;
    let end = text.len() - name.len();
    is_sentence.then(|| (part(end, text.len()), part(start, end), Sign::Blank))
}

fn prose(text: &str) -> Meaning {
    let text = &text[..text.floor_char_boundary(LONGEST_NAME)];
    let words = words(text);
    let has = |stems: &[&str]| words.iter().any(|word| stems.iter().any(|stem| is_like(word, stem)));
    let section = if has(&["this", "current", "given", "start", "initial", "original"])
        && !has(&["turn", "reachable", "valid", "move"])
    {
        Some(Section::Here)
    } else if has(&["turn", "valid", "possible", "reachable", "permutation"]) || words.iter().any(|word| word == "all")
    {
        Some(Section::OverTurns)
    } else {
        has(&["config"]).then_some(Section::Here)
    };
    let run_length = only_number(text).filter(|_| speaks_of_run_length(&words));
    Meaning::Prose { section, run_length }
}

/// In lower case, split at camel humps too.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for c in text.chars() {
        if !c.is_alphabetic() || (after_lower && c.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_alphabetic()) {
            word.extend(c.to_lowercase());
        }
        after_lower = c.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The one number in a text, if it could be the length of a run.
fn only_number(text: &str) -> Option<usize> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers.next().filter(|_| numbers.next().is_none())?.parse().ok().filter(|k| (2..=MAX_SIDE).contains(k))
}

/// Whether `word` begins with `stem`, or is a misspelling of it.
fn is_like(word: &str, stem: &str) -> bool {
    let slips = stem.len() / 3 - usize::from(stem.len() < 6);
    word.starts_with(stem) || (word.len().abs_diff(stem.len()) <= slips && strsim::osa_distance(word, stem) <= slips)
}

fn names_rows(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    let is_glued = word.ends_with("row") && !matches!(word, "arrow" | "throw" | "grow" | "narrow" | "tomorrow");
    word.starts_with("row") || is_glued || matches!(word, "raw" | "rwo" | "roe" | "ro") || is_like(word, "horizontal")
}

fn names_columns(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    word.ends_with("col")
        || word.starts_with("colrev")
        || word.contains("colum")
        || is_like(word, "column")
        || is_like(word, "vertical")
        || word == "collom"
}

fn names_reverse(word: &str) -> bool {
    matches!(word, "r" | "inv" | "rrow" | "rcol")
        || ["rev", "reverse", "reversed"].iter().any(|ending| word.ends_with(ending) && word != "prev")
        || ["rev", "reverse", "inver", "backward", "descend", "decreasing"].iter().any(|stem| is_like(word, stem))
}

fn belongs_in_a_name(word: &str) -> bool {
    names_rows(word)
        || names_columns(word)
        || names_reverse(word)
        || matches!(word, "of" | "no" | "num" | "cont")
        || ["continuous", "number", "total", "count", "amount"].iter().any(|stem| is_like(word, stem))
}

fn speaks_of_run_length(words: &[String]) -> bool {
    let has = |stems: &[&str]| words.iter().any(|word| stems.iter().any(|stem| is_like(word, stem)));
    let is_length_of_run =
        has(&["length"]) && (words.len() == 1 || has(&["run", "line", "row", "col", "sequence", "continuous"]));
    is_length_of_run || has(&["partial", "consecutive"]) || words.iter().any(|word| word == "k")
}

#[cfg(test)]
mod tests {
    use super::super::clause::clauses;
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let value = |span: Span| &text[span.start..span.end];
        let shown = |meaning| match meaning {
            Meaning::Count(count) => format!("{}|{}", count.direction.name(), value(count.value)),
            Meaning::Unclear { value: span, is_likely } => format!("{is_likely}|{}", value(span)),
            Meaning::Partial { k, value: span } => format!("{k}|{}", value(span)),
            Meaning::Prose { section, run_length } => format!("{section:?}|{run_length:?}"),
        };
        clauses(Line { start: 0, text }).map(meaning).map(shown).collect()
    }

    #[test]
    fn lines_mean_what_their_authors_meant() {
        for (text, expected) in [
            ("Rows=12", "row|12"),
            ("continous collumns : 1,200", "column|1,200"),
            ("Amount of Reversed Rows (4) 2 x 9!", "reverse row|2 x 9!"),
            ("revCols -> 5", "reverse column|5"),
            ("reserve coloumn = 3 * 4 = 12", "reverse column|12"),
            ("\"reverse\";\"row\";\"=\";\"7\"", "reverse row|7"),
            ("column row = 9", "true|9"),
            ("elapsed = 9", "false|9"),
            (" 3 : 40", "3|40"),
            ("4 (with the gap) = 40", "false|40"),
            ("Totals, rows and columns, for this configuration:", "Some(Here)|None"),
            ("rows + columns over every possible configuration", "Some(OverTurns)|None"),
            ("Counting 3-partials only", "None|Some(3)"),
            ("Run length: 3", "None|Some(3)"),
            ("rows (right to left) = 5", "reverse row|5"),
            ("colrev = 5", "reverse column|5"),
            ("There are 1,200 decreasing rows.", "reverse row|1,200"),
            ("Board 1: rows: 5", "row|5"),
            ("2: Quit", "None|None"),
            ("Queue length: 40", "false|40"),
            ("2 -> 9", "2|9"),
            ("(total for all valid moves from this board)", "Some(OverTurns)|None"),
        ] {
            assert_eq!(read(text), [expected], "{text}");
        }
        assert_eq!(read("row = 1,200, column = 6"), ["row|1,200", "column|6"]);
        assert_eq!(read("2 = 9, 3 = 6"), ["2|9", "3|6"]);
    }
}
