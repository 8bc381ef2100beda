//! An index of problems. A question to it costs the same however many there are, and however many are copies.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::sync::Arc;

use super::names::words;
use super::{Evidence, Query, could_answer};
use crate::puzzle::Shape;
use crate::puzzles::Kind;

/// Problems of one kind and shape cannot be told apart by an answer's content.
type Content = Arc<(Kind, Shape)>;

/// Sets of values under keys. A key goes with its last value.
pub struct Sets<K, V>(HashMap<K, BTreeSet<V>>);

impl<K, V> Default for Sets<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V: Ord + Clone> Sets<K, V> {
    pub fn set(&mut self, key: K, value: &V, is_member: bool) {
        if is_member {
            self.0.entry(key).or_default().insert(value.clone());
        } else if self.0.get_mut(&key).is_some_and(|values| values.remove(value) && values.is_empty()) {
            self.0.remove(&key);
        }
    }

    pub fn get<'s>(&'s self, key: &K) -> impl Iterator<Item = &'s V> + use<'s, K, V> {
        self.0.get(key).into_iter().flatten()
    }

    pub fn count(&self, key: &K) -> usize {
        self.0.get(key).map_or(0, BTreeSet::len)
    }
}

pub struct Entry {
    pub name: Vec<String>,
    pub kind: Kind,
    content: Option<Content>,
}

impl Entry {
    pub fn shape(&self) -> Option<&Shape> {
        self.content.as_ref().map(|content| &content.1)
    }
}

/// `Id` names a problem, and gives the order in which equally good ones are offered.
pub struct Problems<Id = usize> {
    entries: BTreeMap<Id, Entry>,
    by_name: Sets<Vec<String>, Id>,
    by_content: Sets<Content, Id>,
    by_part: Sets<(Kind, u32), Content>,
    /// Each problem under its own size, and under `None`.
    by_size: Sets<(Kind, Option<usize>), Id>,
    /// The problems that have no file, because students bring their own.
    open: BTreeSet<Id>,
    longest_name: usize,
}

impl<Id> Default for Problems<Id> {
    fn default() -> Self {
        let (entries, by_name, by_content, by_part, by_size, open) = Default::default();
        Self { entries, by_name, by_content, by_part, by_size, open, longest_name: 0 }
    }
}

impl Problems {
    /// Adds a problem under the next number, from 0.
    pub fn push(&mut self, name: &str, kind: Kind, shape: Option<&Shape>) {
        self.insert(self.entries.len(), name, kind, shape);
    }

    /// Adds a problem that students bring themselves, so that any content may answer it.
    pub fn push_open(&mut self, name: &str, kind: Kind) {
        self.open.insert(self.entries.len());
        self.push(name, kind, Some(&Shape::default()));
    }
}

impl<Id: Ord + Clone> Problems<Id> {
    /// A problem without a shape is found by name only. `id` must be new.
    pub fn insert(&mut self, id: Id, name: &str, kind: Kind, shape: Option<&Shape>) -> &Entry {
        let entry = Entry { name: words(name), kind, content: shape.map(|shape| Arc::new((kind, shape.clone()))) };
        self.longest_name = self.longest_name.max(entry.name.len());
        self.list(&id, &entry, true);
        self.entries.entry(id).or_insert(entry)
    }

    pub fn remove(&mut self, id: &Id) -> Option<Entry> {
        self.entries.remove(id).inspect(|entry| self.list(id, entry, false))
    }

    fn list(&mut self, id: &Id, entry: &Entry, is_listed: bool) {
        self.by_name.set(entry.name.clone(), id, is_listed);
        let Some(content) = &entry.content else { return };
        let (kind, shape) = &**content;
        self.by_content.set(content.clone(), id, is_listed);
        // The parts change only with the first problem that has this content, and with the last.
        if self.by_content.count(content) == usize::from(is_listed) {
            shape.parts.iter().for_each(|&part| self.by_part.set((*kind, part), content, is_listed));
        }
        [shape.size, None].into_iter().for_each(|size| self.by_size.set((*kind, size), id, is_listed));
    }

    pub fn shape(&self, id: &Id) -> Option<&Shape> {
        self.entries.get(id)?.shape()
    }

