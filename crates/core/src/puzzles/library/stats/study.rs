//! The measures of each algorithm in each scenario, and the paired comparisons between them.

use serde::Serialize;

use crate::puzzles::library::map::{Map, Scenario};
use crate::statistics::{Measures, Paired};
use crate::text::counted;

/// Backtracking and the other algorithm in scenario 1, then in scenario 2.
pub const GROUPS: usize = 4;
const COMPARED: [(usize, usize); 4] = [(0, 1), (2, 3), (0, 2), (1, 3)];

/// What is kept of one run.
#[derive(Clone, Copy)]
pub struct Sample {
    pub is_win: bool,
    pub steps: u32,
    pub time_ms: Option<f64>,
}

impl Sample {
    pub fn steps_to_win(self) -> Option<f64> {
        self.is_win.then_some(self.steps.into())
    }

    pub fn time(self) -> Option<f64> {
        self.time_ms
    }
}

/// One set of positions, and each group's run on it.
pub struct Trial {
    pub map: Map,
    pub shortest: Option<usize>,
    pub samples: [Option<Sample>; GROUPS],
}

/// One algorithm in one scenario.
#[derive(Serialize)]
pub struct Group {
    pub algorithm: String,
    pub scenario: u8,
    pub wins: usize,
    pub losses: usize,
    /// Only the games that were won count.
    pub steps: Option<Measures>,
    pub time_ms: Option<Measures>,
    /// Its place in [`Trial::samples`].
    #[serde(skip)]
    pub place: usize,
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
    pub time_conclusion: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Origin {
    /// The seed is a string, because many JSON readers round numbers past 2⁵³.
    Played { seed: String },
    /// With the number of runs that do not replay.
    Reported { left_out: usize },
}

#[derive(Serialize)]
pub struct Study {
    pub maps: usize,
    #[serde(flatten)]
    pub origin: Origin,
    pub impossible: usize,
    /// Those that have a run.
    pub groups: Vec<Group>,
    pub comparisons: Vec<Comparison>,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub trials: Vec<Trial>,
}

impl Study {
    pub fn new(origin: Origin, algorithms: [&str; 2], trials: Vec<Trial>) -> Self {
        let impossible = trials.iter().filter(|trial| trial.shortest.is_none()).count();
        let mut study =
            Self { maps: trials.len(), origin, impossible, groups: vec![], comparisons: vec![], notes: vec![], trials };
        let groups = (0..GROUPS).map(|place| study.group(place, algorithms[place % 2]));
        study.groups = groups.filter(|group| group.wins + group.losses > 0).collect();
        let group = |place| study.groups.iter().find(|group| group.place == place);
        study.comparisons = COMPARED.iter().filter_map(|&(a, b)| Some(study.compare(group(a)?, group(b)?))).collect();
        study
    }

    pub fn values(&self, place: usize, measure: fn(Sample) -> Option<f64>) -> Vec<f64> {
        self.trials.iter().filter_map(|trial| measure(trial.samples[place]?)).collect()
    }

    pub fn impossible_maps(&self) -> impl Iterator<Item = Map> {
        self.trials.iter().filter(|trial| trial.shortest.is_none()).map(|trial| trial.map)
    }

    fn group(&self, place: usize, algorithm: &str) -> Group {
        let steps = self.values(place, Sample::steps_to_win);
        Group {
            algorithm: algorithm.to_owned(),
            scenario: Scenario::ALL[place / 2].number(),
            wins: steps.len(),
            losses: self.trials.iter().filter_map(|trial| trial.samples[place]).count() - steps.len(),
            steps: Measures::of(&steps),
            time_ms: Measures::of(&self.values(place, Sample::time)),
            place,
        }
    }

    fn compare(&self, a: &Group, b: &Group) -> Comparison {
        let test = |measure: fn(Sample) -> Option<f64>| {
            let difference =
                |trial: &Trial| Some(measure(trial.samples[a.place]?)? - measure(trial.samples[b.place]?)?);
            Paired::of(&self.trials.iter().filter_map(difference).collect::<Vec<_>>())
        };
        let (steps, time_ms) = (test(Sample::steps_to_win), test(Sample::time));
        let (first, second) = (a.name(), b.name());
        let ranked = |test: Paired| if test.mean_difference < 0.0 { (&first, &second) } else { (&second, &first) };
        let conclusion = match steps {
            None => "Too few maps were won by both to compare their steps.".to_owned(),
            Some(test) if test.is_significant() => {
                let ((shorter, longer), fewer) = (ranked(test), test.mean_difference.abs());
                format!("{shorter}, takes {fewer:.2} fewer steps on average than {longer}: more than chance explains.")
            }
            Some(test) => {
                format!("On {}, the difference in steps is within what chance explains.", counted(test.pairs, "map"))
            }
        };
        let time_conclusion = match time_ms {
            None => "Too few maps have both times to compare them.".to_owned(),
            Some(test) if is_clear(test, a.time_ms.map_or(0.0, |time| time.mean)) => {
                let (quicker, slower) = ranked(test);
                format!("{quicker}, takes less time than {slower}.")
            }
            Some(_) => "Neither is clearly quicker.".to_owned(),
        };
        Comparison { first, second, steps, time_ms, conclusion, time_conclusion }
    }
}

/// The state of a machine shifts times by a few per cent, so the whole interval must lie further from 0 than that.
fn is_clear(test: Paired, usual_time: f64) -> bool {
    let margin = 0.05 * usual_time;
    test.interval[0] > margin || test.interval[1] < -margin
}
