//! Sets of a drawing's cells, by their offsets, found 64 at a time.
//!
//! Whether a cell is wall, floor or mark cannot be predicted, so a branch for each cell would cost
//! more than all the rest of a check. The tests passed in here should use `&` and `|`, not `&&` and `||`.

const WORD: usize = 64;

/// A bit for each pair of bytes that passes the test. It compiles to vector instructions.
#[inline(always)]
fn word_of(first: &[u8], second: &[u8], test: impl Fn(u8, u8) -> bool) -> u64 {
    let mut flags = [0_u8; WORD];
    match (first.first_chunk::<WORD>(), second.first_chunk::<WORD>()) {
        (Some(first), Some(second)) => {
            for at in 0..WORD {
                flags[at] = u8::from(test(first[at], second[at]));
            }
        }
        _ => (0..first.len().min(second.len())).for_each(|at| flags[at] = u8::from(test(first[at], second[at]))),
    }
    let mut word = 0;
    for (index, eight) in flags.as_chunks::<8>().0.iter().enumerate() {
        // The multiplication gathers the eight low bits into the top byte.
        word |= (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
    }
    word
}

#[inline]
fn words_of(first: &[u8], second: &[u8], test: impl Fn(u8, u8) -> bool + Copy) -> impl Iterator<Item = u64> {
    let count = first.len().min(second.len()).div_ceil(WORD);
    (0..count).map(move |word| word_of(&first[word * WORD..], &second[word * WORD..], test))
}

#[inline]
fn offsets_in(mut words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let (mut word, mut end) = (0, 0);
    std::iter::from_fn(move || {
        while word == 0 {
            (word, end) = (words.next()?, end + WORD);
        }
        let offset = end - WORD + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(offset)
    })
}

/// The offsets at which the cells of two drawings pass a test, in order.
#[inline]
pub fn offsets_where(first: &[u8], second: &[u8], test: impl Fn(u8, u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    offsets_in(words_of(first, second, test))
}

#[derive(Clone)]
pub struct CellSet {
    words: Vec<u64>,
}

impl CellSet {
    pub fn of(cells: &[u8], test: impl Fn(u8) -> bool + Copy) -> Self {
        Self { words: words_of(cells, cells, move |cell, _| test(cell)).collect() }
    }

    pub fn none_of(cells: &[u8]) -> Self {
        Self { words: vec![0; cells.len().div_ceil(WORD)] }
    }

    /// An offset off the drawing is in no set.
    #[inline]
    pub fn contains(&self, offset: usize) -> bool {
        self.words.get(offset / WORD).is_some_and(|word| (word >> (offset % WORD)) & 1 != 0)
    }

    /// Returns whether the cell was in the set.
    #[inline]
    pub fn remove(&mut self, offset: usize) -> bool {
        let Some(word) = self.words.get_mut(offset / WORD) else { return false };
        let (before, bit) = (*word, 1 << (offset % WORD));
        *word &= !bit;
        before & bit != 0
    }

    pub fn insert(&mut self, offset: usize) {
        self.words[offset / WORD] |= 1 << (offset % WORD);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        offsets_in(self.words.iter().copied())
    }

    /// A function that numbers the set's cells from 0, so that a table about them needs no room for other cells.
    pub fn ranks(&self) -> impl Fn(usize) -> usize {
        let count_up = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        let before: Vec<u32> = self.words.iter().scan(0, count_up).collect();
        move |offset| {
            let earlier_in_word = self.words[offset / WORD] & ((1 << (offset % WORD)) - 1);
            (before[offset / WORD] + earlier_in_word.count_ones()) as usize
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn a_set_holds_and_numbers_the_cells_that_pass(cells in prop::collection::vec(0..3_u8, 0..300)) {
            let expected: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == 0).collect();
            let set = CellSet::of(&cells, |cell| cell == 0);
            prop_assert_eq!(&set.iter().collect::<Vec<_>>(), &expected);
            prop_assert_eq!(&(0..400).filter(|&at| set.contains(at)).collect::<Vec<_>>(), &expected);
            prop_assert!(set.iter().map(set.ranks()).eq(0..set.count()));
        }
    }
}
