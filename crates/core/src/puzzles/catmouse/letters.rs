//! Finding the letters of an answer among its other lines.

use super::list::LetterList;
use super::wall::{is_capital_decision, is_decision};
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Account, Answer, Likeness, MAX_TITLE_LINES, Shape};
use crate::text::{Finding, Line, Sort, Span, Text};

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

/// One capital decision on a line of its own, as the assignment asks.
const USUAL_FORM: Form = Form { is_labelled: false, has_several: false, is_lower_case: false, has_decision: true };
/// So many lines of the usual form are taken between two looks at the budget.
const USUAL_LINES_AT_ONCE: usize = 64 << 10;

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
    let is_whole_line = last.sort == Sort::Values && last.start == line.trimmed().start;
    let (before, letter) = last.text.rsplit_once([' ', '\t', ',', ';']).filter(|_| is_whole_line)?;
    let part = Line { start: last.start + before.len() + 1, text: letter };
    (is_lone_letter(letter) && before.contains(|c: char| c.is_ascii_digit())).then_some((part, true))
}

/// A capital at either end of a line of other text. It counts only where a decision would be missing without it.
#[derive(Debug, Clone, Copy)]
struct LooseLetter {
    letter: u8,
    offset: u32,
    /// False where it may as well begin a word, as in `Done`, or be no decision, as in `Bye :D`.
    is_clear: bool,
}

