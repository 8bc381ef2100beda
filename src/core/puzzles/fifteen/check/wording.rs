//! What a line of words in a Solution-File means, however its author put it.

use super::value::Expression;
use crate::core::puzzles::fifteen::board::Sort;
use crate::core::text::{Line, Span};

/// No name or heading is longer. It bounds the work on a line of garbage.
const LONGEST_NAME: usize = 200;

/// Which board or boards a list of partials is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Here,
    OverTurns,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Meaning {
    /// One of the four counts. `clarity` is 2 with `=`, 1 with `:` and 0 with neither.
    Count {
        sort: Sort,
        value: Span,
        run_length: Option<usize>,
        clarity: u8,
    },
    /// A named value that may be the fourth count. `is_likely` if the name speaks of lines.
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

/// One meaning for each `name = value` on the line, or one for the whole line.
pub fn meanings(line: Line<'_>) -> impl Iterator<Item = Meaning> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let line = rest.take()?;
        let cut = end_of_first_pair(line.text).unwrap_or(line.text.len());
        rest = (cut < line.text.len()).then(|| Line { start: line.start + cut, text: &line.text[cut..] });
        Some(meaning(Line { text: &line.text[..cut], ..line }))
    })
}

/// Where the second name begins in `row = 5, column = 5`.
fn end_of_first_pair(text: &str) -> Option<usize> {
    let is_sign = |c: char| c == '=' || c == ':';
    let (_, after) = Expression::read(text.split_once(is_sign)?.1)?;
    let name = after.trim_start_matches([' ', '\t', ',', ';', '|']);
    let is_pair = name.len() < after.len()
        && name.starts_with(char::is_alphanumeric)
        && name.chars().take(LONGEST_NAME).any(is_sign);
    is_pair.then_some(text.len() - name.len())
}

fn meaning(line: Line) -> Meaning {
    let Some((name, value)) = name_and_value(line) else { return prose(line.text) };
    let bare = name.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';' | '-' | '>'));
    if let Ok(k) = bare.parse() {
        return Meaning::Partial { k, value };
    }
    let words = words(name);
    let has = |test: fn(&str) -> bool| words.iter().any(|word| test(word));
    let runs_back =
        ["right to left", "bottom to top", "bottom up"].iter().any(|phrase| words.join(" ").contains(phrase));
    let sort = match (has(names_rows), has(names_columns), has(names_reverse) || runs_back) {
        (true, false, false) => Sort::Row,
        (false, true, false) => Sort::Column,
        (true, false, true) => Sort::ReverseRow,
        (false, true, true) => Sort::ReverseColumn,
        _ if words.iter().any(|word| names_run_length(word) || word == "k") => return prose(line.text),
        (rows, _, reverse) => return Meaning::Unclear { value, is_likely: rows || reverse },
    };
    let clarity = if line.text.contains('=') { 2 } else { line.text.contains(':').into() };
    Meaning::Count { sort, value, run_length: only_number(name), clarity }
}

fn name_and_value(line: Line<'_>) -> Option<(&str, Span)> {
    let text = line.text.trim_end_matches([' ', '\t', ',', ';', '"', '.']);
    let split = |name: usize, value: usize| {
        let value = text[value..].trim_start_matches([' ', '\t', ',', ';', '"', '=', ':', '>']);
        let span = Span::new(line.start + text.len() - value.len(), line.start + text.len());
        (name <= LONGEST_NAME && !value.is_empty()).then(|| (&text[..name], span))
    };
    // The last sign, since working may stand between the name and the value.
    for sign in ['=', ':'] {
        if let Some((first, last)) = text.find(sign).zip(text.rfind(sign)) {
            return split(first, last);
        }
    }
    let head = &text[..text.floor_char_boundary(LONGEST_NAME)];
    let mut starts = head.match_indices([' ', '\t', ',', ';']).map(|(at, _)| at + 1);
    let Some(start) = starts.clone().find(|&at| Expression::read(&text[at..]).is_some_and(|(_, rest)| rest.is_empty()))
    else {
        // "There are 120 continuous rows"
        let (start, name) = starts.find_map(|at| Some((at, Expression::read(&text[at..])?.1)))?;
        let is_sentence = text[..start].trim().eq_ignore_ascii_case("there are") && name.len() <= LONGEST_NAME;
        return is_sentence.then(|| (name, Span::new(line.start + start, line.start + text.len() - name.len())));
    };
    split(start, start).filter(|(name, _)| name.contains(char::is_alphabetic) || name.contains("->"))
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
    let speaks_of_length = words.iter().any(|word| names_run_length(word) || word == "k");
    Meaning::Prose { section, run_length: only_number(text).filter(|_| speaks_of_length) }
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

fn only_number(text: &str) -> Option<usize> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    numbers.next().filter(|_| numbers.next().is_none())?.parse().ok()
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

fn names_run_length(word: &str) -> bool {
    ["partial", "length", "consecutive"].iter().any(|stem| is_like(word, stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let value = |span: Span| &text[span.start..span.end];
        let shown = |meaning| match meaning {
            Meaning::Count { sort, value: span, .. } => format!("{}|{}", sort.name(), value(span)),
            Meaning::Unclear { value: span, is_likely } => format!("{is_likely}|{}", value(span)),
            Meaning::Partial { k, value: span } => format!("{k}|{}", value(span)),
            Meaning::Prose { section, run_length } => format!("{section:?}|{run_length:?}"),
        };
        meanings(Line { start: 0, text }).map(shown).collect()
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
            ("2 -> 9", "2|9"),
            ("(total for all valid moves from this board)", "Some(OverTurns)|None"),
        ] {
            assert_eq!(read(text), [expected], "{text}");
        }
        assert_eq!(read("row = 1,200, column = 6"), ["row|1,200", "column|6"]);
        assert_eq!(read("2 = 9, 3 = 6"), ["2|9", "3|6"]);
    }
}
