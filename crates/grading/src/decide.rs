//! The second step: people's decisions, laid over the marks that the work earned by itself.

use std::collections::{BTreeSet, HashMap};

use puzzledrop_core::text::listed;

use crate::answers::Pick;
use crate::assignment::{Assignment, Part};
use crate::class::{Origin, Submission};
use crate::decision::{Basis, Ruling, Version};
use crate::doubt::{PolicyDoubt, Review, ReviewReason, SubmissionDoubt};
use crate::gradebook::{Student, StudentStatus};
use crate::history::{RightAnswer, StudentHistory};
use crate::judge::Work;
use crate::mark::{FileUse, Mark};
use crate::settle::{Applicable, Matter, Scope, Settled, Settler};

/// A student whose marks are settled, and whose total is still to come.
pub struct Decided {
    pub student: Student,
    pub total: Option<Settled>,
    pub time: Option<Settled>,
    /// Whether a grader picked a file of an earlier attempt.
    pub uses_earlier_attempt: bool,
}

pub fn apply(
    assignment: &Assignment,
    submission: &Submission,
    work: Work,
    decisions: &[Applicable],
    history: &StudentHistory,
) -> Decided {
    let Submission { id, name, group, notes, staff_notes, .. } = submission.clone();
    let Work { marks, version, mut picks, files, open_file } = work;
    let mut student = Student { id, name, group, notes, staff_notes, files, open_file, ..Student::default() };
    student.history = history.clone();
    student.has_files_of_others = submission.doubts.iter().any(SubmissionDoubt::mixes_students);
    let (earlier, allows_bonus) = (&history.bindings, assignment.scoring.bonus);
    let mut settler = Settler { decisions, earlier, allows_bonus, bindings: Vec::new(), subjects: Vec::new() };

    // A ruling on a student shows that there is work, perhaps on paper.
    let has_ruling = decisions.iter().any(|found| found.decision.ruling.is_some() && found.scope != Scope::Everybody);
    let is_missing = submission.files.is_empty() && submission.doubts.is_empty() && !has_ruling;
    student.status = if is_missing { StudentStatus::Missing } else { StudentStatus::Graded };
    for (at, (part, (own, part_version))) in assignment.parts.iter().zip(marks).enumerate() {
        let own = across_a_changed_problem(own, part, &version, &mut student.history);
        let mut basis = Basis { version: part_version, maximum: part.points, decisions: BTreeSet::new() };
        let mark = match settler.settle(Matter::Mark(&part.name), &mut basis) {
            None if is_missing && part.is_by_hand() => Mark::nothing_handed_in(),
            None => own,
            Some(Err(doubt)) => held(own, doubt),
            Some(Ok((ruling, comment))) => {
                student.notes.extend((!part.is_by_hand()).then(|| format!("{}: overridden", part.name)));
                Mark { comment: Some(comment), ..overruled(own, (at, part), ruling, allows_bonus, &mut picks) }
            }
        };
        student.staff_notes.extend(mark.staff_notes.iter().map(|note| format!("{}: {note}", part.name)));
        student.marks.push(mark);
        student.bases.push(basis);
    }
    let (total, time) = settle_whole(&mut settler, &mut student, version, assignment);
    keep_records(&mut student, settler);

    student.reviews = reviews(&assignment.parts, &student.marks);
    if submission.is_stranger && has_ruling {
        student.notes.push(ReviewReason::NotOnRoster.to_string());
    } else if submission.is_stranger {
        student.reviews.push(Review::of_student(ReviewReason::NotOnRoster));
    }
    tell_uses(&mut student.files, &assignment.parts, &student.marks);
    let is_used = |file: &&FileUse| student.marks.iter().any(|mark| mark.files.contains(&file.path));
    let uses_earlier_attempt = student.files.iter().filter(is_used).any(|file| file.origin == Origin::EarlierAttempt);
    Decided { student, total, time, uses_earlier_attempt }
}

/// The total and the time. Only the total depends on the marks.
fn settle_whole(
    settler: &mut Settler,
    student: &mut Student,
    version: Version,
    assignment: &Assignment,
) -> (Option<Settled>, Option<Settled>) {
    let mut of_time = Basis { version, maximum: assignment.max(), decisions: BTreeSet::new() };
    let version = of_time.version.with_marks(student.marks.iter().map(|mark| mark.points));
    let mut of_total = Basis { version, ..of_time.clone() };
    let (total, time) = (settler.settle(Matter::Total, &mut of_total), settler.settle(Matter::Time, &mut of_time));
    if matches!(time, Some(Err(_))) {
        of_total.decisions.extend(of_time.decisions);
    }
    student.bases.push(of_total);
    (total, time)
}

/// Takes over the comments that stand alone, and what the next grading must remember of the decisions.
fn keep_records(student: &mut Student, Settler { decisions, bindings, subjects, .. }: Settler) {
    for decision in decisions.iter().map(|found| found.decision) {
        let about = decision.part.as_ref().map_or(String::new(), |name| format!("{name}: "));
        let comment = about + &decision.comment;
        if decision.ruling.is_none() && !decision.comment.is_empty() && !student.comments.contains(&comment) {
            student.comments.push(comment);
        }
    }
    // A sheet may be away for a while, and its rows must not then land on newer work.
    student.history.bindings.retain(|old| decisions.iter().all(|found| found.decision.part != old.part));
    student.history.bindings.extend(bindings);
    student.decisions = subjects;
}

/// Holds an answer that was right until its problem was changed, and remembers one that is right now.
fn across_a_changed_problem(mark: Mark, part: &Part, work: &Version, history: &mut StudentHistory) -> Mark {
    let Some(problem) = part.set().and_then(|set| set.problem_file.source.sha256.clone()) else { return mark };
    let answer = mark.answer.as_ref().and_then(|answer| answer.summary.sha256.clone());
    if mark.is_right() {
        history.right.insert(part.name.clone(), RightAnswer { problem, answer, work: work.clone() });
        return mark;
    }
    let is_the_same = |then: &RightAnswer| then.work == *work || (answer.is_some() && then.answer == answer);
    match history.right.get(&part.name) {
        Some(then) if mark.points.is_some() && then.problem != problem && is_the_same(then) => {
            mark.doubted(ReviewReason::RightBeforeTheChange)
        }
        _ => mark,
    }
}

/// The doubt quotes the staff's rulings, so it stays out of the working that the student is shown.
fn held(own: Mark, doubt: PolicyDoubt) -> Mark {
    let own_working = own.points.map(|_| own.working);
    Mark { points: None, working: PolicyDoubt::AS_TOLD.to_owned(), review: Some(doubt.into()), own_working, ..own }
}

fn overruled(
    own: Mark,
    (position, part): (usize, &Part),
    ruling: Ruling,
    allows_bonus: bool,
    picks: &mut Vec<(Pick, Mark)>,
) -> Mark {
    match ruling {
        Ruling::Points(points) => {
            let before = own.points.map_or(String::new(), |_| format!(" (before that: {})", own.working));
            let working = format!("set to {points} by the grader{before}");
            Mark { points: Some(points), review: None, working, ..own }
        }
        Ruling::Rubric(ids) => {
            let (points, working) = part.by_rubric(&ids, allows_bonus);
            Mark { points: Some(points), review: None, working, ..own }
        }
        Ruling::File(name) => {
            let pick = Pick { part: position, name };
            picks.extract_if(.., |(other, _)| *other == pick).next().map_or(own, |(_, mark)| mark)
        }
        Ruling::Signed(_) | Ruling::Excused | Ruling::Submitted(_) => own,
    }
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
