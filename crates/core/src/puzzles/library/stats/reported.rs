//! The runs that a program printed. Each is replayed, and only those that keep the rules are counted.

use std::collections::HashMap;

use super::study::{Origin, Sample, Study, Trial};
use super::time;
use crate::budget::Budget;
use crate::puzzle::{Answer, Conflict, Stop, Terms};
use crate::puzzles::library::Maps;
use crate::puzzles::library::answer::{ReportedRun, Transcript};
use crate::puzzles::library::check::{self, Played, Survey};
use crate::puzzles::library::map::{Map, Scenario};
use crate::text::{Finding, Span, Text, counted};

const MOST_FAULTS_SHOWN: usize = 5;
const HOW_TO_PRINT: &str = "give each run's algorithm, outcome, path and time, as `puzzledrop solve` does";

pub fn study(problem: &Maps, transcript: &Transcript, text: &Text, budget: &Budget) -> Result<Study, Stop> {
    if let Some(Conflict::Certain(why) | Conflict::Possible(why)) = transcript.account().conflicts.first() {
        return Err(why.clone().into());
    }
    let survey = problem.survey.get(budget, || Survey::of(&problem.maps, budget))?;
    let terms = Terms { show_expected: false, ..Terms::open(budget) };
    let played = check::replay_each(&problem.maps, survey, transcript, text, &terms)?;
    let names = [0, 1].map(|which| played.iter().find_map(|runs| runs[which].as_ref()?.run.name()).unwrap_or_default());
    let (mut trials, mut faults, mut missing) = (Trials::default(), Vec::new(), 0);
    for ((&map, &shortest), runs) in problem.maps.iter().zip(&survey.shortest).zip(played) {
        budget.check()?;
        let samples = trials.samples_for(map, shortest);
        for ((sample, played), name) in samples.iter_mut().zip(runs).zip(names) {
            match played.filter(|played| played.run.name() == Some(name)) {
                None => missing += usize::from(!name.is_empty()),
                Some(Played { fault: Some(why), .. }) => faults.push(why),
                Some(Played { run, steps, .. }) => {
                    let time_ms = time::stated_in(text, stretch_of(run, transcript, text));
                    *sample = Some(Sample { is_win: run.is_win() != Some(false), steps: steps as u32, time_ms });
                }
            }
        }
    }
    faults.sort_by_key(|why| why.span.map(|span| span.start));
    let mut study = Study::new(Origin::Reported { left_out: faults.len() }, names, trials.all);
    if study.groups.is_empty() {
        let no_run = || Finding::new("no-data", "no run was found that names its algorithm").hint(HOW_TO_PRINT);
        let why =
            faults.into_iter().next().map(|why| Finding { message: format!("no run replays: {}", why.message), ..why });
        return Err(why.unwrap_or_else(no_run).into());
    }
    study.notes = notes(&study, &faults, missing, text);
    Ok(study)
}

/// From a run's first line to the next run's.
fn stretch_of(run: &ReportedRun, transcript: &Transcript, text: &Text) -> Span {
    let next = transcript.runs.partition_point(|other| other.span.start <= run.span.start);
    Span::new(run.span.start, transcript.runs.get(next).map_or(text.body_span().end, |next| next.span.start))
}

/// The same positions in the two scenarios make one trial, so that the scenarios can be compared.
#[derive(Default)]
struct Trials {
    all: Vec<Trial>,
    /// The places of the trials on some positions, and how many of them each scenario has filled.
    by_positions: HashMap<Map, (Vec<usize>, [usize; 2])>,
}

impl Trials {
    fn samples_for(&mut self, map: Map, shortest: Option<usize>) -> &mut [Option<Sample>] {
        let (places, filled) = self.by_positions.entry(Map { scenario: Scenario::Near, ..map }).or_default();
        let scenario = usize::from(map.scenario.number() - 1);
        if filled[scenario] == places.len() {
            places.push(self.all.len());
            self.all.push(Trial { map, shortest, samples: Default::default() });
        }
        filled[scenario] += 1;
        &mut self.all[places[filled[scenario] - 1]].samples[2 * scenario..][..2]
    }
}

fn notes(study: &Study, faults: &[Finding], missing: usize, text: &Text) -> Vec<String> {
    let samples =
        || study.trials.iter().flat_map(|trial| trial.samples.iter().flatten().map(move |sample| (trial, sample)));
    let untimed = samples().filter(|(_, sample)| sample.time_ms.is_none()).count();
    let needless = samples().filter(|(trial, sample)| !sample.is_win && trial.shortest.is_some()).count();
    let counts = [
        (missing, "Missing, so not counted"),
        (needless, "Lost on a map that can be won, and counted as a loss"),
        (untimed, "Without a time and its unit, such as `Time: 0.5 ms`"),
        (faults.len(), "Not counted, since the path does not replay"),
    ];
    let counts = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{what}: {}.", counted(count, "run")));
    let fault = |why: &Finding| match why.span {
        Some(span) => format!("Line {}: {}.", text.line_number(span.start), why.message),
        None => format!("{}.", why.message),
    };
    counts.chain(faults.iter().take(MOST_FAULTS_SHOWN).map(fault)).collect()
}
