//! How likely each cell is to be red, by belief propagation between rows and columns.
//!
//! A line is a chain of blue runs, so its chances can be summed exactly, given what the lines that
//! cross it believe. Rows and columns take turns at that. The outcome only steers guesses, so an
//! error here costs time and never a solution. It uses only arithmetic that is the same on every
//! machine.

use crate::budget::{Budget, OutOfTime};
use crate::puzzles::ohno::board::{Board, Given};

/// With fewer, the search meets many more conflicts on a large sparse board.
const ROUNDS: usize = 10;
/// No belief falls below this, so that a line can still be talked out of a mistake.
const LEAST_CHANCE: f64 = 1e-6;
/// A run or a red cell that is less likely than this is not considered, which saves most of the work.
const NEGLIGIBLE: f64 = 1e-5;
/// Longer runs are not considered, which bounds time and memory.
const LONGEST_RUN: usize = 100;
/// A cell is too close to call if its less likely colour has this chance or more.
const TOO_CLOSE: f64 = 0.1;
/// Chances well below this count as equally small, so that most cells stay in reading order.
const NEAR_CERTAIN: f64 = 1e-4;

/// The cells whose colour is fairly clear from their `chances_of_red`, the clearest first.
pub fn clearest_cells(chances: &[f64]) -> Vec<usize> {
    let doubt = |cell: usize| chances[cell].min(1.0 - chances[cell]);
    let mut cells: Vec<usize> = (0..chances.len()).filter(|&cell| doubt(cell) < TOO_CLOSE).collect();
    cells.sort_by_key(|&cell| ((doubt(cell) / NEAR_CERTAIN) as u32 + 1).ilog2());
    cells
}

/// The chance that each cell is red, in reading order.
pub fn chances_of_red(board: &Board, budget: &Budget) -> Result<Vec<f64>, OutOfTime> {
    let side = board.width();
    let mut forecast = Forecast::new(board);
    for _ in 0..ROUNDS {
        for (axis, line_stride, cell_stride) in [(0, side, 1), (1, 1, side)] {
            for line in 0..side {
                budget.check()?;
                let cells: Vec<usize> = (0..side).map(|at| line * line_stride + at * cell_stride).collect();
                forecast.revise(axis, &cells);
            }
        }
    }
    Ok(forecast.red)
}

struct Forecast<'a> {
    givens: &'a [Given],
    /// The odds of red for a cell of which nothing is known.
    prior_odds: f64,
    /// By axis and cell: the factor by which the cell's line raises its odds of red.
    evidence: [Vec<f64>; 2],
    /// By axis: for each clue, a weight for each number of cells that it may see along that axis.
    seen: [Vec<f64>; 2],
    /// For each cell, where its weights begin in `seen`. One more entry marks the end.
    starts: Vec<usize>,
    /// For each cell, its chance of being red when one of its lines was last revised.
    red: Vec<f64>,
    runs: Vec<Run>,
}

/// The cells of a line from `start` up to `end` are blue, and the one at `end` is red or off the board.
struct Run {
    start: usize,
    end: usize,
    weight: f64,
}

/// A clue on the line that is being revised.
struct Clue {
    at: usize,
    /// By how many cells it sees along the line: how well that suits the line across.
    fit: Vec<f64>,
}

impl<'a> Forecast<'a> {
    fn new(board: &'a Board) -> Self {
        let givens = board.cells();
        let (mut starts, mut clues, mut grades) = (vec![0], 0.0, 0.0);
        for (cell, &given) in givens.iter().enumerate() {
            let mut weights = 0;
            if let Given::Blue(grade) = given {
                weights = LONGEST_RUN.min(grade as usize + 1);
                (clues, grades) = (clues + 1.0, grades + f64::from(grade));
            }
            starts.push(starts[cell] + weights);
        }
        // Where the odds of red are 1 to x, a view passes x cells on average, and a clue has four views.
        let prior_odds = 4.0 * (clues + 1.0) / (grades + 4.0);
        let prior = |given: &Given| match given {
            Given::Red => 1.0,
            Given::Empty => prior_odds / (1.0 + prior_odds),
            Given::Blue(_) => 0.0,
        };
        Self {
            givens,
            prior_odds,
            evidence: [(); 2].map(|()| vec![1.0; givens.len()]),
            seen: [(); 2].map(|()| vec![1.0; starts[givens.len()]]),
            starts,
            red: givens.iter().map(prior).collect(),
            runs: Vec::new(),
        }
    }

