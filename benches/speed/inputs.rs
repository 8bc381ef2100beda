//! Inputs that `generate` does not make.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Every inner wall, shuffled.
pub fn every_wall(side: usize) -> String {
    let pairs = (0..side).flat_map(|a| (1..side).map(move |b| (a, b)));
    let mut lines: Vec<String> =
        pairs.flat_map(|(a, b)| [format!("{a} {b} W\n"), format!("{} {a} S\n", b - 1)]).collect();
    lines.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    format!("{side} {}\n{}", lines.len(), lines.concat())
}

/// A random painting with that share of reds, of whose blues the share `clues` is given.
pub fn sparse_board(side: usize, red: f64, clues: f64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let is_blue: Vec<Vec<bool>> = (0..side).map(|_| (0..side).map(|_| !rng.random_bool(red)).collect()).collect();
    let mut board = format!("{side}\n");
    for (row, col) in (0..side).flat_map(|row| (0..side).map(move |col| (row, col))) {
        let seen = |line: &dyn Fn(usize) -> bool, at: usize| {
            (at + 1..side).take_while(|&to| line(to)).count() + (0..at).rev().take_while(|&to| line(to)).count()
        };
        let is_clue = is_blue[row][col] && rng.random_bool(clues);
        let grade = if is_clue { seen(&|to| is_blue[row][to], col) + seen(&|to| is_blue[to][col], row) } else { 0 };
        board += &format!("{grade}{}", if col + 1 == side { '\n' } else { ' ' });
    }
    board
}
