//! A set of cells in one machine integer.
//!
//! Rows lie one after another with a spare bit between them. A shift then moves every cell of a set
//! at once, and what leaves the grid sideways lands on a spare bit rather than on the next row.

use std::iter;
use std::ops::{BitAnd, BitOr, Not, Sub};

use crate::puzzles::library::map::{Cell, SIDE};

const STRIDE: u8 = SIDE + 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cells(u128);

impl Cells {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = {
        let (mut bits, mut y) = (0, 0);
        while y < SIDE {
            bits |= ((1 << SIDE) - 1) << (y * STRIDE);
            y += 1;
        }
        Self(bits)
    };

    /// `cell` and its neighbours.
    pub fn around(cell: Cell) -> Self {
        Self::from(cell).spread(1)
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.meets(cell.into())
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Row by row from the origin.
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let mut bits = self.0;
        iter::from_fn(move || {
            (bits != 0).then(|| {
                let index = bits.trailing_zeros() as u8;
                bits &= bits - 1;
                Cell { x: index % STRIDE, y: index / STRIDE }
            })
        })
    }

    /// The cells at most `reach` steps from one of these, on an empty grid.
    pub fn spread(self, reach: u8) -> Self {
        (0..reach).fold(self, |Self(bits), _| {
            let wide = bits | bits << 1 | bits >> 1;
            Self(wide | wide << STRIDE | wide >> STRIDE) & Self::ALL
        })
    }

    /// Breadth-first search over `open`: these cells, then those one step away, two steps, and so on.
    pub fn rings(self, open: Self) -> impl Iterator<Item = Self> {
        let mut unreached = open;
        let next_ring = move |&ring: &Self| {
            unreached = unreached - ring;
            Some(ring.spread(1) & unreached)
        };
        iter::successors(Some(self), next_ring).take_while(|ring| !ring.is_empty())
    }

    /// These cells, and all that can be reached from them over `open`.
    pub fn flood(self, open: Self) -> Self {
        self.rings(open).fold(Self::NONE, BitOr::bitor)
    }
}

impl From<Cell> for Cells {
    fn from(cell: Cell) -> Self {
        Self(1 << (cell.y * STRIDE + cell.x))
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().map(Self::from).fold(Self::NONE, BitOr::bitor)
    }
}

impl Not for Cells {
    type Output = Self;

    fn not(self) -> Self {
        Self::ALL - self
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Cells {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_the_whole_grid_in_order() {
        assert!(Cells::ALL.iter().eq(Cell::all()));
    }

    #[test]
    fn spreading_stops_at_the_edges() {
        for centre in Cell::all() {
            for reach in 0..SIDE {
                let square = Cell::all().filter(|cell| cell.distance(centre) <= reach).collect();
                assert_eq!(Cells::from(centre).spread(reach), square);
            }
        }
    }
}
