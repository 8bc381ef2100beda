//! A short cut through the lines that are written just as the assignment has them: `12 345 E`.
//!
//! It only ever accepts. Any other line, and every fault, is left to the reader in `parse`.

use super::wall::{BY_LETTER, Wall};
use crate::grid::Point;

/// Takes the plain proposals with which `bytes` begins, and returns their length.
pub fn take_proposals(bytes: &[u8], side: usize, walls: &mut Vec<Wall>) -> usize {
    let mut taken = 0;
    while let Some((wall, length)) = bytes[taken..].first_chunk().and_then(|window| proposal(window, side)) {
        walls.push(wall);
        taken += length;
    }
    taken
}

/// The wall, and the length of its line.
#[inline(always)]
fn proposal(window: &[u8; 16], side: usize) -> Option<(Wall, usize)> {
    let (row, col_start) = number(window, 0)?;
    let (col, letter) = number(window, col_start)?;
    if row >= side || col >= side || window[letter + 1] != b'\n' {
        return None;
    }
    Some((Wall::new(Point::new(row, col), BY_LETTER[usize::from(window[letter])]?, side)?, letter + 2))
}

/// One to four digits and a blank: their value, and where the next word begins. It has no loop, since the
/// number of digits cannot be predicted.
#[inline(always)]
fn number(window: &[u8; 16], start: usize) -> Option<(usize, usize)> {
    let digits = u32::from_le_bytes(*window[start..].first_chunk()?) ^ 0x3030_3030;
    let not_digits = (digits | ((digits & 0x7f7f_7f7f) + 0x7676_7676)) & 0x8080_8080;
    let length = not_digits.trailing_zeros() as usize / 8;
    if length == 0 || window[start + length] != b' ' {
        return None;
    }
    // Neighbouring digits, and then the two pairs, are each joined by one multiplication.
    let pairs = ((digits << (32 - 8 * length)).wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
    Some(((pairs.wrapping_mul(100 << 16 | 1) >> 16) as usize, start + length + 1))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn slowly(line: &str, side: usize) -> Option<Wall> {
        let [row, col, letter] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        let number = |word: &str| word.parse().ok().filter(|&value| word.len() <= 4 && value < side);
        let &[letter] = letter.as_bytes() else { return None };
        Wall::new(Point::new(number(row)?, number(col)?), BY_LETTER[usize::from(letter)]?, side)
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn just_the_plain_lines_are_taken(line in "[0-9]{0,5}:? [0-9]{0,5} [NESWsq]{1,2}") {
            let (mut walls, expected) = (Vec::new(), slowly(&line, 5000));
            let length = take_proposals(format!("{line}\nand then a remark").as_bytes(), 5000, &mut walls);
            prop_assert_eq!((length, walls.pop()), (expected.map_or(0, |_| line.len() + 1), expected));
        }
    }
}
