//! The letters of an answer, and which of them are its decisions.

use std::ops::Range;

use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::{Account, Answer, Likeness, MAX_TITLE_LINES, Shape};
use crate::core::text::{Finding, Line, Sort, Span, Text};

/// So many ways to cut the right number of decisions out of too many letters are tried.
const MOST_LISTS: usize = 8;

pub fn is_decision(letter: u8) -> bool {
    matches!(letter.to_ascii_uppercase(), b'C' | b'X' | b'D' | b'K')
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || ",;\"'[]".contains(c)).filter(|word| !word.is_empty())
}

fn is_lone_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// How a line sets its letters out. A program prints all of its decisions in one form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Form {
    is_labelled: bool,
    has_several: bool,
    is_lower_case: bool,
    /// A lone letter that is no decision may be a wrong one, or a reply to a prompt.
    has_decision: bool,
}

/// The part of a line that holds letters: all of it, or what follows a label, a number or a proposal.
pub fn letters_of(line: Line<'_>) -> Option<(Line<'_>, Form)> {
    let (part, is_labelled) = if is_lone_letter(line.text) { (line, false) } else { after_labels(line)? };
    let letters = || part.text.bytes().filter(u8::is_ascii_alphabetic);
    let (count, decisions) = (letters().count(), letters().filter(|&letter| is_decision(letter)).count());
    let form = Form {
        is_labelled,
        has_several: count > 1,
        is_lower_case: letters().all(|letter| letter.is_ascii_lowercase()),
        has_decision: decisions > 0,
    };
    (decisions * 2 > count || (count == 1 && !is_labelled)).then_some((part, form))
}

fn after_labels(line: Line<'_>) -> Option<(Line<'_>, bool)> {
    let last = line.last_segment().filter(|last| matches!(last.sort, Sort::Values | Sort::Prose))?;
    if words(last.text).all(|word| is_lone_letter(word) || word.bytes().all(is_decision)) {
        return Some((last.as_line(), last.start > line.trimmed().start));
    }
    // `3 K` and `0 1 S K` have no colon to end their label.
    let (before, letter) = last.text.rsplit_once([' ', '\t', ',', ';']).filter(|_| last.sort == Sort::Values)?;
    let part = Line { start: last.start + before.len() + 1, text: letter };
    (is_lone_letter(letter) && before.contains(|c: char| c.is_ascii_digit())).then_some((part, true))
}

#[derive(Debug, Default)]
pub struct Letters {
    /// Every letter that could be a decision, as it was written.
    pub all: Vec<u8>,
    offsets: Vec<u32>,
    /// Where in `all` each group begins: lines of one form, with no other line between them.
    groups: Vec<usize>,
    /// How many other lines there are that are not blank.
    other_lines: usize,
    account: Account,
}

impl Letters {
    /// Unless the text `is_expected` to be an answer, it gives up where the first lines hold no letter.
    pub fn read(text: &Text, is_expected: bool, budget: &Budget) -> Result<Self, OutOfTime> {
        let (mut letters, mut open_form, mut follows_question) = (Self::default(), None, false);
        for (round, line) in text.lines().enumerate() {
            budget.check_at(round)?;
            match letters_of(line).filter(|(_, form)| form.has_decision || !follows_question) {
                Some((part, form)) => {
                    if open_form.replace(form) != Some(form) {
                        letters.groups.push(letters.all.len());
                    }
                    letters.add(part);
                }
                None if !is_expected && letters.all.is_empty() && letters.other_lines > MAX_TITLE_LINES => break,
                None => {
                    open_form = None;
                    letters.other_lines += usize::from(!line.text.trim().is_empty());
                }
            }
            follows_question = line.text.len() > 1 && line.text.contains(['?', '/']);
        }
        Ok(letters)
    }

    fn add(&mut self, part: Line) {
        for (letter, offset) in part.text.bytes().zip(part.start..).filter(|(byte, _)| byte.is_ascii_alphabetic()) {
            self.all.push(letter);
            self.offsets.push(offset as u32);
        }
        self.account.mark_used(part.span());
    }

    pub fn span(&self, index: usize) -> Span {
        let offset = self.offsets[index] as usize;
        Span::new(offset, offset + 1)
    }

    /// Other puzzles write an `x` too, and a list of decisions hardly ever has nothing else.
    pub fn likeness(&self) -> Likeness {
        let decisions = self.all.iter().filter(|&&letter| is_decision(letter)).count();
        let has_more_than_x = self.all.iter().any(|&letter| is_decision(letter) && !letter.eq_ignore_ascii_case(&b'X'));
        let stands_out = decisions >= 3 || decisions >= self.other_lines;
        let is_answer = has_more_than_x && stands_out && decisions * 3 >= self.all.len() * 2;
        if is_answer { Likeness::Evident } else { Likeness::None }
    }

    /// Which letters answer `asked` proposals. Letters that are set apart and can be no decisions are left
    /// out, and so is a second print of the same list.
    pub fn decisions_for(&self, asked: usize) -> Range<usize> {
        let is_alone = |list: &Range<usize>| {
            let (own, others) = (&self.all[list.clone()], [&self.all[..list.start], &self.all[list.end..]]);
            let is_upper_case = own.iter().all(u8::is_ascii_uppercase);
            let is_noise = |&letter: &u8| !is_decision(letter) || (is_upper_case && letter.is_ascii_lowercase());
            let is_repeat = |others: &[u8]| asked > 1 && others.chunks(asked).all(|chunk| chunk == own);
            others.into_iter().all(|others| others.iter().all(is_noise) || is_repeat(others))
        };
        self.lists_of(asked).find(is_alone).unwrap_or_else(|| self.first_to_last_decision())
    }

    /// The first few stretches of whole groups that have just `length` letters.
    pub fn lists_of(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let ends_group = |end: usize| end == self.all.len() || self.groups.binary_search(&end).is_ok();
        self.groups
            .iter()
            .map(move |&start| start..start + length)
            .filter(move |list| ends_group(list.end))
            .take(MOST_LISTS)
    }

    fn first_to_last_decision(&self) -> Range<usize> {
        let first = self.all.iter().position(|&letter| is_decision(letter)).unwrap_or(0);
        first..self.all.iter().rposition(|&letter| is_decision(letter)).map_or(0, |last| last + 1)
    }
}

impl Answer for Letters {
    fn shape(&self) -> Shape {
        Shape::of_size(self.first_to_last_decision().len())
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        !self.all.is_empty()
    }

    /// A decision that is missing may stand in a sentence, or have run into what was printed next.
    fn could_be_part(&self, unused: Line, _: &Text, faults: &[Finding]) -> bool {
        let holds_decision = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric()).any(|word| match word.as_bytes() {
                [letter] | [letter, b'A'..=b'Z', b'a'..=b'z', ..] => {
                    letter.is_ascii_uppercase() && is_decision(*letter)
                }
                _ => false,
            })
        };
        faults.iter().any(|fault| fault.code == "missing-decision")
            && unused.segments().any(|segment| segment.sort != Sort::Drawing && holds_decision(segment.text))
    }
}