    /// Works out what one line believes, from what the lines across it do.
    fn revise(&mut self, axis: usize, cells: &[usize]) {
        let red: Vec<f64> = cells.iter().map(|&cell| self.red_by(1 - axis, cell)).chain([1.0]).collect();
        let clues: Vec<Clue> =
            cells.iter().enumerate().filter_map(|(at, &cell)| self.clue(1 - axis, at, cell)).collect();
        list_runs(&red, &clues, &mut self.runs);

        // The total weight of all ways to paint the line before a run's start, and from there on.
        let (mut before, mut after) = (vec![0.0; red.len() + 1], vec![0.0; red.len() + 1]);
        (before[0], after[red.len()]) = (1.0, 1.0);
        for run in &self.runs {
            before[run.end + 1] += before[run.start] * run.weight;
        }
        for run in self.runs.iter().rev() {
            after[run.start] += run.weight * after[run.end + 1];
        }
        let total = after[0];
        if !total.is_normal() {
            return;
        }

        let chance_of = |run: &Run| before[run.start] * run.weight * after[run.end + 1] / total;
        // What came from across is divided out, so that no line hears its own belief back.
        for (clue, mut chances) in clues.iter().zip(chances_of_seeing(&clues, &self.runs, chance_of)) {
            chances.iter_mut().zip(&clue.fit).for_each(|(chance, fit)| *chance /= fit);
            let sum: f64 = chances.iter().sum();
            for (weight, chance) in self.seen[axis][self.starts[cells[clue.at]]..].iter_mut().zip(chances) {
                *weight = (chance / sum).max(LEAST_CHANCE);
            }
        }
        for (at, &cell) in cells.iter().enumerate() {
            if red[at] > 0.0 && red[at] < 1.0 {
                self.red[cell] = before[at + 1] * after[at + 1] / total;
                let factor = odds(self.red[cell].min(1.0 - f64::EPSILON)) / odds(red[at]);
                self.evidence[axis][cell] = factor.clamp(LEAST_CHANCE, 1.0 / LEAST_CHANCE);
            }
        }
    }

    /// The chance that `cell` is red, going by its line along `axis` alone.
    fn red_by(&self, axis: usize, cell: usize) -> f64 {
        match self.givens[cell] {
            Given::Red => 1.0,
            Given::Blue(_) => 0.0,
            Given::Empty if self.red[cell] < NEGLIGIBLE => 0.0,
            Given::Empty => {
                let odds = self.prior_odds * self.evidence[axis][cell];
                odds / (1.0 + odds)
            }
        }
    }

    fn clue(&self, across: usize, at: usize, cell: usize) -> Option<Clue> {
        let Given::Blue(grade) = self.givens[cell] else { return None };
        let weights = &self.seen[across][self.starts[cell]..self.starts[cell + 1]];
        let fit = |along: usize| weights.get(grade as usize - along).copied().unwrap_or(LEAST_CHANCE);
        Some(Clue { at, fit: (0..weights.len()).map(fit).collect() })
    }
}

fn odds(chance: f64) -> f64 {
    chance / (1.0 - chance)
}

/// For each clue, the chance that it sees each number of cells along the line.
fn chances_of_seeing(clues: &[Clue], runs: &[Run], chance_of: impl Fn(&Run) -> f64) -> Vec<Vec<f64>> {
    let mut chances: Vec<Vec<f64>> = clues.iter().map(|clue| vec![0.0; clue.fit.len()]).collect();
    let mut first = 0;
    for run in runs {
        first += clues[first..].iter().take_while(|clue| clue.at < run.start).count();
        let inside = clues[first..].iter().take_while(|clue| clue.at < run.end).count();
        for of_clue in &mut chances[first..first + inside] {
            of_clue[run.end - run.start - 1] += chance_of(run);
        }
    }
    chances
}

/// Every run that is worth weighing, in the order of their starts. `red` ends with the board's edge.
fn list_runs(red: &[f64], clues: &[Clue], runs: &mut Vec<Run>) {
    runs.clear();
    for start in (0..red.len()).filter(|&start| start == 0 || red[start - 1] > 0.0) {
        let ahead = &clues[clues.partition_point(|clue| clue.at < start)..];
        let (mut all_blue, mut inside, mut longest) = (1.0, 0, LONGEST_RUN);
        for (end, &is_red) in red.iter().enumerate().skip(start) {
            if end - start > longest || all_blue < NEGLIGIBLE {
                break;
            }
            if is_red > 0.0 {
                let fit: f64 = ahead[..inside].iter().map(|clue| clue.fit[end - start - 1]).product();
                runs.push(Run { start, end, weight: all_blue * fit * is_red });
            }
            all_blue *= 1.0 - is_red;
            if let Some(clue) = ahead.get(inside).filter(|clue| clue.at == end) {
                (inside, longest) = (inside + 1, longest.min(clue.fit.len()));
            }
        }
    }
}
