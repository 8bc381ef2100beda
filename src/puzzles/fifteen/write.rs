//! Writing 15-Files and Solution-Files.

use std::io::{self, Write};

use super::Fifteen;
use super::board::{Board, Boards, Sort};
use super::count::{Count, Counter, Factorials};

/// Partials are asked for up to this length.
pub const LONGEST_PARTIAL: usize = 4;
const HERE: &str = "(total for row & column, including reverse, in this configuration)\n";
const OVER_TURNS: &str = "(total for row and column, including reverse, for all valid turns)\n";

/// Small enough to stay in the cache between being filled and being written.
const BUFFER_BYTES: usize = 128 << 10;

pub fn fifteen_file(boards: &Boards) -> String {
    let mut out = format!("{}\n", boards.len()).into_bytes();
    for board in boards.iter() {
        rows(board, &mut out);
        out.push(b'\n');
    }
    out.pop();
    String::from_utf8_lossy(&out).into_owned()
}

pub fn solution_file(boards: &Boards, options: Fifteen, out: &mut dyn Write) -> io::Result<()> {
    let mut buffer = boards.len().to_string().into_bytes();
    let mut factorials = Factorials::default();
    buffer.push(b'\n');
    for (index, board) in boards.iter().enumerate() {
        if index > 0 {
            buffer.push(b'\n');
        }
        rows(board, &mut buffer);
        counts(board, options, &mut factorials, &mut buffer);
        if buffer.len() >= BUFFER_BYTES {
            out.write_all(&buffer)?;
            buffer.clear();
        }
    }
    out.write_all(&buffer)
}

/// A label below 100 with its blank, padded to a fixed width, and last the length that counts.
const SHORT_LABELS: [[u8; 4]; 100] = {
    let mut table = [[0; 4]; 100];
    let mut label = 0;
    while label < 100 {
        let (tens, ones) = (b'0' + label / 10, b'0' + label % 10);
        table[label as usize] = if label < 10 { [ones, b' ', 0, 2] } else { [tens, ones, b' ', 3] };
        label += 1;
    }
    table
};

#[inline]
fn rows(board: Board, out: &mut Vec<u8>) {
    for row in board.labels.chunks(board.side) {
        for &label in row {
            if let Some(short) = SHORT_LABELS.get(label as usize) {
                // Copying a fixed width and cutting back spares a branch that cannot be predicted.
                let end = out.len() + usize::from(short[3]);
                out.extend_from_slice(short);
                out.truncate(end);
            } else {
                out.extend_from_slice(itoa::Buffer::new().format(label).as_bytes());
                out.push(b' ');
            }
        }
        out.pop();
        out.push(b'\n');
    }
}

#[inline]
fn counts(board: Board, options: Fifteen, factorials: &mut Factorials, out: &mut Vec<u8>) {
    let counter = Counter::new(board);
    // The four are mostly equal, and digits are dear.
    let mut written: Option<(Count, std::ops::Range<usize>)> = None;
    for (sort, count) in Sort::ALL.into_iter().zip(counter.lines(options.full_lines_only)) {
        out.extend_from_slice(sort.name().as_bytes());
        out.extend_from_slice(b" = ");
        match &written {
            Some((same, digits)) if *same == count => out.extend_from_within(digits.clone()),
            _ => {
                let start = out.len();
                count.write(factorials, out);
                written = Some((count, start..out.len()));
            }
        }
        out.push(b'\n');
    }
    if options.partials {
        let mut section = |heading: &str, count: &dyn Fn(usize) -> Count| {
            out.extend_from_slice(heading.as_bytes());
            for k in 2..=board.side.min(LONGEST_PARTIAL) {
                out.extend_from_slice(&[b'0' + k as u8, b' ', b'=', b' ']);
                count(k).write(factorials, out);
                out.push(b'\n');
            }
        };
        section(HERE, &|k| counter.partials_here(k));
        section(OVER_TURNS, &|k| counter.partials_over_turns(k));
    }
}
