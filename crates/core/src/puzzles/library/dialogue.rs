//! A map typed by hand: the positions, then the scenario.

use rand_chacha::ChaCha8Rng;

use super::map::{Cell, Map, Scenario};
use super::write::{self, Cells, Drawing};
use super::{generate, parse};
use crate::puzzle::Dialogue;
use crate::text::{Finding, Row, Text};

pub struct MapDialogue {
    rng: ChaCha8Rng,
    positions: Option<[Cell; 6]>,
    scenario: Option<Scenario>,
}

impl MapDialogue {
    pub fn new(rng: ChaCha8Rng) -> Self {
        Self { rng, positions: None, scenario: None }
    }

    fn take(&mut self, row: &Row) -> Result<(), Finding> {
        let mut rest = row.tokens;
        if self.positions.is_none() {
            let is_random = row.word(&rest[0]).eq_ignore_ascii_case("random");
            let taken = if is_random {
                1
            } else if rest.len() == 13 {
                12
            } else {
                rest.len()
            };
            let random = || Ok(generate::map(Scenario::Near, &mut self.rng).positions());
            self.positions = Some(is_random.then(random).unwrap_or_else(|| parse::positions(row, &rest[..taken]))?);
            rest = &rest[taken..];
        }
        match rest {
            [] => {}
            [number] => self.scenario = Some(parse::scenario(row, number)?),
            _ => return Err(Finding::new("bad-scenario", "the scenario is one number").hint("write 1 or 2")),
        }
        Ok(())
    }
}

impl Dialogue for MapDialogue {
    fn prompt(&self) -> Option<String> {
        let Some(positions) = self.positions else {
            return Some("Harry, Filch, Mrs Norris, book, cloak and exit as [x,y], or `random`: ".to_owned());
        };
        let drawing = Drawing { map: &Map::new(positions, Scenario::Near), path: &[], colour: false };
        self.scenario.is_none().then(|| format!("{}\n{drawing}Scenario, 1 or 2: ", Cells(&positions)))
    }

    fn answer(&mut self, line: &Text) -> Vec<String> {
        let refusal = line.rows().next_row().and_then(|row| self.take(&row).err());
        refusal.map(|why| format!("{}: {}.", why.message, why.hint.unwrap_or_default())).into_iter().collect()
    }

    fn unfinished(&self) -> Option<String> {
        self.positions
            .filter(|_| self.scenario.is_none())
            .map(|positions| format!("the map {} has no scenario", Cells(&positions)))
    }

    fn problem(&self) -> Option<String> {
        Some(write::problem(&Map::new(self.positions?, self.scenario?)))
    }
}
