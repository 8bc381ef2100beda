//! Reading a whole Solution-File, on all cores if it is large.
//!
//! Each piece is read as if a finished board stood above it. Where that turns out true the readings are joined, and
//! where it does not the piece is read again in its turn. So the result is that of reading line by line.

use rayon::prelude::*;

use super::answer::AnswerReader;
use super::nameless::take_nameless_counts;
use super::phrasebook::Phrasebook;
use super::program_runs::last_run;
use super::rival_runs::rival_run;
use super::source_code::is_program;
use super::used::UsedParts;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{MAX_PART_RESULTS, past_limit};
use crate::puzzles::fifteen::Fifteen;
use crate::puzzles::fifteen::solution_file::{SolutionFile, TELLING_DIGITS};
use crate::text::{Span, Text};

/// So many pieces are read at once, and none longer than this, which bounds the memory that they take.
const SIDE_BY_SIDE: usize = 16;
const LONGEST_PIECE: usize = 512 << 10;
/// The first row of a board is sought in so many lines after a cut.
const SEARCHED_LINES: usize = 64;

pub fn solution_file(text: &Text, options: Fifteen, budget: &Budget) -> Result<SolutionFile, OutOfTime> {
    let mut reader = AnswerReader::new(text, budget);
    read_all(&mut reader, text)?;
    let is_full = reader.is_full();
    let (mut boards, mut used) = reader.finish();
    if is_full {
        // The first boards still tell which problem it belongs to.
        boards.truncate(MAX_PART_RESULTS);
        boards.shrink_to_fit();
        let refusal = past_limit("this file holds far more boards than an answer of its size can".to_owned());
        return Ok(SolutionFile {
            refusal: Some(refusal),
            ..last_run(boards, UsedParts::default(), options, text, budget)?
        });
    }
    used.merge(take_nameless_counts(&mut boards, text, budget)?);
    let is_short = |(_, value): (_, Span)| text.slice(value).len() < TELLING_DIGITS;
    if boards.iter().flat_map(|board| board.values()).all(is_short) && is_program(text) {
        (boards, used) = Default::default();
    }
    let mut file = last_run(boards, used, options, text, budget)?;
    file.account.conflicts.extend(rival_run(&file, text, budget)?);
    Ok(file)
}

pub fn read_all(reader: &mut AnswerReader, text: &Text) -> Result<(), OutOfTime> {
    let pieces = pieces(text);
    let mut phrasebooks: Vec<Phrasebook> = Vec::new();
    phrasebooks.resize_with(SIDE_BY_SIDE.min(pieces.len()), Phrasebook::default);
    let mut rest = pieces.as_slice();
    while let Some(&next) = rest.first().filter(|_| !reader.is_full()) {
        let count = rest.iter().take(SIDE_BY_SIDE).take_while(|piece| piece.end - piece.start <= LONGEST_PIECE).count();
        if count < 2 || !reader.is_between_boards() {
            reader.read(next, &mut phrasebooks[0])?;
            rest = &rest[1..];
            continue;
        }
        let batch;
        (batch, rest) = rest.split_at(count);
        let read_ahead = |(&piece, phrasebook)| {
            let mut ahead = reader.for_later_piece();
            ahead.read(piece, phrasebook).map(|()| ahead)
        };
        let readings: Vec<_> = batch.par_iter().zip(&mut phrasebooks).map(read_ahead).collect();
        let headings = reader.headings;
        for (&piece, ahead) in batch.iter().zip(readings) {
            if reader.headings != headings || !reader.join(ahead?) {
                reader.read(piece, &mut phrasebooks[0])?;
            }
        }
    }
    Ok(())
}

/// The text in pieces of whole lines, which begin with a board where one is near.
fn pieces(text: &Text) -> Vec<Span> {
    let body = text.body_span();
    let cuts = text.pieces(body.start, "\n").into_iter().skip(1).map(|piece| next_board(piece, text));
    let bounds: Vec<_> = [body.start].into_iter().chain(cuts).chain([body.end]).collect();
    bounds.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect()
}

/// Where a row of numbers first follows a line with words.
fn next_board(piece: Span, text: &Text) -> usize {
    let (mut rows, mut follows_words) = (text.rows_in(piece), false);
    for _ in 0..SEARCHED_LINES {
        let Some(row) = rows.next_row() else { break };
        if follows_words && row.is_numbers() {
            return row.line().start;
        }
        follows_words = !row.is_numbers();
    }
    piece.start
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::fifteen::read::usual::damaged_board;
    use crate::testing::seeded;

    const COUNTS: &str = "row = 120\ncolumn = 120\nreverse row = 120\nreverse column = 120\n";

    fn block() -> impl Strategy<Value = String> {
        let boards = ["1 2\n3\n", "1 2 3\n4 5 6\n7 8\n", "1 2 3\n4 4\n", "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n"];
        let others = ["\n", "7\n", "2 9\n", "2 = 9\n", "this board\n", "3-partials\n", "Time: 120\n", "Rows: 4\n"];
        let board = move || proptest::sample::select(boards.to_vec());
        prop_oneof![
            8 => board().prop_map(|board| format!("{board}{COUNTS}")),
            1 => board().prop_map(|board| format!("{board}{}", COUNTS.replace("reverse row", "other"))),
            4 => damaged_board().prop_map(|board| format!("{board}{COUNTS}")),
            1 => damaged_board(),
            1 => board().prop_map(str::to_owned),
            3 => proptest::sample::select(others.to_vec()).prop_map(str::to_owned),
        ]
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn damaged_files_read_the_same_in_pieces_as_line_by_line(blocks in proptest::collection::vec(block(), 0..20)) {
            let (text, budget) = (Text::from(blocks.concat().as_str()), Budget::unlimited());
            let (mut whole, mut in_pieces) = (AnswerReader::new(&text, &budget), AnswerReader::new(&text, &budget));
            let (mut rows, mut phrasebook) = (text.rows(), Phrasebook::default());
            while let Some(row) = rows.next_row() {
                whole.take(&row, &mut phrasebook).unwrap();
            }
            read_all(&mut in_pieces, &text).unwrap();
            let [whole, in_pieces] = [whole, in_pieces].map(|reader| {
                let (boards, used) = reader.finish();
                (boards, used.into_account(&text).unused(&text).map(|line| line.span()).collect::<Vec<_>>())
            });
            prop_assert_eq!(&whole, &in_pieces);
            // The pieces of a test are too short for the short cut through usual boards.
            let mut at_once = AnswerReader::new(&text, &budget);
            at_once.read(text.body_span(), &mut phrasebook).unwrap();
            prop_assert_eq!(whole.0, at_once.finish().0);
        }
    }
}
