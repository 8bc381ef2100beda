//! The number of steps that a phrase states. A number belongs to its own label, and is read whole.

use super::outcome::{RUN_WORDS, is_outcome_word};
use super::phrase::{has_only, mentions, words};
use crate::text::{Line, Segment, Sort, Span, WordList};

const STEP_WORDS: &WordList = &WordList::new("steps moves stepcount numsteps");
const ONE_STEP: &WordList = &WordList::new("step move");
const COUNT: &WordList = &WordList::new("count");
const EXIT: &WordList = &WordList::new("exit");
const WHOLE_WAY: &WordList = &WordList::new("reach total");
const LENGTH_WORDS: &WordList = &WordList::new("length len pathlength");
const LABEL_WORDS: &WordList = &WordList::new(
    "number num no n nr amount count total of the in for with taken took takes made needed \
                           required used to reach exit door was found shortest win won wins lose lost loses success escaped caught",
);
/// These make it the length of one leg, or of the search.
const OTHER_COUNTS: &WordList =
    &WordList::new("book cloak explored visited expanded max maximum limit average mean median");

/// How surely a number is the steps. Of several in one run, only the surest count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepsLabel {
    /// It may count something else, as in `Steps simulated: 40`.
    Unclear,
    /// It stands alone, where the assignment puts the steps.
    Absent,
    Length,
    Steps,
}

#[derive(Debug, Clone, Copy)]
pub struct StepCount {
    /// `None` for what no path can have, such as `-16` or `16,000`.
    pub value: Option<usize>,
    pub label: StepsLabel,
    /// The number as it was written.
    pub span: Span,
}

impl StepCount {
    fn new(number: Line, label: StepsLabel) -> Self {
        let value = number.text.strip_suffix(".0").unwrap_or(number.text).parse().ok();
        Self { value, label, span: number.span() }
    }

    pub fn is_unclear(&self) -> bool {
        self.label == StepsLabel::Unclear
    }
}

/// The count, and the stretch from its name to its number.
pub fn stated_in(phrase: Line) -> Option<(StepCount, Span)> {
    if !names_steps(phrase.text) {
        return after_outcome(phrase);
    }
    let counts = clauses(phrase).flat_map(|clause| {
        let following = clause.segments().skip(1).map(Some).chain([None]);
        clause.segments().zip(following).filter_map(|(segment, next)| in_segment(segment, next))
    });
    counts.max_by_key(|(count, _)| count.label)
}

fn names_steps(text: &str) -> bool {
    words(text).any(|word| STEP_WORDS.contains(word) || LENGTH_WORDS.contains(word) || COUNT.contains(word))
}

/// Whether the phrase is a label that leaves its number to the next line.
pub fn awaits_number(phrase: Line) -> bool {
    mentions(phrase.text, STEP_WORDS) && has_only(phrase.text, &[STEP_WORDS, LABEL_WORDS])
}

/// A whole number that is all of the phrase, apart from the `3.` of a list.
pub fn lone_number(phrase: Line) -> Option<StepCount> {
    let may_be_number =
        phrase.text.ends_with(|c: char| c.is_ascii_digit()) && !phrase.text.contains(char::is_alphabetic);
    let last = may_be_number.then_some(phrase)?.last_segment()?;
    last.text.parse::<i128>().is_ok().then(|| StepCount::new(last.as_line(), StepsLabel::Absent))
}

/// The 16 of a table's row such as `A* | Win | 16`. A 0 or a 1 there says whether he won.
fn after_outcome(phrase: Line) -> Option<(StepCount, Span)> {
    if !phrase.text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (_, number) = tokens(phrase).zip(tokens(phrase).skip(1)).find(|(word, _)| is_outcome_word(word.text))?;
    let is_last = words(&phrase.text[number.span().end - phrase.start..]).next().is_none();
    let count = StepCount::new(number, StepsLabel::Absent);
    (is_last && count.value > Some(1)).then_some((count, count.span))
}

fn in_segment(segment: Segment, next: Option<Segment>) -> Option<(StepCount, Span)> {
    let tokens: Vec<Line> = tokens(segment.as_line()).collect();
    let is_name = |token: &Line| mentions(token.text, STEP_WORDS) || mentions(token.text, LENGTH_WORDS);
    let is_step_count = |pair: &[Line]| ONE_STEP.contains(pair[0].text) && COUNT.contains(pair[1].text);
    let at = tokens.iter().rposition(is_name).or_else(|| tokens.windows(2).position(is_step_count))?;
    let name = tokens[at];

    let before = at.checked_sub(1).map(|before| tokens[before]).filter(is_numeral);
    let after = tokens[at + 1..].iter().copied().find(is_numeral);
    let labelled = next.filter(|_| segment.sort == Sort::Label).and_then(|next| self::tokens(next.as_line()).next());
    let labelled = labelled.filter(is_numeral);
    // In `16 steps Time: 3` the value after the label belongs to another name.
    let number = if at + 1 == tokens.len() { labelled.or(before) } else { before.or(labelled).or(after) }?;

    let own_words = segment.text.split('(').next().unwrap_or_default();
    let is_last_leg = mentions(own_words, EXIT) && !mentions(own_words, WHOLE_WAY);
    let is_clear = has_only(own_words, &[STEP_WORDS, LENGTH_WORDS, LABEL_WORDS, RUN_WORDS]);
    let label = match (mentions(name.text, LENGTH_WORDS), is_clear) {
        _ if is_last_leg || mentions(own_words, OTHER_COUNTS) => return None,
        (true, false) => return None,
        (true, true) => StepsLabel::Length,
        (false, false) => StepsLabel::Unclear,
        (false, true) => StepsLabel::Steps,
    };
    let stretch = Span::new(name.start.min(number.start), name.span().end.max(number.span().end));
    Some((StepCount::new(number, label), stretch))
}

fn is_numeral(token: &Line) -> bool {
    token.text.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}

/// The parts of a line between commas, semicolons and bars.
fn clauses(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    split(line, |c| matches!(c, ',' | ';' | '|'))
}

/// The words and whole numbers of a line, without the punctuation around them.
fn tokens(line: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let trimmed = split(line, |c| c.is_whitespace() || ",;|:=()[]{}\"'!*_".contains(c))
        .map(|token| Line { text: token.text.trim_end_matches('.'), ..token });
    trimmed.filter(|token| token.text.contains(char::is_alphanumeric))
}

/// Splits at each separator, except at a comma inside a number such as `16,000`.
fn split(line: Line<'_>, is_separator: fn(char) -> bool) -> impl Iterator<Item = Line<'_>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_in_number = move |at: usize| {
        line.text[..at].ends_with(is_digit)
            && line.text[at..].strip_prefix(',').is_some_and(|rest| rest.starts_with(is_digit))
    };
    let cuts = line.text.match_indices(is_separator).filter(move |&(at, _)| !is_in_number(at));
    let mut start = 0;
    cuts.chain([(line.text.len(), "")]).map(move |(end, separator)| {
        let start = std::mem::replace(&mut start, end + separator.len());
        Line { start: line.start + start, text: &line.text[start..end] }
    })
}
