//! The second step: people's decisions, laid over the marks that the work earned by itself.

use std::collections::{BTreeSet, HashMap};

use puzzledrop_core::text::listed;

use crate::answers::Pick;
use crate::assignment::{Assignment, Part};
use crate::class::{Origin, Submission};
use crate::decision::{Basis, Decision, Ruling, Version};
use crate::doubt::{PolicyDoubt, Review, ReviewReason};
use crate::gradebook::{Student, StudentStatus};
use crate::history::{Binding, StudentHistory};
use crate::id::Id;
use crate::judge::Work;
use crate::mark::{FileUse, Mark};

/// The class's decisions, by whom they are about.
pub struct Decisions<'d> {
    pub all: &'d [Decision],
    by_id: HashMap<Id, Vec<(usize, &'d Decision)>>,
}

impl<'d> Decisions<'d> {
    pub fn new(all: &'d [Decision]) -> Self {
        let mut by_id: HashMap<Id, Vec<_>> = HashMap::new();
        for (position, decision) in all.iter().enumerate() {
            by_id.entry(Id::new(&decision.id)).or_default().push((position, decision));
        }
        Self { all, by_id }
    }

    /// Each with its position among them all.
    pub fn about(&self, submission: &Submission) -> Vec<(usize, &'d Decision)> {
        self.by_id.get(&submission.key).cloned().unwrap_or_default()
    }
}

/// A student whose marks are settled, and whose total is still to come.
pub struct Decided {
    pub student: Student,
    pub total: Option<Settled>,
    /// Whether a grader picked a file of an earlier attempt.
    pub uses_earlier_attempt: bool,
}

/// What the decisions on one mark, or on a total, come to: a ruling with its comment, or a doubt.
pub type Settled = Result<(Ruling, String), PolicyDoubt>;

struct Decider<'d> {
    decisions: &'d [(usize, &'d Decision)],
    history: &'d StudentHistory,
    student: Student,
}

pub fn apply(
    assignment: &Assignment,
    submission: &Submission,
    work: Work,
    decisions: &[(usize, &Decision)],
    history: &StudentHistory,
) -> Decided {
    let Submission { id, name, group, notes, .. } = submission.clone();
    let Work { marks, version, mut picks, files, open_file } = work;
    let student = Student { id, name, group, notes, files, open_file, ..Student::default() };
    let mut decider = Decider { decisions, history, student };
    let parts = assignment.parts.iter().zip(marks);
    let verdicts: Vec<_> = parts.map(|(part, (mark, version))| (decider.settle(Some(part), version), mark)).collect();
    let (total, mut student) = (decider.settle(None, version), decider.student);

    // Any ruling shows that there is work, perhaps on paper.
    let has_ruling = total.is_some() || verdicts.iter().any(|(verdict, _)| verdict.is_some());
    let is_missing = submission.files.is_empty() && submission.doubts.is_empty() && !has_ruling;
    student.status = if is_missing { StudentStatus::Missing } else { StudentStatus::Graded };
    for (at, (part, (verdict, own))) in assignment.parts.iter().zip(verdicts).enumerate() {
        let mark = match verdict {
            None if is_missing && part.is_by_hand() => Mark::nothing_handed_in(),
            None => own,
            Some(Err(doubt)) => held(own, doubt),
            Some(Ok((ruling, comment))) => {
                let mark = overruled(own, at, ruling, &mut picks);
                student.notes.extend(note_on_override(part, &mark));
                Mark { comment: Some(comment), ..mark }
            }
        };
        student.marks.push(mark);
    }
    student.reviews = reviews(&assignment.parts, &student.marks);
    if submission.is_stranger && has_ruling {
        student.notes.push(ReviewReason::NotOnRoster.to_string());
    } else if submission.is_stranger {
        student.reviews.push(Review::of_student(ReviewReason::NotOnRoster));
    }
    tell_uses(&mut student.files, &assignment.parts, &student.marks);
    let is_used = |file: &&FileUse| student.marks.iter().any(|mark| mark.files.contains(&file.path));
    let uses_earlier_attempt = student.files.iter().filter(is_used).any(|file| file.origin == Origin::EarlierAttempt);
    Decided { student, total, uses_earlier_attempt }
}

