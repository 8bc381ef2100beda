//! The counts, without visiting a board.
//!
//! Turns reach exactly the even permutations of the blocks. Fix a run of k consecutive labels in a
//! given window: the other m − k blocks can lie in (m − k)! ways, and swapping two of them pairs the
//! even ways off with the odd. So each window is continuous on R(k)·(m − k)!/2 boards. On 2×2 there
//! are no two blocks left to swap, and its three boards are simply listed.

use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};

use super::board::{Board, Direction};
use super::whole::Whole;

/// `times` · `factorial`! / 2, left unmultiplied since it may have 35,000 digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Count {
    times: u64,
    factorial: usize,
}

impl Count {
    fn exactly(value: u64) -> Self {
        Self { times: value, factorial: 2 }
    }

    /// The boards on which one of `places` windows of `k` blocks holds one of `runs` runs, counted for each window.
    pub fn in_windows(places: usize, runs: u64, k: usize, blocks: usize) -> Self {
        Self { times: places as u64 * runs, factorial: blocks - k }
    }

    /// In full, or if it is long by its first digits and its length.
    pub fn in_brief(self, factorials: &mut Factorials) -> String {
        Whole::from(BigInt::from(factorials.of(self.factorial) * self.times / 2_u32)).abbreviated()
    }

    /// Its value, if that fits in 64 bits.
    #[inline]
    pub fn small(self) -> Option<u64> {
        SMALL_FACTORIALS.get(self.factorial).and_then(|small| (small / 2).checked_mul(self.times))
    }

    /// Whether these are its digits. The work grows with their number, however large the count is.
    pub fn is_written_as(self, digits: &str) -> bool {
        const PRIME: u128 = (1 << 61) - 1;
        let append = |rest: u128, digit: u8| (rest * 10 + u128::from(digit - b'0')) % PRIME;
        let doubled = (2..=self.factorial as u128).fold(u128::from(self.times), |rest, factor| rest * factor % PRIME);
        if doubled % PRIME != 2 * digits.bytes().fold(0, append) % PRIME {
            return false;
        }
        let mut own = Vec::new();
        self.write(&mut Factorials::default(), &mut own);
        own == digits.as_bytes()
    }

    #[inline]
    pub fn write(self, factorials: &mut Factorials, out: &mut Vec<u8>) {
        match self.small() {
            Some(small) => out.extend_from_slice(itoa::Buffer::new().format(small).as_bytes()),
            None => out.extend_from_slice((factorials.of(self.factorial) * self.times / 2_u32).to_string().as_bytes()),
        }
    }
}

pub const SMALL_FACTORIALS: [u64; 21] = {
    let mut table = [1; 21];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n - 1] * n as u64;
        n += 1;
    }
    table
};

/// An answer may name any number of different factorials, and each may take 15 kB.
const MOST_FACTORIALS: usize = 512;

#[derive(Default)]
pub struct Factorials(HashMap<usize, BigUint>);

impl Factorials {
    pub fn of(&mut self, n: usize) -> &BigUint {
        if self.0.len() >= MOST_FACTORIALS {
            self.0.clear();
        }
        self.0.entry(n).or_insert_with(|| (1..=n as u64).product())
    }
}

/// A board, ready to be asked for its counts.
pub struct Counter<'b> {
    board: Board<'b>,
    labels: LabelSet,
}

enum LabelSet {
    Bits(u64),
    Sorted(Vec<u32>),
}

impl<'b> Counter<'b> {
    #[inline]
    pub fn new(board: Board<'b>) -> Self {
        let labels = board.labels.as_bits().map(LabelSet::Bits).unwrap_or_else(|| {
            let mut sorted = board.labels.to_vec();
            sorted.sort_unstable();
            LabelSet::Sorted(sorted)
        });
        Self { board, labels }
    }

    /// R(k).
    #[inline]
    pub fn runs(&self, k: usize) -> u64 {
        match &self.labels {
            LabelSet::Bits(bits) => (1..k).fold(*bits, |starts, shift| starts & bits >> shift).count_ones().into(),
            LabelSet::Sorted(sorted) => {
                sorted.windows(k).filter(|run| (run[k - 1] - run[0]) as usize == k - 1).count() as u64
            }
        }
    }

    /// The continuous lines in each direction over all turns.
    #[inline]
    pub fn lines(&self, full_lines_only: bool) -> [Count; 4] {
        let (n, m) = (self.board.side, self.board.labels.len());
        if n == 2 {
            let short = u64::from(!full_lines_only);
            return Direction::ALL
                .map(|direction| self.over_three_boards(|board| board.continuous_windows(direction, 0, 2) + short));
        }
        let short = if full_lines_only { 0 } else { self.runs(n - 1) * (m - n + 1) as u64 };
        [Count { times: (n as u64 - 1) * self.runs(n) + short, factorial: m - n }; 4]
    }

    /// The k-partials in all four directions on the given board, for k up to its side.
    pub fn partials_here(&self, k: usize) -> Count {
        Count::exactly(partials(self.board, k))
    }

