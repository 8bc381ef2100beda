//! Judging runs: each map needs one by backtracking and one by another algorithm, and each is replayed.

mod assign;
mod notes;
mod replay;

use serde_json::json;

use self::assign::{MapIndex, RunsOfMap};
use self::notes::Wins;
use self::replay::{Referee, Replay, Ruling};
use super::answer::{self, ReportedRun, Transcript};
use super::draw::{self, Panel};
use super::map::Map;
use super::shortest;
use crate::budget::{Budget, OutOfTime};
use crate::puzzle::{Judgement, Score, Stop, Terms};
use crate::text::{Finding, Text};

const WANTED: [&str; 2] = ["backtracking", "a second algorithm"];
const NAME_THE_MAPS: &str = "print each map's six positions above its runs";
const HOW_TO_PRINT: &str = "give each run's algorithm, outcome, steps and path, as `puzzledrop solve` does";

/// What every answer to one problem is judged by.
pub struct Survey {
    index: MapIndex,
    /// The steps of the best route on each map that can be won.
    pub shortest: Vec<Option<usize>>,
}

impl Survey {
    pub fn of(maps: &[Map], budget: &Budget) -> Result<Self, OutOfTime> {
        let steps = |map| budget.check().map(|()| shortest::route(map).map(|route| route.len() - 1));
        Ok(Self { index: MapIndex::new(maps), shortest: maps.iter().map(steps).collect::<Result<_, _>>()? })
    }
}

pub fn judge(
    maps: &[Map],
    survey: &Survey,
    transcript: &Transcript,
    text: &Text,
    terms: &Terms,
) -> Result<Judgement, OutOfTime> {
    let assigned = assign::assign(maps, &survey.index, transcript);
    if let Some(why) = unclear_run(transcript, &assigned).or_else(|| shifted_run(maps, survey, &assigned, text, terms))
    {
        return Ok(Judgement::unreadable(why));
    }
    let (mut judgement, mut score) = (Judgement::new(), Score { right: 0, of: 2 * maps.len() as u64 });
    let (mut faulty, mut sound) = (Vec::new(), Vec::new());
    let mut wins = <[Wins; 2]>::default();
    let on_map = |index: usize| if maps.len() > 1 { format!(" on map {}", index + 1) } else { String::new() };
    for slot in replays(maps, survey, &assigned, text, terms, on_map) {
        let Slot { index, which, name, replayed } = slot?;
        let Some((run, Replay { path, ruling, better, .. })) = replayed else {
            let message = format!("there is no run by {name}");
            judgement.find(|| Finding::new("missing-run", message).at(text.end()));
            continue;
        };
        let (panels, caption, fault) = match ruling {
            Ruling::Unclear(why) => return Ok(Judgement::unreadable(why.hint(HOW_TO_PRINT))),
            Ruling::Right(convention) => {
                score.right += 1;
                convention.into_iter().for_each(|convention| judgement.add_convention(convention));
                if let Some(shortest) = survey.shortest[index].filter(|_| run.is_win() != Some(false)) {
                    judgement.notes.extend(wins[which].add(index, &maps[index], &name, run, &path, shortest));
                }
                (&mut sound, format!("{name}: right"), None)
            }
            Ruling::Wrong(finding, cell) => {
                judgement.find(|| finding);
                (&mut faulty, format!("{name}: wrong"), cell)
            }
        };
        if panels.len() < 2 * draw::MOST_MAPS {
            panels.push(Panel { better, fault, ..Panel::new(maps[index], caption, path) });
        }
    }
    judgement.notes.extend(wins.iter().filter_map(Wins::note));
    if maps.len() == 1 {
        judgement.observations = notes::observations(&wins);
    }
    judgement.score = Some(score);
    judgement.summary = format!("{score} runs right");
    judgement.details = json!({ "right": score.right, "of": score.of });
    let title = format!("Answer: {}", judgement.verdict());
    let has_picture = terms.wants_picture && faulty.len() + sound.len() > 0;
    judgement.scene = has_picture.then(|| draw::scene(title, faulty.into_iter().chain(sound)));
    Ok(judgement)
}

/// A run that was replayed for statistics.
pub struct Played<'t> {
    pub run: &'t ReportedRun,
    pub steps: usize,
    /// Why it cannot be counted.
    pub fault: Option<Finding>,
}

/// For each map, its run by backtracking and its run by another algorithm, as far as it has them.
///
/// It is refused if a missing run may have moved the later ones onto the wrong maps.
pub fn replay_each<'t>(
    maps: &[Map],
    survey: &Survey,
    transcript: &'t Transcript,
    text: &Text,
    terms: &Terms,
) -> Result<Vec<[Option<Played<'t>>; 2]>, Stop> {
    let assigned = assign::assign(maps, &survey.index, transcript);
    let mut all: Vec<_> = maps.iter().map(|_| [None, None]).collect();
    for slot in replays(maps, survey, &assigned, text, terms, |index| format!(" on map {}", index + 1)) {
        let Slot { index, which, replayed, .. } = slot?;
        let Some((run, Replay { path, ruling, is_playable, .. })) = replayed else { continue };
        let fault = match ruling {
            Ruling::Wrong(why, _) | Ruling::Unclear(why) if !is_playable => Some(why),
            _ => None,
        };
        all[index][which] = Some(Played { run, steps: path.len() - 1, fault });
    }
    let goes_by_order = |played: &&Played| played.run.map.is_none();
    for which in (0..WANTED.len()).filter(|&which| all.last().is_some_and(|runs| runs[which].is_none())) {
        let mut runs = all.iter().filter_map(|runs| runs[which].as_ref()).filter(goes_by_order);
        if let Some(Played { run, .. }) = runs.find(|played| played.fault.is_some()) {
            let message = "this run does not fit the map that is next in order, and some run is missing";
            let shifted = || Finding::new("unread-data", message).at(run.span);
            return Err(unclear_run(transcript, &assigned).unwrap_or_else(shifted).hint(NAME_THE_MAPS).into());
        }
    }
    Ok(all)
}

