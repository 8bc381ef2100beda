//! Finding the runs in a student's output, among drawings and prompts.

use super::fields::{Fields, Spot};
use crate::budget::{Budget, OutOfTime};
use crate::puzzles::library::map::Cell;
use crate::text::{Line, Span};

/// Far more than any search of 81 cells prints, and a bound on memory.
pub const MOST_SPOTS: usize = 10_000_000;
const MOST_RUNS: usize = 1_000_000;

#[derive(Debug)]
pub struct Claimed {
    /// The latest `Map:` line above it, by its place in [`Transcript::maps`].
    pub map: Option<usize>,
    pub algorithm: Option<String>,
    pub span: Span,
    pub is_win: Option<bool>,
    pub steps: Option<(i64, Span)>,
    pub path: Vec<Spot>,
}

#[derive(Debug, Default)]
pub struct Transcript {
    pub maps: Vec<[Cell; 6]>,
    pub runs: Vec<Claimed>,
    /// Whether the last run may still be added to.
    is_open: bool,
    /// Whether a line of nothing but cells carries the path on.
    is_in_path: bool,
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
        transcript.runs.retain(|run| run.is_win.is_some() || run.path.len() > 1);
        Ok(transcript)
    }

    fn add(&mut self, fields: Fields, span: Span) {
        self.spots += fields.spots.len();
        let is_labelled_path = fields.is_labelled(&["path", "route", "way", "walk"]);
        if let Some(map) = as_map(&fields).filter(|_| !is_labelled_path) {
            self.maps.push(map);
            (self.is_open, self.is_in_path) = (false, false);
            return;
        }
        let has_path = self.open_run().is_some_and(|run| !run.path.is_empty());
        let is_shortest = fields.label.starts_with("shortest") && fields.algorithm.is_none();
        if (is_shortest && (has_path || !self.is_open))
            || fields.label.starts_with("reason")
            || fields.label.starts_with("time")
        {
            self.is_in_path = false;
            return;
        }
        let is_bare = !fields.label.trim_start_matches("step").contains(char::is_alphabetic);
        let is_path = is_labelled_path || is_bare || fields.spots.len() > 2;
        let spots = if is_path { fields.spots } else { Vec::new() };
        let carries_on = self.is_in_path && is_bare;
        self.is_in_path = !spots.is_empty() || (is_labelled_path && fields.is_win.is_none() && fields.steps.is_none());
        if fields.algorithm.is_none() && fields.is_win.is_none() && fields.steps.is_none() && spots.is_empty() {
            return;
        }
        let says_more = fields.is_win.is_some() || fields.steps.is_some() || !spots.is_empty();
        let begins_run = self.open_run().is_none_or(|run| match &fields.algorithm {
            Some(name) if run.algorithm.as_ref() != Some(name) => true,
            Some(_) => {
                let repeats = (fields.is_win.is_some() && run.is_win.is_some()) || (!spots.is_empty() && has_path);
                repeats || (!says_more && (has_path || run.is_win.is_some()))
            }
            // Without names, only a second outcome and path tell two runs apart.
            None => run.algorithm.is_none() && fields.is_win.is_some() && run.is_win.is_some(),
        });
        if begins_run {
            let map = self.maps.len().checked_sub(1);
            self.runs.push(Claimed {
                map,
                algorithm: fields.algorithm,
                span,
                is_win: None,
                steps: None,
                path: Vec::new(),
            });
            self.is_open = true;
        }
        let Some(run) = self.runs.last_mut() else { return };
        run.is_win = run.is_win.or(fields.is_win);
        run.steps = run.steps.or(fields.steps.map(|steps| (steps, span)));
        // A walk may be given in legs: to the book, and then to the exit.
        let is_next_leg =
            is_labelled_path && run.path.last().zip(spots.first()).is_some_and(|(last, next)| is_beside(last, next));
        if run.path.is_empty() || carries_on {
            run.path.extend(spots);
        } else if is_next_leg {
            let repeats =
                run.path.last().zip(spots.first()).is_some_and(|(last, next)| (last.x, last.y) == (next.x, next.y));
            run.path.extend(spots.into_iter().skip(usize::from(repeats)));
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
