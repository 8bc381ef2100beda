//! A short cut for a sound 4×4 board in the assignment's own layout, as nearly all boards of a large file are.

use crate::puzzles::fifteen::board::{USUAL_BLOCKS, USUAL_HIGHEST, USUAL_SIDE};
use crate::text::{Span, Text};

/// More than the longest such board takes. As a power of two, it lets a remainder stand in for a bounds check.
const WINDOW: usize = 64;
const ALLOWED_LABELS: u32 = (1 << (USUAL_HIGHEST + 1)) - 2;

pub struct UsualBoard {
    pub labels: [u8; USUAL_BLOCKS],
    pub first_row: Span,
    /// Where the line feed after its last row stands.
    pub end: usize,
}

/// The board that opens `rest`, if it has single blanks, bare line ends and no fault.
#[inline]
pub fn usual_board(text: &Text, rest: Span) -> Option<UsualBoard> {
    let window: &[u8; WINDOW] = text.slice(rest).as_bytes().first_chunk()?;
    let digit = |at: usize| window[at % WINDOW].wrapping_sub(b'0');
    let (mut labels, mut at, mut first_row_end, mut seen) = ([0; USUAL_BLOCKS], 0, 0, 0_u128);
    for (index, label) in labels.iter_mut().enumerate() {
        let (first, second) = (digit(at), digit(at + 1));
        // The number of digits cannot be predicted, so nothing branches on it.
        let has_two = second < 10;
        *label = std::hint::select_unpredictable(has_two, first.wrapping_mul(10).wrapping_add(second), first);
        at += 1 + usize::from(has_two);
        let ends_row = (index + 1) % USUAL_SIDE == 0 || index + 1 == USUAL_BLOCKS;
        if first >= 10 || window[at % WINDOW] != if ends_row { b'\n' } else { b' ' } {
            return None;
        }
        if index + 1 == USUAL_SIDE {
            first_row_end = at;
        }
        seen |= 1 << *label;
        at += 1;
    }
    let is_sound = (seen as u32 & ALLOWED_LABELS).count_ones() as usize == USUAL_BLOCKS;
    let first_row = Span::new(rest.start, rest.start + first_row_end);
    is_sound.then_some(UsualBoard { labels, first_row, end: rest.start + at - 1 })
}

/// Boards in the usual layout, some with a few characters changed.
#[cfg(test)]
pub fn damaged_board() -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    let labels = proptest::sample::subsequence((1..=USUAL_HIGHEST).collect::<Vec<_>>(), USUAL_BLOCKS).prop_shuffle();
    let damage = proptest::option::weighted(0.3, (any::<prop::sample::Index>(), "[0-9 \n:x-]{0,2}"));
    (labels, damage).prop_map(|(labels, damage)| {
        let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n";
        let mut board: String = labels.chunks(USUAL_SIDE).map(row).collect();
        if let Some((at, typed)) = damage {
            let at = at.index(board.len());
            board.replace_range(at..=at, &typed);
        }
        board
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::budget::Budget;
    use crate::puzzle::Stop;
    use crate::puzzles::fifteen::read::boards;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn damaged_problems_read_the_same_without_the_short_cut(saved in prop::collection::vec(damaged_board(), 1..5)) {
            // Tabs part labels as blanks do, but the short cut does not take them.
            let [usual, general] = [" ", "\t"].map(|blank| {
                let read = boards(&Text::verbatim(&saved.concat().replace(' ', blank)), &Budget::unlimited());
                Stop::split(read).unwrap().map_err(|fault| (fault.code, fault.span))
                    .map(|read| read.iter().flat_map(|boards| boards.iter()).map(|board| board.labels.to_vec()).collect::<Vec<_>>())
            });
            prop_assert_eq!(usual, general);
        }
    }
}
