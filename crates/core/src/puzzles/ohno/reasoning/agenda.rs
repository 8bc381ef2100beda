//! Questions about cells, each of which is asked again only when something that its answer rested on has changed.

use std::collections::{BTreeSet, HashMap};

use crate::grid::Point;

/// After so many questions, those that are woken wait until no other is due, so that many changes cost one asking.
/// Until then the least question always comes first, which covers the boards whose steps a person reads in full.
const ASKED_IN_STRICT_ORDER: usize = 20_000;

pub struct Agenda<Question> {
    due: BTreeSet<Question>,
    woken: BTreeSet<Question>,
    waiting: HashMap<Point, BTreeSet<Question>>,
    asked: usize,
}

impl<Question: Ord + Copy> FromIterator<Question> for Agenda<Question> {
    fn from_iter<I: IntoIterator<Item = Question>>(questions: I) -> Self {
        Self { due: questions.into_iter().collect(), woken: BTreeSet::new(), waiting: HashMap::new(), asked: 0 }
    }
}

impl<Question: Ord + Copy> Agenda<Question> {
    /// `None` only if every answer still stands.
    pub fn take(&mut self) -> Option<Question> {
        if self.asked < ASKED_IN_STRICT_ORDER || self.due.is_empty() {
            self.due.extend(std::mem::take(&mut self.woken));
        }
        self.asked += 1;
        self.due.pop_first()
    }

    pub fn add(&mut self, question: Question) {
        self.due.insert(question);
    }

    /// The question is asked again once one of `cells` is woken.
    pub fn defer(&mut self, question: Question, cells: impl IntoIterator<Item = Point>) {
        for cell in cells {
            self.waiting.entry(cell).or_default().insert(question);
        }
    }

    pub fn wake(&mut self, cells: impl IntoIterator<Item = Point>) {
        self.woken.extend(cells.into_iter().filter_map(|cell| self.waiting.remove(&cell)).flatten());
    }
}
