//! The boards that have been found, in memory that stays within a small multiple of the text.

use super::used::UsedParts;
use crate::puzzles::fifteen::printed::PrintedBoard;
use crate::text::Text;

pub const NO_BOARD: &str = "numbers that make no board";

/// Any output of numbers makes 2×2 boards and broken ones. So many of those without values are kept.
const MOST_CHANCE_BOARDS: usize = 10_000;
/// The boards may take so many bytes for each byte of text, and this much besides.
const BYTES_PER_BYTE: usize = 3;
const SPARE_BYTES: usize = if cfg!(test) { 4 << 20 } else { 32 << 20 };

pub struct Shelf<'t> {
    text: &'t Text,
    pub boards: Vec<PrintedBoard>,
    pub used: UsedParts,
    /// Both leave out the last board, which may yet get values.
    chance_boards: usize,
    stored_bytes: usize,
}

impl<'t> Shelf<'t> {
    pub fn new(text: &'t Text) -> Self {
        Self { text, boards: Vec::new(), used: UsedParts::default(), chance_boards: 0, stored_bytes: 0 }
    }

    #[inline]
    pub fn push(&mut self, board: PrintedBoard) {
        self.weigh_last();
        self.make_room(1);
        self.boards.push(board);
    }

    /// Whether [`Shelf::append`] would give what pushing each board would.
    pub fn can_append(&self, later: &Self) -> bool {
        later.chance_boards == 0 || self.chance_boards + later.chance_boards <= MOST_CHANCE_BOARDS
    }

    pub fn append(&mut self, mut later: Self) {
        self.weigh_last();
        self.make_room(later.boards.len());
        self.boards.append(&mut later.boards);
        self.used.append(later.used, self.text);
        self.chance_boards += later.chance_boards;
        self.stored_bytes += later.stored_bytes;
    }

    pub fn is_full(&self) -> bool {
        self.stored_bytes > SPARE_BYTES + BYTES_PER_BYTE * self.text.body_span().end
    }

    #[inline]
    fn weigh_last(&mut self) {
        let Some(last) = self.boards.last() else { return };
        let is_by_chance = !last.has_values() && (last.side() == 2 || last.board().is_err());
        self.chance_boards += usize::from(is_by_chance);
        if is_by_chance && self.chance_boards > MOST_CHANCE_BOARDS {
            self.used.set_aside(last.extent(), NO_BOARD, self.text);
            self.boards.pop();
        } else {
            self.stored_bytes += last.stored_bytes();
        }
    }

    /// Grows by a quarter, since doubling could ask for more than a cap on memory allows.
    #[inline]
    fn make_room(&mut self, count: usize) {
        if self.boards.capacity() - self.boards.len() < count {
            self.boards.reserve_exact(count + self.boards.len() / 4);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::puzzle::Verdict;
    use crate::puzzles::fifteen::Fifteen;
    use crate::puzzles::fifteen::read::answer::AnswerReader;
    use crate::puzzles::fifteen::read::pieces::read_all;
    use crate::testing::{judged, solved};

    const BOARD: &str = "1 2 3\n4 5 6\n7 8\n";

    fn with_junk(junk: &str, times: usize) -> String {
        solved(&Fifteen::default(), BOARD) + &junk.repeat(times)
    }

    #[test]
    fn a_usual_board_takes_eighty_bytes() {
        assert!(size_of::<PrintedBoard>() <= 80);
    }

    #[test]
    fn runaway_numbers_are_not_kept_and_leave_the_verdict_alone() {
        let (answer, budget) = (with_junk("1 2\n3\n", 3 * MOST_CHANCE_BOARDS), Budget::unlimited());
        let text = Text::from(answer.as_str());
        let mut reader = AnswerReader::new(&text, &budget);
        read_all(&mut reader, &text).unwrap();
        assert_eq!(reader.finish().0.len(), MOST_CHANCE_BOARDS + 2);
        assert_eq!(judged(&Fifteen::default(), BOARD, &answer).verdict(), Verdict::Correct);
    }

    #[test]
    fn boards_that_outweigh_their_text_go_to_a_person() {
        let judgement = judged(&Fifteen::default(), BOARD, &with_junk("1 2 3\n4 4\nrow = 1\n", 30_000));
        assert_eq!((judgement.verdict(), judgement.findings[0].code), (Verdict::Unreadable, "too-large"));
    }
}
