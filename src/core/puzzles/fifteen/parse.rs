//! Reading a 15-File.

use super::assemble::{Assembler, Numbering, is_board_row};
use super::board::Boards;
use crate::core::budget::Budget;
use crate::core::puzzle::Stop;
use crate::core::text::{Finding, Span, Text, counted, excerpt, read_pieces};

/// The file's boards, in stretches that were read side by side and can be written so.
pub fn boards(text: &Text, budget: &Budget) -> Result<Vec<Boards>, Stop> {
    let pieces = text.pieces(text.body_span().start, "\n\n");
    let read = read_pieces(&pieces, |piece| stretch(text, piece, budget));
    // A blank line nearly always lies between boards. Where one did not, or boards are numbered, or
    // there is a fault to report, the file is read again as one.
    let is_sound = read
        .iter()
        .enumerate()
        .all(|(index, read)| read.as_ref().is_ok_and(|(_, numbering)| index == 0 || numbering.is_empty()));
    let read = if is_sound || pieces.len() == 1 {
        read.into_iter().collect::<Result<_, _>>()?
    } else {
        drop(read);
        vec![stretch(text, text.body_span(), budget)?]
    };
    let (count_line, found) = (read[0].1.count(), read.iter().map(|(boards, _)| boards.len()).sum::<usize>());
    match count_line {
        Some((count, span)) if usize::try_from(count) != Ok(found) => {
            let (said, holds) = (excerpt(text.slice(span)), counted(found, "board"));
            let finding =
                Finding::new("count-mismatch", format!("the count line says {said}, but the file holds {holds}"));
            Err(finding.at(span).mend(format!("add what is missing, or write {found} here")).into())
        }
        _ if found == 0 => {
            let finding = Finding::new("no-data", "there is no board in this file");
            Err(finding.at(text.end()).mend("write each board as rows of labels, with the space last").into())
        }
        _ => Ok(read.into_iter().map(|(boards, _)| boards).collect()),
    }
}

fn stretch(text: &Text, piece: Span, budget: &Budget) -> Result<(Boards, Numbering), Stop> {
    let (mut boards, mut numbering) = (Boards::for_text(piece.end - piece.start), Numbering::default());
    let (mut assembler, mut rows) = (Assembler::new(text), text.rows_from(piece.start));
    for round in 0.. {
        budget.check_at(round)?;
        let Some(row) = rows.next_row().filter(|row| row.span().start < piece.end) else { break };
        if !is_board_row(&row) {
            // A rule between the rows of a table is harmless; a line with numbers may be a lost row.
            if row.tokens.iter().any(|token| token.number.is_some()) {
                assembler.close().map_err(|fault| *fault)?;
            }
            continue;
        }
        let step = assembler.push(&row).map_err(|fault| *fault)?;
        if let Some(number) = step.number
            && !numbering.push(number, boards.len())
        {
            let message =
                format!("`{}` is neither the count of boards nor the next board's number", row.quote(&number));
            return Err(Finding::new("stray-number", message)
                .at(number.span())
                .mend("remove it, or complete its row")
                .into());
        }
        if step.has_board {
            boards.push(assembler.board().side, assembler.board().labels);
        }
    }
    assembler.close().map_err(|fault| *fault)?;
    Ok((boards, numbering))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15";
    const LINE: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 20 15";

    fn labels(saved: &str) -> Vec<Vec<u32>> {
        boards(&Text::from(saved), &Budget::unlimited())
            .unwrap()
            .iter()
            .flat_map(Boards::iter)
            .map(|board| board.labels.to_vec())
            .collect()
    }

    fn sides(saved: &str) -> Vec<usize> {
        labels(saved).iter().map(|labels| (labels.len() + 1).isqrt()).collect()
    }

    fn refusal(saved: &str) -> (&'static str, usize, String) {
        let text = Text::from(saved);
        let Err(Stop::Refused(finding)) = boards(&text, &Budget::unlimited()) else { panic!("{saved} was read") };
        (finding.code, text.line_number(finding.span.unwrap().start), finding.message)
    }

    #[test]
    fn boards_are_read_as_colleagues_write_them() {
        let clean = labels(&format!("2\n{ROWS}\n\n{ROWS}\n"));
        for saved in [
            format!("{ROWS} 0\n{ROWS} -1"),
            format!("1\n{ROWS} _\n2\n{ROWS} X"),
            format!("2\n0\n{ROWS}\n1\n{ROWS}"),
            format!("Week 3\n4 x 4\n2\nBoard 1:\n{}\nBoard 2:\n{ROWS}\nbye", ROWS.replace('\n', "\n\n-----\n")),
            format!("2 {LINE}\n{LINE} 0"),
            format!("1 {LINE}\n2 {LINE}"),
            format!("1\n{ROWS}\n\n2\n{ROWS}"),
            format!("{ROWS}\n{ROWS}").replace('\n', "\n\n"),
        ] {
            assert_eq!(labels(&saved), clean, "{saved}");
        }
    }

    #[test]
    fn sizes_come_from_the_rows() {
        assert_eq!(sides(&format!("3\n1 2\n3\n{ROWS}\n4294967295 2 3\n4 5 6\n7 8 x")), [2, 4, 3]);
        for side in [15, 16] {
            let labels: Vec<String> = (1..side * side).map(|label: usize| label.to_string()).collect();
            assert_eq!(sides(&labels.chunks(side).map(|row| row.join(" ") + "\n").collect::<String>()), [side]);
        }
    }

    #[test]
    fn each_fault_is_named_at_its_line() {
        for (saved, code, line) in [
            (ROWS.replace("20", "21"), "label-out-of-range", 4),
            (LINE.replace("20", "21"), "label-out-of-range", 1),
            ("1 2\n4294967296".to_owned(), "label-out-of-range", 2),
            (ROWS.replace(" 6 ", " 0 ") + " 6", "misplaced-space", 2),
            (format!("{ROWS} 16"), "misplaced-space", 4),
            (ROWS.replace(" 6 ", " "), "row-length", 2),
            (ROWS.replace("10", "1O"), "not-a-number", 3),
            (ROWS.replace("\n13 20 15", ""), "board-cut-short", 3),
            (format!("3\n{ROWS}"), "count-mismatch", 1),
            (format!("1\n{ROWS}\n{ROWS}"), "count-mismatch", 1),
            (format!("{ROWS}\n7\n{ROWS}"), "stray-number", 5),
            ("7 ".repeat(101), "too-large", 1),
            ("nothing".to_owned(), "no-data", 1),
        ] {
            let found = refusal(&saved);
            assert_eq!((found.0, found.1), (code, line), "{saved}");
        }
        let message = "label 5 is on this board already, in line 2".to_owned();
        assert_eq!(refusal(&ROWS.replace("10", "5")), ("repeated-label", 3, message));
    }
}
