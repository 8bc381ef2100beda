//! Writing 15-Files and Solution-Files.

use std::io::{self, Write};

use rayon::prelude::*;

use super::Fifteen;
use super::board::{Board, Boards, Direction, Labels, USUAL_BLOCKS, USUAL_SIDE};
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

/// Each label that fits in a byte, padded with blanks, and its width with one blank.
static BYTE_LABELS: [([u8; 4], u8); 256] = {
    let mut table = [([0; 4], 0); 256];
    let mut label = 0;
    while label < table.len() {
        let [hundreds, tens, ones] =
            [b'0' + (label / 100) as u8, b'0' + (label / 10 % 10) as u8, b'0' + (label % 10) as u8];
        table[label] = match label {
            0..10 => ([ones, b' ', b' ', b' '], 2),
            10..100 => ([tens, ones, b' ', b' '], 3),
            _ => ([hundreds, tens, ones, b' '], 4),
        };
        label += 1;
    }
    table
};

#[inline]
fn rows(board: Board, out: &mut Vec<u8>) {
    if let Labels::Narrow(labels) = board.labels
        && let Ok(labels) = labels.try_into()
    {
        return usual_rows(labels, out);
    }
    for (index, label) in board.labels.iter().enumerate() {
        out.extend_from_slice(itoa::Buffer::new().format(label).as_bytes());
        out.push(if (index + 1) % board.side == 0 { b'\n' } else { b' ' });
    }
    out.pop();
    out.push(b'\n');
}

/// Copying a fixed width for each label, to be partly overwritten, spares a branch that cannot be predicted.
#[inline]
fn usual_rows(labels: &[u8; USUAL_BLOCKS], out: &mut Vec<u8>) {
    const ROOM: usize = 4 * USUAL_BLOCKS + 4;
    let (start, mut length) = (out.len(), 0);
    out.extend_from_slice(&[0; ROOM]);
    let room = &mut out[start..start + ROOM];
    for (index, &label) in labels.iter().enumerate() {
        let (written, width) = BYTE_LABELS[usize::from(label)];
        room[length..length + 4].copy_from_slice(&written);
        length += usize::from(width);
        if (index + 1) % USUAL_SIDE == 0 || index + 1 == USUAL_BLOCKS {
            room[length - 1] = b'\n';
        }
    }
    out.truncate(start + length);
}

#[inline]
fn counts(board: Board, options: Fifteen, factorials: &mut Factorials, out: &mut Vec<u8>) {
    let counter = Counter::new(board);
    let lines = counter.lines(options.full_lines_only);
    if let Some(count) = lines[0].small().filter(|_| board.side > 2) {
        equal_counts(count, out);
    } else {
        any_counts(lines, factorials, out);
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

/// From 3×3 up the four counts are equal. Copies of a fixed width are far quicker than those of any other.
#[inline]
fn equal_counts(count: u64, out: &mut Vec<u8>) {
    let (mut buffer, mut padded) = (itoa::Buffer::new(), [b'\n'; 24]);
    let digits = buffer.format(count).as_bytes();
    padded[..digits.len()].copy_from_slice(digits);
    for direction in Direction::ALL {
        out.extend_from_slice(direction.name().as_bytes());
        out.extend_from_slice(b" = ");
        let end = out.len() + digits.len() + 1;
        out.extend_from_slice(&padded);
        out.truncate(end);
    }
}

fn any_counts(counts: [Count; 4], factorials: &mut Factorials, out: &mut Vec<u8>) {
    // The digits of a large count are slow to work out, so those of an equal one are copied.
    let mut written: Option<(Count, std::ops::Range<usize>)> = None;
    for (direction, count) in Direction::ALL.into_iter().zip(counts) {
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
}
