//! From one student's files to their marks for the problems: never the better of two answers, and never a zero for
//! what we could not read.
//!
//! `files` finds the candidates for an answer, `matching` ties each to its problem, `choice` settles which of them
//! counts, and `scoring` gives it points.

mod candidate;
mod choice;
mod clutter;
mod examined;
mod files;
mod handouts;
mod marker;
mod matching;
mod scoring;
mod semaphore;
mod swaps;

use puzzledrop_core::puzzles::Kind;
use puzzledrop_files::{Key, ReadError};
use serde::{Deserialize, Serialize};

pub use self::clutter::is_hidden;
use self::handouts::Handouts;
use self::marker::Marker;
use self::semaphore::Semaphore;
use crate::assignment::{Assignment, Part, Problem};
use crate::class::{Submission, SubmittedFile};
use crate::decision::Version;
use crate::doubt::ReviewReason;
use crate::mark::{FileUse, Mark};
use crate::resources::Resources;

/// An answer is read if it is no larger than this, or than so many times the largest problem. More is runaway output.
const USUAL_ANSWER_BYTES: u64 = 64 << 20;
const ANSWER_FOR_PROBLEM: u64 = 100;

pub struct AnswerMarker<'m> {
    assignment: &'m Assignment,
    resources: &'m Resources<'m>,
    handouts: Handouts,
    most_answer_bytes: u64,
    /// Students are marked side by side only while their largest files fit in it together.
    memory: Semaphore,
    /// Stands for all that the marks depend on, apart from each student's own files.
    terms: Key,
}

/// A file that a grader wants judged as the answer to the part at that position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    pub part: usize,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct Answers {
    /// For each problem, its mark and the version of the work that the mark is about.
    pub marks: Vec<(Mark, Version)>,
    pub picks: Vec<(Pick, Mark)>,
    pub files: Vec<FileUse>,
}

impl Answers {
    fn all_marks(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().map(|(mark, _)| mark).chain(self.picks.iter().map(|(_, mark)| mark))
    }
}

impl<'m> AnswerMarker<'m> {
    pub fn new(assignment: &'m Assignment, resources: &'m Resources) -> Result<Self, ReadError> {
        let largest_problem = assignment.parts.iter().filter_map(Part::set).map(|set| set.bytes).max().unwrap_or(0);
        let most_answer_bytes = largest_problem.saturating_mul(ANSWER_FOR_PROBLEM).max(USUAL_ANSWER_BYTES);
        let handouts = Handouts::read(&assignment.handouts, resources.budget)?;
        let terms_of = |part: &'m Part| {
            let own = if let Some(Problem::Own(_, quota)) = part.problem() {
                Some((quota.size, quota.at_least))
            } else {
                None
            };
            let patterns: Vec<&str> = part.files.iter().map(|glob| glob.0.glob().glob()).collect();
            (&part.name, part.points, part.kind(), part.set().map(|set| &set.problem_file.source), own, patterns)
        };
        let problems: Vec<_> = assignment.parts.problems().iter().map(terms_of).collect();
        let options: Vec<_> = Kind::all().map(|kind| assignment.options.puzzles.options(kind)).collect();
        let terms = Key::of(&(problems, options, &assignment.scoring, &handouts, resources.answer_bytes));
        let memory = Semaphore::new(most_answer_bytes.min(resources.answer_bytes));
        Ok(Self { assignment, resources, handouts, most_answer_bytes, memory, terms })
    }

    pub fn mark(&self, submission: &Submission, picks: &[Pick]) -> Result<Answers, ReadError> {
        let (cache, key) = (self.resources.cache, self.key(submission, picks)?);
        let is_whole =
            |answers: &Answers| answers.all_marks().flat_map(|mark| &mark.picture).all(|picture| picture.is_in(cache));
        if let Some(answers) = serde_json::from_slice(&cache.read(&key)).ok().filter(is_whole) {
            return Ok(answers);
        }
        let (answers, is_out_of_time) = self.mark_afresh(submission, picks)?;
        // Another try may give other marks after either of these.
        let is_our_fault = |mark: &Mark| matches!(mark.review, Some(ReviewReason::OurFault { .. }));
        self.resources.budget.check()?;
        if !is_out_of_time && !answers.all_marks().any(is_our_fault) {
            cache.write(&key, &serde_json::to_vec(&answers).unwrap_or_default());
        }
        Ok(answers)
    }

    fn key(&self, submission: &Submission, picks: &[Pick]) -> Result<Key, ReadError> {
        let mut files = Vec::new();
        for SubmittedFile { item, name, matched_name, origin, content } in &submission.files {
            files.push((item.path.to_string(), name, matched_name, origin, content, item.content_id()?));
        }
        Ok(Key::of(&(&self.terms, files, submission.doubts.first(), picks)))
    }

    /// Also returns whether the student's time ran out.
    fn mark_afresh(&self, submission: &Submission, picks: &[Pick]) -> Result<(Answers, bool), ReadError> {
        let Self { assignment, resources: &Resources { budget, cache, .. }, ref handouts, most_answer_bytes, .. } =
            *self;
        let time_limit = assignment.options.time_limit;
        let (began, unfolding, mut items) = (budget.now(), budget.within(time_limit), Vec::new());
        for submitted in &submission.files {
            let unfolded = match submitted.item.unfold(&unfolding) {
                Err(ReadError::Interrupted) if !unfolding.was_interrupted() => vec![submitted.item.clone()],
                unfolded => unfolded?,
            };
            items.extend(unfolded.into_iter().filter(|item| !item.is_folder()).map(|item| (submitted, item)));
        }
        // The wait for memory is not taken from the student's time.
        let time_left = time_limit.saturating_sub(budget.now() - began);
        let _permit = self.memory.acquire(items.iter().map(|(_, item)| item.size).max().unwrap_or(0));
        let marker = Marker { assignment, handouts, cache, budget: budget.within(time_left), most_answer_bytes };

        let examined = marker.examine(submission, items)?;
        let mut answers = Answers { marks: Vec::new(), picks: Vec::new(), files: marker.file_uses(&examined) };
        for index in 0..assignment.parts.problems().len() {
            let mark = match submission.doubts.first() {
                Some(doubt) => Mark::for_review(doubt.clone()),
                None => marker.mark_task(index, &examined)?,
            };
            answers.marks.push((mark, examined.version(index)));
        }
        for pick in picks {
            answers.picks.push((pick.clone(), marker.mark_picked(pick.part, &pick.name, &examined)?));
        }
        Ok((answers, marker.is_out_of_time()))
    }
}
