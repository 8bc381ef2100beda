//! Reading a 15-File.

use super::assemble::{Assembler, Numbering, is_board_row};
use super::board::Boards;
use crate::budget::Budget;
use crate::puzzle::Stop;
use crate::text::{Finding, Text, counted, excerpt};

pub fn boards(text: &Text, budget: &Budget) -> Result<Boards, Stop> {
    let (mut boards, mut numbering) = (Boards::default(), Numbering::default());
    let (mut assembler, mut rows) = (Assembler::new(text), text.rows());
    for round in 0.. {
        budget.check_at(round)?;
        let Some(row) = rows.next_row() else { break };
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
    match numbering.count() {
        Some((count, span)) if usize::try_from(count) != Ok(boards.len()) => {
            let (said, found) = (excerpt(text.slice(span)), counted(boards.len(), "board"));
            let finding =
                Finding::new("count-mismatch", format!("the count line says {said}, but the file holds {found}"));
            Err(finding.at(span).mend(format!("add what is missing, or write {} here", boards.len())).into())
        }
        _ if boards.len() == 0 => {
            let finding = Finding::new("no-data", "there is no board in this file");
            Err(finding.at(text.end()).mend("write each board as rows of labels, with the space last").into())
        }
        _ => Ok(boards),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 20 15";
    const LINE: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 20 15";

    fn sides(saved: &str) -> Vec<usize> {
        boards(&Text::from(saved), &Budget::unlimited()).unwrap().iter().map(|board| board.side).collect()
    }

    fn refusal(saved: &str) -> (&'static str, usize, String) {
        let text = Text::from(saved);
        let Err(Stop::Refused(finding)) = boards(&text, &Budget::unlimited()) else { panic!("{saved} was read") };
        (finding.code, text.line_number(finding.span.unwrap().start), finding.message)
    }

    #[test]
    fn boards_are_read_as_colleagues_write_them() {
        let clean = boards(&Text::from(format!("2\n{ROWS}\n\n{ROWS}\n").as_str()), &Budget::unlimited()).unwrap();
        for saved in [
            format!("{ROWS} 0\n{ROWS} -1"),
            format!("1\n{ROWS} _\n2\n{ROWS} X"),
            format!("2\n0\n{ROWS}\n1\n{ROWS}"),
            format!("Week 3\n4 x 4\n2\nBoard 1:\n{}\nBoard 2:\n{ROWS}\nbye", ROWS.replace('\n', "\n\n-----\n")),
            format!("2 {LINE}\n{LINE} 0"),
            format!("1 {LINE}\n2 {LINE}"),
        ] {
            assert_eq!(boards(&Text::from(saved.as_str()), &Budget::unlimited()).unwrap(), clean, "{saved}");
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
