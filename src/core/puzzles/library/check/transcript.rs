//! Finding the runs in a student's output, among drawings and prompts.

use super::fields::{Fields, Outcome, Spot};
use crate::core::budget::{Budget, OutOfTime};
use crate::core::puzzles::library::map::Cell;
use crate::core::text::{Line, Span};

/// Far more than any search of 81 cells prints, and a bound on memory.
pub const MOST_SPOTS: usize = 10_000_000;
const MOST_RUNS: usize = 1_000_000;

#[derive(Debug)]
pub struct Claimed {
    /// The latest `Map:` line above it, by its place in [`Transcript::maps`].
    pub map: Option<usize>,
    pub algorithm: Option<String>,
    pub span: Span,
    outcome: Option<Outcome>,
    pub steps: Option<(i64, Span)>,
    pub path: Vec<Spot>,
    /// A list of cells that is called the path takes the place of one that is not.
    is_path_labelled: bool,
}

impl Claimed {
    pub fn is_win(&self) -> Option<bool> {
        self.outcome.map(|outcome| outcome.is_win)
    }

    fn take_cells(&mut self, spots: Vec<Spot>, is_labelled: bool, carries_on: bool) {
        let Some(first) = spots.first() else { return };
        // A walk may be given in legs: to the book, and from there to the exit.
        let meets = self.path.last().is_some_and(|last| (last.x, last.y) == (first.x, first.y));
        let is_next_leg =
            (meets && spots.len() > 1) || (is_labelled && self.path.last().is_some_and(|last| is_beside(last, first)));
        let is_repeat = self.path.first().is_some_and(|start| (start.x, start.y) == (first.x, first.y)) && !carries_on;
        if self.path.is_empty() || (is_labelled && !self.is_path_labelled) {
            (self.path, self.is_path_labelled) = (spots, is_labelled);
        } else if is_next_leg && !is_repeat {
            self.path.extend(spots.into_iter().skip(usize::from(meets)));
        } else if carries_on {
            self.path.extend(spots);
        }
    }
}

#[derive(Debug, Default)]
pub struct Transcript {
    /// The positions, and the scenario if a line gives it.
    pub maps: Vec<([Cell; 6], Option<i64>)>,
    pub runs: Vec<Claimed>,
    /// Whether the last run may still be added to.
    is_open: bool,
    /// While a line of nothing but cells would carry a path on: whether that was called the path.
    open_list: Option<bool>,
    spots: usize,
}

impl Transcript {
    pub fn read<'t>(lines: impl Iterator<Item = Line<'t>>, budget: &Budget) -> Result<Self, OutOfTime> {
        let mut transcript = Self::default();
        for (round, line) in lines.filter(|line| !line.text.trim().is_empty()).enumerate() {
            budget.check_at(round)?;
            // So much output is no answer that we can judge, and a cut one must not be judged either.
            if transcript.spots >= MOST_SPOTS || transcript.runs.len() >= MOST_RUNS {
                return Err(OutOfTime);
            }
            transcript.add(Fields::read(line, MOST_SPOTS), line.span());
        }
        transcript.runs.retain(|run| run.outcome.is_some() || run.path.len() > 1);
        Ok(transcript)
    }

    fn add(&mut self, mut fields: Fields, span: Span) {
        self.spots += fields.spots.len();
        let is_labelled = fields.is_labelled(&["path", "route", "way", "walk"]);
        if let Some(map) = as_map(&fields).filter(|_| !is_labelled) {
            return self.add_map(map);
        }
        if let Some((_, scenario)) = self.maps.last_mut().filter(|_| fields.scenario.is_some()) {
            *scenario = scenario.or(fields.scenario);
        }
        let is_shortest = fields.label.starts_with("shortest") && !is_labelled && fields.algorithm.is_none();
        if is_shortest
            || fields.label.starts_with("reason")
            || (fields.is_labelled(&["visited", "explored", " at"]) && !is_labelled && fields.outcome.is_none())
        {
            self.open_list = self.open_list.filter(|_| fields.spots.len() == 1);
            return;
        }
        let is_bare = !fields.label.trim_start_matches("step").contains(char::is_alphabetic);
        // A number alone between the outcome and the path can only be the steps.
        if self.open_run().is_some_and(|run| run.outcome.is_some() && run.path.is_empty()) && fields.spots.is_empty() {
            fields.steps = fields.steps.or(fields.label.parse().ok());
        }
        let spots = if is_labelled || is_bare || fields.spots.len() > 2 {
            std::mem::take(&mut fields.spots)
        } else {
            Vec::new()
        };
        let carried = self.open_list.filter(|_| is_bare);
        let says_more = fields.outcome.is_some() || fields.steps.is_some();
        if !spots.is_empty() || (is_labelled && !says_more) {
            self.open_list = carried.or(Some(is_labelled));
        } else if says_more || fields.algorithm.is_some() {
            self.open_list = None;
        } else {
            return;
        }
        if self.begins_run(&fields, !spots.is_empty()) {
            let (map, algorithm) = (self.maps.len().checked_sub(1), fields.algorithm);
            self.runs.push(Claimed {
                map,
                algorithm,
                span,
                outcome: None,
                steps: None,
                path: Vec::new(),
                is_path_labelled: false,
            });
            self.is_open = true;
        }
        let Some(run) = self.runs.last_mut() else { return };
        run.outcome = run.outcome.filter(|said| said.is_plain).or(fields.outcome).or(run.outcome);
        let steps = fields.steps.map(|steps| (steps, span));
        run.steps = if fields.label.starts_with("total") { steps.or(run.steps) } else { run.steps.or(steps) };
        run.take_cells(spots, carried.unwrap_or(is_labelled), carried.is_some());
    }

    fn add_map(&mut self, positions: [Cell; 6]) {
        self.maps.push((positions, None));
        self.open_list = None;
        // The map may stand under the algorithm's name.
        match self.runs.last_mut().filter(|run| self.is_open && run.outcome.is_none() && run.path.is_empty()) {
            Some(run) => run.map = Some(self.maps.len() - 1),
            None => self.is_open = false,
        }
    }

    fn begins_run(&self, fields: &Fields, has_cells: bool) -> bool {
        let Some(run) = self.open_run() else { return true };
        let is_plain = |outcome: Option<Outcome>| outcome.is_some_and(|outcome| outcome.is_plain);
        let ends_again = is_plain(fields.outcome) && is_plain(run.outcome);
        match &fields.algorithm {
            Some(name) if run.algorithm.as_ref() != Some(name) => true,
            Some(_) if fields.outcome.is_none() && fields.steps.is_none() && !has_cells => {
                run.outcome.is_some() || !run.path.is_empty()
            }
            Some(_) => ends_again || (has_cells && !run.path.is_empty()),
            // Without names, only a second outcome tells two runs apart.
            None => run.algorithm.is_none() && ends_again,
        }
    }

    fn open_run(&self) -> Option<&Claimed> {
        self.runs.last().filter(|_| self.is_open)
    }
}

fn is_beside(a: &Spot, b: &Spot) -> bool {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= 1
}

/// Six cells are a map if they are labelled so, or if they are nothing like a walk.
fn as_map(fields: &Fields) -> Option<[Cell; 6]> {
    let spots: [Spot; 6] = fields.spots.as_slice().try_into().ok()?;
    let jumps = spots.windows(2).filter(|pair| !is_beside(&pair[0], &pair[1])).count();
    let cells: Option<Vec<Cell>> = spots.iter().map(|spot| Cell::new(spot.x, spot.y)).collect();
    cells?.try_into().ok().filter(|_| jumps >= 2 || fields.is_labelled(&["map", "input"]))
}
