//! What all the decisions on one mark come to: a ruling, a doubt, or nothing.

use std::collections::{BTreeSet, HashMap};

use crate::class::Submission;
use crate::decision::{Basis, Decision, EVERYBODY, Ruling, Version};
use crate::doubt::PolicyDoubt;
use crate::history::Binding;
use crate::id::Id;
use crate::points::Points;

/// The class's decisions, by whom they are about.
pub struct Decisions<'d> {
    pub all: &'d [Decision],
    by_id: HashMap<Id, Vec<usize>>,
}

/// Whom a decision names. The narrowest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Student,
    Group,
    Everybody,
}

/// A decision that bears on one student.
#[derive(Clone, Copy)]
pub struct Applicable<'d> {
    /// Its place among all the decisions.
    pub position: usize,
    pub decision: &'d Decision,
    pub scope: Scope,
}

/// A ruling with its comment, or a doubt.
pub type Settled = Result<(Ruling, String), PolicyDoubt>;

/// One of the things that people decide about a student.
#[derive(Clone, Copy)]
pub enum Matter<'m> {
    Mark(&'m String),
    Total,
    Time,
}

impl<'d> Decisions<'d> {
    pub fn new(all: &'d [Decision]) -> Self {
        let mut by_id: HashMap<Id, Vec<usize>> = HashMap::new();
        for (position, decision) in all.iter().enumerate() {
            by_id.entry(Id::new(&decision.id)).or_default().push(position);
        }
        Self { all, by_id }
    }

    /// Those that no other replaces. Two that name each other both stay.
    pub fn about(&self, submission: &Submission, class: &[Submission]) -> Vec<Applicable<'d>> {
        let is_a_student = |id: &Id| class.binary_search_by(|student| student.key.cmp(id)).is_ok();
        let group = submission.group.as_deref().map(Id::new).filter(|group| !is_a_student(group));
        let has_handed_in = !submission.files.is_empty() && submission.doubts.is_empty();
        let ids = [
            (Scope::Student, Some(submission.key.clone())),
            (Scope::Group, group),
            (Scope::Everybody, has_handed_in.then(|| Id::new(EVERYBODY))),
        ];
        let mut all = Vec::new();
        for (scope, id) in ids {
            let positions = id.and_then(|id| self.by_id.get(&id)).into_iter().flatten();
            all.extend(positions.map(|&position| Applicable { position, decision: &self.all[position], scope }));
        }
        let is_replaced = |old: &&Applicable| {
            all.iter().any(|new| {
                new.scope <= old.scope && new.decision.names(old.decision) && !old.decision.names(new.decision)
            })
        };
        let replaced: BTreeSet<String> = all.iter().filter(is_replaced).map(|old| old.decision.name()).collect();
        all.retain(|found| replaced.is_empty() || !replaced.contains(&found.decision.name()));
        all
    }
}

/// Settles the matters of one student, and notes what each decision turned out to be about.
pub struct Settler<'s> {
    pub decisions: &'s [Applicable<'s>],
    pub earlier: &'s [Binding],
    pub allows_bonus: bool,
    pub bindings: Vec<Binding>,
    /// By the position of a decision, the version and the maximum that it is about.
    pub subjects: Vec<(usize, Option<(Version, Points)>)>,
}

