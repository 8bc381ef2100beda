//! Deciding which run each name, outcome, count and list of cells belongs to.

use super::facts::Facts;
use super::path::{CellList, ListUse};
use super::{Claim, Name, ReportedRun, StepCount, Transcript};
use crate::puzzle::Conflict;
use crate::puzzles::library::coordinates;
use crate::puzzles::library::map::{Cell, Scenario};
use crate::text::{Finding, Span};

/// Lines such as `A* steps: 16` may come back to one of so many earlier runs.
const RECENT_RUNS: usize = 3;
/// A count that repeats one of a run's first so many adds nothing, and is not kept.
const COMPARED_COUNTS: usize = 100;

/// A transcript while it is being read.
#[derive(Default)]
pub struct RunBuilder {
    pub transcript: Transcript,
    /// The latest scenario that the file states.
    pub scenario: Option<Scenario>,
    /// Whether any outcome or path has been read.
    pub has_result: bool,
    /// The place of the run that is being read.
    current: Option<usize>,
    /// One name may head the runs on several maps, so it outlasts a map's line.
    inherited_name: Option<Name>,
    /// The place of the first run that may belong to the latest map.
    first_run_of_map: usize,
    /// Where the line of the latest map ends.
    end_of_map: usize,
}

impl RunBuilder {
    pub fn current(&mut self) -> Option<&mut ReportedRun> {
        self.transcript.runs.get_mut(self.current?)
    }

    /// Whether the runs so far could hardly be anything else, such as prose, source code or a problem's titles.
    pub fn is_evident(&self) -> bool {
        let runs = &self.transcript.runs;
        let has_several = runs.iter().filter(|run| run.has_result()).nth(1).is_some();
        runs.iter().any(|run| {
            let has_walk = run.path.len() > 2 && 2 * coordinates::jumps(&run.path) < run.path.len() - 1;
            let is_explicit = run.claim.is_some_and(|claim| claim.is_explicit);
            let is_below_maps = run.claim.is_some_and(|claim| claim.span.start >= self.end_of_map);
            if run.has_heading() {
                has_walk || (is_below_maps && (has_several || (is_explicit && runs.len() == 1)))
            } else {
                has_walk && is_explicit && (has_several || !run.steps.is_empty() || run.algorithm.is_none())
            }
        })
    }

    pub fn take_map(&mut self, positions: [Cell; 6], span: Span) {
        self.transcript.maps.push(positions);
        self.end_of_map = span.end;
        // The map may also stand under the algorithm's name, and then the run goes on.
        if let Some(run) = self.current().filter(|run| run.has_result()) {
            self.inherited_name = run.algorithm.clone();
            self.current = None;
        }
        self.first_run_of_map = self.current.unwrap_or(self.transcript.runs.len());
    }

    /// Takes back the run that the first item of a menu seemed to begin, and returns its line.
    pub fn take_back_name(&mut self) -> Option<Span> {
        self.current = None;
        self.transcript.runs.pop_if(|run| !run.has_result()).map(|run| run.span)
    }

    /// `has_cells` says that a list follows the words, which [`Self::take_list`] gets once it is complete.
    pub fn take_facts(&mut self, facts: &Facts, has_cells: bool, span: Span) {
        let gives_result = facts.claim.is_some() || has_cells;
        self.has_result |= gives_result;
        self.scenario = facts.scenario.or(self.scenario);
        if let Some(name) = facts.algorithm.clone() {
            self.choose_run(name, facts, has_cells, span);
        }
        if self.current.is_none() && gives_result {
            self.begin_run(span, None);
        }
        if let Some(claim) = facts.claim {
            self.take_claim(claim, span);
        }
        let (map, scenario) = (self.transcript.maps.last().copied(), self.scenario);
        let Some(run) = self.current() else { return };
        if gives_result && run.path.is_empty() {
            (run.map, run.scenario) = (map, scenario);
        }
        if let Some(count) = facts.steps {
            run.take_steps(count);
        }
    }

