//! From one student's files to marks: never the better of two answers, and never a zero for what we
//! could not read.
//!
//! `files` finds the candidates for an answer, `choice` settles which of them counts, and `scoring` gives it points.

mod candidate;
mod choice;
mod clutter;
mod files;
mod handouts;
mod scoring;
mod swaps;

use std::sync::Arc;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::job::pairing::only;
use puzzledrop_core::text::listed;
use puzzledrop_files::{Item, ReadError, sha256};

use self::candidate::{Candidate, Source, Standing, file_names};
use self::choice::JOINED_BY;
use self::files::{Examiner, File, OwnProblems};
use self::handouts::Handouts;
use super::id::Id;
use super::matching::Tie;
use super::parallel::{Room, Share};
use super::review::ReviewReason;
use super::submissions::{Origin, Submission, SubmittedFile};
use super::{Assignment, FileUse, Folder, Mark, PROBLEMS, Points, Task};

/// An answer is read if it is no larger than this, or than so many times the largest problem. More is runaway output.
const USUAL_ANSWER_BYTES: u64 = 64 << 20;
const ANSWER_FOR_PROBLEM: u64 = 100;

#[derive(Clone)]
pub struct Marker<'m> {
    assignment: &'m Assignment,
    handouts: Arc<Handouts>,
    budget: Budget,
    most_answer_bytes: u64,
    /// Students are marked side by side only while their largest files fit in it together.
    room: Arc<Room>,
}

/// One student's files, each matched with the problems.
pub struct Examined {
    files: Vec<File>,
    own_problems: OwnProblems,
    /// Whether nothing at all was handed in.
    is_empty: bool,
}

impl Examined {
    fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        self.files.iter().flat_map(|file| &file.candidates)
    }

    fn counting(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates().filter(|candidate| candidate.origin != Origin::EarlierAttempt)
    }

    /// The candidates that bear on a problem: those of the latest upload that attempts it, and of any later one.
    fn relevant(&self, index: usize) -> Vec<&Candidate> {
        let is_own_test = |found: &Candidate| found.tie() == Some(Tie::Contradicted) && !found.named.contains(&index);
        let attempts = self.counting().filter(|found| found.attempts(index) && !is_own_test(found));
        let latest = attempts.map(|found| found.origin).min();
        let is_mended = self.files.iter().any(|file| file.origin == Origin::Mended);
        let is_relevant = |candidate: &&Candidate| {
            let is_superseded = latest.is_some_and(|latest| candidate.origin > latest);
            let is_settled = is_mended && candidate.origin != Origin::Mended && candidate.is_unread();
            !is_superseded && !is_settled && (candidate.attempts(index) || candidate.casts_doubt_on(index))
        };
        self.counting().filter(is_relevant).collect()
    }

    fn in_earlier_attempts(&self, index: usize) -> Vec<&Candidate> {
        self.candidates().filter(|found| found.origin == Origin::EarlierAttempt && found.attempts(index)).collect()
    }

    /// Changes when what may answer the problem at `index` does. It is stored, so its form must stay.
    pub fn fingerprint(&self, index: usize) -> String {
        let mut relevant = self.relevant(index);
        if relevant.is_empty() {
            relevant = self.in_earlier_attempts(index);
        }
        // A report that is revised beside an unchanged answer leaves the answer's override standing.
        if relevant.iter().any(|candidate| candidate.answers(index) && candidate.is_whole_file()) {
            relevant.retain(|other| !matches!(other.standing, Standing::Unread(_)) || other.named.contains(&index));
        }
        sha256(relevant.iter().map(|candidate| candidate.content_hash.as_str()).collect::<String>().as_bytes())
    }

    pub fn is_of_earlier_attempt(&self, name: &str) -> bool {
        self.find(name).is_some_and(|file| file.origin == Origin::EarlierAttempt)
    }

    /// Finds a file by its name in the feedback, or else by the end of its whole path. Later uploads win.
    fn find(&self, wanted: &str) -> Option<&File> {
        let fold = |name: &str| Id::new(name).as_str().to_owned();
        let (name, ending) = (fold(wanted), fold(&format!("/{wanted}")));
        let latest = |is_wanted: &dyn Fn(&File) -> bool| {
            let found = || self.files.iter().filter(|file| is_wanted(file));
            let origin = found().map(|file| file.origin).min()?;
            only(found().filter(|file| file.origin == origin))
        };
        latest(&|file| fold(&file.name) == name)
            .or_else(|| latest(&|file| fold(&file.item.path.to_string()).ends_with(&ending)))
    }
}

