//! Judging runs: each map needs one by backtracking and one by another algorithm, and each is replayed.

mod fields;
mod replay;
mod transcript;

use std::collections::HashMap;

use serde_json::json;

use self::fields::BACKTRACKING;
use self::transcript::{Claimed, Transcript};
use super::draw::{self, Panel};
use super::map::{Cell, Map};
use super::shortest;
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzle::{self, Judgement, Score, Shape, Terms};
use crate::core::text::{Finding, Text, counted};

/// So many maps' runs have their lengths noted.
const NOTED_MAPS: usize = 10;
/// Every run names its algorithm and its outcome within so many lines of the top.
const TELLING_LINES: usize = 300;

pub fn fingerprint(positions: [Cell; 6]) -> u32 {
    puzzle::fingerprint(positions.into_iter().flat_map(|cell| [cell.x, cell.y]).map(u64::from))
}

pub fn has_runs(text: &Text) -> bool {
    // A quick look first: every other kind's files are mostly without letters.
    let lines = || text.sample_lines().take(TELLING_LINES);
    let is_run = |run: &Claimed| {
        run.is_win().is_some() && (run.path.len() > 1 || run.algorithm.is_some())
            || run.algorithm.is_some() && run.path.len() > 1
    };
    lines().any(|line| line.text.bytes().take(200).filter(u8::is_ascii_alphabetic).nth(2).is_some())
        && Transcript::read(lines(), &Budget::unlimited()).is_ok_and(|transcript| {
            // One line that speaks of backtracking and winning may be anybody's prose.
            let runs: Vec<_> = transcript.runs.iter().filter(|run| is_run(run)).collect();
            runs.len() > 1 || runs.iter().any(|run| run.path.len() > 1 || run.span.end - run.span.start < 40)
        })
}

pub fn shape(answer: &Text) -> Shape {
    let transcript = Transcript::read(answer.lines(), &Budget::unlimited()).unwrap_or_default();
    let mut runs: HashMap<&Option<String>, usize> = HashMap::new();
    transcript.runs.iter().for_each(|run| *runs.entry(&run.algorithm).or_default() += 1);
    Shape::new(runs.into_values().max(), transcript.maps.iter().map(|&(positions, _)| fingerprint(positions)))
}

/// For each map, its first run by backtracking and its first by anything else.
fn assign<'t>(maps: &[Map], transcript: &'t Transcript) -> Vec<[Option<&'t Claimed>; 2]> {
    // The maps that a run may be about, by what its `Map:` and `Scenario:` lines say.
    let mut alike: HashMap<_, Vec<usize>> = HashMap::from([(None, (0..maps.len()).collect())]);
    for (index, map) in maps.iter().enumerate() {
        for scenario in [None, Some(map.scenario.number().into())] {
            alike.entry(Some((map.positions(), scenario))).or_default().push(index);
        }
    }
    let named = || transcript.runs.iter().filter(|run| run.algorithm.is_some());
    let slot_of = |run: &Claimed| usize::from(run.algorithm.as_deref() != Some(BACKTRACKING));
    // With three algorithms on each map, each goes through the maps by itself.
    let has_third = named().filter(|run| slot_of(run) == 1).count() > maps.len();
    let labels_each_map = transcript.maps.len() < 2 || named().any(|run| run.map < Some(transcript.maps.len() - 1));
    let (mut slots, mut taken) = (vec![[None; 2]; maps.len()], HashMap::<_, usize>::new());
    for run in named() {
        let said = run.map.filter(|_| maps.len() > 1 && labels_each_map).map(|map| transcript.maps[map]);
        let turn = taken.entry((said, slot_of(run), run.algorithm.as_ref().filter(|_| has_third))).or_default();
        if let Some(&map) = alike.get(&said).and_then(|maps| maps.get(*turn)) {
            slots[map][slot_of(run)].get_or_insert(run);
        }
        *turn += 1;
    }
    slots
}

fn unreadable(transcript: &Transcript, slots: &[[Option<&Claimed>; 2]]) -> Option<Finding> {
    let mend = "give each run's algorithm, outcome, steps and path, as `puzzledrop solve` does";
    if let Some(run) = slots.iter().flatten().flatten().find(|run| run.is_win() == Some(true) && run.path.is_empty()) {
        return Some(
            Finding::new("no-path", "a win is claimed, but no path was found to replay").at(run.span).mend(mend),
        );
    }
    let unnamed = transcript.runs.iter().find(|run| run.algorithm.is_none() && run.is_win().is_some());
    match unnamed.filter(|_| slots.iter().flatten().any(Option::is_none)) {
        Some(run) => {
            Some(Finding::new("no-algorithm", "this run does not say which algorithm made it").at(run.span).mend(mend))
        }
        None => transcript.runs.is_empty().then(|| Finding::new("no-data", "no run was found").mend(mend)),
    }
}

pub fn judge(maps: &[Map], answer: &Text, terms: &Terms) -> Result<Judgement, OutOfTime> {
    let transcript = Transcript::read(answer.lines(), terms.budget)?;
    let slots = assign(maps, &transcript);
    if let Some(why) = unreadable(&transcript, &slots) {
        return Ok(Judgement::unreadable(why));
    }
    let (mut judgement, mut score) = (Judgement::new(), Score { right: 0, of: 2 * maps.len() as u64 });
    let (mut faulty, mut sound) = (Vec::new(), Vec::new());
    for (index, (map, runs)) in maps.iter().zip(slots).enumerate() {
        terms.budget.check()?;
        let shortest = shortest::route(map).map(|route| route.len() - 1);
        let on_map = if maps.len() > 1 { format!(" on map {}", index + 1) } else { String::new() };
        for (run, wanted) in runs.into_iter().zip(["backtracking", "a second algorithm"]) {
            let Some(run) = run else {
                judgement.find(|| {
                    Finding::new("missing-run", format!("there is no run by {wanted}{on_map}")).at(answer.end())
                });
                continue;
            };
            let name = format!("{}{on_map}", run.algorithm.as_deref().unwrap_or_default());
            let replay::Replay { path, ruling } = replay::replay(map, shortest.is_some(), &name, run, terms);
            let (panels, caption, fault) = match ruling {
                Ok(convention) => {
                    score.right += 1;
                    convention.into_iter().for_each(|convention| judgement.add_convention(convention));
                    if let Some(shortest) = shortest.filter(|_| index < NOTED_MAPS && run.is_win() != Some(false)) {
                        judgement.notes.push(format!(
                            "{name} wins in {}; the shortest route takes {shortest}.",
                            counted(path.len() - 1, "step")
                        ));
                    }
                    (&mut sound, format!("{name}: right"), None)
                }
                Err((finding, cell)) => {
                    judgement.find(|| finding);
                    (&mut faulty, format!("{name}: wrong"), cell)
                }
            };
            if panels.len() < 2 * draw::MOST_MAPS {
                panels.push(Panel { map: *map, caption, path, fault });
            }
        }
    }
    judgement.score = Some(score);
    judgement.summary = format!("{score} runs right");
    judgement.details = json!({ "right": score.right, "of": score.of });
    let title = format!("Answer: {}", judgement.verdict());
    judgement.scene = (faulty.len() + sound.len() > 0).then(|| draw::scene(title, faulty.into_iter().chain(sound)));
    Ok(judgement)
}