impl LooseLetter {
    /// `follows_letters` says whether the line comes directly after a line of decisions.
    fn of(line: Line, follows_letters: bool) -> Option<Self> {
        let (line, is_capital) = (line.trimmed(), |&letter: &u8| is_capital_decision(letter));
        let first = |is_clear| Some(Self { letter: line.text.as_bytes()[0], offset: line.start as u32, is_clear });
        match line.text.as_bytes() {
            [letter, b' ' | b'\t' | b':', ..] if is_capital(letter) && !line.text.contains(":\\") => first(true),
            [.., before, letter] if is_capital(letter) && !before.is_ascii_uppercase() && !b"|+-".contains(before) => {
                Some(Self { letter: *letter, offset: line.span().end as u32 - 1, is_clear: true })
            }
            [letter, after, ..] if is_capital(letter) && follows_letters => {
                first(!after.is_ascii_lowercase() && *after != b':')
            }
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Letters {
    pub list: LetterList,
    loose: Vec<LooseLetter>,
    /// How many other lines there are that are not blank.
    other_lines: usize,
    account: Account,
}

impl Letters {
    /// Unless the text `is_expected` to be an answer, it gives up where the first lines hold no letter.
    pub fn read(text: &Text, is_expected: bool, budget: &Budget) -> Result<Self, OutOfTime> {
        let (mut letters, mut follows_question) = (Self::default(), false);
        let (mut open_form, mut has_bare_letters) = (None, false);
        let mut rest = text.body_span();
        for round in 0.. {
            if open_form == Some(USUAL_FORM) && letters.add_usual_lines(&mut rest, text) {
                follows_question = false;
                budget.check()?;
            }
            let Some(line) = text.lines_in(rest).next() else { break };
            rest.start = line.span().end + 1;
            line.check_budget(round, budget)?;
            match letters_of(line).filter(|(_, form)| form.has_decision || !follows_question) {
                // After bare decisions, a letter behind a label is more likely a menu's than one more of them.
                Some((part, form)) if form.is_labelled && has_bare_letters && part.text.len() == 1 => {
                    letters.loose.push(LooseLetter {
                        letter: part.text.as_bytes()[0],
                        offset: part.start as u32,
                        is_clear: false,
                    });
                    open_form = None;
                }
                Some((part, form)) => {
                    if open_form.replace(form) != Some(form) {
                        letters.list.begin_group();
                    }
                    has_bare_letters |= form.has_decision && !form.is_labelled && !form.is_lower_case;
                    letters.add(part, line);
                }
                None if !is_expected && letters.list.all.is_empty() && letters.other_lines > MAX_TITLE_LINES => break,
                None => {
                    letters.loose.extend(LooseLetter::of(line, open_form.take().is_some()));
                    letters.other_lines += usize::from(!line.text.trim().is_empty());
                }
            }
            follows_question = line.text.len() > 1 && line.text.contains(['?', '/']);
        }
        Ok(letters)
    }

    /// Takes the lines of the usual form with which `rest` begins, and tells whether there were any.
    fn add_usual_lines(&mut self, rest: &mut Span, text: &Text) -> bool {
        let (start, pairs) = (rest.start, text.slice(*rest).as_bytes().as_chunks::<2>().0);
        for &[letter, end] in pairs.iter().take(USUAL_LINES_AT_ONCE) {
            if !(is_capital_decision(letter) & (end == b'\n')) {
                break;
            }
            self.list.push(letter, rest.start);
            rest.start += 2;
        }
        if rest.start > start {
            self.account.mark_used(Span::new(start, rest.start - 1));
        }
        rest.start > start
    }

    fn add(&mut self, part: Line, line: Line) {
        for (letter, offset) in part.text.bytes().zip(part.start..).filter(|(byte, _)| byte.is_ascii_alphabetic()) {
            self.list.push(letter, offset);
        }
        // With the blanks around them, the letters of many lines make one stretch of the account.
        let is_whole_line = part.start == line.trimmed().start;
        self.account.mark_used(Span::new(if is_whole_line { line.start } else { part.start }, line.span().end));
    }

    /// The decisions and the loose letters together, if just that makes `asked` of them. With it comes the
    /// place of a letter that may be no decision after all.
    pub fn completed(&self, asked: usize) -> Option<(LetterList, Option<Span>)> {
        let firm = self.list.first_to_last_decision();
        let missing = asked.checked_sub(firm.len()).filter(|&missing| missing > 0)?;
        let only_clear = self.loose.iter().filter(|loose| loose.is_clear).count() == missing;
        if !only_clear && self.loose.len() != missing {
            return None;
        }
        let added = self.loose.iter().filter(|loose| loose.is_clear || !only_clear);
        let unclear = added.clone().find(|loose| !loose.is_clear).map(|loose| loose.offset as usize);
        let mut added = added.map(|loose| (loose.letter, loose.offset as usize)).peekable();
        let mut list = LetterList::default();
        for (&letter, offset) in self.list.all[firm.clone()].iter().zip(self.list.offsets_from(firm.start)) {
            while let Some((loose, at)) = added.next_if(|&(_, at)| at < offset) {
                list.push(loose, at);
            }
            list.push(letter, offset);
        }
        added.for_each(|(loose, at)| list.push(loose, at));
        Some((list, unclear.map(|offset| Span::new(offset, offset + 1))))
    }

    /// Other puzzles write an `x` too, and a list of decisions hardly ever has nothing else.
    pub fn likeness(&self) -> Likeness {
        let decisions = self.list.all.iter().filter(|&&letter| is_decision(letter)).count();
        let has_more_than_x =
            self.list.all.iter().any(|&letter| is_decision(letter) && !letter.eq_ignore_ascii_case(&b'X'));
        let stands_out = decisions >= 3 || decisions >= self.other_lines;
        let is_answer = has_more_than_x && stands_out && decisions * 3 >= self.list.all.len() * 2;
        if is_answer { Likeness::Evident } else { Likeness::None }
    }
}

impl Answer for Letters {
    fn shape(&self) -> Shape {
        Shape::of_size(self.list.first_to_last_decision().len())
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        !self.list.all.is_empty()
    }

    /// A decision that is missing may stand in a sentence, or have run into what was printed next.
    fn could_be_part(&self, unused: Line, _: &Text, faults: &[Finding]) -> bool {
        let holds_decision = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric()).any(|word| match word.as_bytes() {
                [letter] | [letter, b'A'..=b'Z', b'a'..=b'z', ..] => is_capital_decision(*letter),
                _ => false,
            })
        };
        let is_in_sentence =
            || unused.segments().any(|segment| segment.sort != Sort::Drawing && holds_decision(segment.text));
        faults.iter().any(|fault| fault.code == "missing-decision")
            && (LooseLetter::of(unused, false).is_some() || is_in_sentence())
    }
}
