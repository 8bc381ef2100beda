//! Keeping each answer checked against the right problem, in whatever order the files come and go.

use std::collections::{BTreeSet, HashMap};

use puzzledrop_core::job::Summary;
use puzzledrop_core::job::pairing::{Folder, Sets};
use puzzledrop_core::puzzle::Role;
use puzzledrop_files::RelPath;

use super::{Now, Planner, State};
use crate::daemon::task::Partner;

#[derive(Default)]
pub struct Pairs {
    /// Only a folder with answers is indexed.
    folders: HashMap<RelPath, Folder<RelPath>>,
    /// By folder, the files that are being identified. Pairing waits for them, so that it publishes no result that it
    /// must retract.
    examining: Sets<RelPath, RelPath>,
    /// The folders with answers, where something has changed.
    unsettled: BTreeSet<RelPath>,
}

impl Pairs {
    /// Takes a file out of pairing until it has been read again.
    pub fn forget(&mut self, path: &RelPath) {
        if let Some(folder) = self.folders.get_mut(&path.parent()) {
            folder.set(path, None);
        }
    }

    pub fn begin_examining(&mut self, path: &RelPath) {
        self.examining.set(path.parent(), path, true);
    }

    pub fn end_examining(&mut self, path: &RelPath) {
        self.examining.set(path.parent(), path, false);
        self.unsettle(path);
    }

    pub fn unsettle(&mut self, path: &RelPath) {
        self.unsettled.extend(Some(path.parent()).filter(|folder| self.folders.contains_key(folder)));
    }
}

impl Planner {
    fn identity(&self, path: &RelPath) -> Option<&Summary> {
        Some(&self.units.get(path)?.identity.as_ref()?.summary)
    }

    /// Tells pairing what a file has turned out to be.
    pub(super) fn learn(&mut self, path: &RelPath) {
        let parent = path.parent();
        let folder = match self.pairs.folders.remove(&parent) {
            Some(mut folder) => {
                folder.set(path, self.identity(path));
                folder
            }
            None if self.identity(path).is_some_and(|file| file.role == Some(Role::Answer)) => self.index(&parent),
            None => return,
        };
        self.pairs.folders.insert(parent, folder);
        self.pairs.unsettle(path);
    }

    fn index(&self, parent: &RelPath) -> Folder<RelPath> {
        let mut folder = Folder::default();
        for (path, _) in self.units.range(parent.inside()).filter(|(path, _)| path.is_directly_in(parent)) {
            folder.set(path, self.identity(path));
        }
        folder
    }

    pub(super) fn pair_answers(&mut self, now: Now) {
        let Pairs { examining, unsettled, .. } = &mut self.pairs;
        let ready: Vec<RelPath> = unsettled.extract_if(.., |parent| examining.count(parent) == 0).collect();
        for parent in ready {
            let Some(mut folder) = self.pairs.folders.remove(&parent).filter(Folder::has_answers) else { continue };
            for (answer, problem) in folder.pair() {
                if self.awaits_its_problem(&answer) {
                    folder.put_back(answer);
                } else {
                    self.check_again_if_stale(&answer, problem, now);
                }
            }
            self.pairs.folders.insert(parent, folder);
        }
    }

    /// A problem that is being rewritten keeps its answers until it has been read again.
    fn awaits_its_problem(&self, answer: &RelPath) -> bool {
        let problem = self.identity(answer).and_then(|answer| answer.problem.as_ref());
        problem
            .and_then(|problem| self.units.get(&RelPath::from(&*problem.input)))
            .is_some_and(|unit| unit.identity.is_none())
    }

    fn check_again_if_stale(&mut self, answer: &RelPath, problem: Option<RelPath>, now: Now) {
        let partner =
            problem.and_then(|path| Some((self.units.get(&path)?.identity.clone()?, self.snapshot.node(&path)?)));
        // An answer that is waiting or being checked is paired again when it is done.
        let Some(unit) = self.units.get_mut(answer).filter(|unit| unit.state == State::Done) else { return };
        let problem = partner.as_ref().map(|(problem, _)| &**problem);
        if unit.identity.as_ref().is_some_and(|result| result.is_stale_for(problem)) {
            unit.partner = partner.map_or(Partner::None, |(problem, node)| Partner::Problem(problem, node));
            unit.waiting_since = now.running;
            self.schedule(answer, now.running);
        }
    }
}
