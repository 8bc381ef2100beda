//! Both algorithms on the same random maps in both scenarios, measured and compared.

mod page;
mod text;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::draw::{self, Panel};
use super::map::{Map, Scenario};
use super::play::{Algorithm, Outcome};
use super::write::Cells;
use super::{Game, generate};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::picture::Scene;
use crate::core::puzzle::{Choice, Experiment, Report, ReportPage};
use crate::core::statistics::{Measures, Paired};
use crate::core::text::counted;

const DEFAULT_MAPS: usize = 1000;
const MAX_MAPS: usize = 200_000;

/// The experiment that the assignment asks for.
pub struct Comparisons;

impl Experiment for Comparisons {
    fn purpose(&self) -> &'static str {
        "Compare Backtracking and A* on random library maps"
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
        Ok(Box::new(Study::run(maps, seed, budget, on_progress)?))
    }
}

/// What is kept of one run.
#[derive(Clone, Copy)]
struct Sample {
    is_win: bool,
    steps: u16,
    microseconds: u32,
}

impl Sample {
    fn milliseconds(self) -> f64 {
        f64::from(self.microseconds) / 1e3
    }
}

/// One map and its four runs, in the order of [`Study::groups`].
struct Trial {
    map: Map,
    shortest: Option<u16>,
    samples: [Sample; 4],
}

/// One algorithm in one scenario.
#[derive(Serialize)]
pub struct Group {
    pub algorithm: &'static str,
    pub scenario: u8,
    pub wins: usize,
    pub losses: usize,
    /// Only the games that were won count.
    pub steps: Option<Measures>,
    /// All games count, and each is timed to the microsecond.
    pub time_ms: Option<Measures>,
}

impl Group {
    pub fn name(&self) -> String {
        format!("{}, scenario {}", self.algorithm, self.scenario)
    }
}

/// The first group minus the second, map by map.
#[derive(Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    /// Only the maps that both groups won count.
    pub steps: Option<Paired>,
    pub time_ms: Option<Paired>,
    pub conclusion: String,
}

/// Apart from the times, everything follows from the seed.
#[derive(Serialize)]
pub struct Study {
    pub maps: usize,
    /// A string, because many JSON readers round numbers past 2⁵³.
    pub seed: String,
    pub impossible: usize,
    pub groups: Vec<Group>,
    pub comparisons: Vec<Comparison>,
    #[serde(skip)]
    trials: Vec<Trial>,
}

impl Study {
    /// Plays on the current thread pool, and calls `on_progress` after each map.
    pub fn run(maps: usize, seed: u64, budget: &Budget, on_progress: &(dyn Fn() + Sync)) -> Result<Self, OutOfTime> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let drawn = (0..maps).map(|round| budget.check_at(round).map(|()| generate::map(Scenario::Near, &mut rng)));
        let drawn: Vec<Map> = drawn.collect::<Result<_, _>>()?;
        let trials = drawn
            .into_par_iter()
            .map(|map| budget.check().map(|()| Trial::play(map, budget)).inspect(|_| on_progress()));
        let trials: Vec<Trial> = trials.collect::<Result<_, _>>()?;
        let impossible = trials.iter().filter(|trial| trial.shortest.is_none()).count();
        let mut study = Self { maps, seed: seed.to_string(), impossible, groups: vec![], comparisons: vec![], trials };
        study.groups = (0..4).map(|group| study.group(group)).collect();
        study.comparisons = [(0, 1), (2, 3), (0, 2), (1, 3)].map(|(first, second)| study.compare(first, second)).into();
        Ok(study)
    }

    pub fn steps(&self, group: usize) -> Vec<f64> {
        self.trials
            .iter()
            .map(|trial| trial.samples[group])
            .filter(|sample| sample.is_win)
            .map(|sample| sample.steps.into())
            .collect()
    }

    pub fn times(&self, group: usize) -> Vec<f64> {
        self.trials.iter().map(|trial| trial.samples[group].milliseconds()).collect()
    }

    fn group(&self, group: usize) -> Group {
        let steps = self.steps(group);
        Group {
            algorithm: Algorithm::ALL[group % 2].name(),
            scenario: Scenario::ALL[group / 2].number(),
            wins: steps.len(),
            losses: self.maps - steps.len(),
            steps: Measures::of(&steps),
            time_ms: Measures::of(&self.times(group)),
        }
    }

    fn compare(&self, first: usize, second: usize) -> Comparison {
        let pairs = || self.trials.iter().map(|trial| (trial.samples[first], trial.samples[second]));
        let won: Vec<f64> = pairs()
            .filter(|(a, b)| a.is_win && b.is_win)
            .map(|(a, b)| f64::from(a.steps) - f64::from(b.steps))
            .collect();
        let time_ms = Paired::of(&pairs().map(|(a, b)| a.milliseconds() - b.milliseconds()).collect::<Vec<_>>());
        let (steps, first, second) = (Paired::of(&won), self.groups[first].name(), self.groups[second].name());
        let conclusion = match steps {
            None => "Too few maps were won by both to compare them.".to_owned(),
            Some(test) if test.is_significant() => {
                let (shorter, longer) = if test.mean_difference < 0.0 { (&first, &second) } else { (&second, &first) };
                format!(
                    "{shorter}, takes {:.2} fewer steps on average than {longer}: more than chance explains.",
                    test.mean_difference.abs()
                )
            }
            Some(test) => {
                format!("On {}, the difference in steps is within what chance explains.", counted(test.pairs, "map"))
            }
        };
        Comparison { first, second, steps, time_ms, conclusion }
    }

    /// The first few maps that nobody could win.
    pub fn impossible_maps(&self) -> Option<Scene> {
        let maps = self.trials.iter().filter(|trial| trial.shortest.is_none()).map(|trial| trial.map);
        let panels =
            maps.map(|map| Panel { map, caption: Cells(&map.positions()).to_string(), path: Vec::new(), fault: None });
        (self.impossible > 0).then(|| draw::scene("Impossible maps".to_owned(), panels).ok())?
    }
}

impl Trial {
    fn play(map: Map, budget: &Budget) -> Self {
        let games = Scenario::ALL.map(|scenario| Game::play(Map { scenario, ..map }, budget));
        let samples = std::array::from_fn(|group| {
            let (_, run, time) = &games[group / 2].runs[group % 2];
            let microseconds = (time.as_secs_f64() * 1e6).round() as u32;
            Sample { is_win: run.outcome == Outcome::Win, steps: run.steps() as u16, microseconds }
        });
        Self { map, shortest: games[0].shortest.as_ref().map(|route| route.len() as u16 - 1), samples }
    }
}

impl Report for Study {
    fn summary(&self) -> String {
        format!("statistics of {}, seed {}", counted(self.maps, "map"), self.seed)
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
