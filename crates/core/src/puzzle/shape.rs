//! What tells which problem an answer belongs to.

use serde::{Deserialize, Serialize};

/// Enough to tell a class's files apart, and few enough to keep in a record.
const MAX_PARTS: usize = 1000;

/// The outline of a problem, or as much of it as an answer shows.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// In the kind's own unit: a side, a number of decisions, a number of maps.
    pub size: Option<usize>,
    /// Fingerprints of the first boards or maps, or of the walls.
    pub parts: Vec<u32>,
}

impl Shape {
    pub fn of_size(size: usize) -> Self {
        Self { size: Some(size), parts: Vec::new() }
    }

    pub fn new(size: Option<usize>, parts: impl IntoIterator<Item = u32>) -> Self {
        Self { size, parts: parts.into_iter().take(MAX_PARTS).collect() }
    }
}

/// FNV-1a, folded. Records keep these, so it must not change with the compiler as std's hasher may.
pub fn fingerprint(values: impl IntoIterator<Item = u64>) -> u32 {
    let mix = |hash: u64, value: u64| (hash.rotate_left(23) ^ value).wrapping_mul(0x0000_0100_0000_01b3);
    let hash = values.into_iter().fold(0xcbf2_9ce4_8422_2325, mix);
    (hash ^ (hash >> 32)) as u32
}