/// The run that one of the two algorithms owes on one map.
struct Slot<'r> {
    index: usize,
    which: usize,
    /// The algorithm and the map, for messages.
    name: String,
    replayed: Option<(&'r ReportedRun, Replay)>,
}

/// Replays the runs map by map. `on_map` gives the words that name a map.
fn replays<'r>(
    maps: &[Map],
    survey: &Survey,
    assigned: &[RunsOfMap<'r>],
    text: &Text,
    terms: &Terms,
    on_map: impl Fn(usize) -> String,
) -> impl Iterator<Item = Result<Slot<'r>, OutOfTime>> {
    (0..maps.len()).flat_map(|index| [(index, 0), (index, 1)]).map(move |(index, which)| {
        terms.budget.check()?;
        let referee = Referee { map: &maps[index], is_winnable: survey.shortest[index].is_some(), text, terms };
        let runs = assigned[index][which].split_first();
        let name =
            runs.map_or(WANTED[which], |(first, _)| first.name().unwrap_or_default()).to_owned() + &on_map(index);
        let replayed = runs.map(|(first, repeats)| replay_all(&referee, &name, first, repeats)).transpose()?;
        Ok(Slot { index, which, name, replayed })
    })
}

/// Replays one algorithm's runs on one map. A repeat adds nothing, and one that disagrees needs a person.
fn replay_all<'r>(
    referee: &Referee,
    name: &str,
    first: &'r ReportedRun,
    repeats: &[&'r ReportedRun],
) -> Result<(&'r ReportedRun, Replay), OutOfTime> {
    // A summary above or below a run gives its outcome again, without the path.
    let all = || std::iter::once(first).chain(repeats.iter().copied());
    let run = all().find(|run| !run.path.is_empty()).unwrap_or(first);
    let is_summary = |other: &ReportedRun| other.path.is_empty() && other.is_win() == run.is_win().or(Some(true));
    let mut replay = referee.replay(name, run);

    for other in all().filter(|&other| !std::ptr::eq(other, run) && !is_summary(other)) {
        referee.terms.budget.check()?;
        if referee.replay(name, other).ruling.is_right() != replay.ruling.is_right() {
            let message = format!("there are two runs by {name}, and only one of them is right");
            replay.ruling = Ruling::Unclear(Finding::new("two-answers", message).at(other.span));
            break;
        }
    }
    Ok((run, replay))
}

/// Where runs go by order and one is left out, each later run lands on the map before its own.
fn shifted_run(maps: &[Map], survey: &Survey, assigned: &[RunsOfMap], text: &Text, terms: &Terms) -> Option<Finding> {
    let is_right_on = |index: usize, run: &ReportedRun| {
        Referee { map: &maps[index], is_winnable: survey.shortest[index].is_some(), text, terms }
            .replay("", run)
            .ruling
            .is_right()
    };
    let lacks_last = |&which: &usize| assigned.last().is_some_and(|runs_of_map| runs_of_map[which].is_empty());
    let shifted = (0..WANTED.len()).filter(lacks_last).find_map(|which| {
        let index = assigned.iter().rposition(|runs_of_map| !runs_of_map[which].is_empty())?;
        let run = assigned[index][which][0];
        (run.map.is_none() && !is_right_on(index, run) && is_right_on(maps.len() - 1, run)).then_some(run)
    })?;
    let message = "this run fits the last map, so one above it may be missing, and no positions tell which";
    Some(Finding::new("unread-data", message).at(shifted.span).hint(NAME_THE_MAPS))
}

/// Why a person must look at a run that belongs to no map, or at a file without runs.
fn unclear_run(transcript: &Transcript, assigned: &[RunsOfMap]) -> Option<Finding> {
    let runs = &transcript.runs;
    let is_missing = [0, 1].map(|which| assigned.iter().any(|runs_of_map| runs_of_map[which].is_empty()));
    let backtracking = assign::backtracking_name(transcript);
    let finding = |code, message: &str, span| Some(Finding::new(code, message).at(span).hint(HOW_TO_PRINT));
    for (index, run) in runs.iter().enumerate() {
        let above = index.checked_sub(1).map(|above| &runs[above]).filter(|above| above.claim.is_some());
        let agrees_with_above = above.map(|above| above.is_win() == run.is_win());
        let is_bare_win = run.path.is_empty() && run.is_win() == Some(true);
        match (run.name(), run.unread) {
            (Some(name), Some(unread)) if !run.has_result() && is_missing[usize::from(name != backtracking)] => {
                return finding("unclear-outcome", &format!("no outcome could be read for {name}"), unread);
            }
            (Some(_), _) => {}
            // `You won!` under a win only says it again.
            (None, _) if is_bare_win && agrees_with_above == Some(true) => {}
            // `Success` alone may be said of anything.
            (None, _) if is_bare_win && run.claim.is_some_and(|claim| !claim.is_explicit) => {}
            (None, _) if run.has_result() && is_missing.contains(&true) => {
                return finding("no-algorithm", "this run does not say which algorithm made it", run.span);
            }
            (None, _) if run.claim.is_some() && agrees_with_above == Some(false) => {
                return Some(answer::contradiction(run.span));
            }
            (None, _) => {}
        }
    }
    let has_no_run = !runs.iter().any(ReportedRun::has_result);
    has_no_run.then(|| Finding::new("no-data", "no run was found").hint(HOW_TO_PRINT))
}
