//! Remembering how lines were understood. A program prints the same few again and again, and working out the
//! words of one takes a hundred times as long as looking it up.

use foldhash::HashMap;

use super::clause::clauses;
use super::row::is_board_row;
use super::wording::{Meaning, NamedCount, meaning};
use crate::text::{Line, Span, Text};

/// Longer lines are not remembered.
pub const LONGEST_PHRASE: usize = 250;
const MOST_PHRASES: usize = 4096;
/// A number of so many digits is too large for a label of a run or a group of thousands, and fits every type that
/// it is parsed as. So its digits have no bearing on what its line means.
const LONG_NUMBER: std::ops::RangeInclusive<usize> = 4..=18;
/// No text holds this byte.
const ANY_DIGIT: u8 = 0xff;

/// A clause as it was understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clause {
    pub span: Span,
    pub meaning: Meaning,
    /// Whether what follows its labels could be a row or a lone number.
    pub has_row: bool,
}

impl Clause {
    pub fn read(clause: Line, text: &Text) -> Self {
        let mut rows = text.rows_in(clause.span());
        let has_row = rows.next_values().is_some_and(|values| is_board_row(text, values.tokens));
        Self { span: clause.span(), meaning: meaning(clause), has_row }
    }

    /// The same clause, with its line moved from one offset to another.
    #[inline]
    fn moved(self, from: usize, to: usize) -> Self {
        let moved = |span: Span| Span::new(span.start - from + to, span.end - from + to);
        let meaning = match self.meaning {
            Meaning::Count(count) => {
                Meaning::Count(NamedCount { name: moved(count.name), value: moved(count.value), ..count })
            }
            Meaning::Unclear { value, is_likely } => Meaning::Unclear { value: moved(value), is_likely },
            Meaning::Partial { k, value } => Meaning::Partial { k, value: moved(value) },
            prose @ Meaning::Prose { .. } => prose,
        };
        Self { span: moved(self.span), meaning, ..self }
    }
}

#[derive(Default)]
pub struct Phrasebook {
    /// For each line, the position of its clauses in `phrases`.
    known: HashMap<Box<[u8]>, usize>,
    /// The clauses of lines, as if each line began the text.
    phrases: Vec<Box<[Clause]>>,
    key: Vec<u8>,
}

impl Phrasebook {
    /// The clauses of a line of at most [`LONGEST_PHRASE`] bytes.
    #[inline]
    pub fn clauses(&mut self, line: Line, text: &Text) -> impl Iterator<Item = Clause> {
        self.key.clear();
        self.key.extend_from_slice(line.text.as_bytes());
        if let Some(number) = only_long_number(&self.key) {
            self.key[number].fill(ANY_DIGIT);
        }
        let position = self.known.get(&*self.key).copied().unwrap_or_else(|| self.learn(line, text));
        let start = line.start;
        self.phrases[position].iter().map(move |clause| clause.moved(0, start))
    }

    #[cold]
    fn learn(&mut self, line: Line, text: &Text) -> usize {
        if self.phrases.len() == MOST_PHRASES {
            self.known.clear();
            self.phrases.clear();
        }
        self.known.insert(self.key.as_slice().into(), self.phrases.len());
        self.phrases.push(clauses(line).map(|clause| Clause::read(clause, text).moved(line.start, 0)).collect());
        self.phrases.len() - 1
    }
}

/// Where the line's one long number stands. Of two, it may matter whether they are equal.
fn only_long_number(line: &[u8]) -> Option<std::ops::Range<usize>> {
    let (mut found, mut start) = (None, 0);
    while let Some(skipped) = line[start..].iter().position(u8::is_ascii_digit) {
        start += skipped;
        let digits = line[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits >= *LONG_NUMBER.start() && found.replace(start..start + digits).is_some() {
            return None;
        }
        start += digits;
    }
    found.filter(|number| LONG_NUMBER.contains(&number.len()) && line[number.start] != b'0')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_remembered_line_means_what_it_would_afresh(
            form in "(row|rev cols|k|partials|Board|[ =:,.x!(-]| = |[0-9]{1,3}|#){1,8}",
            numbers in proptest::collection::vec("[01]{4}|[0-9]{4}|[0-9]{19}", 4),
        ) {
            let lines: Vec<_> = numbers.iter().map(|number| form.replacen('#', number, 1).replace('#', "1111")).collect();
            let (text, mut phrasebook) = (Text::verbatim(&lines.join("\n")), Phrasebook::default());
            for line in text.lines() {
                let afresh: Vec<_> = clauses(line).map(|clause| Clause::read(clause, &text)).collect();
                prop_assert_eq!(phrasebook.clauses(line, &text).collect::<Vec<_>>(), afresh);
            }
        }
    }

    #[test]
    fn numbered_titles_are_learnt_once_and_junk_is_forgotten() {
        let learnt = |lines: String| {
            let (text, mut phrasebook) = (Text::verbatim(&lines), Phrasebook::default());
            text.lines().for_each(|line| drop(phrasebook.clauses(line, &text)));
            phrasebook.phrases.len()
        };
        assert_eq!(learnt((1000..3000).map(|number| format!("Board {number}:\n")).collect()), 1);
        assert_eq!(learnt((0..MOST_PHRASES + 5).map(|number| format!("z0{number}\n")).collect()), 5);
    }
}
