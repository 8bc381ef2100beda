//! What tells which problem an answer belongs to.

use serde::{Deserialize, Serialize};

/// Enough to tell a class's files apart, and few enough to keep in a record.
const MAX_PARTS: usize = 1000;
const SKETCHED_CELLS: usize = 256;
const SKETCHED_LABELS: usize = 60;
/// A board of another size may begin with fewer of the same labels by chance.
const TELLING_LABELS: usize = 15;

/// The outline of a problem, or as much of it as an answer shows.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shape {
    /// In the kind's own unit: a side, a number of decisions, a number of maps.
    pub size: Option<usize>,
    /// Fingerprints of the first boards or maps, or of the walls.
    pub parts: Vec<u32>,
    /// For a kind whose answers hold their problem, and may have copied it badly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sketch: Option<Sketch>,
}

/// A sample of a problem's content. Unlike a fingerprint, it changes little when the content does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sketch {
    /// For cells from all over a drawing, `1` for a wall and `0` for anything else.
    Walls(String),
    /// A character for each of the first labels.
    Labels(String),
}

impl Sketch {
    pub fn of_walls<T: Copy>(cells: &[T], is_wall: impl Fn(T) -> bool) -> Self {
        // A large prime comes to no cell twice, and keeps to no row or column.
        let scattered = |index: usize| cells[(index as u64 * 2_654_435_761 % cells.len() as u64) as usize];
        let sample = (0..cells.len().min(SKETCHED_CELLS)).map(scattered);
        Self::Walls(sample.map(|cell| if is_wall(cell) { '1' } else { '0' }).collect())
    }

    pub fn of_labels(labels: impl Iterator<Item = u32>) -> Self {
        Self::Labels(labels.take(SKETCHED_LABELS).map(|label| char::from(b'?' + (label % 64) as u8)).collect())
    }

    /// How far a copy is from `original`, if it is nearer than another problem of that size would be.
    pub fn distance_from(&self, original: &Self) -> Option<usize> {
        let (copy, original, one_in) = match (self, original) {
            (Self::Walls(copy), Self::Walls(original)) => (copy, original, 8),
            (Self::Labels(copy), Self::Labels(original))
                if copy.len() == original.len() || copy.len().min(original.len()) >= TELLING_LABELS =>
            {
                (copy, original, 5)
            }
            _ => return None,
        };
        let cost = |pair| match (self, pair) {
            // A path may overwrite walls, but it builds none.
            (Self::Walls(_), (b'1', b'0')) => 6,
            (_, (copied, set)) => usize::from(copied != set),
        };
        let distance = copy.bytes().zip(original.bytes()).map(cost).sum();
        (distance * one_in <= copy.len().min(original.len())).then_some(distance)
    }
}

impl Shape {
    pub fn of_size(size: usize) -> Self {
        Self::new(Some(size), [])
    }

    pub fn new(size: Option<usize>, parts: impl IntoIterator<Item = u32>) -> Self {
        Self { size, parts: parts.into_iter().take(MAX_PARTS).collect(), sketch: None }
    }

    #[must_use]
    pub fn with_sketch(self, sketch: Sketch) -> Self {
        Self { sketch: Some(sketch).filter(|_| !self.parts.is_empty()), ..self }
    }

    pub fn is_as_large_as(&self, other: &Self) -> bool {
        let measures = |shape: &Self| {
            let sketched = shape.sketch.as_ref().map(|(Sketch::Walls(sample) | Sketch::Labels(sample))| sample.len());
            (shape.size, shape.parts.len(), sketched)
        };
        measures(self) == measures(other)
    }
}

/// FNV-1a, folded. Records keep these, so it must not change with the compiler as std's hasher may.
pub fn fingerprint(values: impl IntoIterator<Item = u64>) -> u32 {
    let mix = |hash: u64, value: u64| (hash.rotate_left(23) ^ value).wrapping_mul(0x0000_0100_0000_01b3);
    let hash = values.into_iter().fold(0xcbf2_9ce4_8422_2325, mix);
    (hash ^ (hash >> 32)) as u32
}
