//! Where Filch and Mrs Norris may be.
//!
//! The belief is exactly the set of placements that agree with all the evidence. It always holds the
//! true one, so what is so in every placement is proved. Once Filch's cell is fixed, whatever he does
//! not explain is Mrs Norris's doing, so the 6,561 placements are kept as one set of her cells for each
//! of his, and a piece of evidence costs a few bit operations for each.

use super::cells::Cells;
use crate::puzzles::library::map::{Cell, FILCH_REACH, NORRIS_REACH};

/// The two kinds of cell that catch Harry: without the cloak, and with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    Zone,
    Inspector,
}

impl Hazard {
    /// How far from Mrs Norris the hazard extends.
    fn norris_reach(self) -> u8 {
        match self {
            Self::Zone => NORRIS_REACH,
            Self::Inspector => 0,
        }
    }
}

/// The placements that have Filch on one cell.
struct Hypothesis {
    /// By hazard: his zone, and his own cell.
    due_to_filch: [Cells; 2],
    norris: Cells,
}

pub struct Belief {
    hypotheses: Vec<Hypothesis>,
}

impl Belief {
    /// Every placement, those with both inspectors on one cell among them.
    pub fn new() -> Self {
        let hypothesis =
            |filch: Cells| Hypothesis { due_to_filch: [filch.spread(FILCH_REACH), filch], norris: Cells::ALL };
        Self { hypotheses: Cell::all().map(Cells::from).map(hypothesis).collect() }
    }

    /// Keeps the placements that put `hazard` on every cell of `present` and on none of `absent`.
    pub fn learn(&mut self, hazard: Hazard, present: Cells, absent: Cells) {
        let reach = hazard.norris_reach();
        let too_close = absent.spread(reach);
        self.hypotheses.retain_mut(|hypothesis| {
            let due_to_filch = hypothesis.due_to_filch[hazard as usize];
            hypothesis.norris = within_reach_of_all(present - due_to_filch, reach, hypothesis.norris - too_close);
            !due_to_filch.meets(absent) && !hypothesis.norris.is_empty()
        });
    }

    /// The cells that have `hazard` in some placement.
    pub fn possible(&self, hazard: Hazard) -> Cells {
        let (mut due_to_filch, mut norris) = (Cells::NONE, Cells::NONE);
        for hypothesis in &self.hypotheses {
            due_to_filch = due_to_filch | hypothesis.due_to_filch[hazard as usize];
            norris = norris | hypothesis.norris;
        }
        due_to_filch | norris.spread(hazard.norris_reach())
    }

    /// The cells that have `hazard` in every placement.
    pub fn certain(&self, hazard: Hazard) -> Cells {
        self.hypotheses.iter().fold(Cells::ALL, |certain, hypothesis| {
            let due_to_filch = certain & hypothesis.due_to_filch[hazard as usize];
            due_to_filch | within_reach_of_all(hypothesis.norris, hazard.norris_reach(), certain - due_to_filch)
        })
    }

    /// The number of placements that put `hazard` on `cell`.
    pub fn count(&self, hazard: Hazard, cell: Cell) -> u32 {
        let close = Cells::from(cell).spread(hazard.norris_reach());
        let culprits = |&Hypothesis { due_to_filch, norris }: &Hypothesis| {
            if due_to_filch[hazard as usize].contains(cell) { norris } else { norris & close }
        };
        self.hypotheses.iter().map(|hypothesis| culprits(hypothesis).len()).sum()
    }
}

#[cfg(test)]
impl Belief {
    pub fn allows(&self, filch: Cell, norris: Cell) -> bool {
        let mut hypotheses = self.hypotheses.iter();
        hypotheses
            .any(|Hypothesis { due_to_filch: [_, his], norris: hers }| his.contains(filch) && hers.contains(norris))
    }
}

/// Those of `candidates` that are at most `reach` steps from every one of `cells`.
fn within_reach_of_all(cells: Cells, reach: u8, mut candidates: Cells) -> Cells {
    for cell in cells.iter() {
        if candidates.is_empty() {
            break;
        }
        candidates = candidates & Cells::from(cell).spread(reach);
    }
    candidates
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;
    use crate::puzzles::library::generate::any_legal_map;
    use crate::puzzles::library::map::Map;
    use crate::testing::seeded;

    const HAZARDS: [Hazard; 2] = [Hazard::Zone, Hazard::Inspector];

    fn has(map: &Map, hazard: Hazard, cell: Cell) -> bool {
        map.catches(cell, hazard == Hazard::Inspector)
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn is_exactly_the_placements_that_agree_with_the_evidence(
            map in any_legal_map(),
            seen in subsequence(Cell::all().collect::<Vec<_>>(), 0..40),
        ) {
            let mut belief = Belief::new();
            for part in seen.chunks(8) {
                for hazard in HAZARDS {
                    let present = part.iter().copied().filter(|&cell| has(&map, hazard, cell)).collect();
                    belief.learn(hazard, present, part.iter().copied().collect::<Cells>() - present);
                }
            }

            let looks_the_same = |other: &Map| {
                seen.iter().all(|&cell| HAZARDS.iter().all(|&kind| has(other, kind, cell) == has(&map, kind, cell)))
            };
            let placements = Cell::all().flat_map(|filch| Cell::all().map(move |norris| Map { filch, norris, ..map }));
            let agreeing: Vec<Map> = placements.filter(looks_the_same).collect();
            for hazard in HAZARDS {
                for cell in Cell::all() {
                    let count = agreeing.iter().filter(|other| has(other, hazard, cell)).count();
                    prop_assert_eq!(belief.count(hazard, cell) as usize, count);
                    prop_assert_eq!(belief.possible(hazard).contains(cell), count > 0);
                    prop_assert_eq!(belief.certain(hazard).contains(cell), count == agreeing.len());
                }
            }
        }
    }
}
