//! Letting a person show the way to call a program.
//!
//! The program is started afresh after each key, as in the search, so it runs within the same limits and sandbox.

use puzzledrop_core::budget::Budget;
use puzzledrop_core::puzzle::Sizes;
use puzzledrop_core::text::to_string;

use super::explore::Explorer;
use super::places::Places;
use super::probing::Prober;
use super::{bare_call, simplified};
use crate::call::{Call, LINES, PROBLEM};
use crate::case::CaseError;
use crate::process::Ending;
use crate::program::Freedom;
use crate::trial::Trial;

pub struct Recorder<'r> {
    prober: Prober<'r>,
    call: Call,
}

impl<'r> Recorder<'r> {
    pub fn new(trial: &'r Trial<'r>, sizes: &Sizes, budget: &'r Budget) -> Result<Self, CaseError> {
        let (mut prober, program) = (Prober::new(trial, sizes, budget)?, trial.runner.program);
        let mut call = bare_call(trial, &Places::of(&program.folder, trial.kind));
        call.output = None;
        let without_arguments = Call { arguments: Vec::new(), ..call.clone() };
        if program.freedom != Freedom::Dialogue
            && prober.look(&without_arguments)?.run.finished.ending == Ending::Waiting
        {
            call = without_arguments;
        }
        Ok(Self { prober, call })
    }

    pub fn sample(&self) -> &str {
        &self.prober.probes[0].text
    }

    pub fn press(&mut self, key: &str) {
        self.call = self.call.with_keys(&[self.call.keys(), vec![key.to_owned()]].concat());
    }

    /// What the program printed after the last key, and whether it waits for another.
    pub fn screen(&mut self) -> Result<(String, bool), CaseError> {
        let finished = self.prober.look(&self.call)?.run.finished;
        let is_waiting = finished.ending == Ending::Waiting;
        let errors = if is_waiting { &[][..] } else { &finished.stderr };
        Ok((to_string([finished.screens().next_back().unwrap_or_default(), errors].concat()), is_waiting))
    }

    /// `None` unless it gives answers about the probes, since any other call would charge our failure to the program.
    pub fn finish(mut self) -> Result<Option<Call>, CaseError> {
        // Whoever typed the sample meant any problem.
        let sample = self.sample().to_owned();
        let mut keys = Call { typed: self.call.typed.replace(&sample, PROBLEM), ..Call::default() }.keys();
        for (name, line) in LINES.iter().zip(sample.lines()).filter(|(_, line)| line.contains(' ')) {
            keys.iter_mut().filter(|key| *key == line).for_each(|key| (*name).clone_into(key));
        }
        let call = self.call.with_keys(&keys);
        self.prober.spent = Default::default();
        let mut explorer = Explorer::new(&mut self.prober, true, None);
        explorer.vary(call);
        explorer.explore()?;
        explorer.best.map(|best| Ok(simplified(&mut self.prober, best)?.call)).transpose()
    }
}
