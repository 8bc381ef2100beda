//! A student's output as a list of runs. The assignment fixes no syntax, so each part is found loosely.
//!
//! `phrase` cuts a line into words and the cells that follow them. `algorithm`, `outcome`, `steps` and `path` each
//! read one thing from a phrase, and `facts` puts those together. `reader` goes through the lines, and `runs`
//! decides which run each fact belongs to.

mod algorithm;
mod facts;
mod outcome;
mod path;
mod phrase;
mod reader;
mod runs;
mod steps;

use std::collections::HashMap;

pub use self::algorithm::{BACKTRACKING, DEPTH_FIRST, Name};
pub use self::outcome::{Claim, mentions_loss};
use self::path::Title;
pub use self::reader::{read, read_if_likely};
pub use self::runs::contradiction;
pub use self::steps::StepCount;
use super::coordinates::{self, Coordinates};
use super::map::{self, Cell, Scenario};
use crate::puzzle::{Account, Answer, Shape};
use crate::text::{Finding, Line, Span, Text};

/// What a program printed about one game. Any part may be missing.
#[derive(Debug, Clone)]
pub struct ReportedRun {
    /// Its first line.
    pub span: Span,
    pub algorithm: Option<Name>,
    /// The positions of the latest map that the file quotes above it.
    pub map: Option<[Cell; 6]>,
    pub scenario: Option<Scenario>,
    pub claim: Option<Claim>,
    /// The counts with the clearest label. There are several only if the run states its steps more than once.
    pub steps: Vec<StepCount>,
    pub path: Vec<Coordinates>,
    path_title: Title,
    /// Its first line of words that was not understood, such as a crash.
    pub unread: Option<Span>,
    drawing_rows: usize,
}

impl ReportedRun {
    fn new(span: Span, algorithm: Option<Name>) -> Self {
        Self {
            span,
            algorithm,
            map: None,
            scenario: None,
            claim: None,
            steps: Vec::new(),
            path: Vec::new(),
            path_title: Title::Unknown,
            unread: None,
            drawing_rows: 0,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.algorithm.as_ref().map(|name| &*name.text)
    }

    /// `None` if it states no outcome.
    pub fn is_win(&self) -> Option<bool> {
        self.claim.map(|claim| claim.is_win)
    }

    /// Whether there is anything to judge. A name alone may be a title, or a run that crashed.
    pub fn has_result(&self) -> bool {
        self.claim.is_some() || self.path.len() > 1
    }

    pub fn has_drawing(&self) -> bool {
        self.drawing_rows >= usize::from(map::SIDE)
    }

    fn has_heading(&self) -> bool {
        self.algorithm.as_ref().is_some_and(|name| name.is_heading)
    }
}

#[derive(Debug, Default)]
pub struct Transcript {
    /// In the order of the file.
    pub runs: Vec<ReportedRun>,
    /// The positions of every map that the file quotes.
    pub maps: Vec<[Cell; 6]>,
    /// Whether the runs could hardly be anything but an answer to this puzzle.
    pub is_evident: bool,
    account: Account,
}

impl Transcript {
    /// The place in `runs` of the run under which `offset` lies.
    fn run_at(&self, offset: usize) -> Option<usize> {
        self.runs.partition_point(|run| run.span.start <= offset).checked_sub(1)
    }
}

impl Answer for Transcript {
    fn shape(&self) -> Shape {
        let mut counts: HashMap<Option<&str>, usize> = HashMap::new();
        for run in self.runs.iter().filter(|run| run.has_result()) {
            *counts.entry(run.name()).or_default() += 1;
        }
        let most_by_name = counts.iter().filter(|(name, _)| name.is_some()).map(|(_, &count)| count).max();
        Shape::new(most_by_name, self.maps.iter().copied().map(super::fingerprint))
    }

    fn account(&self) -> &Account {
        &self.account
    }

    fn is_attempt(&self) -> bool {
        self.runs.iter().any(ReportedRun::has_result)
    }

    /// A program may write each algorithm's runs, or each map's, to a file of its own.
    fn portions(&self) -> Vec<String> {
        let portion = |run: &ReportedRun| Some(format!("{} on {:?}", run.name()?, run.map.map(super::fingerprint)));
        self.runs.iter().filter(|run| run.has_result()).filter_map(portion).collect()
    }

    /// Leftover cells could be a missing run's path, or belong to the faulty path beside them.
    fn could_be_part(&self, unused: Line, _: &Text, faults: &[Finding]) -> bool {
        let cells = coordinates::pairs(unused).take(3).count();
        let is_list = cells > 2;
        let is_bare_cell = cells > 0 && !unused.text.contains(char::is_alphabetic);
        faults.iter().any(|fault| {
            let is_in_run = || fault.span.is_some_and(|span| self.run_at(span.start) == self.run_at(unused.start));
            match fault.code {
                "missing-run" => is_list,
                "needless-loss" => false,
                "no-book" | "not-at-exit" => (is_list || is_bare_cell) && is_in_run(),
                _ => is_list && is_in_run(),
            }
        })
    }
}
