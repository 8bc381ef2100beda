//! Keeping each answer checked against the right problem, in whatever order the files come and go.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Now, Planner, State};
use crate::card::Card;
use crate::core::puzzle::Role;
use crate::daemon::task::Partner;
use crate::inbox::RelPath;
use crate::pairing::Folder;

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
    /// Files that will soon be known. Pairing waits for them, or it would publish what it must take back.
    examining: ByFolder,
    /// The folders with answers, where something has changed.
    unsettled: BTreeSet<RelPath>,
}

impl Pairs {
    /// Takes what a file has turned out to be, or that it is gone.
    pub fn learn(&mut self, path: &RelPath, card: Option<&Card>) {
        self.answers.set(path, card.is_some_and(|card| card.record.role == Some(Role::Answer)));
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
        let problems = Folder::new(members().filter_map(|(_, unit)| unit.identity.as_deref()));
        // A problem that is being rewritten keeps its answers until it is known again.
        let unknown: HashSet<String> =
            members().filter(|(_, unit)| unit.identity.is_none()).map(|(path, _)| path.to_string()).collect();
        let mismatch = |path: &RelPath| {
            let answer = self.units.get(path).filter(|unit| unit.state == State::Done)?.identity.as_ref()?;
            let (checked_against, wanted) = (&answer.record.problem, problems.partner(answer));
            let is_current =
                answer.place.is_some() && *checked_against == wanted.map(|problem| problem.record.source());
            if is_current || checked_against.as_ref().is_some_and(|problem| unknown.contains(&problem.input)) {
                return None;
            }
            let partner = |problem: &Card| {
                Some(Partner::Problem(
                    self.units.get(&problem.path)?.identity.clone()?,
                    self.survey.node(&problem.path)?,
                ))
            };
            Some((path.clone(), wanted.and_then(partner).unwrap_or(Partner::None)))
        };
        self.pairs.answers.0.get(folder).into_iter().flatten().filter_map(mismatch).collect()
    }
}
