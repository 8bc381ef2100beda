//! Writing 15-Files and Solution-Files.

use std::io::{self, Write};

use rayon::prelude::*;

use super::Fifteen;
use super::board::{Board, Boards, Direction};
use super::count::{Count, Counter, Factorials};

/// Partials are asked for up to this length.
pub const LONGEST_PARTIAL: usize = 4;
const HERE: &str = "(total for row & column, including reverse, in this configuration)\n";
const OVER_TURNS: &str = "(total for row and column, including reverse, for all valid turns)\n";

/// Small enough to stay in the cache between being filled and being written.
const BUFFER_BYTES: usize = 128 << 10;
/// How many stretches are worked out at once, and how many boards one may have to be held in memory.
const SIDE_BY_SIDE: usize = 8;
const MOST_BUFFERED: usize = 50_000;

pub fn fifteen_file(boards: &Boards) -> String {
    let mut out = format!("{}\n", boards.len()).into_bytes();
    for board in boards.iter() {
        rows(board, &mut out);
        out.push(b'\n');
    }
    out.pop();
    String::from_utf8_lossy(&out).into_owned()
}

pub fn solution_file(stretches: &[Boards], options: Fifteen, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{}", stretches.iter().map(Boards::len).sum::<usize>())?;
    // Each board opens with the line feed that makes the blank line above it, or ends the count line.
    let mut buffers = vec![Vec::new(); SIDE_BY_SIDE];
    for batch in stretches.chunks(SIDE_BY_SIDE) {
        if batch.len() == 1 || batch.iter().any(|boards| boards.len() > MOST_BUFFERED) {
            batch.iter().try_for_each(|boards| stream(boards, options, out))?;
            continue;
        }
        buffers.par_iter_mut().zip(batch).for_each(|(buffer, boards)| {
            let mut factorials = Factorials::default();
            buffer.clear();
            boards.iter().for_each(|board| solved(board, options, &mut factorials, buffer));
        });
        buffers[..batch.len()].iter().try_for_each(|buffer| out.write_all(buffer))?;
    }
    Ok(())
}

fn stream(boards: &Boards, options: Fifteen, out: &mut dyn Write) -> io::Result<()> {
    let (mut buffer, mut factorials) = (Vec::new(), Factorials::default());
    for board in boards.iter() {
        solved(board, options, &mut factorials, &mut buffer);
        if buffer.len() >= BUFFER_BYTES {
            out.write_all(&buffer)?;
            buffer.clear();
        }
    }
    out.write_all(&buffer)
}

#[inline]
fn solved(board: Board, options: Fifteen, factorials: &mut Factorials, out: &mut Vec<u8>) {
    out.push(b'\n');
    rows(board, out);
    counts(board, options, factorials, out);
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
    for (direction, count) in Direction::ALL.into_iter().zip(counter.lines(options.full_lines_only)) {
        out.extend_from_slice(direction.name().as_bytes());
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
