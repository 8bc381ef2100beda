//! Which runs answer which map: by the maps that the answer quotes, or else by order.

use std::collections::{HashMap, HashSet};

use crate::puzzles::library::answer::{BACKTRACKING, DEPTH_FIRST, ReportedRun, Transcript};
use crate::puzzles::library::map::{Cell, Map, Scenario};

/// What a run says about its map. `None` fits every map.
type MapKey = (Option<[Cell; 6]>, Option<Scenario>);

/// A map's runs by backtracking, and those by its first other algorithm.
pub type RunsOfMap<'t> = [Vec<&'t ReportedRun>; 2];

/// The name under which the file gives its backtracking.
pub fn backtracking_name(transcript: &Transcript) -> &'static str {
    let has_run_by = |name| transcript.runs.iter().any(|run| run.has_result() && run.name() == Some(name));
    if has_run_by(DEPTH_FIRST) && !has_run_by(BACKTRACKING) { DEPTH_FIRST } else { BACKTRACKING }
}

/// The places of the maps that fit each key.
pub struct MapIndex(HashMap<MapKey, Vec<usize>>);

impl MapIndex {
    pub fn new(maps: &[Map]) -> Self {
        let mut fitting: HashMap<MapKey, Vec<usize>> = HashMap::new();
        for (index, map) in maps.iter().enumerate() {
            let (positions, scenario) = (Some(map.positions()), Some(map.scenario));
            for key in [(None, None), (None, scenario), (positions, None), (positions, scenario)] {
                fitting.entry(key).or_default().push(index);
            }
        }
        Self(fitting)
    }
}

pub fn assign<'t>(maps: &[Map], MapIndex(fitting): &MapIndex, transcript: &'t Transcript) -> Vec<RunsOfMap<'t>> {
    let runs: Vec<_> = transcript.runs.iter().filter(|run| run.has_result() && run.algorithm.is_some()).collect();
    let quotes_our_map = |run: &&ReportedRun| run.map.is_some() && fitting.contains_key(&(run.map, None));
    let follows_quotes = runs.iter().any(quotes_our_map) && !is_echo(transcript, &runs);
    let positions_of = |run: &ReportedRun| run.map.filter(|_| follows_quotes);

    // A scenario tells runs apart only where one algorithm states both, since a lone one may come from a menu.
    let stated: HashSet<_> = runs.iter().map(|run| (positions_of(run), run.name(), run.scenario)).collect();
    let key_of = |run: &ReportedRun| {
        let positions = positions_of(run);
        let states_both =
            Scenario::ALL.iter().all(|&scenario| stated.contains(&(positions, run.name(), Some(scenario))));
        (positions, run.scenario.filter(|_| states_both))
    };

    let backtracking = backtracking_name(transcript);
    let (mut assigned, mut seen) = (vec![RunsOfMap::default(); maps.len()], HashMap::<_, usize>::new());
    for &run in &runs {
        let key = key_of(run);
        let Some(candidates) = fitting.get(&key) else { continue };
        let turn = seen.entry((key, run.name())).or_default();
        // Output that was appended to itself goes through the maps again.
        let list = &mut assigned[candidates[*turn % candidates.len()]][usize::from(run.name() != Some(backtracking))];
        *turn += 1;
        if list.first().is_none_or(|first| first.name() == run.name()) {
            list.push(run);
        }
    }
    assigned
}

/// Whether the maps are all quoted at the top, as a copy of the input, and so head no run.
fn is_echo(transcript: &Transcript, runs: &[&ReportedRun]) -> bool {
    let last = transcript.maps.last().copied();
    let names: HashSet<_> = runs.iter().map(|run| run.name()).collect();
    transcript.maps.len() > 1 && runs.iter().all(|run| run.map == last) && runs.len() > names.len()
}
