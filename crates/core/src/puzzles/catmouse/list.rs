//! Letters in the order in which they were printed, and which of them are the decisions.

use std::ops::Range;

use super::wall::is_decision;
use crate::text::Span;

/// So many ways to cut the right number of decisions out of too many letters are tried.
const MOST_LISTS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct LetterList {
    /// Every letter, as it was written.
    pub all: Vec<u8>,
    /// A bit for each byte of the text, set where a letter stands. Offsets would take four times the letters' room.
    places: Vec<u64>,
    /// For each word of `places`, how many letters stand before it.
    letters_before: Vec<u32>,
    /// Where in `all` each group begins: lines of one form, with no other line between them.
    groups: Vec<u32>,
}

impl LetterList {
    pub fn begin_group(&mut self) {
        self.groups.push(self.all.len() as u32);
    }

    /// The offsets must rise.
    #[inline]
    pub fn push(&mut self, letter: u8, offset: usize) {
        if offset / 64 >= self.places.len() {
            self.places.resize(offset / 64 + 1, 0);
            self.letters_before.resize(offset / 64 + 1, self.all.len() as u32);
        }
        self.places[offset / 64] |= 1 << (offset % 64);
        self.all.push(letter);
    }

    /// Where each letter stands in the text, from the one at `index` on.
    pub fn offsets_from(&self, index: usize) -> impl Iterator<Item = usize> {
        let word = self.letters_before.partition_point(|&before| before as usize <= index).saturating_sub(1);
        let skipped = index - self.letters_before.get(word).map_or(0, |&before| before as usize);
        let holds_letter = |&offset: &usize| (self.places[offset / 64] >> (offset % 64)) & 1 != 0;
        (word * 64..self.places.len() * 64).filter(holds_letter).skip(skipped)
    }

    pub fn span(&self, index: usize) -> Span {
        let offset = self.offsets_from(index).next().unwrap_or_default();
        Span::new(offset, offset + 1)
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
        let is_repeated = asked > 2 && self.all.len().is_multiple_of(asked) && !self.all.is_empty();
        let repeated = Some(0..asked).filter(|list| is_repeated && is_alone(list));
        self.lists_of(asked).find(is_alone).or(repeated).unwrap_or_else(|| self.first_to_last_decision())
    }

    /// The first few stretches of whole groups that have just `length` letters.
    pub fn lists_of(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let ends_group = |end: usize| end == self.all.len() || self.groups.binary_search(&(end as u32)).is_ok();
        self.groups
            .iter()
            .map(move |&start| start as usize..start as usize + length)
            .filter(move |list| ends_group(list.end))
            .take(MOST_LISTS)
    }

    pub fn first_to_last_decision(&self) -> Range<usize> {
        let first = self.all.iter().position(|&letter| is_decision(letter)).unwrap_or(0);
        first..self.all.iter().rposition(|&letter| is_decision(letter)).map_or(0, |last| last + 1)
    }
}
