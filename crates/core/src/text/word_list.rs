//! A fixed list of words, which turns most other words away in one look-up.

/// Words in lower case, parted by single blanks.
#[derive(Debug, Clone, Copy)]
pub struct WordList {
    words: &'static str,
    /// A Bloom filter with one hash.
    filter: [u64; 16],
}

/// The filter's word and bit for a word with this length and these ends, in either letter case.
const fn slot(length: usize, first: u8, last: u8) -> (usize, u64) {
    let hash = (first as usize & 31) * 33 + (last as usize & 31) * 7 + length * 149;
    (hash / 64 % 16, 1 << (hash % 64))
}

impl WordList {
    pub const fn new(words: &'static str) -> Self {
        let (bytes, mut filter) = (words.as_bytes(), [0; 16]);
        let (mut start, mut end) = (0, 0);
        while start < bytes.len() {
            if end == bytes.len() || bytes[end] == b' ' {
                let (index, bit) = slot(end - start, bytes[start], bytes[end - 1]);
                filter[index] |= bit;
                start = end + 1;
            }
            end += 1;
        }
        Self { words, filter }
    }

    /// Whether `word` is in the list, in any letter case.
    #[inline]
    pub fn contains(&self, word: &str) -> bool {
        let word = word.as_bytes();
        let (Some(&first), Some(&last)) = (word.first(), word.last()) else { return false };
        let (index, bit) = slot(word.len(), first, last);
        self.filter[index] & bit != 0
            && self.words.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_are_found_in_any_case() {
        let list = WordList::new("a win can't 0 steps");
        assert!(["a", "WIN", "Can't", "0", "steps"].iter().all(|word| list.contains(word)));
        assert!(!["", "won", "step", "a win", "é"].iter().any(|word| list.contains(word)));
        assert!(!WordList::new("").contains("a"));
    }
}
