//! The problems and answers of one folder. When a file comes or goes, only the answers that it bears on are paired again.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::names::{is_named_for_another, stem, words};
use super::problems::{Entry, Problems, Sets};
use super::{Evidence, Query};
use crate::job::{Source, Summary};
use crate::puzzle::{Role, Shape};
use crate::puzzles::Kind;

/// What a problem can have in common with an answer.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Trait {
    Word(String),
    Part(u32),
    /// An answer has this only while nothing else ties it to a problem.
    Size(Option<usize>),
    /// An answer of this size has it while it may hold a bad copy of its problem.
    Sketch(Option<usize>),
}

struct Answer {
    input: String,
    kind: Option<Kind>,
    shape: Shape,
}

pub struct Folder<Id> {
    problems: Problems<Id>,
    sources: BTreeMap<Id, Source>,
    answers: BTreeMap<Id, Answer>,
    answers_by_trait: Sets<Trait, Id>,
    /// The traits of the problems that have come or gone since the last pairing.
    changed_traits: HashSet<Trait>,
    unpaired: BTreeSet<Id>,
}

impl<Id> Default for Folder<Id> {
    fn default() -> Self {
        let (problems, sources, answers, answers_by_trait, changed_traits, unpaired) = Default::default();
        Self { problems, sources, answers, answers_by_trait, changed_traits, unpaired }
    }
}

impl<Id: Ord + Clone> Folder<Id> {
    /// Records what a file is, or with `None` that it is gone.
    pub fn set(&mut self, id: &Id, file: Option<&Summary>) {
        if let Some(old) = self.problems.remove(id) {
            self.changed_traits.extend(traits_of(&old, &self.answers_by_trait));
            self.put_back_bad_copies(old.shape());
            self.sources.remove(id);
        }
        if let Some(old) = self.answers.remove(id) {
            self.list(id, &old, false);
            self.unpaired.remove(id);
        }
        let Some(file) = file else { return };
        match (file.role, file.kind) {
            (Some(Role::Problem), Some(kind)) => {
                let new = self.problems.insert(id.clone(), stem(&file.input), kind, file.shape.as_ref());
                self.changed_traits.extend(traits_of(new, &self.answers_by_trait));
                self.put_back_bad_copies(file.shape.as_ref());
                self.sources.insert(id.clone(), file.source());
            }
            (Some(Role::Answer), _) => {
                let (input, shape) = (file.input.clone(), file.shape.clone().unwrap_or_default());
                let answer = Answer { input, kind: file.own_kind, shape };
                self.list(id, &answer, true);
                self.answers.insert(id.clone(), answer);
                self.unpaired.insert(id.clone());
            }
            _ => {}
        }
    }

    fn list(&mut self, id: &Id, answer: &Answer, is_listed: bool) {
        let (words, parts) = (words(stem(&answer.input)).into_iter().map(Trait::Word), answer.shape.parts.iter());
        let traits = words.chain(parts.map(|&part| Trait::Part(part)));
        traits.for_each(|common| self.answers_by_trait.set(common, id, is_listed));
        // Only pairing gives an answer these two.
        for common in [Trait::Size(answer.shape.size), Trait::Sketch(answer.shape.size)] {
            self.answers_by_trait.set(common, id, false);
        }
    }

    /// Pairing a bad copy looks at every problem, so it is done again only when a problem near to it comes or goes.
    fn put_back_bad_copies(&mut self, problem: Option<&Shape>) {
        let Some(Shape { size, sketch: Some(original), .. }) = problem else { return };
        let is_near =
            |id: &&Id| self.answers[id].shape.sketch.iter().any(|copy| copy.distance_from(original).is_some());
        let copies = [*size, None].into_iter().flat_map(|size| self.answers_by_trait.get(&Trait::Sketch(size)));
        self.unpaired.extend(copies.filter(is_near).cloned());
    }

    pub fn has_answers(&self) -> bool {
        !self.answers.is_empty()
    }

    /// Has the next pairing take up an answer again.
    pub fn put_back(&mut self, answer: Id) {
        self.unpaired.insert(answer);
    }

    /// The answers that are new, or whose problem may have changed, each with its problem if it has one.
    pub fn pair(&mut self) -> Vec<(Id, Option<Id>)> {
        let mut answers = std::mem::take(&mut self.unpaired);
        for changed in std::mem::take(&mut self.changed_traits) {
            answers.extend(self.answers_by_trait.get(&changed).cloned());
        }
        answers.into_iter().map(|answer| (answer.clone(), self.problem_for(&answer))).collect()
    }

    fn problem_for(&mut self, id: &Id) -> Option<Id> {
        let answer = self.answers.get(id)?;
        let query = Query { names: &[stem(&answer.input)], kind: answer.kind, shape: &answer.shape };
        let (evidence, candidates) = self.problems.best(&query, 2);
        let goes_by_size = evidence == Evidence::Size && answer.shape.parts.is_empty();
        let may_be_bad_copy = evidence != Evidence::Content && answer.shape.sketch.is_some();
        self.answers_by_trait.set(Trait::Size(answer.shape.size), id, goes_by_size);
        self.answers_by_trait.set(Trait::Sketch(answer.shape.size), id, may_be_bad_copy);
        let is_anothers = |problem: &Id| is_named_for_another(&self.sources[problem].input, &answer.input, answer.kind);
        // Checked alone, an answer that has changed its problem would pass.
        let named = if evidence == Evidence::Name { &candidates[..] } else { &[] };
        if may_be_bad_copy && let Some(near) = self.problems.nearest(&query, named).filter(|near| !is_anothers(near)) {
            return Some(near.clone());
        }
        let (first, rivals) = candidates.split_first()?;
        // An answer to a broken problem waits for the repair, and does not go to another problem.
        let shape = self.problems.shape(first)?;

        // A folder need not hold the answer's problem at all, so the best candidate is not always good enough.
        // Copies of one problem are as good as each other.
        let can_stand_alone =
            !answer.shape.parts.is_empty() && answer.kind.is_some_and(|kind| kind.about().answer_holds_problem);
        // Colleagues who choose their own boards may share a few by chance.
        let is_a_colleagues = || {
            let shared = answer.shape.parts.iter().filter(|part| shape.parts.contains(part)).count();
            2 * shared < answer.shape.parts.len().min(shape.parts.len()) && is_anothers(first)
        };
        let is_certain = match evidence {
            Evidence::Content if is_a_colleagues() => false,
            Evidence::Content => rivals.iter().all(|rival| self.problems.shape(rival) == Some(shape)),
            Evidence::Name => {
                (!can_stand_alone || answer.shape.is_as_large_as(shape))
                    && rivals.iter().all(|rival| self.sources[rival].sha256 == self.sources[first].sha256)
            }
            Evidence::Size => goes_by_size && rivals.is_empty(),
        };
        is_certain.then(|| first.clone())
    }
}

/// An answer that names a problem has every word of its name, so the rarest of them finds all such answers.
fn traits_of<Id: Ord + Clone>(problem: &Entry, answers: &Sets<Trait, Id>) -> Vec<Trait> {
    let rarest_word = problem.name.iter().cloned().map(Trait::Word).min_by_key(|word| answers.count(word));
    let sizes = problem.shape().into_iter().flat_map(|shape| [Trait::Size(shape.size), Trait::Size(None)]);
    let parts = problem.shape().into_iter().flat_map(|shape| &shape.parts).map(|&part| Trait::Part(part));
    rarest_word.into_iter().chain(sizes).chain(parts).filter(|common| answers.count(common) > 0).collect()
}
