//! Our two algorithms on random maps, in both scenarios.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::study::{GROUPS, Origin, Sample, Study, Trial};
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::library::map::{Map, Scenario};
use crate::puzzles::library::play::{Algorithm, Outcome, play};
use crate::puzzles::library::{generate, shortest};

/// A game takes microseconds, and one interruption a thousand times that. So its time is the least of so many plays.
const REPEATS: usize = 5;
/// Past so many maps, what two plays leave of the noise averages out.
const MOST_MAPS_REPEATED: usize = 20_000;

/// Plays on the current thread pool. Apart from the times, everything follows from the seed.
pub fn study(maps: usize, seed: u64, budget: &Budget, on_progress: &(dyn Fn() + Sync)) -> Result<Study, OutOfTime> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let drawn = (0..maps).map(|round| budget.check_at(round).map(|()| generate::map(Scenario::Near, &mut rng)));
    let drawn: Vec<Map> = drawn.collect::<Result<_, _>>()?;
    let repeats = if maps > MOST_MAPS_REPEATED { 2 } else { REPEATS };
    let trials = drawn
        .into_par_iter()
        .map(|map| budget.check().map(|()| trial(map, repeats, budget)).inspect(|_| on_progress()));
    let origin = Origin::Played { seed: seed.to_string() };
    Ok(Study::new(origin, Algorithm::ALL.map(Algorithm::name), trials.collect::<Result<_, _>>()?))
}

fn trial(map: Map, repeats: usize, budget: &Budget) -> Trial {
    let mut samples: [Option<Sample>; GROUPS] = [None; GROUPS];
    // The groups take turns, so that a slow spell of the machine falls on all of them.
    for place in (0..GROUPS).cycle().take(repeats * GROUPS) {
        let start = budget.now();
        let run = play(&Map { scenario: Scenario::ALL[place / 2], ..map }, Algorithm::ALL[place % 2]);
        // Whole microseconds give the mode a meaning.
        let time = ((budget.now() - start).as_secs_f64() * 1e6).round() / 1e3;
        let least = samples[place].and_then(Sample::time).map_or(time, |earlier| earlier.min(time));
        samples[place] =
            Some(Sample { is_win: run.outcome == Outcome::Win, steps: run.steps() as u32, time_ms: Some(least) });
    }
    Trial { map, shortest: shortest::route(&map).map(|route| route.len() - 1), samples }
}
