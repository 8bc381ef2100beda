//! Keeping each answer checked against the right problem, in whatever order the files come and go.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Now, Planner, State};
use crate::core::puzzle::Role;
use crate::daemon::task::Partner;
use crate::inbox::RelPath;
use crate::results::{FileResult, StaleAnswer, stale_answers};

/// Paths by their folder.
#[derive(Default)]
struct ByFolder(BTreeMap<RelPath, BTreeSet<RelPath>>);

impl ByFolder {
    fn set(&mut self, path: &RelPath, is_member: bool) {
        let folder = path.parent();
        if is_member {
            self.0.entry(folder).or_default().insert(path.clone());
        } else if self.0.get_mut(&folder).is_some_and(|members| members.remove(path) && members.is_empty()) {
            self.0.remove(&folder);
        }
    }
}

#[derive(Default)]
pub struct Pairs {
    answers: ByFolder,
    /// Files that are being identified. Pairing waits for them, so that it publishes no result that it must retract.
    examining: ByFolder,
    /// The folders with answers, where something has changed.
    unsettled: BTreeSet<RelPath>,
}

impl Pairs {
    /// Records what a file has turned out to be, or with `None` that it is gone.
    pub fn learn(&mut self, path: &RelPath, result: Option<&FileResult>) {
        self.answers.set(path, result.is_some_and(|result| result.summary.role == Some(Role::Answer)));
        self.unsettle(path);
    }

    pub fn begin_examining(&mut self, path: &RelPath) {
        self.examining.set(path, true);
    }

    pub fn end_examining(&mut self, path: &RelPath) {
        self.examining.set(path, false);
        self.unsettle(path);
    }

    fn unsettle(&mut self, path: &RelPath) {
        self.unsettled.extend(Some(path.parent()).filter(|folder| self.answers.0.contains_key(folder)));
    }
}

impl Planner {
    pub(super) fn pair_answers(&mut self, now: Now) {
        let Pairs { examining, unsettled, .. } = &mut self.pairs;
        let ready: Vec<RelPath> = unsettled.extract_if(.., |folder| !examining.0.contains_key(folder)).collect();
        for (answer, partner) in ready.iter().flat_map(|folder| self.mismatched(folder)).collect::<Vec<_>>() {
            if let Some(unit) = self.units.get_mut(&answer) {
                unit.partner = partner;
                self.schedule(&answer, now.running);
            }
        }
    }

    /// The answers in a folder that were checked against another problem than is theirs now.
    fn mismatched(&self, folder: &RelPath) -> Vec<(RelPath, Partner)> {
        let members = || self.units.range(folder.inside()).filter(|(path, _)| path.is_directly_in(folder));
        // An answer that is waiting or being checked is paired again when it is done.
        let files: Vec<_> = members()
            .filter_map(|(_, unit)| {
                let is_problem = unit.identity.as_ref()?.summary.role == Some(Role::Problem);
                unit.identity.clone().filter(|_| is_problem || unit.state == State::Done)
            })
            .collect();
        // A problem that is being rewritten keeps its answers until it has been read again.
        let unknown: HashSet<String> =
            members().filter(|(_, unit)| unit.identity.is_none()).map(|(path, _)| path.to_string()).collect();
        let must_wait = |answer: &FileResult| {
            answer.summary.problem.as_ref().is_some_and(|problem| unknown.contains(&problem.input))
        };
        let partner = |at: usize| Some(Partner::Problem(files[at].clone(), self.snapshot.node(&files[at].path)?));
        stale_answers(&files)
            .into_iter()
            .filter(|stale| !must_wait(&files[stale.answer]))
            .map(|StaleAnswer { answer, problem }| {
                (files[answer].path.clone(), problem.and_then(partner).unwrap_or(Partner::None))
            })
            .collect()
    }
}
