//! Telling an outcome that is stated from one that is only mentioned.
//!
//! `Outcome: Win` states one. `Test B (unsolvable)` and `Exception caught` merely hold the word. A clause
//! counts as a statement only when every word in it is understood, so an unknown wording can at worst
//! become a doubt.

use super::{Line, Segment, Sort, Span, WordList};

/// No statement takes a longer segment, and longer ones are not searched.
const LONGEST_SEGMENT: usize = 300;

const NEGATIONS: &WordList = &WordList::new(
    "no not never cannot can't couldn't doesn't didn't isn't wasn't hasn't won't unable without \
                         none zero 0 failed",
);
/// With a subject they state success, as in `Path found`.
const FINDING_VERBS: &WordList = &WordList::new("found find exists exist available");
const LINKING_VERBS: &WordList = &WordList::new("is are was were has have had");
const FILLERS: &WordList = &WordList::new(
    "a an the this that it there be been can could do does did any to for of at all in on by with \
                       sorry unfortunately sadly",
);

/// The words in which one puzzle's outcomes are stated.
pub struct Vocabulary {
    /// Such as `solved` or `win`.
    pub success: &'static WordList,
    /// Such as `impossible` or `lose`.
    pub failure: &'static WordList,
    /// Such as `solution`, which is only a heading until it is negated or found.
    pub subjects: &'static WordList,
    /// Other words that a statement may hold, such as `maze`.
    pub fillers: &'static WordList,
}

/// How surely a clause states its outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The word stands in brackets, in an error message, or among words that we do not know.
    Mentioned,
    /// The word stands alone, as it would in a title too: `Impossible`.
    Bare,
    /// A sentence, a negation, or a name with `true` or `false`.
    Stated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Statement<'t> {
    pub is_success: bool,
    /// Whether a word such as `not` turned it round. A `false` after it is no negation in this sense.
    pub is_negated: bool,
    pub certainty: Certainty,
    /// The label just before it on its line, or nothing.
    pub label: &'t str,
    pub span: Span,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'')
        .map(|word| word.trim_matches('\''))
        .filter(|w| !w.is_empty())
}

/// Whether a line is a crash report or an error message.
pub fn is_error_message(line: &str) -> bool {
    const PHRASES: [&str; 9] = [
        "traceback",
        "segmentation fault",
        "core dumped",
        "panicked at",
        "terminate called",
        "stack overflow",
        "no such file",
        "assertion",
        ".java:",
    ];
    if line.len() < "error".len() {
        return false;
    }
    let lower = line[..line.floor_char_boundary(LONGEST_SEGMENT)].to_lowercase();
    let names_an_error = words(&lower).any(|word| word.ends_with("exception") || word.ends_with("error"));
    let is_denied = words(&lower).next() == Some("no") || matches!(words(&lower).last(), Some("false" | "none"));
    (names_an_error && !is_denied) || PHRASES.iter().any(|phrase| lower.contains(phrase))
}

