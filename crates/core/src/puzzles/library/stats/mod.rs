//! Runs on many maps, measured and compared: those of our two algorithms, or those that a program printed.

mod page;
mod played;
mod reported;
mod study;
#[cfg(test)]
mod tests;
mod text;
mod time;

use std::any::Any;

use self::study::{Origin, Study};
use super::Maps;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Answer, Choice, Experiment, Problem, Report, ReportPage, Stop};
use crate::text::{Finding, Text, counted};

const DEFAULT_MAPS: usize = 1000;
const MAX_MAPS: usize = 200_000;

/// The experiment that the assignment asks for.
pub struct Comparisons;

impl Experiment for Comparisons {
    fn purpose(&self) -> &'static str {
        "Compare Backtracking and A* on library maps: ours on random maps, or your program's runs"
    }

    fn sample_size(&self) -> Choice {
        Choice { range: 1..=MAX_MAPS, default: DEFAULT_MAPS }
    }

    fn run(
        &self,
        maps: usize,
        seed: u64,
        budget: &Budget,
        on_progress: &(dyn Fn() + Sync),
    ) -> Result<Box<dyn Report>, OutOfTime> {
        Ok(Box::new(played::study(maps, seed, budget, on_progress)?))
    }

    fn analyse(
        &self,
        problem: &dyn Problem,
        answer: &dyn Answer,
        text: &Text,
        budget: &Budget,
    ) -> Result<Box<dyn Report>, Stop> {
        let read = (problem as &dyn Any).downcast_ref::<Maps>().zip((answer as &dyn Any).downcast_ref());
        let (maps, transcript) =
            read.ok_or_else(|| Finding::new("other-kind", "these are not library maps and runs"))?;
        Ok(Box::new(reported::study(maps, transcript, text, budget)?))
    }
}

impl Report for Study {
    fn summary(&self) -> String {
        match &self.origin {
            Origin::Played { seed } => format!("statistics of {}, seed {seed}", counted(self.maps, "map")),
            Origin::Reported { .. } => format!("statistics of the runs on {}", counted(self.maps, "map")),
        }
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn csv(&self) -> String {
        text::csv(self)
    }

    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn page(&self) -> ReportPage {
        page::page(self)
    }
}