impl Decider<'_> {
    /// `None` if nobody has ruled on the part, or on the total if there is no part.
    fn settle(&mut self, part: Option<&Part>, present: Version) -> Option<Settled> {
        let part = part.map(|part| &part.name);
        let all = self.decisions.iter().filter(|(_, decision)| decision.part.as_ref() == part);
        let replaced: BTreeSet<&String> = all.clone().flat_map(|(_, decision)| &decision.replaces).collect();
        let (mut current, mut outdated) = (Vec::new(), None);
        for &(position, decision) in all.clone().filter(|(_, decision)| !replaced.contains(&decision.name())) {
            let version = self.version_of(decision, &present);
            match &decision.ruling {
                Some(ruling) if version.as_ref().is_some_and(|version| *version != present) => outdated = Some(ruling),
                Some(ruling) => current.push((ruling, decision.comment.as_str())),
                None if decision.comment.is_empty() => {}
                None => self
                    .student
                    .comments
                    .push(part.map_or(String::new(), |name| format!("{name}: ")) + &decision.comment),
            }
            self.student.decisions.push((position, version));
        }
        let rulings = all.filter(|(_, decision)| decision.ruling.is_some());
        let decisions = rulings.map(|(_, decision)| decision.name()).collect();
        self.student.bases.push(Basis { version: present, decisions });
        agreement(&current).or(outdated.map(|ruling| Err(PolicyDoubt::ChangedSinceOverride(ruling.to_string()))))
    }

    /// `None` for a decision that stands whatever the work is.
    fn version_of(&mut self, decision: &Decision, present: &Version) -> Option<Version> {
        if matches!(decision.ruling, None | Some(Ruling::Excused)) || decision.version.is_some() {
            return decision.version.clone().filter(|_| decision.ruling != Some(Ruling::Excused));
        }
        let fingerprint = decision.fingerprint();
        let is_it = |binding: &&Binding| binding.part == decision.part && binding.decision == fingerprint;
        let version = self.history.bindings.iter().find(is_it).map_or(present, |binding| &binding.version).clone();
        let binding = Binding { part: decision.part.clone(), decision: fingerprint, version: version.clone() };
        self.student.history.bindings.push(binding);
        Some(version)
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

fn held(own: Mark, doubt: PolicyDoubt) -> Mark {
    let without = own.points.map_or(String::new(), |_| format!(" (without the override: {})", own.working));
    Mark { points: None, working: format!("{doubt}{without}"), review: Some(doubt.into()), ..own }
}

fn overruled(own: Mark, part: usize, ruling: Ruling, picks: &mut Vec<(Pick, Mark)>) -> Mark {
    match ruling {
        Ruling::Points(points) => {
            let before = own.points.map_or(String::new(), |_| format!(" (before that: {})", own.working));
            Mark {
                points: Some(points),
                review: None,
                working: format!("set to {points} by the grader{before}"),
                ..own
            }
        }
        Ruling::File(name) => {
            let pick = Pick { part, name };
            picks.extract_if(.., |(other, _)| *other == pick).next().map_or(own, |(_, mark)| mark)
        }
        Ruling::Excused => own,
    }
}

fn note_on_override(part: &Part, mark: &Mark) -> Option<String> {
    if mark.points > Some(part.points) {
        return Some(format!("{}: overridden above the maximum", part.name));
    }
    (!part.is_by_hand()).then(|| format!("{}: overridden", part.name))
}

/// Lists each reason once, with all the parts that it holds up.
fn reviews(parts: &[Part], marks: &[Mark]) -> Vec<Review> {
    let mut reviews: Vec<Review> = Vec::new();
    for (mark, part) in marks.iter().zip(parts) {
        let Some(reason) = &mark.review else { continue };
        match reviews.iter_mut().find(|review| review.reason == *reason) {
            Some(review) => review.problems.push(part.name.clone()),
            None => reviews.push(Review { reason: reason.clone(), problems: vec![part.name.clone()] }),
        }
    }
    reviews
}

/// Says of each file that a mark is based on which mark that is.
fn tell_uses(files: &mut [FileUse], parts: &[Part], marks: &[Mark]) {
    let mut users: HashMap<&str, Vec<&Part>> = HashMap::new();
    for (part, mark) in parts.iter().zip(marks) {
        mark.files.iter().for_each(|path| users.entry(path).or_default().push(part));
    }
    for file in files {
        let Some(parts) = users.get(file.path.as_str()) else { continue };
        let problems: Vec<&String> =
            parts.iter().filter(|part| part.problem().is_some()).map(|part| &part.name).collect();
        file.outcome = if problems.is_empty() {
            "in the program's folder".to_owned()
        } else {
            format!("judged for {}", listed(problems))
        };
    }
}
