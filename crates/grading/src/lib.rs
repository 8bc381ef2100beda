//! Grading a class: [`grade`] turns a [`Class`], its graders' [`Decision`]s and the [`History`] into a [`Gradebook`].
//!
//! This crate knows no sheet, page or course site. Whoever builds the class has already parsed every name and date,
//! and has turned what is uncertain into a [`SubmissionDoubt`]. Each student's work then flows one way:
//!
//! 1. `judge` finds the work for each part and marks it, through `answers` and `programs`. Only this step is cached.
//! 2. `decide` lays people's decisions over those marks, once `settle` has found which of them stand.
//! 3. `rules` applies lateness and excuses, and gives the total.
//!
//! Whatever is unclear goes to a person, and trouble of ours stops the grading. Neither ever becomes a zero.

mod answers;
mod assignment;
mod cache;
mod class;
mod content_hash;
mod decide;
mod decision;
mod doubt;
mod gradebook;
mod history;
mod id;
mod judge;
mod mark;
mod model;
mod points;
mod program_report;
mod programs;
mod questions;
mod resources;
mod rubric;
mod rules;
mod schedule;
mod settle;
pub mod statistics;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub use assignment::{Assignment, Handout, Part, Parts, Problem, ProgramTask, Scoring, SetProblem, Task};
pub use cache::{Cache, NoCache, Picture};
pub use class::{Class, Content, Origin, Submission, SubmissionTime, SubmittedFile, Warning};
pub use decision::{Basis, Decision, EVERYBODY, Ruling, Version};
pub use doubt::{Review, ReviewReason, SubmissionDoubt};
pub use gradebook::{Gradebook, Student, StudentStatus};
pub use history::{Binding, History, RightAnswer, StudentHistory, Uploads};
pub use id::Id;
pub use mark::{FileUse, JudgedAnswer, Mark};
pub use points::Points;
pub use program_report::{FailingCase, FamilyResult, ProgramReport};
pub use programs::{lay_out_program, source_files};
use puzzledrop_files::Key;
use puzzledrop_runner::parallel;
pub use questions::Question;
pub use resources::{GradingError, Resources};
pub use rubric::RubricItem;
pub use schedule::{Deadline, Schedule, shown_time};

use self::judge::Judge;
use self::settle::Decisions;

pub fn grade(
    class: &Class,
    decisions: &[Decision],
    history: &History,
    resources: &Resources,
) -> Result<Gradebook, GradingError> {
    let (assignment, count, done) = (&class.assignment, class.submissions.len(), AtomicUsize::new(0));
    let needs_seed = assignment.parts.programs().any(|(_, task)| !task.has_own_seed);
    let seed = needs_seed.then(|| history.seed.unwrap_or_else(|| first_seed(resources)));
    let judge = Judge::new(assignment, count, seed.unwrap_or_default(), resources)?;
    let (decisions, no_history) = (Decisions::new(decisions), StudentHistory::default());
    (resources.on_progress)(0, count);
    let students = parallel::try_map(resources.workers, &class.submissions, |submission| {
        let decisions = decisions.about(submission, &class.submissions);
        let work = judge.work_of(submission, &decisions)?;
        let history = history.students.get(&submission.key).unwrap_or(&no_history);
        let decided = decide::apply(assignment, submission, work, &decisions, history);
        (resources.on_progress)(done.fetch_add(1, Relaxed) + 1, count);
        Ok::<_, GradingError>(rules::apply(assignment, submission, decided))
    })?;
    let mut book = Gradebook::new(class, students, decisions.all, history.followed_by(assignment, decisions.all, seed));
    book.warnings.extend(rules::warning(class));
    if let Some(model) = &class.model {
        book.warnings.extend(model::warnings(assignment, &judge.work_of(model, &[])?));
    }
    if book.history.withdrawn.iter().any(|decision| !history.withdrawn.contains(decision)) {
        book.warnings.push(Warning::notice("A decision has vanished from the overrides. It is kept in withdrawn.csv."));
    }
    for (part, task) in assignment.parts.programs() {
        let left_out = task.generated.families_left_out();
        let note = format!(
            "With so few `cases`, {left_out} of the families get none in {}, and their faults cost nothing.",
            part.name
        );
        book.notes.extend((left_out > 0).then_some(note));
    }
    for part in assignment.parts.problems() {
        if part.set().is_some_and(|set| set.is_unsolvable(resources.cache, resources.budget)) {
            book.warnings.push(Warning::notice(format!("The problem {} has no solution.", part.name)));
        }
    }
    book.notes.extend(seed.map(|seed| format!("The cases come from the seed {seed}. Keep it from the students.")));
    Ok(book)
}

/// The cache holds it until the history does, so that a first grading that is interrupted can go on.
fn first_seed(&Resources { cache, fresh_seed, .. }: &Resources) -> u64 {
    let key = Key::of(&"seed");
    serde_json::from_slice(&cache.read(&key)).unwrap_or_else(|_| {
        cache.write(&key, fresh_seed.to_string().as_bytes());
        fresh_seed
    })
}