impl Vocabulary {
    /// Every outcome that a line states or mentions, from left to right.
    pub fn statements<'t>(&self, line: Line<'t>) -> impl Iterator<Item = Statement<'t>> {
        // Most lines have none of the words, and need not be split.
        let searched = if self.has_keyword(line.text) { line } else { Line { text: "", ..line } };
        let (mut segments, mut label, mut is_error) = (searched.segments().peekable(), "", None);
        let of_next_segment = move || {
            let (segment, mut found) = (segments.next()?, Vec::new());
            let (is_label, next) = (segment.sort == Sort::Label, segments.peek());
            let is_short_text = (is_label || segment.sort == Sort::Prose) && segment.text.len() <= LONGEST_SEGMENT;
            if is_short_text && self.has_keyword(segment.text) {
                self.read_segment(segment, label, next.filter(|_| is_label).and_then(boolean), &mut found);
                // `Path not found: maze.txt` is about a file.
                let is_about_file = is_label && next.is_some_and(is_file_name);
                if !found.is_empty() && (is_about_file || *is_error.get_or_insert_with(|| is_error_message(line.text)))
                {
                    found.iter_mut().for_each(|statement| statement.certainty = Certainty::Mentioned);
                }
            }
            label = if is_label { segment.text } else { "" };
            Some(found)
        };
        std::iter::from_fn(of_next_segment).flatten()
    }

    /// Whether the text has a word without which no outcome is stated.
    fn has_keyword(&self, text: &str) -> bool {
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.any(|word| self.success.contains(word) || self.failure.contains(word) || self.subjects.contains(word))
    }

    fn read_segment<'t>(&self, segment: Segment, label: &'t str, flag: Option<bool>, found: &mut Vec<Statement<'t>>) {
        let lower = segment.text.to_lowercase().replace('’', "'").replace(" - ", ",");
        let (spoken, remarks) = without_remarks(&lower);
        let clauses: Vec<&str> = spoken.split([',', ';', '.']).collect();
        let mut add = |clause: &str, flag: Option<bool>, most: Certainty| {
            if let Some((is_success, is_negated, certainty)) = self.read_clause(clause, flag) {
                let certainty = certainty.min(most);
                found.push(Statement { is_success, is_negated, certainty, label, span: segment.span() });
            }
        };
        // `Solved?` asks, unless the reply follows.
        let most = if segment.text.ends_with('?') && flag.is_none() { Certainty::Mentioned } else { Certainty::Stated };
        for (index, clause) in clauses.iter().enumerate() {
            add(clause, flag.filter(|_| index + 1 == clauses.len()), most);
        }
        add(&remarks, None, Certainty::Mentioned);
    }

    /// Whether the clause speaks of success, whether it is negated, and how surely.
    fn read_clause(&self, clause: &str, flag: Option<bool>) -> Option<(bool, bool, Certainty)> {
        let mut words: Vec<&str> = words(clause).collect();
        // `Solved true` has its boolean without a colon.
        let flag = flag.or_else(|| words.pop_if(|last| matches!(*last, "true" | "false")).map(|last| last == "true"));
        let holds = |list: &WordList| words.iter().any(|word| list.contains(word));
        let is_outcome = |word: &str| self.success.contains(word) || self.failure.contains(word);
        let negations = words.iter().filter(|word| NEGATIONS.contains(word) && !is_outcome(word)).count();
        let is_negated = negations > 0;
        let is_found = holds(self.subjects) && (is_negated || flag.is_some() || holds(FINDING_VERBS));
        let names_success = match (holds(self.success), holds(self.failure)) {
            (_, true) => false,
            (true, false) => true,
            (false, false) => is_found.then_some(true)?,
        };
        let known = [self.subjects, self.fillers, NEGATIONS, FINDING_VERBS, LINKING_VERBS, FILLERS];
        let is_known = |word: &&str| {
            is_outcome(word) || word.parse::<u64>().is_ok() || known.iter().any(|list| list.contains(word))
        };
        let certainty = if !words.iter().all(is_known) || negations > 1 {
            Certainty::Mentioned
        } else if is_negated || flag.is_some() || holds(LINKING_VERBS) || holds(FINDING_VERBS) {
            Certainty::Stated
        } else {
            Certainty::Bare
        };
        Some((names_success ^ is_negated ^ (flag == Some(false)), is_negated, certainty))
    }
}

fn is_file_name(segment: &Segment) -> bool {
    let name = segment.text.trim_end_matches('.');
    segment.sort == Sort::Prose && !name.contains(' ') && name.contains(['.', '/', '\\'])
}

/// The value of a segment that begins with a boolean and says no more about it.
fn boolean(segment: &Segment) -> Option<bool> {
    let value = segment.text.split([',', ';']).next()?.trim_end_matches(['.', '!', '}', ' ']).trim_matches('"');
    // In `1,2 -> 1,3` the 1 is a coordinate.
    let is_whole = value.len() == segment.text.len() || segment.sort != Sort::Values;
    match value.get(..value.len().min(6))?.to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" | "none" | "null" => Some(false),
        digit @ ("0" | "1") if is_whole => Some(digit == "1"),
        _ => None,
    }
}

/// What stands outside brackets, and what stands in them. A text that is all in brackets is no remark.
fn without_remarks(text: &str) -> (String, String) {
    let (mut outside, mut inside, mut depth) = (String::new(), String::new(), 0_usize);
    for c in text.chars() {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => {
                depth = depth.saturating_sub(1);
                inside.push(' ');
            }
            _ if depth > 0 => inside.push(c),
            _ => outside.push(c),
        }
    }
    if outside.contains(char::is_alphanumeric) { (outside, inside) } else { (inside, String::new()) }
}

#[cfg(test)]
mod tests {
    use super::Certainty::{Bare, Mentioned, Stated};
    use super::*;

    const GAME: Vocabulary = Vocabulary {
        success: &WordList::new("win won"),
        failure: &WordList::new("lose caught"),
        subjects: &WordList::new("path"),
        fillers: &WordList::new("harry he"),
    };

    #[test]
    fn a_word_is_an_outcome_only_where_it_is_stated_as_one() {
        for (text, expected) in [
            ("Outcome: Win (cloak not used)", &[(true, Bare)][..]),
            ("Harry won, he was not caught", &[(true, Bare), (true, Stated)]),
            ("Won: false", &[(false, Stated)]),
            ("Win: 0", &[(false, Stated)]),
            ("caught=1", &[(false, Stated)]),
            ("No path found.", &[(false, Stated)]),
            ("Path: none", &[(false, Stated)]),
            ("Path: 0,0 -> 0,1", &[]),
            ("Map 4 (no path)", &[(false, Mentioned)]),
            ("Exception caught: NullPointerException", &[(false, Mentioned)]),
            ("Can Harry win?", &[(true, Mentioned)]),
            ("Print Lose if there is no path", &[(true, Mentioned)]),
        ] {
            let found = GAME.statements(Line { start: 0, text });
            let found: Vec<_> = found.map(|said| (said.is_success, said.certainty)).collect();
            assert_eq!(found, expected, "{text}");
        }
    }
}