    /// The problems that an answer most likely belongs to, which may be none or several.
    pub fn candidates(&self, answer: &Query) -> (Evidence, Vec<Id>) {
        let (evidence, mut candidates) = self.best(answer, usize::MAX);
        candidates.sort_unstable();
        (evidence, candidates)
    }

    /// Like [`Self::candidates`], but of those that content or size cannot tell apart it gives only the first `most`.
    pub(super) fn best(&self, answer: &Query, most: usize) -> (Evidence, Vec<Id>) {
        let shared = self.holding(answer);
        let named = self.named_by_any(answer.names, |id| self.suits(answer, &shared, id));
        if !shared.is_empty() && named.len() != 1 {
            let most_shared = shared.values().max();
            let closest = shared.iter().filter(|(_, count)| Some(*count) == most_shared);
            let holders = closest.flat_map(|(content, _)| self.by_content.get(content).take(most));
            return (Evidence::Content, holders.cloned().collect());
        }
        if !named.is_empty() {
            return (if shared.is_empty() { Evidence::Name } else { Evidence::Content }, named);
        }
        let kinds = Kind::all().filter(|&kind| could_answer(answer.kind, kind));
        let fitting = kinds.flat_map(|kind| self.by_size.get(&(kind, answer.shape.size))).take(most).cloned();
        let (open, set): (Vec<Id>, Vec<Id>) = fitting.partition(|id| self.open.contains(id));
        (Evidence::Size, if open.is_empty() { set } else { open })
    }

    /// The problem that an answer holds a bad copy of. One in `named` comes first, and then the nearest.
    ///
    /// This alone looks at every problem of the answer's size, so it is for answers that content ties to none.
    pub(super) fn nearest(&self, answer: &Query, named: &[Id]) -> Option<&Id> {
        let sketch = answer.shape.sketch.as_ref()?;
        let rank = |id| Some((!named.contains(id), sketch.distance_from(self.shape(id)?.sketch.as_ref()?)?, id));
        self.by_size.get(&(answer.kind?, answer.shape.size)).filter_map(rank).min().map(|(.., id)| id)
    }

    /// Those of `problems` that the answer's kind and content do not rule out.
    pub fn possible_among(&self, answer: &Query, mut problems: Vec<Id>) -> Vec<Id> {
        let shared = self.holding(answer);
        problems.retain(|id| self.suits(answer, &shared, id));
        problems
    }

    /// A student's own boards may happen to include one that was set, so content never rules out an open problem.
    fn suits(&self, answer: &Query, shared: &HashMap<&Content, usize>, id: &Id) -> bool {
        let Some(entry) = self.entries.get(id) else { return false };
        let shares_content = entry.content.as_ref().is_some_and(|content| shared.contains_key(content));
        could_answer(answer.kind, entry.kind) && (shared.is_empty() || shares_content || self.open.contains(id))
    }

    /// The problems that are named by the first of `names` that names any.
    pub fn named_by_any(&self, names: &[&str], suits: impl Fn(&Id) -> bool) -> Vec<Id> {
        let mut found = names.iter().map(|name| self.named(name, |id, _| suits(id)));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The problems with the longest name that occurs in `name`, among those that `suits` allows.
    pub fn named(&self, name: &str, suits: impl Fn(&Id, Kind) -> bool) -> Vec<Id> {
        let words = words(name);
        let is_number = |at: usize| words.get(at).is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let named = |length: usize| {
            // `board3` is not about `board`.
            let starts =
                (0..=words.len() - length).filter(|start| !is_number(start + length) || is_number(start + length - 1));
            let found = starts.flat_map(|start| self.by_name.get(&words[start..start + length].to_vec()));
            let found: BTreeSet<&Id> = found.filter(|id| suits(id, self.entries[id].kind)).collect();
            (!found.is_empty()).then(|| found.into_iter().cloned().collect())
        };
        (1..=self.longest_name.min(words.len())).rev().find_map(named).unwrap_or_default()
    }

    /// The contents that have some of an answer's boards, maps or walls, and how many of them.
    fn holding(&self, answer: &Query) -> HashMap<&Content, usize> {
        let mut shared = HashMap::new();
        let parts = answer.shape.parts.iter().filter_map(|&part| Some((answer.kind?, part)));
        parts.flat_map(|part| self.by_part.get(&part)).for_each(|content| *shared.entry(content).or_default() += 1);
        shared
    }
}