    pub fn take_list(&mut self, list: CellList) {
        let span = list.span;
        match self.current().map(|run| run.take_list(list)) {
            Some(ListUse::Path) => self.transcript.account.mark_used(span),
            Some(ListUse::Aside(what)) => self.transcript.account.set_aside(span, what),
            Some(ListUse::Unclear) | None => {}
        }
    }

    fn begin_run(&mut self, span: Span, algorithm: Option<Name>) {
        self.current = Some(self.transcript.runs.len());
        let algorithm = algorithm.or(self.inherited_name.take());
        self.transcript.runs.push(ReportedRun::new(span, algorithm));
    }

    /// Makes a run of this name the current one: a recent run that lacks what the phrase gives, or a new one.
    fn choose_run(&mut self, name: Name, facts: &Facts, has_cells: bool, span: Span) {
        let is_name_only = facts.claim.is_none() && facts.steps.is_none() && !has_cells;
        // `Dead end, backtracking` does not interrupt the run under the heading `A*`.
        if is_name_only && !name.is_heading && self.current().is_some_and(|run| run.has_heading() && run.awaits_path())
        {
            return;
        }
        let runs = &self.transcript.runs;
        let recent = runs.len().saturating_sub(RECENT_RUNS).max(self.first_run_of_map)..runs.len();
        let latest = recent.rev().find(|&index| runs[index].name() == Some(&*name.text));
        let goes_on = |&index: &usize| {
            let run = &runs[index];
            let repeats = (facts.claim.is_some() && run.claim.is_some()) || (has_cells && !run.path.is_empty());
            let was_begun = run.has_result() || !run.steps.is_empty();
            match (self.current == Some(index), is_name_only) {
                (true, true) => run.awaits_path(),
                (true, false) => !repeats,
                (false, true) => false,
                (false, false) => !repeats && was_begun && run.is_win() != Some(false),
            }
        };
        let Some(index) = latest.filter(goes_on) else { return self.begin_run(span, Some(name)) };
        self.current = Some(index);
        if name.is_heading {
            self.transcript.runs[index].algorithm = Some(name);
        }
    }

    fn take_claim(&mut self, claim: Claim, span: Span) {
        let Some(run) = self.current() else { return };
        let Some(earlier) = run.claim else {
            run.claim = Some(claim);
            return;
        };
        let (has_path, denies_win) = (!run.path.is_empty(), earlier.is_win && !claim.is_win);
        match (earlier.is_explicit, claim.is_explicit) {
            (false, true) => run.claim = Some(claim),
            // `Path found` and then `Caught` is a loss.
            (false, false) if denies_win => run.claim = Some(claim),
            // After a complete run this is a remark on it, or a run without a name. The checker can tell which.
            (true, true) if !run.awaits_path() && (has_path || run.algorithm.is_some()) => {
                self.begin_run(span, None);
                self.take_claim(claim, span);
            }
            (true, _) if denies_win && (has_path || claim.is_explicit) => {
                let conflicts = &mut self.transcript.account.conflicts;
                conflicts.extend(conflicts.is_empty().then(|| Conflict::Possible(contradiction(claim.span))));
            }
            _ => {}
        }
    }
}

pub fn contradiction(span: Span) -> Finding {
    Finding::new("two-answers", "this contradicts the outcome above it").at(span).hint("print one outcome for each run")
}

impl ReportedRun {
    /// A loss is complete without a path.
    fn awaits_path(&self) -> bool {
        self.path.is_empty() && self.is_win() != Some(false)
    }

    pub(super) fn take_steps(&mut self, count: StepCount) {
        let is_repeat = self.steps.iter().take(COMPARED_COUNTS).any(|earlier| earlier.value == count.value);
        match self.steps.first().map(|earlier| earlier.label) {
            Some(label) if label > count.label || (label == count.label && is_repeat) => {}
            Some(label) if label == count.label => self.steps.push(count),
            _ => self.steps = vec![count],
        }
    }
}
