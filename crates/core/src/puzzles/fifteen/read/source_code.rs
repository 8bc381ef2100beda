//! Telling a program's source from its output. Both have lines such as `row = 0`.

use super::clause::clauses;
use super::wording::{LONGEST_NAME, Meaning, meaning};
use crate::puzzles::fifteen::solution_file::TELLING_DIGITS;
use crate::text::{Line, Text};

const SEARCHED_LINES: usize = 1000;
const CONTROL_WORDS: [&str; 6] = ["for", "while", "if", "elif", "else", "switch"];
const DECLARING_WORDS: [&str; 9] = ["int", "unsigned", "size_t", "usize", "auto", "let", "var", "val", "const"];
/// These may begin the name of a count too, so they declare only in a line that ends as a statement does.
const TYPE_WORDS: [&str; 9] = ["long", "short", "double", "float", "final", "static", "private", "public", "return"];
const OPERATORS: [&str; 9] = [" += ", " -= ", " *= ", " := ", " && ", "++;", "++)", "self.", "this->"];

/// Whether a line has syntax that no output has.
pub fn is_code(line: &str) -> bool {
    if line.len() > LONGEST_NAME {
        return false;
    }
    let code = line.trim().trim_start_matches(['}', ' ']);
    let (first, rest) = code.split_at(code.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(code.len()));
    let has_condition = || ["==", "!=", "<", "range(", "; ", "{"].iter().any(|sign| rest.contains(sign));
    let is_declaration = DECLARING_WORDS.contains(&first) || (TYPE_WORDS.contains(&first) && code.ends_with(';'));
    !first.is_empty()
        && ((CONTROL_WORDS.contains(&first) && has_condition())
            || (is_declaration && rest.contains(['=', ';', '{']))
            || (first == "def" && code.ends_with(':'))
            || rest.starts_with("+=")
            || OPERATORS.iter().any(|operator| code.contains(operator))
            || code.ends_with(");")
            || code.ends_with(") {"))
}

/// Whether a line is code, or opens an array, as above a board in a program's source.
pub fn leads_to_array(line: Line) -> bool {
    let code = line.text.trim_end();
    let opens_array = code.trim_end_matches(['[', '{', ' ']).ends_with('=') && code.ends_with(['[', '{']);
    code.contains(char::is_alphabetic) && (opens_array || code.ends_with(") {") || code.ends_with(");"))
}

/// Whether a text has lines of code, and only such short counts as a variable starts from.
pub fn is_program(text: &Text) -> bool {
    let lines = || text.lines().take(SEARCHED_LINES);
    let is_long_count = |clause| matches!(meaning(clause), Meaning::Count(count) if count.is_number && text.slice(count.value).len() >= TELLING_DIGITS);
    lines().filter(|line| is_code(line.text)).nth(1).is_some()
        && !lines().flat_map(clauses).take(SEARCHED_LINES).any(is_long_count)
}
