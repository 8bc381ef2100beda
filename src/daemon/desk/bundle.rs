//! Many files as one task: a zip's entries, or an assignment's problems. They are all there at once,
//! so they are paired in one pass, without the planner.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::{Desk, Filing};
use crate::card::{Card, Results};
use crate::config::Settings;
use crate::core::budget::Budget;
use crate::core::puzzle::Role;
use crate::daemon::task::{BRIEF, BRIEF_BYTES, Report, Setback};
use crate::grading::is_assignment;
use crate::inbox::{Inbox, Item, RelPath, Unread};
use crate::outbox::crowded_by;
use crate::pairing::Folder;

pub struct Bundle<'b> {
    pub desk: &'b Desk,
    pub budget: &'b Budget,
    pub is_long: bool,
}

fn folders(items: &[Item]) -> BTreeSet<RelPath> {
    items.iter().flat_map(|item| item.path.folders().chain(item.is_folder().then(|| item.path.clone()))).collect()
}

/// Assignments, each with its items; and the items that are in none.
type Partition = (BTreeMap<RelPath, Vec<Item>>, Vec<Item>);

pub fn partition(items: Vec<Item>) -> Partition {
    let (folders, files) = (
        folders(&items),
        items.iter().filter(|item| !item.is_folder()).map(|item| item.path.clone()).collect::<BTreeSet<_>>(),
    );
    let holds = |folder: &RelPath, name: &str, is_folder| {
        if is_folder { &folders } else { &files }.contains(&folder.join(name))
    };
    let roots: HashSet<&RelPath> =
        folders.iter().filter(|folder| is_assignment(|name, is_folder| holds(folder, name, is_folder))).collect();
    let (mut assignments, mut loose) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for item in items {
        let root = item.path.folders().find(|folder| roots.contains(folder));
        match root {
            Some(root) => assignments.entry(root).or_default().push(item),
            None if item.is_folder() => {}
            None => loose.push(item),
        }
    }
    (assignments, loose)
}

/// What one file holds: itself, or if it is a zip its entries.
pub fn contents(inbox: &Inbox, item: &Item, budget: &Budget) -> Result<Partition, Unread> {
    // An assignment's own zips stay closed, for the grading to open.
    let (assignments, rest) = partition(item.is_zip().then(|| inbox.open_zip(item).ok()).flatten().unwrap_or_default());
    let mut loose = Vec::new();
    for item in if assignments.is_empty() { vec![item.clone()] } else { rest } {
        loose.extend(inbox.unfold(item, budget)?);
    }
    Ok((assignments, loose))
}

impl Bundle<'_> {
    pub(super) fn archive(&self, zip: Item) -> Report {
        let (assignments, loose) =
            contents(&self.desk.inbox, &zip, self.budget).map_err(|unread| Setback::of(&unread, &zip.path))?;
        // A zip that could not be opened has a record of its own, until it can be.
        let is_opened = loose.first().is_none_or(|item| item.path != zip.path);
        for path in folders(&loose).into_iter().chain(is_opened.then(|| zip.path.clone())).filter(RelPath::is_zip) {
            self.desk.outbox.withdraw_input(&path)?;
        }
        let mut results = Results::default();
        for (folder, items) in &assignments {
            let name = String::from_utf8_lossy(folder.name());
            results.extend(&self.assignment(folder, name.trim_end_matches(".zip"), items, &|| zip.is_unchanged())?);
        }
        results.files.extend(self.files(loose, &self.desk.settings, &HashSet::new())?);
        Ok(results)
    }

    /// `given` are the paths that are problems whatever they seem.
    pub(super) fn files(
        &self,
        mut items: Vec<Item>,
        settings: &Settings,
        given: &HashSet<RelPath>,
    ) -> Result<Vec<Arc<Card>>, Setback> {
        let crowded: HashSet<RelPath> = folders(&items).iter().filter_map(crowded_by).collect();
        items.retain(|item| !item.is_folder());
        items.sort_by(|a, b| a.path.cmp(&b.path));
        let filing = |index: usize| {
            let item = &items[index];
            let (is_crowded, is_given_as_problem) = (crowded.contains(&item.path), given.contains(&item.path));
            Filing { item, settings, problem: None, is_early: false, is_crowded, is_given_as_problem }
        };
        let mut cards = self.quick_ones_first((0..items.len()).map(filing).collect())?;

        let mut by_folder: BTreeMap<RelPath, Vec<usize>> = BTreeMap::new();
        cards.iter().enumerate().for_each(|(index, card)| by_folder.entry(card.path.parent()).or_default().push(index));
        let (mut answers, mut checks) = (Vec::new(), Vec::new());
        for members in by_folder.values() {
            let problems = Folder::new(members.iter().map(|&index| &*cards[index]));
            for &index in members.iter().filter(|&&index| cards[index].record.role == Some(Role::Answer)) {
                let with_item = |card: &'_ Card| items.binary_search_by(|item| item.path.cmp(&card.path)).ok();
                let problem = problems.partner(&cards[index]).and_then(with_item).map(|at| (&*cards[at], &items[at]));
                answers.push(index);
                checks.push(Filing { problem: Some(problem), ..filing(index) });
            }
        }
        for (index, checked) in answers.into_iter().zip(self.quick_ones_first(checks)?) {
            cards[index] = checked;
        }
        Ok(cards)
    }

    /// So that one slow entry does not hold up those after it. The cards come in the order given.
    fn quick_ones_first(&self, filings: Vec<Filing>) -> Result<Vec<Arc<Card>>, Setback> {
        let mut quick = Vec::new();
        for filing in &filings {
            self.budget.check().map_err(|_| Setback::NeedsLonger(None))?;
            let is_small = filing.item.size <= BRIEF_BYTES || !filing.item.is_within_limit();
            quick.push(match is_small.then(|| self.desk.file(filing, &self.budget.attempt(BRIEF))) {
                None | Some(Err(Setback::NeedsLonger(_))) => None,
                Some(filed) => Some(filed?),
            });
        }
        let finish = |(quick, filing): (Option<Arc<Card>>, &Filing)| match quick {
            Some(card) => Ok(card),
            None if self.is_long => self.desk.file(filing, self.budget).map_err(|setback| {
                if let Setback::NeedsLonger(_) = setback { Setback::NeedsLonger(None) } else { setback }
            }),
            None => Err(Setback::NeedsLonger(None)),
        };
        quick.into_iter().zip(&filings).map(finish).collect()
    }
}