    /// The same over all turns.
    pub fn partials_over_turns(&self, k: usize) -> Count {
        let (n, m) = (self.board.side, self.board.labels.len());
        if n == 2 {
            return self.over_three_boards(|board| partials(board, k));
        }
        Count::in_windows(4 * windows(n, k), self.runs(k), k, m)
    }

    fn over_three_boards(&self, count: impl Fn(Board) -> u64) -> Count {
        let turned = |turns: usize| count(Board::new(2, &[0, 1, 2].map(|at| self.board.labels.at((at + turns) % 3))));
        Count::exactly((0..3).map(turned).sum())
    }
}

/// The places for `k` neighbouring blocks in the rows of a board of side `n`, the short row included.
pub fn windows(n: usize, k: usize) -> usize {
    (n - 1) * (n - k + 1) + (n - k)
}

fn partials(board: Board, k: usize) -> u64 {
    Direction::ALL
        .iter()
        .flat_map(|&direction| (0..board.side).map(move |line| board.continuous_windows(direction, line, k)))
        .sum()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::OnceLock;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn value(count: Count) -> String {
        let mut digits = Vec::new();
        count.write(&mut Factorials::default(), &mut digits);
        String::from_utf8(digits).unwrap()
    }

    /// Every order of the blocks that sliding reaches with the space back at bottom right.
    fn turns_by_sliding(side: usize) -> Vec<Vec<usize>> {
        let space = side * side - 1;
        let mut queue = vec![(0..=space).collect::<Vec<_>>()];
        let mut seen: HashSet<_> = queue.iter().cloned().collect();
        while let Some(state) = queue.pop() {
            let at = state.iter().position(|&block| block == space).unwrap();
            for to in (0..=space).filter(|to| (to / side).abs_diff(at / side) + (to % side).abs_diff(at % side) == 1) {
                let mut next = state.clone();
                next.swap(at, to);
                if seen.insert(next.clone()) {
                    queue.push(next);
                }
            }
        }
        seen.into_iter().filter(|state| state[space] == space).map(|state| state[..space].to_vec()).collect()
    }

    fn lines_of(labels: &[u32], side: usize) -> [Vec<Vec<u32>>; 4] {
        let rows: Vec<Vec<u32>> = labels.chunks(side).map(<[u32]>::to_vec).collect();
        let columns: Vec<Vec<u32>> =
            (0..side).map(|at| rows.iter().filter_map(|row| row.get(at).copied()).collect()).collect();
        let reversed = |lines: &[Vec<u32>]| lines.iter().map(|line| line.iter().rev().copied().collect()).collect();
        [rows.clone(), columns.clone(), reversed(&rows), reversed(&columns)]
    }

    fn assert_agrees_with_sliding(labels: &[u32], side: usize, turns: &[Vec<usize>]) {
        let rising = |line: &[u32]| line.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let reached: Vec<_> =
            turns.iter().map(|turn| lines_of(&turn.iter().map(|&at| labels[at]).collect::<Vec<_>>(), side)).collect();
        let counter = Counter::new(Board::new(side, labels));
        for (full_lines_only, shortest) in [(false, 0), (true, side)] {
            for (direction, count) in counter.lines(full_lines_only).into_iter().enumerate() {
                let lines = reached.iter().flat_map(|board| &board[direction]);
                assert_eq!(
                    value(count),
                    lines.filter(|line| line.len() >= shortest && rising(line)).count().to_string()
                );
            }
        }
        for k in 2..=side {
            let partials = |board: &[Vec<Vec<u32>>; 4]| {
                board.iter().flatten().flat_map(|line| line.windows(k)).filter(|window| rising(window)).count()
            };
            assert_eq!(value(counter.partials_here(k)), partials(&lines_of(labels, side)).to_string());
            assert_eq!(value(counter.partials_over_turns(k)), reached.iter().map(partials).sum::<usize>().to_string());
        }
    }

    fn labels(count: usize) -> impl Strategy<Value = Vec<u32>> {
        // Labels on both sides of 64 reach both forms of the label set.
        prop_oneof![Just(1), Just(58)].prop_flat_map(move |lowest: u32| {
            proptest::sample::subsequence((lowest..lowest + count as u32 + 3).collect::<Vec<_>>(), count).prop_shuffle()
        })
    }

    proptest! {
        #![proptest_config(seeded(8))]

        #[test]
        fn three_by_three_agrees_with_sliding(labels in labels(8)) {
            static TURNS: OnceLock<Vec<Vec<usize>>> = OnceLock::new();
            assert_agrees_with_sliding(&labels, 3, TURNS.get_or_init(|| turns_by_sliding(3)));
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn two_by_two_agrees_with_sliding(labels in labels(3)) {
            assert_agrees_with_sliding(&labels, 2, &turns_by_sliding(2));
        }
    }

    #[test]
    fn large_counts_are_exact() {
        let labels: Vec<u32> = (1..=24).collect();
        // 4 · 20 · 19!/2 + 21 · 20!/2
        assert_eq!(value(Counter::new(Board::new(5, &labels)).lines(false)[0]), "30411275102208000000");
    }
}
