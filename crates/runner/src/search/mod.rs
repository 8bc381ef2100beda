//! Finding the way to call a program. Any answer can be checked, so ways can be tried until one gives answers.

mod explore;
mod menu;
mod places;
mod probing;
mod record;
mod replies;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzle::{Size, Sizes};
use serde::{Deserialize, Serialize};

use self::explore::Explorer;
use self::places::Places;
use self::probing::{Find, Prober};
pub use self::record::Recorder;
pub(crate) use self::replies::is_complaint;
use crate::call::{Call, LINES, PROBLEM};
use crate::case::CaseError;
use crate::excerpt::abridged;
use crate::program::Freedom;
use crate::trial::Trial;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    /// As the settings say, or as is usual.
    AsSet,
    Found(Call),
    /// It answers only problems with so many rows and columns.
    OnlyAtSize(Call, usize),
    /// With the first screen at which it waits, if it does. Its lines are printable.
    NotFound(Option<String>),
}

impl Way {
    pub fn call(&self) -> Option<&Call> {
        if let Self::Found(call) | Self::OnlyAtSize(call, _) = self { Some(call) } else { None }
    }
}

/// `sizes` are those of the cases. Unless it `adapts`, the problem keeps its standard form.
pub fn find_way(trial: &Trial, sizes: &Sizes, adapts: bool, budget: &Budget) -> Result<Way, CaseError> {
    if trial.runner.program.freedom == Freedom::Nothing {
        return Ok(Way::AsSet);
    }
    let (best, prompt) = search(&mut Prober::new(trial, sizes, budget)?, adapts)?;
    let common_size = trial.kind.about().testing.common_size.filter(|_| sizes.0.is_none());
    if let Some(side) = common_size.filter(|_| best.as_ref().is_none_or(|best| best.score == 0.0)) {
        let (at_size, _) =
            search(&mut Prober::new(trial, &Sizes(Some(vec![Size::Shape(side, side)])), budget)?, adapts)?;
        if let Some(find) = at_size.filter(|find| find.score > 0.0) {
            return Ok(Way::OnlyAtSize(find.call, side));
        }
    }
    Ok(match best {
        Some(find) if find.call == trial.call => Way::AsSet,
        Some(find) => Way::Found(find.call),
        None => Way::NotFound(prompt.map(|screen| abridged(screen.trim_start_matches(['\r', '\n']).as_bytes()))),
    })
}

fn search(prober: &mut Prober, adapts: bool) -> Result<(Option<Find>, Option<String>), CaseError> {
    let trial = prober.trial;
    let usual = prober.confirm(&trial.call, 0.0)?;
    if usual.as_ref().is_some_and(|find| find.is_perfect) {
        return Ok((usual, None));
    }
    let places = Places::of(&trial.runner.program.folder, trial.kind);
    let mut explorer = Explorer::new(prober, adapts, usual);
    explorer.start_from_arguments(&bare_call(trial, &places), &places);
    if explorer.best.is_some() {
        explorer.vary(trial.call.clone());
    }
    explorer.explore()?;
    let Explorer { best, prompt, .. } = explorer;
    Ok((best.map(|best| simplified(prober, best)).transpose()?, prompt))
}

/// With the problem in every place, and nothing typed.
fn bare_call(trial: &Trial, places: &Places) -> Call {
    Call { typed: String::new(), stop_when_waiting: true, inputs: places.files.clone(), ..trial.call.clone() }
}

/// Types the problem's lines in place of constants that only happen to equal them, and drops what is not needed.
fn simplified(prober: &mut Prober, mut best: Find) -> Result<Find, CaseError> {
    if best.call == prober.trial.call {
        return Ok(best);
    }
    let second_line = prober.probes[0].text.lines().nth(1).map(str::to_owned);
    for place in (0..best.call.keys().len()).rev() {
        let mut keys = best.call.keys();
        if Some(&keys[place]) == second_line.as_ref() && keys.iter().any(|key| key == PROBLEM) {
            let as_lines = |(at, key): (usize, &String)| match key.as_str() {
                _ if at == place => LINES[1].to_owned(),
                PROBLEM => LINES[0].to_owned(),
                _ => key.clone(),
            };
            let lines: Vec<String> = keys.iter().enumerate().map(as_lines).collect();
            if let Some(find) = prober.confirm(&best.call.with_keys(&lines), best.score)? {
                best = find;
                continue;
            }
        }
        // A line may change nothing in the probes' answers, but it is part of the problem.
        if !LINES.contains(&keys.remove(place).as_str()) {
            best = prober.confirm(&best.call.with_keys(&keys), best.score)?.unwrap_or(best);
        }
    }
    if !best.call.has_standard_form() {
        best = prober
            .confirm(&Call { forms: Vec::new(), final_newline: true, ..best.call.clone() }, best.score)?
            .unwrap_or(best);
    }
    Ok(best)
}