impl<'m> Marker<'m> {
    pub fn new(folder: &Folder<'m>, assignment: &'m Assignment, budget: &'m Budget) -> Result<Self, ReadError> {
        let largest_problem = folder.below(PROBLEMS).map(|item| item.size).max().unwrap_or(0);
        let most_answer_bytes = largest_problem.saturating_mul(ANSWER_FOR_PROBLEM).max(USUAL_ANSWER_BYTES);
        Ok(Self {
            assignment,
            handouts: Arc::new(Handouts::read(folder, assignment, budget)?),
            budget: budget.clone(),
            most_answer_bytes,
            room: Arc::new(Room::new(most_answer_bytes.min(assignment.settings.file_bytes()))),
        })
    }

    /// Whether the time for this student's work is used up, while the grading itself goes on.
    pub fn is_out_of_time(&self) -> bool {
        self.budget.check().is_err() && !self.budget.was_interrupted()
    }

    /// Whether a file that is open for writing has been quiet for so long that its writer is not worth waiting for.
    pub fn is_abandoned(&self, item: &Item) -> bool {
        item.quiet_for() >= self.assignment.settings.rescan()
    }

    /// Also returns a marker that has what is left of this student's time, and the student's share of the memory.
    pub fn examine_all(&self, submission: &Submission) -> Result<(Self, Examined, Share<'_>), ReadError> {
        let time_limit = self.assignment.options.time_limit;
        let (began, unfolding) = (self.budget.now(), self.budget.within(time_limit));
        let mut items = Vec::new();
        for submitted in &submission.files {
            let unfolded = match submitted.item.unfold(&unfolding) {
                Err(ReadError::Interrupted) if !unfolding.was_interrupted() => vec![submitted.item.clone()],
                unfolded => unfolded?,
            };
            items.extend(unfolded.into_iter().filter(|item| !item.is_folder()).map(|item| (submitted, item)));
        }
        let time_left = time_limit.saturating_sub(self.budget.now() - began);
        let share = self.room.take(items.iter().map(|(_, item)| item.size).max().unwrap_or(0));
        let marker = Self { budget: self.budget.within(time_left), ..self.clone() };
        let examined = marker.examine(submission, items)?;
        Ok((marker, examined, share))
    }

    fn examine(&self, submission: &Submission, items: Vec<(&SubmittedFile, Item)>) -> Result<Examined, ReadError> {
        let mut examiner = Examiner::new(self);
        let files = items.into_iter().map(|(submitted, item)| examiner.examine(submitted, item));
        let mut files = files.collect::<Result<Vec<File>, _>>()?;
        let counting = files.iter_mut().filter(|file| file.origin != Origin::EarlierAttempt);
        self.undo_swaps(&mut counting.flat_map(|file| &mut file.candidates).collect::<Vec<_>>())?;
        Ok(Examined { files, own_problems: examiner.own_problems, is_empty: submission.files.is_empty() })
    }

    /// The mark for the problem at `index`, before any override or penalty.
    pub fn mark_task(&self, index: usize, examined: &Examined) -> Result<Mark, ReadError> {
        let relevant = examined.relevant(index);
        if relevant.is_empty() {
            return Ok(unanswered(index, examined));
        }
        let mark = self.decide(index, &relevant)?;
        if let Some(reason) = self.outdated_mend(index, &mark, &relevant, examined)? {
            return Ok(Mark::for_review(reason));
        }
        Ok(match foreign_parts(&self.assignment.tasks[index], &mark, examined) {
            Some(reason) => Mark { answer: mark.answer, ..Mark::for_review(reason) },
            None => mark,
        })
    }

    /// A mended file survives a new download, so it may hide better work that the student has handed in since.
    fn outdated_mend(
        &self,
        index: usize,
        mark: &Mark,
        judged: &[&Candidate],
        examined: &Examined,
    ) -> Result<Option<ReviewReason>, ReadError> {
        if mark.is_right() || mark.points.is_none() || judged.iter().all(|found| found.origin != Origin::Mended) {
            return Ok(None);
        }
        let own: Vec<&Candidate> =
            examined.counting().filter(|found| found.origin != Origin::Mended && found.attempts(index)).collect();
        let is_better = !own.is_empty() && self.decide(index, &own)?.points > mark.points;
        Ok(is_better.then(|| ReviewReason::DifferentAnswers { files: file_names(&[judged, &own].concat()) }))
    }

    /// The mark for the file that the grader picked by its name.
    pub fn mark_picked(&self, index: usize, wanted: &str, examined: &Examined) -> Result<Mark, ReadError> {
        let Some(file) = examined.find(wanted) else {
            return Ok(Mark::for_review(ReviewReason::UnclearOverride { name: wanted.to_owned() }));
        };
        let attempts = candidate::distinct(file.candidates.iter().filter(|candidate| candidate.attempts(index)));
        let mark = match (&attempts[..], file.candidates.first()) {
            (&[picked], _) | (&[], Some(picked)) => self.judge(&self.assignment.tasks[index], picked)?,
            ([], None) => Mark::for_review(ReviewReason::NoAnswerFound { files: vec![file.name.clone()] }),
            _ => self.decide(index, &attempts)?,
        };
        Ok(Mark { working: format!("the grader picked this file: {}", mark.working), ..mark })
    }