impl Settler<'_> {
    /// `None` if nobody has ruled on the matter. `basis` gains the names of the rulings that decide it.
    pub fn settle(&mut self, matter: Matter, basis: &mut Basis) -> Option<Settled> {
        let is_on_it = |Applicable { decision, .. }: &&Applicable| match matter {
            Matter::Mark(part) => decision.part.as_ref() == Some(part),
            Matter::Total => decision.part.is_none() && !decision.gives_the_time(),
            Matter::Time => decision.gives_the_time(),
        };
        let on_it: Vec<&Applicable> = self.decisions.iter().filter(is_on_it).collect();
        let narrowest = on_it.iter().filter(|found| found.decision.ruling.is_some()).map(|found| found.scope).min();
        let (mut current, mut outdated) = (Vec::new(), None);
        for found in on_it {
            let Some(ruling) = &found.decision.ruling else {
                self.subjects.push((found.position, None));
                continue;
            };
            let change = self.change_since(found, ruling, basis);
            if Some(found.scope) == narrowest {
                basis.decisions.insert(found.decision.name());
                match change {
                    Some(doubt) => outdated = Some(Err(doubt)),
                    None => current.push((ruling, found.decision.comment.as_str())),
                }
            }
        }
        Some(agreement(&current).or(outdated)?.and_then(|settled| match &settled.0 {
            Ruling::Signed(text) => Err(PolicyDoubt::Signed(text.clone())),
            &Ruling::Points(points) if points > basis.maximum && !self.allows_bonus => {
                Err(PolicyDoubt::AboveMaximum(points, basis.maximum))
            }
            _ => Ok(settled),
        }))
    }

    /// What has changed that the decision is about, if anything has.
    fn change_since(&mut self, found: &Applicable, ruling: &Ruling, present: &Basis) -> Option<PolicyDoubt> {
        let decision = found.decision;
        if *ruling == Ruling::Excused {
            self.subjects.push((found.position, None));
            return None;
        }
        let fingerprint = decision.fingerprint();
        let bound = self.earlier.iter().find(|bound| bound.part == decision.part && bound.decision == fingerprint);
        // A row that was typed with no version has one wherever it was copied to.
        let is_copy = |other: &&Decision| other.version.is_some() && other.name() == decision.name();
        let stated = [decision].into_iter().chain(self.decisions.iter().map(|other| other.decision)).find(is_copy);
        let version = bound.map(|bound| &bound.version).or(stated.and_then(|stated| stated.version.as_ref()));
        let maximum = decision.maximum.or(bound.and_then(|bound| bound.maximum));
        let maximum = maximum.or(stated.and_then(|stated| stated.maximum)).unwrap_or(present.maximum);

        // A row for everybody is about the problem, and not about anybody's work.
        let outdated = version.filter(|then| found.scope != Scope::Everybody && !then.holds_for(&present.version));
        let version = outdated.unwrap_or(&present.version).clone();
        self.subjects.push((found.position, (found.scope != Scope::Everybody).then(|| (version.clone(), maximum))));
        if decision.version.as_ref() != Some(&version) || decision.maximum.is_none() {
            let (part, maximum) = (decision.part.clone(), Some(maximum));
            self.bindings.push(Binding { part, decision: fingerprint, version, maximum });
        }
        match (outdated, ruling) {
            (Some(then), _) if then.is_of_the_same_work(&present.version) => {
                Some(PolicyDoubt::MarkChangedUnderTotal(ruling.to_string()))
            }
            (Some(_), _) => Some(PolicyDoubt::ChangedSinceOverride(ruling.to_string())),
            (None, &Ruling::Points(points)) if maximum != present.maximum => {
                Some(PolicyDoubt::OtherMaximum { points, then: maximum, now: present.maximum })
            }
            _ => None,
        }
    }
}

/// Rulings that are the same count once, with each different comment.
fn agreement(rulings: &[(&Ruling, &str)]) -> Option<Settled> {
    let &(first, _) = rulings.first()?;
    if rulings.iter().any(|&(other, _)| other != first) {
        let different: BTreeSet<String> = rulings.iter().map(|(ruling, _)| format!("`{ruling}`")).collect();
        return Some(Err(PolicyDoubt::Disagreement(different.into_iter().collect())));
    }
    let mut seen = BTreeSet::from([""]);
    let comments: Vec<&str> =
        rulings.iter().map(|&(_, comment)| comment).filter(|comment| seen.insert(comment)).collect();
    Some(Ok((first.clone(), comments.join("\n"))))
}