    /// Every file, and what became of it.
    pub fn file_uses(&self, examined: &Examined, marks: &[Mark]) -> Vec<FileUse> {
        let file_use = |file: &File| FileUse {
            name: file.name.clone(),
            path: file.item.path.to_string(),
            outcome: self.use_of(file, marks),
        };
        examined.files.iter().map(file_use).collect()
    }

    fn use_of(&self, file: &File, marks: &[Mark]) -> String {
        let names = |tasks: &[usize]| listed(tasks.iter().map(|&index| &self.assignment.tasks[index].name));
        let is_judged_for = |&index: &usize| {
            marks.get(index).is_some_and(|mark| file.candidates.iter().any(|candidate| is_judged(candidate, mark)))
        };
        let judged: Vec<usize> = self.assignment.every_task().into_iter().filter(is_judged_for).collect();
        if !judged.is_empty() {
            return format!("judged for {}", names(&judged));
        }
        let has_file = |mark: &Mark| mark.program.as_ref().is_some_and(|program| program.files.contains(&file.name));
        if file.origin != Origin::EarlierAttempt && marks.iter().any(has_file) {
            return "in the program's folder".to_owned();
        }
        if file.origin == Origin::EarlierAttempt {
            return "from an earlier attempt, not judged".to_owned();
        }
        let telling = file.candidates.iter().find(|candidate| candidate.tie().is_some()).or(file.candidates.first());
        match telling.map(|candidate| (&candidate.standing, &candidate.source)) {
            Some((Standing::Answer(tasks, _), _)) if tasks.len() > 1 => format!("may answer {}", names(tasks)),
            Some((Standing::Answer(tasks, _), _)) => format!("an answer to {}, not judged", names(tasks)),
            Some((Standing::Handout(_, handout), _)) => format!("a copy of the assignment's {handout}, not judged"),
            Some((Standing::Doubtful(_) | Standing::Unread(None), _)) => "not read as an answer".to_owned(),
            Some((Standing::Unopened(ReviewReason::OutOfTime { .. }), _)) => "not read in time".to_owned(),
            Some((Standing::Unopened(_) | Standing::Unread(Some(_)), _)) => "could not be opened".to_owned(),
            Some((Standing::PassedOver(what), Source::File(_))) => format!("passed over: {what}"),
            Some((Standing::PassedOver(_), _)) | None => "passed over: its text holds no answer".to_owned(),
        }
    }
}

/// Two uploads may have files of one name, so the content must agree as well.
fn is_judged(candidate: &Candidate, mark: &Mark) -> bool {
    let Some(answer) = &mark.answer else { return false };
    let input = &answer.summary.input;
    if *input == candidate.label {
        return mark.content_hash.as_ref().is_none_or(|hash| *hash == candidate.content_hash);
    }
    input.split(JOINED_BY).any(|label| label == candidate.label)
}

/// For a problem that nothing in the work that counts could answer.
fn unanswered(index: usize, examined: &Examined) -> Mark {
    let earlier = examined.in_earlier_attempts(index);
    if !earlier.is_empty() {
        return Mark::for_review(ReviewReason::OnlyInEarlierAttempt { files: file_names(&earlier) });
    }
    if examined.is_empty || examined.counting().any(|found| found.tie().is_some() || !found.attempted.is_empty()) {
        return Mark {
            points: Some(Points::default()),
            working: "no answer was handed in".to_owned(),
            ..Mark::default()
        };
    }
    let counting = examined.files.iter().filter(|file| file.origin != Origin::EarlierAttempt);
    Mark::for_review(ReviewReason::NoAnswerFound { files: counting.map(|file| file.name.clone()).collect() })
}

/// An answer to none of the student's own parts may be somebody else's.
fn foreign_parts(task: &Task, mark: &Mark, examined: &Examined) -> Option<ReviewReason> {
    let OwnProblems { file, part_keys } = &examined.own_problems;
    let (problem_file, nouns) = (file.clone()?, task.kind.about().parts.as_ref()?);
    let parts = &mark.answer.as_ref().filter(|_| task.set().is_none() && mark.review.is_none())?.summary.parts;
    if parts.is_empty() || parts.iter().any(|part| part_keys.contains(&part.key)) {
        return None;
    }
    let file = examined.candidates().find(|candidate| is_judged(candidate, mark))?.file.clone();
    Some(ReviewReason::NotOwnParts { file, problem_file, part: nouns.part.to_owned() })
}
